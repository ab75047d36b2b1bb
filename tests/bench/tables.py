"""Each family, or the specs given, on real tables beside the peers: error, time and memory."""

import csv
import json
import statistics
import sys

from common import DATA, ORDKIT, need_public_data, print_header, print_row, run, table_options

MODELS = [
    *("auto", "ordinal-boost", "corn", "cumulative-forest"),
    *("ordered-logit(l2=1)", "ridge+exact", "knn+round"),
]
Result = dict[str, float | None]


def measure(spec: str, table: str) -> Result:
    folder = DATA / "tables" / table
    options = table_options(table)
    files = [folder / "train.csv", "--test", folder / "test.csv"]
    result = run(ORDKIT, "compare", *files, *options, "--json", "--quiet", "--models", spec)
    metrics = json.loads(result.output)["models"][0]["metrics"]
    return {
        "mae": metrics["mae"],
        "rps": metrics.get("rps"),
        "seconds": result.processor_seconds,
        "megabytes": result.megabytes,
    }


def read_peers() -> dict[str, dict[str, Result]]:
    peers: dict[str, dict[str, Result]] = {}
    with (DATA / "tables/peers.csv").open() as file:
        for row in csv.DictReader(file):
            figures = {
                key: float(row[key]) if row[key] else None for key in ("mae", "rps", "seconds")
            }
            peers.setdefault(f"peer: {row['peer']}", {})[row["table"]] = figures
    return peers


def main(specs: list[str]) -> None:
    peers = read_peers()
    tables = list(next(iter(peers.values())))
    ours = {f"`{spec}`": {table: measure(spec, table) for table in tables} for spec in specs}
    for key, title, form in (
        ("mae", "MAE", ".3f"),
        ("rps", "RPS", ".4f"),
        ("seconds", "processor seconds", ".1f"),
        ("megabytes", "peak MB", ".0f"),
    ):
        is_error = key in ("mae", "rps")
        print_header(title, *tables, *(["over the best peer"] if is_error else []))
        for name, results in (ours | peers).items():
            values = [results[table].get(key) for table in tables]
            if None in values:
                continue
            cells = [format(value, form) for value in values]
            if is_error:
                best = [
                    min(filter(None, (peer[t][key] for peer in peers.values()))) for t in tables
                ]
                ratios = (value / least for value, least in zip(values, best, strict=True))
                cells.append(f"{statistics.geometric_mean(ratios):.3f}")
            print_row([name, *cells])


if __name__ == "__main__":
    need_public_data()
    main(sys.argv[1:] or MODELS)
