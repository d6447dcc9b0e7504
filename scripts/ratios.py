#!/usr/bin/env python3
"""Run one Criterion benchmark, and print each time as a ratio to the first of its row.

usage: scripts/ratios.py BENCH [FILTER]      for example: scripts/ratios.py mapping 512x16
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path


def main(bench: str, filters: list[str]) -> None:
    # A fresh folder keeps figures from an earlier run out of the ratios.
    with tempfile.TemporaryDirectory() as home:
        command = ["cargo", "bench", "--bench", bench, "--", *filters]
        environment = {**os.environ, "CRITERION_HOME": home}
        subprocess.run(command, env=environment, stdout=sys.stderr, check=True)
        rows: dict[str, list[tuple[str, float, int | None]]] = defaultdict(list)
        for path in sorted(Path(home).rglob("new/benchmark.json"), key=os.path.getmtime):
            about = json.loads(path.read_text())
            estimates = json.loads(path.with_name("estimates.json").read_text())
            elements = (about["throughput"] or {}).get("Elements")
            time = estimates["median"]["point_estimate"]
            row = f"{about['group_id']} {about['value_str']}"
            rows[row].append((about["function_id"], time, elements))

    for row, entries in rows.items():
        cells = []
        for name, time, elements in entries:
            each = f", {time / elements:.2f} ns an element" if elements and name == "twin" else ""
            cells.append(f"{name} {time:,.1f} ns ({time / entries[0][1]:.2f}x{each})")
        print(f"{row:30}", "  ".join(cells))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
