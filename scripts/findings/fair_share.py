"""The fair-share schedulers: what a pick costs, and how accurate they stay under churn."""

import polars as pl
from lab import FINDINGS, Lab, by_instance, distinct, instances
from markup import Claim, Section, Tally, figure, table

SCANS = ["stride-linear", "ste-vft"]
CONSTANT_TIME = ["vtrr", "srr", "gr3"]
# The quantum of the growth table in paper.toml.
QUANTUM_NS = 1e6
# The share of a machine that the review says a scan can waste.
WASTE = 0.2


def cost_of_a_pick(lab: Lab) -> Section:
    """Finds where a scan wastes a fifth of the machine, and whether accuracy needs a scan."""
    timings = lab.rows("pick-cost", "overhead")
    clients = max(distinct(timings, "size"))
    largest = timings.filter(size=clients)
    pick_ns = dict(zip(largest["algorithm"], largest["mean_ns"], strict=True))
    growth = pl.read_csv(FINDINGS / "tables" / "pick-cost.csv", infer_schema=False)
    rows = [
        {
            "Scheduler": f"`{row['algorithm']}`",
            "Growth": row["growth"],
            f"ns a pick at {clients:,}": f"{two_digits(pick_ns[row['algorithm']])}",
            "Clients for 1%": row["1% at"],
            "Clients for 20%": row["20% at"],
        }
        for row in growth.iter_rows(named=True)
    ]

    crossings = growth.filter(pl.col("algorithm").is_in(SCANS))["20% at"]
    waste = Claim(
        "With many clients, a linear-time pick can waste over 20% of a machine",
        "Review",
        "holds" if all(pick_ns[scan] > WASTE * QUANTUM_NS for scan in SCANS) else "not shown",
        f"With a quantum of 1 ms, the two scans do from {' and '.join(crossings)} clients",
    )
    runs = lab.rows("accuracy")
    body = f"""\
The review gives neither a number of clients nor a quantum. The table has the number of clients at
which a pick takes 1% and 20% of a quantum of 1 ms. `stride-linear` and `ste-vft` scan all clients.
So does nginx, but `smooth-wrr` finds nginx's order with a tree.

{table(rows)}
{figure("pick-cost", "The cost of a pick against the number of clients")}
The next figure has every scheduler's worst service error against the time of one period, set-up
included. There are 2,048 clients with skewed weights, and {instances(runs)} instances. The grey
steps join the Pareto front: the schedulers that no other beats on both error and time.

{figure("accuracy", "Service error against time")}"""
    return Section("The cost of a pick", [waste, accuracy_needs_a_scan(runs, pick_ns)], body)


def accuracy_needs_a_scan(runs: pl.DataFrame, pick_ns: dict[str, float]) -> Claim:
    """Sets the accurate scan beside the tree that follows the same rule."""
    tree = by_instance(runs, "wf2q", "max_abs_error")
    scan = by_instance(runs, "ste-vft", "max_abs_error")
    speedup = pick_ns["ste-vft"] / pick_ns["wf2q"]
    return Claim(
        "Does an accurate scheduler need linear time?",
        "",
        "no" if (tree <= scan).all() and speedup > 1 else "not shown",
        f"`wf2q` has the error of `ste-vft` on {(tree == scan).mean():.0%} of instances, "
        f"and picks {two_digits(speedup)}x as fast at the largest size",
    )


def two_digits(timing: float) -> str:
    """A timing or a ratio of timings, rounded to two digits since it is noisy."""
    return f"{float(f'{timing:.2g}'):,.0f}"


def under_churn(lab: Lab) -> Section:
    """Follows the error of the constant-time schedulers as changes become more frequent."""
    runs = lab.rows("churn")
    rows = []
    for (weights, churn), scenario in runs.group_by("weights", "churn", maintain_order=True):
        row = {"Weights": str(weights), "Churn": f"{churn:g}"}
        for name in distinct(runs, "algorithm"):
            row[f"`{name}`"] = f"{by_instance(scenario, name, 'max_abs_error').mean():,.1f}"
        rows.append(row)

    changing = runs.filter(pl.col("churn") > 0)
    verdicts = verdicts_against(lab, "wrr", changing)
    claims = []
    for name in CONSTANT_TIME:
        tally = Tally.of(verdicts.filter(algorithm=name))
        errors = by_instance(changing, name, "max_abs_error").mean(axis=1)
        evidence = f"Worst error of {errors.min():.1f} to {errors.max():.1f} quanta; {tally}"
        statement = f"Under churn, `{name}` is more accurate than `wrr`"
        claims.append(Claim(statement, "", tally.verdict, evidence))

    tally = Tally.of(verdicts_against(lab, "stride", changing).filter(algorithm="fair-tree"))
    errors = by_instance(changing, "fair-tree", "max_abs_error").mean(axis=1)
    evidence = f"Worst error of {errors.min():.1f} to {errors.max():.1f} quanta; {tally}"
    statement = "Under churn, Slurm's `fair-tree` is more accurate than `stride`"
    claims.append(Claim(statement, "", tally.verdict, evidence))

    body = f"""\
*Churn* is the chance, before each pick, that a client joins, leaves or gets a new weight. VTRR, SRR
and GR3 pick in constant time, as plain weighted round robin does. A cell has the worst service
error in quanta, with 256 clients over four periods, as a mean of {instances(runs)} instances. What
each scheduler does at a change is [our reading](../../docs/share.md#changes-and-charges).

`fair-tree` is the fair share that clusters really use. It aims at something else than this error: it
evens out recent usage, so a client that joins goes first until it has caught up, and what is long
past is forgotten. `half_life=0` turns the forgetting off.

{table(rows)}
{figure("churn", "Service error against churn")}"""
    return Section("Fair share under churn", claims, body)


def verdicts_against(lab: Lab, baseline: str, runs: pl.DataFrame) -> pl.DataFrame:
    """The verdicts on the worst error, in the scenarios of these runs of the churn experiment."""
    verdicts = lab.compare("churn", baseline, "max_abs_error").by_scenario
    return verdicts.join(runs, on="scenario", how="semi")
