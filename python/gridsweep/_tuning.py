"""Tuning an algorithm's parameters."""

import html
import json
import pathlib
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gridsweep import _tables
from gridsweep._custom import Callables, Depends
from gridsweep._engine import ENGINE, Listener, Path, whole
from gridsweep._experiments import Experiment, request
from gridsweep._results import load

if TYPE_CHECKING:
    from polars import DataFrame

    from gridsweep._native import TableData


class Tuned:
    """The winner of a tuning, and how it did on instances that it had not seen."""

    def __init__(self, folder: pathlib.Path, summary: str, verdicts: "TableData") -> None:
        fields = json.loads(summary)
        self._verdicts = verdicts
        self.best: str = fields["best"]
        """The winner, ready to be put among an experiment's algorithms."""
        self.parameters: dict[str, Any] = fields["parameters"]
        """Its value for each parameter that was tuned."""
        self.gain: float | None = fields["gain"]
        """What it gains on the algorithm's defaults, on the unseen instances."""
        self.findings: list[str] = fields["findings"]
        """The outcome in sentences."""
        self.results = load(folder)
        """The rows on the unseen instances."""

    @cached_property
    def verdicts(self) -> "DataFrame":
        """The winner against the algorithm's defaults, and against the baseline."""
        return _tables.frame(self._verdicts)

    @cached_property
    def trials(self) -> "DataFrame":
        """Every run of every candidate."""
        return self.results._read("trials.parquet")

    def __repr__(self) -> str:
        return "\n".join([self.best, *self.findings])

    def _repr_html_(self) -> str:
        findings = "".join(f"<p>{html.escape(finding)}</p>" for finding in self.findings)
        return f"<pre>{html.escape(self.best)}</pre>{findings}"


def tune(
    experiment: Experiment,
    algorithm: str,
    custom: Callables | None = None,
    out: Path | None = None,
    *,
    runs: int = 2000,
    metric: str | None = None,
    metrics: Callables | None = None,
    depends: Depends = (),
    instances: int | None = None,
    fresh: bool = False,
    threads: int | None = None,
    timeout: float | None = None,
    quiet: bool = False,
) -> Tuned:
    """Searches the ranges in `algorithm`, such as `"kpb(percent=5..100)"`, within `runs` runs.

    The winner is judged on instances that the search never saw. The other arguments are those of
    `run`.
    """
    asked = request(experiment, custom, depends, out, instances, threads, timeout, metrics)
    budget = whole("runs", runs, least=1)
    with Listener(quiet) as listener:
        return Tuned(*ENGINE.tune(asked, algorithm, budget, metric, bool(fresh), listener))
