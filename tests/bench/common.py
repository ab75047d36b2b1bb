"""What the benchmark scripts share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[2]
ORDKIT = ROOT / "build/bin/ordkit"
SCRATCH = ROOT / "build/bench-data"
DATA = Path(os.environ.get("ORDKIT_DATA", ROOT.parent / "shared/data"))
BESTIARY_OPTIONS = ["--target", "level", "--time", "published", "--ignore", "book"]


class Run(NamedTuple):
    seconds: float
    output: str
    megabytes: float
    processor_seconds: float


def run(*words: object) -> Run:
    """Runs a whole process. GNU time measures its peak, which would else include this script's."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    peak = SCRATCH / "peak"
    command = ["/usr/bin/time", "--format=%M %U %S", f"--output={peak}", *map(str, words)]
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    seconds = time.perf_counter() - start
    kilobytes, user, system = map(float, peak.read_text().split())
    return Run(seconds, output, kilobytes / 1024, user + system)


class Seconds(float):
    """What an action gives if it has timed itself."""


def best_seconds(action: Callable[[], object]) -> float:
    """Of up to five runs, but no more once a second has passed."""
    times: list[float] = []
    end = time.perf_counter() + 1
    while len(times) < 5 and (start := time.perf_counter()) < end:
        result = action()
        times.append(result if isinstance(result, Seconds) else time.perf_counter() - start)
    return min(times)


def take_turns(measure: Callable[[Any], tuple[float, float]], tables: list[Any]) -> list[str]:
    """Cells with the first table's best seconds and megabytes, then each other's ratios to those.

    The tables take turns, so that a slow spell of the machine meets them all.
    """
    rounds: list[list[tuple[float, float]]] = []
    start = time.monotonic()
    while len(rounds) < 15 and (not rounds or time.monotonic() < start + 4):
        rounds.append([measure(table) for table in tables])
    (seconds, megabytes), *others = map(min, zip(*rounds, strict=True))
    ratios = [f"{taken / seconds:.1f} ({peak / megabytes:.1f})" for taken, peak in others]
    return [f"{seconds:.2g}", f"{megabytes:.0f}", *ratios]


def table_options(table: str) -> list[str]:
    options = json.loads((DATA / "tables" / table / "options.json").read_text())
    return [
        word
        for key, value in options.items()
        for word in (f"--{key}", ",".join(value) if isinstance(value, list) else value)
    ]


def need_public_data() -> None:
    if not (DATA / "suite").exists():
        print(f"skipped: no public data in {DATA}; set ORDKIT_DATA")
        sys.exit(1 if os.environ.get("CI") == "true" else 0)


def print_header(*names: str) -> None:
    print()
    print_row(names)
    print("|" + "---|" * len(names))


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
