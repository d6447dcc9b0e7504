"""This process's one native engine, with helpers for its arguments, notes and progress."""

import json
import os
import pathlib
import sys
import time
from collections.abc import Mapping
from typing import Self

from gridsweep import _native

Path = str | os.PathLike[str]

# The script is passed as text, so that a job which waits needs no file of this package.
RUN_A_COPY = pathlib.Path(__file__).with_name("_run_a_copy.py").read_text()
SECONDS_BEFORE_PROGRESS = 2
SECONDS_BETWEEN_PROGRESS = 0.5

ENGINE = _native.Engine(_native.__file__, sys.executable, [sys.executable, "-P", "-c", RUN_A_COPY])


class Listener:
    """Shows the library's notes on standard error, with a line of progress once work is long."""

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._next_progress = time.monotonic() + SECONDS_BEFORE_PROGRESS
        self._width_shown = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._erase_progress()

    def note(self, text: str) -> None:
        self._erase_progress()
        self._show(text + "\n")

    def progress(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + SECONDS_BETWEEN_PROGRESS
            line = f"{done:,} of {total:,} {stage}".ljust(self._width_shown)
            self._show("\r" + line)
            self._width_shown = len(line)

    def _erase_progress(self) -> None:
        if self._width_shown:
            self._show("\r" + " " * self._width_shown + "\r")
            self._width_shown = 0

    def _show(self, text: str) -> None:
        if not self._quiet:
            print(text, end="", file=sys.stderr, flush=True)


def to_json(keys: Mapping[str, object]) -> str:
    """Keys and values as the native module takes them. A key whose value is None is left out."""
    given = {key: value for key, value in keys.items() if value is not None}
    for key, value in given.items():
        try:
            json.dumps(value, default=_plain, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise ValueError(f"`{key}` cannot be {value!r}: {error}") from None
    return json.dumps(given, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not a number, a text, a path or a list")


def whole(name: str, value: int, least: int = 0) -> int:
    """Checks for a whole number in range. The native module's error would not give `name`."""
    if not hasattr(value, "__index__") or not least <= value < 2**63:
        raise ValueError(f"`{name}` must be a whole number from {least}, not {value!r}")
    return int(value)
