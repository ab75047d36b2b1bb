"""The MAE of every model, or of the specs given, on the public data, beside the peers'."""

import csv
import json
import statistics
import sys
from pathlib import Path

from common import (
    BESTIARY_OPTIONS,
    DATA,
    ORDKIT,
    SCRATCH,
    need_public_data,
    print_header,
    print_row,
    run,
)

MODELS = [
    *("auto", "nnrank", "or-cnn", "coral", "corn", "condor", "ordinal-boost", "boost+round"),
    *("cumulative-forest", "ordered-forest", "forest+round", "ordered-logit", "ridge+dijkstra"),
    *("knn+round", "knn+dijkstra", "tuned(knn+dijkstra)"),
]


def errors(specs: list[str], *table: object) -> dict[str, float]:
    output = run(ORDKIT, "compare", *table, "--json", "--quiet", "--models", *specs).output
    return {model["spec"]: model["metrics"]["mae"] for model in json.loads(output)["models"]}


def suite_table(name: str) -> list[object]:
    """Pooled over the four given folds. For fireman, as for its peers, fold 0 alone."""
    file = DATA / f"suite/{name}.csv"
    if name != "fireman":
        return [file, "--target", "y", "--group", "fold", "--split", "by-group"]
    header, *lines = file.read_text().splitlines()

    def side(is_test: bool) -> Path:
        path = SCRATCH / f"fireman-{is_test}.csv"
        path.write_text(
            "\n".join([header, *(line for line in lines if line.endswith(",0") == is_test)])
        )
        return path

    SCRATCH.mkdir(parents=True, exist_ok=True)
    return [side(False), "--target", "y", "--ignore", "fold", "--test", side(True)]


def main(specs: list[str]) -> None:
    with (DATA / "peer_mae.csv").open() as file:
        peers = {
            row.pop("data"): {name: float(mae) for name, mae in row.items()}
            for row in csv.DictReader(file)
        }
    results = {name: errors(specs, *suite_table(name)) | peer for name, peer in peers.items()}
    bestiary = [
        DATA / "bestiary/train.csv",
        *BESTIARY_OPTIONS,
        "--test",
        DATA / "bestiary/test.csv",
    ]
    seeds = [errors(specs, *bestiary, "--seed", seed) for seed in range(3)]

    print_header("model", "MAE / best peer", *results, "bestiary")
    for model in [*specs, *next(iter(peers.values()))]:
        merit = statistics.geometric_mean(mae[model] / mae["best"] for mae in results.values())
        ours = model in specs
        on_bestiary = f"{statistics.mean(mae[model] for mae in seeds):.3f}" if ours else ""
        cells = [f"{mae[model]:.3f}" for mae in results.values()]
        print_row([f"`{model}`" if ours else f"peer: {model}", f"{merit:.3f}", *cells, on_bestiary])


if __name__ == "__main__":
    need_public_data()
    main(sys.argv[1:] or MODELS)
