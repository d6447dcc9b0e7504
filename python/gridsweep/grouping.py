"""The grouping study: small jobs that are sent to resources in batches."""

from collections.abc import Mapping
from functools import cached_property

from gridsweep import _arrays, _instances
from gridsweep._arrays import Floats
from gridsweep._custom import Callables
from gridsweep._engine import Path
from gridsweep._instances import Table

__all__ = ["Instance", "Result", "from_arrays", "from_tables", "generate", "read", "solve"]


class Instance(_instances.Instance):
    """Jobs, and the resources that they can be sent to."""

    STUDY = "grouping"

    @cached_property
    def jobs(self) -> dict[str, Floats]:
        """`length_mi`, `data_mbit`, `memory_mb` and `priority`, with a value for each job."""
        jobs = self.tables["jobs"]
        return _arrays.float_columns(jobs, (name for name in jobs if name != "name"))

    @cached_property
    def resources(self) -> dict[str, Floats]:
        """`mips`, `bandwidth_mbit_s`, `memory_mb`, `startup_s` and `price_per_s`, by resource."""
        resources = self.tables["resources"]
        return _arrays.float_columns(resources, (name for name in resources if name != "name"))


class Result(_instances.ResultWithJobs):
    """One rule's groups, and what they achieve."""


def generate(*, seed: int = 1, instance: int = 0, **keys: object) -> Instance:
    """The very instance that a sweep with this `seed` has, for any scenario keys."""
    return Instance(_instances.generated("grouping", keys, seed, instance))


def read(jobs: Path, resources: Path, *, seed: int = 1, **keys: object) -> Instance:
    """The jobs and resources in two files, as `gridsweep group` reads them.

    `keys` are other scenario keys, such as `dispatch_overhead`.
    """
    files = {"jobs_file": jobs, "resources_file": resources}
    return Instance(_instances.standing_alone("grouping", {**files, **keys}, seed))


def from_arrays(jobs: Table, resources: Table, *, seed: int = 1, **keys: object) -> Instance:
    """Jobs and resources from dicts of arrays or DataFrames, by the same rules as in files.

    Only `length_mi` and `mips` are needed.
    """
    tables = {"jobs_file": jobs, "resources_file": resources}
    return Instance(_instances.standing_alone("grouping", keys, seed, **tables))


def from_tables(tables: Mapping[str, Table], *, seed: int = 1) -> Instance:
    """The instance that has these `tables`. Random algorithms draw on `seed`."""
    return Instance(_instances.from_tables("grouping", tables, seed))


def solve(instance: Instance, algorithm: str, *, custom: Callables | None = None) -> Result:
    """Runs a rule on an instance. It may name a function of your own that is in `custom`."""
    return Result._of(Instance, instance, algorithm, custom)
