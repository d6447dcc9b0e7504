"""A hash of a callable and all that it refers to, which is the same in every interpreter.

The bytes of a pickle will not do. They hold file names and line numbers, which change when a cell
is run again; a random token for each class; sets in an order that differs in each interpreter; and
traces of which equal strings happened to be one object. So this walks what the pickler would, and
hashes only what can affect a result. What goes by name is hashed by name, since the worker watches
those files itself.
"""

from __future__ import annotations

import enum
import hashlib
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

from gridsweep._pickler import (
    CachedFunction,
    Imports,
    Pickler,
    Variables,
    is_compiled_by_numba,
    member_attributes,
)
from gridsweep._worker import attributes_of

# These attributes of a class or a module say where it is or how it was used, and not what it does.
INCIDENTAL = frozenset(
    [
        *("__module__", "__doc__", "__firstlineno__", "__dict__", "__weakref__", "__slotnames__"),
        *("__file__", "__cached__", "__path__", "__spec__", "__loader__", "__builtins__"),
        *("__warningregistry__", "__annotate_func__", "__annotations_cache__", "_abc_impl"),
        *("__annotate__", "__conditional_annotations__", "__classdictcell__"),
    ]
)


class Uncopyable(Exception):
    """A value cannot be pickled. The message names the nearest variable that holds it."""


class Fingerprinter:
    """Hashes values as `pickler` would carry them, and tells it what it can take of each module."""

    def __init__(self, pickler: Pickler) -> None:
        self.pickler = pickler
        self.causes: dict[int, dict[str, str]] = {}
        """Why each attribute that a module must go without cannot be copied, by the module's id."""
        # These are by id. Each value is kept with its digest, so that no other can be given its id.
        # The digest of a value in a cycle depends on where the cycle was entered, so it holds only
        # for the present callable. Any other digest holds for all.
        self.lasting: dict[int, tuple[Any, bytes]] = {}
        self.in_cycles: dict[int, tuple[Any, bytes]] = {}
        self.cycles_met = 0
        self.failures: dict[int, tuple[Any, Exception]] = {}
        # The depth of each value whose parts are being hashed.
        self.unfinished: dict[int, int] = {}

    def identity(self, target: Any) -> str:
        """Gives the hash of a callable, which does not depend on what was hashed before it."""
        self.in_cycles.clear()
        return self.digest(target).hex()

    def digest(self, value: Any) -> bytes:
        """Gives the hash of a value."""
        if value is None or value is Ellipsis or type(value) in (bool, float, complex, str):
            return hash_of(ascii(value).encode())
        if type(value) is int:
            return hash_of(hex(value).encode())
        if type(value) in (bytes, bytearray):
            return hash_of(type(value).__name__.encode(), b":", value)
        key = id(value)
        if key in self.lasting:
            return self.lasting[key][1]
        if key in self.failures:
            raise self.failures[key][1]
        if key in self.in_cycles:
            self.cycles_met += 1
            return self.in_cycles[key][1]
        if key in self.unfinished:
            # A value that contains itself, as a recursive function does, is hashed by how many
            # levels up it first appeared.
            self.cycles_met += 1
            return hash_of(b"back %d" % (len(self.unfinished) - self.unfinished[key]))

        cycles_before = self.cycles_met
        self.unfinished[key] = len(self.unfinished)
        try:
            digest = self.digest_anew(value)
        except Exception as error:
            self.failures[key] = (value, error)
            raise
        finally:
            del self.unfinished[key]
        known = self.lasting if self.cycles_met == cycles_before else self.in_cycles
        known[key] = (value, digest)
        return digest

    def digest_anew(self, value: Any) -> bytes:
        """Gives the hash of a value that has not been met before."""
        if type(value) is Variables:
            prefix, values = value.prefix, value.values
            return hash_of(*(self.of_variable(prefix, name, values[name]) for name in values))
        if issubclass(type(value), ModuleType) and not self.pickler.modules.is_importable(value):
            return self.of_module(value)
        kind, parts = self.take_apart(value)
        digests = [self.digest(part) for part in parts]
        if isinstance(value, (set, frozenset)):
            digests.sort()
        return hash_of(kind.encode(), b":", *digests)

    def of_variable(self, prefix: str, name: str, value: Any) -> bytes:
        """Gives the hash of a variable, or raises `Uncopyable`."""
        try:
            return hash_of(name.encode(), b"=", self.digest(value))
        except Uncopyable:
            raise
        # A pickle runs other people's `__reduce__` methods, which may refuse in any way.
        except Exception as error:
            raise Uncopyable(f"`{prefix}{name}` cannot be copied ({error})") from error

    def of_module(self, module: ModuleType) -> bytes:
        """Gives the hash of all that can be copied of a module. The rest may never be needed."""
        attributes = essential(attributes_of(module))
        copyable = self.pickler.copyable[id(module)] = {}
        causes = self.causes[id(module)] = {}
        digests = []
        for name, value in attributes.items():
            known_before = len(self.in_cycles)
            try:
                digests.append(self.of_variable(f"{attributes['__name__']}.", name, value))
                copyable[name] = value
            except Uncopyable as error:
                causes[name] = str(error)
                # What was hashed on the way may lead back to the value that has failed.
                while len(self.in_cycles) > known_before:
                    self.in_cycles.popitem()
        return hash_of(b"module:", *digests)

    def take_apart(self, value: Any) -> tuple[str, list[Any]]:
        """Gives the kind of a value, and the values that make it what it is."""
        if type(value) in (set, frozenset):
            # The members' classes come first, so that the set's order does not decide where a cycle
            # through one of them is entered.
            kinds = sorted({type(member) for member in value}, key=lambda it: it.__qualname__)
            return type(value).__name__, [*kinds, *value]
        if type(value) in (tuple, list):
            return type(value).__name__, list(value)
        if type(value) is dict:
            return "dict", list(value.items())
        if type(value) is Imports:
            return "imports", []
        if isinstance(value, CodeType):
            return "code", code_parts(value)
        if isinstance(value, (FunctionType, CachedFunction, type)):
            if self.pickler.modules.is_installed(value) or is_built_in_type(value):
                return "name", [value.__module__, value.__qualname__]
            if type(value).__name__ == "JitClassType":
                raise TypeError("numba cannot copy a `jitclass`")
            if isinstance(value, type):
                attributes = Variables(f"{value.__name__}.", essential(vars(value)))
                members = member_attributes(value) if isinstance(value, enum.EnumMeta) else None
                return "class", [value.__name__, type(value), value.__bases__, attributes, members]
        if isinstance(value, TypeVar):
            return "type variable", [value.__name__]
        if is_compiled_by_numba(value):
            # Its state has a random token, and numba's types are numbered as they are first used.
            states = value._reduce_states()
            typed = [states.pop(name, None) for name in ("locals", "sigs", "siglist")]
            states.pop("uuid", None)
            return "numba", [type(value), states, repr(typed)]
        return self.take_object_apart(value)

    def take_object_apart(self, value: Any) -> tuple[str, list[Any]]:
        """Takes any other object apart as pickle does."""
        recipe = self.pickler.reducer_override(value)
        if recipe is NotImplemented:
            reduce = self.pickler.dispatch_table.get(type(value))
            recipe = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(recipe, str):
            module = getattr(value, "__module__", None)
            if module in self.pickler.modules.by_name:
                raise TypeError(f"a `{type(value).__name__}` is pickled only by its name")
            return "name", [module, recipe]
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
        code.co_exceptiontable,
    ]
