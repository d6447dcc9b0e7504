"""Times `exact` against OR-Tools' CP-SAT on fresh matrices, each on one thread.

    pip install . ortools
    python scripts/exact_baseline.py --seed 7

CP-SAT gets the plain assignment model, with `linearization_level` 2 and times rounded to whole
numbers. `exact` gets the same rounded matrix, so the two must agree on the optimum.
"""

import argparse
import statistics
import time
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

import gridsweep as gs

CLASSES = [
    (30, 5, "inconsistent"),
    (30, 5, "consistent"),
    (64, 16, "inconsistent"),
    (64, 16, "consistent"),
]


def by_cp_sat(etc: NDArray[np.float64], seconds: float) -> tuple[float | None, float]:
    """Gives the optimum if it is proved in time, and the seconds of solving alone."""
    cp_model = import_module("ortools.sat.python.cp_model")
    times = etc.astype(int).tolist()
    model = cp_model.CpModel()
    makespan = model.new_int_var(0, int(etc.min(axis=1).sum()), "makespan")
    chosen = [[model.new_bool_var("") for _ in row] for row in times]
    for row in chosen:
        model.add_exactly_one(row)
    for machine in range(etc.shape[1]):
        load = sum(row[machine] * own[machine] for row, own in zip(times, chosen, strict=True))
        model.add(load <= makespan)
    model.minimize(makespan)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_time_in_seconds = seconds
    start = time.perf_counter()
    is_proved = solver.solve(model) == cp_model.OPTIMAL
    return solver.objective_value if is_proved else None, time.perf_counter() - start


def by_exact(etc: NDArray[np.float64], seconds: float) -> tuple[float | None, float]:
    """Gives the same for `exact`."""
    start = time.perf_counter()
    result = gs.mapping.solve(etc, f"exact(seconds={seconds})")
    elapsed = time.perf_counter() - start
    return result.metrics["makespan"] if result.metrics["proved"] else None, elapsed


def main() -> None:
    """Prints a row for each class."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--instances", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=8)
    options = parser.parse_args()
    print("class | proved by CP-SAT | median | by exact | median | median ratio | least ratio")
    for tasks, machines, consistency in CLASSES:
        theirs, ours, ratios = [], [], []
        for instance in range(options.instances):
            keys = {"tasks": tasks, "machines": machines, "consistency": consistency}
            etc = gs.mapping.Problem.generate(
                seed=options.seed, instance=instance, estimates=False, **keys
            ).etc.round()
            theirs.append(by_cp_sat(etc, options.seconds))
            ours.append(by_exact(etc, options.seconds))
            if theirs[-1][0] is not None:
                if theirs[-1][0] != ours[-1][0]:
                    raise SystemExit(
                        f"they disagree on instance {instance}: {theirs[-1]}, {ours[-1]}"
                    )
                ratios.append(theirs[-1][1] / ours[-1][1])
        cells = [f"{consistency} {tasks}x{machines}"]
        for results in (theirs, ours):
            cells.append(f"{sum(optimum is not None for optimum, _ in results)}/{len(results)}")
            cells.append(f"{1000 * statistics.median(seconds for _, seconds in results):.3g} ms")
        if ratios:
            cells += [f"{statistics.median(ratios):.0f}x", f"{min(ratios):.0f}x"]
        print(" | ".join(cells), flush=True)


if __name__ == "__main__":
    main()
