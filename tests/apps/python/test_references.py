"""Our answers equal those of scikit-learn, SciPy and statsmodels, on random data."""

import numpy as np
import ordkit
import pytest
import scipy.stats
from sklearn import metrics
from sklearn.neighbors import KNeighborsRegressor
from statsmodels.miscmodels.ordinal_model import OrderedModel

pytestmark = pytest.mark.parametrize("seed", range(4))


def test_metrics(seed):
    random = np.random.default_rng(seed)
    levels = np.array([-1, 0, 2, 3, 7])
    truth, predicted = random.choice(levels[:4], 200), random.choice(levels, 200)
    weights, p = random.uniform(0.1, 3, 200), random.dirichlet(np.ones(5), 200)
    weighted = {"sample_weight": weights}
    each_level = [truth == level for level in levels[:4]]
    expected = {
        "mae": metrics.mean_absolute_error(truth, predicted, **weighted),
        "macro-mae": np.mean(
            [np.average(abs(truth - predicted)[rows], weights=weights[rows]) for rows in each_level]
        ),
        "rmse": metrics.root_mean_squared_error(truth, predicted, **weighted),
        "accuracy": metrics.accuracy_score(truth, predicted, **weighted),
        "qwk": metrics.cohen_kappa_score(
            truth, predicted, labels=levels, weights="quadratic", **weighted
        ),
        "log-loss": metrics.log_loss(truth, p, labels=levels, **weighted),
        "rps": metrics.mean_squared_error(
            truth[:, None] <= levels[:4], p.cumsum(1)[:, :4], **weighted
        ),
    }
    for name, value in expected.items():
        found = ordkit.metric(name, truth, predicted, levels=levels, probabilities=p, **weighted)
        assert found == pytest.approx(value), name
    somers = scipy.stats.somersd(truth, predicted).statistic
    assert ordkit.metric("somers-d", truth, predicted) == pytest.approx(somers)


@pytest.mark.parametrize("p", [1, 2, 3])
def test_knn(seed, p):
    random = np.random.default_rng(seed)
    X, queries, y = (
        random.normal(size=(500, 7)),
        random.normal(size=(300, 7)),
        random.integers(9, size=500),
    )
    ours = ordkit.OrdinalClassifier(f"knn(k=6,p={p},scale=none)+round").fit(X, y)
    theirs = KNeighborsRegressor(6, weights="distance", p=p).fit(X, y)
    np.testing.assert_array_equal(ours.predict(queries), np.round(theirs.predict(queries)))


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_ordered_logit(seed, link):
    random = np.random.default_rng(seed)
    X = random.normal(size=(400, 3))
    y = np.digitize(X @ [1, -0.5, 0] + random.logistic(size=400), [-1.5, 0, 1])
    ours = ordkit.OrdinalClassifier(f"ordered-logit(link={link})").fit(X, y)
    theirs = OrderedModel(y, X, distr=link).fit(method="newton", disp=False)
    rows = ours.report_["tables"][0]["rows"]
    np.testing.assert_allclose([row[1] for row in rows], theirs.params[:3], atol=1e-5)
    np.testing.assert_allclose([row[2] for row in rows], theirs.bse[:3], rtol=1e-4)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict(X), atol=1e-5)
