"""Prepares another table as a run's own was, and says which of its rows the model cannot score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.arrays import Bools, Floats
from ..core.errors import StepforwardError
from ..core.progress import Progress
from ..core.text import number, quoted
from ..data.columns import kind_of, label_of, levels_of
from ..data.numerals import Convention, read_numbers
from ..data.table import Table
from ..models.fit import Fit, Input
from ..prepare.design import UNSEEN, Design
from ..prepare.encodings import MISSING, Category
from ..prepare.source import Source
from ..prepare.steps import is_filter, origin_of, prepare, steps_for
from .run import Run


@dataclass(frozen=True, eq=False)
class NewRows:
    design: Design  # its target is NaN where that is unknown
    usable: Bools
    outside: Bools
    remarks: list[str]


def _as_numbers(texts: Sequence[str]) -> Floats:
    """NaN for a text that is not a number."""
    return read_numbers(pa.array(texts, pa.string()), Convention.of(texts, None, None)).numbers


def typed_row(inputs: Sequence[Input], values: Mapping[str, str]) -> Table:
    row: dict[str, pd.Series] = {}
    for wanted in inputs:
        text = values.get(wanted.column, wanted.typical).strip()
        cell = pd.Series([None if text in ("", MISSING) else text], dtype="str")
        if wanted.kind == "date":
            dates = pd.to_datetime(cell, format="ISO8601", errors="coerce")
            if cell.notna().all() and dates.isna().all():
                raise StepforwardError(f'"{wanted.column}" needs a date such as {wanted.typical}.')
            cell = dates
        row[wanted.column] = cell
    return Table(pd.DataFrame(row, index=pd.RangeIndex(1)), "the form")


class _Remarks:
    def __init__(self, size: int) -> None:
        self.texts = [""] * size
        self.usable = np.ones(size, dtype=bool)

    def add(self, rows: Bools, text: str, fatal: bool = True) -> None:
        for row in np.flatnonzero(rows).tolist():
            self._note(row, text)
        if fatal:
            self.usable &= ~rows

    def add_levels(self, series: pd.Series, rows: Bools, fault: str) -> None:
        """Name each row's own value."""
        codes, labels = levels_of(series)
        for row in np.flatnonzero(rows).tolist():
            self._note(row, f'"{series.name}" is "{labels[codes[row]]}", {fault}')
        self.usable &= ~rows

    def _note(self, row: int, text: str) -> None:
        self.texts[row] = f"{self.texts[row]}; {text}" if self.texts[row] else text


def check_rows(run: Run, fit: Fit, table: Table, progress: Progress) -> NewRows:
    recipe, settings, frame = run.recipe, run.settings, table.frame.copy(deep=False)
    if missing := [each.column for each in fit.inputs if each.column not in frame.columns]:
        raise StepforwardError(
            f'"{table.name}" lacks {quoted(missing, 20)}, which the model needs. '
            "Columns are matched by name: add or rename them."
        )
    remarks, unreadable = _Remarks(len(frame)), dict[str, Bools]()
    for wanted in fit.inputs:
        series = frame[wanted.column]
        if wanted.kind == "date" and kind_of(series) != "date":
            if series.notna().any():
                raise StepforwardError(
                    f'"{wanted.column}" must hold dates, as it did in the model.'
                )
            frame[wanted.column] = pd.Series(pd.NaT, frame.index, dtype="datetime64[us]")
        elif wanted.kind == "number" and kind_of(series) != "number":
            frame[wanted.column] = _numbers_in(series)
            unreadable[wanted.column] = (series.notna() & frame[wanted.column].isna()).to_numpy()
            remarks.add_levels(series, unreadable[wanted.column], "which is not a number")
        elif wanted.kind == "category" and kind_of(series) == "number":
            frame[wanted.column] = _respelt(series, wanted.levels)

    extras = [settings.target, *([settings.weights] if settings.weights else [])]
    extras = [name for name in extras if origin_of(name, settings.steps) in frame.columns]
    for name in extras:
        origin = origin_of(name, settings.steps)
        is_levels = name == settings.target and recipe.target.levels is not None
        if kind_of(frame[origin]) == "category" and not is_levels:
            frame[origin] = _numbers_in(frame[origin])
    columns = recipe.sources(run.final.model.tolist())
    steps, _ = steps_for(columns + extras, [s for s in settings.steps if not is_filter(s)])
    source = Source(prepare(replace(table, frame=frame), steps, progress).frame)

    outside = np.zeros(len(frame), dtype=bool)
    for name in columns:
        progress.check()
        encoding, origin = recipe.encodings[name], origin_of(name, settings.steps)
        if isinstance(encoding, Category):
            unseen, empty = encoding.codes(source) == UNSEEN, source.levels(name).codes < 0
            remarks.add(unseen & empty, f'"{origin}" is empty')
            remarks.add_levels(source.series(name), unseen & ~empty, "which the model has not seen")
            continue
        values = source.numbers(name).values
        if not encoding.flagged:
            empty = ~np.isfinite(values) & ~unreadable.get(origin, np.False_)
            remarks.add(empty, f'"{name}" is empty')
        low, high = fit.ranges.get(name, (-np.inf, np.inf))
        beyond = np.isfinite(values) & ((values < low) | (values > high))
        limits = "" if encoding.is_date else f" ({number(low)} to {number(high)})"
        remarks.add(beyond, f'"{name}" is outside the fitted range{limits}', fatal=False)
        outside |= beyond

    y, weights = np.full(len(frame), np.nan), None
    if settings.target in extras:
        y = recipe.target.apply(source, None)
    if settings.weights in extras and settings.weights is not None:
        given = source.numbers(settings.weights).values
        weights = np.where(np.isfinite(given) & (given > 0), given, 1.0)
        y = np.where(given > 0, y, np.nan)
    design = Design(recipe.values(source, fit.columns.tolist()), None, y, weights)
    return NewRows(design, remarks.usable, outside, remarks.texts)


def _numbers_in(series: pd.Series) -> Floats:
    codes, labels = levels_of(series)
    return np.asarray(np.append(_as_numbers(labels) if labels else [], np.nan)[codes])


def _respelt(series: pd.Series, levels: Sequence[str]) -> pd.Series:
    """A code such as 020 comes back from a spreadsheet as the number 20."""
    spelling = {value: level for level, value in zip(levels, _as_numbers(levels), strict=True)}
    labels = {value: spelling.get(value, label_of(value)) for value in series.dropna().unique()}
    return series.map(labels).astype("str")
