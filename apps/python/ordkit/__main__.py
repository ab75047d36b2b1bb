"""Runs the ``ordkit`` command that the package holds."""

import os
import signal
import sys
from pathlib import Path

from . import _native


def main() -> None:
    """Replace this process with the command."""
    command = Path(_native.__file__).parent / "bin" / "ordkit"
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that.
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
