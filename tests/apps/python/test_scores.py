"""Python gets the command's care with copies, counts, row numbers and odd rows."""

import numpy as np
import ordkit
import pandas as pd
import pytest
from ordkit import OrdinalClassifier, ThresholdClassifier
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor


def test_a_monotone_column_is_named_or_numbered():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(300, 2)), columns=["a", "b"])
    y = (X.a + 2 * np.sin(3 * X.a) > 0).astype(int)
    sweep = pd.DataFrame({"a": np.linspace(-3, 3, 200), "b": 0.0})
    by_name = OrdinalClassifier("ordinal-boost", increasing=["a"]).fit(X, y).predict_proba(sweep)
    by_place = OrdinalClassifier("ordinal-boost", increasing=[0]).fit(X.to_numpy(), y)
    np.testing.assert_array_equal(by_place.predict_proba(sweep.to_numpy()), by_name)
    assert np.diff(by_name[:, 1]).min() >= 0
    assert (
        np.diff(OrdinalClassifier("ordinal-boost").fit(X, y).predict_proba(sweep)[:, 1]).min() < 0
    )
    with pytest.raises(ValueError, match="without increasing="):
        OrdinalClassifier("corn", increasing=["a"]).fit(X, y)


def test_a_splitter_keeps_copies_together(table):
    twice = pd.concat([table, table])
    for train, test in ordkit.Splitter().split(twice.drop(columns="y"), twice.y):
        assert not set(train % 300) & set(test % 300)


def test_thresholds_are_not_fitted_on_memorised_copies(numbers):
    X, y = (np.concatenate([rows, rows]) for rows in numbers)
    model = ThresholdClassifier(DecisionTreeRegressor(random_state=0), "exact").fit(X, y)
    assert model.report_["scalars"][0]["value"] > 0.4


def test_counts_equal_repeated_rows(numbers):
    X, y = numbers
    counts = np.arange(300) % 4
    for model in (
        OrdinalClassifier("forest(trees=9)+exact"),
        ThresholdClassifier(LinearRegression()),
    ):
        repeated = model.fit(X.repeat(counts, axis=0), y.repeat(counts)).predict(X)
        np.testing.assert_array_equal(model.fit(X, y, sample_weight=counts).predict(X), repeated)


def test_whole_weights_can_be_sampling_weights(numbers):
    X, y = numbers
    model = OrdinalClassifier("ordered-logit(l2=30)", weight_kind="sampling")
    plain = model.fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.fit(X, y, np.full(300, 7)).predict_proba(X), plain)


def test_row_numbers_are_left_out_of_a_frame_unless_listed(table):
    rows = table.sort_values("y", ignore_index=True).reset_index()
    X, y = rows[["index", "c"]], rows.y
    assert OrdinalClassifier("ridge+round").fit(X, y).score(X, y) < 0.4
    for listed in ["index"], "index", pd.Index(["index"]):
        assert OrdinalClassifier("ridge+round", features=listed).fit(X, y).score(X, y) > 0.7
    assert OrdinalClassifier("ridge+round").fit(X.values, y).score(X.values, y) > 0.7


def test_rows_in_other_units_are_warned_of(numbers):
    X, y = numbers
    model = OrdinalClassifier("ordered-logit").fit(X + 10, y)
    with pytest.warns(ordkit.OrdkitWarning, match=r"'x1' is larger.*300 of 300 rows") as said:
        model.predict((X + 10) * [1, 1000, 1])
    assert len(said) == 1
