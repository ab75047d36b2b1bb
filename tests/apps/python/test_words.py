"""Levels that are words, or intervals, give what their integer twin gives in scikit-learn."""

import pickle

import numpy as np
import ordkit
import pandas as pd
import pytest
from ordkit import OrdinalClassifier, ThresholdClassifier
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

WORDS = np.array(["worst", "bad", "fair", "good", "best"])
SORTED = np.argsort(WORDS)


def logit(levels=None):
    return OrdinalClassifier("ordered-logit", levels=levels)


@pytest.fixture
def ranked(numbers):
    return numbers[0], numbers[1] - 1


def test_classes_are_sorted_and_the_probabilities_follow_them(ranked):
    X, y = ranked
    model = logit(WORDS).fit(X, WORDS[y])
    assert list(model.levels_) == list(WORDS)
    assert list(model.classes_) == sorted(WORDS)
    twin = logit().fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(model.predict_proba(X), twin[:, SORTED])
    named = pd.DataFrame(model.predict_proba(X), columns=model.classes_)
    assert ordkit.metric(
        "rps", WORDS[y], WORDS[y], levels=WORDS, probabilities=named
    ) == ordkit.metric("rps", y, y, probabilities=twin)


@pytest.mark.parametrize("levels", [WORDS, np.array([5, 4, 3, 2, 1])])
@pytest.mark.parametrize(
    "scoring", ["neg_log_loss", "roc_auc_ovr", ordkit.scorer("rps"), ordkit.scorer("qwk")]
)
def test_scores(ranked, levels, scoring):
    X, y = ranked

    def scores(model, labels):
        search = GridSearchCV(make_pipeline(StandardScaler(), model), {}, cv=KFold(2))
        return cross_val_score(search, X, labels, scoring=scoring, cv=KFold(3))

    np.testing.assert_allclose(
        scores(logit(levels), levels[y]), scores(logit(), y), equal_nan=False
    )


@pytest.mark.parametrize("levels", [WORDS, np.array([1, 2, 3, 4, 5])])
def test_cross_val_predict(ranked, levels):
    X, y = ranked
    options = {"cv": KFold(3), "method": "predict_proba"}
    np.testing.assert_array_equal(
        cross_val_predict(logit(levels), X, levels[y], **options),
        cross_val_predict(logit(), X, y, **options)[:, np.argsort(levels)],
    )


@pytest.mark.parametrize(
    "around",
    [
        lambda levels: VotingClassifier([("a", logit(levels))], voting="soft"),
        lambda levels: VotingClassifier([("a", ThresholdClassifier(Ridge(), levels=levels))]),
        lambda levels: BaggingClassifier(logit(levels), 3, random_state=0),
        lambda levels: StackingClassifier(
            [("a", logit(levels))], LogisticRegression(tol=1e-9), cv=KFold(3)
        ),
    ],
)
def test_ensembles(ranked, around):
    X, y = ranked
    model, twin = around(WORDS).fit(X, WORDS[y]), around(None).fit(X, y)
    np.testing.assert_array_equal(model.predict(X), WORDS[twin.predict(X)])
    assert ordkit.scorer("mae", levels=WORDS)(model, X, WORDS[y]) == ordkit.scorer("mae")(
        twin, X, y
    )
    with pytest.raises(ValueError, match="have no order"):
        ordkit.scorer("mae")(model, X, WORDS[y])


def test_codes_that_could_stand_for_other_levels_are_refused(ranked):
    X, y = ranked
    with pytest.raises(ValueError, match="a level has no rows"):
        VotingClassifier([("a", logit([*WORDS, "beyond"]))]).fit(X, WORDS[y])


def test_intervals_are_levels(numbers):
    X, y = numbers
    intervals = pd.Series(pd.cut(y, np.arange(6) + 0.5))
    for model in logit(), ThresholdClassifier(Ridge()):
        twin = model.fit(X, y).score(X, y, sample_weight=y)
        assert model.fit(X, intervals).score(X, intervals, sample_weight=y) == twin > 0.5


def test_an_old_pickle_gains_its_levels(ranked):
    X, y = ranked
    for model in logit(WORDS), ThresholdClassifier(Ridge(), levels=WORDS):
        predictions = model.fit(X, WORDS[y]).predict(X)
        model.classes_ = vars(model).pop("levels_")
        opened = pickle.loads(pickle.dumps(model))
        assert list(opened.classes_) == sorted(WORDS)
        np.testing.assert_array_equal(opened.predict(X), predictions)
