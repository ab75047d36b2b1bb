import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Path = str | os.PathLike[str]
_Floats = NDArray[np.float64]
_Ranks = NDArray[np.int32]
_Keys = NDArray[np.int64]

version: str

class Error(ValueError): ...

class Runtime:
    def __init__(self, threads: int, folders: Sequence[_Path], /) -> None: ...

class Session:
    def __init__(
        self,
        runtime: Runtime,
        tell: Callable[[bool, str], None],
        option_names: Mapping[str, str],
        /,
    ) -> None: ...
    def plugins(self) -> str: ...
    def problems(self, folders: Sequence[_Path], /) -> list[str]: ...
    def describe(self, spec: str, /) -> str: ...

class Labels:
    def __init__(
        self,
        ranks: _Ranks,
        levels: Sequence[str],
        weights: _Floats | None = None,
        costs: _Floats | None = None,
    ) -> None: ...
    def metric(self, name: str, predicted: _Ranks, probabilities: _Floats | None) -> float: ...
    def split(
        self,
        session: Session,
        spec: str,
        features: _Floats,
        times: _Keys | None,
        groups: _Keys | None,
        seed: int,
        inner: bool,
    ) -> list[tuple[NDArray[Any], NDArray[Any]]]: ...
    def parts(self, features: _Floats, /) -> tuple[NDArray[Any], _Floats]: ...
    def fit_cuts(
        self, session: Session, spec: str, scores: _Floats, seed: int, /
    ) -> tuple[list[float], str]: ...

class TableOptions:
    def __init__(
        self,
        target: str,
        levels: Sequence[str],
        time: str = "",
        group: str = "",
        weight: str = "",
        features: Sequence[str] = ...,
        ignore: Sequence[str] = ...,
        categorical: Sequence[str] = ...,
        dates: str = "detect",
        weight_kind: str | None = None,
        models: Sequence[str] = ...,
        increasing: Sequence[str] = ...,
        decreasing: Sequence[str] = ...,
    ) -> None: ...

class FitOptions:
    def __init__(self, seed: int, inner_split: str, balance: bool) -> None: ...

class Column:
    @staticmethod
    def numbers(values: _Floats, /) -> Column: ...
    @staticmethod
    def categories(
        codes: NDArray[np.int32], names: Sequence[str], has_declared_order: bool = False
    ) -> Column: ...
    @staticmethod
    def dates(days: _Floats, /) -> Column: ...
    @staticmethod
    def durations(days: _Floats, /) -> Column: ...
    def __len__(self) -> int: ...
    def ticks(self, session: Session, /) -> _Keys: ...

class Frame:
    def __init__(self, columns: Sequence[tuple[str, Column]], /) -> None: ...

class Table:
    @staticmethod
    def of(
        frame: Frame, session: Session, options: TableOptions, costs: _Floats | None
    ) -> Table: ...
    def into_model(self, session: Session, spec: str, options: FitOptions, /) -> Model: ...

class Model:
    spec: str
    target: str
    labels: list[str]
    columns: list[str]
    has_probabilities: bool
    report: str
    provenance: str
    @staticmethod
    def from_bytes(session: Session, data: bytes, /) -> Model: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: _Path, /) -> None: ...
    def answer_numbers(
        self, session: Session, names: Sequence[str], cells: NDArray[Any], wanted: Wanted, /
    ) -> NDArray[Any]: ...
    def answer_frame(self, session: Session, frame: Frame, wanted: Wanted, /) -> NDArray[Any]: ...
    def reasons(
        self, session: Session, frame: Frame, seed: int, /
    ) -> tuple[list[str], float, _Floats]: ...
    def explain_row(
        self,
        session: Session,
        frame: Frame,
        row: int,
        like: Frame | None,
        coverage: float | None,
        seed: int,
    ) -> str: ...
    def score(
        self,
        session: Session,
        frame: Frame,
        by: str,
        period: str,
        weight: str,
        group: str,
        coverage: float | None,
        seed: int,
    ) -> str: ...
    def probability_bounds(
        self, session: Session, frame: Frame, level: float, /
    ) -> tuple[_Floats, _Floats]: ...
    def explain(self, session: Session, frame: Frame, weight: str, /) -> str: ...
    def summary(self, session: Session, /) -> str: ...

class Wanted:
    def __init__(self, probabilities: bool = False, coverage: float | None = None) -> None: ...

class FewRows:
    def __init__(self, model: Model, session: Session, /) -> None: ...
    def of_numbers(
        self, names: list[Any], cells: NDArray[Any], wanted: Wanted, /
    ) -> NDArray[Any]: ...
    def of_objects(
        self, names: list[Any], rows: list[list[Any]], wanted: Wanted, /
    ) -> NDArray[Any] | None: ...

class Contest:
    specs: list[str]
    folds: int
    def __init__(
        self,
        session: Session,
        table: Table,
        split: str,
        models: Sequence[str],
        guests: Sequence[str],
        metric: str,
        options: FitOptions,
        explain: bool,
        /,
    ) -> None: ...
    def fold(self, fold: int, /) -> tuple[NDArray[Any], NDArray[Any]]: ...
    def features(self) -> list[tuple[str, _Floats, list[str] | None]]: ...
    def labels(self) -> tuple[list[str], _Ranks, _Floats]: ...
    def run_fold(self, session: Session, spec: str, fold: int, /) -> bytes: ...
    def compare(
        self,
        session: Session,
        finished: Mapping[str, Sequence[bytes | str]],
        warnings: Sequence[str],
        metric: tuple[str, bool, Callable[[_Floats], float]] | None,
    ) -> str: ...

def fold_result(
    ranks: _Ranks, probabilities: _Floats, fit_seconds: float, predict_seconds: float, /
) -> bytes: ...
def level_values(levels: Sequence[str], /) -> list[float]: ...
def higher_is_better(metric: str, /) -> bool: ...
def needs_probabilities(metric: str, /) -> bool: ...
def row_text(json: str, /) -> str: ...
def score_text(json: str, /) -> str: ...
def write_report(path: _Path, json: str, /) -> None: ...
