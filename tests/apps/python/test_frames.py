"""Every library's frame, and every type of time, gives what its plain twin gives."""

import datetime
import decimal

import duckdb
import numpy as np
import ordkit
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from ordkit import OrdinalClassifier
from sklearn.ensemble import BaggingClassifier

WORDS = ["worst", "bad", "fair", "good", "best"]
pytestmark = pytest.mark.filterwarnings("error::ordkit.OrdkitWarning")


def test_polars_text_needs_no_pyarrow(table, monkeypatch):
    frame = pl.DataFrame({"a": table.a.tolist(), "site": table.site.tolist()})
    model = OrdinalClassifier("ordered-logit").fit(frame, table.index % 3)
    expected = model.predict_proba(frame)
    monkeypatch.setattr(ordkit._interchange, "find_spec", lambda name: None)
    np.testing.assert_array_equal(model.predict_proba(frame), expected)


@pytest.fixture
def mixed(table):
    return table.assign(
        b=table.b.where(table.index % 7 > 0),
        c=[decimal.Decimal(f"{value:.2f}") for value in table.c],
        site=table.site.where(table.index % 11 > 0),
        kind=pd.Categorical(np.array(["x", "y", None])[table.index % 3]),
        day=table.day.dt.tz_localize("Asia/Tokyo"),
        born=table.day.dt.date.to_numpy()[::-1],
        wait=pd.to_timedelta(table.index % 13, "h"),
        flag=table.index % 2 == 0,
        y=pd.Categorical.from_codes(table.y - 1, WORDS, ordered=True),
    )


def in_polars(frame):
    converted = pl.from_pandas(frame)
    return converted.cast({"y": pl.Enum(WORDS)}) if "y" in frame else converted


def in_arrow(frame):
    return pa.Table.from_pandas(frame, preserve_index=False)


LIBRARIES = {
    "polars": in_polars,
    "lazy polars": lambda frame: in_polars(frame).lazy(),
    "arrow": in_arrow,
    "arrow batch": lambda frame: in_arrow(frame).to_batches()[0],
    "arrow stream": lambda frame: in_arrow(frame).to_reader(),
    "duckdb": duckdb.from_df,
    "pandas on arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
}


@pytest.mark.parametrize("convert", LIBRARIES.values(), ids=list(LIBRARIES))
def test_columns_go_by_name_and_type(mixed, convert):
    X, y = mixed.drop(columns="y"), mixed.y
    twin = OrdinalClassifier("ordered-logit").fit(X, y)
    model = OrdinalClassifier("ordered-logit").fit(convert(X), y)
    assert list(model.feature_names_in_) == list(X)
    for fitted in model, twin:
        reversed_columns = convert(X[X.columns[::-1]])
        np.testing.assert_allclose(
            fitted.predict_proba(reversed_columns), twin.predict_proba(X), atol=1e-9
        )
    ranking = ordkit.compare(convert(mixed), "y", models="ordered-logit")
    assert ranking.mae.equals(ordkit.compare(mixed, "y", models="ordered-logit").mae)


def test_numbers_of_any_width_or_byte_order_give_one_model():
    X = pd.DataFrame(np.random.default_rng(0).integers(50, size=(2_000, 300))).add_prefix("x")
    y = X.x0 // 20 + X.x299 // 30
    stored = X.astype(dict(zip(X, ["i2", "f4", ">f8", "u1", "Int64"] * 60, strict=True)))
    plain, other = (ordkit.OrdinalClassifier("ordered-logit(l2=1)").fit(t, y) for t in (X, stored))
    assert np.array_equal(plain.predict_proba(X.to_numpy()), other.predict_proba(stored))


def test_any_series_gives_levels_weights_times_and_groups(mixed):
    mixed = mixed.assign(w=1.5 + mixed.index % 2, g=[f"g{i % 40}" for i in mixed.index])

    def predictions(frame, column=lambda series: series):
        y, *others = (column(frame[name]) for name in ("y", "w", "day", "g"))
        model = OrdinalClassifier("ridge+exact").fit(mixed[["a", "b"]], y, *others)
        assert list(model.levels_) == WORDS
        return list(model.predict(mixed)), ordkit.metric("qwk", y, model.predict(mixed))

    expected = predictions(mixed)
    assert predictions(in_polars(mixed)) == expected
    assert predictions(in_arrow(mixed)) == expected
    assert predictions(in_arrow(mixed), pa.ChunkedArray.combine_chunks) == expected


def test_parquet_and_a_nested_column_that_is_not_used(mixed, tmp_path):
    in_polars(mixed).with_columns(tags=pl.lit(["a", "b"])).write_parquet(tmp_path / "rows.parquet")
    model = OrdinalClassifier("ordered-logit").fit(mixed[["a", "site"]], mixed.y)
    assert list(model.predict(pl.scan_parquet(tmp_path / "rows.parquet"))) == list(
        model.predict(mixed)
    )


def days(count):
    return np.array(count, dtype="datetime64[D]")


@pytest.mark.parametrize(
    "times",
    [
        lambda count: pd.DataFrame({"t": days(count - 300_000).astype("datetime64[s]")}),
        lambda count: pd.DataFrame({"t": days(count - 300_000).astype(datetime.date)}),
        lambda count: pl.DataFrame({"t": days(count - 300_000)}),
        lambda count: pd.DataFrame({"t": pd.to_datetime(days(7 * count)).to_period("W")}),
        lambda count: pd.DataFrame({"t": pd.to_datetime(days(count)).to_period("D")}),
        lambda count: pd.DataFrame({"t": (count * 10**8).astype("timedelta64[s]")}),
        lambda count: days(count)[:, None],
        lambda count: count.astype("timedelta64[h]")[:, None],
    ],
)
def test_times_of_any_type_and_age_are_their_numbers(numbers, times):
    X, y = numbers
    count = np.round(100 * X[:, 0]).astype(int)
    twin = OrdinalClassifier("ordered-logit").fit(count[:, None], y).predict_proba(count[:, None])
    model = OrdinalClassifier("ordered-logit").fit(times(count), y)
    np.testing.assert_allclose(model.predict_proba(times(count)), twin, atol=1e-7)


def test_bagging_may_make_an_array_of_a_mixed_frame(table):
    X = table[["a", "b", "site"]]
    bagged = BaggingClassifier(OrdinalClassifier("ordered-logit"), 1, bootstrap=False).fit(
        X, table.y
    )
    alone = OrdinalClassifier("ordered-logit").fit(X, table.y)
    np.testing.assert_allclose(bagged.predict_proba(X), alone.predict_proba(X), atol=1e-9)
