"""The optimum, and counterexamples to users' own code."""

import json
import pathlib

import numpy as np
import pytest

import gridsweep as gs

TINY = {"study": "mapping", "algorithms": ["min-min"], "scenarios": [{"tasks": 6, "machines": 2}]}
STUDY = """
import gridsweep as gs

def generate(rng, count=4):
    return {"numbers": rng.integers(10, 20, count)}

def score(instance, plan):
    return {"number": instance["numbers"][plan]}

def mutate(ARGUMENTS, count):
    position = rng.integers(count)
    instance["numbers"][position] = min(40, max(2, instance["numbers"][position] + rng.integers(-3, 4)))

study = gs.Study(generate, score, minimize="number", mutate=mutate)
def first(instance): return 0
def least(instance): return instance["numbers"].argmin()
"""


def test_a_result_of_exact_has_the_bound_that_it_proved():
    etc = gs.mapping.generate(tasks=30, machines=5)
    metrics = gs.mapping.solve(etc, "exact").metrics
    assert metrics["lower_bound"] == metrics["makespan"] > gs.mapping.lower_bound(etc)
    assert (metrics["gap"], metrics["proved"]) == (0, 1)


def test_a_failure_is_a_finding_of_its_own():
    def fragile(etc):
        if len(etc) >= 3 and etc.max() > 1000:
            raise ArithmeticError("too long")
        return np.zeros(len(etc), int)

    found = gs.counterexample(TINY, "mine", "exact", {"mine": fragile}, runs=600)
    worst, failure = found.iter_rows(named=True)
    assert worst["ratio"] > 100
    assert failure["failure"] == "exception: ArithmeticError: too long"
    assert len(pathlib.Path(failure["folder"], "etc.csv").read_text().splitlines()) == 1 + 3
    again = gs.run(pathlib.Path(failure["folder"], "experiment.toml"), {"mine": fragile}, "again")
    assert again.failed_rows == 1


@pytest.mark.parametrize("arguments", ["instance, rng", "rng, instance"])
def test_a_study_that_mutates_has_counterexamples(arguments):
    pathlib.Path("picks.py").write_text(STUDY.replace("ARGUMENTS", arguments))
    custom = {name: {"python": f"picks.py:{name}"} for name in ("least", "first")}
    experiment = {"study": "picks.py:study", "custom": custom, "scenarios": [{"count": 3}]}
    found, alone = (gs.counterexample(experiment, "first", runs=3000, threads=it) for it in (2, 1))
    assert found["ratio"].to_list() == alone["ratio"].to_list() == [20]
    folder = pathlib.Path(found["folder"][0])
    numbers = json.loads((folder / "instance.json").read_text())["numbers"]
    assert (len(numbers), numbers[0], min(numbers)) == (3, 40, 2)
    assert gs.run(folder / "experiment.toml", out="again").runs["number"].to_list() == [40, 2]


def test_a_study_needs_mutate():
    study = gs.Study(lambda rng: 1, lambda *_: 1, minimize="one")
    with pytest.raises(ValueError, match="mutate="):
        gs.counterexample({"study": study}, custom={"a": lambda _: 0, "b": lambda _: 1})


def test_a_mutation_that_cannot_repeat_is_refused():
    def mutate(instance, rng):
        return [np.random.default_rng().random()]

    study = gs.Study(
        lambda rng: [1.0], lambda it, plan: it[0] + plan, minimize="sum", mutate=mutate
    )
    with pytest.raises(gs.Error, match="draw only from `rng`"):
        gs.counterexample({"study": study}, custom={"a": lambda _: 0, "b": lambda _: 1})
