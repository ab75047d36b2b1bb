"""Any model spec as a scikit-learn classifier."""

import functools
import json
import pathlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _native
from ._answers import Answering
from ._columns import add_column, columns_of, has_names, names_among, positional_names
from ._frames import as_categories, as_column, categorical_names, checked_weights, make_frame
from ._host import Folders, Path, Spec, seed_of, session, spec_text
from ._interchange import as_pandas
from ._native import Column
from ._scale import as_spelled_in, costs_of, levels_from_names, levels_of, names_of, ranks_of


class OrdinalClassifier(Answering):
    """Predicts ordered levels with any ordkit model.

    Parameters
    ----------
    model : str or dict
        A spec, such as ``"corn(dropout=0.2)"`` or ``"knn(k=5)+exact"``. ``set_params`` and
        ``GridSearchCV`` reach into it with names such as ``model__dropout`` and
        ``model__regressor__k``.
    levels : array-like, optional
        The levels, lowest first. Needed for words, unless ``y`` is an ordered categorical or
        an enum; and even then under ``cross_val_predict``, voting or bagging, which recode ``y``.
    cost : array-like of shape (levels, levels), optional
        True level by predicted level. By default, their distance. A frame is read by its labels.
    balance : bool
        Decide as if all levels were equally common. The probabilities do not change.
    weight_kind : {"counts", "sampling"}, optional
        What ``sample_weight`` holds. By default, counts if all are whole.
    features : list of str, optional
        The only columns of a frame to predict from, even if they look like row numbers.
    increasing, decreasing : list of str or int, optional
        Columns, by name or place, whose rise never lowers a prediction, or never raises one.
    inner_split : str
        The splitter for the folds that a model makes for itself.
    random_state : int, RandomState or None
        A whole number gives the same model as ``--seed``.
    n_jobs : int, optional
        Threads to use; by default, every core. The result does not depend on it.
    plugin_dirs : path or list of paths, optional
        More folders of plugins.

    Attributes
    ----------
    levels_ : ndarray
        The levels, lowest first.
    classes_ : ndarray
        The same, sorted as scikit-learn sorts them.
    report_ : dict
        What the components report about the fit.
    """

    def __init__(
        self,
        model: Spec = "auto",
        *,
        levels: ArrayLike | None = None,
        cost: ArrayLike | None = None,
        balance: bool = False,
        weight_kind: str | None = None,
        features: Sequence[str] | None = None,
        increasing: Sequence[str | int] | None = None,
        decreasing: Sequence[str | int] | None = None,
        inner_split: str = "kfold",
        random_state: Any = 0,
        n_jobs: int | None = None,
        plugin_dirs: Folders = None,
    ) -> None:
        self.model = model
        self.levels = levels
        self.cost = cost
        self.balance = balance
        self.weight_kind = weight_kind
        self.features = features
        self.increasing = increasing
        self.decreasing = decreasing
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
    ) -> "OrdinalClassifier":
        """Fit on an array or a frame. Inner folds keep each time and each group whole."""
        if y is None:
            raise ValueError("OrdinalClassifier requires y to be passed, but the target y is None")
        X, y, sample_weight = as_pandas(X), as_pandas(y), as_pandas(sample_weight)
        features = columns_of(X)
        names = list(map(str, X.columns)) if has_names(X) else positional_names(len(features))
        labels = column_or_1d(y, warn=True)
        scale = levels_of(y, self.levels)
        spelled = as_spelled_in(labels, scale)
        levels, ranks = names_of(scale), ranks_of(labels, spelled)
        weights = None if sample_weight is None else checked_weights(sample_weight)
        if weights is not None and len(weights) == len(ranks) and np.ptp(ranks[weights > 0]) == 0:
            raise ValueError("the rows that have weight hold only one class")

        columns = list(zip(names, features, strict=True))
        add = functools.partial(add_column, columns)
        target = add(str(getattr(y, "name", None) or "y"), Column.categories(ranks, levels))
        weight_name = str(getattr(sample_weight, "name", None) or "sample_weight")
        group = "" if groups is None else add("group", as_categories(groups))
        options = _native.TableOptions(
            target,
            levels,
            time="" if time is None else add("time", as_column(time)),
            group=group,
            weight="" if weights is None else add(weight_name, Column.numbers(weights)),
            weight_kind=None if weights is None else self.weight_kind,
            # An array holds only what its user chose.
            features=names_among(self.features, names) if has_names(X) else names,
            categorical=categorical_names(X) if has_names(X) else [],
            models=[spec_text(self.model)],
            increasing=names_among(self.increasing, names),
            decreasing=names_among(self.decreasing, names),
        )
        host = self._session()
        table = _native.Table.of(make_frame(columns), host, options, costs_of(self.cost, scale))
        fit_options = _native.FitOptions(
            seed_of(self.random_state), self.inner_split, bool(self.balance)
        )
        fitted = table.into_model(host, spec_text(self.model), fit_options)
        self._group_column = group if group and group in fitted.columns else None
        return self._adopt(fitted, spelled, names, named=has_names(X))

    def summary(self) -> str:
        """What ``ordkit explain`` prints: for a linear model, its coefficients and tests."""
        check_is_fitted(self)
        return self._fitted.summary(self._session())

    def save(self, path: Path) -> None:
        """Write a model file, which ``ordkit.load`` and the command line both read."""
        check_is_fitted(self)
        self._fitted.save(path)

    def set_params(self, **params: Any) -> "OrdinalClassifier":
        """Set parameters. One named ``model__NAME`` is written into the spec."""
        nested = [key for key in params if key.startswith("model__")]
        super().set_params(**{key: value for key, value in params.items() if key not in nested})
        # A component is replaced before the parameters inside it are set.
        for key in sorted(nested, key=lambda key: key.count("__")):
            tree = component = self._describe()["tree"]
            *children, name = key.split("__")[1:]
            for child in children:
                component = component["parameters"].get(child)
                if not isinstance(component, dict):
                    raise ValueError(f"{key}: {self.model} has no component named {child!r}")
            component["parameters"][name] = params[key]
            self.model = self._describe(tree)["spec"]
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_fitted" in state:
            state["_fitted"] = self._fitted.to_bytes()
            del state["_binding"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An older pickle lacks the parameters that were added since.
        super().__setstate__(vars(OrdinalClassifier()) | state)
        if "_fitted" in state:
            self._fitted = _native.Model.from_bytes(self._session(), state["_fitted"])
            self._bind()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _gives_probabilities(self) -> bool:
        if hasattr(self, "_fitted"):
            return self._fitted.has_probabilities
        try:
            return bool(self._describe()["gives_probabilities"])
        except (TypeError, ValueError, AttributeError):
            return True  # fit will say what is wrong with the spec.

    def _describe(self, spec: Spec | None = None) -> Any:
        return json.loads(self._session().describe(spec_text(spec or self.model)))

    def _adopt(
        self, fitted: _native.Model, levels: NDArray[Any], names: list[str], *, named: bool
    ) -> "OrdinalClassifier":
        self._fitted = fitted
        self._set_levels(levels)
        self.report_ = json.loads(fitted.report)
        self.n_features_in_ = len(names)
        if named:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        self._bind()
        return self


def load(
    path: Path, *, n_jobs: int | None = None, plugin_dirs: Folders = None
) -> OrdinalClassifier:
    """Read a model file from ``ordkit fit`` or ``OrdinalClassifier.save``.

    The file lists only the columns that the model uses, and an array must hold just those, as
    ``feature_names_in_`` gives them. Those of a model fitted on an array are named x0, x1, ...
    """
    fitted = _native.Model.from_bytes(session(n_jobs, plugin_dirs), pathlib.Path(path).read_bytes())
    scale = levels_from_names(fitted.labels)
    saved = json.loads(fitted.provenance)
    estimator = OrdinalClassifier(
        fitted.spec,
        levels=scale,
        cost=np.reshape(saved["cost"], (len(scale), -1)) if "cost" in saved else None,
        balance=saved["balance"],
        weight_kind=saved.get("weight_kind"),
        increasing=saved.get("increasing"),
        decreasing=saved.get("decreasing"),
        inner_split=saved["inner_split"],
        random_state=saved["seed"],
        n_jobs=n_jobs,
        plugin_dirs=plugin_dirs,
    )
    return estimator._adopt(fitted, scale, fitted.columns, named=True)
