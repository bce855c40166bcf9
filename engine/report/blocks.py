"""The pieces that the window shows and every report format renders."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, overload

from ..core.text import number
from .plot import Chart

Tone = Literal["plain", "strong", "faint"]


@dataclass(frozen=True)
class Cell:
    """`text` is what people read; `value` is the full number behind it, for spreadsheets."""

    text: str
    value: float | None = None
    bar: float | None = None  # 0 to 1: the length of a bar to draw with it


BLANK = Cell("")


def number_cell(value: float, text: str | None = None, bar: float | None = None) -> Cell:
    """A spreadsheet has no NaN or infinity, so those keep only their text."""
    return Cell(
        number(value) if text is None else text, value if math.isfinite(value) else None, bar
    )


@dataclass(frozen=True)
class Head:
    title: str
    numeric: bool = False
    tip: str = ""  # one line that explains the statistic


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    tone: Tone = "plain"
    key: str | int | None = None  # the term, or the table's row from 0, that a click refers to


class LazyRows(Sequence[Row]):
    """Rows that are worded when first read, so that a view pays only for those that it shows."""

    def __init__(self, size: int, make: Callable[[int], Row]) -> None:
        self._places = range(size)
        self._make = lru_cache(maxsize=512)(make)

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, place: int) -> Row: ...
    @overload
    def __getitem__(self, place: slice) -> list[Row]: ...
    def __getitem__(self, place: int | slice) -> Row | list[Row]:
        if isinstance(place, slice):
            return [self._make(each) for each in self._places[place]]
        return self._make(self._places[place])


@dataclass(frozen=True)
class Grid:
    title: str
    heads: tuple[Head, ...]
    rows: Sequence[Row]
    caption: str = ""

    @property
    def barred(self) -> list[bool]:
        """For each column, whether its cells have bars."""
        rows = self.rows[:50]
        return [any(row.cells[at].bar for row in rows) for at in range(len(self.heads))]


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["plain", "lead", "bullet", "caution", "small"] = "plain"


@dataclass(frozen=True)
class Subheading:
    text: str


@dataclass(frozen=True)
class Figures:
    """One chart, or two square ones side by side."""

    charts: tuple[Chart, ...]


Block = Paragraph | Subheading | Grid | Figures


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: tuple[Block, ...]

    def leads_on(self, place: int) -> bool:
        """Whether this block introduces the next, so that no page should end between them."""
        match self.blocks[place : place + 2]:
            case (Subheading(), _) | (Paragraph(), Grid(title="")):
                return True
            case (Paragraph(), Grid() | Figures()):
                return place == 0
            case (Grid(), Paragraph(style="small")):
                return True
        return False


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    footer: str
    sections: tuple[Section, ...]

    @property
    def charts(self) -> list[Chart]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [chart for block in blocks if isinstance(block, Figures) for chart in block.charts]
