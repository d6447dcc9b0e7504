"""Run the experiments in results/findings/, and write its page, figures and tables again.

It needs polars and SciPy. Results are kept in results/findings-runs/, so a second run computes
only what has changed. Timings are taken once, on what should be a quiet machine. To take them
again, remove that folder.
"""

import argparse

import bpisg
import casa
import fair_share
import heuristics
import robustness
import searches
import slurm
import survey
import workflows
from lab import FINDINGS, Lab
from markup import Section, table

# Cargo finds the checkout from any folder within it.
THIS_CHECKOUT = ["cargo", "run", "--quiet", "--release", "--bin", "gridsweep", "--"]

EXPERIMENTS = [
    "bpisg",
    "optimum",
    "small",
    "search",
    "cloud",
    "robustness",
    "churn",
    "grouping",
    "architectures",
    "workflows",
]

SECTIONS = [
    bpisg.gains,
    bpisg.distance_from_the_optimum,
    heuristics.on_small_matrices,
    heuristics.at_their_worst,
    searches.at_equal_work,
    searches.on_the_cloud_model,
    robustness.under_wrong_estimates,
    fair_share.cost_of_a_pick,
    fair_share.under_churn,
    survey.grouping_rules,
    casa.architectures,
    workflows.under_contention,
    slurm.against_the_real_one,
]

SOURCES = """\
"BPISG", "Review" and "Survey" are [three papers](../../docs/references.md). A line with no source
is a question of our own. Most rules are reconstructions from a description in prose, and all jobs
and instances are generated, so a claim that fails here fails for that reading on those instances.
No algorithm was adjusted to match a paper.

Ratios, and the words *better* and *worse*, come from [`compare`](../../docs/statistics.md). A ratio
under 1 favours the claim, and brackets hold 95% intervals. "A beats B" **holds** if A is better in
every scenario, and **holds in part** if it is better in some and worse in none. It **depends** if
there are scenarios of both kinds, and **fails** if A is worse in some and better in none.
Otherwise it is **not shown**.
"""


def page(sections: list[Section], machine: str) -> str:
    """The whole page: a line for each claim, and then the evidence."""
    summary = [
        {
            "Claim": f"[{claim.statement}](#{section.anchor})",
            "Source": claim.source,
            "Verdict": f"**{claim.verdict}**",
            "Measured": claim.evidence,
        }
        for section in sections
        for claim in section.claims
    ]
    method = (
        "`python3 scripts/findings [PROGRAM]` runs [the experiments](experiments), draws the "
        "figures from\n[paper.toml](paper.toml) and writes this page. No result or verdict is "
        f"typed in.\nTimes are from one core of {machine}.\n"
    )
    parts = ["# Findings\n", table(summary), SOURCES, method]
    parts += [f"## {section.title}\n\n{section.body}" for section in sections]
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/findings", description=__doc__)
    parser.add_argument("program", nargs="?", help="gridsweep; by default it is built with cargo")
    program = parser.parse_args().program
    lab = Lab([program] if program else THIS_CHECKOUT)

    lab.overhead("pick-cost")
    lab.run_alone("accuracy")
    for name in EXPERIMENTS:
        lab.run(name)
    lab.draw()
    sections = [section(lab) for section in SECTIONS]
    (FINDINGS / "README.md").write_text(page(sections, lab.machine("accuracy")), encoding="utf-8")


main()
