"""Runs gridsweep, and turns its results into pieces of the page."""

import io
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy import stats

FINDINGS = Path(__file__).resolve().parents[2] / "results" / "findings"


@dataclass
class Estimate:
    value: float
    low: float
    high: float

    @staticmethod
    def of(values: ArrayLike) -> "Estimate":
        sample = np.asarray(values, dtype=float)
        half = stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample)
        return Estimate(sample.mean(), sample.mean() - half, sample.mean() + half)

    def show(self, form: str) -> str:
        return f"{self.value:{form}} [{self.low:{form}}, {self.high:{form}}]"


@dataclass
class Lab:
    program: str
    scratch: Path

    def call(self, *arguments: str | Path) -> bytes:
        return subprocess.check_output([self.program, *arguments])

    def run(self, name: str, *flags: str, command: str = "run") -> pl.DataFrame:
        folder = self.scratch / name
        self.call(command, FINDINGS / "experiments" / f"{name}.toml", "--out", folder, *flags)
        return pl.read_parquet(folder / f"{'runs' if command == 'run' else command}.parquet")

    def compare(self, name: str, algorithm: str, baseline: str, metric: str) -> pl.DataFrame:
        flags = ["--baseline", baseline, "--metric", metric, "--format", "csv"]
        command = [self.program, "compare", str(self.scratch / name), *flags]
        printed = subprocess.run(command, capture_output=True, check=True).stdout
        return pl.read_csv(io.BytesIO(printed), infer_schema_length=None).filter(
            algorithm=algorithm
        )

    def figure(self, name: str, figure: str, caption: str, *flags: str) -> str:
        """Copies one of the report's figures, and gives the Markdown that shows it."""
        self.call("report", self.scratch / name, *flags)
        (FINDINGS / "figures").mkdir(exist_ok=True)
        path = f"figures/{name}-{figure}.svg"
        shutil.copy(self.scratch / name / "report" / "figures" / f"{figure}.svg", FINDINGS / path)
        return f"![{caption}]({path})\n"

    def machine(self, name: str) -> str:
        record = json.loads((self.scratch / name / "provenance.json").read_text())
        return f"gridsweep {record['program_version']} on {record['cpu']} (SIMD: {record['simd']})"


def table(name: str, rows: list[dict[str, Any]]) -> str:
    """Saves rows as CSV, and gives them as Markdown."""
    (FINDINGS / "tables").mkdir(exist_ok=True)
    pl.DataFrame(rows).write_csv(FINDINGS / "tables" / f"{name}.csv")
    lines = [[*rows[0]], ["---"] * len(rows[0]), *([*row.values()] for row in rows)]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def by_instance(runs: pl.DataFrame, algorithm: str, metric: str) -> Any:
    """An array of scenarios x instances."""
    rows = runs.filter(algorithm=algorithm)
    return rows[metric].to_numpy().reshape(rows["scenario"].n_unique(), -1)


def paired_claim(
    lab: Lab, name: str, runs: pl.DataFrame, claim: tuple[str, str, str]
) -> dict[str, str]:
    """A row for "this algorithm beats that one on this metric"."""
    algorithm, baseline, metric = claim
    rows = lab.compare(name, algorithm, baseline, metric)
    ours, theirs = by_instance(runs, algorithm, metric), by_instance(runs, baseline, metric)
    # Scenarios are independent, so one instance of each makes one draw of their mean.
    logs = Estimate.of(np.log(ours / theirs).mean(axis=0))
    counts = {word: (rows["verdict"] == word).sum() for word in ("better", "worse")}
    if counts["better"] == len(rows):
        verdict = "**holds** in every scenario"
    elif counts["better"] == 0:
        verdict = f"**fails**: better in none of {len(rows)}, worse in {counts['worse']}"
    else:
        lead = "**depends**" if counts["worse"] else "**holds in part**"
        verdict = f"{lead}: better in {counts['better']} of {len(rows)}, worse in {counts['worse']}"
    ratios = rows["ratio"].to_list()
    return {
        "Claim": f"`{algorithm}` beats `{baseline}`",
        "On": f"`{metric}`",
        "Mean ratio": Estimate(*np.exp([logs.value, logs.low, logs.high])).show(".3f"),
        "By scenario": f"{min(ratios):.2f} to {max(ratios):.2f}",
        "Verdict": verdict,
    }
