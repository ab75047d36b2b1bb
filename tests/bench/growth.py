"""How each model's fit grows with ten times the rows, columns, categories, levels and groups."""

import functools
import json
import sys

from common import ORDKIT, print_header, print_row, run, take_turns
from shapes import Shape

BASE = Shape(rows=10_000, numbers=8, categories=20, levels=5, groups=200)
LARGER = {
    "rows": BASE._replace(rows=100_000),
    "columns": BASE._replace(numbers=98),
    "categories": BASE._replace(categories=200),
    "levels": BASE._replace(levels=50),
    "groups": BASE._replace(groups=2_000),
}
# The number of trees, epochs, rounds and trials is fixed, so that only the table changes.
MODELS = [
    *(f"ridge+{mapper}" for mapper in ["round", "single", "tpe", "dijkstra", "exact"]),
    *("knn+round", "knn+exact", "ordered-logit", "ordered-logit(l2=1)", "mixed-logit"),
    *("forest(trees=40)+round", "ordered-forest(trees=40)", "cumulative-forest(trees=40)"),
    *(f"{name}(epochs=5,patience=0)" for name in ["nnrank", "or-cnn", "coral", "corn", "condor"]),
    *("boost(rounds=100,patience=0)+round", "ordinal-boost(rounds=100,patience=0)"),
    "ordinal-boost(rounds=100,patience=0,leaves=vector)",
    *("conformal(ridge+round)", "tuned(ridge+dijkstra,trials=5)", "auto"),
]


def measure(spec: str, shape: Shape) -> tuple[float, float]:
    """The seconds to fit and predict, and the whole process's peak memory."""
    files = [shape.file(), "--test", shape._replace(rows=1_000).file(seed=1)]
    options = [*shape.options(), "--json", "--quiet", "--models", spec]
    result = run(ORDKIT, "compare", *files, *options)
    model = json.loads(result.output)["models"][0]
    return model["fit_seconds"] + model["predict_seconds"], result.megabytes


def main(specs: list[str]) -> None:
    print_header("model", "s", "MB", *(f"10x {name}" for name in LARGER))
    for spec in specs:
        cells = take_turns(functools.partial(measure, spec), [BASE, *LARGER.values()])
        print_row([f"`{spec}`", *cells])


if __name__ == "__main__":
    main(sys.argv[1:] or MODELS)
