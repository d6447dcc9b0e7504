"""One section of the page for each group of claims."""

from itertools import product

import numpy as np
import polars as pl
from lab import Estimate, Lab, by_instance, paired_claim, table

# The paper's Table 1, in percent, in the order of the experiment's scenarios.
TABLE_1 = {
    "min-mean": [15.24, 3.99, 19.13, 19.54, 1.27, 11.37, 0.00, 9.93, 20.87, 14.49, 21.26, 8.33],
    "improved-min-mean": [
        15.24,
        0.95,
        9.14,
        19.54,
        1.27,
        2.92,
        0.00,
        9.93,
        20.87,
        14.49,
        21.26,
        8.33,
    ],
}
PAPER_MEANS = {"min-mean": 12.12, "improved-min-mean": 10.33}
READINGS = [*product(["ascending", "descending"], ["include", "ignore"])]


def bpisg(lab: Lab) -> str:
    runs = lab.run("bpisg")
    classes = [label[:6] for label in runs["scenario"].unique(maintain_order=True)]
    means, by_class = [], []
    for baseline, published in TABLE_1.items():
        claimed = PAPER_MEANS[baseline]
        rows = [
            {"Class": name, "Paper": f"{gain:.2f}"}
            for name, gain in zip(classes, published, strict=True)
        ]
        for order, delays in READINGS:
            theirs = by_instance(runs, f"{baseline}(delays={delays})", "makespan")
            gains = 100 * (theirs / by_instance(runs, f"bpisg(order={order})", "makespan") - 1)
            for row, sample, figure in zip(rows, gains, published, strict=True):
                # The paper rounds, and a gain of exactly 0 is common.
                reached = (sample >= figure - 0.005).mean()
                row[f"{order}, {delays}"] = f"{Estimate.of(sample).show('.1f')}; {reached:.0%}"
            draws = gains.mean(axis=0)
            mean, (low, high) = Estimate.of(draws), np.quantile(draws, [0.025, 0.975])
            if mean.low <= claimed <= mean.high:
                verdict = "**matches**"
            else:
                chance = (
                    "one draw could give it" if low <= claimed <= high else "too far for chance"
                )
                verdict = (
                    f"**{'lower' if mean.high < claimed else 'higher'}** than claimed; {chance}"
                )
            means.append(
                {
                    "Over": f"`{baseline}`",
                    "Reading": f"{order}, {delays}",
                    "Paper": f"{claimed:.2f}",
                    "Measured": mean.show(".2f"),
                    "95% of draws": f"{low:.1f} to {high:.1f}",
                    "Draws at least the paper's": f"{(draws >= claimed).mean():.1%}",
                    "Draws within 1 point": f"{(abs(draws - claimed) <= 1).mean():.1%}",
                    "Verdict": verdict,
                }
            )
        by_class.append(f"Over `{baseline}`:\n\n{table(f'bpisg-over-{baseline}', rows)}")
    return f"""\
## BPISG improves on Min-mean by 12.12%, and on Improved Min-mean by 10.33%

The improvement is baseline / BPISG - 1, in percent, at 64x16 with delays, on 10,000 instances a class. The paper leaves open
the order in which BPISG visits machines (ascending or descending load), and whether its baselines include the delays or
ignore them. The size of the gain rests on that reading. The paper used one instance a class; a *draw* here is one such set of 12.

{table("bpisg-means", means)}
Table 1, class by class. Each cell has the mean, then the share of single instances that reach the paper's figure.

{by_class[0]}
{by_class[1]}"""


def clients_at(timings: pl.DataFrame, column: str, nanoseconds: float) -> float:
    """On log-log axes, going on from the last two sizes if need be."""
    sizes, costs = np.log(timings["size"].to_numpy()), np.log(timings[column].to_numpy())
    after = int(np.clip(np.searchsorted(costs, np.log(nanoseconds)), 1, len(costs) - 1))
    slope = (sizes[after] - sizes[after - 1]) / (costs[after] - costs[after - 1])
    return float(f"{np.exp(sizes[after] + slope * (np.log(nanoseconds) - costs[after])):.2g}")


