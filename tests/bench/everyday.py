"""What users do, on tables of every shape, beside the fastest peer or the work's lower bound.

Arguments choose among the parts (files, models, commands) and the shapes. Each cell has our
seconds, and how many times faster that is. Below 1, the other side is faster.
"""

import functools
import gzip
import json
import pickle
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import lightgbm
import ordkit
import pandas as pd
import polars as pl
from common import ORDKIT, SCRATCH, Seconds, best_seconds, print_header, print_row, run
from shapes import Shape
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

SHAPES = {
    "small": Shape(rows=800),
    "long": Shape(rows=200_000),
    "wide": Shape(rows=3_000, numbers=600),
    "categories": Shape(rows=50_000, categories=5_000),
    "levels": Shape(rows=5_000, levels=200),
    "groups": Shape(rows=50_000, groups=5_000),
}
BOOST = "boost(rounds=100,depth=6,patience=0,rows=1,features=1)+round"
MODEL, OUTPUT = SCRATCH / "everyday.ordkit", SCRATCH / "everyday.csv"

Action = Callable[[], object]
# What is done, the other side's name, and the two sides.
Work = tuple[str, str, Action, Action]


def command(*words: object) -> Action:
    return lambda: run(ORDKIT, *words, "--threads", 2, "--quiet")


def in_r(call: str, *paths: object) -> Seconds:
    """Of the call alone, once its package is loaded."""
    package = call.partition("::")[0]
    script = f"library({package}); paths <- commandArgs(TRUE); cat(system.time({call})[3])"
    return Seconds(run("/usr/bin/Rscript", "-e", script, *paths).output)


def new_booster() -> lightgbm.LGBMRegressor:
    return lightgbm.LGBMRegressor(max_depth=6, num_leaves=64, n_jobs=2, verbose=-1)


def with_categories(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))


