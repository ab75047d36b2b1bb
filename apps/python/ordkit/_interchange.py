"""Any library's frames and series as pandas has them, with their names, types and orders."""

from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd


def _nanoseconds(interval: Any) -> int | None:
    """Of one of DuckDB's intervals, whose months have 30 days."""
    if interval is None:
        return None
    return int((30 * interval.months + interval.days) * 86_400 * 10**9 + interval.nanoseconds)


def _pandas_series(series: nw.Series[Any], dtype: Any) -> pd.Series:
    """``dtype`` is the source's own, since collecting a lazy frame may forget an enum."""
    if dtype == nw.String and find_spec("pyarrow") is not None:
        # This makes no Python object for each cell.
        return pd.Series(series.to_arrow().to_pandas(), name=series.name or None)
    if dtype == nw.Decimal:
        series = series.cast(nw.Float64)
    values: Any = series.to_list() if dtype.is_nested() else series.to_numpy()
    if dtype in (nw.Enum, nw.Categorical) and series.null_count() > 0:
        # pyarrow gives a dictionary's missing cells the value of some category.
        values = np.where(series.is_null().to_numpy(), np.array(None), values)
    if str(getattr(series.to_native(), "type", "")) == "month_day_nano_interval":
        values = pd.to_timedelta([_nanoseconds(interval) for interval in series.to_list()])
    elif isinstance(dtype, nw.Enum):
        values = pd.Categorical(values, dtype.categories, ordered=True)
    elif dtype == nw.Categorical:
        is_ordered = series.implementation.is_pyarrow() and nw.is_ordered_categorical(series)
        order = series.cat.get_categories().to_list() if is_ordered else None
        values = pd.Categorical(values, order, ordered=is_ordered)
    return pd.Series(values, name=series.name or None, copy=False)


def _wrapped(rows: Any) -> Any:
    """narwhals knows most libraries. Any other can hand its rows over through Arrow."""
    wrapped = nw.from_native(rows, pass_through=True, allow_series=True)
    offers_arrow = hasattr(rows, "__arrow_c_stream__") or hasattr(rows, "__arrow_c_array__")
    if wrapped is not rows or not offers_arrow:
        return wrapped
    import pyarrow as pa

    chunks = pa.chunked_array([rows] if isinstance(rows, pa.Array) else rows)
    if pa.types.is_struct(chunks.type):
        return nw.from_native(pa.Table.from_struct_array(chunks))
    return nw.from_native(chunks, series_only=True)


def as_pandas(rows: Any) -> Any:
    """A frame or a series of any library. Anything else, such as an array, comes back as it is."""
    if isinstance(rows, pd.DataFrame | pd.Series):
        return rows
    wrapped = _wrapped(rows)
    if isinstance(wrapped, nw.Series):
        return _pandas_series(wrapped, wrapped.dtype)
    if not isinstance(wrapped, nw.DataFrame | nw.LazyFrame):
        return rows
    schema = wrapped.collect_schema()
    frame = wrapped.collect() if isinstance(wrapped, nw.LazyFrame) else wrapped
    columns = {name: _pandas_series(frame[name], dtype) for name, dtype in schema.items()}
    return pd.DataFrame(columns, copy=False)
