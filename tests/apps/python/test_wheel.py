"""The installed wheel needs nothing from the system but the C and C++ runtimes."""

import re
import subprocess
from pathlib import Path

import ordkit

PACKAGE = Path(ordkit._native.__file__).parent
RUNTIMES = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def test_every_library_is_carried():
    binaries = [PACKAGE / "bin/ordkit", *PACKAGE.rglob("*.so")]
    assert len(binaries) > 30
    listing = subprocess.run(["ldd", *binaries], check=True, capture_output=True, text=True).stdout
    needed = dict(re.findall(r"(\S+) => (\S+)", listing))
    assert any(name.startswith("libtbb") for name in needed)
    for name, path in needed.items():
        assert RUNTIMES.match(name) or Path(path).resolve().is_relative_to(PACKAGE.parent), name


def test_the_command_does_the_main_job():
    script = Path(__file__).parents[1] / "cli/main_job.sh"
    subprocess.run([script, PACKAGE / "bin/ordkit"], check=True)
