"""Times a user's code, seeds the global generators for it, and sees what else it does."""

from __future__ import annotations

import functools
import os
import random
import sys
from collections.abc import Callable
from time import perf_counter_ns
from typing import Any

import numpy as np

# This has the meaning of `READING_INTERVAL` in the core crate's clock.rs, which gives the method.
READING_INTERVAL_NS = 250_000


class Stopwatch:
    """Times calls, without the time that this thread spends waiting for a CPU."""

    def __init__(self, statistics: int | None = None) -> None:
        """`statistics` is the descriptor of the thread's `schedstat`, if Linux has one."""
        self.statistics = statistics
        self.waited = 0
        self.last_reading = 0

    def time(self, function: Callable[..., Any], arguments: Any) -> tuple[Any, int]:
        """Gives what a call returns, and the nanoseconds that it took."""
        start = perf_counter_ns()
        if start - self.last_reading >= READING_INTERVAL_NS:
            self.take_wait()
            start = perf_counter_ns()
        result = function(*arguments)
        elapsed = perf_counter_ns() - start
        if elapsed >= READING_INTERVAL_NS:
            wait = self.take_wait()
            if READING_INTERVAL_NS <= wait < elapsed:
                elapsed -= wait
        return result, elapsed

    def take_wait(self) -> int:
        """Gives the nanoseconds of waiting since it was last asked."""
        earlier = self.waited
        if self.statistics is not None:
            self.waited = int(os.pread(self.statistics, 64, 0).split()[1])
        self.last_reading = perf_counter_ns()
        return self.waited - earlier


def seed_generators(seed: int) -> None:
    """Seeds Python's and NumPy's global generators."""
    random.seed(seed)
    np.random.seed(seed)


def next_draws() -> tuple[float, float]:
    """Draws a number from each global generator."""
    return random.random(), np.random.random()


class Observer:
    """Follows one run after another. A run may involve several functions."""

    def __init__(self, stopwatch: Stopwatch) -> None:
        self.stopwatch = stopwatch
        # What the generators give next, if nothing has drawn from them since they were seeded.
        self.first_draws: tuple[float, float] | None = None
        self.drew = False
        self.was_cold = False
        self.module_count = 0

    def begin(self, seed: int, is_first: bool) -> None:
        """Prepares for a call of a function, or for a dialogue with one."""
        self.look()
        self.was_cold |= is_first
        self.module_count = len(sys.modules)
        # Seeding twice is quicker than copying the generators' states.
        seed_generators(seed)
        self.first_draws = next_draws()
        seed_generators(seed)

    def review(self) -> dict[str, bool]:
        """Ends a run, and says what it did."""
        self.look()
        conduct = {"drew": self.drew, "was_cold": self.was_cold}
        self.drew = self.was_cold = False
        return conduct

    def look(self) -> None:
        """Takes in what has happened since the generators were seeded."""
        if self.first_draws is not None:
            self.drew |= next_draws() != self.first_draws
            self.was_cold |= len(sys.modules) != self.module_count
            self.was_cold |= self.has_compiled()
            self.first_draws = None

    def has_compiled(self) -> bool:
        """Whether numba has compiled anything since this was last asked."""
        events = sys.modules.get("numba.core.event")
        if events is None:
            return False
        compilations = listener_to(events).buffer
        has_compiled = bool(compilations)
        compilations.clear()
        return has_compiled


@functools.cache
def listener_to(numba_events: Any) -> Any:
    """Gives this process's one record of what numba compiles."""
    listener = numba_events.RecordingListener()
    numba_events.register("numba:compile", listener)
    return listener
