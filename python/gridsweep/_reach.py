"""What a function can reach other than by its arguments, as far as its code shows."""

from __future__ import annotations

import dis
import importlib.util
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

from gridsweep._worker import Places, attributes_of

# Code that uses one of these may reach any global, by a name that it makes as it runs.
ANY_GLOBAL = {"globals", "eval", "exec"}
# And with one of these it may import any module.
ANY_MODULE = {"__import__", "import_module", "eval", "exec"}
# These find classes, in any module, that the code does not name.
ANY_CLASS = {"__subclasses__", "get_type_hints"}


@dataclass
class Mentions:
    """The names in a piece of code, and in the functions that are inside it."""

    globals: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    imports: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    """Each module as it is written, with any leading dots, and the names taken from it."""

    def add(self, code: CodeType) -> None:
        """Takes in the names in `code`."""
        self.attributes.update(code.co_names)
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for position, step in enumerate(steps):
            # The body of a class looks a global up by `LOAD_NAME`.
            if step.opname.endswith(("_GLOBAL", "_GLOBALS")) or step.opname == "LOAD_NAME":
                self.globals.add(step.argval)
            elif step.opname == "IMPORT_NAME":
                dots, taken = (earlier.argval for earlier in steps[position - 2 : position])
                self.imports.append(("." * dots + step.argval, taken or ()))
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self.add(constant)
            elif isinstance(constant, str) and not self.attributes.isdisjoint(("query", "eval")):
                # pandas looks up the `@name` in an expression among its caller's variables.
                self.globals.update(re.findall(r"@(\w+)", constant))

    def may_import_anything(self) -> bool:
        """Whether it may import a module whose name is made as it runs."""
        by_attribute = "import_module" in self.attributes or {"sys", "modules"} <= self.attributes
        return by_attribute or not self.globals.isdisjoint(ANY_MODULE)


class OwnModules:
    """The modules that this interpreter has from the user's own Python files, and `__main__`."""

    def __init__(self) -> None:
        self.places = Places()
        self.loaded = sys.modules.copy()
        self.by_name = {name: it for name, it in self.loaded.items() if self.is_own(name, it)}
        self.mentions: dict[CodeType, Mentions] = {}

    def is_own(self, name: str, module: Any) -> bool:
        """Whether a module is to be copied. One of native code cannot be, and so is imported."""
        if name == "__main__":
            return True
        if not self.places.is_own_module(name, module):
            return False
        attributes = attributes_of(module)
        is_python = (attributes.get("__file__") or ".py").endswith(".py")
        return is_python and attributes["__name__"] == name

    def is_importable(self, module: Any) -> bool:
        """Whether a worker gets this module by importing it."""
        name = attributes_of(module)["__name__"]
        return self.loaded.get(name) is module and name not in self.by_name

    def is_installed(self, definition: Any) -> bool:
        """Whether a worker finds this function or class by its name, in a module that it imports."""
        found = self.loaded.get(definition.__module__)
        if found is None or definition.__module__ in self.by_name:
            return False
        for name in definition.__qualname__.split("."):
            found = getattr(found, name, None)
        return found is definition

    def installed_name_of(self, value: Any) -> str | None:
        """Gives `module:name` if this very value is an attribute of an installed module."""
        for module_name, module in sorted(self.loaded.items()):
            if isinstance(module, ModuleType) and module_name not in self.by_name:
                for name, attribute in list(attributes_of(module).items()):
                    if attribute is value:
                        return f"{module_name}:{name}"
        return None

    def home_of(self, function: FunctionType) -> ModuleType | None:
        """Gives the module whose attributes are the function's globals, if that is loaded."""
        module = self.loaded.get(function.__globals__.get("__name__", ""))
        if isinstance(module, ModuleType) and attributes_of(module) is function.__globals__:
            return module
        return None

    def mentions_in(self, code: CodeType) -> Mentions:
        """Gives the names in code, which many closures may share."""
        if code not in self.mentions:
            self.mentions[code] = Mentions()
            self.mentions[code].add(code)
        return self.mentions[code]

    def reached_whole(self, function: FunctionType) -> list[ModuleType]:
        """Gives the user's modules of which a function may use any attribute."""
        mentions = self.mentions_in(function.__code__)
        imported = set(self.imported(mentions, function.__globals__.get("__package__")))
        names = imported & self.by_name.keys()
        # A module that is not loaded yet will come from its file, and may import any other.
        finds_classes = not mentions.attributes.isdisjoint(ANY_CLASS)
        may_import = mentions.may_import_anything() or finds_classes
        if may_import or any(map(self.is_own_but_not_loaded, imported)):
            names |= self.by_name.keys() - {"__main__"}
        if self.home_of(function) and (
            finds_classes or not mentions.globals.isdisjoint(ANY_GLOBAL)
        ):
            names.add(function.__globals__["__name__"])
        return [self.by_name[name] for name in sorted(names)]

    def imported(self, mentions: Mentions, package: str | None) -> Iterator[str]:
        """Gives the full name of each module that the import statements may load."""
        for written, taken in mentions.imports:
            if written.startswith(".") and not package:
                continue
            parts = importlib.util.resolve_name(written, package).split(".")
            yield from (".".join(parts[: length + 1]) for length in range(len(parts)))
            name = ".".join(parts)
            if name in self.by_name:
                attributes = attributes_of(self.by_name[name])
                yield from (f"{name}.{it}" for it in taken if it not in attributes and it != "*")

    def is_own_but_not_loaded(self, name: str) -> bool:
        """Whether importing this name would run one of the user's files."""
        if name in self.loaded:
            return False
        if "." in name:
            return name.partition(".")[0] in self.by_name
        spec = importlib.util.find_spec(name)
        if spec is None:
            return False
        places = [spec.origin] if spec.has_location else spec.submodule_search_locations or []
        return any(self.places.is_own(str(place)) for place in places)

    def submodules_used(self, function: FunctionType, values: list[Any]) -> list[str]:
        """Gives the installed submodules that it may reach as attributes of these values.

        A worker must import `scipy.optimize` for a function whose only global is `scipy`.
        """
        attributes = self.mentions_in(function.__code__).attributes
        names = [it.__name__ for it in values if isinstance(it, ModuleType)]
        for parent in names:
            names += [f"{parent}.{it}" for it in attributes if f"{parent}.{it}" in self.loaded]
        return [name for name in names if "." in name and name not in self.by_name]
