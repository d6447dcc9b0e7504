"""Rebuilds, in a worker, the callables and modules that the gridsweep package has copied.

Each of the user's own modules first becomes an empty module of its name, so that no import can
reach its file. The pickle then fills in what the callables can reach. Whatever else the original
had is refused by name when it is asked for.
"""

from __future__ import annotations

import builtins
import decimal
import functools
import importlib
import importlib.util
import pickle
import sys
from collections.abc import Callable
from io import BytesIO
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np


class NotCopied(BaseException):
    """Something was used that the worker lacks. An `except Exception` must not hide that."""


class Settings(NamedTuple):
    """The settings of a whole interpreter that change what code computes."""

    floating_point_errors: Any
    decimal_context: decimal.Context
    recursion_limit: int

    @classmethod
    def in_force(cls) -> Settings:
        """Gives this interpreter's."""
        return cls(np.geterr(), decimal.getcontext().copy(), sys.getrecursionlimit())

    def apply(self) -> None:
        """Makes them this interpreter's."""
        np.seterr(**self.floating_point_errors)
        decimal.setcontext(self.decimal_context)
        sys.setrecursionlimit(self.recursion_limit)


class Outline(NamedTuple):
    """One of the user's modules, without its contents."""

    name: str
    file: str | None
    package_path: list[str] | None
    causes: dict[str, str]
    """For each of its attributes, why a worker might not have it."""

    def empty_module(self) -> ModuleType:
        """Makes the module, with only the attributes that say where it is from."""
        spec = None
        if self.file and self.name != "__main__":
            spec = importlib.util.spec_from_file_location(
                self.name, self.file, submodule_search_locations=self.package_path
            )
        module = importlib.util.module_from_spec(spec) if spec else ModuleType(self.name)
        if self.file:
            module.__file__ = self.file
        if self.package_path is not None:
            module.__path__ = self.package_path
        return module

    def refuse_the_rest(self, module: ModuleType) -> None:
        """Makes the module raise `NotCopied` for each attribute that has not been filled in."""
        causes = {name: cause for name, cause in self.causes.items() if name not in vars(module)}

        def refuse(_module: ModuleType, name: str) -> Any:
            if name in causes:
                raise NotCopied(
                    f"`{self.name}.{name}` was not copied to the worker: {causes[name]}"
                )
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")

        if causes:
            module.__class__ = type("module", (ModuleType,), {"__getattr__": refuse})


def globals_of(module_name: str) -> dict[str, Any]:
    """Gives the globals of a function that was defined in this module."""
    return vars(importlib.import_module(module_name))


def module_named(name: str) -> ModuleType:
    """Gives the empty module that stands for one of the user's."""
    return sys.modules[name]


def fill_module(module: ModuleType, attributes: dict[str, Any]) -> None:
    """Gives a module its contents."""
    vars(module).update(attributes)


def new_function(code: Any, namespace: dict[str, Any], name: str, cells: dict[str, Any]) -> Any:
    """Makes a function, which `fill_function` completes."""
    namespace.setdefault("__builtins__", vars(builtins))
    return FunctionType(code, namespace, name, None, tuple(cells.values()))


def fill_function(function: FunctionType, state: dict[str, Any]) -> None:
    """Gives a function its attributes, and the globals that it uses."""
    function.__globals__.update(state["globals"])
    for name, value in state["attributes"].items():
        setattr(function, name, value)


def cached(function: Callable[..., Any], parameters: dict[str, Any], loaded: list[Any]) -> Any:
    """Puts a function under `functools.lru_cache`. `loaded` may hold its first result."""
    if not loaded:
        return functools.lru_cache(**parameters)(function)
    first_result = list(loaded)

    @functools.wraps(function)
    def load() -> Any:
        return first_result.pop() if first_result else function()

    return functools.lru_cache(**parameters)(load)


def view(layout: tuple[Any, ...], is_writeable: bool) -> Any:
    """Makes an array that shares the memory of another."""
    array: Any = np.ndarray(*layout)
    if not is_writeable:
        array.flags.writeable = False
    return array


def fill_enum(kind: Any, state: tuple[Any, ...]) -> None:
    """Completes an enumeration as cloudpickle would, and gives its members their attributes."""
    fill, class_state, members = state
    fill(kind, class_state)
    for name, attributes in members.items():
        vars(kind[name]).update(attributes)


def compiled(kind: Any, states: dict[str, Any]) -> Any:
    """Rebuilds a numba function. It may call itself, so it gets its name before it is compiled."""
    if "sigs" not in states:
        return kind._rebuild(**states)
    dispatcher = kind._rebuild(**{**states, "sigs": [], "can_compile": True})
    dispatcher.py_func.__globals__.setdefault(dispatcher.__name__, dispatcher)
    for signature in states["sigs"]:
        dispatcher.compile(signature)
    dispatcher.disable_compile(not states["can_compile"])
    return dispatcher


def register_each(function: Any, registry: dict[type, Callable[..., Any]]) -> None:
    """Gives a function under `functools.singledispatch` its implementations."""
    for kind, implementation in registry.items():
        function.register(kind, implementation)


class SetUnpickler(pickle.Unpickler):
    """Fills each set in sorted order, so that it is iterated in the same order on every run."""

    def __init__(self, stream: BytesIO) -> None:
        super().__init__(stream)
        self.sets: dict[int, Any] = {}

    def persistent_load(self, pid: Any) -> Any:
        """Gives the set that was pickled as its number, its type and its members."""
        number, kind, members = pid
        return self.sets.setdefault(number, kind(members))
