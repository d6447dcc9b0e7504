"""The workflow algorithms, and whether their order survives transfers that share the links."""

import math

import numpy as np
import polars as pl
from lab import Lab, distinct, instances
from markup import Claim, Section, Tally, figure, table

BASELINE = "heft"


def under_contention(lab: Lab) -> Section:
    """Follows every verdict between two algorithms from free links to shared ones."""
    runs = lab.rows("workflows")
    keys = runs.select("scenario", "shape", "ccr", "contention").unique()
    algorithms = distinct(runs, "algorithm")

    def verdicts_against(baseline: str) -> pl.DataFrame:
        verdicts = lab.compare("workflows", baseline, "makespan").by_scenario
        verdicts = verdicts.join(keys, on="scenario", maintain_order="left")
        return verdicts.with_columns(rival=pl.lit(baseline))

    columns = ["algorithm", "rival", "shape", "ccr", "contention", "ratio", "verdict"]
    verdicts = pl.concat(verdicts_against(name).select(columns) for name in algorithms)
    against_heft = verdicts.filter(rival=BASELINE)

    def ratio(name: str, contention: bool) -> float:
        ratios = against_heft.filter(algorithm=name, contention=contention)["ratio"].to_numpy()
        return 1.0 if name == BASELINE else float(np.exp(np.log(ratios).mean()))

    def order(contention: bool) -> list[str]:
        return sorted(algorithms, key=lambda name: ratio(name, contention))

    rows = []
    for name in order(contention=False):
        row = {"Algorithm": f"`{name}`"}
        for contention, links in [(False, "free"), (True, "shared")]:
            tally = Tally.of(against_heft.filter(algorithm=name, contention=contention))
            row[f"Rank, {links}"] = str(order(contention).index(name) + 1)
            row[f"Ratio, {links}"] = f"{ratio(name, contention):.3f}"
            row[f"Better / worse, {links}"] = (
                "" if name == BASELINE else f"{tally.better} / {tally.worse}"
            )
        rows.append(row)

    best = order(contention=False)[0]
    tally = Tally.of(against_heft.filter(algorithm=best, contention=False))
    claims = [
        Claim(
            "Which list scheduler is best when transfers do not share links?",
            "",
            f"`{best}`",
            f"Ratio {ratio(best, contention=False):.3f} to HEFT; {tally}",
        ),
        *(leads_that_survive(verdicts, ccr) for ccr in distinct(runs, "ccr")),
    ]
    pairs = math.comb(len(algorithms), 2)
    body = f"""\
Each algorithm plans as if every transfer had a link to itself. With
[contention](../../docs/workflow.md), the same plan is replayed with transfers that share each
machine's link. The *CCR* is the time of a mean transfer over that of a mean task. There are
{keys["shape"].n_unique()} shapes of graph at each CCR, with {instances(runs)} instances each, of up
to 104 tasks on 8 machines.

A ratio is the geometric mean, over the scenarios, of the makespan's ratio to HEFT's. Beside it are
the scenarios in which the algorithm is better than HEFT, and those in which it is worse. A *lead*
is a verdict of `better` in one scenario with free links, between any of the {pairs} pairs of
algorithms. The order *survives* if no lead becomes `worse` with shared links, and *mostly
survives* if under a tenth do.

{table(rows)}
{figure("contention", "Makespan against HEFT's, with free links and with shared ones")}"""
    return Section("Workflows and contention", claims, body)


def leads_that_survive(verdicts: pl.DataFrame, ccr: float) -> Claim:
    """Counts the leads with free links that are kept with shared ones, and that are reversed."""
    leads = verdicts.filter(ccr=ccr, contention=False, verdict="better")
    shared = verdicts.filter(ccr=ccr, contention=True)
    tally = Tally.of(shared.join(leads, on=["algorithm", "rival", "shape"], how="semi"))
    if tally.worse == 0:
        answer = "yes"
    else:
        answer = "mostly" if tally.worse < tally.scenarios / 10 else "no"
    return Claim(
        f"Does the order of the list schedulers survive contention at a CCR of {ccr:g}?",
        "",
        answer,
        f"Of {tally.scenarios} leads, {tally.better} are kept and {tally.worse} reversed",
    )
