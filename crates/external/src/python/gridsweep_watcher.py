"""Notes what a user's code reads, writes and imports, whenever it does.

Python raises an audit event for each file that it opens, a module's included. The watcher turns
those into notes, which travel with the next reply. Naming and hashing the files is left to Rust.
"""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import itertools
import json
import linecache
import math
import os
import shlex
import stat
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import IO, Any

import numpy as np

Note = dict[str, Any]

# The file names of the worker's own code, and of Python's frozen modules, have these prefixes.
OWN_CODE = ("<gridsweep_", "<frozen ")
# What is in these folders describes the machine, and is no input to an algorithm.
SYSTEM_FOLDERS = ("/proc/", "/sys/", "/etc/", "/usr/share/zoneinfo/")
# Folders with these endings hold only caches and metadata of code, which are no inputs either.
BOOKKEEPING = tuple(name + os.sep for name in ("__pycache__", ".dist-info", ".egg-info"))
# Files are dated by a clock that may be this many nanoseconds behind.
CLOCK_LAG = 20_000_000
# The code that opened a file is looked for within this many frames of the event's handler.
NEAR_CALLERS = 6
# These errors mean that an event names no file by a path. They are suppressed, since they would
# otherwise make the user's own call fail.
NOT_A_PATH = (OSError, TypeError, ValueError)


def as_prefix(folder: str) -> str:
    """Gives the text with which every path inside a folder starts."""
    return os.path.join(folder, "")


