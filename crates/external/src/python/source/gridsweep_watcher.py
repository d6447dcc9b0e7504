"""Notes the files that a user's code reads, writes and imports, whenever it does.

Python raises an audit event for each file that it opens, a module's included. The watcher turns
those into notes, which travel with the next reply. Naming and hashing the files is left to Rust.
What raises no event, such as a file that compiled code opens, shows only when rows are recomputed.
"""

from __future__ import annotations

import contextlib
import importlib.util
import math
import os
import shlex
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from gridsweep_places import Places, as_prefix

Note = dict[str, Any]

# What is in these folders describes the machine, and is no input to an algorithm.
SYSTEM_FOLDERS = ("/proc/", "/sys/", "/etc/", "/usr/share/zoneinfo/")
# Folders with these endings hold only caches and metadata of code, which are no inputs either.
BOOKKEEPING = tuple(name + os.sep for name in ("__pycache__", ".dist-info", ".egg-info"))
CODE_ENDINGS = (".py", ".so", ".pyd")
# Files are dated by a clock that may be this many nanoseconds behind.
CLOCK_LAG = 20_000_000
# These errors mean that an event names no file by a path. They are suppressed, since they would
# otherwise make the user's own call fail.
NOT_A_PATH = (OSError, TypeError, ValueError)


