"""Many algorithms on many instances, in memory."""

import os
import pathlib
import subprocess
import sys

import numpy as np
import pytest

import gridsweep as gs

EXAMPLES = pathlib.Path(__file__).parents[2] / "examples"
TRACE = EXAMPLES / "data" / "trace.swf"


@pytest.mark.parametrize(
    ("study", "algorithms", "keys", "metric"),
    [
        ("mapping", ["min-min", "greedy"], {"tasks": 30, "machines": 4}, "flowtime"),
        ("share", ["stride", "lottery"], {"clients": 6}, "max_abs_error"),
        ("grouping", ["balanced", "ungrouped"], {"jobs": 30, "resources": 3}, "makespan"),
        ("grid", ["easy", "fcfs"], {"job_count": 80, "load": 2}, "mean_wait"),
        ("workflow", ["heft", "etf"], {"tasks": 30}, "makespan"),
    ],
)
def test_it_gives_the_sweeps_values_in_every_study(study, algorithms, keys, metric):
    instances = [getattr(gs, study).generate(instance=at, **keys) for at in range(3)]
    values = gs.evaluate(instances, algorithms, metric=metric)
    assert os.listdir() == []
    runs = gs.run({"study": study, "algorithms": algorithms, "scenarios": [keys]}, instances=3).runs
    assert values.tolist() == runs[metric].to_numpy().reshape(2, 3).tolist()


def test_repeats_keep_their_rows_and_a_failure_is_nan():
    orders = ["estimate", "sqrt(-width)", "estimate"]
    texts = [f"easy(order=formula('{order}'))" for order in orders] + ["easy(order=mine)"]
    windows = gs.grid.windows(TRACE, 100, load=2)
    values = gs.evaluate(windows, texts, custom={"mine": lambda jobs, now: jobs["estimate"]})
    assert values.shape == (4, 3)
    assert np.isnan(values[1]).all()
    assert (values[0] == values[2]).all() and (values[0] == values[3]).all()
    with pytest.raises(ValueError, match="two studies"):
        gs.evaluate([windows[0], np.ones((2, 2))], "easy")


def test_the_halves_of_a_trace_share_no_job():
    def ids(split):
        windows = gs.grid.windows(TRACE, 40, split=split)
        return np.concatenate([window.tables["jobs"]["id"] for window in windows])

    train, test = ids("train"), ids("test")
    assert len(set(train)) == len(set(test)) == 120
    assert train.max() < test.min()


def test_the_example_evolves_a_formula_and_judges_it():
    script = EXAMPLES / "python" / "evolve_formula.py"
    words = [sys.executable, script, TRACE, TRACE, "--window", "40", "--generations", "3"]
    printed = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    assert printed.count("against F1") == 2
    assert printed.count("easy(order=formula(") == 2
