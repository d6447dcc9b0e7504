"""The simulated Slurm against two runs of a real one, and those two against each other."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from lab import REPOSITORY, Lab
from markup import Claim, Row, Section, table
from scipy import stats

CLUSTER = REPOSITORY / "examples" / "cluster"
LOGS = ["jobs.sacct", "jobs-again.sacct"]
POLICIES = ["slurm", "easy", "fcfs"]


@dataclass
class Fit:
    """How near some waits are to those that a log recorded for the same jobs."""

    mean: float
    recorded_mean: float
    correlation: float
    difference: float
    users_error: float

    @staticmethod
    def of(jobs: pl.DataFrame) -> "Fit":
        """Compares the column `wait` with `recorded_wait`."""
        waits = jobs["wait"].to_numpy()
        recorded = jobs["recorded_wait"].to_numpy()
        users = jobs.group_by("user", maintain_order=True).agg(pl.sum("wait", "recorded_wait"))
        return Fit(
            mean=waits.mean(),
            recorded_mean=recorded.mean(),
            correlation=stats.spearmanr(waits, recorded).statistic,
            difference=np.abs(waits - recorded).mean(),
            users_error=(users["wait"] / users["recorded_wait"] - 1).abs().to_numpy().mean(),
        )

    def row(self, name: str, log: str) -> Row:
        return {
            "Waits of": name,
            "Against": f"`{log}`",
            "Mean": f"{self.mean:.0f} s",
            "Recorded mean": f"{self.recorded_mean:.0f} s",
            "Rank correlation": f"{self.correlation:.2f}",
            "Mean absolute difference": f"{self.difference:.0f} s",
            "Users' error": f"{self.users_error:.0%}",
        }


def against_the_real_one(lab: Lab) -> Section:
    """Replays each log under each policy."""
    replays = {log: lab.replay(CLUSTER, log, POLICIES) for log in LOGS}
    fits = {
        (policy, log): Fit.of(replays[log].filter(algorithm=policy))
        for policy in POLICIES
        for log in LOGS
    }
    first, second = (with_submit_lines(replays[log], log) for log in LOGS)
    second = second.select("SubmitLine", "element", wait="recorded_wait")
    real = Fit.of(first.drop("wait").join(second, on=["SubmitLine", "element"], validate="1:1"))

    rows = [real.row("The second real run", LOGS[0])]
    rows += [fit.row(f"`{policy}`", log) for (policy, log), fit in fits.items()]

    def claim(policy: str) -> Claim:
        own = [fits[policy, log] for log in LOGS]
        correlations = " and ".join(f"{fit.correlation:.2f}" for fit in own)
        errors = " and ".join(f"{fit.mean / fit.recorded_mean - 1:+.0%}" for fit in own)
        return Claim(
            f"How far is `{policy}` from the mean wait of a real Slurm, in two runs?",
            "",
            errors,
            f"Rank correlations of {correlations}; the real runs have {real.correlation:.2f}",
        )

    body = f"""\
[examples/cluster](../../examples/cluster) has two logs of a real Slurm, with the same
{first.height} submissions. Waits are chaotic, so the first row shows how near one real run is to
the other, which no simulation can be expected to beat. The users' error is the mean, over the
users, of the error in their mean waits. [Performance](../../docs/performance.md#slurm) has the fit
to other clusters.

{table(rows)}"""
    return Section("Simulated and real Slurm", [claim("slurm"), claim("easy")], body)


def with_submit_lines(jobs: pl.DataFrame, log: str) -> pl.DataFrame:
    """Each job once, with what names it in both logs: its command and its place in an array."""
    lines = pl.read_csv(CLUSTER / log, separator="|", quote_char=None, infer_schema=False).select(
        "SubmitLine",
        id=pl.col("JobIDRaw").cast(pl.Int64),
        element=pl.col("JobID").str.extract(r"_(\d+)").fill_null(""),
    )
    return jobs.filter(algorithm=POLICIES[0]).join(lines, on="id", maintain_order="left")
