"""Turns a function or class that lives in this interpreter into what a worker needs to run it.

A worker is another process, so the callable travels as a pickle. The user's own code goes by value,
as it is here and now. Installed packages go by name: the worker imports them, and watches them.
"""

from __future__ import annotations

import contextlib
import functools
import os
import pickle
import pkgutil
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from ._fingerprint import CachedFunction, Fingerprinter

# A pickle runs other people's __reduce__ methods, which refuse with any of these.
CANNOT_PICKLE = (pickle.PicklingError, TypeError, ValueError, AttributeError, RuntimeError)
# These generators are sent by name. A function such as `random.shuffle` is a method of one of them.
# If it were copied, `random.seed` would have no effect on it in the worker, and the callable's
# identity would change with the generator's state.
GLOBAL_GENERATORS = ("random:_inst", "numpy.random.mtrand:_rand")


@dataclass(frozen=True)
class Packed:
    """A callable, ready to be sent to workers."""

    name: str
    """What it is called, for messages."""
    identity: str
    """A hash that changes with it, or with what it captures or calls, and not otherwise."""
    pickle: bytes
    """The callable itself. These bytes may differ from one interpreter to the next."""


def pack(target: Callable[..., Any]) -> Packed:
    """Packs a function, lambda, closure, class or other callable, with all that it refers to."""
    name = getattr(target, "__qualname__", type(target).__qualname__)
    if not callable(target):
        raise TypeError(f"an algorithm must be a function or a class, not a `{name}` object")
    modules = own_modules()
    # A module that holds something like a shared library cannot go by value. A worker can still
    # import it.
    with contextlib.suppress(*CANNOT_PICKLE):
        return pack_with(target, name, modules)
    try:
        return pack_with(target, name, [])
    except CANNOT_PICKLE as error:
        raise TypeError(
            f"`{name}` cannot be sent to a worker, because of something that it uses: {error}. "
            "Make or open that thing inside the function"
        ) from error


def pack_with(target: Callable[..., Any], name: str, modules: list[ModuleType]) -> Packed:
    """Packs a callable, with whatever it uses of these modules by value."""
    stream = BytesIO()
    # This header is a plain pickle, since the worker needs it before it can import anything.
    search_path = [os.path.abspath(folder) for folder in sys.path]
    pickle.dump({"python": sys.implementation.cache_tag, "search_path": search_path}, stream)
    with by_value(modules):
        pickler = Pickler(stream)
        pickler.dump(target)
        identity = Fingerprinter(pickler, goes_by_value).digest(target).hex()
    return Packed(name, identity, stream.getvalue())


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler whose copy of a callable behaves as the original does, and alike on every run."""

    def __init__(self, stream: BytesIO) -> None:
        super().__init__(stream)
        # This keeps each set alive, so that no other can be given its id.
        self.sets: list[Any] = []
        self.generators = {id(pkgutil.resolve_name(name)): name for name in GLOBAL_GENERATORS}

    def reducer_override(self, value: Any) -> Any:
        """Sends a global generator by name, and a cached function of the user's by value."""
        if id(value) in self.generators:
            return pkgutil.resolve_name, (self.generators[id(value)],)
        if isinstance(value, CachedFunction) and goes_by_value(value.__module__):
            return functools.lru_cache(**value.cache_parameters()), (value.__wrapped__,)
        return super().reducer_override(value)

    def persistent_id(self, value: Any) -> Any:
        """Gives a set of strings sorted, for the worker's `SetUnpickler`.

        The order in which a set is filled can decide the order in which it is iterated, and this
        interpreter's order follows from a hash seed that differs each time that it starts.
        """
        if type(value) not in (set, frozenset) or not is_plain(tuple(value)):
            return None
        self.sets.append(value)
        return id(value), type(value), sorted(value, key=repr)


def is_plain(value: Any) -> bool:
    """Whether a value is only text and numbers, perhaps in tuples."""
    if type(value) is tuple:
        return all(map(is_plain, value))
    return value is None or isinstance(value, (str, bytes, int, float))


@contextlib.contextmanager
def by_value(modules: list[ModuleType]) -> Iterator[None]:
    """Has cloudpickle take these modules by value, and then leaves it as it was."""
    added = [module for module in modules if not goes_by_value(module.__name__)]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def goes_by_value(module_name: str) -> bool:
    """Whether the contents of a module are being pickled by value."""
    package = module_name.partition(".")[0]
    return package == "__main__" or package in cloudpickle.list_registry_pickle_by_value()


def own_modules() -> list[ModuleType]:
    """Gives the top-level modules that have been imported from the user's own Python files."""
    installed = installed_folders()
    own: set[str] = set()
    foreign = {"__main__", __name__.partition(".")[0]}
    for name, module in sys.modules.copy().items():
        if not issubclass(type(module), ModuleType):
            continue
        # Asking a lazy module for an attribute would load it.
        file = object.__getattribute__(module, "__dict__").get("__file__")
        if isinstance(file, str):
            is_own = file.endswith(".py") and not os.path.abspath(file).startswith(installed)
            (own if is_own else foreign).add(name.partition(".")[0])
    modules = {name: sys.modules.get(name) for name in sorted(own - foreign)}
    return [it for name, it in modules.items() if it is not None and it.__name__ == name]


def installed_folders() -> tuple[str, ...]:
    """Gives the start of every path that is in the standard library or an installed package."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    # A cluster's module system puts packages on the search path in folders of their own.
    for folder in sys.path:
        if folder.endswith("-packages") or any(Path(folder).glob("*.dist-info")):
            folders.append(folder)
    return tuple(os.path.join(os.path.abspath(folder), "") for folder in folders)
