"""Instances as tables."""

import pickle

import numpy as np
import polars as pl
import pytest

import gridsweep as gs

CASES = [
    (gs.share, {"clients": 4, "picks": 200, "churn": 0.1}, "lottery"),
    (gs.share, {"clients": 4}, "stride"),
    (gs.grouping, {"jobs": 20, "background_load": 0.5}, "gbjs"),
    (gs.grid, {"job_count": 40, "sites": 2, "outage_rate": 9, "fault_rate": 0.1}, "ant-colony"),
]


@pytest.mark.parametrize(("study", "keys", "algorithm"), CASES)
def test_from_tables_is_the_inverse_of_tables(study, keys, algorithm):
    instance = study.generate(seed=3, instance=5, **keys)
    again = study.from_tables(instance.tables, seed=3)
    np.testing.assert_equal(again.tables, instance.tables)
    assert study.solve(again, algorithm).metrics == study.solve(instance, algorithm).metrics


@pytest.mark.parametrize(
    ("study", "keys", "algorithm"), [*CASES, (gs.workflow, {}, "search(evaluations=300)")]
)
def test_a_pickled_instance_gives_the_same_result(study, keys, algorithm):
    instance = study.generate(seed=3, instance=5, **keys)
    expected = study.solve(instance, algorithm).metrics
    assert study.solve(pickle.loads(pickle.dumps(instance)), algorithm).metrics == expected


def test_a_problem_keeps_its_estimates_and_its_machines():
    problem = gs.mapping.Problem.generate(tasks=9, machines=2, estimate_error=0.2)
    tables = problem.tables
    assert np.array_equal(tables["etc"], problem.etc)
    assert not np.array_equal(tables["estimates"], problem.etc)
    np.testing.assert_equal(gs.mapping.from_tables(tables).tables, tables)
    own = gs.mapping.Problem([[1, np.inf]], ready=[4, 0], price_per_s=[2, 3])
    assert gs.mapping.solve(gs.mapping.from_tables(own.tables), "mct").metrics["makespan"] == 5


def test_tables_may_be_edited_or_be_frames():
    tables = gs.share.from_weights([1, 1], picks=4).tables
    tables["changes"] = pl.DataFrame({"pick": [1], "client": [1], "weight": [0]})
    assert gs.share.solve(gs.share.from_tables(tables), "stride").order.tolist() == [0] * 4
    tables["clients"]["weight"][1] = -2
    with pytest.raises(ValueError, match="clients: row 2: `weight` is `-2`"):
        gs.share.from_tables(tables)


def test_an_instance_can_be_a_scenario(capfd):
    problem = gs.mapping.Problem([[4, 2], [1, 7], [3, 3]], ready=[0, 10])
    experiment = {"study": "mapping", "algorithms": ["mct"], "scenarios": [problem]}
    for _ in range(2):
        results = gs.run(experiment, out="out")
    assert results.runs["makespan"].to_list() == [
        gs.mapping.solve(problem, "mct").metrics["makespan"]
    ]
    assert "reusing 1," in capfd.readouterr().err
    assert results.verify().checked == 1


def test_weights_are_given_even_if_the_changes_are_too_many_for_a_table():
    instance = gs.share.from_weights([3, 1], picks=10**9, churn=0.5)
    assert instance.weights.tolist() == [3, 1]


@pytest.mark.parametrize(("study", "keys", "algorithm"), CASES)
def test_a_plan_scores_as_its_result_did(study, keys, algorithm):
    instance = study.generate(seed=3, **keys)
    result = study.solve(instance, algorithm)
    assert instance.score(result.plan) == result.metrics


def test_a_mapping_is_scored_from_its_tables():
    problem = gs.mapping.Problem([[4, 2], [1, np.inf]])
    result = gs.mapping.solve(problem, "mct")
    assert problem.score(result.plan) == result.metrics
    assert problem.score({"assignment": [0, 0]})["makespan"] == 5
    with pytest.raises(ValueError, match="task 1"):
        problem.score({"assignment": [0, 1]})
    with pytest.raises(ValueError, match="assignment: row 2: `assignment` is `2`"):
        problem.score({"assignment": [0, 2]})


@pytest.mark.parametrize(
    ("jobs", "starts", "cause"),
    [
        ([0, 1], [0, 5], "at time 5, site 0 lacks the free processors"),
        ([0, 1], [10, 0], "row 2: job 1 starts before it is submitted"),
        ([0, 0], [0, 10], "not waiting"),
    ],
)
def test_a_schedule_that_could_not_happen_is_refused(jobs, starts, cause):
    trace = {"submit": [0, 1], "run": [10, 10], "width": [2, 2]}
    instance = gs.grid.from_arrays(trace, processors=2)
    late = {"attempts": {"job": [1, 0], "site": [0, 0], "start": [1, 20]}}
    assert instance.score(late)["mean_wait"] == 10
    with pytest.raises(ValueError, match=cause):
        instance.score({"attempts": {"job": jobs, "site": [0, 0], "start": starts}})
