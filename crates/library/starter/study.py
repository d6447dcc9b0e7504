"""Bin packing, as a study to edit: items of up to size 1 go into bins of size 1."""

import numpy as np
from numpy.typing import NDArray

import gridsweep as gs

Sizes = NDArray[np.float64]


def generate(rng: np.random.Generator, items: int = 50, spread: float = 0.3) -> Sizes:
    """Gives an instance, which may be any object. Draw only from `rng`."""
    return np.clip(0.4 + spread * rng.uniform(-1, 1, items), 0.01, 1)


def score(sizes: Sizes, bin_of_each: list[int]) -> dict[str, float]:
    """Checks a plan, and gives its metrics. A `ValueError` means that it is not valid."""
    if len(bin_of_each) != len(sizes):
        raise ValueError("it does not give one bin for each item")
    loads = np.bincount(bin_of_each, weights=sizes)
    if loads.max() > 1 + 1e-9:
        raise ValueError("a bin is overfull")
    used = loads[loads > 0]
    return {"bins": len(used), "fill": float(used.mean())}


# `spread` is a treatment, so each of its values meets the same random numbers.
study = gs.Study(generate, score, minimize=["bins"], maximize=["fill"], treatments=["spread"])


def first_fit(sizes: Sizes) -> list[int]:
    """An algorithm takes the instance first. This puts each item in the first bin with room."""
    room = np.ones(len(sizes))
    plan = []
    for size in sizes:
        chosen = int(np.argmax(room >= size))
        room[chosen] -= size
        plan.append(chosen)
    return plan


def best_fit(sizes: Sizes, sort: bool = False) -> list[int]:
    """Further keywords are its parameters. This puts each item in the fullest bin with room."""
    room = np.ones(len(sizes))
    plan = [0] * len(sizes)
    for item in np.argsort(-sizes) if sort else range(len(sizes)):
        plan[item] = int(np.argmin(np.where(room >= sizes[item], room, np.inf)))
        room[plan[item]] -= sizes[item]
    return plan
