"""All that a fitted ``OrdinalClassifier`` says of new rows."""

import json
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._base import LevelClassifier
from ._columns import (
    add_column,
    columns_of,
    frame_or_numbers,
    holds_plain_numbers,
    positional_names,
)
from ._effects import effects_frame
from ._frames import Floats, as_categories, as_column, checked_weights, make_frame
from ._host import session
from ._interchange import as_pandas
from ._native import Column, Wanted
from ._results import Evaluation, RowExplanation
from ._scale import labels_of

_FEW_ROWS = 1000
_RANKS, _PROBABILITIES = Wanted(), Wanted(probabilities=True)


class _Binding:
    """What is worked out once for a fitted model, and is not pickled."""

    def __init__(self, estimator: "Answering") -> None:
        self.few_rows = _native.FewRows(estimator._fitted, estimator._session())
        self.is_named = hasattr(estimator, "feature_names_in_")
        self.names: list[str] = (
            list(estimator.feature_names_in_)
            if self.is_named
            else positional_names(estimator.n_features_in_)
        )
        order = np.argsort(estimator.levels_)
        self.class_order = None if np.all(np.diff(order) > 0) else order


class Answering(LevelClassifier):
    _fitted: _native.Model
    _binding: _Binding
    _group_column: str | None = None
    """The name under which the model took ``fit``'s groups as a column, if it did."""

    def predict(self, X: Any) -> NDArray[Any]:
        """The level of each row. A frame's columns are matched by name."""
        ranks = self._answer(X, _RANKS)
        return self.levels_.take(ranks)

    @available_if(lambda self: self._gives_probabilities())
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each level, in the order of ``classes_``, not of ``levels_``."""
        return self._by_class(self._answer(X, _PROBABILITIES))

    def predict_interval(self, X: Any, coverage: float = 0.9) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's lowest and highest level, which hold the truth in that share of new rows.

        It needs ``auto`` or ``conformal(MODEL)``.
        """
        ranks = self._answer(X, Wanted(coverage=float(coverage)))
        return self.levels_[ranks[:, 0]], self.levels_[ranks[:, 1]]

    def predict_proba_interval(self, X: Any, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper confidence limits of ``predict_proba``.

        It needs a model with standard errors. A row with a missing value gets NaN.
        """
        frame = make_frame(self._named_columns(X))
        low, high = self._fitted.probability_bounds(self._session(), frame, confidence)
        return self._by_class(low), self._by_class(high)

    def why(self, X: Any) -> pd.DataFrame:
        """How far each column raised or lowered each row's expected level, from ``base``.

        These are Shapley values against a typical row. A row adds up to its expected level.
        """
        frame = make_frame(self._named_columns(X))
        names, base, values = self._fitted.reasons(self._session(), frame, self._seed())
        cells = np.column_stack([np.full(len(values), base), values])
        return pd.DataFrame(
            cells, columns=names, index=X.index if isinstance(X, pd.DataFrame) else None
        )

    def explain_row(
        self, X: Any, row: int = 0, *, like: Any = None, coverage: float | None = None
    ) -> RowExplanation:
        """The row at that position: its level, the reasons, and what would change it.

        ``like`` holds rows among which to find the most similar.
        """
        columns = self._named_columns(X)
        count = len(columns[0][1])
        if not -count <= row < count:
            raise ValueError(f"there is no row {row}: X has {count}")
        others = None if like is None else make_frame(self._named_columns(like))
        frame, host = make_frame(columns), self._session()
        return RowExplanation(
            self._fitted.explain_row(host, frame, row % count + 1, others, coverage, self._seed())
        )

    def evaluate(
        self,
        X: Any,
        y: Any = None,
        *,
        by: Any = None,
        period: str | None = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        coverage: float | None = None,
    ) -> Evaluation:
        """Every metric with its interval, and how far each column has drifted from training.

        Without ``y``, a frame's own target column is used, if it has one. ``by`` is a column's name
        or a value for each row. For dates, ``period`` may be "day", "week", "month", "quarter" or
        "year".
        """
        columns = self._named_columns(X)
        if isinstance(y, str):
            raise ValueError("y holds a label for each row, not a column's name")
        if y is not None:
            target = self._fitted.target
            columns = [pair for pair in columns if pair[0].casefold() != target.casefold()]
            columns.append((target, as_categories(self._spelled(y))))
        if by is not None and not isinstance(by, str):
            by = add_column(columns, str(getattr(by, "name", None) or "by"), as_column(by))
        weight = self._add_weights(columns, sample_weight)
        group = "" if groups is None else add_column(columns, "group", as_categories(groups))
        frame, host = make_frame(columns), self._session()
        return Evaluation(
            self._fitted.score(
                host, frame, by or "", period or "", weight, group, coverage, self._seed()
            )
        )

    def average_effects(self, X: Any, sample_weight: ArrayLike | None = None) -> pd.DataFrame:
        """How each column moves the mean level and each level's probability, on average over X.

        With a model that has standard errors, ``low`` and ``high`` are 95% confidence limits.
        """
        columns = self._named_columns(X)
        weight = self._add_weights(columns, sample_weight)
        explanation = self._fitted.explain(self._session(), make_frame(columns), weight)
        return effects_frame(json.loads(explanation)["effects"], list(self.levels_))

    def _session(self) -> _native.Session:
        return session(self.n_jobs, self.plugin_dirs)

    def _bind(self) -> None:
        self._binding = _Binding(self)

    def _seed(self) -> int:
        return int(json.loads(self._fitted.provenance)["seed"])

    def _spelled(self, y: Any) -> NDArray[Any]:
        """The labels as the model's file has them. One that it lacks stays as it is."""
        labels = labels_of(y)
        ranks = pd.Index(self.levels_).get_indexer(labels)
        return np.where(ranks >= 0, np.array(self._fitted.labels, dtype=object)[ranks], labels)

    @staticmethod
    def _add_weights(columns: list[tuple[str, Column]], weights: ArrayLike | None) -> str:
        return (
            ""
            if weights is None
            else add_column(columns, "weight", Column.numbers(checked_weights(weights)))
        )

    def _by_class(self, by_level: Floats) -> Floats:
        order = self._binding.class_order
        return by_level if order is None else by_level[:, order]

    def _answer(self, X: Any, wanted: Wanted) -> NDArray[Any]:
        if "_binding" not in self.__dict__:
            check_is_fitted(self)
        is_plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "fiu" and X.size > 0
        if not is_plain:
            X = frame_or_numbers(as_pandas(X))
        names = self._names_of(X)
        if self._group_column is None or self._group_column in names:
            found = self._answer_cells(X, names, wanted)
            if found is not None:
                return found
        return self._fitted.answer_frame(
            self._session(), make_frame(self._named_columns(X)), wanted
        )

    def _answer_cells(self, X: Any, names: list[Any], wanted: Wanted) -> NDArray[Any] | None:
        """Without taking the columns apart, where they are few or all numbers."""
        is_few = 0 < len(X) <= _FEW_ROWS
        if isinstance(X, pd.DataFrame):
            if is_few:
                return self._binding.few_rows.of_objects(names, X.to_numpy(object).tolist(), wanted)
            if X.empty or not all(map(holds_plain_numbers, X.dtypes)):
                return None
        X = np.asarray(X, float)
        if not X.flags.aligned:
            X = X.copy()
        if is_few:
            return self._binding.few_rows.of_numbers(names, X, wanted)
        return self._fitted.answer_numbers(self._session(), list(map(str, names)), X, wanted)

    def _names_of(self, X: Any) -> list[Any]:
        if self._binding.is_named and isinstance(X, pd.DataFrame):
            own: list[Any] = X.columns.tolist()
            if any(isinstance(name, str) for name in own):
                return own
        names = self._binding.names
        if len(names) != X.shape[1]:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} "
                f"is expecting {len(names)} features as input"
            )
        return names

    def _named_columns(self, X: Any) -> list[tuple[str, Column]]:
        check_is_fitted(self)
        X = frame_or_numbers(as_pandas(X))
        names = list(map(str, self._names_of(X)))
        columns = list(zip(names, columns_of(X), strict=True))
        # Where X lacks the groups, they are new.
        if self._group_column is not None and self._group_column not in names:
            columns.append((self._group_column, Column.numbers(np.full(len(X), np.nan))))
        return columns
