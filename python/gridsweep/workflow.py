"""The workflow study: tasks that depend on each other, on heterogeneous machines."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridsweep import _arrays, _frames, _instances, _native
from gridsweep._arrays import Floats, Integers
from gridsweep._custom import Callables
from gridsweep._engine import ENGINE, Path
from gridsweep._instances import Table

__all__ = [
    "Instance",
    "Result",
    "downward_rank",
    "from_arrays",
    "from_networkx",
    "from_tables",
    "generate",
    "makespan",
    "read",
    "solve",
    "upward_rank",
]


class Instance(_instances.Instance):
    """A graph of tasks, their times on each machine, and the links between the machines."""

    STUDY = "workflow"

    @property
    def times(self) -> Floats:
        """A copy of the times that algorithms see, with a row for each task."""
        tables = self.tables
        return np.asarray(tables.get("estimates", tables["times"]))

    @property
    def edges(self) -> dict[str, Any]:
        """A copy of `from`, `to` and `data`, with a value for each edge. Tasks count from 0."""
        none = {"from": np.empty(0, np.int64), "to": np.empty(0, np.int64), "data": np.empty(0)}
        return dict(self.tables.get("edges", none))

    @cached_property
    def _workflow(self) -> _native.Workflow:
        return _native.Workflow(ENGINE, self._native)


class Result(_instances.Result):
    """One algorithm's schedule, and what it achieves."""

    @property
    def makespan(self) -> float:
        """When the last task ends."""
        return self.metrics["makespan"] or 0.0

    @property
    def machines(self) -> Integers:
        """Each task's machine."""
        return np.asarray(self.plan["schedule"]["machine"])

    @property
    def starts(self) -> Floats:
        """When each task starts."""
        return np.asarray(self.plan["schedule"]["start"])


def generate(*, seed: int = 1, instance: int = 0, **keys: object) -> Instance:
    """The very instance that a sweep with this `seed` has, for any scenario keys."""
    return Instance(_instances.generated("workflow", _with_lists(keys), seed, instance))


def read(file: Path | None = None, *, seed: int = 1, **keys: object) -> Instance:
    """A workflow as `gridsweep workflow` reads it: a `file`, or the tables `times` and `edges`.

    `keys` are scenario keys, such as `speeds` and `bandwidth`. A table may be a DataFrame.
    """
    files = {} if file is None else {"file": file}
    return Instance(_instances.standing_alone("workflow", _with_lists(keys) | files, seed))


def from_arrays(
    times: ArrayLike, edges: Table = None, *, seed: int = 1, **keys: object
) -> Instance:
    """A workflow from a run time for each task, or from a row of times with one for each machine.

    `edges` has `from`, `to` and `data`, where tasks count from 0.
    """
    if edges is not None:
        if not _frames.is_table(edges) or not all(it in edges for it in ("from", "to", "data")):
            raise TypeError(
                "`edges` must be a dict of arrays or a DataFrame, with from, to and data"
            )
        ends = {end: _arrays.integers(end, edges[end]) for end in ("from", "to")}
        edges = ends | {"data": _arrays.floats("data", edges["data"], dimensions=1)}
    return _from_columns(None, times, edges, seed, keys)


def from_networkx(graph: Any, *, seed: int = 1, **keys: object) -> Instance:
    """A workflow from a directed NetworkX graph, with its tasks in the order of its nodes.

    A node's `weight` is its run time, or a list of its time on each machine. An edge's `weight` is
    its data.
    """
    if not graph.is_directed():
        raise ValueError("the graph's edges have no direction; a workflow is a DiGraph")
    weights = dict(graph.nodes(data="weight"))
    edges = list(graph.edges(data="weight"))
    for node, weight in weights.items():
        if weight is None:
            raise ValueError(f"the node {node!r} has no `weight`, which is its run time")
    for parent, child, data in edges:
        if data is None:
            raise ValueError(f"the edge {(parent, child)!r} has no `weight`, which is its data")
    table = {
        "from": [str(edge[0]) for edge in edges],
        "to": [str(edge[1]) for edge in edges],
        "data": [edge[2] for edge in edges],
    }
    return _from_columns([str(node) for node in weights], list(weights.values()), table, seed, keys)


