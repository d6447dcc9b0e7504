"""The grouping study: small jobs that are sent to resources in batches."""

from functools import cached_property

from gridsweep import _arrays, _instances
from gridsweep._arrays import Floats
from gridsweep._custom import Callables
from gridsweep._engine import ENGINE, Path
from gridsweep._instances import Table

__all__ = ["Instance", "Result", "from_arrays", "generate", "read", "solve"]


class Instance(_instances.Instance):
    """Jobs, and the resources that they can be sent to."""

    STUDY = "grouping"

    @cached_property
    def jobs(self) -> dict[str, Floats]:
        """`length_mi`, `data_mbit`, `memory_mb` and `priority`, with a value for each job."""
        jobs, _ = self._native.jobs_and_resources(ENGINE)
        return _arrays.read_columns(jobs)

    @cached_property
    def resources(self) -> dict[str, Floats]:
        """`mips`, `bandwidth_mbit_s`, `memory_mb`, `startup_s` and `price_per_s`, by resource."""
        _, resources = self._native.jobs_and_resources(ENGINE)
        return _arrays.read_columns(resources)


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


def solve(instance: Instance, algorithm: str, *, custom: Callables | None = None) -> Result:
    """Runs a rule on an instance. It may name a function of your own that is in `custom`."""
    return Result._of(Instance, instance, algorithm, custom)
