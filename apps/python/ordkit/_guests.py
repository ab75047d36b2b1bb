"""A user's own estimators and metric, in a comparison that the host runs."""

import inspect
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from . import _native
from ._foreign import fit_clone
from ._frames import Floats
from ._scale import levels_from_names


def features_of(contest: _native.Contest) -> pd.DataFrame:
    """As ordkit's own models get them: numbers, categories, and times in days."""
    return pd.DataFrame(
        {
            name: cells
            if categories is None
            else pd.Categorical.from_codes(np.nan_to_num(cells, nan=-1).astype(int), categories)
            for name, cells, categories in contest.features()
        }
    )


def run_guest(estimator: Any, contest: _native.Contest, X: pd.DataFrame, fold: int) -> bytes:
    """A classifier predicts as it would alone. A regressor's score goes to the nearest level."""
    names, ranks, weights = contest.labels()
    train, test = contest.fold(fold)
    values = np.array(_native.level_values(names))
    if not is_classifier(estimator):
        targets, y = pd.Index(values), values[ranks[train]]
    elif any(key.split("__")[-1] == "levels" for key in estimator.get_params()):
        targets = pd.Index(levels_from_names(names))
        y = pd.Series(pd.Categorical.from_codes(ranks[train], targets, ordered=True))
    else:
        # Some classifiers want 0, 1, 2 and so on, with none absent.
        present = np.unique(ranks[train])
        codes = -1 - np.arange(len(names))
        codes[present] = np.arange(len(present))
        targets, y = pd.Index(codes), codes[ranks[train]]

    start = time.perf_counter()
    fitted = fit_clone(
        estimator, X.iloc[train], y, weights[train] if np.any(weights != 1) else None
    )
    middle = time.perf_counter()
    answers = np.ravel(fitted.predict(X.iloc[test]))
    if is_classifier(estimator):
        predicted = targets.get_indexer(answers)
    else:
        nearest = np.searchsorted((values[1:] + values[:-1]) / 2, answers, side="right")
        predicted = np.where(np.isnan(answers), -1, nearest)
    if predicted.shape != test.shape or np.any(predicted < 0):
        raise ValueError("its predictions are not one level, or one number, for each row")
    probabilities = np.zeros((0, 0))
    if hasattr(fitted, "predict_proba"):
        probabilities = np.zeros((len(test), len(names)))
        probabilities[:, targets.get_indexer(fitted.classes_)] = fitted.predict_proba(X.iloc[test])
        if not np.all(probabilities >= 0) or not np.allclose(probabilities.sum(1), 1, atol=1e-4):
            raise ValueError("its probabilities do not sum to 1")
    seconds = middle - start, time.perf_counter() - middle
    return _native.fold_result(predicted.astype(np.int32), probabilities, *seconds)


def own_metric(
    function: Callable[..., float], contest: _native.Contest
) -> tuple[str, bool, Callable[[Floats], float]]:
    """Its name, whether higher is better, and its value for a confusion matrix."""
    names, ranks, weights = contest.labels()
    levels = levels_from_names(names)
    values = levels if levels.dtype.kind in "iuf" else np.arange(len(names))
    takes_weights = "sample_weight" in inspect.signature(function).parameters
    if not takes_weights and np.any(weights % 1):
        raise ValueError("the rows have weights, so the metric must take sample_weight")

    def on_cells(confusion: Floats) -> float:
        truth, predicted = np.nonzero(confusion)
        counts = confusion[truth, predicted]
        if takes_weights:
            return float(function(values[truth], values[predicted], sample_weight=counts))
        repeats = np.rint(counts).astype(int)
        return float(function(values[truth].repeat(repeats), values[predicted].repeat(repeats)))

    counts = np.bincount(ranks, minlength=len(names))
    perfect, blind = (
        on_cells(np.diag(counts).astype(float)),
        on_cells(np.tile(np.ceil(counts / len(names)), (len(names), 1)).T),
    )
    if not (perfect > blind or perfect < blind):
        raise ValueError(
            f"the metric gives {perfect} for perfect predictions, and {blind} for guesses"
        )

    def where_defined(confusion: Floats) -> float:
        try:
            return on_cells(confusion)
        except (ValueError, ArithmeticError):  # A fold or a resample may lack a level.
            return np.nan

    name = getattr(getattr(function, "func", function), "__name__", "")
    return name if name.isidentifier() else "metric", perfect > blind, where_defined
