"""Tasks with deadlines that arrive over time at unlike machines: a study in Python.

The rules are those of Maheswaran, Ali, Siegel, Hensgen and Freund (1999), "Dynamic mapping of a
class of independent tasks onto heterogeneous computing systems". An immediate rule maps each task
as it arrives. A batch rule waits for the next mapping event, and then maps all the tasks that have
not started, those that it has mapped before included. Both call gridsweep's kernels. The deadlines
are this example's own.

    gridsweep run examples/python/deadlines.toml
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import gridsweep as gs

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
# The machine of each task, and when it starts.
Plan = tuple[Integers, Floats]


@dataclass
class Workload:
    """Tasks in the order of their arrival. The unit of time is a task's mean least run time."""

    etc: Floats
    arrivals: Floats
    deadlines: Floats


def generate(
    rng: np.random.Generator,
    tasks: int = 500,
    machines: int = 8,
    load: float = 0.8,
    slack: float = 5.0,
) -> Workload:
    """`load` is the share of the machines that the tasks would take, each on its fastest."""
    etc = rng.uniform(1, 100, (tasks, 1)) * rng.uniform(1, 10, (tasks, machines))
    etc /= etc.min(axis=1).mean()
    arrivals = np.cumsum(rng.exponential(1, tasks)) / (load * machines)
    return Workload(etc, arrivals, deadlines=arrivals + slack * etc.min(axis=1))


def score(workload: Workload, plan: Plan) -> dict[str, float]:
    """Checks that no task starts early and no machine runs two at once."""
    machines, starts = plan
    ends = starts + workload.etc[np.arange(len(starts)), machines]
    if np.any(starts < workload.arrivals):
        raise ValueError("a task starts before it arrives")
    order = np.lexsort((starts, machines))
    earlier, later = order[:-1], order[1:]
    if np.any((machines[earlier] == machines[later]) & (starts[later] < ends[earlier])):
        raise ValueError("a machine runs two tasks at once")
    return {
        "response": float(np.mean(ends - workload.arrivals)),
        "makespan": float(ends.max()),
        "on_time": float(np.mean(ends <= workload.deadlines)),
    }


study = gs.Study(
    generate,
    score,
    minimize=["response", "makespan"],
    maximize=["on_time"],
    treatments=["load", "slack"],
)


def immediate(workload: Workload, rule: str = "mct") -> Plan:
    """Maps each task once, as it arrives."""
    return simulate(workload, rule, events=workload.arrivals, remaps=False)


def batch(workload: Workload, rule: str = "min-min", interval: float = 0.5) -> Plan:
    """Maps all the tasks that wait, at every multiple of `interval`."""
    events = interval * np.arange(1, workload.arrivals[-1] // interval + 3)
    return simulate(workload, rule, events, remaps=True)


def simulate(workload: Workload, rule: str, events: Floats, remaps: bool) -> Plan:
    """Runs the rule at each event. It sees only the tasks that have arrived by then."""
    etc = workload.etc
    machines = np.zeros(len(etc), np.int64)
    starts = np.zeros(len(etc))
    ends = np.zeros(len(etc))
    mapped = 0
    for now in events:
        arrived = int(np.searchsorted(workload.arrivals, now, side="right"))
        is_open = np.ones(arrived, bool)
        is_open[:mapped] = remaps & (starts[:mapped] > now)
        mapped = arrived
        waiting = np.flatnonzero(is_open)
        if len(waiting) == 0:
            continue
        settled = np.flatnonzero(~is_open)
        free_at = np.full(etc.shape[1], now)
        np.maximum.at(free_at, machines[settled], ends[settled])
        problem = gs.mapping.Problem(etc[waiting], ready=free_at - now)
        machines[waiting] = gs.mapping.solve(problem, rule).assignment
        # Each machine takes its tasks in the order of their deadlines.
        for task in waiting[np.argsort(workload.deadlines[waiting])]:
            machine = machines[task]
            starts[task] = free_at[machine]
            ends[task] = free_at[machine] = starts[task] + etc[task, machine]
    return machines, starts
