"""Evolves a queue order by genetic programming, and judges it on jobs that it has not seen.

    python examples/python/evolve_formula.py KTH-SP2.swf OTHER.swf

The search sees only the first half of the first trace. Its winner's fitness is flattering, since it
is the best of thousands. So the verdicts come from the second half, and from the other trace.
"""

import argparse
import random
from typing import TypeAlias

import numpy as np

import gridsweep as gs

# A variable or a number, or else a pattern and the trees that fill it.
Tree: TypeAlias = str | tuple[str, "Tree", "Tree"]
LEAVES = ["estimate", "width", "wait", "submit", "1", "10", "1000"]
PATTERNS = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} * log(1 + abs({})))"]
METRIC = "mean_bounded_slowdown"
POPULATION = 200
MOST_CHARACTERS = 120


def text(tree: Tree) -> str:
    return tree if isinstance(tree, str) else tree[0].format(text(tree[1]), text(tree[2]))


def algorithm(tree: Tree) -> str:
    return f'easy(order=formula("{text(tree)}"))'


def grown(depth: int, rng: random.Random) -> Tree:
    """A random tree."""
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(LEAVES)
    return (rng.choice(PATTERNS), grown(depth - 1, rng), grown(depth - 1, rng))


def some_branch(tree: Tree, rng: random.Random) -> Tree:
    while not isinstance(tree, str) and rng.random() < 0.6:
        tree = tree[1] if rng.random() < 0.5 else tree[2]
    return tree


def grafted(tree: Tree, branch: Tree, rng: random.Random) -> Tree:
    """The tree with one of its branches replaced."""
    if isinstance(tree, str) or rng.random() < 0.3:
        return branch
    pattern, left, right = tree
    if rng.random() < 0.5:
        return (pattern, grafted(left, branch, rng), right)
    return (pattern, left, grafted(right, branch, rng))


def evolve(windows: list[gs.grid.Instance], generations: int) -> Tree:
    """The formula with the least geometric mean of the metric that it finds."""
    rng = random.Random(1)
    trees = [grown(3, rng) for _ in range(POPULATION)]
    for generation in range(generations):
        values = gs.evaluate(windows, map(algorithm, trees), metric=METRIC)
        # A formula that gave NaN has NaN here, and that sorts last.
        fitness = np.exp(np.log(values).mean(axis=1))
        ranked = [trees[position] for position in np.argsort(fitness, kind="stable")]
        print(f"Generation {generation}: {np.nanmin(fitness):.2f} by {text(ranked[0])}")
        trees = ranked[:5]
        while len(trees) < POPULATION:
            # Each parent is the best of four.
            mother, father = (ranked[min(rng.choices(range(POPULATION), k=4))] for _ in range(2))
            branch = grown(2, rng) if rng.random() < 0.3 else some_branch(father, rng)
            child = grafted(mother, branch, rng)
            if len(text(child)) <= MOST_CHARACTERS:
                trees.append(child)
    return trees[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Evolves a queue order on a trace.")
    parser.add_argument("trace")
    parser.add_argument("other_trace")
    parser.add_argument("--window", type=int, default=500, help="the jobs in an instance")
    parser.add_argument("--generations", type=int, default=15)
    arguments = parser.parse_args()
    window = arguments.window
    best = evolve(gs.grid.windows(arguments.trace, window, split="train"), arguments.generations)

    tests = {
        "unseen": {"trace": arguments.trace, "split": "test"},
        "other": {"trace": arguments.other_trace},
    }
    for name, keys in tests.items():
        experiment = {
            "study": "grid",
            "algorithms": ["easy(order=f1)", "easy", algorithm(best)],
            "scenarios": [{"window": window, **keys}],
        }
        instances = len(gs.grid.windows(size=window, **keys))
        results = gs.run(experiment, instances=instances, out=f"results/evolved-{name}")
        verdicts = results.compare(baseline="easy(order=f1)", metric=METRIC)
        print(f"\nOn {instances} windows of {keys['trace']}, against F1:")
        for row in verdicts.iter_rows(named=True):
            interval = f"{row['ratio_low']:.2f} to {row['ratio_high']:.2f}"
            print(f"  {row['verdict']}, {row['ratio']:.2f}x ({interval}): {row['algorithm']}")


if __name__ == "__main__":
    main()
