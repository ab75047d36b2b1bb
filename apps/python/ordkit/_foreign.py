"""Fits and predicts with scikit-learn's estimators, and with any that follow its conventions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags

from ._frames import Floats

Rows = NDArray[np.intp]


def _weight_argument(estimator: Any) -> str:
    """Without metadata routing, a pipeline must be told which step takes the weights."""
    if isinstance(estimator, Pipeline) and not get_config()["enable_metadata_routing"]:
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_argument(last)}"
    return "sample_weight"


def fit_clone(estimator: Any, X: Any, target: Any, weights: Floats | None) -> Any:
    arguments = {} if weights is None else {_weight_argument(estimator): weights}
    return clone(estimator).fit(X, target, **arguments)


def inputs_of(estimator: Any, X: Any, rows: Rows, train: Rows) -> Any:
    """Those rows of ``X``. A precomputed kernel has a column for each training row, too."""
    chosen = _safe_indexing(X, rows)
    if get_tags(estimator).input_tags.pairwise:
        return _safe_indexing(chosen, train, axis=1)
    return chosen
