"""Users' arrays in the one form that the native module takes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def floats(name: str, values: ArrayLike, dimensions: int) -> Floats:
    """The values as `float64` in C order. An error calls them `name`."""
    array = _numbers(name, values)
    if array.ndim != dimensions:
        wanted = "one dimension" if dimensions == 1 else f"{dimensions} dimensions"
        raise ValueError(f"`{name}` must have {wanted}, and has the shape {array.shape}")
    return _packed(array, np.float64)


def listed(name: str, values: ArrayLike) -> list[float]:
    """The values of an array of one dimension."""
    return list(floats(name, values, dimensions=1).tolist())


def integers(name: str, values: ArrayLike) -> Integers:
    """The values as `int64` in C order. Floats will do if they are whole."""
    array = _numbers(name, values)
    if array.dtype.kind == "f":
        is_whole = (np.abs(array) <= 2.0**53) & (array == np.floor(array))
        if not is_whole.all():
            raise ValueError(f"`{name}` must hold whole numbers, not {array[~is_whole].flat[0]}")
    return _packed(array, np.int64)


def float_columns(table: Mapping[str, Any], names: Iterable[str]) -> dict[str, Floats]:
    """Some columns as floats. They are read-only, since changing a copy would have no effect."""
    arrays = {name: table[name].astype(np.float64) for name in names}
    for array in arrays.values():
        array.flags.writeable = False
    return arrays


def matrix_columns(matrix: Floats) -> dict[str, Floats]:
    """A matrix's columns, under the headings that its file would have."""
    return {f"m{position}": column for position, column in enumerate(matrix.T)}


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    # NumPy would drop the mask without a word.
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        raise ValueError(f"`{name}` has masked cells; fill them first")
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"`{name}` is not an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"`{name}` must hold real numbers, not {array.dtype}")
    return array


def _packed(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    array = np.asarray(array, dtype, order="C")
    return array if array.flags.aligned else array.copy()
