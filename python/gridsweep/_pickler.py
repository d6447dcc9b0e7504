"""A pickler whose copy of a callable behaves as the original does, and alike on every run.

cloudpickle copies classes and code. Functions and modules are copied here, since cloudpickle gives
each function globals and cells of its own, which its module and other closures do not see.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import importlib
import inspect
import marshal
import pkgutil
import typing
from dataclasses import dataclass
from io import BytesIO
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from gridsweep._reach import OwnModules
from gridsweep._worker import attributes_of, copies

# The type of a function under `functools.cache` or `functools.lru_cache`.
CachedFunction: Any = type(functools.lru_cache(len))
# Every function under `functools.singledispatch` has this code.
DISPATCHING = functools.singledispatch(len).__code__  # type: ignore[attr-defined]
# These generators are sent by name. A function such as `random.shuffle` is a method of one of them.
# If it were copied, seeding would have no effect on it in the worker, and the callable's identity
# would change with the generator's state.
GLOBAL_GENERATORS = ("random:_inst", "numpy.random.mtrand:_rand")
STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
MEMBER_BASICS = ("_name_", "_value_", "_sort_order_", "_inverted_", "__objclass__")
FUNCTION_ATTRIBUTES = ("__defaults__", "__kwdefaults__", "__qualname__", "__module__", "__doc__")


@dataclass
class Call:
    """Stands for what a worker gets by making this call."""

    function: Any
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


@dataclass
class Variables:
    """Stands for a dict of the user's variables, which a message calls by `prefix` and name."""

    prefix: str
    values: dict[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.values,)


@dataclass
class Imports:
    """Has a worker import these modules. Which are loaded here says nothing of a callable."""

    names: list[str]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, ([Call(importlib.import_module, (name,)) for name in self.names],)


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Copies the user's own code and values. What is installed goes by name."""

    def __init__(self, stream: BytesIO, modules: OwnModules) -> None:
        super().__init__(stream)
        self.modules = modules
        self.copyable: dict[int, dict[str, Any]] = {}
        """The attributes that go with each module that is copied, by the module's id."""
        # The globals of functions that are of no module, by their ids.
        self.namespaces: dict[int, Call] = {}
        # This keeps each set alive, so that no other can be given its id.
        self.sets: list[Any] = []
        self.generators = {id(pkgutil.resolve_name(name)): name for name in GLOBAL_GENERATORS}

    def reducer_override(self, value: Any) -> Any:
        """Gives the recipe for a copy, where pickle's or cloudpickle's own would not do."""
        kind = type(value)
        if id(value) in self.generators:
            return pkgutil.resolve_name, (self.generators[id(value)],)
        if issubclass(kind, ModuleType):
            return self.module_recipe(value)
        if issubclass(kind, (FunctionType, CachedFunction, type)):
            if self.modules.is_installed(value):
                return NotImplemented
            if kind is FunctionType:
                return self.function_recipe(value)
            if kind is CachedFunction:
                return copies.cached, (value.__wrapped__, value.cache_parameters(), loaded(value))
            if isinstance(value, enum.EnumMeta):
                make, arguments, state, _, _, fill = super().reducer_override(value)
                state = (fill, state, member_attributes(value))
                return make, arguments, state, None, None, copies.fill_enum
        is_sentinel = kind is object or (is_bare(value) and self.modules.is_installed(kind))
        if is_sentinel and (name := self.modules.installed_name_of(value)):
            # A sentinel is known by its identity, which a copy would not have.
            return pkgutil.resolve_name, (name,)
        if is_compiled_by_numba(value):
            # numba would pickle the function under a compiled one itself, with its modules by name.
            return copies.compiled, (value._reduce_class(), value._reduce_states())
        return plain_recipe(value) or super().reducer_override(value)

    def module_recipe(self, module: ModuleType) -> tuple[Any, ...]:
        """Gives the recipe for a module."""
        name = attributes_of(module)["__name__"]
        if self.modules.is_importable(module):
            return importlib.import_module, (name,)
        make = copies.module_named if self.modules.by_name.get(name) is module else ModuleType
        return make, (name,), self.copyable[id(module)], None, None, copies.fill_module

    def function_recipe(self, function: FunctionType) -> tuple[Any, ...]:
        """Gives the recipe for a function that is not installed."""
        if function.__code__ is DISPATCHING:
            registry = dict(vars(function)["registry"])
            default = (registry[object],)
            return functools.singledispatch, default, registry, None, None, copies.register_each

        home = self.modules.home_of(function)
        used: dict[str, Any] = {}
        modules = []
        # A wrapper that an installed decorator has made finds its globals by importing them.
        if home is None or not self.modules.is_importable(home):
            names = (
                self.modules.mentions_in(function.__code__).globals & function.__globals__.keys()
            )
            used = {name: function.__globals__[name] for name in sorted(names)}
            # `copies.compiled` gives a recursive numba function its own name.
            itself = used.get(function.__name__)
            if is_compiled_by_numba(itself) and getattr(itself, "py_func", None) is function:
                del used[function.__name__]
            modules = self.modules.reached_whole(function)
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        values = [*used.values(), *(it for cell in cells.values() for it in contents_of(cell))]
        prefix = "" if home is None or home.__name__ == "__main__" else f"{home.__name__}."
        state = {
            "globals": Variables(prefix, used),
            "attributes": function_attributes(function),
            "modules": modules,
            "imports": Imports(self.modules.submodules_used(function, values)),
        }
        namespace = self.namespace_of(function, home)
        arguments = function.__code__, namespace, function.__name__, Variables("", cells)
        return copies.new_function, arguments, state, None, None, copies.fill_function

    def namespace_of(self, function: FunctionType, home: ModuleType | None) -> Call:
        """Gives what stands for a function's globals, before they are filled in."""
        if home is not None:
            return Call(copies.globals_of, (home.__name__,))
        origin = {name: function.__globals__.get(name) for name in ("__name__", "__package__")}
        return self.namespaces.setdefault(id(function.__globals__), Call(dict, (origin,)))

    def persistent_id(self, value: Any) -> Any:
        """Gives a set of strings sorted, for the worker's `SetUnpickler`.

        The order in which a set is filled can decide the order in which it is iterated, and this
        interpreter's order follows from a hash seed that differs each time that it starts.
        """
        if type(value) not in (set, frozenset) or not is_plain(tuple(value)):
            return None
        self.sets.append(value)
        return id(value), type(value), sorted(value, key=repr)


