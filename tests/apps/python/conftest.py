import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table():
    """Three numbers, a word and a date, with levels 1 to 5."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(300, 3)), columns=["a", "b", "c"])
    frame["site"] = random.choice(["east", "north", "west"], 300)
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(40, size=300), "D")
    latent = 2 * frame.a - frame.b + (frame.site == "north") + random.logistic(size=300) / 2
    frame["y"] = 1 + np.digitize(latent, [-2, -0.5, 1, 2.5])
    return frame


@pytest.fixture
def numbers(table):
    return table[["a", "b", "c"]].to_numpy(), table.y.to_numpy()
