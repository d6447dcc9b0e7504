"""Running experiments."""

import hashlib
import pathlib
import tempfile
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from gridsweep import _tables
from gridsweep._custom import STUDY_NAME, Callables, Depends, Program, packed
from gridsweep._engine import ENGINE, Listener, Path, to_json, whole
from gridsweep._results import Results, load
from gridsweep._study import Study

if TYPE_CHECKING:
    from polars import DataFrame

Experiment = Path | Mapping[str, object]


class Request(NamedTuple):
    """An experiment and how to run it, as the native module takes them."""

    experiment: Path
    table: str | None
    programs: list[Program]
    pickle: bytes
    out: Path | None
    instances: int | None
    threads: int | None
    timeout: float | None


def request(
    experiment: Experiment,
    custom: Callables | None,
    depends: Depends,
    out: Path | None,
    instances: int | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    metrics: Callables | None = None,
) -> Request:
    table = None
    study = None
    if isinstance(experiment, Mapping):
        if isinstance(given := experiment.get("study"), Study):
            study = given
            experiment = {**experiment, "study": STUDY_NAME}
        scenarios = experiment.get("scenarios")
        if isinstance(scenarios, (list, tuple)):
            folder = pathlib.Path(f"{pathlib.Path(out or 'results/experiment')}-tables")
            experiment = {**experiment, "scenarios": [_block(it, folder) for it in scenarios]}
        table = to_json(experiment)
        experiment = pathlib.Path(out or "").name or "experiment"
    return Request(
        experiment,
        table,
        *packed(study, custom, metrics, depends),
        out,
        instances=None if instances is None else whole("instances", instances, least=1),
        threads=None if threads is None else whole("threads", threads, least=1),
        timeout=timeout,
    )


def _block(scenario: Any, folder: pathlib.Path) -> object:
    """A scenario as keys. An instance is saved under `folder`, so that its rows can be verified."""
    block = scenario if isinstance(scenario, Mapping) else {"tables": scenario}
    instance = block.get("tables")
    if instance is None or not hasattr(instance, "_as_tables"):
        return scenario
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        written = pathlib.Path(scratch, "tables")
        instance._as_tables().write_tables(ENGINE, written)
        # The name follows from the content, so that the same instance finds its rows again.
        hasher = hashlib.blake2b(digest_size=6)
        for file in sorted(written.iterdir()):
            hasher.update(file.name.encode() + file.read_bytes())
        saved = folder / hasher.hexdigest()
        if not saved.exists():
            written.rename(saved)
    return {**block, "tables": saved}


def run(
    experiment: Experiment,
    custom: Callables | None = None,
    out: Path | None = None,
    *,
    metrics: Callables | None = None,
    depends: Depends = (),
    instances: int | None = None,
    until_settled: bool = False,
    fresh: bool = False,
    threads: int | None = None,
    timeout: float | None = None,
    quiet: bool = False,
) -> Results:
    """Runs an experiment into a results folder. Running it again computes only what has changed.

    Args:
        experiment: A built-in's name, a file's path, or a dict that is shaped like the TOML.
            In a dict, the study may be a `Study`, and a scenario may be an instance.
        custom: Your own functions or classes, by the names that the experiment's algorithms use.
            One that no algorithm uses is added to them. In place of a function you may give
            `{"python": function, "depends": [...]}`.
        out: The results folder. The default is `results/NAME`.
        metrics: Your own metrics for a built-in study, by name. Each is `f(instance, plan)`, of
            their tables. Lower is better, unless you give `{"python": f, "better": "higher"}`.
        depends: Files, or patterns, whose change must recompute the rows of all your functions.
        instances: Instances for each scenario, in place of the experiment's own count.
        until_settled: Whether to stop each algorithm in each scenario as soon as its verdict
            against the baseline is settled. `instances` is then the most.
        fresh: Whether to compute every row again, even if it is stored.
        threads: The most threads, and so the most workers.
        timeout: The seconds that one call of your function may take. The default is 60.
        quiet: Whether to leave out the notes and the progress on standard error.

    A failure of an algorithm raises nothing. It is a row with its `status` and `message`, and
    `Results.failed_rows` counts those.
    """
    asked = request(experiment, custom, depends, out, instances, threads, timeout, metrics)
    with Listener(quiet) as listener:
        return load(ENGINE.run(asked, bool(until_settled), bool(fresh), listener))


def overhead(
    experiment: Experiment,
    custom: Callables | None = None,
    out: Path | None = None,
    *,
    budget: float = 2,
    quiet: bool = False,
) -> "DataFrame":
    """Times an experiment's algorithms against size on one thread, and gives `overhead.parquet`.

    An algorithm is skipped at a size where timing it would take more than `budget` seconds.
    """
    with Listener(quiet) as listener:
        folder = ENGINE.overhead(request(experiment, custom, (), out), budget, listener)
    return _tables.from_parquet(folder / "overhead.parquet")


def counterexample(
    experiment: Experiment,
    algorithm: str | None = None,
    against: str | None = None,
    custom: Callables | None = None,
    out: Path | None = None,
    *,
    runs: int = 20_000,
    metric: str | None = None,
    metrics: Callables | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    quiet: bool = False,
) -> "DataFrame":
    """Searches each scenario's family for the instance where `algorithm` does worst `against` another.

    It tries `runs` instances, and gives a row for each finding, with its `ratio` or `difference`
    and its `folder`. `against="exact"` is the optimum. With no `algorithm`, it tries every pair.
    The other arguments are those of `run`.
    """
    asked = request(experiment, custom, (), out, None, threads, timeout, metrics)
    budget = whole("runs", runs, least=1)
    with Listener(quiet) as listener:
        return _tables.frame(
            ENGINE.counterexample(asked, algorithm, against, metric, budget, listener)
        )


def catalog(study: str | None = None) -> "DataFrame":
    """The studies and built-in experiments; or a study's algorithms, keys and metrics."""
    return _tables.frame(ENGINE.catalog(study))
