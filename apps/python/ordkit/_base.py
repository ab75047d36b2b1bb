"""What both classifiers share: levels in their own order, and classes in scikit-learn's."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from ._scale import labels_of


class LevelClassifier(ClassifierMixin, BaseEstimator):
    # Under metadata routing, inner folds would else have to be asked to keep these whole.
    __metadata_request__fit: ClassVar = {"time": True, "groups": True}

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy. Unlike scikit-learn's, it takes levels such as intervals and fractions."""
        levels = pd.Index(self.levels_)
        is_right = levels.get_indexer(labels_of(y)) == levels.get_indexer(self.predict(X))
        return float(
            np.average(
                is_right, weights=np.asarray(sample_weight) if sample_weight is not None else None
            )
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "classes_" in state and "levels_" not in state:  # Pickled by 0.2.0.
            self._set_levels(state["classes_"])

    def _set_levels(self, levels: NDArray[Any]) -> None:
        self.levels_ = levels
        self.classes_: NDArray[Any] = np.sort(levels)
