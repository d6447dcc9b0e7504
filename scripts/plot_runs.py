# /// script
# requires-python = ">=3.11"
# dependencies = ["matplotlib", "polars"]
# ///
"""Draw each algorithm's paired ratios to a baseline: a start for figures in a house style.

example: uv run scripts/plot_runs.py results/braun/runs.parquet ratios.pdf
"""

import argparse
import math

import polars as pl
from matplotlib.figure import Figure


def ratios(runs: pl.DataFrame, metric: str, baseline: str) -> pl.DataFrame:
    base = runs.filter(pl.col("algorithm") == baseline).select("scenario", "instance", base=metric)
    paired = runs.join(base, on=["scenario", "instance"], maintain_order="left")
    paired = paired.with_columns(ratio=pl.col(metric) / pl.col("base"))
    return paired.filter(pl.col("algorithm") != baseline, pl.col("ratio").is_finite())


def draw(paired: pl.DataFrame, label: str) -> Figure:
    panels = paired.partition_by("scenario", maintain_order=True)
    names = paired["algorithm"].unique(maintain_order=True).to_list()
    across = min(len(panels), 4)
    down = math.ceil(len(panels) / across)
    figure = Figure(
        figsize=(2 + 2 * across, down * (0.8 + 0.17 * len(names))), layout="constrained"
    )
    for at, panel in enumerate(panels):
        axes = figure.add_subplot(down, across, at + 1)
        values = [panel.filter(pl.col("algorithm") == name)["ratio"].to_numpy() for name in names]
        axes.boxplot(values, orientation="horizontal", whis=(5, 95), showfliers=False)
        axes.axvline(1, color="grey", linewidth=0.6)
        axes.set_yticks(range(1, len(names) + 1), names, parse_math=False)
        axes.tick_params(labelleft=at % across == 0, labelsize=8)
        axes.set_title(panel["scenario"][0], fontsize=9, parse_math=False)
    figure.supxlabel(label, fontsize=9, parse_math=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs")
    parser.add_argument("figure")
    parser.add_argument("--metric", help="default: the study's primary metric")
    parser.add_argument("--baseline", help="default: the first algorithm")
    arguments = parser.parse_args()
    runs = pl.read_parquet(arguments.runs)
    metric = arguments.metric or runs.columns[runs.columns.index("message") + 1]
    baseline = arguments.baseline or runs["algorithm"][0]
    if metric not in runs.columns or (paired := ratios(runs, metric, baseline)).is_empty():
        parser.error(f"{arguments.runs} has no ratios of {metric} to that of {baseline}")
    draw(paired, f"{metric}, ratio to {baseline}").savefig(arguments.figure)


if __name__ == "__main__":
    main()
