"""From any frame or array to the host's frames."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

from . import _native
from ._interchange import as_pandas
from ._native import Column

Floats = NDArray[np.float64]
_DAY = np.timedelta64(1, "D")


def as_categories(values: Any) -> Column:
    series = pd.Series(as_pandas(values))
    has_declared_order = isinstance(series.dtype, pd.CategoricalDtype)
    try:
        codes, distinct = pd.factorize(series, sort=has_declared_order)
    except TypeError:  # Lists and the like.
        codes, distinct = pd.factorize(series.map(str, na_action="ignore"))
    merged, names = pd.factorize(np.array([str(value) for value in distinct], dtype=object))
    codes = np.append(merged, -1).astype(np.int32)[codes]
    return Column.categories(codes, list(names), has_declared_order)


def as_column(values: Any) -> Column:
    """Whatever is no number or time goes as its text, to be read as a file's cells would be."""
    series = pd.Series(as_pandas(values)).infer_objects()
    if isinstance(series.dtype, pd.PeriodDtype) and series.dt.freq.name.startswith("W"):
        series = series.dt.asfreq("D", "start")  # A week's text is two dates.
    # In NumPy, each unit keeps its own range: nanoseconds would end in 1677.
    if series.dtype.kind == "M":
        moments = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy()
        return Column.dates((moments - np.datetime64(0, "D")) / _DAY)
    if series.dtype.kind == "m":
        return Column.durations(pd.to_timedelta(series).to_numpy() / _DAY)
    if pd.api.types.is_complex_dtype(series):
        raise ValueError("Complex data not supported")
    kind = pd.api.types.infer_dtype(series)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return Column.numbers(series.to_numpy(dtype=float, na_value=np.nan))
    return as_categories(series)


def categorical_names(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name in frame.select_dtypes("category").columns]


def comparable_cells(X: Any, rows: int) -> Floats:
    """Numbers that are equal where the rows of ``X`` are. With no columns if it is no table."""
    X = as_pandas(X)
    if X is None or issparse(X) or np.ndim(X) != 2:
        return np.empty((rows, 0))
    columns = [
        np.clip(column.to_numpy(dtype=float, na_value=np.nan), -1e300, 1e300)
        if column.dtype.kind in "iuf"
        else pd.factorize(column.astype(str))[0]
        for _, column in pd.DataFrame(X).items()
    ]
    return np.column_stack([np.empty((rows, 0)), *columns])


def make_frame(columns: Iterable[tuple[str, Column]]) -> _native.Frame:
    """It takes the columns' cells, and leaves them empty."""
    named = list(columns)
    lengths = dict.fromkeys(len(column) for _, column in named)
    if len(lengths) > 1:
        counts = ", ".join(map(str, lengths))
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {counts}")
    return _native.Frame(named)


def floats_or_none(values: ArrayLike | None) -> Floats | None:
    return None if values is None else np.ascontiguousarray(values, dtype=float)


def checked_weights(sample_weight: ArrayLike) -> Floats:
    weights = np.asarray(as_pandas(sample_weight), dtype=float)
    if weights.ndim != 1 or not np.all(weights >= 0):
        raise ValueError("sample_weight must hold one number of 0 or more for each row")
    if not weights.any():
        raise ValueError("sample_weight must contain at least one non-zero weight")
    return weights
