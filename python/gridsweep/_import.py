"""Results from another program."""

import os
import pathlib
from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict, Unpack

from gridsweep import _native
from gridsweep._engine import ENGINE, Listener, Path
from gridsweep._results import Results, load

Names = str | Iterable[str] | None


class Metrics(TypedDict, total=False):
    """The keywords that name metrics. They are gathered, since only then is their order known."""

    minimize: Names
    maximize: Names


class Imported(NamedTuple):
    """A table and what its columns mean, as the native module takes them."""

    path: Path
    csv: bytes | None
    sheet: str | None
    algorithm: str | None
    instance: str
    scenario: list[str]
    independent: list[str]
    metrics: list[tuple[str, bool]]
    baseline: str | None


def from_frame(
    frame: Any,
    out: Path | None = None,
    *,
    instance: str,
    algorithm: str | None = None,
    scenario: Names = None,
    independent: Names = None,
    baseline: str | None = None,
    sheet: str | None = None,
    quiet: bool = False,
    **metrics: Unpack[Metrics],
) -> Results:
    """Makes a results folder of another program's table, as `gridsweep import` does.

    Args:
        frame: A DataFrame or a dict of arrays; or the path of a CSV file, a workbook or Parquet.
        out: The results folder. The default is `results/imported`, or for a file `results/NAME`.
        instance: The column that tells instances apart. Rows with one value of it are a pair.
        algorithm: The column of algorithms' names. Without it, each column of numbers is an
            algorithm, and `minimize` or `maximize` only names the metric.
        scenario: The columns that tell scenarios apart.
        independent: Those of `scenario` whose values each have instances of their own, even where
            `instance` repeats.
        baseline: The algorithm that the others are compared with. The default is the first.
        sheet: The sheet of a workbook to read.
        quiet: Whether to leave out the notes on standard error.
        minimize: The metrics where lower is better.
        maximize: The metrics where higher is better. The first metric written is the primary one.

    Several columns are a list, or one text with commas. A missing row or an empty cell raises
    nothing. It is a failed row, and `Results.failed_rows` counts those.
    """
    named: list[tuple[str, bool]] = []
    for keyword, names in metrics.items():
        if keyword not in ("minimize", "maximize"):
            raise TypeError(f"from_frame() got an unexpected keyword argument {keyword!r}")
        named += [(name, keyword == "maximize") for name in _listed(names)]

    path: Path = "frame"
    csv = None
    if isinstance(frame, str | os.PathLike):
        path = frame
        out = out or pathlib.Path("results", pathlib.Path(frame).stem)
    elif sheet is not None:
        raise ValueError("`sheet` goes with the path of a workbook, not with a DataFrame")
    else:
        # That module imports NumPy, which the `gridsweep` command should not have to wait for.
        from gridsweep._frames import to_csv

        _refuse_pivot_of_metrics(frame)
        csv = to_csv("frame", frame)
        out = out or "results/imported"

    imported = Imported(
        path,
        csv,
        sheet,
        algorithm=None if algorithm is None else str(algorithm),
        instance=str(instance),
        scenario=_listed(scenario),
        independent=_listed(independent),
        metrics=named,
        baseline=None if baseline is None else str(baseline),
    )
    with Listener(quiet) as listener:
        _native.import_table(ENGINE, imported, out, listener)
    return load(out)


def _refuse_pivot_of_metrics(frame: Any) -> None:
    """Each column of a wide table is an algorithm, so its labels may vary in only one level."""
    labels = getattr(frame, "columns", ())
    of_values = [it for it in labels if isinstance(it, tuple) and "" not in it]
    if sum(len(set(level)) > 1 for level in zip(*of_values, strict=True)) > 1:
        raise ValueError(
            "the columns differ in several levels, such as metric and algorithm; give the table "
            "with a row for each run, and name its column of algorithms as `algorithm`"
        )


def _listed(names: Any) -> list[str]:
    if names is None:
        return []
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return [str(name) for name in names]
