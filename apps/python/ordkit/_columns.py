"""A table's columns and their names, whether it is a frame or an array."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import check_array

from ._frames import as_column
from ._native import Column

_CELLS_AT_ONCE = 2**18


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns)


def _holds_times_or_text(array: NDArray[Any]) -> bool:
    """As a frame of mixed columns does, once a meta-estimator has made an array of it."""
    kinds = (str, datetime.date, datetime.time, datetime.timedelta, pd.Period)
    if array.dtype.kind != "O":
        return array.dtype.kind in "mM"
    return any(isinstance(cell, kinds) for cell in array.flat)


def frame_or_numbers(X: Any) -> Any:
    """A pandas frame, or else a matrix of floats."""
    if isinstance(X, np.ndarray) and X.ndim == 2 and _holds_times_or_text(X):
        return pd.DataFrame(X)
    if isinstance(X, pd.DataFrame):
        return X
    return check_array(X, dtype=float, ensure_all_finite="allow-nan")


def holds_plain_numbers(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiu" and dtype.isnative


def columns_of(X: Any) -> list[Column]:
    X = frame_or_numbers(X)
    if not isinstance(X, pd.DataFrame):
        return [Column.numbers(column) for column in X.T]
    # Making a Series of each column of numbers would take longer than copying it.
    plain = [j for j, dtype in enumerate(X.dtypes) if holds_plain_numbers(dtype)]
    at_once = 1 + _CELLS_AT_ONCE // (len(X) + 1)
    columns: dict[int, Column] = {}
    for first in range(0, len(plain), at_once):
        places = plain[first : first + at_once]
        cells = X.take(places, axis=1).to_numpy(float)
        columns.update(zip(places, map(Column.numbers, cells.T), strict=True))
    return [columns[j] if j in columns else as_column(X.iloc[:, j]) for j in range(X.shape[1])]


def positional_names(count: int) -> list[str]:
    return [f"x{j}" for j in range(count)]


def names_among(columns: Sequence[str | int] | None, names: list[str]) -> list[str]:
    listed = [columns] if isinstance(columns, str) else columns
    if listed is None:
        return []
    for column in listed:
        if not isinstance(column, str) and not 0 <= column < len(names):
            raise ValueError(f"there is no column {column}: X has {len(names)}")
    return [column if isinstance(column, str) else names[column] for column in listed]


def add_column(columns: list[tuple[str, Column]], name: str, column: Column) -> str:
    """The host takes one frame, so other arrays join it. Gives a name that no column had."""
    taken = {other.strip().casefold() for other, _ in columns}
    while name.strip().casefold() in taken:
        name += "_"
    columns.append((name, column))
    return name