def calling_files() -> Iterator[str]:
    """Gives the file of each function on the stack, innermost first."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        yield frame.f_code.co_filename
        frame = frame.f_back


class Journal:
    """A nameless file in which forked children leave their notes for the worker."""

    def __init__(self) -> None:
        self.file: IO[bytes] = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (it stays open)
        self.taken = 0

    def add(self, note: Note) -> None:
        """Appends a note in one write, so that those of two children cannot mix."""
        self.file.write(json.dumps(note).encode() + b"\n")

    def take(self) -> list[Note]:
        """Gives the notes that are new since it was last asked."""
        descriptor = self.file.fileno()
        news = os.pread(descriptor, os.fstat(descriptor).st_size - self.taken, self.taken)
        whole_lines = news[: news.rfind(b"\n") + 1]
        self.taken += len(whole_lines)
        return [json.loads(line) for line in whole_lines.splitlines()]


class Watcher:
    """Gathers the notes of this process and of those that it forks."""

    def __init__(self, script_folder: Path) -> None:
        self.owner = os.getpid()
        self.folder = os.getcwd()
        self.script_folder = str(script_folder)
        library = os.path.dirname(os.__file__)
        extensions = sysconfig.get_config_var("DESTSHARED") or os.path.join(sys.base_prefix, "DLLs")
        standard = {library, extensions, os.path.join(library, "lib-dynload")}
        # Python always looks for its library in an archive too, which is seldom there.
        archive = "python{}{}.zip".format(*sys.version_info)
        standard.update(folder for folder in sys.path if os.path.basename(folder) == archive)
        self.search_path = [folder for folder in sys.path if folder not in standard]
        self.standard_prefixes = tuple(map(as_prefix, standard))
        self.installed_prefixes = tuple(
            as_prefix(folder) for folder in self.search_path if folder.endswith("-packages")
        )

        self.notes: list[Note] = []
        self.noted: set[str] = set()
        self.written: set[str] = set()
        self.made_folders: set[str] = set()
        self.last_launch = math.inf
        self.journal: Journal | None = None

    def describe(self) -> dict[str, Any]:
        """Says which Python this is, and where it finds things."""
        major, minor = sys.version_info[:2]
        return {
            "version": f"{sys.implementation.name} {major}.{minor}",
            "folder": self.folder,
            "script_folder": self.script_folder,
            "search_path": self.search_path,
        }

    def start(self) -> None:
        """Watches from now until the process ends."""
        handlers: dict[str, Callable[..., None]] = {
            "open": self.on_open,
            "import": self.on_import,
            "ctypes.dlopen": self.on_load,
            "sqlite3.connect": self.on_update,
            "os.listdir": self.on_list,
            "os.scandir": self.on_list,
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

        # The worker has imported NumPy already. One file stands for the whole package.
        self.read(full_path(np.__file__))
        sys.addaudithook(on_event)
        sys.meta_path.append(self)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self.open_journal)
        # Asking whether a file exists raises no event.
        os.path.exists = self.watch_test(os.path.exists)
        os.path.isfile = self.watch_test(os.path.isfile)
        for method in ("exists", "is_file"):
            setattr(Path, method, self.watch_test(getattr(Path, method)))
        self.watch_environment()

    def take_notes(self) -> list[Note]:
        """Gives the notes that are new since it was last asked."""
        self.last_launch = math.inf
        if not self.notes and self.journal is None:
            return []
        # A thread of the user's may add a note at any moment.
        count = len(self.notes)
        notes = self.notes[:count]
        del self.notes[:count]
        if self.journal is not None:
            notes += self.journal.take()
        return notes

    def open_journal(self) -> None:
        """Makes sure, before a fork, that the child has somewhere to leave notes."""
        if self.journal is None:
            self.journal = Journal()

    def note(self, kind: str, **fields: Any) -> None:
        """Makes a note, unless the same one has been made before."""
        note = {kind: fields}
        key = repr(note)
        if key in self.noted:
            return
        self.noted.add(key)
        if self.journal is not None and os.getpid() != self.owner:
            self.journal.add(note)
        else:
            self.notes.append(note)

    def is_standard(self, path: str) -> bool:
        """Whether a file is part of Python itself, for which the version stands."""
        is_installed = path.startswith(self.installed_prefixes)
        return (path + os.sep).startswith(self.standard_prefixes) and not is_installed

    def is_pythons(self, code_file: str) -> bool:
        """Whether code belongs to Python or to the worker."""
        return code_file.startswith(OWN_CODE) or self.is_standard(code_file)

    def is_users(self, code_file: str) -> bool:
        """Whether code belongs neither to Python nor to an installed package."""
        return not self.is_pythons(code_file) and not code_file.startswith(self.installed_prefixes)

    def is_users_doing(self) -> bool:
        """Whether the nearest caller outside Python itself is not an installed package."""
        for file in calling_files():
            if not self.is_pythons(file):
                return not file.startswith(self.installed_prefixes)
        return False

    def is_input(self, path: str) -> bool:
        """Whether a file could be an input, as opposed to a part of the system or an output."""
        if path.startswith(SYSTEM_FOLDERS) and not path.startswith(as_prefix(self.folder)):
            return False
        if self.is_standard(path) or any(name in path for name in BOOKKEEPING):
            return False
        if path in self.written or path in self.made_folders:
            return False
        return not self.made_folders or self.made_folders.isdisjoint(map(str, Path(path).parents))

    def read(self, path: str) -> None:
        """Notes the state of a file that is about to be read, or that it is absent."""
        if not self.is_input(path):
            return
        try:
            status = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            self.note("read", path=path, stamp=None)
            return
        if not stat.S_ISREG(status.st_mode):
            return
        if self.last_launch <= status.st_mtime_ns <= time.time_ns():
            # It is the output of a program that this call has run.
            self.wrote(path)
        else:
            stamp = {"size": status.st_size, "modified": status.st_mtime_ns}
            self.note("read", path=path, stamp=stamp)

    def wrote(self, path: str) -> None:
        """Notes that a change to a file may be the function's own doing."""
        self.written.add(path)
        self.note("wrote", path=path)

    def on_open(self, name: Any, _mode: Any, flags: int) -> None:
        """Handles the opening of any file."""
        path = full_path(name)
        if linecache.__file__ in itertools.islice(calling_files(), NEAR_CALLERS):
            # Python is quoting a line of source for a traceback or a warning.
            return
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

    def on_list(self, name: Any) -> None:
        """Handles the listing of a folder, as by a glob."""
        for file in calling_files():
            if "importlib" in file:
                # Python is looking for a module.
                return
            if not self.is_pythons(file):
                break
        path = full_path(name or os.curdir)
        if self.is_users_doing() and self.is_input(path):
            self.note("listed", path=path)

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
        if not self.is_users_doing():
            return
        for word in [words] if isinstance(words, str) else words:
            for name in readings(os.fsdecode(word)):
                path = full_path(os.path.join(folder or "", name))
                if path != sys.executable and os.access(path, os.R_OK):
                    self.on_update(path)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Notes a module that no other finder has found, since installing it may change a plan."""
        if path is None and self.is_users_doing():
            self.note("missed", package=name)

    def watch_test(self, test: Callable[..., bool]) -> Callable[..., bool]:
        """Wraps a test of whether a file exists, so that it counts as a reading of the file."""

        @functools.wraps(test)
        def watched(path: Any, **options: Any) -> bool:
            if self.is_users(sys._getframe(1).f_code.co_filename):
                with contextlib.suppress(*NOT_A_PATH):
                    self.read(full_path(path))
            return test(path, **options)

        return watched

    def watch_environment(self) -> None:
        """Notes each environment variable that the user's code asks for by name."""

        def watch(look_up: Callable[..., Any], position: int) -> Callable[..., Any]:
            @functools.wraps(look_up)
            def watched(*arguments: Any, **options: Any) -> Any:
                name = arguments[position] if position < len(arguments) else options.get("key")
                caller = sys._getframe(1).f_code
                # Copying the environment calls `__getitem__` for every variable, so such a call
                # counts only if the name is a constant in the caller's code.
                is_by_name = look_up.__name__ != "__getitem__" or name in caller.co_consts
                if isinstance(name, str) and is_by_name and self.is_users(caller.co_filename):
                    self.note("variable", name=name)
                return look_up(*arguments, **options)

            return watched

        os.getenv = watch(os.getenv, position=0)
        environment = type(os.environ)
        for method in ("__getitem__", "__contains__", "get"):
            setattr(environment, method, watch(getattr(environment, method), position=1))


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
