"""What ``explain_row`` and ``evaluate`` give."""

import json
from collections.abc import Callable
from typing import Any

import pandas as pd

from . import _native
from ._host import Path


class _Result:
    def __init__(self, text: str, as_text: Callable[[str], str]) -> None:
        self._json = text
        self._text = as_text(text)
        self.details: dict[str, Any] = json.loads(text)
        """All that the command's ``--json`` holds."""

    def __repr__(self) -> str:
        return self._text

    def write_report(self, path: Path) -> None:
        """Write the page with charts."""
        _native.write_report(path, self._json)


class RowExplanation(_Result):
    """One row explained. It prints as ``ordkit explain --row`` does."""

    def __init__(self, text: str) -> None:
        super().__init__(text, _native.row_text)

    @property
    def columns(self) -> pd.DataFrame:
        """Each column's effect, and the nearest values at which the level rises and falls.

        Values are text, since the columns differ in kind.
        """
        rows = []
        for column in self.details["columns"]:
            row = {key: column[key] for key in ("column", "value", "typical", "why")}
            for way in "rises", "falls":
                row |= {f"{way}_{key}": (column.get(way) or {}).get(key) for key in ("at", "to")}
            rows.append(row)
        return pd.DataFrame(rows).set_index("column") if rows else pd.DataFrame()

    @property
    def similar(self) -> pd.Series:
        """The distances of the most similar rows, by their positions in ``like``."""
        rows = self.details.get("like", {"rows": []})["rows"]
        return pd.Series({row["row"] - 1: row["distance"] for row in rows}, name="distance")


class Evaluation(_Result):
    """A model's scores on new rows. It prints as ``ordkit score`` does."""

    def __init__(self, text: str) -> None:
        super().__init__(text, _native.score_text)

    @property
    def metrics(self) -> pd.DataFrame:
        """Each metric's value, and half the width of its 95% interval."""
        margins = self.details.get("margins", {})
        return pd.DataFrame({"value": self.details["metrics"], "margin": margins}, dtype=float)

    @property
    def confusion(self) -> pd.DataFrame:
        """The rows at each true level (down) and predicted level (across)."""
        levels = self.details["levels"]
        counts = pd.DataFrame(0.0, index=levels, columns=levels)
        for truth, predicted, weight in self.details.get("confusion", []):
            counts.iloc[truth, predicted] = weight
        return counts

    @property
    def calibration(self) -> pd.DataFrame:
        """For each threshold, the predicted and the observed share of rows above it."""
        columns = ["above", "predicted", "observed", "error"]
        return pd.DataFrame(self.details.get("calibration", []), columns=columns).set_index("above")

    @property
    def drift(self) -> pd.DataFrame:
        """How far each column has moved from training, the furthest first."""
        columns = ["column", "drift", "beyond_noise", "change"]
        return pd.DataFrame(self.details["drift"], columns=columns).set_index("column")

    @property
    def slices(self) -> pd.DataFrame:
        """The rows and metrics of each value, range or period of ``by``."""
        slices = self.details.get("slices", [])
        rows = [
            {key: each.get(key) for key in ("rows", "mean_prediction", "mean_truth")}
            | each["metrics"]
            | each.get("intervals", {})
            for each in slices
        ]
        return pd.DataFrame(rows, index=[each["label"] for each in slices])
