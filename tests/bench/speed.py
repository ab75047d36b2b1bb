"""Each workload beside its peers, with the same data and settings and two threads, in one run.

Arguments choose among the parts (peers, limits, vectors), or name workloads, such as knn. Both
sides report their best of three runs, or of one where that takes more than five seconds.
"""

import functools
import json
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import peers
from common import (
    BESTIARY_OPTIONS,
    DATA,
    ORDKIT,
    ROOT,
    SCRATCH,
    need_public_data,
    print_header,
    print_row,
    run,
)
from peers import Rows
from shapes import Shape
from sklearn.ensemble import ExtraTreesRegressor

Rivals = dict[str, Callable[[], peers.Result]]
BESTIARY = DATA / "bestiary/train.csv"


def best(measure: Callable[[], Any]) -> Any:
    first = measure()
    return first if first[0] > 5 else min(first, measure(), measure())


@functools.cache
def ours(name: str) -> tuple[float, float, float]:
    """Seconds, test MAE and peak megabytes, each time from a process of its own."""

    def measure() -> tuple[float, float, float]:
        program = ROOT / "build/tests/speed_bench"
        output = run(program, f"--benchmark_filter=^{name}/", "--benchmark_format=json", SCRATCH)
        (result,) = json.loads(output.output)["benchmarks"]
        return result["real_time"], result["error"], output.megabytes

    return best(measure)


def write_rows(name: str, X: np.ndarray, ranks: np.ndarray) -> Rows:
    np.column_stack([X, ranks]).astype(float).tofile(SCRATCH / f"{name}.f64")
    return X.reshape(len(X), -1), ranks


def make_data() -> dict[str, Rows]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)

    def normal(rows: int) -> Rows:
        X = random.normal(size=(rows, 32))
        latent = 11 + 2 * X[:, :4].sum(axis=1) + random.normal(size=rows)
        return X, latent.round().clip(0, 22).astype(int)

    sizes = (5, 10, 20, 30, 100, 300, 1_000, 1_000)
    effects = [random.normal(size=size) for size in sizes]

    def curved(rows: int, has_categories: bool) -> Rows:
        X = random.normal(size=(rows, 8 if has_categories else 32))
        latent = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3:8].sum(axis=1) / 2
        if has_categories:
            codes = [random.integers(size, size=rows) for size in sizes]
            latent += sum(effect[code] for effect, code in zip(effects, codes, strict=True)) / 2
            X = np.column_stack([*codes, X])
        return X, (4.5 + latent + random.normal(size=rows) / 2).round().clip(0, 9).astype(int)

    fireman = pd.read_csv(DATA / "suite/fireman.csv")
    sides = {"train": fireman[fireman.fold != 0], "test": fireman[fireman.fold == 0]}
    data = {
        f"fireman-{side}": (rows.iloc[:, :10].to_numpy(), rows.y.to_numpy() - 1)
        for side, rows in sides.items()
    }
    data |= {"normal-train": normal(100_000), "normal-test": normal(10_000)}
    for name in "curved", "categories":
        data |= {f"{name}-{side}": curved(100_000, name == "categories") for side in sides}
    for name, ranks in (
        ("fireman", data["fireman-train"][1]),
        ("million", random.integers(23, size=1_000_000)),
    ):
        data[f"{name}-scores"] = ranks + random.normal(size=len(ranks)), ranks
    if not (SCRATCH / "million.csv").exists():
        X, y = normal(1_000_000)
        pd.DataFrame(X.round(4)).add_prefix("x").assign(y=y).to_csv(
            SCRATCH / "million.csv", index=False
        )
    if not (SCRATCH / "mixed.csv").exists():
        Shape(rows=1_000_000, categories=1_000).frame().to_csv(SCRATCH / "mixed.csv", index=False)
    return {name: write_rows(name, *rows) for name, rows in data.items()}


def against_peers(data: dict[str, Rows], only: str | None = None) -> None:
    fireman, stem = (data["fireman-train"], data["fireman-test"]), SCRATCH / "fireman"

    def boosting(name: str, table: str, categorical: int = 0) -> dict[tuple[str, ...], Rivals]:
        sides = data[f"{table}-train"], data[f"{table}-test"]
        return {
            (name + ("-predict" if predicts else ""),): {
                peer: functools.partial(peers.boost, peer, *sides, categorical, predicts)
                for peer in ("LightGBM", "XGBoost")
            }
            for predicts in (False, True)
        }

    def reading(file: Path) -> Rivals:
        return {peer: functools.partial(peers.read, peer, file) for peer in ("polars", "pandas")}

    workloads: dict[tuple[str, ...], Rivals] = {
        ("knn",): {"scikit-learn": lambda: peers.knn(data["normal-train"], data["normal-test"])},
        ("tpe",): {"Optuna": lambda: peers.tpe(data["fireman-scores"])},
        ("ordered-logit", "ordered-logit-alone"): {
            "clm": lambda: peers.in_r("clm", stem),
            "statsmodels": lambda: peers.statsmodels_logit(*fireman),
        },
        ("forest",): {
            "scikit-learn": lambda: peers.forest(*fireman),
            "ranger": lambda: peers.in_r("forest", stem),
        },
        ("forest-predict",): {"scikit-learn": lambda: peers.forest(*fireman, predicts=True)},
        **boosting("boost", "curved"),
        **boosting("boost-fireman", "fireman"),
        **boosting("boost-categories", "categories", categorical=8),
        ("ordered-forest", "cumulative-forest"): {
            "scikit-learn": lambda: peers.ordered_forest(*fireman),
            "ranger": lambda: peers.in_r("ordered-forest", stem),
        },
        ("corn", "nnrank", "or-cnn", "coral", "condor", "corn-default-inputs"): {
            "PyTorch, 1 thread": lambda: peers.corn(*fireman, threads=1),
            "PyTorch": lambda: peers.corn(*fireman, threads=2),
        },
        ("read",): reading(SCRATCH / "million.csv"),
        ("read-categories",): reading(SCRATCH / "mixed.csv"),
    }
    print_header(
        "workload",
        "ours, s",
        "fastest peer, s",
        "ratio",
        "our MAE",
        "its MAE",
        "our peak, MB",
        "other peer, s",
    )
    for names, rivals in workloads.items():
        if only not in (None, *names):
            continue
        (fastest, its_error, peer), *others = sorted(
            (*best(measure), peer) for peer, measure in rivals.items()
        )
        for name in names:
            seconds, error, megabytes = ours(name)
            errors = [f"{value:.3f}" if value else "" for value in (error, its_error)]
            slower = ", ".join(f"{other} {taken:.3g}" for taken, _, other in others)
            print_row(
                [
                    name,
                    f"{seconds:.3g}",
                    f"{peer} {fastest:.3g}",
                    f"{fastest / seconds:.1f}x",
                    *errors,
                    f"{megabytes:.0f}",
                    slower,
                ]
            )


