"""Recounts the metrics of plans in NumPy. It reads cases as JSON, and writes a row for each."""

import json
import sys
from typing import Any

import numpy as np


def recount(case: dict[str, Any]) -> dict[str, float]:
    # A forbidden cell arrives as null, which becomes NaN.
    etc = np.array(case["times"], dtype=float)
    plan = np.array(case["plan"])
    times = etc[np.arange(len(etc)), plan]
    loads = np.bincount(plan, times, minlength=etc.shape[1])
    row_means = np.nanmean(etc, axis=1)
    return {
        "makespan": loads.max(),
        "flowtime": sum(np.sort(times[plan == machine]).cumsum().sum() for machine in set(plan)),
        "throughput": len(etc) / loads.max(),
        "utilization": loads.mean() / loads.max(),
        "task_cv": row_means.std() / row_means.mean(),
        "machine_cv": (np.nanstd(etc, axis=1) / row_means).mean(),
        "degree_of_imbalance": np.ptp(loads) / loads.mean(),
        "energy": loads @ case["busy_watts"] + (loads.max() - loads) @ case["idle_watts"],
        "cost": loads @ case["price_per_s"],
    }


json.dump([recount(case) for case in json.load(sys.stdin)], sys.stdout)
