"""What a released version pickled."""

import pickle
from pathlib import Path

import numpy as np
import ordkit
import pandas as pd
import pytest

RELEASED = Path(__file__).parents[2] / "fixtures/released/0.2.0"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickle_opens_whole_and_predicts_as_it_did():
    model = pickle.loads((RELEASED / "estimator.pickle").read_bytes())
    rows = pd.read_csv(RELEASED / "new.csv", parse_dates=["day"])
    expected = pd.read_csv(RELEASED / "estimator.csv")
    for estimator in model, pickle.loads(pickle.dumps(model)):
        with pytest.warns(ordkit.OrdkitWarning, match="'unseen' was not seen"):
            levels, probabilities = estimator.predict(rows), estimator.predict_proba(rows)
        assert list(levels) == list(expected.prediction)
        columns = [f"p_{level}" for level in estimator.classes_]
        np.testing.assert_allclose(probabilities, expected[columns], atol=1e-5)
        assert list(estimator.classes_) == sorted(estimator.levels_)
        assert estimator.report_["name"] == "auto"
        assert list(estimator.feature_names_in_) == ["size", "kind", "ticked", "day", "age"]
