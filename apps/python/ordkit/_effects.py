"""The host's average effects, as a frame."""

import math
from typing import Any

import pandas as pd


def effects_frame(effects: list[dict[str, Any]], levels: list[Any]) -> pd.DataFrame:
    """A row for each change and each thing that it moves: the mean, then each level."""
    unknown = [math.nan] * len(levels)
    rows = []
    for effect in effects:
        estimates = [effect["level"], *(effect["probabilities"] or unknown)]
        margins = [effect.get("level_margin"), *effect.get("probability_margins", unknown)]
        for cells in zip(["mean", *levels], estimates, margins, strict=True):
            rows.append((effect["column"], effect["change"], *cells))
    frame = pd.DataFrame(rows, columns=["column", "change", "level", "effect", "margin"])
    effect, margin = frame.pop("effect").astype(float), frame.pop("margin").astype(float)
    return frame.assign(effect=effect, low=effect - margin, high=effect + margin)
