"""Your mapping algorithm. gridsweep calls it on every instance, and scores the plan."""

import numpy as np
from numpy.typing import NDArray


def schedule(etc: NDArray[np.float64]) -> NDArray[np.intp]:
    """Give each task a machine. etc[task, machine] is the time that the task takes there.

    This is MCT: each task in turn goes to where it completes soonest. Add an argument `seed` for
    a random seed, and others for parameters, which an experiment sets as "mine(alpha=[1, 2])".
    """
    loads = np.zeros(etc.shape[1])
    assignment = np.empty(len(etc), dtype=np.intp)
    for task, times in enumerate(etc):
        machine = (loads + times).argmin()
        loads[machine] += times[machine]
        assignment[task] = machine
    return assignment
