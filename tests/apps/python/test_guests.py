"""compare ranks a user's own estimators, by a user's own metric."""

import functools

import numpy as np
import ordkit
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from ordkit import OrdinalClassifier
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_predict

WORDS = np.array(["worst", "bad", "fair", "good", "best"])
SCORES = ["mae", "qwk", "margin"]


def test_guests_meet_the_same_folds_and_weights_as_specs(table, tmp_path):
    rows = table.assign(y=WORDS[table.y - 1], w=0.5 + table.index % 3)
    models = [
        "ordered-logit",
        ("same", OrdinalClassifier("ordered-logit")),
        "ridge(l2=0)+round",
        ("line", LinearRegression()),
    ]
    ranking = ordkit.compare(
        rows,
        "y",
        models=models,
        levels=WORDS,
        time="day",
        weight="w",
        ignore="site",
        report=tmp_path / "out.html",
    )
    np.testing.assert_allclose(*ranking.loc[["same", "ordered-logit"], [*SCORES, "rps"]].to_numpy())
    np.testing.assert_allclose(*ranking.loc[["line", "ridge(l2=0)+round"], SCORES].to_numpy())


def test_a_classifier_scores_as_in_scikit_learn(table):
    X, y = table[["a", "b", "c"]], table.y
    ranking = ordkit.compare(X.assign(y=y), "y", models=LogisticRegression())
    p = cross_val_predict(LogisticRegression(), X, y, cv=ordkit.Splitter(), method="predict_proba")
    assert list(ranking.index) == ["LogisticRegression()", "baseline"]
    assert ranking["log-loss"].iloc[0] == pytest.approx(metrics.log_loss(y, p))
    assert ranking.mae.iloc[0] == pytest.approx(np.abs(p.argmax(1) + 1 - y).mean())


def test_lightgbm_takes_words_and_dates_and_a_failure_stops_no_other(table):
    quick = {"n_estimators": 30, "verbose": -1, "n_jobs": 1}
    models = [LGBMClassifier(**quick), LGBMRegressor(**quick), ("line", LinearRegression())]
    with pytest.warns(ordkit.OrdkitWarning, match="line failed: ValueError"):
        ranking = ordkit.compare(table, "y", models=models)
    assert list(ranking.index[2:]) == ["baseline", "line"]
    with pytest.raises(ValueError, match="two models are named"):
        ordkit.compare(table, "y", models=[LinearRegression(), LinearRegression()])


@pytest.mark.parametrize(
    ("function", "name", "twin"),
    [
        (lambda truth, predicted: np.abs(truth - predicted).mean(), "metric", "mae"),
        (
            functools.partial(metrics.cohen_kappa_score, weights="quadratic"),
            "cohen_kappa_score",
            "qwk",
        ),
    ],
)
def test_a_function_ranks_as_its_twin(table, function, name, twin):
    rows = table.assign(y=WORDS[table.y - 1])
    options = {"models": ["knn+round", "ordered-logit"], "levels": WORDS}
    own = ordkit.compare(rows, "y", metric=function, **options)
    expected = ordkit.compare(rows, "y", metric=twin, **options)
    assert list(own.index) == list(expected.index)
    np.testing.assert_allclose(
        own[[name, "margin", "behind_margin"]],
        expected[[twin, "margin", "behind_margin"]],
        atol=1e-9,
    )


def test_a_function_that_cannot_rank_is_refused(table):
    with pytest.raises(ValueError, match="for perfect predictions"):
        ordkit.compare(table, "y", metric=lambda truth, predicted: 1)
    with pytest.raises(ValueError, match="must take sample_weight"):
        ordkit.compare(
            table.assign(w=0.5 + table.index % 2), "y", weight="w", metric=metrics.max_error
        )
