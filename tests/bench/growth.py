"""How each model's fit grows with ten times the rows, and with four times the levels."""

import functools
import json
import random
import sys
from pathlib import Path

from common import ORDKIT, SCRATCH, print_header, print_row, run, take_turns

ROWS, LEVELS, COLUMNS = 10_000, 5, 10
# The number of trees, epochs, rounds and trials is fixed, so that only the table changes.
MODELS = [
    *(
        "ridge+round",
        "ridge+single",
        "ridge+tpe",
        "ridge+dijkstra",
        "ridge+exact",
        "knn+round",
        "ordered-logit",
    ),
    *(
        f"{name}(trees=40){mapper}"
        for name, mapper in [
            ("forest", "+round"),
            ("ordered-forest", ""),
            ("cumulative-forest", ""),
        ]
    ),
    *(f"{name}(epochs=5,patience=0)" for name in ["nnrank", "or-cnn", "coral", "corn", "condor"]),
    *("boost(rounds=100,patience=0)+round", "ordinal-boost(rounds=100,patience=0)"),
    *("tuned(ridge+dijkstra,trials=5)", "auto"),
]


def table(rows: int, levels: int) -> Path:
    draw = random.Random(rows)
    path = SCRATCH / f"growth-{rows}-{levels}.csv"
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(COLUMNS)), "y", sep=",", file=file)
        for _ in range(rows):
            x = [round(draw.gauss(0, 1), 4) for _ in range(COLUMNS)]
            latent = x[0] + x[1] * x[2] / 2 + draw.gauss(0, 0.3)
            print(*x, min(max(int((latent + 2) / 4 * levels), 0), levels - 1), sep=",", file=file)
    return path


def measure(spec: str, train: Path, test: Path) -> tuple[float, float]:
    """The seconds to fit and predict, and the whole process's peak memory."""
    result = run(
        ORDKIT,
        "compare",
        train,
        "--target",
        "y",
        "--test",
        test,
        "--json",
        "--quiet",
        "--models",
        spec,
    )
    model = json.loads(result.output)["models"][0]
    return model["fit_seconds"] + model["predict_seconds"], result.megabytes


def main(specs: list[str]) -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    shapes = [(ROWS, LEVELS), (10 * ROWS, LEVELS), (ROWS, 4 * LEVELS)]
    tables = [(table(rows, levels), table(1_000, levels)) for rows, levels in shapes]
    print_header("model", "s", "MB", "10x rows: time", "memory", "4x levels: time", "memory")
    for spec in specs:
        print_row([f"`{spec}`", *take_turns(functools.partial(measure, spec), tables)])


if __name__ == "__main__":
    main(sys.argv[1:] or MODELS)