def against_limits(_: dict[str, Rows]) -> None:
    def row(what: str, value: float, yardstick: str, reference: float) -> None:
        print_row(
            [what, f"{value:.3g}", f"{yardstick} {reference:.3g}", f"{value / reference:.3g}"]
        )

    def fit(spec: str, *table: object) -> Any:
        return run(ORDKIT, "fit", *table, "--model", spec, "-o", model, "--threads", 2, "--quiet")

    model = SCRATCH / "model.ordkit"
    print_header("measure", "ours", "yardstick", "ours / yardstick")
    for name in "exact", "dijkstra":
        row(f"`{name}`, a million scores, s", ours(name)[0], "`std::sort`", ours("sort")[0])

    bestiary = pd.read_csv(BESTIARY)
    rows = bestiary.iloc[:, :32].to_numpy(), bestiary.level.to_numpy() + 1
    forests = best(lambda: peers.ordered_forest(rows, rows))[0]
    for spec in "auto", "tuned(knn+dijkstra)":
        seconds = best(functools.partial(fit, spec, BESTIARY, *BESTIARY_OPTIONS)).seconds
        row(f"`{spec}`, bestiary, s", seconds, "scikit-learn's ordered forest", forests)

    fit("forest+round", BESTIARY, *BESTIARY_OPTIONS)
    settings = json.loads(run(ORDKIT, "explain", model, "--json").output)["report"]["children"][0][
        "report"
    ]["parameters"]
    same = ExtraTreesRegressor(settings["trees"], max_features=settings["features"]).fit(*rows)
    row(
        "default `forest` file, bestiary, MB",
        model.stat().st_size / 1e6,
        "pickle",
        len(pickle.dumps(same)) / 1e6,
    )

    fit("ordered-logit", BESTIARY, *BESTIARY_OPTIONS)
    bestiary.head(1).to_csv(SCRATCH / "one.csv", index=False)
    start_up = best(lambda: run(ORDKIT, "predict", model, SCRATCH / "one.csv")).seconds
    importing = best(lambda: run(sys.executable, "-c", "import sklearn.ensemble")).seconds
    row("`predict`, one row, whole process, s", start_up, "`import sklearn.ensemble`", importing)

    for spec in "corn(epochs=1)", "ordered-logit", "ordinal-boost(rounds=20)":
        peak = fit(spec, SCRATCH / "million.csv", "--target", "y").megabytes * 1.048576
        row(f"read 1,000,000 x 32 and fit `{spec}`, peak MB", peak, "the matrix", 256)
    with (SCRATCH / "million.csv").open() as source:
        (SCRATCH / "tenth.csv").write_text("".join(next(source) for _ in range(100_001)))
    peaks = [
        run(ORDKIT, "predict", model, SCRATCH / name, "-o", "/dev/null").megabytes
        for name in ("million.csv", "tenth.csv")
    ]
    row("`predict` 1,000,000 rows, peak MB", peaks[0], "100,000 rows", peaks[1])


def against_eigen(_: dict[str, Rows]) -> None:
    """GFLOP/s for one core. A training step is three products, less the input's gradient."""
    weights = 10 * 128 + 128 * 64 + 64 * 15
    work = {
        "eigen": 10 * 2 * 1024**3,
        "knn": 2 * 32 * 1e9 / 2,
        "corn": 20 * 30_576 * (6 * weights - 2 * 10 * 128),
    }
    listed = run(ROOT / "build/tests/speed_bench", "--benchmark_list_tests", SCRATCH).output
    print_header("instruction set", "Eigen, GFLOP/s per core", "`knn`", "`corn`")
    for level in (
        line.split("/")[0].split("@")[1] for line in listed.split() if line.startswith("eigen@")
    ):
        eigen, *others = (flops / ours(f"{name}@{level}")[0] / 1e9 for name, flops in work.items())
        print_row([level, f"{eigen:.0f}", *(f"{rate:.0f} ({rate / eigen:.0%})" for rate in others)])


if __name__ == "__main__":
    need_public_data()
    parts = {"peers": against_peers, "limits": against_limits, "vectors": against_eigen}
    all_data = make_data()
    for part in sys.argv[1:] or parts:
        parts.get(part, functools.partial(against_peers, only=part))(all_data)
