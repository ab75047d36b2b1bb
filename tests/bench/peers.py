"""The peers' side of each workload, on two threads. Each gives its seconds and its test MAE."""

import subprocess
import time
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import optuna
import pandas as pd
import polars as pl
import torch
import xgboost
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.parallel import Parallel, delayed
from statsmodels.miscmodels.ordinal_model import OrderedModel

Rows = tuple[np.ndarray, np.ndarray]
Result = tuple[float, float]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def error(test: Rows, predicted: np.ndarray) -> float:
    return float(np.abs(predicted - test[1]).mean())


def median_rank(p: np.ndarray) -> np.ndarray:
    return (p.cumsum(axis=1) < p.sum(axis=1, keepdims=True) / 2).sum(axis=1)


def knn(train: Rows, test: Rows) -> Result:
    model = KNeighborsRegressor(10, weights="distance", algorithm="brute", n_jobs=2)
    seconds, scores = timed(lambda: model.fit(*train).predict(test[0]))
    return seconds, error(test, np.round(scores))


def tpe(rows: Rows) -> Result:
    scores, ranks = rows[0].ravel(), rows[1]
    cuts = range(int(ranks.max()))
    order = np.argsort(scores)  # Sorted scores make each trial's search as quick as it can be.
    scores, ranks = scores[order], ranks[order]

    def objective(trial: optuna.Trial) -> float:
        placed = [k + trial.suggest_float(str(k), 0, 1) for k in cuts]
        return float(np.abs(np.searchsorted(placed, scores, side="right") - ranks).mean())

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0, multivariate=False))
    study.enqueue_trial({str(k): 0.5 for k in cuts})
    return timed(lambda: study.optimize(objective, n_trials=100))[0], study.best_value


def statsmodels_logit(train: Rows, test: Rows) -> Result:
    model = OrderedModel(train[1], train[0], distr="logit")
    seconds, fit = timed(lambda: model.fit(method="lbfgs", maxiter=1000, disp=False))
    return seconds, error(test, median_rank(fit.predict(test[0])))


def new_forest(n_jobs: int) -> RandomForestRegressor:
    return RandomForestRegressor(100, max_features=0.3, n_jobs=n_jobs, random_state=0)


def forest(train: Rows, test: Rows, predicts: bool = False) -> Result:
    fitting, model = timed(lambda: new_forest(2).fit(*train))
    predicting, scores = min(
        (timed(lambda: model.predict(test[0])) for _ in range(3)), key=itemgetter(0)
    )
    return predicting if predicts else fitting, error(test, np.round(scores))


def boost(peer: str, train: Rows, test: Rows, categorical: int, predicts: bool) -> Result:
    """The first `categorical` columns hold codes."""
    if peer == "LightGBM":
        settings = {"max_depth": 6, "num_leaves": 64, "num_threads": 2, "verbose": -1}
        rows = lightgbm.Dataset(*train, categorical_feature=list(range(categorical)))
        fitting, model = timed(lambda: lightgbm.train(settings, rows, 300))
        predicting, scores = timed(lambda: model.predict(test[0], num_threads=2))
    else:
        kinds = ["c" if j < categorical else "q" for j in range(train[0].shape[1])]
        regressor = xgboost.XGBRegressor(
            n_estimators=300,
            max_depth=6,
            learning_rate=0.1,
            n_jobs=2,
            enable_categorical=True,
            feature_types=kinds,
        )
        fitting, _ = timed(lambda: regressor.fit(*train))
        predicting, scores = timed(lambda: regressor.predict(test[0]))
    return predicting if predicts else fitting, error(
        test, np.round(scores).clip(0, train[1].max())
    )


def ordered_forest(train: Rows, test: Rows) -> Result:
    tasks = [
        delayed(new_forest(1).fit)(train[0], train[1] <= k) for k in range(int(train[1].max()))
    ]
    seconds, forests = timed(lambda: Parallel(n_jobs=2, prefer="threads")(tasks))
    cumulative = np.column_stack([model.predict(test[0]) for model in forests])
    return seconds, error(test, median_rank(np.diff(cumulative, prepend=0, append=1).clip(0)))


def corn(train: Rows, test: Rows, threads: int) -> Result:
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    tasks = torch.arange(int(train[1].max()))
    X, queries = (
        torch.tensor((rows[0] - train[0].mean(0)) / train[0].std(0), dtype=torch.float32)
        for rows in (train, test)
    )
    y = torch.tensor(train[1])[:, None]
    targets, active = (y > tasks).float(), (y >= tasks).float()
    nn = torch.nn
    network = nn.Sequential(
        *(nn.Linear(X.shape[1], 128), nn.ReLU(), nn.Dropout(0.2)),
        *(nn.Linear(128, 64), nn.ReLU(), nn.Dropout(0.2)),
        nn.Linear(64, len(tasks)),
    )
    optimiser = torch.optim.AdamW(network.parameters(), 0.003, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 20)

    def fit() -> None:
        for _ in range(20):
            for batch in torch.randperm(len(X)).split(64):
                optimiser.zero_grad()
                mask = active[batch]
                total = nn.functional.binary_cross_entropy_with_logits(
                    network(X[batch]), targets[batch], mask, reduction="sum"
                )
                (total / mask.sum()).backward()
                optimiser.step()
            schedule.step()

    seconds, _ = timed(fit)
    with torch.no_grad():
        ranks = (network.eval()(queries).sigmoid().cumprod(1) > 0.5).sum(1)
    return seconds, error(test, ranks.numpy())


def read(peer: str, file: Path) -> Result:
    return timed(lambda: (pl if peer == "polars" else pd).read_csv(file))[0], 0


def in_r(method: str, stem: Path) -> Result:
    script = Path(__file__).with_name("peers.R")
    output = subprocess.run(
        ["/usr/bin/Rscript", script, method, stem], check=True, capture_output=True, text=True
    )
    seconds, mae = map(float, output.stdout.split())
    return seconds, mae