def features_and_target(shape: Shape, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    frame = shape.frame(seed)
    return frame.drop(columns=["y", "site"], errors="ignore"), frame.y


def files(shape: Shape) -> Iterator[Work]:
    """Ours is a whole `fit` of the baseline, so it starts, checks each column and saves too."""
    csv = shape.file()
    writers = {
        ".csv.gz": lambda path: path.write_bytes(gzip.compress(csv.read_bytes(), 6)),
        ".xlsx": lambda path: pl.read_csv(csv).write_excel(path),
        ".dta": lambda path: with_categories(shape.frame()).to_stata(path, write_index=False),
        ".sav": lambda path: in_r("haven::write_sav(read.csv(paths[1]), paths[2])", csv, path),
    }
    readers: dict[str, tuple[str, Callable[[Any], object]]] = {
        ".csv": ("polars", pl.read_csv),
        ".csv.gz": ("polars", pl.read_csv),
        ".xlsx": ("readxl", functools.partial(in_r, "readxl::read_xlsx(paths)")),
        ".dta": ("pandas", pd.read_stata),
        ".sav": ("haven", functools.partial(in_r, "haven::read_sav(paths)")),
    }
    for suffix, (peer, read) in readers.items():
        path = csv.with_suffix(suffix)
        if not path.exists():
            writers[suffix](path)
        ours = command("fit", path, *shape.options(), "--model", "baseline", "-o", MODEL)
        yield f"read `{suffix}`", peer, ours, lambda read=read, path=path: read(path)

    X, y = features_and_target(shape)
    for library, frame in ("pandas", X), ("polars", pl.from_pandas(X)):
        yield (
            f"take a {library} frame",
            "LightGBM's `Dataset`",
            lambda frame=frame: ordkit.OrdinalClassifier("baseline", n_jobs=2).fit(frame, y),
            lambda: lightgbm.Dataset(with_categories(X), y, params={"verbose": -1}).construct(),
        )


def encoded(estimator: Any) -> Any:
    encoder = make_column_transformer(
        (TargetEncoder(target_type="continuous"), make_column_selector(dtype_exclude="number")),
        remainder=SimpleImputer(),
    )
    return make_pipeline(encoder, StandardScaler(), estimator)


def models(shape: Shape) -> Iterator[Work]:
    """From Python, with frames. One binary logistic fit is a lower bound for an ordinal one."""
    X, y = features_and_target(shape)
    X_new = features_and_target(shape._replace(rows=min(shape.rows, 20_000)), seed=1)[0]
    X, X_new = with_categories(X), with_categories(X_new)
    upper_half = (y > y.median()).astype(int)
    network = MLPClassifier((128, 64), batch_size=64, max_iter=3)
    rivals = {
        "ridge+round": ("scikit-learn", encoded(Ridge()), y),
        "ordered-logit(l2=1)": ("a binary logit", encoded(LogisticRegression()), upper_half),
        "knn+round": ("scikit-learn", encoded(KNeighborsRegressor(10, n_jobs=2)), y),
        "forest(trees=20,features=0.5)+round": (
            "scikit-learn",
            encoded(ExtraTreesRegressor(20, max_features=0.5, n_jobs=2)),
            y,
        ),
        BOOST: ("LightGBM", new_booster(), y),
        "corn(bins=0,batch=64,epochs=3,patience=0)": ("scikit-learn", encoded(network), y),
    }
    for spec, (peer, theirs, target) in rivals.items():
        ours = ordkit.OrdinalClassifier(spec, n_jobs=2)
        name = f"`{spec.partition('(')[0].partition('+')[0]}`"
        for what, action in {
            "fit": lambda model, labels: model.fit(X, labels),
            "predict": lambda model, _: model.predict(X_new),
            "pickle and load": lambda model, _: pickle.loads(pickle.dumps(model)),
        }.items():
            yield (
                f"{name}: {what}",
                peer,
                lambda action=action, ours=ours: action(ours, y),
                lambda action=action, theirs=theirs, target=target: action(theirs, target),
            )


def commands(shape: Shape) -> Iterator[Work]:
    """Ours are whole processes. The peers' are calls in a Python that has them loaded."""
    train, new = shape.file(), shape.file(seed=1)
    few = shape._replace(rows=max(300, shape.levels)).file(seed=1)
    X, y = features_and_target(shape)
    X = with_categories(X)
    booster = new_booster()

    def read(path: Any) -> pd.DataFrame:
        texts = pl.read_csv(path, columns=list(X.columns))
        return texts.with_columns(pl.col(pl.String).cast(pl.Categorical)).to_pandas()

    def predict(path: Any, **options: bool) -> None:
        pl.DataFrame(booster.predict(read(path), **options)).write_csv(OUTPUT)

    def fit(spec: str) -> Action:
        return command("fit", train, *shape.options(), "--model", spec, "-o", MODEL)

    def cross_validate() -> None:
        cross_val_predict(new_booster(), read(train), y, cv=5)

    yield "`fit`", "polars and LightGBM", fit(BOOST), lambda: booster.fit(read(train), y)
    fit(f"conformal({BOOST})")()
    for name, words in {
        "`predict`": ["predict", MODEL, new, "-o", OUTPUT],
        "`predict --interval`": ["predict", MODEL, new, "--interval", 0.9, "-o", OUTPUT],
        "`score`": ["score", MODEL, new, "--json"],
    }.items():
        yield name, "their `predict` alone", command(*words), lambda: predict(new)
    yield (
        "`predict --why`, 300 rows",
        "LightGBM's contributions",
        command("predict", MODEL, few, "--why", "-o", OUTPUT),
        lambda: predict(few, pred_contrib=True),
    )
    yield (
        "`explain --data`, 300 rows",
        "scikit-learn's importance alone",
        command("explain", MODEL, "--data", few),
        lambda: permutation_importance(booster, read(few), pd.read_csv(few).y),
    )
    yield (
        "`explain --row --like`",
        "their `predict` of that file",
        command("explain", MODEL, "--data", few, "--row", 1, "--like", train),
        lambda: predict(train),
    )
    compare = command("compare", train, *shape.options(), "--models", BOOST)
    yield "`compare`", "LightGBM in `cross_val_predict`", compare, cross_validate

    plan = SCRATCH / "everyday.json"
    data = {"path": str(train), "target": "y"} | ({"group": "site"} if shape.groups else {})
    plan.write_text(json.dumps({"data": data, "models": BOOST}))

    def experiment() -> None:
        shutil.rmtree(SCRATCH / "everyday-results", ignore_errors=True)
        command("run", plan)()

    yield "`run`", "LightGBM in `cross_val_predict`", experiment, cross_validate


def measure(part: Callable[[Shape], Iterator[Work]], shapes: dict[str, Shape]) -> None:
    rows: dict[tuple[str, str], list[str]] = {}
    for shape in shapes.values():
        for name, peer, ours, theirs in part(shape):
            own, its = best_seconds(ours), best_seconds(theirs)
            rows.setdefault((name, peer), []).append(f"{own:.2g} ({its / own:.1f}x)")
    print_header(part.__name__, "beside", *shapes)
    for heads, cells in rows.items():
        print_row([*heads, *cells])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = [part for part in (files, models, commands) if part.__name__ in sys.argv]
    chosen = {name: shape for name, shape in SHAPES.items() if name in sys.argv}
    for part in parts or (files, models, commands):
        measure(part, chosen or SHAPES)
