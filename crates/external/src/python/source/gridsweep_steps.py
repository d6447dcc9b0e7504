"""Reads the tables of a step, and writes replies. step.rs gives the form of both."""

from __future__ import annotations

import functools
import json
import struct
import traceback
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

NUMBER = np.dtype("<f8")
WHOLE = np.dtype("<i8")
THREE_WORDS = struct.Struct("<3q")
# The file names of the worker's own code, and of Python's frozen modules, have these prefixes.
OWN_CODE = ("<gridsweep_", "<frozen ")

# The nanoseconds that the user's code took, the members of the JSON, and the raw scores.
Reply = tuple[int, bytes, bytes]
# A reader builds a table or a column from the bounds of a step's columns, and from its words as
# floats and as integers.
Reader = Callable[[list[int], Any, Any], Any]


class Decoder:
    """Reads the tables of every step that has one heading."""

    def __init__(self, tables: list[Any]) -> None:
        self.column_count = 0
        self.readers = [(name, self.table_reader(*described)) for name, *described in tables]
        self.index = struct.Struct(f"<{1 + self.column_count}q")

    def decode(self, body: bytearray) -> tuple[dict[str, Any], int]:
        """Gives the tables, and the step's own number. The arrays share the memory of `body`."""
        number, *ends = self.index.unpack_from(body, -self.index.size)
        numbers = np.frombuffer(body, NUMBER)
        return read_each(self.readers, [0, *ends], numbers, numbers.view(WHOLE)), number

    def table_reader(self, layout: Any, columns: list[list[str]]) -> Reader:
        """Gives the reader of the next table."""
        readers = [(name, self.column_reader(kind)) for name, kind in columns]
        if layout == "columns":
            return functools.partial(read_each, readers)
        [(_, read)] = readers
        if layout == "list":
            return read
        if layout == "single":
            return lambda *step: read(*step).item()
        return lambda *step: read(*step).reshape(-1, layout["matrix"])

    def column_reader(self, kind: str) -> Reader:
        """Gives the reader of the next column."""
        start = self.column_count
        stop = self.column_count = start + 1
        if kind == "wholes":
            return lambda bounds, _numbers, wholes: wholes[bounds[start] : bounds[stop]]
        if kind == "numbers":
            return lambda bounds, numbers, _wholes: numbers[bounds[start] : bounds[stop]]
        return lambda bounds, _numbers, wholes: np.array(
            json.loads(wholes[bounds[start] : bounds[stop]].tobytes()), object
        )


def read_each(
    readers: list[tuple[str, Reader]], bounds: list[int], numbers: Any, wholes: Any
) -> dict[str, Any]:
    """Gives what each reader reads, by name."""
    values = {}
    for name, read in readers:
        values[name] = read(bounds, numbers, wholes)
    return values


def plain(value: Any) -> Any:
    """Turns what JSON lacks, such as NumPy's arrays and numbers, into what it has."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    # The study refuses the plan, and shows this.
    return f"<{type(value).__name__}>"


STRICT = json.JSONEncoder(default=plain, separators=(",", ":"), allow_nan=False)


def to_json(value: Any) -> str:
    """Gives a value as JSON. A NaN or an infinity becomes text, which the study refuses."""
    try:
        return STRICT.encode(value)
    except ValueError:
        return STRICT.encode(json.loads(json.dumps(value, default=plain), parse_constant=str))


def reply_with(elapsed: int = 0, **members: Any) -> Reply:
    """Gives a reply that has no scores."""
    return elapsed, to_json(members)[1:-1].encode(), b""


def to_bytes(reply: Reply, notes: list[Any]) -> bytes:
    """Gives a reply as it is sent, with the watcher's notes."""
    elapsed, members, scores = reply
    if notes:
        members = b",".join(filter(None, [members, b'"notes":' + to_json(notes).encode()]))
    text = b"{%b}" % members if members else b""
    return THREE_WORDS.pack(elapsed, len(text), len(scores)) + text + scores


def explain(error: BaseException) -> str:
    """Gives the traceback, without the frames of the worker and of Python's importer."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(OWN_CODE)]
    return "".join(summary.format()).strip()
