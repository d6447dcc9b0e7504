import os
import pathlib
import shutil
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import polars as pl
import pytest

import gridsweep as gs


def rows_of(results, algorithm):
    rows = results.runs.filter(pl.col("algorithm") == algorithm)
    return rows.drop("algorithm", "elapsed_ns")


def test_results_give_tables_verdicts_and_a_report(small):
    results = gs.run(small, out="out")
    assert results.runs.height == 24 and results.curves is None
    assert results.summary.filter(metric="makespan")["count"].to_list() == [12, 12]
    verdicts = gs.load("out").compare(baseline="olb")
    assert verdicts.select("algorithm", "verdict").rows() == [("min-min", "better")]
    assert results.compare(overall=True)["verdict"].to_list() == ["worse"]
    assert results.ranking()["algorithm"].to_list() == ["min-min", "olb"]
    assert "min-min" in results._repr_html_() and "min-min" in results.findings()[0]
    assert "min-min" in pathlib.Path(results.report()).read_text(encoding="utf-8")
    assert results.verify() == (24, 0, [])


def test_a_figure_and_a_table_take_the_keys_of_a_paper(small):
    first = gs.run(small, out="first")
    second = gs.run(small | {"scenarios": [{"tasks": 80, "machines": 4}]}, out="second")
    figure = first.figure("trend", results=second, x="tasks", names={"olb": "Ours & α"})
    assert "Ours &amp; α" in figure._repr_html_()
    with pytest.raises(ValueError, match="takes a folder"):
        figure.save("trend.png")
    figure.save("figures")
    assert pl.read_csv("figures/trend.csv")["tasks"].unique().sort().to_list() == [40, 80]
    assert b"\\toprule" in first.table(kind="values", name="mine").files["mine.tex"]
    with pytest.raises(ValueError, match="did you mean `trend`"):
        first.figure("trnd")


def test_the_package_and_its_command_share_their_rows(command):
    command("run", "braun", "--instances", "2", "--out", "out")
    parts = gs.load("out").provenance["parts"]
    assert gs.run("braun", out="out", instances=2).provenance["parts"] == parts


def test_results_never_show_a_later_runs_rows(small):
    first = gs.run(small, out="out")
    gs.run(small | {"seed": 2}, out="out")
    with pytest.raises(gs.Error, match="a later run has replaced"):
        first.runs.head()


def test_a_bad_experiment_names_its_key(small):
    with pytest.raises(ValueError, match="unknown key `sead`; did you mean `seed`"):
        gs.run(small | {"sead": 2})


def test_a_closure_runs_on_our_kernels_and_is_recomputed_when_what_it_captures_changes(
    small, capsys
):
    def following(algorithm):
        return lambda etc: gs.mapping.solve(etc, algorithm).assignment

    results = gs.run(small, {"mine": following("min-min")})
    assert rows_of(results, "mine").equals(rows_of(results, "min-min"))
    capsys.readouterr()
    gs.run(small, {"mine": following("min-min")})
    assert "computing 0" in capsys.readouterr().err
    results = gs.run(small, {"mine": following("olb")})
    assert "computing 12" in capsys.readouterr().err
    assert rows_of(results, "mine").equals(rows_of(results, "olb"))
    assert "`mine` was given in memory" in results.verify(trust=True).left_out[0]


def test_a_functions_failures_are_rows(small):
    def broken(etc):
        raise ZeroDivisionError("a slip")

    results = gs.run(small, {"broken": broken, "short": lambda etc: [0]}, instances=2)
    assert results.failed_rows == 4
    assert "a slip" in rows_of(results, "broken")["message"][0]
    assert rows_of(results, "short")["status"].to_list() == ["invalid-plan"] * 2


def test_a_function_that_hangs_times_out(small):
    results = gs.run(small, {"hung": lambda etc: time.sleep(1000)}, instances=1, timeout=0.2)
    assert rows_of(results, "hung")["status"].to_list() == ["timeout"]


def test_a_queue_order_in_python_solves_one_instance():
    instance = gs.grid.generate(job_count=200, load=1.2)
    custom = {"mine": lambda jobs, now: jobs["estimate"]}
    mine = gs.grid.solve(instance, "easy(order=mine)", custom=custom)
    assert mine.metrics == gs.grid.solve(instance, "easy(order=shortest)").metrics
    assert mine.metrics != gs.grid.solve(instance, "easy").metrics


