"""The ordinal metrics, as functions and as scikit-learn scorers."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator

from . import _native
from ._frames import checked_weights, floats_or_none
from ._scale import costs_of, labels_of, levels_of, names_of, own_order, ranks_of


def metric(
    name: str,
    y_true: Any,
    y_pred: Any,
    *,
    levels: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    cost: ArrayLike | None = None,
) -> float:
    """One of the command line's metrics, such as ``"macro-mae"``, ``"qwk"`` or ``"rps"``.

    Without ``levels``, the scale is that of an ordered categorical ``y_true``, or else the numbers
    that occur in the truth or the predictions. ``probabilities`` has a column for each level, from
    the lowest; a frame's columns are matched by their labels.
    """
    scale = levels_of(y_true, levels, allow_fractions=True)
    if levels is None and own_order(y_true) is None:
        scale = np.union1d(scale, labels_of(y_pred))
    if isinstance(probabilities, pd.DataFrame) and set(probabilities.columns) == set(scale):
        probabilities = probabilities[list(scale)]
    weights = None if sample_weight is None else checked_weights(sample_weight)
    truth = _native.Labels(ranks_of(y_true, scale), names_of(scale), weights, costs_of(cost, scale))
    return truth.metric(name, ranks_of(y_pred, scale), floats_or_none(probabilities))


def _within(estimator: Any, name: str) -> Any:
    """That attribute of the model inside any pipelines and searches, or None."""
    if hasattr(estimator, "best_estimator_"):
        return _within(estimator.best_estimator_, name)
    if hasattr(estimator, "steps"):
        return _within(estimator[-1], name)
    return getattr(estimator, name, None)


class Scorer(BaseEstimator):
    """What ``scorer`` gives. Under metadata routing, it asks for ``sample_weight``."""

    __metadata_request__score: ClassVar = {"sample_weight": True}

    def __init__(self, name: str, levels: ArrayLike | None = None) -> None:
        self.name = name
        self.levels = levels

    def score(
        self, estimator: Any, X: Any, y: Any, sample_weight: ArrayLike | None = None
    ) -> float:
        scale = self._scale(estimator, y)
        probabilities = None
        if _native.needs_probabilities(self.name):
            probabilities = np.zeros((len(y), len(scale)))
            probabilities[:, ranks_of(estimator.classes_, scale)] = estimator.predict_proba(X)
        value = metric(
            self.name,
            y,
            estimator.predict(X),
            levels=scale,
            probabilities=probabilities,
            sample_weight=sample_weight,
            cost=_within(estimator, "cost") if self.name == "cost" else None,
        )
        return value if _native.higher_is_better(self.name) else -value

    __call__ = score

    def _scale(self, estimator: Any, y: Any) -> NDArray[Any]:
        """``classes_`` is sorted, and so tells the order of numbers alone."""
        if self.levels is not None:
            return np.asarray(self.levels)
        scale: NDArray[Any] | None = _within(estimator, "levels_")
        if scale is None:
            scale = levels_of(estimator.classes_, own_order(y), allow_fractions=True)
        # A test fold may hold a numeric level that its training rows lack.
        if scale.dtype.kind in "iuf" and np.all(np.diff(scale) > 0):
            return np.union1d(scale, labels_of(y))
        return scale


def scorer(name: str, *, levels: ArrayLike | None = None) -> Scorer:
    """A metric for ``scoring=``. Errors are negated, since scikit-learn maximises.

    ``levels`` orders words for an estimator that does not know their order, such as a vote.
    """
    _native.higher_is_better(name)  # Refuses an unknown name now, and not in every fold.
    return Scorer(name, levels)
