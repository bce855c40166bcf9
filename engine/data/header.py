"""Finds the row of names among the first rows of a text file or a sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Literal

from ..core.errors import StepforwardError
from ..core.text import count
from .cells import ERRORS
from .dates import DATE
from .findings import Findings, excerpt, file_rows
from .numerals import marks_of
from .options import MISSING_MARKERS

Rows = Sequence[Sequence[str]]
Look = Literal["empty", "marker", "value", "word"]

HEAD_ROWS = 150
_MARKERS = {*MISSING_MARKERS, *ERRORS}
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?", re.ASCII)
_SURVEYED = 300  # columns
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%‰$€£°#-].{0,5}|\S{1,6}/\S{1,6}|(in )?(units?|[kmcµnd]?(m|g|l|s|w|wh|j|pa|v|hz)"
    r"[²³23]?|ft|in|lbs?|oz|mi|mph|sq ?ft|h|hrs?|hours|min|sec|days?|y|yrs?|years?|months|usd|eur"
    r"|gbp|count|n|pcs|pct|percent|ppm|deg ?[cf]?|text|date|number)",
    re.IGNORECASE,
)


def look(cell: str) -> Look:
    """What a tidy cell seems to be. A value is a number or a date."""
    if _NUMBER.fullmatch(cell):
        return "value"
    if not cell:
        return "empty"
    if cell in _MARKERS:
        return "marker"
    return "value" if marks_of(cell) or DATE.fullmatch(cell) else "word"


@dataclass(frozen=True)
class Header:
    row: int  # counted from 1; 0 when there is none
    above: int  # rows before the first row of data
    names: Sequence[str] = ()
    units: Sequence[str] = ()
    valued: frozenset[int] = frozenset()  # the places of the columns that hold mostly values


def find_header(head: Rows, chosen: int | None, findings: Findings) -> Header:
    """`head` holds the first rows, tidy, and `chosen` is the user's choice of row."""
    seen = [row[:_SURVEYED] for row in head]
    known = {cell: look(cell) for cell in set().union(*seen)}
    looks = [[known[cell] for cell in row] for row in seen]
    survey = _Survey(seen, looks)
    if chosen is not None and not 0 <= chosen <= len(head):
        raise StepforwardError(
            f"The header cannot be in row {chosen:,}: the file has {count(len(head), 'row')}. "
            "Choose another row, or 0 for no header."
        )
    row = survey.header_row() if chosen is None else chosen
    start = row - 1 if row else survey.first_wide() if chosen is None else 0
    names = list(head[start]) if row else []
    above, units = start + bool(row), list[str]()

    if row and chosen is None:
        if survey.looks[start].count("value") and not survey.words(start):
            findings.add(
                "header",
                f"The numbers in {file_rows([start])} were taken as the names of the columns. "
                "If they are data, choose no header in the import options.",
            )
        if start and survey.fills(start - 1, start):
            names = [low or high for high, low in zip_longest(head[start - 1], names, fillvalue="")]
            start -= 1
    if row and survey.describes(above):
        units = list(head[above])
        findings.add(
            "units",
            f"The cells in {file_rows([above])}, such as {excerpt(next(filter(None, units)))}, "
            "were taken as units or descriptions, not as data.",
        )
        above += 1
    if not row and chosen is None:
        findings.add(
            "no_header",
            "The first row looks like data, so the columns are named Column 1, Column 2 and so on. "
            "If it holds their names, choose it as the header row in the import options.",
        )
    if skipped := [at for at in range(start) if any(head[at])]:
        first = excerpt(next(filter(None, head[skipped[0]])))
        findings.add(
            "rows_above", f"Left out as text above the table: {file_rows(skipped)}, from {first}."
        )
    return Header(row, above, names, units, _Survey(seen[above:], looks[above:]).valued)


