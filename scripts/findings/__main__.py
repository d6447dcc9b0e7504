"""Run the experiments in results/findings/, and write its page, tables and figures again.

usage: python3 scripts/findings      It needs polars and SciPy, and a quiet machine for 2 minutes.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import claims
from lab import FINDINGS, Lab

INTRODUCTION = """\
# Findings

Each claim of three papers, beside what gridsweep measures. `python3 scripts/findings` writes this page from
[its experiments](experiments), so no figure or verdict here is typed in. Brackets hold 95% intervals.

- **BPISG:** Delavar, Khalili Boroujeni and Bayrampoor, "BPISG: A Batching Heuristic Scheduling Algorithm With Taking
  Index Parameters for Mapping Independent Tasks on Heterogenous Computing Environment".
- **The review:** a review of job scheduling and fair share for grids, which covers VTRR, GR3, firefly, the ant colony and CASA.
- **The survey:** Kaur and Kaur, "Survey of Resource and Grouping Based Job Scheduling Algorithm in Grid Computing".

Most rules are readings of a prose description, and all instances are generated. A claim that fails here fails for that
reading on those instances. No algorithm was adjusted to match a paper.
"""


def build() -> str:
    command = ["cargo", "build", "--release", "--bin", "gridsweep", "--message-format", "json"]
    lines = subprocess.check_output(command, cwd=FINDINGS, text=True).splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in lines))))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(build(), Path(scratch))
        parts = [claims.bpisg, claims.share, claims.grouping, claims.search, claims.architectures]
        sections = [part(lab) for part in parts]
        footer = f"Times are from {lab.machine('accuracy')}.\n"
    (FINDINGS / "README.md").write_text("\n".join([INTRODUCTION, *sections, footer]))


main()
