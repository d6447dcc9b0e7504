"""The best of several runs of MCT, each on the tasks in a random order."""

import numpy as np
from numpy.typing import NDArray


def schedule(etc: NDArray[np.float64], seed: int, tries: int = 4) -> NDArray[np.intp]:
    rng = np.random.default_rng(seed)
    tasks, machines = etc.shape
    each = np.arange(tries)
    loads, plans = np.zeros((tries, machines)), np.empty((tries, tasks), dtype=np.intp)
    for chosen in rng.permuted(np.tile(np.arange(tasks), (tries, 1)), axis=1).T:
        plans[each, chosen] = best = (loads + etc[chosen]).argmin(axis=1)
        loads[each, best] += etc[chosen, best]
    winner: NDArray[np.intp] = plans[loads.max(axis=1).argmin()]
    return winner
