"""Reading results."""

import html
import json
import os
import pathlib
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from gridsweep import _native, _tables
from gridsweep._engine import ENGINE, Listener, Path, to_json, whole

if TYPE_CHECKING:
    from polars import DataFrame


class Verification(NamedTuple):
    """What came of recomputing a sample of rows."""

    checked: int
    """How many rows were recomputed."""
    mismatches: int
    """How many of those differ from the table."""
    left_out: list[str]
    """What could not be recomputed, each with the reason."""


class Report:
    """A report's page. It can be used as a path, and shows itself in a notebook."""

    def __init__(self, path: pathlib.Path) -> None:
        self.path = path

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str:
        page = html.escape(self.path.read_text(encoding="utf-8"))
        style = "width: 100%; height: 50em; border: 0; background: white"
        return f'<iframe sandbox srcdoc="{page}" style="{style}"></iframe>'


class Exhibit:
    """A figure or a table for a paper. It shows itself in a notebook."""

    def __init__(self, native: _native.Made) -> None:
        self._native = native

    @property
    def files(self) -> dict[str, bytes]:
        """Each of its files by name, such as `trend.pdf` or `values.tex`."""
        return self._native.files()

    def save(self, folder: Path = ".") -> None:
        """Writes its files into a folder."""
        if pathlib.Path(folder).suffix in {".pdf", ".svg", ".png", ".tex", ".csv"}:
            raise ValueError(f"`save` takes a folder, and writes {', '.join(self.files)} there")
        self._native.save(folder)

    def __repr__(self) -> str:
        return f"<Exhibit of {', '.join(self.files)}>"

    def _repr_html_(self) -> str:
        return self._native.html()


class Results:
    """A finished results folder. `run` and `load` give one.

    Each method that judges takes the same three keywords: the `baseline` algorithm, the `metric`,
    and the margin within which a difference is `negligible`. Their defaults are the experiment's.
    With `across`, the name of a treatment, each algorithm is compared with itself across that
    key's values, and the `baseline` is one of those.
    """

    def __init__(self, folder: Path) -> None:
        self._native = _native.Results(ENGINE, folder)

    @property
    def folder(self) -> pathlib.Path:
        """Where they are."""
        return self._native.folder

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """All that is known of how they were made."""
        return dict(json.loads(self._native.provenance))

    @property
    def failed_rows(self) -> int:
        """How many rows have a failure for their `status`."""
        return int(self.provenance["failed_rows"])

    @cached_property
    def runs(self) -> "DataFrame":
        """A row for each scenario, algorithm and instance."""
        return self._read("runs.parquet")

    @cached_property
    def summary(self) -> "DataFrame":
        """A row for each scenario, algorithm and metric."""
        return self._read("summary.parquet")

    @cached_property
    def curves(self) -> "DataFrame | None":
        """The searches' best values against their effort, if there are searches."""
        name = "curves.parquet"
        return self._read(name) if name in self.provenance["tables"] else None

    def compare(
        self,
        baseline: str | float | None = None,
        metric: str | None = None,
        negligible: float | None = None,
        *,
        overall: bool = False,
        across: str | None = None,
    ) -> "DataFrame":
        """Each algorithm's verdict against the baseline: in each scenario, or `overall`."""
        asked = _asked(baseline, metric, negligible)
        if across is None:
            return _tables.frame(self._native.compare(asked, overall))
        if overall:
            raise ValueError("`across` gives a row for each scenario, so it takes no `overall`")
        table, _ = self._native.compare_across(asked, across)
        return _tables.frame(table)

    def ranking(
        self,
        baseline: str | None = None,
        metric: str | None = None,
        negligible: float | None = None,
    ) -> "DataFrame":
        """The algorithms from the best, as the `run` command prints them."""
        _, table = self._native.ranking(_asked(baseline, metric, negligible))
        return _tables.frame(table)

    def findings(
        self,
        baseline: str | float | None = None,
        metric: str | None = None,
        negligible: float | None = None,
        *,
        across: str | None = None,
    ) -> list[str]:
        """What the verdicts come to, in sentences."""
        asked = _asked(baseline, metric, negligible)
        if across is None:
            return self._native.findings(asked)
        _, findings = self._native.compare_across(asked, across)
        return findings

    def report(
        self,
        baseline: str | float | None = None,
        metric: str | None = None,
        negligible: float | None = None,
        *,
        across: str | None = None,
        out: Path | None = None,
    ) -> Report:
        """Writes a page of findings, with figures and LaTeX tables, into `report/` or `out`."""
        asked = _asked(baseline, metric, negligible)
        with Listener() as listener:
            return Report(self._native.report(asked, across, out, listener))

    def figure(self, kind: str, *, results: "Others" = (), **keys: object) -> Exhibit:
        """One figure, with the keys of a `[[figure]]` and those at the top of a `paper.toml`.

        `results` are more results to draw on, beside these.
        """
        return Exhibit(self._native.figure(to_json({"kind": kind, **keys}), _folders(results)))

    def table(self, kind: str, *, results: "Others" = (), **keys: object) -> Exhibit:
        """One LaTeX table, with the keys of a `[[table]]`. It is otherwise like `figure`."""
        return Exhibit(self._native.table(to_json({"kind": kind, **keys}), _folders(results)))

    def verify(
        self, sample: int = 200, *, inputs: Path | None = None, trust: bool = False
    ) -> Verification:
        """Recomputes a sample of rows, and compares them bit for bit.

        The functions and commands that the results name are run only with `trust`.
        """
        return Verification(*self._native.verify(whole("sample", sample, least=1), inputs, trust))

    def __repr__(self) -> str:
        design = self.provenance["experiment"]
        counts = f"{len(design['algorithms'])} algorithms, {len(design['scenarios'])} scenarios"
        return f"<Results of the {design['study']} study in {self.folder}: {counts}>"

    def _repr_html_(self) -> str:
        import polars

        caption, table = self._native.ranking(_asked(None, None, None))
        with polars.Config(tbl_rows=50, tbl_hide_dataframe_shape=True, fmt_str_lengths=200):
            ranking = _tables.frame(table)._repr_html_()
        return f"<p>{html.escape(caption)}</p>{ranking}"

    def _read(self, name: str) -> "DataFrame":
        self._native.check()
        return _tables.from_parquet(self.folder / name)


Others = Results | Path | Sequence[Results | Path]


def _folders(others: Others) -> list[Path]:
    several = [others] if isinstance(others, Results | str | os.PathLike) else others
    return [other.folder if isinstance(other, Results) else other for other in several]


def load(folder: Path) -> Results:
    """Opens a results folder, and checks its tables against their hashes. It runs nobody's code."""
    return Results(folder)


def _asked(baseline: object, metric: str | None, negligible: float | None) -> "_native.Asked":
    written = None if baseline is None else str(baseline)
    return {"baseline": written, "metric": metric, "negligible": negligible}
