"""Formulas, errors and random intercepts through the estimator."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ordkit import OrdinalClassifier, compare
from statsmodels.discrete.discrete_model import Logit


@pytest.fixture
def trial():
    return pd.read_csv(Path(__file__).parents[2] / "fixtures/inference/trial.csv")


def coefficients(model):
    (table,) = (table for table in model.report_["tables"] if table["name"] == "coefficients")
    return pd.DataFrame(table["rows"], columns=table["columns"]).set_index("column")


def test_two_levels_equal_statsmodels(trial):
    X, y = trial[["x", "age"]].assign(male=(trial.sex == "m") * 1.0), (trial.y > 3) * 1
    ours = OrdinalClassifier("ordered-logit").fit(X, y)
    theirs = Logit(y, X.assign(one=1.0)).fit(disp=False)
    low, high = ours.predict_proba_interval(X, 0.9)
    expected = theirs.get_prediction(X.assign(one=1.0)).conf_int(alpha=0.1)
    np.testing.assert_allclose(np.column_stack([low[:, 1], high[:, 1]]), expected, atol=1e-7)

    effect = ours.average_effects(X).set_index(["column", "level"]).loc["male", 1]
    margins = theirs.get_margeff(dummy=True)
    assert effect.effect == pytest.approx(margins.margeff[2])
    assert [effect.low, effect.high] == pytest.approx(margins.conf_int()[2], abs=1e-6)
    assert "odds ratio" in ours.summary()


def test_a_categoricals_first_category_is_the_reference(trial):
    X = pd.DataFrame({"arm": pd.Categorical(trial.arm, ["Unused", "Placebo", "Low", "High"])})
    model = OrdinalClassifier("ordered-logit").fit(X, trial.y)
    assert list(coefficients(model).index) == ["arm=Low", "arm=High"]


def test_groups_give_random_intercepts_and_are_new_at_prediction(trial):
    named = OrdinalClassifier('mixed-logit(formula="x + (1|site)")').fit(
        trial[["x", "site"]], trial.y
    )
    by_groups = OrdinalClassifier("mixed-logit").fit(trial[["x"]], trial.y, groups=trial.site)
    np.testing.assert_allclose(coefficients(by_groups), coefficients(named), rtol=1e-6)
    new = named.predict_proba(trial[["x"]].assign(site=15.5))
    np.testing.assert_allclose(by_groups.predict_proba(trial[["x"]]), new, atol=1e-8)


def test_a_compared_formula_may_name_the_groups(trial):
    spec = 'mixed-logit(formula="x + (1|site)")'
    ranking = compare(trial[["x", "site", "y"]], "y", group="site", models=spec)
    assert ranking.mae[spec] < ranking.mae["baseline"]
