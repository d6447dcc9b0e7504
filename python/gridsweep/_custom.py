"""The argument `custom`, which has the user's own algorithms by name."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from gridsweep._engine import Path

Depends = Path | Iterable[Path]
# Each is a callable, or a dict that is shaped like a `[custom.NAME]` section.
Callables = Mapping[str, Callable[..., Any] | Mapping[str, Any]]


class Section(NamedTuple):
    """One of the user's algorithms."""

    target: Callable[..., Any]
    depends: list[str]


class Program(NamedTuple):
    """One of them, as the native module takes it."""

    name: str
    identity: str
    depends: list[str]


def sections(custom: Callables | None, depends: Depends = ()) -> dict[str, Section]:
    """Checks `custom`. Each algorithm depends on the files in `depends`, beside its own."""
    shared = _patterns(depends)
    checked = {}
    for name, given in (custom or {}).items():
        keys: dict[str, Any] = dict(given) if isinstance(given, Mapping) else {"python": given}
        target = keys.pop("python", None)
        own = _patterns(keys.pop("depends", ()))
        if keys:
            raise ValueError(f"custom[{name!r}] takes `python` and `depends`, not {list(keys)}")
        if not callable(target):
            raise TypeError(f"custom[{name!r}] must be a function or a class, not {target!r}")
        checked[name] = Section(target, own + shared)
    return checked


def packed(custom: Callables | None, depends: Depends) -> tuple[list[Program], bytes]:
    """The user's algorithms, and the pickle in which workers are sent them."""
    checked = sections(custom, depends)
    if not checked:
        return [], b""
    from gridsweep._callables import pack

    together = pack({name: section.target for name, section in checked.items()})
    identities = dict(zip(checked, together.identities, strict=True))
    programs = [Program(name, identities[name], it.depends) for name, it in checked.items()]
    return programs, together.pickle


def _patterns(depends: Depends) -> list[str]:
    paths = [depends] if isinstance(depends, (str, os.PathLike)) else depends
    return [os.fspath(path) for path in paths]
