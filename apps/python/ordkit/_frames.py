"""From pandas and NumPy to the host's frames."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _native

Floats = NDArray[np.float64]
Column = tuple[Floats, list[str] | None]
"""Numbers, or the index of each row's word and the words. NaN is missing."""


def as_words(values: Any) -> Column:
    codes, distinct = pd.factorize(values)
    merged, words = pd.factorize(np.array([str(value) for value in distinct], dtype=object))
    return np.append(merged.astype(float), np.nan)[codes], list(words)


def as_column(values: Any) -> Column:
    """Dates become days. Booleans become words, which is how a CSV file would hold them."""
    series = pd.Series(values).infer_objects()
    if pd.api.types.is_datetime64_any_dtype(series):
        days = (pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
        return days.to_numpy(dtype=float), None
    if pd.api.types.is_complex_dtype(series):
        raise ValueError("Complex data not supported")
    kind = pd.api.types.infer_dtype(series)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return series.to_numpy(dtype=float, na_value=np.nan), None
    return as_words(series)


def categorical_names(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name in frame.select_dtypes("category").columns]


def make_frame(columns: Iterable[tuple[str, Column]]) -> _native.Frame:
    names, contents = zip(*columns, strict=True)
    numbers, words = zip(*contents, strict=True)
    if len({len(column) for column in numbers}) > 1:
        lengths = ", ".join(map(str, dict.fromkeys(len(column) for column in numbers)))
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {lengths}")
    return _native.Frame(names, words, np.column_stack(numbers))


def floats_or_none(values: ArrayLike | None) -> Floats | None:
    return None if values is None else np.ascontiguousarray(values, dtype=float)


def checked_weights(sample_weight: ArrayLike) -> Floats:
    weights = np.asarray(sample_weight, dtype=float)
    if weights.ndim != 1 or not np.all(weights >= 0):
        raise ValueError("sample_weight must hold one number of 0 or more for each row")
    if not weights.any():
        raise ValueError("sample_weight must contain at least one non-zero weight")
    return weights
