"""The user's own algorithms, metrics and study, as arguments give them."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from gridsweep._engine import Path
from gridsweep._study import Study

Depends = Path | Iterable[Path]
# Each is a callable, or a dict that is shaped like a `[custom.NAME]` or `[metrics.NAME]` section.
Callables = Mapping[str, Callable[..., Any] | Mapping[str, Any]]


# What results call a study that has no file.
STUDY_NAME = "custom"


class Section(NamedTuple):
    """One of the user's algorithms or metrics, or their study."""

    name: str
    role: str
    """`algorithm` or `study`; or, for a metric, the way that is better."""
    target: Any
    depends: list[str]


class Program(NamedTuple):
    """One of them, as the native module takes it."""

    name: str
    role: str
    identity: str
    depends: list[str]


def sections(argument: str, functions: Callables | None) -> list[Section]:
    """Checks the argument `custom` or `metrics`."""
    if not isinstance(functions, Mapping | None):
        raise TypeError(f'`{argument}` must be a dict of names, as {{"mine": function}}')
    checked = []
    for name, given in (functions or {}).items():
        place = f"{argument}[{name!r}]"
        keys: dict[str, Any] = dict(given) if isinstance(given, Mapping) else {"python": given}
        target = keys.pop("python", None)
        depends = _patterns(keys.pop("depends", ()))
        role = "algorithm" if argument == "custom" else keys.pop("better", "lower")
        if keys:
            known = "`python`" if argument == "custom" else "`python`, `better`"
            raise ValueError(f"{place} takes {known} and `depends`, not {list(keys)}")
        if argument == "metrics" and role not in ("lower", "higher"):
            raise ValueError(f'{place}: `better` is "lower" or "higher", not {role!r}')
        if not callable(target):
            raise TypeError(f"{place} must be a function or a class, not {target!r}")
        checked.append(Section(name, role, target, depends))
    return checked


def packed(
    study: Study | None, custom: Callables | None, metrics: Callables | None, depends: Depends
) -> tuple[list[Program], bytes]:
    """The user's programs, and the pickle in which workers are sent them."""
    checked = sections("custom", custom) + sections("metrics", metrics)
    if study is not None:
        checked.append(Section(STUDY_NAME, "study", study, []))
    if not checked:
        return [], b""
    from gridsweep._callables import pack

    together = pack([("study" if it.target is study else it.name, it.target) for it in checked])
    shared = _patterns(depends)
    programs = [
        Program(section.name, section.role, identity, section.depends + shared)
        for section, identity in zip(checked, together.identities, strict=True)
    ]
    return programs, together.pickle


def _patterns(depends: Depends) -> list[str]:
    paths = [depends] if isinstance(depends, (str, os.PathLike)) else depends
    return [os.fspath(path) for path in paths]
