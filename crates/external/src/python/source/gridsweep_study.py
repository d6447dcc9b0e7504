"""Serves a user's study, its algorithms, and a user's metric for a built-in study."""

from __future__ import annotations

import copy
import functools
import inspect
import json
import math
import pickle
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gridsweep_algorithm import Algorithm, signature_of
from gridsweep_conduct import Observer, seed_generators
from gridsweep_server import Server, finished
from gridsweep_steps import Decoder, Reply, reply_with

# This is `PLAN_PREFIX` in the core crate's referee.rs.
PLAN_PREFIX = "plan/"

CHECKED_MUTATIONS = 20

# This gives a new copy of one instance in each call.
Copier = Callable[[], Any]


class Bench:
    """The instance that a worker has made last, and the run on it."""

    def __init__(self) -> None:
        # What the instance was made from.
        self.recipe: object = None
        # Each algorithm, and each scoring, gets a copy of its own, which it is free to spoil.
        self.fresh_copy: Copier = lambda: None
        self.instance: Any = None
        self.plan: Any = None


class BenchServer(Server):
    """What has its turn at the bench."""

    def __init__(self, target: Any, observer: Observer, bench: Bench) -> None:
        super().__init__(target, observer)
        self.bench = bench


class Generator(BenchServer):
    """Makes a study's instances."""

    target: Any
    # The last instance and its parent, each with the keys and the seeds that it was made from.
    line: Sequence[tuple[object, Any]] = ()

    def greet(self, interface: Any) -> dict[str, Any]:
        """Checks the study, and describes it."""
        study = self.target
        if not all(hasattr(study, name) for name in ("generate", "score", "metrics", "treatments")):
            raise TypeError(f"a study is a `gridsweep.Study`, not {study!r:.60}")
        require_arguments(study.score, "score", "instance", "plan")
        self.defaults = keys_of(study.generate)
        for name in study.treatments:
            if name not in self.defaults:
                raise TypeError(f"the treatment `{name}` is not a keyword of `generate`")
        keys = [(name, value if is_plain(value) else None) for name, value in self.defaults.items()]
        mutates = getattr(study, "mutate", None) is not None
        if mutates:
            self.mutate = Mutator(study.mutate, self.defaults)
        blueprint = {"treatments": study.treatments, "metrics": study.metrics, "mutates": mutates}
        return {"role": "function", "blueprint": {"keys": keys, **blueprint}}

    def plan(self, fields: dict[str, Any], decoder: Decoder, body: bytearray) -> Reply:
        """Lays a copy of an instance on the bench, for the next algorithm."""
        bench = self.bench
        # Each scenario has a decoder of its own, and the body has the instance's seeds.
        if bench.recipe != (decoder, body):
            tables, _ = decoder.decode(body)
            bench.fresh_copy = self.make(fields["parameters"], tables["seeds"].tolist())
            bench.recipe = (decoder, body)
        bench.instance = bench.fresh_copy()
        if len(fields["tables"]) > 1:
            return reply_with(answers=[portrait_of(bench.fresh_copy())])
        return DONE

    def make(self, keys: dict[str, Any], seeds: list[int]) -> Copier:
        """Makes the instance of the first seed, and changes it once for each of the others."""
        keywords = {
            name: float(value) if is_widened(value, self.defaults[name]) else value
            for name, value in keys.items()
        }
        # A search changes either the last instance, or the one that it came from.
        *earlier, last = seeds
        parent = next((copier for made, copier in self.line if made == (keys, earlier)), None)
        if not earlier:
            instance = self.target.generate(generator_for(last), **keywords)
            if instance is None:
                raise TypeError("it returned None, and no instance")
        else:
            if parent is None:
                parent = self.make(keys, earlier[:1])
                for seed in earlier[1:]:
                    parent = copier_of(self.mutate(parent(), seed, keywords))
            instance = self.mutate(parent(), last, keywords)
            self.mutate.check_repeats(instance, parent, last, keywords)
        copier = copier_of(instance)
        self.line = [((keys, seeds), copier), ((keys, earlier), parent)]
        return copier


class Mutator:
    """A study's `mutate`, which takes the instance and `rng` in either order."""

    def __init__(self, mutate: Callable[..., Any], keys: dict[str, Any]) -> None:
        self.mutate = mutate
        names = list(signature_of(mutate).parameters)
        if len(names) < 2:
            raise TypeError("`mutate` must take (instance, rng)")
        self.checks_left = CHECKED_MUTATIONS
        self.takes_generator_first = names[0] == "rng"
        self.defaults = {name: keys[name] for name in names[2:] if name in keys}

    def __call__(self, instance: Any, seed: int, keywords: dict[str, Any]) -> Any:
        """Gives the changed instance. The function may change it in place."""
        arguments = [instance, generator_for(seed)]
        if self.takes_generator_first:
            arguments.reverse()
        wanted = {name: keywords.get(name, default) for name, default in self.defaults.items()}
        changed = self.mutate(*arguments, **wanted)
        return instance if changed is None else changed

    def check_repeats(
        self, changed: Any, parent: Copier, seed: int, keywords: dict[str, Any]
    ) -> None:
        """Makes some of the first changes twice, since a finding is kept only as its seeds."""
        if self.checks_left == 0:
            return
        self.checks_left -= 1
        first, second = portrait_of(changed), portrait_of(self(parent(), seed, keywords))
        # What Python prints of an object may have its address in it.
        if not isinstance(first, str) and json.dumps(first) != json.dumps(second):
            raise RuntimeError(
                "`mutate` made two different changes for one seed; draw only from `rng`"
            )


