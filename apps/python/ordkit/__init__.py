"""Ordinal regression: every ordkit plugin as a scikit-learn estimator."""

from ._classifier import OrdinalClassifier, load
from ._compare import compare
from ._host import OrdkitWarning, plugins
from ._metrics import metric, scorer
from ._native import Error
from ._native import version as __version__
from ._results import Evaluation, RowExplanation
from ._splitters import ChronologicalSplit, ExpandingSplit, Splitter
from ._threshold import ThresholdClassifier

__all__ = [
    "ChronologicalSplit",
    "Error",
    "Evaluation",
    "ExpandingSplit",
    "OrdinalClassifier",
    "OrdkitWarning",
    "RowExplanation",
    "Splitter",
    "ThresholdClassifier",
    "__version__",
    "compare",
    "load",
    "metric",
    "plugins",
    "scorer",
]
