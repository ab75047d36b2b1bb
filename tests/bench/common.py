"""What the benchmark scripts share."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
ORDKIT = ROOT / "build/bin/ordkit"
SCRATCH = ROOT / "build/bench-data"
DATA = Path(os.environ.get("ORDKIT_DATA", ROOT.parent / "shared/data"))
BESTIARY_OPTIONS = ["--target", "level", "--time", "published", "--ignore", "book"]


class Run(NamedTuple):
    seconds: float
    output: str
    megabytes: float


def run(*words: object) -> Run:
    """Runs a whole process. GNU time measures its peak, which would else include this script's."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    peak = SCRATCH / "peak"
    command = ["/usr/bin/time", "--format=%M", f"--output={peak}", *map(str, words)]
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return Run(time.perf_counter() - start, output, int(peak.read_text()) / 1024)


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