def plain_recipe(value: Any) -> tuple[Any, ...] | None:
    """Gives the recipe for an object of Python's or NumPy's that pickle would lose a part of."""
    kind = type(value)
    if kind is CellType:
        # The contents are set afterwards, since they may lead back to the cell.
        contents = contents_of(value)
        return CellType, (), (None, {"cell_contents": contents[0]}) if contents else None
    if kind is CodeType:
        # cloudpickle drops the file's name, which tracebacks show.
        return marshal.loads, (marshal.dumps(value),)
    if kind is np.ndarray and type(base := value.base) is np.ndarray and is_one_block(base):
        offset = value.ctypes.data - base.ctypes.data
        layout = value.shape, value.dtype, base, offset, value.strides
        return (copies.view, (layout, value.flags.writeable)) if value.size else None
    if isinstance(value, functools.cached_property):
        return kind, (value.func,), {"attrname": value.attrname}
    if kind is functools.singledispatchmethod:
        return kind, (value.func,), {"dispatcher": value.dispatcher}
    if kind is typing.NewType:
        return kind, (value.__name__, value.__supertype__)
    if kind is getattr(typing, "TypeAliasType", None):
        return kind, (value.__name__, value.__value__)
    return None


def is_bare(value: Any) -> bool:
    """Whether a value is of a simple class, and could have attributes but has none."""
    kind = type(value)
    is_simple = kind.__bases__ == (object,) and kind.__dictoffset__ != 0
    return is_simple and getattr(value, "__dict__", None) == {}


def is_one_block(array: Any) -> bool:
    """Whether an array's copy has the same bytes in the same places, so that views fit it too."""
    return bool(array.flags.forc) and array.dtype.kind in "biufc" and array.dtype.isnative


def loaded(function: Any) -> list[Any]:
    """Gives what a cached function of no arguments holds, if that is there and can be copied.

    Such a function stands for a variable, which the user may have changed since it was loaded.
    """
    code = getattr(function.__wrapped__, "__code__", None)
    takes_none = code and not (
        code.co_argcount or code.co_kwonlyargcount or code.co_flags & STARRED
    )
    if takes_none and function.cache_info().currsize:
        # What cannot be copied, such as an open library, is made again in the worker.
        with contextlib.suppress(Exception):
            cloudpickle.dumps(function())
            return [function()]
    return []


def member_attributes(kind: Any) -> dict[str, dict[str, Any]]:
    """Gives the attributes that an enumeration's own code has given each of its members."""
    return {
        name: {key: value for key, value in vars(member).items() if key not in MEMBER_BASICS}
        for name, member in kind.__members__.items()
    }


def is_compiled_by_numba(value: Any) -> bool:
    """Whether a value is a function under one of numba's decorators."""
    return type(value).__module__.startswith("numba.") and hasattr(value, "_reduce_states")


def contents_of(cell: CellType) -> list[Any]:
    """Gives a cell's value, or nothing if its variable has not been set."""
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def function_attributes(function: FunctionType) -> dict[str, Any]:
    """Gives the attributes that a new function is to be given."""
    attributes = {name: getattr(function, name) for name in FUNCTION_ATTRIBUTES}
    attributes["__dict__"] = vars(function).copy()
    # Since Python 3.14, an annotation may name what is never defined.
    with contextlib.suppress(NameError):
        attributes["__annotations__"] = function.__annotations__
    return attributes


def is_plain(value: Any) -> bool:
    """Whether a value is only text and numbers, perhaps in tuples."""
    if type(value) is tuple:
        return all(map(is_plain, value))
    return value is None or isinstance(value, (str, bytes, int, float))
