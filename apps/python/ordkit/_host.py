"""The host library's plugins, threads and messages."""

import functools
import json
import logging
import numbers
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from sklearn.utils import check_random_state

from . import _native

Path = str | os.PathLike[str]
Folders = Path | Sequence[Path] | None
Spec = str | dict[str, Any]

_log = logging.getLogger("ordkit")

OPTION_NAMES = {
    "--target": "target=",
    "--levels": "levels=",
    "--time": "time=",
    "--group": "groups=",
    "--weight": "sample_weight=",
    "--weight-kind": "weight_kind=",
    "--features": "features=",
    "--increasing": "increasing=",
    "--decreasing": "decreasing=",
    "--cost": "cost=",
    "--balance": "balance=",
    "--confidence": "confidence=",
    "--interval": "coverage=",
    "--proba": "predict_proba",
    "--by": "by=",
    "--period": "period=",
    "--split": "splitter",
    "--plugin-dir": "plugin_dirs=",
    "--ignore": "DataFrame.drop",
    "--categorical": 'astype("category")',
    "--missing": "NaN",
    "--dates": "pandas.to_datetime",
    "--decimal": "pandas.read_csv",
}
"""What stands in messages for each flag of the command."""


class OrdkitWarning(UserWarning):
    """A warning from the host or a plugin. Their notes go to the ``ordkit`` logger."""


def tell(is_warning: bool, text: str) -> None:
    if is_warning:
        warnings.warn(text, OrdkitWarning, stacklevel=3)
    else:
        _log.info(text)


def folder_list(folders: Folders) -> tuple[str, ...]:
    if folders is None:
        return ()
    several = [folders] if isinstance(folders, str | os.PathLike) else folders
    return tuple(os.path.abspath(folder) for folder in several)  # noqa: PTH100


@functools.lru_cache(maxsize=16)
def _runtime(threads: int, folders: tuple[str, ...], *_stale_if_changed: object) -> _native.Runtime:
    return _native.Runtime(threads, folders)


def session(
    n_jobs: int | None = None,
    plugin_dirs: Folders = None,
    listener: Callable[[bool, str], None] = tell,
    option_names: Mapping[str, str] = OPTION_NAMES,
) -> _native.Session:
    """``n_jobs`` of None or below 1 stands for every core."""
    threads = max(n_jobs or 0, 0)
    search_path = os.environ.get("ORDKIT_PLUGIN_PATH")
    runtime = _runtime(threads, folder_list(plugin_dirs), search_path, os.getpid())
    return _native.Session(runtime, listener, option_names)


def spec_text(spec: Spec) -> str:
    return spec if isinstance(spec, str) else json.dumps(spec, default=lambda item: item.tolist())


def seed_of(random_state: Any) -> int:
    """A whole number is the seed itself, as with ``--seed``."""
    if isinstance(random_state, numbers.Integral):
        return int(random_state) % 2**64
    return int(check_random_state(random_state).randint(2**31))


def plugins(plugin_dirs: Folders = None) -> pd.DataFrame:
    """List the components that can be used, with their kinds, parameters and paths.

    Plugins are found in the package, in ``ORDKIT_PLUGIN_PATH`` and in ``plugin_dirs``.
    """
    _runtime.cache_clear()  # A plugin may have been built since the folders were last read.
    host = session(plugin_dirs=plugin_dirs)
    for problem in host.problems(folder_list(plugin_dirs)):
        tell(True, problem)
    return pd.DataFrame(json.loads(host.plugins()))[
        ["name", "kind", "summary", "parameters", "path"]
    ]
