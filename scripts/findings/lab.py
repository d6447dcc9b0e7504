"""Runs gridsweep on the experiments, and reads what it stores and prints."""

import io
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

REPOSITORY = Path(__file__).resolve().parents[2]
FINDINGS = REPOSITORY / "results" / "findings"
RUNS = REPOSITORY / "results" / "findings-runs"

Values = NDArray[np.float64]


@dataclass
class Verdicts:
    """What `compare` says of every algorithm against one baseline."""

    by_scenario: pl.DataFrame
    overall: pl.DataFrame


@dataclass
class Lab:
    """The command that starts gridsweep, and the results of each experiment by its name."""

    command: list[str]

    def run(self, name: str) -> None:
        """Computes whatever rows the experiment still lacks."""
        self._call("run", experiment(name), "--out", RUNS / name)

    def run_alone(self, name: str) -> None:
        """Runs an experiment whose times matter on one thread, unless that has been done."""
        if not (RUNS / name / "provenance.json").exists():
            self._call("run", experiment(name), "--out", RUNS / name, "--threads", "1")

    def overhead(self, name: str) -> None:
        """Times an experiment's algorithms against size, unless that has been done."""
        if not (RUNS / name / "overhead.json").exists():
            self._call("overhead", experiment(name), "--out", RUNS / name)

    def draw(self) -> None:
        """Makes the figures and tables of paper.toml."""
        self._call("paper", FINDINGS / "paper.toml", "--out", FINDINGS)

    def compare(self, name: str, baseline: str, metric: str) -> Verdicts:
        """Judges every algorithm of an experiment against `baseline`."""
        question = ["compare", str(RUNS / name), "--baseline", baseline, "--metric", metric]
        return Verdicts(self._table(*question), self._table(*question, "--overall"))

    def counterexamples(self, name: str, tries: int) -> pl.DataFrame:
        """The worst ratio that is found for each pair of an experiment's algorithms."""
        shutil.rmtree(RUNS / name, ignore_errors=True)
        options = ["--runs", str(tries), "--out", str(RUNS / name)]
        return self._table("counterexample", str(experiment(name)), *options)

    def replay(self, cluster: Path, log: str, policies: list[str]) -> pl.DataFrame:
        """Simulates one of a cluster's logs, and gives a row for each job under each policy."""
        jobs = RUNS / f"{log}.csv"
        self._call(
            "simulate",
            cluster / log,
            f"--slurm-conf={cluster / 'slurm.conf'}",
            f"--accounts={cluster / 'accounts.cfg'}",
            f"--qos={cluster / 'qos.txt'}",
            f"--jobs-out={jobs}",
            *(f"-a{policy}" for policy in policies),
        )
        return pl.read_csv(jobs)

    def rows(self, name: str, table: str = "runs") -> pl.DataFrame:
        """One of an experiment's stored tables."""
        return pl.read_parquet(RUNS / name / f"{table}.parquet")

    def machine(self, name: str) -> str:
        """The CPU that ran an experiment."""
        record = json.loads((RUNS / name / "provenance.json").read_text())
        machine = record["machines"][0]
        return f"{machine['cpu']} (SIMD: {machine['simd']})"

    def _table(self, *arguments: str) -> pl.DataFrame:
        printed = self._call(*arguments, "--format", "csv")
        return pl.read_csv(io.BytesIO(printed), infer_schema_length=None)

    def _call(self, *arguments: str | Path) -> bytes:
        done = subprocess.run([*self.command, *arguments], capture_output=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr.decode())
        return done.stdout


def experiment(name: str) -> Path:
    """An experiment's file."""
    return FINDINGS / "experiments" / f"{name}.toml"


def distinct(rows: pl.DataFrame, column: str) -> list[Any]:
    """A column's values, each once, in the experiment's order."""
    return rows[column].unique(maintain_order=True).to_list()


def instances(runs: pl.DataFrame) -> str:
    """How many instances each scenario has, as text."""
    return f"{runs['instance'].n_unique():,}"


def by_instance(runs: pl.DataFrame, algorithm: str, metric: str) -> Values:
    """An algorithm's values, with a row for each scenario and a column for each instance."""
    rows = runs.filter(algorithm=algorithm)
    return rows[metric].to_numpy().reshape(rows["scenario"].n_unique(), -1)
