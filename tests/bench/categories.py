"""What a column of 20,000 categories costs each default model, against a column of numbers."""

import functools
import random
import sys
from pathlib import Path

from common import ORDKIT, SCRATCH, print_header, print_row, run, take_turns

ROWS, CATEGORIES = 100_000, 20_000
MODELS = [
    *("ridge+exact", "knn+round", "ordered-logit(l2=1)", "forest+round", "ordered-forest"),
    *("cumulative-forest", "ordinal-boost", "nnrank", "or-cnn", "coral", "corn", "condor", "auto"),
]


def table(kind: str, rows: int) -> Path:
    """The column holds each row's effect, or a category with it. Skewed ones follow Zipf's law."""
    fixed, draw = random.Random(0), random.Random(rows)
    effects = [round(fixed.gauss(0, 1), 4) for _ in range(CATEGORIES)]
    frequencies = [1 / (code + 1) if kind == "skewed" else 1 for code in range(CATEGORIES)]
    codes = [*range(CATEGORIES), *draw.choices(range(CATEGORIES), frequencies, k=ROWS - CATEGORIES)]
    path = SCRATCH / f"categories-{kind}-{rows}.csv"
    with path.open("w") as file:
        print("x,column,y", file=file)
        for code in draw.sample(codes, rows):
            x = round(draw.gauss(0, 1), 4)
            level = min(max(round(2 + 0.7 * (x + effects[code] + draw.gauss(0, 0.7))), 0), 4)
            print(x, effects[code] if kind == "numbers" else f"c{code}", level, sep=",", file=file)
    return path


def measure(spec: str, files: tuple[Path, Path]) -> tuple[float, float]:
    """The whole process: it reads, fits and predicts."""
    train, test = files
    options = ["--target", "y", "--test", test, "--quiet", "--models", spec]
    result = run(ORDKIT, "compare", train, *options)
    return result.seconds, result.megabytes


def main(specs: list[str]) -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    tables = [(table(kind, ROWS), table(kind, 1_000)) for kind in ("numbers", "even", "skewed")]
    print_header("model", "s", "MB", "even", "skewed")
    for spec in specs:
        print_row([f"`{spec}`", *take_turns(functools.partial(measure, spec), tables)])


if __name__ == "__main__":
    main(sys.argv[1:] or MODELS)
