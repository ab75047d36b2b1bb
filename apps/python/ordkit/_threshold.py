"""Out-of-fold thresholds around any scikit-learn regressor."""

import json
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import MetaEstimatorMixin
from sklearn.utils import get_tags, indexable
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _native
from ._base import LevelClassifier
from ._foreign import fit_clone, inputs_of
from ._frames import Floats, checked_weights, comparable_cells
from ._host import Folders, seed_of, session
from ._interchange import as_pandas
from ._scale import as_spelled_in, costs_of, levels_of, names_of, ranks_of
from ._splitters import Fold, make_folds


def _held_out_scores(
    regressor: Any, X: Any, target: Floats, fold: Fold, weights: Floats | None
) -> Any:
    train, test = fold
    fitted = fit_clone(regressor, inputs_of(regressor, X, train, train), target[train], weights)
    return fitted.predict(inputs_of(regressor, X, test, train))


class ThresholdClassifier(MetaEstimatorMixin, LevelClassifier):
    """Turns a regressor's scores into levels, by cuts fitted on its out-of-fold scores.

    Parameters
    ----------
    regressor : estimator
        Any scikit-learn regressor. It is fitted on the levels' values.
    mapper : str
        A mapper's spec, such as ``"exact(objective=qwk)"``.
    levels, cost, inner_split, random_state, plugin_dirs
        As for ``OrdinalClassifier``.
    n_jobs : int, optional
        Inner folds to fit at once, through joblib.

    Attributes
    ----------
    levels_, classes_ : ndarray
        The levels, lowest first; and sorted as scikit-learn sorts them.
    regressor_ : estimator
        Refitted on all rows.
    cuts_ : ndarray
        A score at or above a cut reaches the next level.
    report_ : dict
        What the mapper reports.
    """

    def __init__(
        self,
        regressor: Any,
        mapper: str = "dijkstra",
        *,
        levels: ArrayLike | None = None,
        cost: ArrayLike | None = None,
        inner_split: str = "kfold",
        random_state: Any = 0,
        n_jobs: int | None = None,
        plugin_dirs: Folders = None,
    ) -> None:
        self.regressor = regressor
        self.mapper = mapper
        self.levels = levels
        self.cost = cost
        self.inner_split = inner_split
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.plugin_dirs = plugin_dirs

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None = None,
        time: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> "ThresholdClassifier":
        """Fit the cuts and the regressor. Inner folds keep each time and each group whole."""
        if y is None:
            raise ValueError(
                "ThresholdClassifier requires y to be passed, but the target y is None"
            )
        y, time, groups = as_pandas(y), as_pandas(time), as_pandas(groups)
        X, labels, *_ = indexable(X, column_or_1d(y, warn=True), sample_weight, time, groups)
        scale = levels_of(y, self.levels)
        spelled = as_spelled_in(labels, scale)
        levels, ranks = names_of(scale), ranks_of(labels, spelled)
        target = np.array(_native.level_values(levels))[ranks]
        weights = None if sample_weight is None else checked_weights(sample_weight)
        regressor = fit_clone(self.regressor, X, target, weights)

        host, seed = session(plugin_dirs=self.plugin_dirs), seed_of(self.random_state)
        cells = comparable_cells(X, len(ranks))
        rows = np.arange(len(ranks))
        if weights is not None:
            rows = rows[weights > 0]
            parts, weights = _native.Labels(ranks[rows], levels, weights[rows]).parts(cells[rows])
            rows = rows[parts]
        time, groups = (
            None if keys is None else pd.Series(keys).iloc[rows] for keys in (time, groups)
        )
        folds = make_folds(
            host, self.inner_split, cells[rows], ranks[rows], time, groups, seed, inner=True
        )

        def weights_of(parts: NDArray[np.intp]) -> Floats | None:
            return None if weights is None else weights[parts]

        tasks = (
            delayed(_held_out_scores)(
                self.regressor, X, target, (rows[train], rows[test]), weights_of(train)
            )
            for train, test in folds
        )
        scores = np.concatenate(Parallel(n_jobs=self.n_jobs)(tasks)).ravel().astype(float)
        tested = np.concatenate([test for _, test in folds])
        held_out = _native.Labels(
            ranks[rows[tested]], levels, weights_of(tested), costs_of(self.cost, scale)
        )
        cuts, report = held_out.fit_cuts(host, self.mapper, scores, seed)

        self._set_levels(spelled)
        self.regressor_, self.cuts_, self.report_ = regressor, np.array(cuts), json.loads(report)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The level of each row."""
        check_is_fitted(self)
        scores = np.ravel(self.regressor_.predict(X))
        if np.isnan(scores).any():
            raise ValueError("the regressor gave a score that is NaN")
        return self.levels_[np.searchsorted(self.cuts_, scores, side="right")]

    @property
    def n_features_in_(self) -> int:
        return int(self.regressor_.n_features_in_)

    @property
    def feature_names_in_(self) -> Any:
        return self.regressor_.feature_names_in_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.regressor).input_tags
        return tags
