"""Your workflow algorithm. gridsweep calls it on every instance, and schedules by its answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def schedule(graph: dict[str, NDArray[Any]], times: Floats, upward: Floats) -> Floats:
    """Give each task a priority. The ready task with the highest goes where it ends soonest.

    times[task, machine] is a time. graph has from, to, data and transfer, which is the mean time to
    send the data, with a value for each edge. upward is HEFT's rank. To choose the machines too,
    return (priorities, machines). Add an argument `seed` for a random seed, and others for
    parameters, which an experiment sets as "mine(alpha=[1, 2])".

    This is HEFT, with a head start for the tasks that have most to lose on a wrong machine.
    """
    priorities: Floats = upward + times.max(axis=1) - times.min(axis=1)
    return priorities
