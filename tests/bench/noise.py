"""How often a default model beats the baseline by "more than noise" on tables of noise."""

import json
import random
import sys

from common import ORDKIT, SCRATCH, print_header, print_row, run

TRAITS = {
    "groups": ["--group", "unit"],
    "dates": ["--time", "day"],
    "groups and dates": ["--group", "unit", "--time", "day"],
    "copies": [],
    "counts": ["--weight", "n"],
    "cross table": ["--weight", "n"],
}


def rows(trait: str, draw: random.Random) -> list[tuple[object, ...]]:
    """Features and a level belong to a unit, and nothing carries over to a new unit."""
    if trait == "cross table":
        cells = [(draw.randrange(4), draw.randrange(4), draw.randrange(4)) for _ in range(200)]
        return [(0, 0, a, b, cells.count((a, b, y)), y) for a, b, y in sorted(set(cells))]
    table: list[tuple[object, ...]] = []
    jitter = 0 if trait in ("copies", "counts") else 0.01
    for unit in range(36):
        a, b, y = draw.gauss(0, 1), draw.gauss(0, 1), draw.randrange(4)
        for visit in range(1 if trait == "counts" else 6):
            day = unit if trait == "dates" else visit
            table.append((unit, day, a + draw.gauss(0, jitter), b, draw.randint(1, 9), y))
    return table


def beats_baseline(trait: str, seed: int) -> bool:
    path = SCRATCH / "noise.csv"
    table = [("unit", "day", "a", "b", "n", "y"), *rows(trait, random.Random(seed))]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in table))
    options = ["--target", "y", "--features", "a,b", "--metric", "qwk" if seed % 2 else "mae"]
    output = run(ORDKIT, "compare", path, *options, *TRAITS[trait], "--json", "--quiet").output
    return bool(json.loads(output)["models"][-1].get("behind", {}).get("beyond_noise"))


def main(tables: int) -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    print_header("tables of noise with", "tables", "won by a model")
    for number, trait in enumerate(TRAITS):
        seeds = range(number * tables, (number + 1) * tables)
        print_row([trait, tables, sum(beats_baseline(trait, seed) for seed in seeds)])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
