"""Turns functions and classes that live in this interpreter into what a worker needs to run them.

A worker is another process, so they travel as a pickle. The user's own code goes by value, as it is
here and now. Installed packages go by name: the worker imports them, and watches them. All of an
experiment's callables are in one pickle, so that what they share here is also shared there.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from io import BytesIO
from types import ModuleType
from typing import Any

import cloudpickle

from gridsweep._fingerprint import Fingerprinter
from gridsweep._pickler import Pickler
from gridsweep._reach import OwnModules
from gridsweep._worker import attributes_of, copies

NOT_NAMED = "no function names it or its module; import that module inside your function"


@dataclass(frozen=True)
class Packed:
    """Callables, ready to be sent to workers."""

    identities: list[str]
    """For each, a hash that changes with it or with what it captures or calls, and not otherwise."""
    pickle: bytes
    """The callables themselves. These bytes may differ from one interpreter to the next."""


def pack(targets: Collection[tuple[str, Any]]) -> Packed:
    """Packs functions, lambdas, closures or classes, given by name, with all that they refer to."""
    modules = OwnModules()
    stream = BytesIO()
    pickler = Pickler(stream, modules)
    fingerprinter = Fingerprinter(pickler)
    identities = []
    settings = copies.Settings.in_force()
    arithmetic = (settings.floating_point_errors, settings.decimal_context.prec)
    with classes_by_value(modules):
        for name, target in targets:
            with refusing(f"`{name}`"):
                identities.append(fingerprinter.identity((target, arithmetic)))
        # The preface is a plain pickle, since the worker needs it before it can import anything.
        pickle.dump(preface(modules, fingerprinter.causes), stream)
        with refusing("`custom`"):
            pickler.dump([target for _, target in targets])
    return Packed(identities, stream.getvalue())


def preface(modules: OwnModules, causes: dict[int, dict[str, str]]) -> dict[str, Any]:
    """Describes this interpreter to a worker."""
    return {
        "python": sys.implementation.cache_tag,
        "script": sys.argv[0],
        "settings": copies.Settings.in_force(),
        "search_path": [os.path.abspath(folder) for folder in sys.path],
        "modules": [
            outline(name, module, causes.get(id(module), {}))
            for name, module in modules.by_name.items()
        ],
    }


def outline(name: str, module: ModuleType, causes: dict[str, str]) -> copies.Outline:
    """Describes one of the user's modules. `causes` has the attributes that cannot be copied."""
    attributes = attributes_of(module)
    package_path = list(attributes["__path__"]) if "__path__" in attributes else None
    names = [attribute for attribute in attributes if not attribute.startswith("__")]
    all_causes = {attribute: causes.get(attribute, NOT_NAMED) for attribute in names}
    return copies.Outline(name, attributes.get("__file__"), package_path, all_causes)


@contextlib.contextmanager
def refusing(subject: str) -> Iterator[None]:
    """Turns whatever stops a pickle into a `TypeError` that says what to do."""
    try:
        yield
    except Exception as error:
        raise TypeError(
            f"{subject} cannot be sent to a worker: {error}. Make or open that inside the function, "
            "or keep the function in a file and name it in the experiment"
        ) from error


@contextlib.contextmanager
def classes_by_value(modules: OwnModules) -> Iterator[None]:
    """Has cloudpickle copy the classes of the user's modules, and then leaves it as it was."""
    registered = cloudpickle.list_registry_pickle_by_value()
    names = modules.by_name.keys() - registered - {"__main__"}
    for name in names:
        cloudpickle.register_pickle_by_value(modules.by_name[name])
    try:
        yield
    finally:
        for name in names:
            cloudpickle.unregister_pickle_by_value(modules.by_name[name])
