"""Serves an online algorithm, one step at a time. dialogue.rs gives the form of a step."""

from __future__ import annotations

import functools
import json
import random
import struct
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from gridsweep_algorithm import Algorithm, class_of
from gridsweep_channel import Channel, Reply, explain, reply_with
from gridsweep_watcher import Watcher

NUMBER = np.dtype("<f8")
WHOLE = np.dtype("<i8")
DONE = reply_with(plan=None)

# A reader builds one argument from a step's index, and from its words as floats and as integers.
Reader = Callable[[tuple[int, ...], Any, Any], Any]
# A step's handler is given the bytes that follow the heading, and returns the reply.
Step = Callable[[bytearray], Reply]


class Decoder:
    """Reads the arguments of every step that has one heading."""

    def __init__(self, kinds: list[Any]) -> None:
        # The first entry says how often to call.
        self.index_entries = 1
        self.readers = [self.reader_for(kind) for kind in kinds]
        self.index = struct.Struct(f"<{self.index_entries}q")

    def decode(self, body: bytearray) -> tuple[list[Any], int]:
        """Gives the arguments, and how often to call. The arrays share the memory of `body`."""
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
        first = self.index_entries
        if kind == "whole":
            self.index_entries += 1
            return lambda index, _numbers, _wholes: index[first]
        second = first + 1
        self.index_entries += 2
        if kind == "wholes":
            return lambda index, _numbers, wholes: wholes[index[first] : index[second]]
        return lambda index, numbers, _wholes: numbers[index[first] : index[second]]

    def table_reader(self, kinds: dict[str, Any]) -> Reader:
        """Gives the reader of a dict."""
        readers = [(name, self.reader_for(kind)) for name, kind in kinds.items()]

        def read_table(index: tuple[int, ...], numbers: Any, wholes: Any) -> dict[str, Any]:
            table = {}
            for name, read in readers:
                table[name] = read(index, numbers, wholes)
            return table

        return read_table


def tell(method: Callable[..., Any], decoder: Decoder, body: bytearray) -> Reply:
    """Calls a method, and ignores what it returns."""
    arguments, _ = decoder.decode(body)
    method(*arguments)
    return DONE


def ask(method: Callable[..., Any], decoder: Decoder, body: bytearray) -> Reply:
    """Calls a method some number of times, and replies with all that it returns."""
    arguments, times = decoder.decode(body)
    return reply_with(plan=[method(*arguments) for _ in range(times)])


def score(function: Callable[..., Any], decoder: Decoder, body: bytearray) -> Reply:
    """Replies with a function's scores as raw numbers. Anything else is left for the study."""
    arguments, _ = decoder.decode(body)
    result = function(*arguments)
    try:
        scores = np.asarray(result, NUMBER)
    except (TypeError, ValueError):
        return reply_with(plan=result)
    if scores.ndim != 1:
        return reply_with(plan=result)
    return b'"gridsweep_scores":%d' % len(scores), scores.tobytes()


ACTIONS = {"tell": tell, "ask": ask, "score": score}


class Stepper:
    """Keeps the open dialogues, and takes their steps."""

    def __init__(
        self,
        target: Callable[..., Any],
        class_arguments: list[str],
        method: str,
        function_arguments: list[str] | None,
    ) -> None:
        its_class = class_of(target)
        if its_class is not None and not hasattr(its_class, method):
            raise TypeError(f"the class must have a method `{method}`")
        if its_class is None and function_arguments is not None:
            self.role = "function"
            self.algorithm = Algorithm(target, function_arguments)
        else:
            # A function that makes the object does as well as a class.
            self.role = "class"
            self.algorithm = Algorithm(target, class_arguments)
        # By each dialogue's number: its object or function, and the headings of its steps.
        self.subjects: dict[int, Any] = {}
        self.headings: dict[int, list[bytes]] = {}
        self.steps: dict[bytes, Step] = {}

    def describe(self) -> dict[str, Any]:
        """Gives the fields that this server adds to the worker's greeting."""
        return {"gridsweep_role": self.role, **self.algorithm.describe()}

    def serve(self, channel: Channel, watcher: Watcher) -> None:
        """Takes steps until there are no more."""
        requests = channel.requests
        for heading in requests:
            body = bytearray(int.from_bytes(requests.read(8), "little"))
            requests.readinto(body)
            try:
                step = self.steps.get(heading) or self.prepare(heading)
                reply = step(body)
            except Exception as error:  # noqa: BLE001 (it is reported, not hidden)
                reply = reply_with(error=explain(error))
            channel.send(reply, watcher.take_notes())

    def prepare(self, heading: bytes) -> Step:
        """Gives the step for a heading that has not been seen before."""
        fields = json.loads(heading)
        dialogue = fields["dialogue"]
        if fields["action"] == "open":
            return functools.partial(self.open, fields)
        if fields["action"] == "close":
            return functools.partial(self.close, dialogue)
        method = getattr(self.subjects[dialogue], fields["method"])
        step = functools.partial(ACTIONS[fields["action"]], method, Decoder(fields["arguments"]))
        self.steps[heading] = step
        self.headings.setdefault(dialogue, []).append(heading)
        return step

    def open(self, fields: dict[str, Any], body: bytearray) -> Reply:
        """Makes a dialogue's object, or binds its function's parameters."""
        if self.role == "class":
            arguments, _ = Decoder(fields["arguments"]).decode(body)
            subject = self.algorithm.call(arguments, fields["parameters"], fields["seed"])
        else:
            subject = self.bind(fields["parameters"], fields["seed"])
        self.subjects[fields["dialogue"]] = subject
        return DONE

    def bind(self, parameters: dict[str, Any], seed: int) -> Callable[..., Any]:
        """Gives the function with its parameters set."""
        if not self.algorithm.is_random:
            return functools.partial(self.algorithm.target, **parameters)
        # With one seed for the whole run, every call would draw the same numbers.
        seeds = random.Random(seed)
        return lambda *arguments: self.algorithm.call(arguments, parameters, seeds.getrandbits(32))

    def close(self, dialogue: int, _body: bytearray) -> Reply:
        """Forgets a dialogue."""
        self.subjects.pop(dialogue, None)
        for heading in self.headings.pop(dialogue, []):
            del self.steps[heading]
        return DONE
