"""The ways in which the wide benchmark runs an experiment, and what it reads back."""

import json
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

# Runs an experiment in the Python package, into the results folder that is its argument.
IN_PYTHON = "import sys, gridsweep; gridsweep.run({!r}, out=sys.argv[1], instances={}, threads=1)"
# The metric by which each study's results are checked against the baseline's.
CHECKED_METRICS = ["makespan", "max_error"]


@dataclass
class Outcome:
    """One run of an experiment."""

    runs: pl.DataFrame
    wall_seconds: float
    cpu_seconds: float

    def values(self, algorithm: str) -> list[float]:
        """What an algorithm achieved on each instance."""
        metric = next(metric for metric in CHECKED_METRICS if metric in self.runs.columns)
        return self.runs.filter(pl.col("algorithm") == algorithm)[metric].sort().to_list()


def milliseconds(rounds: list[Outcome]) -> dict[str, float]:
    """Each algorithm's median time over the instances on which it did not fail.

    An instance counts with its best round, since noise only ever adds time.
    """
    runs = pl.concat(outcome.runs for outcome in rounds).filter(pl.col("status") == "ok")
    best = runs.group_by("algorithm", "scenario", "instance").agg(pl.col("elapsed_ns").min())
    return dict(best.group_by("algorithm").agg(pl.col("elapsed_ns").median() / 1e6).iter_rows())


@dataclass(frozen=True)
class Binary:
    """A `gridsweep` command with its flags."""

    path: Path
    simd: str = "auto"
    threads: int = 1

    def listing(self, *words: str) -> list[dict[str, Any]]:
        command = [str(self.path), "list", *words, "--format", "json"]
        entries: list[dict[str, Any]] = json.loads(subprocess.check_output(command))
        return entries

    def experiments(self) -> list[str]:
        return [entry["name"] for entry in self.listing() if entry["kind"] == "experiment"]

    def algorithms(self, study: str, evaluations: int) -> list[str]:
        """All of a study's algorithms, with this budget for each search. It may lack the study."""
        if all(entry["name"] != study for entry in self.listing()):
            return []
        entries = self.listing(study)
        searches = {entry["of"] for entry in entries if entry["name"] == "evaluations"}
        names = [entry["name"] for entry in entries if entry["kind"] == "algorithm"]
        return [
            f"{name}(evaluations={evaluations})" if name in searches else name for name in names
        ]

    def can_run(self) -> bool:
        """Whether this CPU has its SIMD level."""
        command = [str(self.path), "list", "--simd", self.simd]
        return subprocess.run(command, check=False, capture_output=True).returncode == 0

    def run(self, experiment: str, instances: int | None = None) -> Outcome:
        flags = ["--simd", self.simd, "--threads", str(self.threads)]
        if instances:
            flags += ["--instances", str(instances)]
        return measure([str(self.path), "run", experiment, *flags, "--out"])


@dataclass(frozen=True)
class Python:
    """An interpreter that has the `gridsweep` package."""

    path: Path

    def run(self, experiment: str, instances: int | None = None) -> Outcome:
        return measure([str(self.path), "-c", IN_PYTHON.format(experiment, instances)])


def measure(command: list[str]) -> Outcome:
    """Runs a command whose last argument is to be a new results folder."""
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results")
        cpu_before = children_cpu_seconds()
        start = time.perf_counter()
        finished = subprocess.run(
            [*command, str(results)], check=False, capture_output=True, text=True
        )
        wall_seconds = time.perf_counter() - start
        if finished.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{finished.stderr}")
        runs = pl.read_parquet(results / "runs.parquet")
    runs = runs.with_columns(pl.col("scenario", "algorithm", "status").cast(pl.String))
    return Outcome(runs, wall_seconds, children_cpu_seconds() - cpu_before)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
