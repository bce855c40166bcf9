"""A chart as data: what to draw, with nothing about how."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..core.arrays import Floats, Ints

PAGE_WIDTH = 660  # between the margins of an A4 or Letter page

Kind = Literal["line", "dashes", "dots", "markers", "rings", "diamonds", "bars", "spans", "beams"]
# What a series means. The drawer gives each role a colour that suits the background.
Role = Literal["main", "context", "contrast", "guide"]


@dataclass(frozen=True, eq=False)
class Series:
    """Bars rise from 0 to `y`. Spans and beams run level from `x` to `ends`, thin and thick."""

    kind: Kind
    x: Floats
    y: Floats
    role: Role = "main"
    name: str = ""  # in the legend, if given
    ends: Floats | None = None
    opacity: float = 1.0
    describe: Callable[[int], str] | None = None  # words for the point at this place
    keys: Ints | None = None  # what a click on each point refers to


@dataclass(frozen=True)
class Axis:
    """`names` label the positions 0, 1, 2, …; down a vertical axis they run from the top.

    On a "falling log" axis the values are already base-10 logarithms, the smallest at the top.
    """

    title: str = ""
    scale: Literal["plain", "whole", "percent", "falling log"] = "plain"
    names: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None
    hidden: bool = False


@dataclass(frozen=True)
class Rule:
    """A line across the whole chart, upright at x = `at` or level at y = `at`."""

    at: float
    upright: bool
    label: str = ""  # only an upright rule has one
    high: bool = False  # whether the label goes at the top, clear of the data


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    rules: tuple[Rule, ...] = ()
    caption: str = ""
    steps: bool = False  # whether a click anywhere means the nearest whole x
    square: bool = False  # on a page it takes half the width

    @property
    def size(self) -> tuple[int, int]:
        """On a page, at 96 pixels an inch."""
        if self.square:
            return PAGE_WIDTH // 2 - 12, 260
        if self.y.names:
            return PAGE_WIDTH, 80 + 18 * len(self.y.names)
        return PAGE_WIDTH, 320 if self.x.names else 250


def thin(*axes: tuple[Floats, int]) -> tuple[Ints, Ints]:
    """One point for each occupied cell of a grid, and how many points that cell holds.

    Each axis is its values and its number of cells. Unlike a sample, this keeps every point that
    stands apart. Points that are not finite are left out.
    """
    finite = np.logical_and.reduce([np.isfinite(values) for values, _ in axes])
    places = np.flatnonzero(finite)
    if not len(places):
        return places, places
    cells = np.zeros(len(places), dtype=np.intp)
    for values, size in axes:
        shown = values if len(places) == len(values) else values[places]
        low, high = shown.min(), shown.max()
        cells *= size + 1
        if high > low:
            cells += ((shown - low) * (size / (high - low))).astype(np.intp)
    counts = np.bincount(cells)
    chosen = np.empty(len(counts), dtype=np.intp)
    chosen[cells] = places
    return chosen[counts > 0], counts[counts > 0]
