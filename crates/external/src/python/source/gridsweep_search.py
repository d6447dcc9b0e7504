"""Follows a function that yields better and better plans, and stops it when its time is up."""

from __future__ import annotations

import contextlib
import copy
import math
import signal
import threading
from collections.abc import Callable, Iterator
from time import perf_counter_ns
from typing import Any, NoReturn

import numpy as np

# A search may yield millions of plans, so only this many are kept as its time grows tenfold.
PLANS_A_DECADE = 3


class OutOfTime(BaseException):
    """Stops a search. It is no `Exception`, which the search itself might catch."""


def followed(seconds: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function, and gives its plan. For a search, it gives some plans with their times."""
    start = perf_counter_ns()
    result = function(*arguments)
    if not isinstance(result, Iterator):
        return result
    if seconds is None:
        seconds = math.inf
    elif isinstance(seconds, str) or seconds <= 0:
        raise ValueError(f"`seconds` must be a positive number, not {seconds!r}")
    # The first plan has the place 0, and each other place has the last plan of a stretch of time.
    kept: dict[int, tuple[int, Any]] = {}
    with contextlib.suppress(OutOfTime), alarm_after(seconds):
        for plan in with_returned(result):
            elapsed = perf_counter_ns() - start
            if not kept and not isinstance(plan, (list, tuple)) and np.ndim(plan) == 0:
                # It yields one plan, a task at a time.
                return [plan, *result]
            if elapsed > seconds * 1e9:
                break
            place = math.ceil(PLANS_A_DECADE * math.log10(elapsed + 2)) if kept else 0
            # The search may go on to change its plan in place.
            kept[place] = (elapsed, copy_of(plan))
    return {"plans": list(kept.values())}


def with_returned(plans: Iterator[Any]) -> Iterator[Any]:
    """Gives the plans that a search yields, and then the one that it returns, if any."""
    returned = yield from plans  # type: ignore[func-returns-value]
    if returned is not None:
        yield returned


def copy_of(plan: Any) -> Any:
    """Copies a plan, which may be a pair of arrays."""
    is_pair = isinstance(plan, (list, tuple)) and len(plan) == 2
    return [copy.copy(part) for part in plan] if is_pair else copy.copy(plan)


@contextlib.contextmanager
def alarm_after(seconds: float) -> Iterator[None]:
    """Interrupts a search that has stopped yielding. Only a main thread on Unix has signals."""
    has_signals = (
        hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread()
    )
    if seconds == math.inf or not has_signals:
        yield
        return

    def ring(*_: object) -> NoReturn:
        raise OutOfTime

    usual_handler = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual_handler)
