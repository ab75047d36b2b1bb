"""Intervals, reasons and scores, and the quick ways to a few rows."""

import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import ordkit
import pandas as pd
import pytest
from sklearn import metrics

LEVELS = ["low", "mid", "high"]


def patients(count, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "dose": random.normal(size=count),
            "age": random.integers(20, 80, count),
            "site": random.choice(["north", "south", "NA"], count),
            "smokes": random.random(count) < 0.3,
            "ward": pd.Categorical(random.choice([7, 8, 9], count)),
        }
    )
    latent = X.dose + X.age / 30 + (X.site == "south") + X.smokes + random.logistic(size=count) / 2
    X.loc[::9, ["dose", "site"]] = None
    return X, np.array(LEVELS)[np.digitize(latent, [1.5, 3])]


@pytest.fixture(scope="module")
def fitted():
    return ordkit.OrdinalClassifier("conformal(ordinal-boost)", levels=LEVELS).fit(
        *patients(1500, 0)
    )


@pytest.mark.filterwarnings("ignore::ordkit.OrdkitWarning")
def test_a_row_gets_the_same_answer_alone_as_among_many(fitted):
    X, _ = patients(1200, 1)
    whole = fitted.predict_proba(X)
    forms = X, X.convert_dtypes(), X.iloc[:, ::-1].assign(when=pd.Timestamp(0)), X.to_numpy()
    for form, rows in itertools.product(forms, [slice(0, 1), slice(1, 2), slice(2, 30)]):
        np.testing.assert_array_equal(fitted.predict_proba(form[rows]), whole[rows])


@pytest.mark.parametrize("count", [1, 1000, 1001, 40_000])
def test_numbers_in_any_layout(count):
    random = np.random.default_rng(0)
    X = random.integers(-9, 9, size=(40_000, 30))
    model = ordkit.OrdinalClassifier("ordered-logit").fit(
        X[:500], X[:500, 3] // 6 + X[:500, 0] // 9
    )
    as_text = model.predict_proba(X[:count].astype(str).astype(object))
    doubled = np.repeat(X[:count], 2, axis=1).astype(float)
    for form in (
        X[:count],
        np.asfortranarray(X[:count], np.float32),
        doubled[:, ::2],
        pd.DataFrame(X[:count]),
    ):
        np.testing.assert_array_equal(model.predict_proba(form), as_text)
    np.testing.assert_array_equal(model.predict_proba(doubled[::-1, ::2]), as_text[::-1])


def test_one_row_is_refused_and_warned_of_each_time(fitted):
    row = patients(2, 1)[0][1:]
    for _ in range(2):
        with pytest.warns(ordkit.OrdkitWarning, match="'age': '-999' is far outside"):
            fitted.predict(row.assign(age=-999))
    with pytest.raises(ValueError, match="lacks the column 'age'"):
        fitted.predict(row.drop(columns="age"))
    with pytest.raises(ValueError, match="'old' is not a number"):
        fitted.predict(row.assign(age="old"))
    assert pickle.loads(pickle.dumps(fitted)).predict(row) == fitted.predict(row)


@pytest.mark.filterwarnings("ignore::ordkit.OrdkitWarning")
def test_threads_may_share_an_estimator(fitted):
    X, _ = patients(300, 1)
    rows = [X.iloc[[i], :: 1 if i % 2 else -1] for i in range(len(X))]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(
            np.concatenate(list(pool.map(fitted.predict, rows))), fitted.predict(X)
        )


def test_intervals_hold_the_truth(fitted):
    X, y = patients(4000, 2)
    low, high, truth = (
        pd.Index(LEVELS).get_indexer(v) for v in (*fitted.predict_interval(X, 0.9), y)
    )
    covered = np.mean((low <= truth) & (truth <= high))
    assert 0.87 < covered < 0.95
    assert fitted.evaluate(X, y).details["intervals"]["covered"] == pytest.approx(covered)
    with pytest.raises(ValueError, match=r"fit conformal\(ridge\+round\)"):
        ordkit.OrdinalClassifier("ridge+round", levels=LEVELS).fit(X, y).predict_interval(X)


def test_reasons_add_up_and_match_the_explanation(fitted, tmp_path):
    X = patients(20, 3)[0].set_axis(range(100, 120))
    why = fitted.why(X)
    assert list(why.columns) == ["base", *X.columns]
    assert why.index.equals(X.index)
    expected = pd.DataFrame(fitted.predict_proba(X), columns=fitted.classes_)[LEVELS] @ [0, 1, 2]
    np.testing.assert_allclose(why.sum(axis=1), expected)

    row = fitted.explain_row(X, -2, like=X[::-1])
    assert row.columns.why.to_dict() == why.iloc[-2, 1:].to_dict()
    assert row.similar.head(1).to_dict() == {1: 0}
    assert "level rises at" in repr(row)
    row.write_report(tmp_path / "row.html")
    assert "rowPage" in (tmp_path / "row.html").read_text()


def test_an_evaluation_equals_scikit_learns(fitted):
    X, y = patients(900, 4)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    months = pd.Series(pd.date_range("2024-01-01", periods=900, freq="3h"), name="seen")
    result = fitted.evaluate(X.assign(age=X.age + 15), y, by=months, sample_weight=weights)
    predicted = fitted.predict(X.assign(age=X.age + 15))
    shared = {"labels": LEVELS, "sample_weight": weights}
    np.testing.assert_allclose(result.confusion, metrics.confusion_matrix(y, predicted, **shared))
    kappa = metrics.cohen_kappa_score(y, predicted, weights="quadratic", **shared)
    assert result.metrics.value["qwk"] == pytest.approx(kappa)
    assert result.slices.rows.to_dict() == months.dt.strftime("%Y-%m").value_counts().to_dict()
    assert list(result.drift.index[result.drift.beyond_noise]) == ["age"]
    assert list(result.calibration.index) == LEVELS[:2]
    assert fitted.evaluate(X, by="site").metrics.empty
