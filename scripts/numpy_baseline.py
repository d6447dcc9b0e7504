# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy"]
# ///
"""Min-min, Max-min and Sufferage on Braun's 12 classes, as a researcher would write them in NumPy.

It times itself and then gridsweep on the same work, each from start to finish on one core.

usage: numpy_baseline.py PATH_TO_GRIDSWEEP [INSTANCES_A_CLASS]
"""

import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
TASKS, MACHINES = 512, 16
EXPERIMENT = """
study = "mapping"
bound = false
algorithms = ["min-min", "max-min", "sufferage-single"]

[[scenarios]]
consistency = ["consistent", "semi-consistent", "inconsistent"]
task_heterogeneity = ["high", "low"]
machine_heterogeneity = ["high", "low"]
"""


def min_min(completions: Matrix) -> int:
    return int(completions.argmin()) // MACHINES


def max_min(completions: Matrix) -> int:
    return int(completions.min(axis=1).argmax())


def sufferage(completions: Matrix) -> int:
    least_two = np.partition(completions, 1, axis=1)
    return int((least_two[:, 1] - least_two[:, 0]).argmax())


def makespan(etc: Matrix, choose: Callable[[Matrix], int]) -> float:
    loads, unmapped = np.zeros(MACHINES), etc.copy()
    for left in range(TASKS, 0, -1):
        completions = unmapped[:left] + loads
        task = choose(completions)
        machine = completions[task].argmin()
        loads[machine] = completions[task, machine]
        unmapped[task] = unmapped[left - 1]
    return float(loads.max())


def sweep(instances: int) -> None:
    rng = np.random.default_rng(1)
    for stride, task_range, machine_range in itertools.product([1, 2, 0], [3000, 100], [1000, 10]):
        makespans = []
        for _ in range(instances):
            etc = rng.uniform(1, task_range, (TASKS, 1)) * rng.uniform(
                1, machine_range, (TASKS, MACHINES)
            )
            if stride:
                etc[:, ::stride].sort(axis=1)
            makespans.append([makespan(etc, choose) for choose in (min_min, max_min, sufferage)])
        print("ics"[stride], task_range, machine_range, np.mean(makespans, axis=0).round())


def main(gridsweep: str, instances: str = "100") -> None:
    start = time.perf_counter()
    sweep(int(instances))
    theirs = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as folder:
        experiment = Path(folder, "same.toml")
        experiment.write_text(EXPERIMENT)
        for simd in ["auto", "avx2"]:
            flags = ["--instances", instances, "--threads", "1", "--simd", simd]
            command = [gridsweep, "run", str(experiment), *flags, "--out", f"{folder}/{simd}"]
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            ours = time.perf_counter() - start
            print(f"NumPy {theirs:.2f} s, gridsweep on {simd} {ours:.3f} s: {theirs / ours:.0f}x")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