def share(lab: Lab) -> str:
    timings, waste = lab.run("pick-cost", command="overhead"), []
    for (name,), rows in timings.filter(pl.col("algorithm") != "(empty)").group_by(
        "algorithm", maintain_order=True
    ):
        *_, before, last = rows["mean_ns"]
        row = {"Scheduler": f"`{name}`", "Pick at a million": f"{last / 1000:,.2f} µs"}
        is_linear = last > 5 * before and last > 10_000
        for label, quantum in [("100 µs", 1e5), ("1 ms", 1e6), ("10 ms", 1e7)]:
            columns = ["mean_ns", "mean_high_ns", "mean_low_ns"]
            if is_linear:
                row[label] = Estimate(*(clients_at(rows, it, quantum / 5) for it in columns)).show(
                    ",.0f"
                )
            else:
                row[label] = "not by a million" if last < quantum / 5 else "under a million"
        waste.append(
            row | {"Verdict": "**holds** from there" if is_linear else "**does not apply**"}
        )

    runs = lab.run("accuracy", "--threads", "1")
    runs = runs.with_columns(pick_ns=pl.col("elapsed_ns") / pl.col("picks"))
    measured = {
        name: [Estimate.of(by_instance(runs, name, it)[0]) for it in ("pick_ns", "max_abs_error")]
        for name in runs["algorithm"].unique(maintain_order=True)
    }
    front, best = [], float("inf")
    for name, (cost, error) in sorted(measured.items(), key=lambda item: item[1][0].value):
        front.append(
            {
                "Scheduler": f"`{name}`",
                "ns a pick": cost.show(",.1f"),
                "Worst error, in quanta": error.show(",.4f"),
                "On the front": "**yes**" if error.value < best else "no",
            }
        )
        best = min(best, error.value)
    return f"""\
## Linear-time selection wastes over 20% of a machine

The review gives neither a number of clients nor a quantum. This is the number at which one pick takes 20% of each quantum;
past a million it is extrapolated. The intervals cover only the noise within one run.

{table("waste", waste)}
{lab.figure("pick-cost", "growth", "The cost of a pick against the number of clients")}
Accuracy need not cost linear time: `wf2q` gives exactly the order of `ste-vft`. With 2,048 clients and skewed weights, on one
thread and with set-up included, these are on the front where nothing is both quicker and more accurate:

{table("front", front)}
{lab.figure("accuracy", "quality-cost", "Service error against time")}"""


def grouping(lab: Lab) -> str:
    runs = lab.run("grouping")
    pairs = [
        ("djgbsda", "ungrouped"),
        ("gbjs", "afjs"),
        ("gbjs", "djgbsda"),
        ("tmdgjs", "djgbsda"),
        ("bandwidth-aware", "djgbsda"),
    ]
    stated = [(*pair, metric) for pair in pairs for metric in ("processing_time", "makespan")]
    stated.insert(8, ("tmdgjs", "djgbsda", "overhead_time"))
    control = [(name, "fill(resources=fastest)", "processing_time") for name in ("gbjs", "tmdgjs")]
    steady = runs.filter(background_load=0, jobs=500, dispatch_overhead=1)
    imbalances = {
        name: Estimate.of(100 * by_instance(steady, name, "imbalance").mean(axis=0))
        for name in ("djgbsda", "afjs", "gbjs", "tmdgjs", "balanced")
    }
    level = imbalances["balanced"]
    balance = [
        {
            "Rule": f"`{name}`",
            "Busiest resource over the mean, %": it.show(".1f"),
            "Verdict": "the yardstick"
            if it is level
            else "**holds**"
            if it.low > level.high
            else "**fails**",
        }
        for name, it in imbalances.items()
    ]
    return f"""\
## The survey's claims about grouping

It states these for processing time, which it does not define; here that is the sum over groups of dispatch overhead and busy
time. The 16 scenarios cross 100 and 500 jobs with light and heavy data, cheap and costly dispatch, and steady and changing load,
500 instances each, at a granularity of 30 s. A ratio under 1 favours the claim. The survey's DJGBS is taken to be `djgbsda`.

{table("grouping", [paired_claim(lab, "grouping", runs, claim) for claim in stated])}
GBJS and TMDGJS also visit the fastest resource first. Against basic grouping with only that change, their own ideas give:

{table("grouping-control", [paired_claim(lab, "grouping", runs, claim) for claim in control])}
The survey also says that these rules leave the load unbalanced. This is with 500 jobs, steady load and cheap dispatch, where
all resources can start almost at once, beside `balanced`:

{table("imbalance", balance)}"""


