"""The modules of gridsweep's Python worker, which this process needs too.

They belong to the native module, since the command line runs them without this package. A pickle
names their functions, so they are loaded here under the names that they have in a worker.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from gridsweep import _native

_native.load_worker_modules()

import gridsweep_copies as copies
from gridsweep_conduct import Observer, Stopwatch
from gridsweep_places import Places, attributes_of
from gridsweep_server import Server, attempt
from gridsweep_steps import to_bytes

__all__ = ["Answer", "Places", "attributes_of", "copies", "served_here"]

# This is given a step's heading and body, and gives the reply.
Answer = Callable[[bytes, bytearray], bytes]


@contextmanager
def served_here(targets: dict[str, Callable[..., Any]]) -> Iterator[list[tuple[str, Answer]]]:
    """Gives what answers for each callable in this process, by name.

    The global generators are seeded as in a worker, and afterwards put back as they were.
    """
    observer = Observer(Stopwatch())

    def answer_for(target: Callable[..., Any]) -> Answer:
        answer = Server(target, observer).answer
        return lambda heading, body: to_bytes(attempt(answer, heading, body), [])

    python_state = random.getstate()
    numpy_state = np.random.get_state(legacy=False)
    try:
        yield [(name, answer_for(target)) for name, target in targets.items()]
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
