"""A prepared table's columns as arrays, each fetched and checked for gaps once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.arrays import Bools
from ..core.errors import StepforwardError
from ..core.text import suggestion
from ..data.columns import kind_of, levels_of, numbers_of


def column_of(frame: pd.DataFrame, name: str) -> "pd.Series[Any]":
    try:
        return frame[name]
    except KeyError:
        raise StepforwardError(
            f'There is no column "{name}". {suggestion(name, frame.columns)}'
        ) from None


class Numbers:
    """`values` is the table's own array where it can be, so it may hold integers."""

    def __init__(self, values: NDArray[Any]) -> None:
        self.values = values
        # A sum is the quickest pass that notices NaN and infinity, and it allocates nothing.
        self.total = float(np.einsum("i->", values, dtype=np.float64, casting="unsafe"))
        self.gaps: Bools | None = None if math.isfinite(self.total) else ~np.isfinite(values)


@dataclass(frozen=True, eq=False)
class Levels:
    codes: NDArray[Any]  # -1 for a gap
    labels: tuple[str, ...]

    @cached_property
    def gaps(self) -> Bools | None:
        return self.codes < 0 if self.codes.min(initial=0) < 0 else None


class Source:
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self._series: dict[str, pd.Series[Any]] = {}
        self._kinds: dict[str, str] = {}
        self._numbers: dict[str, Numbers] = {}
        self._levels: dict[str, Levels] = {}

    def series(self, name: str) -> "pd.Series[Any]":
        if name not in self._series:
            self._series[name] = column_of(self.frame, name)
        return self._series[name]

    def columns(self) -> Iterator[tuple[str, "pd.Series[Any]"]]:
        """Every column in turn, which is quicker than looking each one up."""
        for name, series in self.frame.items():
            yield str(name), self._series.setdefault(str(name), series)

    def kind(self, name: str) -> str:
        if name not in self._kinds:
            self._kinds[name] = kind_of(self.series(name))
        return self._kinds[name]

    def numbers(self, name: str) -> Numbers:
        """A date counts as the days since 1970."""
        if name not in self._numbers:
            series, kind = self.series(name), self.kind(name)
            if kind == "date":
                series = (series - pd.Timestamp(0)) / pd.Timedelta(days=1)
            values = numbers_of(series) if kind == "category" else np.asarray(series.values)
            self._numbers[name] = Numbers(values)
        return self._numbers[name]

    def levels(self, name: str) -> Levels:
        if name not in self._levels:
            self._levels[name] = Levels(*levels_of(self.series(name)))
        return self._levels[name]
