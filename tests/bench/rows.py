"""Prediction through Python, C and C++: one row and a batch, beside LightGBM in the same run."""

import functools
import json
import subprocess
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path

import lightgbm
import numpy as np
import ordkit
import pandas as pd
from common import ORDKIT, ROOT, SCRATCH, print_header, print_row, run

BOOST = "boost(rounds=300,depth=6,patience=0,rows=1,features=1)+round"


def microseconds(work: Callable[[], object]) -> float:
    timer = timeit.Timer(work)
    count = timer.autorange()[0]
    return min(timer.repeat(3, count)) / count * 1e6


def make_table() -> tuple[pd.DataFrame, np.ndarray]:
    random = np.random.default_rng(0)
    X = random.normal(size=(100_000, 32))
    latent = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3:8].sum(axis=1) / 2
    y = (4.5 + latent + random.normal(size=len(X)) / 2).round().clip(0, 9).astype(int)
    return pd.DataFrame(X.round(4)).add_prefix("x"), y


def from_python(X: pd.DataFrame, y: np.ndarray) -> None:
    mixed = X.assign(**{f"x{j}": pd.qcut(X[f"x{j}"], 8, list("abcdefgh")) for j in range(4, 12)})
    settings = {"max_depth": 6, "num_leaves": 64, "num_threads": 2, "verbose": -1}
    print_header("from Python", "ours, µs", "LightGBM, µs", "ratio")
    tables = {"an array": np.ascontiguousarray(X), "a frame": X, "a frame with categories": mixed}
    for name, table in tables.items():
        ours = ordkit.OrdinalClassifier(BOOST, n_jobs=2).fit(table[:20_000], y[:20_000])
        peer = lightgbm.train(settings, lightgbm.Dataset(table[:20_000], y[:20_000]), 300)
        for count in 1, 100, 100_000:
            rows = table[-count:]
            own, its = (
                microseconds(functools.partial(model.predict, rows)) for model in (ours, peer)
            )
            print_row([f"{count:,} as {name}", f"{own:,.1f}", f"{its:,.1f}", f"{its / own:.1f}x"])


def from_c(X: pd.DataFrame, y: np.ndarray) -> None:
    train, model = SCRATCH / "rows.csv", SCRATCH / "rows.ordkit"
    X.assign(y=y).head(5_000).to_csv(train, index=False)
    ways = ["component", "c++", "cells", "c", "c-batch"]
    bound = ["bound, C++", "as `Cell`s", "bound, C", "C, in a batch"]
    print_header("µs a row", "the component alone", *bound, "on a pipe")
    for spec in "ordered-logit", "corn", BOOST, "cumulative-forest", "auto":
        run(ORDKIT, "fit", train, "--target", "y", "--model", spec, "-o", model, "--quiet")
        output = run(
            ROOT / "build/tests/rows_bench",
            "--benchmark_format=json",
            "--benchmark_repetitions=7",
            "--benchmark_min_time=0.1",
            "--benchmark_enable_random_interleaving",
            model,
        ).output
        results = [
            each for each in json.loads(output)["benchmarks"] if each["run_type"] == "iteration"
        ]
        times = [
            min(
                each["real_time"] / each["rows"]
                for each in results
                if each["name"].split("/")[0] == way
            )
            / 1e3
            for way in ways
        ]
        print_row(
            [f"`{spec}`", *(f"{value:.3g}" for value in times), f"{round_trip(model, X):.0f}"]
        )


def round_trip(model: Path, X: pd.DataFrame) -> float:
    header, row = X.head(1).to_csv(index=False).encode().splitlines(keepends=True)
    with subprocess.Popen(
        [ORDKIT, "predict", model, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as command:

        def ask(line: bytes) -> None:
            command.stdin.write(line)
            command.stdin.flush()
            command.stdout.readline()

        ask(header)
        return microseconds(lambda: ask(row))


if __name__ == "__main__":
    warnings.simplefilter("error")
    SCRATCH.mkdir(parents=True, exist_ok=True)
    data = make_table()
    from_python(*data)
    from_c(*data)