class Log:
    """The notes that concern some functions, with nothing noted twice."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self.subjects: set[str] = set()


class Account:
    """What one function has used. Python loads a module only once, so some logs are shared."""

    def __init__(self, installed: Log, of_origin: Log) -> None:
        """`installed` is of the whole worker, and `of_origin` of the functions of one file."""
        self.of_origin = of_origin
        self.own = Log()
        self.taken = {installed: 0, of_origin: 0, self.own: 0}

    def take_notes(self) -> list[Note]:
        """Gives the notes that are new since it was last asked."""
        notes: list[Note] = []
        for log, taken in self.taken.items():
            if len(log.notes) > taken:
                # A thread of the user's may add a note at any moment.
                news = log.notes[taken:]
                self.taken[log] += len(news)
                notes += news
        return notes


class Watcher:
    """Gathers the notes of this process."""

    def __init__(self, places: Places) -> None:
        self.places = places
        self.folder = as_prefix(os.getcwd())
        self.installed = Log()
        # The account of the function that is running, and whether it is still being loaded.
        self.account = Account(self.installed, Log())
        self.is_loading = False
        # The files of copied modules are opened only to be quoted, as in a warning.
        self.copied_files: set[str] = set()
        self.written: set[str] = set()
        self.made_folders = {os.environ["NUMBA_CACHE_DIR"]}
        self.last_launch = math.inf

    def start(self) -> None:
        """Watches from now until the process ends."""
        handlers: dict[str, Callable[..., None]] = {
            "open": self.on_open,
            "import": self.on_import,
            "ctypes.dlopen": self.on_load,
            "sqlite3.connect": self.on_update,
            "os.mkdir": self.on_make_folder,
            "os.remove": self.on_remove,
            "os.rename": self.on_rename,
            "os.system": self.on_shell,
            "subprocess.Popen": self.on_launch,
        }

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                with contextlib.suppress(*NOT_A_PATH):
                    handlers[event](*arguments)

        # The worker has imported NumPy already.
        self.read(full_path(np.__file__), self.installed)
        sys.addaudithook(on_event)

    def take_notes(self) -> list[Note]:
        """Ends a step, and gives the notes that the running function's rows do not have yet."""
        self.last_launch = math.inf
        return self.account.take_notes()

    def is_input(self, path: str) -> bool:
        """Whether a file could be an input, as opposed to a part of the system or an output."""
        if path.startswith(SYSTEM_FOLDERS) and not path.startswith(self.folder):
            return False
        if self.places.is_standard(path) or any(name in path for name in BOOKKEEPING):
            return False
        if path in self.written or path in self.made_folders or path in self.copied_files:
            return False
        return self.made_folders.isdisjoint(map(str, Path(path).parents))

    def log_for(self, path: str) -> Log:
        """Gives the log of all the functions that may come to rely on a reading of this file."""
        if not self.places.is_own(path):
            return self.installed
        if self.is_loading or path.endswith(CODE_ENDINGS):
            return self.account.of_origin
        return self.account.own

    def package_of(self, path: str) -> str | None:
        """Gives the installed package that a file of code is in. Rust hashes each one whole."""
        for folder in self.places.packages:
            if path.startswith(folder) and path.endswith(CODE_ENDINGS):
                return folder + path[len(folder) :].partition(os.sep)[0]
        return None

    def read(self, path: str, log: Log | None = None) -> None:
        """Notes the state of a file that is about to be read, or that it is absent."""
        log = log or self.log_for(path)
        package = self.package_of(path)
        if package in log.subjects or not self.is_input(path):
            return
        try:
            status = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            stamp = None
        else:
            if not stat.S_ISREG(status.st_mode):
                return
            if self.last_launch <= status.st_mtime_ns <= time.time_ns():
                # It is the output of a program that this call has run.
                self.wrote(path)
                return
            stamp = {"size": status.st_size, "modified": status.st_mtime_ns}
        subject = package or f"{path} {stamp}"
        if subject not in log.subjects:
            log.subjects.add(subject)
            log.notes.append({"read": {"path": path, "stamp": stamp}})

    def wrote(self, path: str) -> None:
        """Notes that a change to a file may be the function's own doing."""
        if path not in self.written:
            self.written.add(path)
            self.account.own.notes.append({"wrote": {"path": path}})

    def on_open(self, name: Any, _mode: Any, flags: int) -> None:
        """Handles the opening of any file."""
        path = full_path(name)
        if path.endswith(".pyc") and "__pycache__" in path:
            path = importlib.util.source_from_cache(path)
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self.read(path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self.wrote(path)

    def on_import(self, _module: str, file: Any, *_: Any) -> None:
        """Handles an import, whose event names a file only for a native extension module."""
        if file is not None:
            self.read(full_path(file))

    def on_load(self, name: Any) -> None:
        """Handles the loading of a shared library. A bare name is one of the system's."""
        if os.path.dirname(name):
            self.read(full_path(name))

    def on_update(self, name: Any) -> None:
        """Handles a file that is handed to code which may read it, write it or both."""
        path = full_path(name)
        if os.access(path, os.R_OK):
            self.read(path)
        self.wrote(path)

    def on_make_folder(self, name: Any, *_: Any) -> None:
        """Handles the making of a folder, whose files will count as outputs and not as inputs."""
        path = full_path(name)
        if not os.access(path, os.F_OK):
            self.made_folders.add(path)

    def on_remove(self, name: Any, *_: Any) -> None:
        """Handles the removal of a file."""
        self.wrote(full_path(name))

    def on_rename(self, old: Any, new: Any, *_: Any) -> None:
        """Handles the renaming of a file, which is how a careful program writes one."""
        self.wrote(full_path(old))
        self.wrote(full_path(new))

    def on_shell(self, line: Any) -> None:
        """Handles a command that is run by `os.system`."""
        self.on_launch(None, [line], None)

    def on_launch(self, _program: Any, words: Any, folder: Any, *_: Any) -> None:
        """Handles the start of another program, of which only the command can be seen."""
        self.last_launch = min(self.last_launch, time.time_ns() - CLOCK_LAG)
        for word in [words] if isinstance(words, str) else words:
            for name in readings(os.fsdecode(word)):
                path = full_path(os.path.join(folder or "", name))
                if path != sys.executable and os.access(path, os.R_OK):
                    self.on_update(path)


def full_path(name: Any) -> str:
    """Gives a path from the root. It keeps `..`, which may lead out of a link."""
    path = str(Path.cwd() / os.fsdecode(name))
    # This raises if the name is not Unicode, and so cannot travel in JSON.
    path.encode()
    return path


def readings(word: str) -> list[str]:
    """Gives the files that a word of a command may name, be it a path or a line for a shell."""
    try:
        return [word, *shlex.split(word)]
    except ValueError:
        return [word]
