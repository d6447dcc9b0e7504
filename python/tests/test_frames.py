"""A DataFrame gives the result of its CSV file."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import gridsweep as gs

readers = pytest.mark.parametrize("read", [pl.read_csv, pd.read_csv])


def saved(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


@readers
def test_a_column_of_ids_is_no_machine(read, tmp_path):
    file = saved(tmp_path, "times.csv", "task,m1,m2\n1,40,50\n2,10,90\n3,20,40\n4,60,75\n")
    assert gs.mapping.solve(read(file), "min-min").metrics["makespan"] == 90
    assert np.array_equal(gs.mapping.Problem(read(file)).etc, gs.mapping.read(file))


@readers
def test_a_doubt_is_settled_by_the_keywords_for_files(read, tmp_path):
    frame = read(saved(tmp_path, "times.csv", "run_no,A,B\n70,4,5\n12,1,9\n"))
    with pytest.raises(ValueError, match="name_columns"):
        gs.mapping.solve(frame, "min-min")
    assert gs.mapping.read(frame, name_columns=1).tolist() == [[4, 5], [1, 9]]


def test_a_frame_of_an_array_is_that_array():
    for machines in (1, 2, 3, 16):
        etc = gs.mapping.generate(tasks=20, machines=machines)
        for frame in (pd.DataFrame(etc), pl.DataFrame(etc, orient="row")):
            assert np.array_equal(gs.mapping.Problem(frame).etc, etc)
    named = pd.DataFrame({"Task1": [4, 2], "Task2": [1, 7]}, index=["VM1", "VM2"])
    assert gs.mapping.Problem(named).etc.tolist() == [[4, 2], [1, 7]]


@readers
def test_jobs_and_resources_follow_the_rules_of_files(read, tmp_path):
    jobs = saved(tmp_path, "jobs.csv", "name,Length (MI)\na,100\nb,300\n")
    resources = saved(tmp_path, "resources.csv", "mips,price_per_s\n10,1\n20,2\n")
    from_frames = gs.grouping.solve(gs.grouping.from_arrays(read(jobs), read(resources)), "gbjs")
    from_files = gs.grouping.solve(gs.grouping.read(jobs, resources), "gbjs")
    assert from_frames.jobs.equals(from_files.jobs)
    free = read(saved(tmp_path, "free.csv", "mips,price_per_s\n10,\n20,2\n"))
    with pytest.raises(ValueError, match="line 2: `price_per_s` is empty"):
        gs.grouping.from_arrays(read(jobs), free)


def test_no_label_becomes_a_row_and_no_row_a_comment():
    levels = pd.MultiIndex.from_tuples([("time", 1), ("time", 2)])
    times = [[17, 42], [93, 25]]
    assert gs.mapping.read(pd.DataFrame(times, columns=levels)).tolist() == times
    frame = pl.DataFrame({"task": ["# 1", "b"], "x": [17, 93], "y": [42, 25]})
    assert gs.mapping.read(frame).tolist() == times
    lengths = pl.DataFrame({"length_mi": [6], "tags": [["a", "b"]]})
    assert gs.mapping.read(lengths=lengths, machines={"mips": [1, 2]}).tolist() == [[6, 3]]


def test_an_instances_own_arrays_make_it_again():
    instance = gs.grouping.from_arrays({"length_mi": [0.1, 3]}, {"mips": [10]})
    again = gs.grouping.from_arrays(instance.jobs, instance.resources)
    assert again.resources["memory_mb"].tolist() == [np.inf]
    assert again.jobs["length_mi"].tolist() == [0.1, 3]


@readers
def test_a_trace_may_name_its_users_and_has_whole_widths(read, tmp_path):
    text = "submit,run,width,user\n0,50,4,ann\n0,30,4,bob\n"
    instance = gs.grid.from_arrays(read(saved(tmp_path, "a.csv", text)), processors=4)
    assert instance.jobs["user"].tolist() == [0, 1]
    halves = read(saved(tmp_path, "b.csv", text.replace(",4,bob", ",1.5,bob")))
    with pytest.raises(ValueError, match=r"line 3: its width is 1\.5"):
        gs.grid.from_arrays(halves, processors=4)


def test_each_file_may_be_a_sheet_of_one_workbook(tmp_path):
    book = tmp_path / "study.xlsx"
    with xlsxwriter.Workbook(book) as workbook:
        workbook.add_worksheet("Jobs").write_column("A1", ["length_mi", 100, 300])
        workbook.add_worksheet("Pool").write_column("A1", ["mips", 10])
    with pytest.raises(ValueError, match="`Jobs`, `Pool`; give --sheet resources=NAME"):
        gs.grouping.read(book, book)
    instance = gs.grouping.read(book, book, sheet="jobs, resources=Pool")
    assert instance.resources["mips"].tolist() == [10]
    assert gs.mapping.read(lengths=book, speeds="10", sheet="Jobs").tolist() == [[10], [30]]
    with pytest.raises(ValueError, match="no sheet `Job`, only `Jobs`, `Pool`"):
        gs.mapping.read(book, sheet="Job")