class Solver(BenchServer):
    """An algorithm of a user's study."""

    def greet(self, interface: Any) -> dict[str, Any]:
        """Checks the function, and describes it."""
        self.algorithm = Algorithm(self.target, ["instance"])
        return {"role": "function", **self.algorithm.describe()}

    def plan(self, fields: dict[str, Any], decoder: Decoder, body: bytearray) -> Reply:
        """Leaves a plan on the bench."""
        (seed,) = decoder.index.unpack(body)
        function = self.algorithm.bound(fields["parameters"], seed)
        self.begin(seed)
        self.bench.plan, elapsed = self.time(finished, (function, self.bench.instance))
        answers = [] if self.bench.plan is None else [True]
        return reply_with(elapsed, answers=answers, conduct=self.observer.review())


class Scorer(BenchServer):
    """Scores the plans of a study."""

    target: Any

    def greet(self, interface: Any) -> dict[str, Any]:
        """The study was checked as a generator."""
        return {"role": "function"}

    def plan(self, fields: dict[str, Any], decoder: Decoder, body: bytearray) -> Reply:
        """Replies with the metrics of the plan on the bench, or with why that is invalid."""
        bench = self.bench
        plan = bench.plan
        bench.instance = bench.plan = None
        instance = bench.fresh_copy()
        try:
            return_value = self.target.score(instance, plan)
        except ValueError as error:
            # A mistake in `score` may raise one too, and its line tells the two apart.
            frame = traceback.extract_tb(error.__traceback__, limit=2)[-1]
            cause = f"{error} ({Path(frame.filename).name}, line {frame.lineno})"
            return reply_with(answers=[{"invalid": cause}])
        return reply_with(answers=[{"value": return_value}])


class Measurer(BenchServer):
    """A user's metric for a built-in study."""

    def greet(self, interface: Any) -> dict[str, Any]:
        """Checks the function."""
        require_arguments(self.target, getattr(self.target, "__name__", "it"), "instance", "plan")
        return {"role": "function"}

    def plan(self, fields: dict[str, Any], decoder: Decoder, body: bytearray) -> Reply:
        """Replies with the metric of a plan."""
        instance, seed = decoder.decode(body)
        names = [name for name in instance if name.startswith(PLAN_PREFIX)]
        plan = {name.removeprefix(PLAN_PREFIX): instance.pop(name) for name in names}
        # The algorithm's dialogue may still be open, and these draws are none of its own.
        self.observer.look()
        seed_generators(seed)
        return reply_with(answers=[{"value": self.target(instance, plan)}])


DONE = reply_with(answers=[True])
SERVERS = {"generate": Generator, "solve": Solver, "score": Scorer, "measure": Measurer}


def generator_for(seed: int) -> np.random.Generator:
    """Gives the generator of a seed, and seeds the global ones too."""
    seed_generators(seed % 2**32)
    return np.random.default_rng(seed % 2**64)


def copier_of(instance: Any) -> Copier:
    """Gives the means to copy an instance as it is now."""
    try:
        return functools.partial(pickle.loads, pickle.dumps(instance, -1))
    except (pickle.PicklingError, AttributeError, TypeError):
        # This is far slower, but copes with functions and classes that have no global name.
        return functools.partial(copy.deepcopy, instance)


def portrait_of(instance: Any) -> Any:
    """Gives an instance as JSON's values, or else as Python would print it."""

    def simpler(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else vars(value)

    try:
        return json.loads(json.dumps(instance, default=simpler))
    except (TypeError, ValueError, RecursionError):
        return repr(instance)


def require_arguments(function: Callable[..., Any], name: str, *arguments: str) -> None:
    """Checks that a function can be called with just these arguments."""
    try:
        signature_of(function).bind(*arguments)
    except TypeError as error:
        raise TypeError(f"`{name}` must take ({', '.join(arguments)}): {error}") from None


def keys_of(generate: Callable[..., Any]) -> dict[str, Any]:
    """Gives the keywords that follow the generator, with their defaults."""
    parameters = list(signature_of(generate).parameters.values())
    if not parameters or not takes_generator(parameters[0]):
        raise TypeError("`generate` must take `rng` first, and then the scenario keys")
    keywords = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return {it.name: it.default for it in parameters[1:] if it.kind in keywords}


def takes_generator(parameter: inspect.Parameter) -> bool:
    """Whether a first parameter is meant for the generator, and is not the first key."""
    is_positional = parameter.kind not in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
    return is_positional and not is_plain(parameter.default)


def is_plain(value: Any) -> bool:
    """Whether an experiment could give this value."""
    return isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value))


def is_widened(value: Any, default: Any) -> bool:
    """Whether a whole number stands for a float. The two are one value in an experiment."""
    return type(value) is int and isinstance(default, float)
