"""The estimators keep scikit-learn's contract, and work inside its tools."""

import multiprocessing
import pickle

import joblib
import numpy as np
import ordkit
import pytest
import sklearn
from lightgbm import LGBMRegressor
from ordkit import OrdinalClassifier, ThresholdClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

pytestmark = pytest.mark.filterwarnings("ignore::ordkit.OrdkitWarning")


def expected_failures(estimator):
    failures = {"check_classifiers_classes": "words without a declared order are refused"}
    if getattr(estimator, "model", "") == "ordered-logit(l2=1,decision=mode)":
        failures["check_classifiers_train"] = "its three blobs are not in order along any line"
    else:
        reason = "the check shuffles its weighted rows, which changes the random folds"
        failures["check_sample_weight_equivalence_on_dense_data"] = reason
        failures["check_sample_weight_equivalence_on_sparse_data"] = reason
    return failures


@parametrize_with_checks(
    [
        OrdinalClassifier("ordered-logit(l2=1,decision=mode)"),
        OrdinalClassifier("auto(decision=mode)"),
        OrdinalClassifier("knn+exact"),
        ThresholdClassifier(DecisionTreeRegressor(random_state=0)),
    ],
    expected_failed_checks=expected_failures,
)
def test_check_estimator(estimator, check):
    check(estimator)


def search(X, y, n_jobs):
    pipeline = make_pipeline(StandardScaler(), OrdinalClassifier("knn+round"))
    grid = {"ordinalclassifier__model__regressor__k": np.array([1, 9, 250])}
    return GridSearchCV(pipeline, grid, scoring=ordkit.scorer("mae"), n_jobs=n_jobs).fit(X, y)


def test_grid_search_reaches_component_parameters(numbers):
    found = search(*numbers, n_jobs=2)
    assert found.best_estimator_[-1].model == "knn(k=9)+round"
    expected = cross_val_score(
        OrdinalClassifier("knn(k=9)+round"), *numbers, scoring="neg_mean_absolute_error"
    )
    assert found.best_score_ == pytest.approx(expected.mean())


def search_in_child(X, y, queue):
    with joblib.parallel_config("multiprocessing"):
        model = OrdinalClassifier().fit(X, y)
        queue.put((search(X, y, n_jobs=2).best_score_, model.predict_proba(X)))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_everything_works_after_a_fork(numbers):
    here = OrdinalClassifier().fit(*numbers).predict_proba(numbers[0])  # Starts the thread pool.
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=search_in_child, args=(*numbers, queue))
    child.start()
    try:
        score, there = queue.get(timeout=120)
    finally:
        child.kill()
    assert score == search(*numbers, n_jobs=None).best_score_
    np.testing.assert_array_equal(there, here)


def test_a_wrong_component_parameter_is_named():
    with pytest.raises(ValueError, match="did you mean 'dropout'"):
        OrdinalClassifier("corn").set_params(model__dropuot=0.1)
    assert OrdinalClassifier("corn").set_params(model__hidden=(8, 4)).model == "corn(hidden=[8,4])"


def test_time_splitters_serve_as_cv(table, numbers):
    cv = ordkit.ExpandingSplit(table.day, folds=3, gap=2)
    for train, test in cv.split(table):
        assert (table.day[test].min() - table.day[train].max()).days == 3
    scores = cross_val_score(
        OrdinalClassifier("ordered-logit"), *numbers, cv=cv, scoring=ordkit.scorer("rps")
    )
    assert scores.shape == (3,)
    assert np.all((scores > -0.1) & (scores < 0))
    ((train, _),) = ordkit.ChronologicalSplit(table.day.astype(str), train=0.5).split(table)
    assert abs(len(train) - 150) < 8


def test_thresholds_undo_the_shrinkage_of_any_regressor(table, numbers):
    X, y = numbers
    for regressor in Ridge(alpha=300), LGBMRegressor(n_estimators=8, verbose=-1, n_jobs=1):
        tuned = ThresholdClassifier(regressor, "exact").fit(X, y, time=table.day)
        rounded = ThresholdClassifier(regressor, "round").fit(X, y, sample_weight=np.ones(300))
        np.testing.assert_array_equal(rounded.predict(X), np.round(regressor.fit(X, y).predict(X)))
        assert np.abs(tuned.predict(X) - y).mean() < 0.8 * np.abs(rounded.predict(X) - y).mean()
        np.testing.assert_array_equal(
            pickle.loads(pickle.dumps(tuned)).predict(X), tuned.predict(X)
        )


def test_routing_brings_groups_to_the_splitter_and_weights_to_the_scorer(numbers):
    X, y = numbers
    groups, weights = np.arange(300) // 10, 0.5 + y
    folds = list(ordkit.Splitter().split(X, y, groups))
    with sklearn.config_context(enable_metadata_routing=True):
        model = OrdinalClassifier("ordered-logit").set_fit_request(sample_weight=False)
        found = cross_validate(
            model,
            X,
            y,
            cv=ordkit.Splitter(),
            scoring={"mae": ordkit.scorer("mae")},
            params={"groups": groups, "sample_weight": weights},
            return_indices=True,
        )
    for (train, test), tested, score in zip(
        folds, found["indices"]["test"], found["test_mae"], strict=True
    ):
        assert list(tested) == list(test)
        assert not set(groups[train]) & set(groups[test])
        errors = np.abs(model.fit(X[train], y[train]).predict(X[test]) - y[test])
        assert score == pytest.approx(-np.average(errors, weights=weights[test]))


def test_a_splitter_knows_its_folds_without_rows(table):
    assert ordkit.Splitter("kfold(folds=7)").get_n_splits() == 7
    assert ordkit.ExpandingSplit(table.day, folds=3).get_n_splits() == 3
    with pytest.raises(ValueError, match="groups="):
        ordkit.Splitter("by-group").get_n_splits()


def test_thresholds_go_around_a_weighted_pipeline_and_a_kernel(numbers):
    X, y = numbers

    def cuts(regressor, inputs):
        return ThresholdClassifier(regressor, "exact").fit(inputs, y, 0.5 + y).cuts_

    plain = cuts(KernelRidge(), X)
    nested = make_pipeline("passthrough", make_pipeline(KernelRidge()))
    np.testing.assert_allclose(cuts(nested, X), plain)
    np.testing.assert_allclose(cuts(KernelRidge(kernel="precomputed"), X @ X.T), plain)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = make_pipeline(KernelRidge().set_fit_request(sample_weight=True))
        np.testing.assert_allclose(cuts(routed, X), plain)
