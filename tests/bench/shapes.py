"""Generated tables of any shape, with numbers, categories, missing values and groups."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import SCRATCH


class Shape(NamedTuple):
    rows: int
    numbers: int = 8
    categories: int = 10
    """In each of the two columns that have them."""
    levels: int = 5
    groups: int = 0

    def frame(self, seed: int = 0) -> pd.DataFrame:
        """The target is `y`, and the groups are in `site`. Every seed has the same effects."""
        fixed, random = np.random.default_rng(0), np.random.default_rng([seed, self.rows])
        X = random.normal(size=(self.rows, self.numbers)).round(4)
        latent = X[:, 0] + X[:, 1] * X[:, 2] / 2 + np.sin(2 * X[:, 3]) / 2
        X[random.random(self.rows) < 0.1, 4] = np.nan
        table = pd.DataFrame(X).add_prefix("x")
        sizes = {"kind": self.categories, "region": self.categories, "site": self.groups}
        for name, size in sizes.items():
            if size > 0:
                codes = random.integers(size, size=self.rows)
                latent += fixed.normal(size=size)[codes] / 2
                table[name] = np.char.add(f"{name}-", codes.astype(str))
        latent += random.normal(size=self.rows) / 2
        return table.assign(y=pd.qcut(latent, self.levels, labels=False))

    def file(self, seed: int = 0) -> Path:
        path = SCRATCH / f"shape-{'-'.join(map(str, self))}-{seed}.csv"
        if not path.exists():
            SCRATCH.mkdir(parents=True, exist_ok=True)
            self.frame(seed).to_csv(path, index=False)
        return path

    def options(self) -> list[str]:
        return ["--target", "y", *(["--group", "site"] if self.groups else [])]
