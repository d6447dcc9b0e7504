"""Metrics in Python for the built-in studies, and searches that yield."""

import pathlib
import time

import numpy as np
import polars as pl
import pytest

import gridsweep as gs

SMALL = {"study": "mapping", "instances": 10, "scenarios": [{"tasks": 30, "machines": 4}]}


def makespan(instance, plan):
    etc, machines = instance["etc"], plan["assignment"]
    return np.bincount(machines, etc[np.arange(len(etc)), machines]).max()


def last_end(instance, plan):
    assert len(instance["resources"]["name"]) == len(instance["resources"]["mips"])
    return plan["groups"]["end_s"].max()


def mean_wait(instance, plan):
    attempts = plan["attempts"]
    return np.mean(attempts["start"] - instance["jobs"]["submit"][attempts["job"]])


@pytest.mark.parametrize(
    ("study", "scenario", "algorithms", "metric", "built_in"),
    [
        ("mapping", {"tasks": 30}, ["min-min", "olb"], makespan, "makespan"),
        ("grouping", {"jobs": 30}, ["gbjs", "ungrouped"], last_end, "makespan"),
        ("grid", {"job_count": 50}, ["fcfs", "easy"], mean_wait, "mean_wait"),
    ],
)
def test_a_metric_is_given_the_instance_and_the_plan(study, scenario, algorithms, metric, built_in):
    experiment = {"study": study, "instances": 9, "algorithms": algorithms, "scenarios": [scenario]}
    runs = gs.run(experiment, out="out", metrics={"mine": metric}).runs
    assert np.allclose(runs["mine"], runs[built_in])


def test_a_metric_has_a_direction_and_meets_users_algorithms_too():
    class First:
        def __init__(self, weights):
            pass

        def pick(self):
            return 0

    metric = {
        "python": lambda _, plan: len(set(plan["order"])) * np.random.uniform(1, 2),
        "better": "higher",
    }
    experiment = {"study": "share", "algorithms": ["stride"], "scenarios": [{"clients": 4}]}
    results = gs.run(experiment, {"first": First}, "out", metrics={"served": metric}, instances=20)
    assert results.compare(metric="served")["verdict"].to_list() == ["worse"]
    assert not any(it["random"] for it in results.provenance["experiment"]["algorithms"])


def test_rows_follow_a_metrics_file_which_only_trust_runs(capfd):
    script = pathlib.Path("mine.py")
    experiment = {**SMALL, "algorithms": ["mct"], "metrics": {"late": {"python": "mine.py:late"}}}
    for value in (1, 1, 2):
        script.write_text(f"def late(instance, plan): return {value}")
        results = gs.run(experiment, out="out")
        assert set(results.runs["late"]) == {value}
    assert capfd.readouterr().err.count("reusing 10,") == 1
    assert results.verify(trust=True).left_out == []
    script.unlink()
    untrusted = results.verify()
    assert untrusted.checked == 10
    assert "`late`" in untrusted.left_out[0]


@pytest.mark.parametrize(
    ("metrics", "cause"),
    [
        ({"late": lambda plan: 1}, r"(?s)the metric `late`.*must take \(instance, plan\)"),
        ({"late": lambda *_: np.nan}, "instance 0 of .*the metric `late` failed.*NaN"),
        ({"late": lambda *_: int("x")}, "(?s)the metric `late` failed.*ValueError"),
        ({"makespan": makespan}, "the name `makespan` is taken"),
        ({"late": {"python": makespan, "better": "up"}}, "`better`"),
    ],
)
def test_a_fault_of_a_metric_is_an_error_that_names_it(metrics, cause):
    with pytest.raises((ValueError, gs.Error), match=cause):
        gs.run({**SMALL, "algorithms": ["mct"]}, out="out", metrics=metrics, threads=1)


def test_a_search_is_stopped_and_its_last_plan_in_time_counts(capfd):
    def search(etc):
        plan = np.zeros(len(etc), int)
        yield plan
        plan[:] = gs.mapping.solve(etc, "min-min").assignment
        yield plan
        plan[:] = 0
        time.sleep(600)
        yield plan

    algorithms = ["min-min", "annealing(evaluations=2000)", "search(seconds=1)"]
    for _ in range(2):
        results = gs.run(
            {**SMALL, "algorithms": algorithms}, {"search": search}, "out", instances=1, timeout=0.5
        )
    assert "reusing 3," in capfd.readouterr().err
    assert results.runs["makespan"][0] == results.runs["makespan"][2]
    curve = results.curves.filter(algorithm="search(seconds=1)")
    assert curve["best"][0] > curve["best"][-1] == results.runs["makespan"][2]
    assert curve["effort"].is_null().all()
    assert results.curves["elapsed_ns"].min() > 0
    drawn = pl.read_csv(results.figure("effort").files["effort.csv"])
    assert set(drawn["algorithm"]) == set(algorithms[1:])
    assert "elapsed_ns" in drawn.columns
    by_work = pl.read_csv(results.figure("effort", x="work").files["effort.csv"])
    assert set(by_work["algorithm"]) == {algorithms[1]}


def test_a_generator_may_be_a_search_that_ends_or_one_plan_or_too_late():
    def ends(etc):
        yield [9] * len(etc)
        yield etc.argmin(axis=1)

    def by_task(etc):
        yield from etc.argmin(axis=1)

    def late(etc, seconds):
        time.sleep(600 * seconds)
        yield etc.argmin(axis=1)

    experiment = {**SMALL, "algorithms": ["met", "late(seconds=0.05)"]}
    runs = gs.run(
        experiment, {"late": late, "ends": ends, "by_task": by_task}, "out", instances=1
    ).runs
    assert runs["message"].to_list() == [None, "it yielded no plan in time", None, None]
    assert runs["makespan"].drop_nulls().n_unique() == 1
