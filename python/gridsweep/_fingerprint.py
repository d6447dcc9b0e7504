"""A hash of a callable and all that it refers to, which is the same in every interpreter.

The bytes of a pickle will not do. They hold file names and line numbers, which change when a cell
is run again; a random token for each class; sets in an order that differs in each interpreter; and
traces of which equal strings happened to be one object. So this walks what the pickler would, and
hashes only what can affect a result. What goes by name is hashed by name, since the worker watches
those files itself.
"""

from __future__ import annotations

import dis
import functools
import hashlib
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

# The type of a function under `functools.cache` or `functools.lru_cache`.
CachedFunction: Any = type(functools.lru_cache(len))

# These attributes of a class or a module say where it is or how it was used, and not what it does.
INCIDENTAL = frozenset(
    [
        *("__module__", "__doc__", "__firstlineno__", "__dict__", "__weakref__", "__slotnames__"),
        *("__file__", "__cached__", "__path__", "__spec__", "__loader__", "__builtins__"),
        *("__warningregistry__", "__annotate_func__", "__annotations_cache__", "_abc_impl"),
    ]
)


class Fingerprinter:
    """Hashes values as `pickler` would carry them. `goes_by_value` takes a module's name."""

    def __init__(self, pickler: Any, goes_by_value: Callable[[str], bool]) -> None:
        self.pickler = pickler
        self.goes_by_value = goes_by_value
        # Each value is kept with its digest, so that no other can be given its id.
        self.finished: dict[int, tuple[Any, bytes]] = {}
        # The depth of each value whose parts are being hashed.
        self.unfinished: dict[int, int] = {}

    def digest(self, value: Any) -> bytes:
        """Gives the hash of a value."""
        if value is None or value is Ellipsis or type(value) in (bool, float, complex, str):
            return hash_of(ascii(value).encode())
        if type(value) is int:
            return hash_of(hex(value).encode())
        if type(value) in (bytes, bytearray):
            return hash_of(type(value).__name__.encode(), b":", value)
        if id(value) in self.finished:
            return self.finished[id(value)][1]
        if id(value) in self.unfinished:
            # A value that contains itself, as a recursive function does, is hashed by how many
            # levels up it first appeared.
            return hash_of(b"back %d" % (len(self.unfinished) - self.unfinished[id(value)]))

        self.unfinished[id(value)] = len(self.unfinished)
        kind, parts = self.take_apart(value)
        digests = [self.digest(part) for part in parts]
        del self.unfinished[id(value)]
        if isinstance(value, (set, frozenset)):
            digests.sort()
        digest = hash_of(kind.encode(), b":", *digests)
        self.finished[id(value)] = (value, digest)
        return digest

    def take_apart(self, value: Any) -> tuple[str, list[Any]]:
        """Gives the kind of a value, and the values that make it what it is."""
        if type(value) in (tuple, list, set, frozenset):
            return type(value).__name__, list(value)
        if type(value) is dict:
            return "dict", list(value.items())
        if isinstance(value, CodeType):
            return "code", code_parts(value)
        if isinstance(value, ModuleType):
            by_value = self.goes_by_value(value.__name__)
            return "module", [value.__name__, essential(vars(value)) if by_value else None]
        if isinstance(value, (FunctionType, type, CachedFunction)):
            return self.take_definition_apart(value)
        if isinstance(value, TypeVar):
            return "type variable", [value.__name__]
        if type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):
            # A compiled function's pickle holds a random token, and what has been compiled so far.
            declared_types = [] if value._can_compile else value.signatures
            return "numba", [
                value.py_func,
                value.targetoptions,
                repr([value.locals, declared_types]),
            ]
        return self.take_object_apart(value)

    def take_definition_apart(self, value: Any) -> tuple[str, list[Any]]:
        """Takes a function or a class apart, unless it goes by name."""
        if self.pickler.reducer_override(value) is NotImplemented or is_built_in_type(value):
            return "name", [value.__module__, value.__qualname__]
        if isinstance(value, FunctionType):
            return "function", function_parts(value)
        if isinstance(value, type):
            return "class", [value.__name__, type(value), value.__bases__, essential(vars(value))]
        return "cached", [value.__wrapped__, value.cache_parameters()]

    def take_object_apart(self, value: Any) -> tuple[str, list[Any]]:
        """Takes any other object apart as pickle does."""
        recipe = self.pickler.reducer_override(value)
        if recipe is NotImplemented:
            reduce = self.pickler.dispatch_table.get(type(value))
            recipe = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return "name", [getattr(value, "__module__", None), recipe]
        if isinstance(value, (set, frozenset)):
            # The recipe of a subclass of set lists its members in no steady order.
            return "set", [(type(value), recipe[2:]), *value]
        return "object", [list(part) if isinstance(part, Iterator) else part for part in recipe]


def hash_of(*pieces: bytes) -> bytes:
    """Hashes bytes that are given in pieces."""
    hasher = hashlib.blake2b(digest_size=16)
    for piece in pieces:
        hasher.update(piece)
    return hasher.digest()


def is_built_in_type(value: Any) -> bool:
    """Whether a value is a type that is written in C, and so is the same wherever it is found."""
    heap_type_flag = 1 << 9
    return isinstance(value, type) and not value.__flags__ & heap_type_flag


def essential(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Gives the attributes of a class or a module that can affect what it does."""
    return {name: attributes[name] for name in sorted(attributes) if name not in INCIDENTAL}


def code_parts(code: CodeType) -> list[Any]:
    """Gives what code does, without where it was written."""
    return [
        code.co_code,
        code.co_consts,
        code.co_names,
        code.co_varnames,
        code.co_freevars,
        code.co_cellvars,
        code.co_argcount,
        code.co_posonlyargcount,
        code.co_kwonlyargcount,
        code.co_flags,
        # Before Python 3.11, the handlers of exceptions are part of the bytecode.
        getattr(code, "co_exceptiontable", None),
    ]


def function_parts(function: FunctionType) -> list[Any]:
    """Gives a function's code, and every value that it can reach other than by its arguments."""
    names = sorted(global_names(function.__code__) & function.__globals__.keys())
    return [
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        function.__closure__,
        vars(function),
        {name: function.__globals__[name] for name in names},
    ]


def global_names(code: CodeType) -> set[str]:
    """Gives the names of the globals that code uses, with the functions that are inside it."""
    names = {step.argval for step in dis.get_instructions(code) if step.opname.endswith("_GLOBAL")}
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= global_names(constant)
    return names