@pytest.mark.parametrize(
    "endless",
    [
        lambda small: gs.run(small, out="out", instances=10**9),
        lambda small: gs.run(small, {"hung": lambda etc: time.sleep(1000)}, "out", timeout=1000),
        lambda small: gs.mapping.solve(gs.mapping.generate(), "tabu(seconds=1000)"),
        lambda small: gs.mapping.solve(gs.mapping.generate(tasks=2**19, machines=8), "max-min"),
        lambda small: gs.grid.solve(gs.grid.generate(job_count=10**6, load=2), "conservative"),
        lambda small: gs.share.solve(
            gs.share.generate(clients=1000, picks=2**24, churn=1), "tijdeman"
        ),
        lambda small: gs.run(
            {
                "study": "share",
                "algorithms": ["tijdeman"],
                "scenarios": [{"picks": 2**31, "churn": 1}],
            }
        ),
    ],
)
def test_ctrl_c_stops_work_that_has_released_the_gil(endless, small):
    # A shell starts a job in the background with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread could not run if the work held the GIL.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless(small)
    # No thread is left computing. A busy machine could only make this time shorter.
    before = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - before < 0.25
    assert gs.run(small, out="out").failed_rows == 0


def test_an_upgraded_package_reuses_no_row(small):
    parts = gs.run(small, out="out").provenance["parts"]
    shutil.copytree(pathlib.Path(gs.__file__).parent, "gridsweep")
    with open(pathlib.Path("gridsweep", pathlib.Path(gs._native.__file__).name), "ab") as module:
        module.write(b"another build")
    script = f"import gridsweep; gridsweep.run({small!r}, out='out')"
    words = [sys.executable, "-c", script]
    said = subprocess.run(words, check=True, capture_output=True, text=True).stderr
    assert "reusing 0" in said and "the program has changed" in said
    assert set(parts).isdisjoint(gs.load("out").provenance["parts"])


def test_slurms_jobs_run_a_pinned_copy(command):
    command("slurm", "braun", "--instances", "2", "--shards", "2", "--out", "out")
    for shard in "01":
        environment = os.environ | {"SLURM_ARRAY_TASK_ID": shard}
        subprocess.run(["sh", "out/slurm/array.sbatch"], check=True, env=environment)
    subprocess.run(["sh", "out/slurm/assemble.sbatch"], check=True)
    assert "computing 0" in command("run", "braun", "--instances", "2", "--out", "out").stderr


def test_overhead_gives_a_time_for_each_size(small):
    experiment = small | {"algorithms": ["olb"], "scenarios": [{"tasks": np.array([16, 32])}]}
    timings = gs.overhead(experiment, budget=0.1)
    assert timings.filter(algorithm="olb")["size"].to_list() == [16, 32]


def test_a_run_until_settled_stops_early(small):
    results = gs.run(small, instances=1000, until_settled=True)
    assert results.runs.height < 400
    assert results.compare()["verdict"].to_list() == ["worse"]


def test_tune_finds_a_functions_best_parameter(small):
    def weighted(etc, weight=0.0):
        loads = np.zeros(etc.shape[1])
        for times in etc:
            machine = (loads + weight * times).argmin()
            loads[machine] += times[machine]
            yield machine

    custom = {"mine": lambda etc, weight=0.0: list(weighted(etc, weight))}
    tuned = gs.tune(small, "mine(weight=0.0..4.0)", custom, runs=300, instances=40)
    assert tuned.best.startswith("mine(weight=") and tuned.parameters["weight"] > 0.5
    assert tuned.gain > 0 and "better" in tuned.verdicts["verdict"]
    assert tuned.trials.height <= 300


def test_conditions_are_compared_across_a_treatment():
    scenario = {"job_count": 200, "load": [0.5, 0.9]}
    results = gs.run(
        {"study": "grid", "algorithms": ["easy"], "scenarios": [scenario]}, instances=20
    )
    rows = results.compare(across="load").select("algorithm", "load", "baseline", "verdict")
    assert rows.rows() == [("easy", 0.9, 0.5, "worse")]
    assert results.compare(0.9, across="load")["verdict"].to_list() == ["better"]
    assert "worse for easy" in results.findings(across="load")[0]
    assert (results.report(across="load").path.parent / "tables/across-load.csv").exists()
    assert b"better" in results.table("tests", across="load", baseline=0.9).files["tests.csv"]
