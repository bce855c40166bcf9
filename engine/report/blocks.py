"""The pieces that the window shows and every report format renders."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Cell:
    """`text` is what people read; `value` is the full number behind it, for spreadsheets."""

    text: str
    value: float | None = None
    bar: float | None = None  # 0 to 1: the length of a bar to draw with it


@dataclass(frozen=True)
class Head:
    title: str
    numeric: bool = False
    tip: str = ""  # one line that explains the statistic


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    tone: Literal["plain", "strong", "faint"] = "plain"
    key: str | int | None = None  # the term, or the table's row from 0, that a click refers to


@dataclass(frozen=True)
class Grid:
    title: str
    heads: tuple[Head, ...]
    rows: tuple[Row, ...]
    caption: str = ""
