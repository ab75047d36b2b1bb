"""Ranks models on a frame, in this process or on a Dask cluster."""

import dataclasses
import json
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from . import _native
from ._columns import columns_of
from ._frames import categorical_names, floats_or_none, make_frame
from ._guests import features_of, own_metric, run_guest
from ._host import OPTION_NAMES, Folders, Path, seed_of, session, spec_text, tell
from ._interchange import as_pandas
from ._scale import costs_of, levels_of, names_of, own_order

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
    guests: dict[str, Any]
    metric: str
    fit: dict[str, Any]
    explain: bool
    plugin_dirs: Folders

    def contest(self, host: _native.Session) -> _native.Contest:
        frame = make_frame(zip(map(str, self.frame.columns), columns_of(self.frame), strict=True))
        table = _native.Table.of(
            frame, host, _native.TableOptions(**self.table), floats_or_none(self.cost)
        )
        return _native.Contest(
            host,
            table,
            self.split,
            self.models,
            list(self.guests),
            self.metric,
            _native.FitOptions(**self.fit),
            self.explain,
        )


def _collect_into(warnings: list[str]) -> Callable[[bool, str], None]:
    return lambda is_warning, text: warnings.append(text) if is_warning else tell(False, text)


def _outcome(run: Callable[..., bytes], *arguments: Any) -> bytes | str:
    """The result, or the message of its failure. One model's must not stop the others."""
    try:
        return run(*arguments)
    except _native.Error as failure:
        return str(failure)
    except Exception as failure:
        return f"{type(failure).__name__}: {failure}"


def _run_fold(problem: _Problem, spec: str, fold: int) -> tuple[bytes | str, list[str]]:
    """A Dask task: the outcome, and the warnings."""
    warnings: list[str] = []
    host = session(1, problem.plugin_dirs, _collect_into(warnings), _OPTION_NAMES)
    contest = problem.contest(host)
    if spec in problem.guests:
        return _outcome(
            run_guest, problem.guests[spec], contest, features_of(contest), fold
        ), warnings
    return _outcome(contest.run_fold, host, spec, fold), warnings


def _run_guests(problem: _Problem, contest: _native.Contest) -> dict[str, list[bytes | str]]:
    X = features_of(contest) if problem.guests else None
    return {
        name: [_outcome(run_guest, guest, contest, X, fold) for fold in range(contest.folds)]
        for name, guest in problem.guests.items()
    }


def _specs_and_guests(models: Any) -> tuple[list[str], dict[str, Any]]:
    def is_guest(model: Any) -> bool:
        return hasattr(model[-1] if isinstance(model, tuple) and model else model, "fit")

    items = [models] if isinstance(models, str | dict) or hasattr(models, "fit") else list(models)
    specs = [spec_text(model) for model in items if not is_guest(model)]
    guests: dict[str, Any] = {}
    for model in filter(is_guest, items):
        name, guest = model if isinstance(model, tuple) else (" ".join(repr(model).split()), model)
        if name in guests or name in specs or name == "baseline":
            raise ValueError(f"two models are named {name!r}; give each as (name, estimator)")
        guests[name] = guest
    return specs, guests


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
        for spec in [*problem.guests, *contest.specs]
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
    frame: Any,
    target: str,
    *,
    models: Any = (),
    split: str | None = None,
    metric: str | Callable[..., float] = "mae",
    levels: ArrayLike | None = None,
    time: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    weight_kind: str | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    increasing: Sequence[str] = (),
    decreasing: Sequence[str] = (),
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

    ``models`` holds specs, scikit-learn estimators and ``(name, estimator)`` pairs. ``metric`` is a
    name, or a function of the true and the predicted levels, with words given as 0, 1, 2 and so on.

    ``report`` names an HTML file to write. With a ``dask.distributed`` ``client``, each model and
    fold is one task, and the results are those of a local run.
    """

    def listed(items: Any) -> list[Any]:
        return [items] if isinstance(items, str) else list(items)

    frame = as_pandas(frame)
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"compare takes a frame with named columns, not {type(frame).__name__}")
    specs, guests = _specs_and_guests(models)
    labels = frame.get(target)
    if levels is None:
        levels = own_order(labels)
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
            "increasing": listed(increasing),
            "decreasing": listed(decreasing),
            "dates": dates,
            "models": specs,
        },
        cost=cost,
        split=split or "",
        models=specs,
        guests=guests,
        metric=metric if isinstance(metric, str) else "mae",
        fit={"seed": seed_of(random_state), "inner_split": inner_split, "balance": balance},
        explain=report is not None,
        plugin_dirs=plugin_dirs,
    )
    warnings: list[str] = []
    contest = problem.contest(session(n_jobs, plugin_dirs, _collect_into(warnings), _OPTION_NAMES))
    ranked_by = None if isinstance(metric, str) else own_metric(metric, contest)
    if client is None:
        finished = _run_guests(problem, contest)
    else:
        finished = _run_on_cluster(client, problem, contest, warnings)
    host = session(n_jobs, plugin_dirs, tell, _OPTION_NAMES)
    text = contest.compare(host, finished, warnings, ranked_by)
    if report is not None:
        _native.write_report(report, text)
    result = _as_frame(json.loads(text))
    for spec, error in result["error"].dropna().items():
        tell(True, f"{spec} failed: {error}")
    return result
