"""ordkit's splitters, for scikit-learn's ``cv=``."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import BaseCrossValidator

from . import _native
from ._frames import Floats, as_column, comparable_cells
from ._host import Folders, seed_of, session
from ._interchange import as_pandas
from ._scale import labels_of

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]


def make_folds(
    host: _native.Session,
    spec: str,
    cells: Floats,
    y: Any,
    time: Any,
    groups: Any,
    seed: int,
    *,
    inner: bool,
) -> list[Fold]:
    """``cells`` tell which rows are copies. ``y`` stratifies, so its labels need no order."""
    ranks, strata = pd.factorize(labels_of(y), sort=True, use_na_sentinel=False)
    labels = _native.Labels(ranks.astype(np.int32), [str(k) for k in range(max(len(strata), 2))])
    times = None if time is None else as_column(time).ticks(host)
    keys = None if groups is None else pd.factorize(pd.Series(as_pandas(groups)))[0]
    if keys is not None and (keys < 0).any():
        raise ValueError(f"the group of row {keys.argmin()} is missing")
    folds = labels.split(host, spec, cells, times, keys, seed, inner)
    return [(train.astype(np.intp), test.astype(np.intp)) for train, test in folds]


class Splitter(BaseCrossValidator):
    """Any splitter plugin, from its spec. ``time`` has a date or a number for each row."""

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(
        self,
        spec: str = "kfold",
        time: ArrayLike | None = None,
        *,
        random_state: Any = 0,
        plugin_dirs: Folders = None,
    ) -> None:
        self.spec = spec
        self.time = time
        self.random_state = random_state
        self.plugin_dirs = plugin_dirs

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[Fold]:
        """Yield the train and test row numbers of each fold."""
        sized = [rows for rows in (X, y, groups, self.time) if rows is not None]
        counts = {rows.shape[0] if hasattr(rows, "shape") else np.shape(rows)[0] for rows in sized}
        if len(counts) != 1:
            raise ValueError(f"X, y, groups and time must have one length, not {sorted(counts)}")
        strata = np.zeros(counts.pop()) if y is None or self._ignores_labels else y
        host = session(plugin_dirs=self.plugin_dirs)
        cells = comparable_cells(None if y is None or self._ignores_labels else X, len(strata))
        yield from make_folds(
            host,
            self.spec,
            cells,
            strata,
            self.time,
            groups,
            seed_of(self.random_state),
            inner=False,
        )

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds. Only a splitter such as ``by-group`` needs the rows to tell."""
        if all(rows is None for rows in (X, y, groups, self.time)):
            X = np.empty((1_000, 0))
        return len(list(self.split(X, y, groups)))

    def __repr__(self) -> str:
        return f"Splitter({self.spec!r})"

    _ignores_labels = False


class ChronologicalSplit(Splitter):
    """The earliest ``train`` share of the rows against the rest, divided between two dates."""

    _ignores_labels = True

    def __init__(self, time: ArrayLike, train: float = 0.8) -> None:
        super().__init__(f"chronological(train={train})", time)


class ExpandingSplit(Splitter):
    """``folds`` consecutive periods, each tested after training on all rows ``gap`` days before."""

    _ignores_labels = True

    def __init__(self, time: ArrayLike, folds: int = 5, gap: float = 0) -> None:
        super().__init__(f"expanding(folds={folds},gap={gap})", time)
