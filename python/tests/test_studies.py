import pathlib

import numpy as np
import polars as pl
import pytest

import gridsweep as gs


@pytest.mark.parametrize(
    ("study", "algorithm", "keys"),
    [
        ("share", "lottery", {"clients": 6, "churn": 0.01}),
        ("grouping", "balanced", {"jobs": 30, "resources": 3}),
        ("grid", "easy", {"job_count": 80, "outage_rate": 2}),
    ],
)
def test_one_instance_gives_the_sweeps_row(study, algorithm, keys):
    experiment = {"study": study, "seed": 5, "algorithms": [algorithm], "scenarios": [keys]}
    row = gs.run(experiment, instances=3).runs.row(2, named=True)
    module = getattr(gs, study)
    metrics = module.solve(module.generate(seed=5, instance=2, **keys), algorithm).metrics
    assert metrics == {name: row[name] for name in metrics}


def test_share_takes_weights_from_an_array_or_a_file():
    assert gs.share.solve(np.array([3.0, 2.0, 1.0]), "stride").order.tolist() == [0, 1, 0, 0, 1, 2]
    pathlib.Path("weights.txt").write_text("3\n2\n1\n")
    assert gs.share.read("weights.txt").weights.tolist() == [3, 2, 1]
    with pytest.raises(ValueError, match="client 1"):
        gs.share.solve([3, 0], "stride")


def test_grouping_reads_files_and_says_where_each_job_went():
    pathlib.Path("jobs.csv").write_text("length_mi\n100\n300\n")
    pathlib.Path("resources.csv").write_text("mips\n10\n")
    instance = gs.grouping.read("jobs.csv", "resources.csv", dispatch_overhead=0)
    assert instance.jobs["length_mi"].tolist() == [100, 300]
    result = gs.grouping.solve(instance, "ungrouped")
    assert result.metrics["makespan"] == 40
    assert result.jobs["end_s"].to_list() == [10, 40]


def test_grid_reads_a_trace_and_says_when_each_job_ran():
    job = "{} 0 0 {} 4 -1 -1 4 100 -1 1 1 1 -1 1 -1 -1 -1\n"
    pathlib.Path("jobs.swf").write_text(job.format(1, 50) + job.format(2, 30))
    instance = gs.grid.read("jobs.swf", processors=4)
    assert instance.jobs["run"].tolist() == [50, 30]
    assert gs.grid.solve(instance, "fcfs").jobs["end"].to_list() == [50, 80]


def test_jobs_may_come_as_arrays():
    instance = gs.grouping.from_arrays(
        {"length_mi": [100, 300]}, {"mips": [10]}, dispatch_overhead=0
    )
    assert gs.grouping.solve(instance, "ungrouped").metrics["makespan"] == 40
    jobs = pl.DataFrame({"submit": [0, 0], "run": [50, 30], "width": [4, 4]})
    instance = gs.grid.from_arrays(jobs, processors=4)
    assert gs.grid.solve(instance, "fcfs").metrics["makespan"] == 80
    with pytest.raises(ValueError, match="jobs: line 1: the column `run` is missing"):
        gs.grid.from_arrays(jobs.rename({"run": "length"}), processors=4)
    with pytest.raises(ValueError, match="resources: line 2: `mips` is `NaN`"):
        gs.grouping.from_arrays({"length_mi": [1]}, {"mips": [np.nan]})


def test_an_instance_of_another_study_is_refused():
    with pytest.raises(TypeError, match="of the grid study"):
        gs.grid.solve(gs.share.generate(), "easy")


def test_a_class_in_place_of_a_name_is_pointed_to_custom():
    with pytest.raises(TypeError, match="custom="):
        gs.grid.solve(gs.grid.generate(), dict)


def test_the_catalog_has_each_studys_algorithms():
    assert "min-min" in gs.catalog("mapping")["name"]
    assert "braun" in gs.catalog()["name"]


def test_a_function_can_be_a_parameter_from_another_study():
    def soonest(etc, ready):
        loads = ready.copy()
        plan = []
        for times in etc:
            plan.append((loads + times).argmin())
            loads[plan[-1]] += times[plan[-1]]
        return plan

    scenario = {"job_count": 100, "sites": 3, "software_share": 0.3}
    instance = gs.grid.generate(**scenario)
    expected = gs.grid.solve(instance, "batch(by=mct)").metrics
    assert gs.grid.solve(instance, "batch(by=mine)", custom={"mine": soonest}).metrics == expected
    experiment = {
        "study": "grid",
        "instances": 1,
        "algorithms": ["batch(by=mine)"],
        "scenarios": [scenario],
    }
    runs = gs.run(experiment, custom={"mine": soonest}).runs
    assert runs["mean_wait"].to_list() == [expected["mean_wait"]]
    with pytest.raises(gs.Error, match="cannot run there"):
        gs.grid.solve(instance, "batch(by=mine)", custom={"mine": lambda etc: [0] * len(etc)})
