"""The grid study: jobs that arrive over time, on sites that may fail."""

from collections.abc import Mapping
from functools import cached_property

from gridsweep import _arrays, _instances
from gridsweep._arrays import Floats
from gridsweep._custom import Callables
from gridsweep._engine import Path
from gridsweep._instances import Table

__all__ = [
    "Instance",
    "Result",
    "from_arrays",
    "from_tables",
    "generate",
    "read",
    "solve",
    "windows",
]


class Instance(_instances.Instance):
    """Jobs and sites, with all that a policy is not shown in advance."""

    STUDY = "grid"

    @cached_property
    def jobs(self) -> dict[str, Floats]:
        """`submit`, `run`, `width`, `estimate`, `user`, `deadline` and `home`, for each job."""
        names = ["submit", "run", "width", "estimate", "user", "deadline", "home"]
        return _arrays.float_columns(self.tables["jobs"], names)

    @cached_property
    def sites(self) -> dict[str, Floats]:
        """`processors`, `nodes` and `speed`, for each site."""
        return _arrays.float_columns(self.tables["sites"], ["processors", "nodes", "speed"])


class Result(_instances.ResultWithJobs):
    """One policy's schedule, and what it achieves."""


def generate(*, seed: int = 1, instance: int = 0, **keys: object) -> Instance:
    """The very instance that a sweep with this `seed` has, for any scenario keys."""
    return Instance(_instances.generated("grid", keys, seed, instance))


def read(trace: Path, *, seed: int = 1, **keys: object) -> Instance:
    """The jobs in a trace, as `gridsweep simulate` reads them.

    `keys` are other scenario keys, such as `processors`, `sites_file` or `load`.
    """
    return Instance(_instances.standing_alone("grid", {"trace": trace, **keys}, seed))


def windows(trace: Path | Table, size: int, *, seed: int = 1, **keys: object) -> list[Instance]:
    """Every window of `size` jobs that fits in a trace. No two share a job.

    They are the instances of a sweep with this `seed` and these scenario keys, in its order, which
    is not that of time. `split="train"` or `"test"` keeps to one half of the trace.
    """
    first = _instances.generated("grid", {"trace": trace, "window": size, **keys}, seed, 0)
    return [Instance(first.sibling(index)) for index in range(first.siblings or 0)]


def from_arrays(jobs: Table, *, seed: int = 1, **keys: object) -> Instance:
    """A trace from a dict of arrays or a DataFrame, by the same rules as one in a file.

    It has `submit`, `run` and `width`, and perhaps `estimate`, `user` and `id`. `keys` must give
    the `processors` or the sites.
    """
    return Instance(_instances.standing_alone("grid", keys, seed, trace=jobs))


def from_tables(tables: Mapping[str, Table], *, seed: int = 1) -> Instance:
    """The instance that has these `tables`. Random algorithms draw on `seed`."""
    return Instance(_instances.from_tables("grid", tables, seed))


def solve(instance: Instance, algorithm: str, *, custom: Callables | None = None) -> Result:
    """Simulates a policy. It may name a queue order or a policy of your own that is in `custom`."""
    return Result._of(Instance, instance, algorithm, custom)
