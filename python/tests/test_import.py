import pandas as pd
import polars as pl
import pytest

import gridsweep as gs

LONG = {
    "method": ["ours", "theirs"] * 3,
    "seed": [7, 7, 8, 8, 9, 9],
    "time": [1.0, 2.0, 0.1 + 0.2, 4.0, 5.0, 6.0],
    "rate": [6.0, 5.0, 4.0, 3.0, 2.0, 1.0],
}
COLUMNS = {"algorithm": "method", "instance": "seed", "quiet": True}


def test_runs_give_the_same_verdicts_again(small):
    small["scenarios"] = [{"tasks": [20, 40], "machines": 4}]
    results = gs.run(small, quiet=True)
    imported = gs.from_frame(
        results.runs,
        algorithm="algorithm",
        instance="instance",
        scenario="scenario",
        independent="scenario",
        minimize="makespan, flowtime",
    )
    assert imported.compare().equals(results.compare())
    asked = {"metric": "flowtime", "overall": True}
    assert imported.compare(**asked).equals(results.compare(**asked))
    assert imported.verify().checked == 0


def test_frames_and_files_give_the_same_rows():
    frame = pl.DataFrame(LONG)
    frame.write_csv("runs.csv")
    narrow = {"method": pl.Categorical, "seed": pl.UInt32, "rate": pl.Float32}
    frame.cast(narrow).with_columns(day=pl.date(2020, 1, 1)).write_parquet("runs.parquet")
    pandas = pd.DataFrame(LONG)
    expected = gs.from_frame(LONG, minimize=["time", "rate"], **COLUMNS).runs
    assert expected["time"].to_list() == [1.0, 0.1 + 0.2, 5.0, 2.0, 4.0, 6.0]
    for table in [frame, pandas, pandas.set_index(["seed", "method"]), "runs.csv", "runs.parquet"]:
        assert gs.from_frame(table, minimize=["time", "rate"], **COLUMNS).runs.equals(expected)


def test_a_sheet_of_a_workbook_is_read():
    with pd.ExcelWriter("runs.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"other": [1]}).to_excel(book, sheet_name="First")
        pd.DataFrame(LONG).to_excel(book, sheet_name="Runs", startrow=2)
    with pytest.raises(ValueError, match="several sheets"):
        gs.from_frame("runs.xlsx", minimize="rate", **COLUMNS)
    results = gs.from_frame("runs.xlsx", sheet="runs", minimize="rate", **COLUMNS)
    assert results.runs["rate"].to_list() == [6, 4, 2, 5, 3, 1]
    assert results.folder.name == "runs"


def test_the_first_keyword_names_the_primary_metric():
    def primary(**metrics):
        return gs.from_frame(LONG, **metrics, **COLUMNS).compare()["metric"][0]

    assert primary(minimize="time", maximize="rate") == "time"
    assert primary(maximize="rate", minimize="time") == "rate"


def test_a_gap_in_a_pivoted_frame_is_a_failed_row():
    wide = pd.DataFrame(LONG)[:-1].pivot(index="seed", columns="method", values="time")
    results = gs.from_frame(wide, instance="seed", minimize="time")
    assert results.failed_rows == 1
    assert results.compare()["verdict"].to_list() == ["incomplete"]
    assert "elapsed_ns" not in results.ranking().columns


def test_errors_name_the_cause():
    with pytest.raises(ValueError, match="line 4: it repeats line 2"):
        gs.from_frame({**LONG, "seed": [7] * 6}, minimize="time", **COLUMNS)
    with pytest.raises(TypeError, match="minimise"):
        gs.from_frame(LONG, minimise="time", **COLUMNS)


@pytest.mark.parametrize("kind", [pl.Categorical, pl.Enum(sorted(set(LONG["method"])))])
def test_categories_in_parquet_are_text(kind):
    pl.DataFrame(LONG).cast({"method": kind}).write_parquet("runs.parquet")
    results = gs.from_frame("runs.parquet", minimize="time", **COLUMNS)
    assert set(results.runs["algorithm"]) == set(LONG["method"])


@pytest.mark.parametrize("kind", [pl.Date, pl.Float16])
def test_a_parquet_column_that_cannot_be_read_is_named(kind):
    pl.DataFrame(LONG).cast({"seed": kind}).write_parquet("runs.parquet")
    with pytest.raises(ValueError, match="cannot read the column `seed`"):
        gs.from_frame("runs.parquet", minimize="time", **COLUMNS)


def test_a_pivot_of_two_metrics_is_not_read_as_more_algorithms():
    runs = pd.DataFrame(
        {"seed": [0, 0, 1, 1], "rule": list("abab"), "time": [1, 2, 3, 4], "late": [5, 6, 7, 8]}
    )
    wide = runs.pivot(index="seed", columns="rule").reset_index()
    with pytest.raises(ValueError, match="several levels"):
        gs.from_frame(wide, instance="seed", minimize="time")


def test_an_instance_is_the_same_with_a_fraction_of_zero():
    runs = {"seed": ["0", "0.0", "1", "1.0"], "rule": list("abab"), "time": [1, 2, 3, 4]}
    results = gs.from_frame(runs, instance="seed", algorithm="rule", minimize="time")
    assert (len(results.runs), results.failed_rows) == (4, 0)