class _Survey:
    """What the cells of the first rows look like."""

    def __init__(self, head: Rows, looks: Sequence[list[Look]]) -> None:
        self.head, self.looks = head, looks
        self.filled = [len(row) - row.count("empty") for row in self.looks]
        # The table's own width is that of its fuller rows; titles and notes are narrower.
        sizes = sorted(size for size in self.filled if size > 1) or [1]
        self.width = sizes[len(sizes) * 3 // 4]
        wide = [row for at, row in enumerate(self.looks) if self.wide(at)]
        self.valued = frozenset(
            place
            for place, column in enumerate(zip_longest(*wide, fillvalue="empty"))
            # The header, and a row of units, are words too.
            if column.count("value") > column[len(column) // 3 :].count("word")
        )

    def wide(self, at: int) -> bool:
        return self.filled[at] >= max(self.width / 2, min(self.width, 2))

    def first_wide(self) -> int:
        return next((at for at in range(len(self.head)) if self.wide(at)), 0)

    def words(self, at: int) -> int:
        return self.looks[at].count("word")

    def over_values(self, at: int, kind: Look) -> list[str]:
        """The row's cells of one kind that stand in columns of values."""
        looks, row = self.looks[at], self.head[at]
        return [row[place] for place in self.valued if looks[place : place + 1] == [kind]]

    def header_row(self) -> int:
        """The wide row that names the most columns, unless data comes before it."""
        best, most, fullest_data = -1, 0.0, 0
        for at in filter(self.wide, range(len(self.head))):
            named = self._named(at)
            apart = not at or not self.wide(at - 1)
            if not named:
                fullest_data = max(fullest_data, self.filled[at])
                if fullest_data >= self.width and at > max(best, 0) + 4 and not apart:
                    break
            elif best >= 0 and at == best + 1 and self._units(at):
                continue
            elif fullest_data >= self.filled[at]:
                # Lines such as "Exported, 2024-01-05" may stand above a narrow table.
                if apart and best < 0:
                    best, most = at, named
            elif named > most or (named == most and apart and not fullest_data and self.valued):
                best, most = at, named
                if not self.valued and self.filled[at] >= self.width:
                    break
        return best + 1

    def _named(self, at: int) -> float:
        """How many columns the row would name, or 0 if it looks like data."""
        values = self.over_values(at, "value")
        words = len(self.over_values(at, "word"))
        if self._series(at) and not self._series(at + 1):
            return self.filled[at]
        # A lone word among values is a slip, unless it heads the table as "octane, 900, 902" does.
        if self.valued and (not words or (words < len(values) and self.head[at][0] in values)):
            return 0
        commented = self.head[at][0].startswith("#")
        return self.filled[at] - len(values) - commented / 2

    def _series(self, at: int) -> bool:
        """Whether the row's values are names: years, dates over numbers, or an even scale."""
        pairs = zip(self.head[at], self.looks[at], strict=True) if at < len(self.head) else ()
        values = [cell for cell, kind in pairs if kind == "value"]
        if len(values) < 2:
            return False
        if all(map(DATE.fullmatch, values)):
            return True
        if not all(cell.isascii() and cell.isdigit() and len(cell) < 10 for cell in values):
            return False
        numbers = list(map(int, values))
        steps = {high - low for low, high in pairwise(numbers)}
        years = min(numbers) >= 1900 and max(numbers) <= 2100
        even = len(steps) == 1 and (len(numbers) > 4 or numbers[:3] == [0, 1, 2])
        return min(steps) > 0 and (years or even)

    def _units(self, at: int) -> bool:
        cells = list(filter(None, self.head[at]))
        return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells)

    def describes(self, at: int) -> bool:
        """Whether the row under the header holds units or descriptions."""
        if at + 1 >= len(self.head) or self.over_values(at, "value"):
            return False
        words = self.over_values(at, "word")
        if set("".join(self.head[at])) in ({"-"}, {"–"}, {"="}):
            return True
        return len(set(words)) > 1 or any(_UNIT.fullmatch(word) for word in words)

    def fills(self, upper: int, lower: int) -> bool:
        """Whether the row above has the names that a header of two rows lacks in its lower one."""
        pairs = zip_longest(self.head[upper], self.head[lower], fillvalue="")
        return self.filled[upper] > 1 and any(high and not low for high, low in pairs)
