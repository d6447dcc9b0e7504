"""What the instances of all studies have in common."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from gridsweep import _arrays, _frames, _native, _tables
from gridsweep._custom import Callables, sections
from gridsweep._engine import ENGINE, Listener, to_json, whole

if TYPE_CHECKING:
    from polars import DataFrame

Metrics = dict[str, float | None]
Table = Any
"""A DataFrame of polars or pandas, or a dict of arrays."""

# What messages call the tables whose arguments are not named after their keys.
ARGUMENT_NAMES = {"file": "etc", "trace": "jobs"}


class Recipe(NamedTuple):
    """What makes an instance, as the native module takes it."""

    study: str
    keys: str
    tables: dict[str, tuple[str, bytes]]
    seed: int
    instance: int | None
    whole: list[tuple[str, bytes]] | None = None


def generated(study: str, keys: Mapping[str, object], seed: int, index: int) -> _native.Instance:
    """The instance that a sweep with this seed has at this index."""
    return _made(_recipe(study, keys, {}, seed, whole("instance", index)))


def standing_alone(
    study: str, keys: Mapping[str, object], seed: int, *, quiet: bool = False, **tables: Table
) -> _native.Instance:
    """The instance that the keys name. `tables` stand in for the files that keys would name."""
    return _made(_recipe(study, keys, tables, seed, None), quiet)


def _recipe(
    study: str, keys: Mapping[str, object], tables: dict[str, Table], seed: int, index: int | None
) -> Recipe:
    tables |= {key: value for key, value in keys.items() if _frames.is_table(value)}
    others = {key: value for key, value in keys.items() if key not in tables}
    provided = {}
    for key, table in tables.items():
        name = ARGUMENT_NAMES.get(key, key.removesuffix("_file"))
        provided[key] = (name, _frames.to_csv(name, table))
    return Recipe(study, to_json(others), provided, whole("seed", seed), index)


def from_tables(study: str, tables: Mapping[str, Table], seed: int) -> _native.Instance:
    """The instance that has these tables."""
    return _made(Recipe(study, "{}", {}, whole("seed", seed), None, _as_csv(tables)))


def _as_csv(tables: Mapping[str, Table]) -> list[tuple[str, bytes]]:
    """Each table as its file would have it. One without named columns is a list or a matrix."""
    if not isinstance(tables, Mapping):
        raise TypeError(
            f"tables are a dict by name, as `tables` and `plan` are, not {tables!r:.60}"
        )
    as_csv = []
    for name, table in tables.items():
        if not _frames.is_table(table) and np.ndim(table) == 1:
            table = {name: table}
        elif not _frames.is_table(table):
            table = _arrays.matrix_columns(_arrays.floats(name, table, dimensions=2))
        as_csv.append((name, _frames.to_csv(name, table)))
    return as_csv


class ReadingListener(Listener):
    """Shows each note only once, since a loop may make many instances of one file."""

    _shown: ClassVar[set[str]] = set()

    def note(self, text: str) -> None:
        if not self._quiet and text not in self._shown:
            self._shown.add(text)
            super().note(text)


def _made(recipe: Recipe, quiet: bool = False) -> _native.Instance:
    with ReadingListener(quiet) as listener:
        return _native.Instance(ENGINE, recipe, listener)


class Instance:
    """One instance of a study."""

    STUDY: ClassVar[str]

    def __init__(self, native: _native.Instance) -> None:
        self._native = native

    @property
    def keys(self) -> dict[str, object]:
        """The value of each scenario key that applies."""
        return dict(json.loads(self._native.keys()))

    @property
    def tables(self) -> dict[str, Any]:
        """A copy of all its data, by name: dicts of arrays, and matrices. See `from_tables`."""
        return self._native.tables(ENGINE)

    def score(self, plan: Mapping[str, Table]) -> Metrics:
        """Checks a plan that is given as tables, as a result's `plan` is, and gives its metrics."""
        return dict(self._native.score(ENGINE, _as_csv(plan)))

    def _as_tables(self) -> _native.Instance:
        return self._native

    def __getstate__(self) -> tuple[dict[str, Any], int]:
        # The tables are the whole instance, whereas its files may be gone when it is restored.
        return self.tables, self._native.seed

    def __setstate__(self, state: tuple[dict[str, Any], int]) -> None:
        self._native = from_tables(self.STUDY, *state)

    def __repr__(self) -> str:
        return f"<{self.STUDY} instance {self._native.label}>"


class Result:
    """What one algorithm did on one instance."""

    def __init__(self, native: _native.Solution) -> None:
        self._native = native

    @classmethod
    def _of(
        cls, study: type[Instance], instance: Instance, algorithm: str, custom: Callables | None
    ) -> Self:
        if not isinstance(instance, study):
            raise TypeError(f"`instance` must be of the {study.STUDY} study, not {instance!r:.80}")
        if not isinstance(algorithm, str):
            raise TypeError(
                '`algorithm` must be a name; give your own as "mine", custom={"mine": ...}'
            )
        with serving(custom or None) as servers:
            return cls(instance._native.solve(ENGINE, algorithm, servers))

    @cached_property
    def metrics(self) -> Metrics:
        """Each of the study's metrics, which is None where it has no value."""
        return dict(self._native.metrics())

    @property
    def plan(self) -> dict[str, Any]:
        """A copy of its decisions, as tables."""
        return self._native.plan()

    def __repr__(self) -> str:
        name, value = next(iter(self.metrics.items()))
        return f"<{self._native.algorithm}: {name} {value}>"


class ResultWithJobs(Result):
    """A result that says what became of each job."""

    @cached_property
    def jobs(self) -> "DataFrame":
        """A row for each job, with where and when it ran."""
        return _tables.from_json(self._native.records())


def serving(custom: Callables | None) -> AbstractContextManager[Any]:
    """Serves a user's functions in this process. Without any, the worker's code is not loaded."""
    targets = {section.name: section.target for section in sections("custom", custom)}
    if not targets:
        return nullcontext([])
    from gridsweep._worker import served_here

    return served_here(targets)
