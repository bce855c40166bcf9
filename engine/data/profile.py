"""What the picker shows about one column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.arrays import Floats
from ..core.text import count, number
from .columns import Kind, kind_of, label_of, levels_of, numbers_of
from .suggest import omission

_BARS = 20


@dataclass(frozen=True)
class Profile:
    kind: Kind
    missing: float  # the share of rows with a gap
    levels: int  # different values
    omission: str | None


@dataclass(frozen=True)
class Distribution:
    """A histogram of numbers has `edges`, one more than its bars; levels and dates have none."""

    kind: Kind
    labels: tuple[str, ...]
    counts: tuple[int, ...]
    edges: tuple[float, ...]
    gaps: int


def profile(series: pd.Series) -> Profile:
    kind = kind_of(series)
    if kind == "number":
        values = _finite(series)
        # Sorting beats hashing on numbers, and lets other threads run meanwhile.
        values.sort()
        present, levels = len(values), int(np.count_nonzero(np.diff(values))) + bool(len(values))
    else:
        present, levels = series.count(), series.nunique()
    return Profile(kind, float(1 - present / max(len(series), 1)), int(levels), omission(series))


def distribution(series: pd.Series, as_category: bool = False) -> Distribution:
    kind = "category" if as_category else kind_of(series)
    edges: list[float] = []
    if kind == "category":
        labels, counts = _level_bars(series)
    elif kind == "date":
        labels, counts = _date_bars(series)
    else:
        labels, counts, edges = _number_bars(_finite(series))
    return Distribution(kind, tuple(labels), tuple(counts), tuple(edges), len(series) - sum(counts))


def _finite(series: pd.Series) -> Floats:
    values = numbers_of(series)
    return values[np.isfinite(values)]


def _level_bars(series: pd.Series) -> tuple[list[str], list[int]]:
    """Every level in order if they are few; otherwise the most frequent, then the rest as one."""
    codes, labels = levels_of(series)
    counts = np.bincount(codes[codes >= 0], minlength=len(labels))
    if len(labels) <= _BARS:
        return list(labels), counts.tolist()
    order = np.argsort(-counts, kind="stable")
    top, rest = order[: _BARS - 1], order[_BARS - 1 :]
    names = [labels[place] for place in top]
    return [*names, f"({count(len(rest), 'other')})"], [
        *counts[top].tolist(),
        int(counts[rest].sum()),
    ]


def _number_bars(values: Floats) -> tuple[list[str], list[int], list[float]]:
    if not len(values):
        return [], [], []
    low, high = float(values.min()), float(values.max())
    if low == high:
        return [label_of(low)], [len(values)], [low - 0.5, high + 0.5]
    if high - low < 1e6 and max(-low, high) < 1e15 and np.all(values == np.round(values)):
        # Each bar spans equally many whole numbers, or the histogram would look like a comb.
        step = int(high - low) // _BARS + 1
        starts = np.arange(low, high + 1, step)
        edges = np.append(starts, starts[-1] + step) - 0.5
        spans = [(start, start + step - 1) for start in starts.tolist()]
        labels = [" to ".join(dict.fromkeys(map(label_of, span))) for span in spans]
    else:
        edges = np.unique(np.linspace(low, high, _BARS + 1))
        labels = [f"{number(edges[at])} to {number(edges[at + 1])}" for at in range(len(edges) - 1)]
    return labels, np.histogram(values, edges)[0].tolist(), edges.tolist()


def _date_bars(series: pd.Series) -> tuple[list[str], list[int]]:
    """A bar for each day, month or year: the finest that gives few enough."""
    dates = series.dropna().to_numpy()
    if not len(dates):
        return [], []
    for unit in "DMY":
        periods = dates.astype(f"datetime64[{unit}]")
        places = (periods - periods.min()).astype(np.intp)
        if places.max() < 2 * _BARS:
            break
    step = places.max() // (2 * _BARS) + 1
    counts = np.bincount(places // step)
    starts = periods.min() + (np.arange(len(counts)) * step).astype(f"timedelta64[{unit}]")
    return list(map(str, starts)), counts.tolist()
