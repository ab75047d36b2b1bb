"""What one careful LightGBM fit costs on a real table."""

import json
import time

import lightgbm
import pandas as pd
from common import DATA
from sklearn.model_selection import train_test_split


def yardstick_seconds(table: str) -> float:
    """Processor seconds to find the number of rounds on 15% of the rows, and to fit on all."""
    folder = DATA / "tables" / table
    options = json.loads((folder / "options.json").read_text())
    rows = pd.read_csv(folder / "train.csv")
    y = rows.pop(options["target"])
    roles = [options[role] for role in ("group", "time", "weight") if role in options]
    X = rows.drop(columns=[*options.get("ignore", []), *roles])
    texts = X.select_dtypes(exclude="number").columns
    X = X.astype(dict.fromkeys([*texts, *options.get("categorical", [])], "category"))
    X.columns = [f"x{j}" for j in range(X.shape[1])]
    settings = {
        "learning_rate": 0.03,
        "colsample_bytree": 0.7,
        "subsample": 0.8,
        "subsample_freq": 1,
        "n_jobs": 2,
        "verbose": -1,
    }
    X_train, X_stop, y_train, y_stop = train_test_split(X, y, test_size=0.15, random_state=0)
    known = y_stop.isin(y_train)
    start = time.process_time()
    first = lightgbm.LGBMClassifier(n_estimators=5_000, **settings).fit(
        X_train,
        y_train,
        eval_set=[(X_stop[known], y_stop[known])],
        callbacks=[lightgbm.early_stopping(100, verbose=False)],
    )
    lightgbm.LGBMClassifier(n_estimators=first.best_iteration_, **settings).fit(X, y)
    return time.process_time() - start
