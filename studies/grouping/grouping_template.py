"""Your grouping algorithm. gridsweep calls it on every instance, and scores the plan."""

import numpy as np
from numpy.typing import NDArray

Table = dict[str, NDArray[np.float64]]


def schedule(jobs: Table, resources: Table, overhead: float) -> list[tuple[int, list[int]]]:
    """List the dispatches in order, each a resource with its jobs.

    jobs has length_mi, data_mbit, memory_mb and priority. resources has mips, observed_mips,
    bandwidth_mbit_s, memory_mb, startup_s and price_per_s. Add an argument `seed` for a random
    seed, and others for parameters, which an experiment sets as "mine(alpha=[1, 2])".

    This sends one group to each resource, and puts each job where it would end soonest.
    """
    ends = overhead * np.arange(1, len(resources["mips"]) + 1) + resources["startup_s"]
    groups: list[list[int]] = [[] for _ in ends]
    for job in np.argsort(-jobs["length_mi"]):
        times = jobs["length_mi"][job] / resources["mips"]
        times += jobs["data_mbit"][job] / resources["bandwidth_mbit_s"]
        times[jobs["memory_mb"][job] > resources["memory_mb"]] = np.inf
        resource = (ends + times).argmin()
        ends[resource] += times[resource]
        groups[resource].append(job)
    return list(enumerate(groups))
