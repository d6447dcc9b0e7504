"""Reads the arguments of a step, and writes replies. step.rs gives the form of both."""

from __future__ import annotations

import json
import struct
import traceback
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np

NUMBER = np.dtype("<f8")
WHOLE = np.dtype("<i8")
THREE_WORDS = struct.Struct("<3q")
# The file names of the worker's own code, and of Python's frozen modules, have these prefixes.
OWN_CODE = ("<gridsweep_", "<frozen ")

# The nanoseconds that the user's code took, the members of the JSON, and the raw scores.
Reply = tuple[int, bytes, bytes]
# A reader builds one argument from a step's index, and from its words as floats and as integers.
Reader = Callable[[tuple[Any, ...], Any, Any], Any]


class Decoder:
    """Reads the arguments of every step that has one heading."""

    def __init__(self, kinds: list[Any]) -> None:
        # This has a letter for each entry of the index. The first is the step's own number.
        self.entries = "q"
        self.readers = [self.reader_for(kind) for kind in kinds]
        self.index = struct.Struct("<" + self.entries)

    def decode(self, body: bytearray) -> tuple[list[Any], int]:
        """Gives the arguments, and the step's own number. The arrays share the memory of `body`."""
        index = self.index.unpack_from(body, -self.index.size)
        numbers = np.frombuffer(body, NUMBER)
        wholes = numbers.view(WHOLE)
        return [read(index, numbers, wholes) for read in self.readers], index[0]

    def reader_for(self, kind: Any) -> Reader:
        """Gives the reader of the next argument, which takes up the next entries of the index."""
        if isinstance(kind, dict):
            if "table" in kind:
                return self.table_reader(kind["table"])
            read_fields = self.table_reader(kind["record"])
            return lambda *step: SimpleNamespace(**read_fields(*step))
        first = len(self.entries)
        if kind in ("whole", "number"):
            self.entries += "q" if kind == "whole" else "d"
            return lambda index, _numbers, _wholes: index[first]
        second = first + 1
        self.entries += "qq"
        if kind == "wholes":
            return lambda index, _numbers, wholes: wholes[index[first] : index[second]]
        if kind == "numbers":
            return lambda index, numbers, _wholes: numbers[index[first] : index[second]]
        self.entries += "q"

        def read_matrix(index: tuple[Any, ...], numbers: Any, _wholes: Any) -> Any:
            start, stop, columns = index[first : first + 3]
            return numbers[start:stop].reshape(-1, columns)

        return read_matrix

    def table_reader(self, kinds: dict[str, Any]) -> Reader:
        """Gives the reader of a dict."""
        readers = [(name, self.reader_for(kind)) for name, kind in kinds.items()]

        def read_table(index: tuple[Any, ...], numbers: Any, wholes: Any) -> dict[str, Any]:
            table = {}
            for name, read in readers:
                table[name] = read(index, numbers, wholes)
            return table

        return read_table


def plain(value: Any) -> Any:
    """Turns what JSON lacks, such as NumPy's arrays and numbers, into what it has."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    # The study refuses the plan, and shows this.
    return f"<{type(value).__name__}>"


to_json = json.JSONEncoder(default=plain, separators=(",", ":")).encode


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
