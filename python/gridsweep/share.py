"""The share study: schedulers that give each client quanta in proportion to its weight."""

import pathlib
from collections.abc import Mapping
from functools import cached_property

from numpy.typing import ArrayLike

from gridsweep import _arrays, _instances, _native
from gridsweep._arrays import Integers
from gridsweep._custom import Callables
from gridsweep._engine import ENGINE, Path
from gridsweep._instances import Table

__all__ = ["Instance", "Result", "from_tables", "from_weights", "generate", "read", "solve"]


class Instance(_instances.Instance):
    """Clients with their weights, and the changes that will come to them."""

    STUDY = "share"

    @property
    def weights(self) -> Integers:
        """A copy of each client's first weight."""
        return _native.weights(ENGINE, self._native)


class Result(_instances.Result):
    """One scheduler's picks, and their service errors."""

    @cached_property
    def order(self) -> Integers:
        """The client of each pick."""
        order: Integers = self.plan["order"]
        return order


def generate(*, seed: int = 1, instance: int = 0, **keys: object) -> Instance:
    """The very instance that a sweep with this `seed` has, for any scenario keys."""
    return Instance(_instances.generated("share", keys, seed, instance))


def from_weights(weights: ArrayLike, *, seed: int = 1, **keys: object) -> Instance:
    """Clients with these weights. `keys` are other scenario keys, such as `picks` or `churn`."""
    numbers = _arrays.integers("weights", weights)
    if numbers.ndim != 1:
        raise ValueError(f"`weights` must have one dimension, and has the shape {numbers.shape}")
    return _listed(",".join(map(str, numbers.tolist())), seed, keys)


def read(file: Path, *, seed: int = 1, **keys: object) -> Instance:
    """Clients with the weights in a file, which has commas, spaces or lines between them."""
    return _listed(pathlib.Path(file).read_text(encoding="utf-8-sig"), seed, keys)


def from_tables(tables: Mapping[str, Table], *, seed: int = 1) -> Instance:
    """The instance that has these `tables`. Random algorithms draw on `seed`."""
    return Instance(_instances.from_tables("share", tables, seed))


def solve(
    instance: Instance | ArrayLike, algorithm: str, *, custom: Callables | None = None
) -> Result:
    """Runs a scheduler on an instance, or for one period on some weights.

    `algorithm` may name a class of your own that is in `custom`.
    """
    if not isinstance(instance, _instances.Instance):
        instance = from_weights(instance)
    return Result._of(Instance, instance, algorithm, custom)


def _listed(weights: str, seed: int, keys: dict[str, object]) -> Instance:
    return Instance(_instances.standing_alone("share", {"weight_list": weights, **keys}, seed))
