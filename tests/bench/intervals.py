"""intervals.py [SPEC]: how often intervals hold the truth on the public tables' test rows."""

import csv
import io
import itertools
import json
import math
import statistics
import sys
from collections.abc import Iterator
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
    table_options,
)

MODEL = SCRATCH / "model.ordkit"


def split_file(path: Path, every: int) -> tuple[Path, Path]:
    """By the suite's first fold, or else every so many rows."""
    with path.open() as file:
        rows = list(csv.DictReader(file))
    names = [name for name in rows[0] if name != "fold"]
    sides = SCRATCH / "train.csv", SCRATCH / "test.csv"
    for side, is_test in zip(sides, (False, True), strict=True):
        with side.open("w") as file:
            writer = csv.DictWriter(file, names, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(
                row
                for i, row in enumerate(rows)
                if (int(row.get("fold", i % every)) == 0) == is_test
            )
    return sides


def tables() -> Iterator[tuple[str, Path, Path, list[str]]]:
    yield "bestiary", DATA / "bestiary/train.csv", DATA / "bestiary/test.csv", BESTIARY_OPTIONS
    for folder in sorted(path.parent for path in DATA.glob("tables/*/options.json")):
        yield folder.name, folder / "train.csv", folder / "test.csv", table_options(folder.name)
    for path in sorted(DATA.glob("suite/*.csv")):
        yield path.stem, *split_file(path, 4), ["--target", "y"]
    for path in sorted(DATA.glob("tocuco/*.csv")):
        if path.stem != "published":
            yield f"tocuco/{path.stem}", *split_file(path, 4), ["--target", "y"]


def central(test: Path, target: str, coverage: float) -> tuple[float, float]:
    """The share covered and the mean levels, with each tail cut at half of what is left."""
    output = run(ORDKIT, "predict", MODEL, test, "--proba", "--keep", target, "--quiet").output
    header, *rows = csv.reader(io.StringIO(output))
    ranks = {name.removeprefix("p_"): rank for rank, name in enumerate(header[2:])}
    covered, widths = [], []
    for truth, _, *shares in rows:
        sums = list(itertools.accumulate(map(float, shares)))
        low, high = (
            sum(each < share for each in sums) for share in ((1 - coverage) / 2, (1 + coverage) / 2)
        )
        covered.append(low <= ranks.get(truth.removesuffix(".0"), -1) <= high)
        widths.append(high - low + 1)
    return statistics.fmean(covered), statistics.fmean(widths)


def main(spec: str = "auto") -> None:
    columns = [f"{what} at {p}" for p in (0.8, 0.9) for what in ("covered", "levels", "central")]
    print_header("table", "rows", *columns)
    for name, train, test, options in tables():
        run(ORDKIT, "fit", train, *options, "--model", spec, "-o", MODEL, "--quiet")
        cells = []
        for coverage in 0.8, 0.9:
            scores = json.loads(
                run(
                    ORDKIT, "score", MODEL, test, "--interval", coverage, "--json", "--quiet"
                ).output
            )
            covered, levels = scores["intervals"].values()
            is_short = covered < coverage - 2 * math.sqrt(
                coverage * (1 - coverage) / scores["rows"]
            )
            plain = (
                "{:.1%} in {:.2f}".format(*central(test, scores["target"], coverage))
                if scores["calibration"]
                else ""
            )
            cells += [f"{covered:.1%}" + " (short)" * is_short, f"{levels:.2f}", plain]
        print_row([name, scores["rows"], *cells])


if __name__ == "__main__":
    need_public_data()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    main(*sys.argv[1:])
