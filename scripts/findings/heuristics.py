"""How far the classic heuristics are from the optimum: on average, and at their worst."""

import polars as pl
from bpisg import OPTIMAL_GAP
from lab import Lab, by_instance, distinct, instances
from markup import Claim, Mean, Section, listed, table

# The one search in small.toml, which the claims about heuristics leave out.
DESCENT = "descent(start=min-min)"
TRIES_FOR_EACH_PAIR = 200_000


def on_small_matrices(lab: Lab) -> Section:
    """Measures each plan against an optimum that was proved."""
    runs = lab.rows("small")
    if not runs["proved"].cast(pl.Boolean).all():
        raise SystemExit("small.toml has an instance whose optimum was not proved")

    def gaps(algorithm: str, tasks: int) -> Mean:
        return Mean.of(100 * by_instance(runs.filter(tasks=tasks), algorithm, "gap"))

    sizes = distinct(runs, "tasks")
    algorithms = sorted(distinct(runs, "algorithm"), key=lambda name: gaps(name, sizes[-1]).value)
    rows = []
    for name in algorithms:
        row = {"Algorithm": f"`{name}`"}
        for tasks in sizes:
            gap = by_instance(runs.filter(tasks=tasks), name, "gap")
            row[f"Above it at {tasks}x5, %"] = f"{Mean.of(100 * gap):.1f}"
            row[f"Optimal at {tasks}x5"] = f"{(gap <= OPTIMAL_GAP).mean():.1%}"
        rows.append(row)

    claims = []
    for tasks in sizes:
        means = {name: gaps(name, tasks) for name in algorithms if name != DESCENT}
        nearest = min(means, key=lambda name: means[name].value)
        question = f"Which heuristic is nearest to the optimum at {tasks}x5?"
        evidence = f"{means[nearest]:.1f}% above it; Min-min is {means['min-min']:.1f}%"
        claims.append(Claim(question, "", f"`{nearest}`", evidence))
    body = f"""\
[`exact`](../../docs/mapping-bound.md#the-optimum) proved the optimum of every instance here. There
are {instances(runs)} of each size and each of Braun's three consistencies, with high heterogeneity.
The table has the mean distance above the optimum, and the share of plans that are optimal.

{table(rows)}"""
    return Section("Heuristics and the optimum", claims, body)


def at_their_worst(lab: Lab) -> Section:
    """Searches for the matrix on which each heuristic does worst against each other."""
    found = lab.counterexamples("worst", TRIES_FOR_EACH_PAIR).filter(pl.col("algorithm") != "exact")
    ratios = {(row["algorithm"], row["against"]): row["ratio"] for row in found.to_dicts()}
    heuristics = distinct(found, "algorithm")

    def against_the_optimum(name: str) -> float:
        # No plan beats the optimum, so a loss to any rival is at least as great a loss to it.
        return float(max(found.filter(algorithm=name)["ratio"]))

    rows = []
    for name in heuristics:
        row = {"Heuristic": f"`{name}`"}
        for rival in heuristics:
            row[f"`{rival}`"] = "" if rival == name else ratio_text(ratios[name, rival])
        rows.append(row | {"The optimum": ratio_text(against_the_optimum(name))})

    unbeaten = [rival for rival in heuristics if rival != "bpisg" and ratios["bpisg", rival] <= 1]
    safest = min(heuristics, key=against_the_optimum)
    claims = [
        Claim(
            "To which heuristics was `bpisg` never found to lose?",
            "",
            listed(unbeaten),
            f"Its worst case is {ratio_text(against_the_optimum('bpisg'))} times the optimum",
        ),
        Claim(
            "Does any heuristic always stay within 50% of the optimum on 3 machines?",
            "",
            "no" if against_the_optimum(safest) > 1.5 else "none was found not to",
            f"The mildest worst case is {ratio_text(against_the_optimum(safest))} times it",
        ),
    ]
    body = f"""\
A cell has the greatest ratio of the row's makespan to the column's that
[`counterexample`](../../docs/counterexamples.md) found in {TRIES_FOR_EACH_PAIR:,} tries, on
inconsistent matrices of up to 8 tasks and 3 machines. The true worst case may be worse. A ratio of
1.00 means that no loss was found. `olb` ignores the times, so only their range limits its loss.

{table(rows)}"""
    return Section("Worst cases", claims, body)


def ratio_text(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2f}"
