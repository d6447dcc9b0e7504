"""A study in Python."""

import pathlib
import random
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import gridsweep as gs

EXAMPLES = pathlib.Path(__file__).parents[2] / "examples" / "python"


def command(line, succeeds=True):
    done = subprocess.run(
        [sys.executable, "-m", "gridsweep", *line.split()],
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stdout + done.stderr


def numbers(rng, count=5, scale=1.0):
    return list(scale * rng.random(count))


def chosen(instance, plan):
    if not 0 <= plan < len(instance):
        raise ValueError(f"there is no number {plan}")
    return {"value": instance[plan], "total": sum(instance)}


def least(instance):
    return int(np.argmin(instance))


def run(generate=numbers, score=chosen, custom=None, out="out", scenarios=({},), **options):
    study = gs.Study(generate, score, minimize="value", maximize=["total"], treatments=["scale"])
    experiment = {"study": study, "instances": 20, "scenarios": list(scenarios)}
    return gs.run(experiment, custom or {"first": lambda _: 0, "least": least}, out, **options)


def column(results, metric, **filters):
    return results.runs.filter(**filters)[metric].to_numpy()


def test_runs_are_paired_and_a_treatment_meets_the_same_draws():
    results = run(scenarios=[{"count": [5, 6], "scale": [1, 2.5]}])
    assert results.runs.schema["count"] == pl.Int64
    totals = column(results, "total", algorithm="first", count=5, scale=1)
    assert len(set(totals)) == 20
    assert np.array_equal(totals, column(results, "total", algorithm="least", count=5, scale=1))
    assert np.allclose(
        2.5 * totals, column(results, "total", algorithm="least", count=5, scale=2.5)
    )
    assert results.compare()["verdict"].to_list() == ["better"] * 4


def test_a_default_that_is_written_out_changes_no_instance_and_nor_do_threads():
    def global_draws(rng, count=5, scale=1.0):
        assert isinstance(scale, float)
        return [random.random() + np.random.random() + rng.random() for _ in range(count)]

    plain = run(global_draws, threads=1)
    wordy = run(global_draws, out="wordy", scenarios=[{"count": 5.0, "scale": 2}], threads=2)
    assert plain.runs["total"].to_list() == wordy.runs["total"].to_list()


def test_the_metric_that_is_written_first_is_the_primary_one():
    study = gs.Study(numbers, chosen, maximize="value", minimize="total")
    results = gs.run({"study": study}, {"first": lambda _: 0, "least": least}, "out")
    assert results.compare()["verdict"].to_list() == ["worse"]


@pytest.mark.parametrize("can_be_pickled", [True, False])
def test_neither_an_algorithm_nor_a_scoring_can_spoil_the_instance(can_be_pickled):
    def generate(rng, scale=1):
        return {"numbers": list(rng.random(5)), "extra": None if can_be_pickled else lambda: 0}

    def score(instance, plan):
        return {"value": instance["numbers"].pop(), "total": plan}

    def vandal(instance):
        count = len(instance["numbers"])
        instance["numbers"].clear()
        return count

    results = run(generate, score, {"one": vandal, "two": lambda it: vandal(it)})
    assert set(results.runs["total"]) == {5}
    assert np.array_equal(*[column(results, "value", algorithm=it) for it in ("one", "two")])


def test_an_algorithms_failures_are_rows():
    custom = {
        "least": least,
        "invalid": lambda _: 9,
        "none": lambda _: None,
        "raises": lambda _: 1 / 0,
    }
    runs = run(custom=custom, instances=2).runs
    rows = {row["algorithm"]: row for row in runs.iter_rows(named=True)}
    statuses = [row["status"] for row in rows.values()]
    assert statuses == ["ok", "invalid-plan", "invalid-plan", "exception"]
    assert rows["invalid"]["message"].startswith("there is no number 9 (test_own_study.py, line")


@pytest.mark.parametrize(
    ("functions", "cause"),
    [
        ({"generate": lambda: 1}, "`generate` must take `rng` first"),
        ({"generate": lambda scale=1: 1}, "`generate` must take `rng` first"),
        ({"generate": lambda rng: 1}, "the treatment `scale` is not a keyword"),
        ({"generate": lambda rng, scale=1, seed=2: 1}, "`generate` cannot take `seed`"),
        ({"generate": lambda rng, scale=1, total=2: 1}, "the name `total` is taken"),
        ({"generate": lambda rng, scale: 1}, "(?s)`generate` failed.*missing.*scale"),
        ({"generate": lambda rng, scale=1: int("x")}, "(?s)instance 0.*`generate` failed.*'x'"),
        ({"generate": lambda rng, scale=1: None}, "(?s)`generate` failed.*returned None"),
        ({"score": lambda plan: 1}, r"`score` must take \(instance, plan\)"),
        ({"score": lambda *_: {}["key"]}, "(?s)`score` failed.*KeyError: 'key'"),
        ({"score": lambda *_: {"value": 1}}, "`score` failed: `total` is missing"),
        ({"score": lambda *_: {"value": np.nan, "total": 1}}, "`score` failed.*`value`.*NaN"),
        ({"score": lambda *_: {"value": 1, "total": None}}, "`score` failed.*`total`.*None"),
        ({"score": lambda *_: 3}, "`score` failed: expected a dict, not 3"),
        ({"custom": {"mine": lambda: 0}}, r"(?s)`mine`.*must take \(instance\)"),
        ({"scenarios": [{"cuont": 3}]}, "did you mean `count`"),
    ],
)
def test_a_fault_of_the_study_is_an_error_that_names_the_function(functions, cause):
    with pytest.raises((ValueError, gs.Error), match=cause):
        run(**functions)


def test_an_error_loses_no_finished_row(monkeypatch, capfd):
    def generate(rng, count=5, scale=1):
        import os

        assert count == 5 or "MENDED" in os.environ
        return list(rng.random(count))

    with pytest.raises(gs.Error, match="AssertionError"):
        run(generate, scenarios=[{"count": [5, 6]}], threads=1)
    monkeypatch.setenv("MENDED", "1")
    assert run(generate, scenarios=[{"count": [5, 6]}]).runs.height == 80
    assert "reusing 40," in capfd.readouterr().err


def test_a_change_that_no_hash_shows_is_found_in_the_reused_rows(monkeypatch):
    def score(instance, plan):
        import os

        return {"value": float(os.environ["VALUE"]), "total": 1}

    for value in (1, 2):
        monkeypatch.setenv("VALUE", str(value))
        assert set(run(score=score).runs["value"]) == {value}
    assert "in memory" in " ".join(gs.load("out").verify(trust=True).left_out)


def test_the_starter_has_every_command():
    command("init bins.toml --study")
    command("run bins.toml --instances 20 --shard 1/2 --out out")
    assert "reusing 120," in command("run bins.toml --instances 20 --out out")
    assert "better" in gs.load("out").compare().filter(algorithm="best-fit(sort=true)")["verdict"]
    assert "bins study" in pathlib.Path(gs.load("out").report().path).read_text()
    assert gs.load("out").verify(trust=True).checked > 0
    assert "best-fit" in command("replay out --worst best-fit --trust")
    assert "submit.sh" in command("slurm bins.toml --shards 2")
    command("run bins.toml --instances 60 --until-settled --out settled")
    assert "sort=true" in command(
        "tune bins.toml -a best-fit(sort=[false,true]) --runs 60 --instances 20"
    )
    timings = gs.overhead("bins.toml", budget=0.05).filter(algorithm="first-fit")
    assert set(timings["size"]) == {50, 200}

    script = pathlib.Path("bins.py")
    script.write_text(script.read_text() + "\nopen('was-run', 'w')\n")
    assert "would run" in command("verify out")
    assert "--trust" in command("replay out --worst best-fit", succeeds=False)
    assert not pathlib.Path("was-run").exists()
    assert "has changed" in command("verify out --trust", succeeds=False)
    assert "reusing 0," in command("run bins.toml --instances 20 --out out")


def test_an_algorithm_in_another_file_meets_the_studys_own_classes():
    pathlib.Path("colours.py").write_text(
        "import enum, gridsweep\n"
        "class Colour(enum.Enum): RED = 1\n"
        "def score(colour, plan): return {'same': plan == (True, Colour.RED)}\n"
        "study = gridsweep.Study(lambda rng: Colour.RED, score, maximize='same')\n"
    )
    pathlib.Path("mine.py").write_text(
        "from colours import Colour\ndef look(colour): return colour is Colour.RED, Colour.RED\n"
    )
    experiment = {"study": "colours.py:study", "custom": {"look": {"python": "mine.py:look"}}}
    assert set(gs.run(experiment, out="out").runs["same"]) == {1}


def test_the_example_with_deadlines_runs():
    results = gs.run(EXAMPLES / "deadlines.toml", out="out", instances=2)
    assert results.failed_rows == 0
    on_time = [
        column(results, "on_time", algorithm=f"immediate(rule={it})") for it in ("mct", "olb")
    ]
    assert np.all(on_time[0] > on_time[1])