def from_tables(tables: Mapping[str, Table], *, seed: int = 1) -> Instance:
    """The instance that has these `tables`. Random algorithms draw on `seed`."""
    return Instance(_instances.from_tables("workflow", tables, seed))


def solve(instance: Any, algorithm: str, *, custom: Callables | None = None, **keys: Any) -> Result:
    """Runs an algorithm on an instance. It may name a function of your own that is in `custom`.

    In place of an instance it takes a NetworkX graph, with scenario keys such as `speeds`.
    """
    if hasattr(instance, "is_directed"):
        instance = from_networkx(instance, **keys)
    elif keys:
        raise TypeError(f"`{next(iter(keys))}` goes with a graph; an instance has its keys already")
    return Result._of(Instance, instance, algorithm, custom)


def upward_rank(instance: Instance) -> Floats:
    """HEFT's priorities: the longest path from each task's start to the end, in mean times."""
    return instance._workflow.upward()


def downward_rank(instance: Instance) -> Floats:
    """The longest path to each task's start, in mean times."""
    return instance._workflow.downward()


def makespan(
    instance: Instance, priorities: ArrayLike, machines: ArrayLike | None = None
) -> float | Floats:
    """The makespan that an algorithm gets for these priorities, with or without these machines.

    Either may be a population, with a row for each plan. The result then has a value for each.
    """
    tasks = instance._workflow.tasks
    arrays: list[Any] = [_one_or_many("priorities", priorities)]
    if machines is not None:
        arrays.append(_arrays.integers("machines", machines))
        if (arrays[1] < 0).any():
            raise ValueError(f"there is no machine {arrays[1].min()}; they count from 0")
    for name, array in zip(("priorities", "machines"), arrays, strict=False):
        if array.ndim > 2 or array.shape[-1:] != (tasks,):
            raise ValueError(f"`{name}` has the shape {array.shape}, and there are {tasks} tasks")
    rows = [np.ascontiguousarray(array) for array in np.broadcast_arrays(*arrays)]
    makespans = instance._workflow.makespans(rows[0], rows[1] if len(rows) > 1 else None)
    return makespans if rows[0].ndim == 2 else float(makespans[0])


def _from_columns(
    names: list[str] | None, times: ArrayLike, edges: Table, seed: int, keys: Mapping[str, object]
) -> Instance:
    matrix = _one_or_many("times", times)
    columns = _arrays.matrix_columns(matrix if matrix.ndim == 2 else matrix[:, np.newaxis])
    tables = {"times": {"task": names or np.arange(len(matrix)), **columns}}
    if edges is not None and len(edges["from"]) > 0:
        tables["edges"] = edges
    return Instance(_instances.standing_alone("workflow", _with_lists(keys) | tables, seed))


def _one_or_many(name: str, values: ArrayLike) -> Floats:
    """An array of one dimension, or of two."""
    return _arrays.floats(name, values, dimensions=2 if np.ndim(values) > 1 else 1)


def _with_lists(keys: Mapping[str, object]) -> dict[str, object]:
    """The keys, where an array with a value for each machine, or for each pair, is as in a file."""
    spelled = dict(keys)
    for key in ("speeds", "busy_watts", "idle_watts", "price_per_s"):
        values: Any = spelled.get(key)
        if np.ndim(values) > 0:
            spelled[key] = ",".join(map(repr, _arrays.listed(key, values)))
    pairs: Any = spelled.get("bandwidth")
    if np.ndim(pairs) > 0:
        del spelled["bandwidth"]
        matrix = _arrays.floats("bandwidth", pairs, dimensions=2)
        spelled["bandwidth_file"] = _arrays.matrix_columns(matrix)
    return spelled
