"""How the target becomes numbers, and what each model needs of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats, Ints
from ..core.errors import StepforwardError
from ..core.settings import Settings
from ..core.text import number, quoted, suggestion
from ..data.columns import levels_of
from .source import Source

_NO = {"0", "no", "n", "false", "f", "absent", "negative", "failure", "none", "control"}


def _other_then_event(first: str, second: str) -> tuple[str, str]:
    swap = second.casefold() in _NO and first.casefold() not in _NO
    return (second, first) if swap else (first, second)


def two_values(series: "pd.Series[Any]") -> tuple[str, str] | None:
    """(other, event) if the column has just two values."""
    if series.iloc[:200].nunique() > 2:
        return None
    codes, labels = levels_of(series)
    present = [labels[code] for code in np.unique(codes[codes >= 0])]
    return _other_then_event(*present) if len(present) == 2 else None


@dataclass(frozen=True)
class Target:
    column: str
    levels: tuple[str, str] | None = None  # (other, event), for a logistic model
    of_numbers: bool = True

    @classmethod
    def learn(cls, source: Source, settings: Settings, used: Bools) -> "Target":
        name = settings.target
        if settings.model != "logistic":
            _check_amounts(source.numbers(name).values, used, settings)
            return cls(name)
        found = source.levels(name)
        present = [found.labels[code] for code in np.flatnonzero(np.bincount(found.codes[used]))]
        if len(present) != 2:
            raise StepforwardError(
                f'A logistic model needs a target with two values, and "{name}" has '
                f"{len(present):,} in the rows used: {quoted(present, 4)}. "
                "Choose another target or model, or filter the rows to two values."
            )
        other, event = _other_then_event(*present)
        if settings.event == other:
            other, event = event, other
        elif settings.event not in (None, event):
            raise StepforwardError(
                f'"{name}" has no value "{settings.event}" to use as the event. '
                + suggestion(str(settings.event), present)
            )
        return cls(name, (other, event), source.kind(name) == "number")

    def apply(self, source: Source, rows: Ints | None) -> Floats:
        """NaN where a row has no target, or one that the model does not know."""
        if self.levels is None:
            values = source.numbers(self.column).values
            return np.asarray(values if rows is None else values[rows], dtype=np.float64)
        found = source.levels(self.column)
        known = dict(zip(self.levels, (0.0, 1.0), strict=True))
        lookup = np.array([*(known.get(label, np.nan) for label in found.labels), np.nan])
        return np.asarray(lookup[found.codes if rows is None else found.codes[rows]])

    def script(self) -> str:
        values = f"data[{self.column!r}]"
        if self.levels is not None:
            values += f".eq({float(self.levels[1]) if self.of_numbers else self.levels[1]!r})"
        return f"{values}.astype(float)"


def target_gaps(source: Source, settings: Settings) -> Bools | None:
    name = settings.target
    if settings.model == "logistic":
        return source.levels(name).gaps
    try:
        return source.numbers(name).gaps
    except StepforwardError as error:
        labels = source.levels(name).labels
        advice = "Use a logistic model." if len(labels) == 2 else "Choose a column of numbers."
        raise StepforwardError(
            f'The target "{name}" holds text, such as {quoted(labels[-2:])}, not numbers. {advice}'
        ) from error


def _check_amounts(values: Floats, used: Bools, settings: Settings) -> None:
    name, y = settings.target, values if used.all() else values[used]
    low, high = float(y.min()), float(y.max())
    if high - low <= 1e-13 * abs(high):
        raise StepforwardError(
            f'The target "{name}" is {number(high)} in every row used, so there is nothing to '
            "explain. Choose another column."
        )
    if settings.model == "poisson" and (wrong := (y < 0) | (y != np.round(y))).any():
        place = int(np.argmax(wrong))
        raise StepforwardError(
            f'A Poisson model needs counts, and "{name}" is {number(y[place], 8)} in row '
            f"{np.flatnonzero(used)[place] + 1:,}. Use a linear model."
        )
