"""Where a worker's functions come from: a user's file, or a pickle.

Several origins share one worker, and two of them may well have different modules of one name. So
each has its own modules, search path, arguments, settings and working folder, which are in force only
while one of its functions runs.
"""

from __future__ import annotations

import importlib.util
import os
import pickle
import sys
from importlib import machinery
from io import BytesIO
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gridsweep_copies import Outline, Settings, SetUnpickler
from gridsweep_places import Places, standard_folders
from gridsweep_watcher import Log


class FreshLoader(machinery.SourceFileLoader):
    """Compiles a module anew. Cached bytecode misses an edit that is made within one second."""

    def get_code(self, fullname: str) -> CodeType:
        """Gives the code that the file has now."""
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def load_own_code_afresh(places: Places) -> None:
    """Has every later import of the user's own files ignore cached bytecode."""
    finder_in = machinery.FileFinder.path_hook(
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (FreshLoader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )

    def hook(folder: str) -> Any:
        if not places.is_own(folder):
            raise ImportError("the usual finder serves what is installed")
        return finder_in(folder)

    sys.path_hooks.insert(0, hook)
    sys.path_importer_cache.clear()


def file_of(module: ModuleType | None) -> str | None:
    """Gives the path of a module's file, if it has one."""
    return vars(module).get("__file__") if module else None


class Origin:
    """What is in force while the functions of one origin run."""

    def __init__(self, script: str, script_folder: Path, search_path: list[str]) -> None:
        """No other origin may be in force while one is made."""
        self.log = Log()
        self.arguments = [script]
        self.folder = os.getcwd()
        self.search_path = search_path
        self.settings = Settings.in_force()
        self.modules: dict[str, ModuleType] = {}
        self.copied_files: set[str] = set()
        # While it is in force: what it has taken the place of, and how many modules there were.
        self.displaced: dict[str, ModuleType] = {}
        self.module_count = 0
        # What is in force between origins.
        self.outer_search_path = sys.path[:]
        self.outer_folder = self.folder
        self.outer_settings = Settings.in_force()
        self.outer_modules = set(sys.modules)
        standard = standard_folders()
        self.description = {
            "version": "{} {}.{}".format(sys.implementation.name, *sys.version_info),
            "folder": self.folder,
            "script_folder": str(script_folder),
            "search_path": [folder for folder in search_path if folder not in standard],
        }

    def enter(self) -> None:
        """Puts it in force."""
        self.displaced = {name: sys.modules[name] for name in self.modules if name in sys.modules}
        sys.modules.update(self.modules)
        self.module_count = len(sys.modules)
        sys.path[:] = self.search_path
        sys.argv = self.arguments
        os.chdir(self.folder)
        self.settings.apply()

    def leave(self, places: Places) -> None:
        """Takes it out of force, with any of the user's modules that it has imported."""
        if len(sys.modules) != self.module_count:
            for name, module in sys.modules.copy().items():
                if name not in self.outer_modules and places.is_own_module(name, module):
                    self.modules[name] = module
        for name in self.modules:
            sys.modules.pop(name, None)
        sys.modules.update(self.displaced)
        self.search_path = sys.path[:]
        self.folder = os.getcwd()
        sys.path[:] = self.outer_search_path
        os.chdir(self.outer_folder)
        self.settings = Settings.in_force()
        self.outer_settings.apply()

    def borrow_from(self, study: Origin) -> None:
        """Shares the modules of a study, so that its instances are of the classes that are seen here.

        Neither origin may be in force.
        """
        for name, module in study.modules.items():
            package = name.partition(".")[0]
            namesake = machinery.PathFinder.find_spec(package, self.search_path[:1])
            if namesake and namesake.origin != file_of(study.modules.get(package)):
                continue
            has_classes = any(
                isinstance(value, type) and value.__module__ == name
                for value in vars(module).values()
            )
            if self.modules.setdefault(name, module) is not module and has_classes:
                raise ImportError(
                    f"it has a copy of the study's module `{name}`, with other classes than the "
                    "study's; give the study as an object too"
                )

    def find(self, name: Any) -> Any:
        """Gives one of its callables. It must be in force."""
        raise NotImplementedError


class InFile(Origin):
    """A user's file, which is run as `python FILE` would run it, but for its `__name__`."""

    def __init__(self, file: str) -> None:
        path = Path.cwd() / file
        # As for a script, a link stands for its target.
        self.path = path.resolve() if path.is_symlink() else path
        self.module: ModuleType | None = None
        super().__init__(file, self.path.parent, sys.path[:])
        self.search_path.insert(0, str(self.path.parent))

    def find(self, name: str) -> Any:
        """Imports the file if need be, and gives the callable of this name."""
        stem = self.path.stem
        if self.module is None and file_of(self.modules.get(stem)) == str(self.path):
            self.module = self.modules[stem]
        if self.module is None:
            module_name = stem if stem not in sys.modules else "gridsweep_custom"
            loader = FreshLoader(module_name, str(self.path))
            spec = importlib.util.spec_from_file_location(module_name, self.path, loader=loader)
            if spec is None or not self.path.is_file():
                raise ImportError(f"there is no Python file {self.path}")
            self.module = importlib.util.module_from_spec(spec)
            self.modules[module_name] = sys.modules[module_name] = self.module
            loader.exec_module(self.module)
        return getattr(self.module, name)


class Pickled(Origin):
    """Callables as the gridsweep package's `_callables.pack` gives them."""

    def __init__(self, pickled: bytearray) -> None:
        self.stream = BytesIO(pickled)
        preface = pickle.load(self.stream)
        if preface["python"] != sys.implementation.cache_tag:
            # Another version's bytecode could do anything.
            raise ImportError(f"it needs {preface['python']}, not {sys.implementation.cache_tag}")
        # Modules must be found as they are by whoever made the callables.
        others = [folder for folder in sys.path if folder not in preface["search_path"]]
        super().__init__(preface["script"], Path.cwd(), preface["search_path"] + others)
        self.settings = preface["settings"]
        self.outlines: list[Outline] = preface["modules"]
        self.modules = {outline.name: outline.empty_module() for outline in self.outlines}
        self.copied_files = {outline.file for outline in self.outlines if outline.file}
        self.targets: list[Any] | None = None

    def find(self, name: int) -> Any:
        """Opens the pickle if need be, and gives the callable at this position."""
        if self.targets is None:
            if sys.platform == "linux" and sys.version_info >= (3, 14):
                import multiprocessing

                # A child that is not forked would import the user's modules from their files.
                multiprocessing.set_start_method("fork", force=True)
            self.targets = SetUnpickler(self.stream).load()
            self.stream.close()
            for outline in self.outlines:
                outline.refuse_the_rest(self.modules[outline.name])
        return self.targets[name]
