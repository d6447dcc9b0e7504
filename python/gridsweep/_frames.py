"""Users' DataFrames as CSV, so that the rules for files are the only rules for tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def is_table(value: object) -> bool:
    """Whether it has named columns, as a DataFrame, an Arrow table or a dict of arrays has."""
    if isinstance(value, np.ndarray):
        return value.dtype.names is not None
    return isinstance(value, Mapping) or hasattr(value, "columns")


def to_csv(name: str, table: Any) -> bytes:
    """The table with a heading. An error calls it `name`."""
    if not is_table(table):
        raise TypeError(f"`{name}` must be a DataFrame or a dict of arrays, not {table!r:.80}")
    if hasattr(table, "to_csv"):
        # pandas gives every frame an index. One that was never named and holds integers is no data.
        has_index = any(table.index.names) or table.index.dtype.kind not in "iu"
        if table.columns.nlevels > 1:
            # A second line of labels would pass for a row. Levels that never vary say nothing.
            levels = [it for it in zip(*table.columns, strict=True) if len(set(it)) > 1]
            labels = [" ".join(map(str, parts)) for parts in zip(*levels, strict=True)]
            table = table.set_axis(labels or table.columns.get_level_values(-1), axis="columns")
        return str(table.to_csv(index=has_index)).encode()

    import polars as pl

    try:
        if isinstance(table, Mapping):
            table = {str(key): _column(f"`{key}`", values) for key, values in table.items()}
        frame = pl.DataFrame(table, strict=False)
        # CSV has no lists, and no rule reads one.
        return frame.select(~pl.selectors.nested()).write_csv().encode()
    except (pl.exceptions.PolarsError, TypeError, ValueError) as error:
        raise ValueError(f"`{name}` is not a table: {error}") from None


def _column(name: str, values: Any) -> Any:
    # NumPy would drop the mask without a word.
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked cells; fill them first")
    array = np.asarray(values)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, and has the shape {array.shape}")
    if array.dtype.kind == "O":
        return [None if value is None else str(value) for value in array]
    return array.astype(np.float64) if array.dtype.kind in "bf" else array
