"""Carries out the user's preparation steps. Each kind has its action, words and script line."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from ..core.arrays import Bools
from ..core.errors import StepforwardError
from ..core.progress import SILENT, Progress
from ..core.steps import (
    Derive,
    DropRows,
    Function,
    KeepLevels,
    KeepRange,
    MergeLevels,
    MissingCode,
    Step,
)
from ..core.text import listing, number, quoted
from ..data.columns import kind_of, levels_of, numbers_of
from ..data.table import Table
from .source import column_of

S = TypeVar("S", bound=Step)


@dataclass(frozen=True, eq=False)
class Prepared:
    """Filters remove nothing from `frame`, so that a row keeps its number. None keeps all rows."""

    frame: pd.DataFrame
    kept: Bools | None


@dataclass(frozen=True)
class _Kind(Generic[S]):
    step: S

    def apply(self, frame: pd.DataFrame) -> Bools | None:
        """Change `frame`, or return the rows to keep."""
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def script(self) -> str:
        raise NotImplementedError


def _as_number(text: str) -> float | None:
    """A comma before just three digits marks thousands, as in the code -9,999."""
    try:
        value = float(re.sub(r",(?=\d{3}\b)", "", text).replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return value if np.isfinite(value) else None


def _spellings(levels: Sequence[str]) -> list[str | float]:
    """A level is text, but the column that a script reads may hold it as a number."""
    return [*levels, *(value for value in map(_as_number, levels) if value is not None)]


class _KeepLevels(_Kind[KeepLevels]):
    def apply(self, frame: pd.DataFrame) -> Bools:
        codes, labels = levels_of(column_of(frame, self.step.column))
        wanted = set(self.step.levels)
        return np.asarray(np.array([*(label in wanted for label in labels), False])[codes])

    def describe(self) -> str:
        return f'Keep the rows where "{self.step.column}" is one of {quoted(self.step.levels, 12)}.'

    def script(self) -> str:
        return f"data = data[data[{self.step.column!r}].isin({_spellings(self.step.levels)!r})]"


class _KeepRange(_Kind[KeepRange]):
    def _bounds(self) -> list[tuple[str, str, float | str]]:
        both = [("at least", ">=", self.step.low), ("at most", "<=", self.step.high)]
        return [(words, sign, bound) for words, sign, bound in both if bound is not None]

    def apply(self, frame: pd.DataFrame) -> Bools:
        series = column_of(frame, self.step.column)
        values: Any = series if kind_of(series) == "date" else pd.Series(numbers_of(series))
        kept = values.notna()
        for _, sign, bound in self._bounds():
            try:
                kept &= values >= bound if sign == ">=" else values <= bound
            except (TypeError, ValueError) as error:
                raise StepforwardError(
                    f'"{self.step.column}" cannot be compared with {bound!r}. '
                    "Give a number for numbers, and a date such as 2024-01-31 for dates."
                ) from error
        return np.asarray(kept, dtype=bool)

    def describe(self) -> str:
        limits = [
            f"{words} {bound if isinstance(bound, str) else number(bound, 12)}"
            for words, _, bound in self._bounds()
        ]
        return f'Keep the rows where "{self.step.column}" is {listing(limits) or "not empty"}.'

    def script(self) -> str:
        column = f"data[{self.step.column!r}]"
        tests = [
            f"({column} {sign} {bound!r})"
            if isinstance(bound, str)
            else f"({column}.astype(float) {sign} {float(bound)!r})"
            for _, sign, bound in self._bounds()
        ]
        return f"data = data[{' & '.join(tests) or column + '.notna()'}]"


class _DropRows(_Kind[DropRows]):
    def apply(self, frame: pd.DataFrame) -> Bools:
        kept = np.ones(len(frame), dtype=bool)
        for row in self.step.rows:
            if not 1 <= row <= len(frame):
                raise StepforwardError(f"There is no row {row:,}: the table has {len(frame):,}.")
            kept[row - 1] = False
        return kept

    def describe(self) -> str:
        rows = [str(row) for row in self.step.rows]
        return f"Leave out {'row' if len(rows) == 1 else 'rows'} {listing(rows, 25)}."

    def script(self) -> str:
        return f"data = data[~(data.index + 1).isin({list(self.step.rows)!r})]"


class _MissingCode(_Kind[MissingCode]):
    def apply(self, frame: pd.DataFrame) -> None:
        for name in self.step.columns or list(frame.columns):
            series = column_of(frame, name)
            if kind_of(series) == "number":
                hits = series == _as_number(self.step.code)
            else:
                hits = series == self.step.code
            if hits.any():
                frame[name] = series.mask(hits)

    def describe(self) -> str:
        where = quoted(self.step.columns) or "every column"
        return f"Treat {self.step.code} as missing in {where}."

    def script(self) -> str:
        columns = f"data[{list(self.step.columns)!r}]" if self.step.columns else "data"
        return f"{columns} = {columns}.mask({columns}.isin({_spellings([self.step.code])!r}))"


class _MergeLevels(_Kind[MergeLevels]):
    def apply(self, frame: pd.DataFrame) -> None:
        codes, labels = levels_of(column_of(frame, self.step.column))
        renamed = [self.step.into if label in self.step.levels else label for label in labels]
        places, levels = pd.factorize(pd.Index(renamed, dtype="str"), sort=True)
        frame[self.step.column] = pd.Categorical.from_codes(np.append(places, -1)[codes], levels)

    def describe(self) -> str:
        return f'In "{self.step.column}", read {quoted(self.step.levels)} as "{self.step.into}".'

    def script(self) -> str:
        column = f"data[{self.step.column!r}]"
        levels = _spellings(self.step.levels)
        return f"{column} = {column}.astype(object).replace({levels!r}, {self.step.into!r})"


@dataclass(frozen=True)
class _Function:
    kind: str
    words: str
    compute: Callable[[Any, Derive], Any]
    script: str


def _days(dates: Any, step: Derive) -> Any:
    return (dates - pd.Timestamp(step.origin)) / pd.Timedelta(days=1)


_FUNCTIONS: dict[Function, _Function] = {
    "log": _Function(
        "number",
        'the natural log of "{column}", empty where that is 0 or less',
        lambda x, _: np.log(x.where(x > 0)),
        "np.log({x}.astype(float).where(lambda x: x > 0))",
    ),
    "sqrt": _Function(
        "number",
        'the square root of "{column}", empty where that is negative',
        lambda x, _: np.sqrt(x.where(x >= 0)),
        "np.sqrt({x}.astype(float).where(lambda x: x >= 0))",
    ),
    "square": _Function(
        "number", 'the square of "{column}"', lambda x, _: x**2, "{x}.astype(float) ** 2"
    ),
    "days": _Function(
        "date",
        'the days from {origin} to "{column}"',
        _days,
        "({x} - pd.Timestamp({origin!r})) / pd.Timedelta(days=1)",
    ),
    "year": _Function("date", 'the year of "{column}"', lambda x, _: x.dt.year, "{x}.dt.year"),
    "month": _Function(
        "date", 'the month of "{column}"', lambda x, _: x.dt.month_name(), "{x}.dt.month_name()"
    ),
    "weekday": _Function(
        "date", 'the weekday of "{column}"', lambda x, _: x.dt.day_name(), "{x}.dt.day_name()"
    ),
}


class _Derive(_Kind[Derive]):
    def apply(self, frame: pd.DataFrame) -> None:
        step, function = self.step, _FUNCTIONS[self.step.function]
        series = column_of(frame, step.column)
        if step.name in frame.columns:
            raise StepforwardError(f'There is already a column "{step.name}". Use that one.')
        if function.kind == "number" and kind_of(series) != "date":
            series = pd.Series(numbers_of(series))
        elif function.kind != kind_of(series):
            raise StepforwardError(f'"{step.name}" needs "{step.column}" to be a {function.kind}.')
        frame[step.name] = function.compute(series, step)

    def describe(self) -> str:
        words = _FUNCTIONS[self.step.function].words
        return f'Add "{self.step.name}": {words.format(**vars(self.step))}.'

    def script(self) -> str:
        code = _FUNCTIONS[self.step.function].script
        value = code.format(x=f"data[{self.step.column!r}]", origin=self.step.origin)
        return f"data[{self.step.name!r}] = {value}"


_KINDS: dict[type, type[_Kind[Any]]] = {
    KeepLevels: _KeepLevels,
    KeepRange: _KeepRange,
    DropRows: _DropRows,
    MissingCode: _MissingCode,
    MergeLevels: _MergeLevels,
    Derive: _Derive,
}


def prepare(table: Table, steps: Sequence[Step], progress: Progress = SILENT) -> Prepared:
    frame, kept = table.frame.copy(deep=False) if steps else table.frame, None
    for step in steps:
        progress.check()
        rows = _KINDS[type(step)](step).apply(frame)
        if rows is not None:
            kept = rows if kept is None else kept & rows
    return Prepared(frame, kept)


def describe(step: Step) -> str:
    return _KINDS[type(step)](step).describe()


def script_line(step: Step) -> str:
    """Python that does the same to a DataFrame named `data`."""
    return _KINDS[type(step)](step).script()


def functions_for(kind: str) -> list[Function]:
    return [name for name, function in _FUNCTIONS.items() if function.kind == kind]


def is_filter(step: Step) -> bool:
    return isinstance(step, KeepLevels | KeepRange | DropRows)


def origin_of(column: str, steps: Sequence[Step]) -> str:
    """The table's own column that this one was made from."""
    for step in reversed(steps):
        if isinstance(step, Derive) and step.name == column:
            column = step.column
    return column


def steps_for(columns: Sequence[str], steps: Sequence[Step]) -> tuple[list[Step], list[str]]:
    """The filters and the steps that these columns depend on, and the table's columns they read."""
    needed, kept = dict.fromkeys(columns), list[Step]()
    for step in reversed(steps):
        match step:
            case Derive() if step.name in needed:
                del needed[step.name]
                needed[step.column] = None
            case KeepLevels() | KeepRange():
                needed[step.column] = None
            case MissingCode(columns=named) if named:
                step = MissingCode(step.code, tuple(name for name in named if name in needed))
                if not step.columns:
                    continue
            case Derive():
                continue
            case MergeLevels() if step.column not in needed:
                continue
        kept.insert(0, step)
    return kept, list(needed)
