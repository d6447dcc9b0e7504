"""Answers the steps of one function or class, in a worker or in the user's own process."""

from __future__ import annotations

import functools
import json
import random
from collections.abc import Callable, Iterator
from itertools import repeat
from types import SimpleNamespace
from typing import Any

import numpy as np
from gridsweep_algorithm import Algorithm, class_of, needs_one_argument
from gridsweep_conduct import Observer
from gridsweep_copies import NotCopied
from gridsweep_search import followed
from gridsweep_steps import NUMBER, Decoder, Reply, explain, reply_with

# A step's handler is given the bytes that follow the heading, and returns the reply.
Handler = Callable[[bytearray], Reply]


def attempt(step: Callable[..., Reply], *arguments: Any) -> Reply:
    """Takes a step, and turns what the user's code raises into a reply."""
    try:
        return step(*arguments)
    except NotCopied as refusal:
        return reply_with(refusal=str(refusal))
    except Exception as error:  # noqa: BLE001 (it is reported, not hidden)
        return reply_with(error=explain(error))


def finished(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function. If that is a generator, its code runs only as it is read, so it is read."""
    result = function(*arguments)
    return list(result) if isinstance(result, Iterator) else result


def each_of(method: Callable[[], Any], times: int) -> list[Any]:
    """Calls a method again and again, with as little work between the calls as can be."""
    return [method() for _ in repeat(None, times)]


class Server:
    """Keeps a callable's open dialogues, and takes its steps. The first step must be `load`."""

    algorithm: Algorithm
    role: str

    def __init__(self, target: Callable[..., Any], observer: Observer) -> None:
        self.target = target
        self.observer = observer
        self.time = observer.stopwatch.time
        self.has_run = False
        self.handlers: dict[bytes, Handler] = {}
        # By each dialogue's number: its object or function, and the headings of its steps.
        self.subjects: dict[int, Any] = {}
        self.headings: dict[int, list[bytes]] = {}

    def answer(self, heading: bytes, body: bytearray) -> Reply:
        """Takes a step. An exception is left to the caller."""
        try:
            return (self.handlers.get(heading) or self.prepare(heading))(body)
        except Exception:
            # The run has ended, and what it did must not be held against the next.
            self.observer.review()
            raise

    def prepare(self, heading: bytes) -> Handler:
        """Gives the handler of a heading that is not known. It keeps those that will come again."""
        fields = json.loads(heading)
        action = fields["action"]
        if action == "load":
            return lambda _body: reply_with(greeting=self.greet(fields["interface"]))
        if action == "review":
            return lambda _body: reply_with(conduct=self.observer.review())
        if action == "close":
            return lambda _body: self.close(fields["dialogue"])
        decoder = Decoder(fields["tables"])
        if action == "open":
            return functools.partial(self.open, fields, decoder)
        if action == "plan":
            handler = functools.partial(self.plan, fields, decoder)
        else:
            method = getattr(self.subjects[fields["dialogue"]], fields["method"])
            handler = functools.partial(getattr(self, action), method, decoder)
            self.headings.setdefault(fields["dialogue"], []).append(heading)
        self.handlers[heading] = handler
        return handler

    def greet(self, interface: dict[str, Any]) -> dict[str, Any]:
        """Checks that the callable is what the study calls for, and describes it."""
        self.role = "function"
        if "plan" in interface:
            self.algorithm = Algorithm(self.target, **interface["plan"])
        else:
            steps = interface["steps"]
            its_class = class_of(self.target)
            if its_class is not None and not hasattr(its_class, steps["method"]):
                raise TypeError(f"the class must have a method `{steps['method']}`")
            # A function that makes the object does as well as a class.
            if its_class is not None or steps["function_arguments"] is None:
                self.role = "class"
            arguments = steps[f"{self.role}_arguments"]
            if self.role == "function" and needs_one_argument(self.target, arguments):
                self.role = "agent"
                arguments = ["observation"]
            self.algorithm = Algorithm(self.target, arguments)
        return {"role": self.role, **self.algorithm.describe()}

    def begin(self, seed: int) -> None:
        """Begins a plan or a dialogue."""
        self.observer.begin(seed, is_first=not self.has_run)
        self.has_run = True

    def plan(self, fields: dict[str, Any], decoder: Decoder, body: bytearray) -> Reply:
        """Replies with the plan for a whole instance."""
        instance, seed = decoder.decode(body)
        extras = {name: instance.pop(name) for name in self.algorithm.extras if name in instance}
        function = self.algorithm.bound({**extras, **fields["parameters"]}, seed)
        self.begin(seed)
        run: Callable[..., Any] = finished
        if self.algorithm.searches:
            run = functools.partial(followed, fields["parameters"].get("seconds"))
        plan, elapsed = self.time(run, (function, *instance.values()))
        return reply_with(elapsed, answers=[plan], conduct=self.observer.review())

    def open(self, fields: dict[str, Any], decoder: Decoder, body: bytearray) -> Reply:
        """Makes a dialogue's object, or binds its function's parameters."""
        arguments, seed = decoder.decode(body)
        subject = self.algorithm.bound(fields["parameters"], seed)
        elapsed = 0
        self.begin(seed)
        if self.role == "class":
            subject, elapsed = self.time(subject, arguments.values())
        elif self.algorithm.is_random:
            subject = with_new_seeds(subject, seed)
        self.subjects[fields["dialogue"]] = subject
        return elapsed, b"", b""

    def close(self, dialogue: int) -> Reply:
        """Forgets a dialogue."""
        self.subjects.pop(dialogue, None)
        for heading in self.headings.pop(dialogue, []):
            del self.handlers[heading]
        return 0, b"", b""

    def tell(self, method: Callable[..., Any], decoder: Decoder, body: bytearray) -> Reply:
        """Calls a method, and ignores what it returns."""
        arguments, _ = decoder.decode(body)
        _, elapsed = self.time(method, arguments.values())
        return elapsed, b"", b""

    def ask(self, method: Callable[..., Any], decoder: Decoder, body: bytearray) -> Reply:
        """Calls a method some number of times, and replies with all that it returns."""
        view, times = decoder.decode(body)
        if view:
            method = functools.partial(finished, method, SimpleNamespace(**view))
        answers, elapsed = self.time(each_of, (method, times))
        return reply_with(elapsed, answers=answers)

    def score(self, function: Callable[..., Any], decoder: Decoder, body: bytearray) -> Reply:
        """Replies with a function's scores as raw numbers. Anything else is left for the study."""
        arguments, _ = decoder.decode(body)
        if "observation" in arguments:
            arguments["observation"] = arguments["observation"].astype(np.float32)
        result, elapsed = self.time(function, arguments.values())
        try:
            scores = np.asarray(result, NUMBER)
        except (TypeError, ValueError):
            return reply_with(answers=[result])
        # One number is one score, as a predictor gives, but NumPy also reads None as a number.
        if scores.ndim > 1 or result is None:
            return reply_with(answers=[result])
        return elapsed, b"", scores.tobytes()


def with_new_seeds(function: Callable[..., Any], seed: int) -> Callable[..., Any]:
    """Gives a function a new seed in each call. With only one, all would draw the same numbers."""
    seeds = random.Random(seed)
    return lambda *arguments: function(*arguments, seed=seeds.getrandbits(32))
