"""tidy.py BUILD: runs clang-tidy on every unit that the build compiles from this project's sources.

A unit is passed over if it has passed before with the same text, headers, flags and checks.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ordkit/clang-tidy"


def output(*words: str | Path) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def check(unit: str, command: str, build: Path, sources: set[Path]) -> tuple[bool, set[Path]]:
    """Whether the unit is clean, and which of the sources it holds."""
    flags = shlex.split(command)
    del flags[flags.index("-o") :]
    parts = shlex.split(output(*flags, "-M", unit).replace("\\\n", " "))[1:]
    held = sources & {Path(part).resolve() for part in parts}
    settings = output(TIDY, "--version") + output(TIDY, "-p", build, "--dump-config", unit)
    text = b"".join(
        [(settings + shlex.join(flags)).encode(), *(Path(part).read_bytes() for part in parts)]
    )
    stamp = PASSED / hashlib.sha256(text.replace(bytes(Path.cwd()), b"")).hexdigest()
    if held and not stamp.exists():
        result = subprocess.run(
            [TIDY, "-p", build, "--quiet", unit], capture_output=True, text=True
        )
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            return False, held
        stamp.touch()
    return True, held


def main(build: Path) -> bool:
    listing = output(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", "*.c", "*.cpp"
    )
    sources = {Path(name).resolve() for name in listing.splitlines()}
    entries = json.loads((build / "compile_commands.json").read_text())
    units = {entry["file"]: entry["command"] for entry in entries if Path(entry["file"]).exists()}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: check(unit, units[unit], build, sources), units))
    clean = {source for is_clean, held in results if is_clean for source in held}
    for source in sorted(sources - clean):
        print(f"not clean, or in no target: {source}")
    print(f"clang-tidy: {len(clean)} of {len(sources)} sources are clean")
    return clean == sources


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else 1)
