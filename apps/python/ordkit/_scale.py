"""The order of the user's own labels."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets

from ._frames import Floats, floats_or_none
from ._interchange import as_pandas


def labels_of(y: Any) -> NDArray[Any]:
    return np.asarray(as_pandas(y)).ravel()


def own_order(y: Any) -> NDArray[Any] | None:
    """The categories of an ordered categorical or an enum, which may be a frame's one column."""
    y = as_pandas(y)
    dtype = y.dtypes.iloc[0] if isinstance(y, pd.DataFrame) else getattr(y, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        return np.asarray(dtype.categories)
    return None


def levels_of(y: Any, declared: ArrayLike | None, *, allow_fractions: bool = False) -> NDArray[Any]:
    """The declared levels, an ordered categorical's categories, or the sorted numbers in ``y``."""
    if declared is not None:
        return np.asarray(declared)
    if (order := own_order(y)) is not None:
        return order
    labels = labels_of(y)
    found = np.asarray(pd.Series(labels).dropna().drop_duplicates().infer_objects())
    if found.dtype.kind not in "biuf":
        raise ValueError(
            f"the labels are words ({', '.join(sorted(map(str, found))[:30])}), which "
            "have no order; pass levels=[lowest, ..., highest], or make them an ordered categorical"
        )
    if not allow_fractions:
        if np.isfinite(found).all() and (found % 1).any():
            raise ValueError(
                "Unknown label type: continuous; if these numbers are levels, list them in levels="
            )
        check_classification_targets(labels.astype(found.dtype))
    return np.sort(found)


def as_spelled_in(labels: NDArray[Any], levels: NDArray[Any]) -> NDArray[Any]:
    """``levels``, or their codes if ``labels`` holds those.

    Before they call ``fit``, ``cross_val_predict``, voting and bagging replace each label by its
    place among the sorted labels.
    """
    is_coded = labels.dtype.kind in "iu" and 0 <= labels.min(initial=0) <= labels.max(
        initial=0
    ) < len(levels)
    if not is_coded or np.all(pd.Index(levels).get_indexer(labels) >= 0):
        return levels
    if labels.max() < len(levels) - 1:
        raise ValueError(
            f"the labels 0 to {labels.max()} are not the levels {levels.tolist()}. If scikit-learn "
            "has recoded them, a level has no rows here, and the codes cannot tell which: leave "
            "it out of levels=, or give y as whole numbers in the levels' order"
        )
    return np.argsort(np.argsort(levels))


def names_of(levels: NDArray[Any]) -> list[str]:
    """As a file would spell them, with 3 for 3.0."""
    if len(levels) < 2:
        raise ValueError("the labels hold only one class; at least two levels are needed")
    whole = levels.dtype.kind == "f" and bool(np.all(levels == np.round(levels)))
    return [str(int(level) if whole else level) for level in levels]


def levels_from_names(names: list[str]) -> NDArray[Any]:
    """Numbers where all are, as the labels of a loaded model."""
    if names == ["False", "True"]:
        return np.array([False, True])
    try:
        return np.asarray(pd.to_numeric(names))
    except ValueError:
        return np.array(names, dtype=object)


def _key(label: Any) -> float | str:
    """A file's header gives "1" for the level 1.0."""
    try:
        return float(label)
    except ValueError:
        return str(label)


def costs_of(cost: ArrayLike | None, levels: NDArray[Any]) -> Floats | None:
    """In level order. A frame is read by its labels, if it has any of its own."""
    numbering = list(range(len(levels)))
    if not isinstance(cost, pd.DataFrame) or cost.shape != (len(levels), len(levels)):
        return floats_or_none(cost)
    if all(isinstance(axis, pd.RangeIndex) and list(axis) == numbering for axis in cost.axes):
        return floats_or_none(cost)
    wanted = [_key(level) for level in levels]
    orders = []
    for axis in cost.axes:
        keys = [_key(label) for label in axis]
        if set(keys) == set(wanted):
            orders.append([keys.index(key) for key in wanted])
        elif keys != numbering:
            raise ValueError(
                f"the labels of cost are {list(axis)}, not the levels {levels.tolist()}"
            )
    # An axis that is merely numbered follows the other.
    order = np.ix_(orders[0], orders[-1]) if orders else ...
    return floats_or_none(cost.to_numpy()[order])


def ranks_of(y: Any, levels: NDArray[Any]) -> NDArray[np.int32]:
    labels = labels_of(y)
    ranks = pd.Index(levels).get_indexer(labels)
    if pd.isna(labels[ranks < 0]).any():
        raise ValueError("y contains NaN; leave out the rows that have no level")
    if (ranks < 0).any():
        raise ValueError(
            f"the label {labels[ranks < 0][0]} is not one of the levels {levels.tolist()}"
        )
    return np.asarray(ranks, dtype=np.int32)