def search(lab: Lab) -> str:
    runs = lab.run("search")
    budgets = {
        "20,000 evaluations": "evaluations=20000, start=random",
        "The same from Min-min": "evaluations=20000, start=min-min",
        "20 ms": "seconds=0.02",
    }
    labels = runs["algorithm"].unique(maintain_order=True)
    names = [*dict.fromkeys(label.split("(")[0] for label in labels if "(" in label)]

    def gaps(label: str) -> np.ndarray:
        return np.asarray(100 * by_instance(runs, label, "gap").mean(axis=0))

    names.sort(key=lambda name: gaps(f"{name}({budgets['20,000 evaluations']})").mean())
    rows = [
        {"Method": f"`{name}`"}
        | {title: Estimate.of(gaps(f"{name}({it})")).show(".1f") for title, it in budgets.items()}
        for name in names
    ]
    verdicts = []
    for name, (title, budget) in product(["firefly", "ant-colony"], budgets.items()):
        leads = [
            Estimate.of(gaps(f"{other}({budget})") - gaps(f"{name}({budget})"))
            for other in names
            if other != name
        ]
        over_min_min = Estimate.of(gaps(f"{name}({budget})") - gaps("min-min"))
        against = (
            "better"
            if over_min_min.high < 0
            else "worse"
            if over_min_min.low > 0
            else "no different"
        )
        verdicts.append(
            {
                "Method": f"`{name}`",
                "Budget": title,
                f"Beats, of the other {len(leads)}": sum(lead.low > 0 for lead in leads),
                "Loses to": sum(lead.high < 0 for lead in leads),
                "Gap less Min-min's": over_min_min.show("+.1f"),
                "Verdict": f"**{against}** than Min-min",
            }
        )
    return f"""\
## Firefly and the ant colony are efficient schedulers

The review recommends both, and says that firefly finds the global optimum. This is each method's makespan over the lower bound,
in percent, on 60 instances of 512x16 in three consistencies. Plain Min-min's is {Estimate.of(gaps("min-min")).show(".1f")}, and
the best row shows how near the optimum is. An ant's evaluation costs the most by far, and it builds on a greedy rule. Parameters are
this project's defaults.

{table("search", rows)}
{table("search-verdicts", verdicts)}"""


def architectures(lab: Lab) -> str:
    runs = lab.run("architectures")
    rivals = ["fcfs", "easy", "least-backlog", "independent", "casa(reschedule=false)"]
    rows = [
        paired_claim(lab, "architectures", runs, ("casa", it, "mean_bounded_slowdown"))
        for it in rivals
    ]
    return f"""\
## CASA against centralized and hierarchical scheduling

The review presents CASA's decentralized bidding and rescheduling as a remedy for uneven load. Here `fcfs` and `easy` are one
central queue, `least-backlog` is a broker over local queues, and `independent` sites share nothing. CASA's sites run EASY, so its
fair central rival is `easy`. There are 16 sites, equal or not in speed, at loads of 0.5 to 0.9, with 100 instances of 10,000 jobs each.

{table("architectures", rows)}
{lab.figure("architectures", "ratios", "Slowdown against CASA's, by scenario")}"""
