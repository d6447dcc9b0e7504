"""Times formulas, `gs.evaluate` and the Gymnasium environment, on a trace such as KTH-SP2.

python scripts/formula_speed.py TRACE
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np
from numpy.typing import NDArray

import gridsweep as gs
import gridsweep.gym

ORDERS = {
    "arrival": "submit",
    "shortest": "estimate",
    "longest": "-estimate",
    "wfp3": "-(wait / estimate)^3 * width",
    "unicep": "-(wait + 1e-20) / (log2(width) * estimate)",
    "f1": "log10(estimate) * width + 870 * log10(submit)",
}
GREEDY = 'greedy(order=formula("-min_time"), machine=formula("load + w * time", w=4))'
ROUNDS = 15
STEPS = 200_000


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def orders(trace: str) -> None:
    """Each built-in order beside its formula, by turns."""
    whole = gs.grid.read(trace)
    for name, formula in ORDERS.items():
        pair = [f"easy(order={name})", f'easy(order=formula("{formula}"))']
        rounds = [gs.evaluate([whole], pair, "elapsed_ns", threads=1) for _ in range(ROUNDS)]
        named, written = np.min(rounds, axis=0)[:, 0] / 1e6
        print(f"{name}: {named:.1f} ms, and {written / named:.2f}x that as a formula")


def in_numpy(etc: NDArray[np.float64]) -> NDArray[np.int64]:
    """The tutorial's heuristic."""
    loads = np.zeros(etc.shape[1])
    plan = np.empty(len(etc), dtype=int)
    for task in np.argsort(-etc.min(axis=1)):
        machine = (loads + 4 * etc[task]).argmin()
        loads[machine] += etc[task, machine]
        plan[task] = machine
    return plan


def greedy() -> None:
    matrices = [gs.mapping.generate(tasks=512, machines=16, instance=at) for at in range(32)]
    if any((gs.mapping.solve(etc, GREEDY).assignment != in_numpy(etc)).any() for etc in matrices):
        raise SystemExit("the plans differ")
    ours = theirs = np.inf
    for _ in range(ROUNDS):
        ours = min(ours, gs.evaluate(matrices, GREEDY, "elapsed_ns", threads=1).mean() / 1e3)
        theirs = min(theirs, 1e6 * np.mean([seconds(partial(in_numpy, it)) for it in matrices]))
    print(f"greedy: {ours:.1f} µs, {theirs / ours:.0f}x as fast as NumPy")


def evaluation(trace: str) -> None:
    windows = gs.grid.windows(trace, 1000)[:14]
    kinds = {
        "fixed": "log10(estimate) * width + a * log10(submit)",
        "changing": "-(wait / estimate)^(a / 300) * width",
    }
    for kind, formula in kinds.items():
        texts = [f'easy(order=formula("{formula}", a={a + 0.5}))' for a in range(1000)]
        taken = seconds(partial(gs.evaluate, windows, texts, threads=2))
        print(f"1,000 {kind} orders on {len(windows)} windows: {taken:.1f} s")


def environments(trace: str) -> None:
    env = gymnasium.make("gridsweep/Queue-v0", trace=trace, window=1000)
    envs = gymnasium.make_vec("gridsweep/Queue-v0", 32, trace=trace, window=1000)
    env.reset(seed=1)
    envs.reset(seed=1)

    def one() -> None:
        for _ in range(STEPS):
            if env.step(0)[2]:
                env.reset()

    def several() -> None:
        for _ in range(STEPS // 32):
            envs.step(np.zeros(32, int))

    print(f"steps a second: {STEPS / seconds(one):,.0f}, and {STEPS / seconds(several):,.0f} by 32")


if __name__ == "__main__":
    orders(sys.argv[1])
    greedy()
    evaluation(sys.argv[1])
    environments(sys.argv[1])
