"""auto.py [OTHER]: what the default model costs, and its accuracy on TOC-UCO.

OTHER is another build's command, such as the last release's, to measure beside this one.
"""

import json
import statistics
import sys
from pathlib import Path

import numpy as np
import pandas as pd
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
    table_options,
)
from sklearn.model_selection import train_test_split
from yardstick import yardstick_seconds

MODEL = SCRATCH / "model.ordkit"
BESTIARY = [DATA / "bestiary/train.csv", *BESTIARY_OPTIONS]


def fit_seconds(command: Path, *table: object) -> float:
    return run(command, "fit", *table, "-o", MODEL, "--quiet").processor_seconds


def error_of(metric: str, *table: object) -> float:
    output = run(ORDKIT, "compare", *table, "--json", "--quiet", "--models", "auto").output
    return float(json.loads(output)["models"][0]["metrics"][metric])


def print_ratios(
    title: str, names: list[str], ours: list[float], other: str, theirs: list[float]
) -> None:
    print_header(title, *names, "ours over it")
    print_row(["`auto`", *(f"{value:.3g}" for value in ours), ""])
    ratio = statistics.geometric_mean(ours) / statistics.geometric_mean(theirs)
    print_row([other, *(f"{value:.3g}" for value in theirs), f"{ratio:.2f}"])


def against_the_yardstick() -> None:
    names = sorted(path.parent.name for path in DATA.glob("tables/*/options.json"))
    ours = [
        fit_seconds(ORDKIT, DATA / "tables" / name / "train.csv", *table_options(name))
        for name in names
    ]
    print_ratios(
        "processor seconds", names, ours, "the yardstick", list(map(yardstick_seconds, names))
    )


def against(other: Path) -> None:
    tables: dict[str, list[object]] = {
        path.stem: [path, "--target", "y", "--ignore", "fold"]
        for path in sorted(DATA.glob("suite/*.csv"))
    }
    tables["bestiary"] = [*BESTIARY]
    seconds, megabytes, microseconds = [], [], []
    for command in ORDKIT, other:
        seconds.append([fit_seconds(command, *table) for table in tables.values()])
        megabytes.append(MODEL.stat().st_size / 1e6)
        output = run(
            ROOT / "build/tests/speed_bench",
            "--benchmark_filter=^one-row/",
            "--benchmark_format=json",
            SCRATCH,
        ).output
        microseconds.append(json.loads(output)["benchmarks"][0]["real_time"] * 1e3)
    version = run(other, "--version").output.strip()
    print_ratios("processor seconds", list(tables), seconds[0], version, seconds[1])
    print_header("bestiary", "`auto`", version, "ours over it")
    for name, (ours, theirs) in ("the file, MB", megabytes), ("one row in C++, µs", microseconds):
        print_row([name, f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.2f}"])


def other_figures() -> None:
    print_header("measure", "`auto`")
    test = ["--test", DATA / "bestiary/test.csv", "--increasing", "hp,ac"]
    monotone = statistics.mean(
        error_of("mae", *BESTIARY, *test, "--seed", seed) for seed in range(3)
    )
    print_row(["bestiary with `--increasing hp,ac`, MAE of three seeds", f"{monotone:.3f}"])

    train, held_out = SCRATCH / "tocuco-train.csv", SCRATCH / "tocuco-test.csv"
    errors: dict[str, list[float]] = {"mae": [], "macro-mae": []}
    for name in pd.read_csv(DATA / "tocuco/published.csv").name:
        rows = pd.read_csv(DATA / f"tocuco/{name}.csv")
        sides = train_test_split(rows, test_size=0.3, stratify=rows.y, random_state=0)
        for side, path in zip(sides, (train, held_out), strict=True):
            side.to_csv(path, index=False)
        table = [train, "--target", "y", "--test", held_out]
        errors["mae"].append(error_of("mae", *table))
        errors["macro-mae"].append(error_of("macro-mae", *table, "--balance"))
    print_row(["TOC-UCO, mean MAE", f"{statistics.mean(errors['mae']):.4f}"])
    print_row(
        ["TOC-UCO, mean macro-MAE with `--balance`", f"{statistics.mean(errors['macro-mae']):.4f}"]
    )

    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(1_000_000, 4)).round(4)).add_prefix("x")
    latent = 11 + 2 * X.sum(axis=1) + random.normal(size=len(X))
    X.assign(y=latent.round().clip(0, 22).astype(int)).to_csv(train, index=False)
    result = run(ORDKIT, "fit", train, "--target", "y", "-o", MODEL, "--quiet")
    print_row(
        ["1,000,000 x 4 with 23 levels", f"{result.seconds:.0f} s, {result.megabytes:.0f} MB"]
    )


if __name__ == "__main__":
    need_public_data()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    against_the_yardstick()
    for command in sys.argv[1:]:
        against(Path(command))
    other_figures()
