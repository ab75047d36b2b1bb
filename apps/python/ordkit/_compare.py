"""Ranks models on a frame, in this process or on a Dask cluster."""

import dataclasses
import json
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from . import _native
from ._frames import as_column, categorical_names, floats_or_none, make_frame
from ._host import OPTION_NAMES, Folders, Path, Spec, seed_of, session, spec_text, tell
from ._scale import costs_of, levels_of, names_of

_OPTION_NAMES = OPTION_NAMES | {
    f"--{name}": f"{name}="
    for name in ("group", "weight", "ignore", "categorical", "dates", "split")
}


@dataclasses.dataclass
class _Problem:
    """All that a worker needs to make the same folds and fit one of them."""

    frame: pd.DataFrame
    table: dict[str, Any]
    cost: ArrayLike | None
    split: str
    models: list[str]
    metric: str
    fit: dict[str, Any]
    explain: bool
    plugin_dirs: Folders

    def contest(self, host: _native.Session) -> _native.Contest:
        frame = make_frame((str(name), as_column(column)) for name, column in self.frame.items())
        table = _native.Table.of(
            frame, host, _native.TableOptions(**self.table), floats_or_none(self.cost)
        )
        return _native.Contest(
            host,
            table,
            self.split,
            self.models,
            self.metric,
            _native.FitOptions(**self.fit),
            self.explain,
        )


def _collect_into(warnings: list[str]) -> Callable[[bool, str], None]:
    return lambda is_warning, text: warnings.append(text) if is_warning else tell(False, text)


def _run_fold(problem: _Problem, spec: str, fold: int) -> tuple[bytes | str, list[str]]:
    """A Dask task: the result or the message of its failure, and the warnings."""
    warnings: list[str] = []
    host = session(1, problem.plugin_dirs, _collect_into(warnings), _OPTION_NAMES)
    contest = problem.contest(host)
    try:
        return contest.run_fold(host, spec, fold), warnings
    except _native.Error as failure:
        return str(failure), warnings


def _itself(problem: _Problem) -> _Problem:
    return problem


def _run_on_cluster(
    client: Any, problem: _Problem, contest: _native.Contest, warnings: list[str]
) -> dict[str, list[bytes | str]]:
    # Unlike scattered data, a task's result is made again if its worker dies.
    shared = client.submit(_itself, problem, pure=False)
    futures = {
        spec: [
            client.submit(_run_fold, shared, spec, fold, pure=False)
            for fold in range(contest.folds)
        ]
        for spec in contest.specs
    }
    outcomes = client.gather(futures)
    warnings += [warning for folds in outcomes.values() for _, said in folds for warning in said]
    return {spec: [result for result, _ in folds] for spec, folds in outcomes.items()}


def _as_frame(comparison: dict[str, Any]) -> pd.DataFrame:
    rows = [
        {
            "model": model["spec"],
            "rank": model.get("rank"),
            **model.get("metrics", {}),
            "margin": model.get("margin"),
            **{f"behind_{key}": value for key, value in model.get("behind", {}).items()},
            "fit_seconds": model.get("fit_seconds"),
            "predict_seconds": model.get("predict_seconds"),
            "error": model.get("error"),
        }
        for model in comparison["models"]
    ]
    frame = pd.DataFrame(rows).astype({"rank": "Int64"}).set_index("model").sort_values("rank")
    frame.attrs["verdict"] = comparison["verdict"]
    return frame


def compare(
    frame: pd.DataFrame,
    target: str,
    *,
    models: Sequence[Spec] = (),
    split: str | None = None,
    metric: str = "mae",
    levels: ArrayLike | None = None,
    time: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    weight_kind: str | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    cost: ArrayLike | None = None,
    dates: str = "detect",
    balance: bool = False,
    inner_split: str = "kfold",
    random_state: Any = 0,
    report: Path | None = None,
    client: Any = None,
    n_jobs: int | None = None,
    plugin_dirs: Folders = None,
) -> pd.DataFrame:
    """Rank models by their error on rows that they have not seen, as ``ordkit compare`` does.

    The result has a row for each model, the best first, and the verdict in ``attrs["verdict"]``.
    A model that fails has its message in the ``error`` column, and is warned of.

    ``report`` names an HTML file to write. With a ``dask.distributed`` ``client``, each model and
    fold is one task, and the results are those of a local run.
    """

    def listed(items: Any) -> list[Any]:
        return [items] if isinstance(items, str | dict) else list(items)

    labels = frame.get(target)
    if levels is None and labels is not None and getattr(labels.dtype, "ordered", False):
        levels = labels.dtype.categories
    if isinstance(cost, pd.DataFrame) and labels is not None:
        cost = costs_of(cost, levels_of(labels, levels, allow_fractions=True))
    problem = _Problem(
        frame=frame,
        table={
            "target": target,
            "levels": [] if levels is None else names_of(levels_of(labels, levels)),
            "time": time or "",
            "group": group or "",
            "weight": weight or "",
            "weight_kind": weight_kind,
            "features": listed(features),
            "ignore": listed(ignore),
            "categorical": [*listed(categorical), *categorical_names(frame)],
            "dates": dates,
        },
        cost=cost,
        split=split or "",
        models=[spec_text(model) for model in listed(models)],
        metric=metric,
        fit={"seed": seed_of(random_state), "inner_split": inner_split, "balance": balance},
        explain=report is not None,
        plugin_dirs=plugin_dirs,
    )
    warnings: list[str] = []
    contest = problem.contest(session(n_jobs, plugin_dirs, _collect_into(warnings), _OPTION_NAMES))
    finished = {} if client is None else _run_on_cluster(client, problem, contest, warnings)
    text = contest.compare(session(n_jobs, plugin_dirs, tell, _OPTION_NAMES), finished, warnings)
    if report is not None:
        _native.write_report(report, text)
    result = _as_frame(json.loads(text))
    for spec, error in result["error"].dropna().items():
        tell(True, f"{spec} failed: {error}")
    return result
