"""Tells the rows of data from empty rows, remarks, repeated headers and totals."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.notes import Remedy
from ..core.steps import DropRows
from ..core.text import count
from .cells import Cells, Text, cell_at, filled, matches
from .findings import Findings, excerpt, file_rows
from .header import Header, look
from .numerals import Convention, read_numbers

_SUM = r"(?i:(?:\S.* )?(?:sub-?)?(?:totals?|totale|totaal|sum|summe|gesamt\w*)(?:[ :(].*)?)"
_SUMMARY = re.compile(
    rf"{_SUM}|(?i:all|overall|average|avg|mean|median|min|minimum|max|maximum|count|n|sd"
    r"|st(?:d|andard)\.? ?(?:dev\w*)?|mittelwert|moyenne)[.:]?"
)
_MOST_REMARKS = 50
_MOST_SUSPECTS = 2_000


def data_rows(
    columns: Sequence[Cells], header: Header, convention: Convention, findings: Findings
) -> Bools:
    """Which rows to keep. A clean table is cleared by a look at a few columns and its two ends."""
    body = _Body(columns, header, convention, findings)
    body.drop_headers()
    body.drop_remarks()
    body.drop_totals()
    last = len(body.kept) - int(np.argmax(body.kept[::-1]))
    if inside := int(np.count_nonzero(body.empty[int(np.argmax(body.kept)) : last])):
        findings.add("empty_rows", f"Skipped {count(inside, 'empty row')} inside the table.")
    return body.kept


class _Body:
    def __init__(
        self, columns: Sequence[Cells], header: Header, convention: Convention, findings: Findings
    ) -> None:
        self.columns, self.header = columns, header
        self.convention, self.findings = convention, findings
        self.texts = {at: cells for at, cells in enumerate(columns) if isinstance(cells, Text)}
        self.valued = [
            at for at in range(len(columns)) if at in header.valued or at not in self.texts
        ]
        self._numbers: dict[int, Floats] = {}
        # Exact up to 2, which is all that is asked of it.
        self.fill = np.zeros(len(columns[0]), dtype=np.int32)
        for cells in columns:
            self.fill += filled(cells)
            if self.fill.min() >= 2:
                break
        self.empty: Bools = self.fill == 0
        self.kept: Bools = ~self.empty

    @cached_property
    def width(self) -> int:
        return sum(
            bool(filled(cells[:1000] if isinstance(cells, np.ndarray) else cells).any())
            for cells in self.columns
        )

    def cells(self, row: int) -> list[str]:
        return [cell_at(cells, row) for cells in self.columns]

    def looks(self, cells: Sequence[str]) -> list[str]:
        """The looks of a row's cells in the columns of values."""
        return [look(cells[at]) for at in self.valued]

    def drop(self, rows: Sequence[int], code: str, what: str, caution: bool = False) -> None:
        if rows:
            self.kept[list(rows)] = False
            first = next(filter(None, self.cells(rows[0])))
            where = file_rows([self.header.above + row for row in rows])
            text = f"Left out as {what}: {where}, from {excerpt(first)}."
            self.findings.add(code, text, caution=caution)

    def drop_headers(self) -> None:
        """The header again is skipped. Another header, after an empty row, starts another table."""
        names = self.header.names
        named = [(at, text) for at, text in self.texts.items() if at < len(names) and names[at]]
        if named and (found := named[0][1].among([names[named[0][0]]])).any():
            again = named[0][1].spread(found, False)
            for at, text in named[1:]:
                again &= text.spread(text.among([names[at]]), False)
            rows = np.flatnonzero(again)[:_MOST_SUSPECTS].tolist()
            rows = [row for row in rows if all(map(_same, self.cells(row), names))]
            self.drop(rows, "repeated_header", "a repeat of the header")

        for gap in np.flatnonzero(self.empty[:-1] & self.kept[1:])[:_MOST_REMARKS].tolist():
            after = gap + 1 + np.flatnonzero(self.kept[gap + 1 :])
            heads = [row for row in after[:2].tolist() if self.fill[row] > 1][:1]
            if heads and len(after) > 2 and self.kept[:gap].any() and self._heads_table(heads[0]):
                self.drop(after.tolist(), "second_table", "another table", caution=True)
                return

    def _heads_table(self, row: int) -> bool:
        cells = self.cells(row)
        below = self.cells(min(row + 1, len(self.kept) - 1))
        pairs = [(look(high), look(low)) for high, low in zip(cells, below, strict=True)]
        seen = self.looks(cells)
        wordy = "word" in seen and "value" not in seen and not self._has_level(row)
        return wordy and ("word", "value") in pairs and not self._label(cells)

    def _has_level(self, row: int) -> bool:
        """Whether one of the row's words is a level that other rows have too."""
        return any(
            text.codes[row] >= 0 and text.counts[text.codes[row]] > 1
            for at, text in self.texts.items()
            if at not in self.valued
        )

    def drop_remarks(self) -> None:
        below: list[int] = []
        for row in map(int, np.flatnonzero(self.kept)[:0:-1][:_MOST_REMARKS]):
            if not self._is_remark(row, sure=bool(below)):
                break
            below.insert(0, row)
        self.drop(below, "rows_below", "text below the table")

        inside = []
        first = self.texts.get(0)
        suspects = self.kept & (self.fill == 1)
        if first is not None and (comments := matches(first.values, "(?s)#.*")).any():
            suspects |= self.kept & first.spread(comments, False)
        for row in np.flatnonzero(suspects)[:_MOST_SUSPECTS].tolist() if self.texts else []:
            cells = self.cells(row)
            seen = self.looks(cells)
            heading = (
                self.fill[row] == 1 and self.width > 2 and ("word" in seen or self._apart(row))
            )
            if (
                seen
                and "value" not in seen
                and (heading or (look(cells[0]) == "word" and cells[0][0] == "#"))
            ):
                inside.append(row)
        self.drop(inside, "rows_inside", "text inside the table")

    def _apart(self, row: int) -> bool:
        """Whether an empty row comes just before, in a table that is not spaced out throughout."""
        nearby = self.empty[max(row - 5, 0) : row]
        return bool(nearby.any()) and 3 * int(self.empty[:row].sum()) < row + 3

    def _is_remark(self, row: int, sure: bool) -> bool:
        """`sure` says that a remark was found further down."""
        if look(cell_at(self.columns[0], row)) == "value":
            return False
        cells = self.cells(row)
        places = [at for at, cell in enumerate(cells) if cell]
        first, seen = cells[places[0]], self.looks(cells)
        if look(first) != "word" or self._has_level(row):
            return False
        sparse = len(places) < self.width and len(places) <= max(self.width / 2, 2)
        if "value" in seen:
            captioned = first.endswith(":") or (self._apart(row) and len(places) <= 2)
            return sparse and captioned and not self._label(cells)
        if "word" in seen:
            return len(places) < self.width or seen.count("word") > 1 or self._apart(row)
        if not sparse or (not seen and len(places) > 1):
            return False
        # A name and no values is a row of data if the column is one of such names.
        text = self.texts[places[0]]
        longest = max((len(cell) for cell in text.sample() if cell != first), default=0)
        if not any(map(str.isalnum, first)):
            return True
        like_others = 2 * len(text.values) > len(text) and len(first) <= longest + 2
        return sure or self._apart(row) or ":" in first or not like_others

    def drop_totals(self) -> None:
        rows = np.flatnonzero(self.kept)
        if len(rows) < 3:
            return
        labelled = np.zeros(len(self.kept), dtype=bool)
        for text in islice(self.texts.values(), 2):
            if (
                len(text.values) < 50 * _MOST_SUSPECTS
                and (found := matches(text.values, _SUM)).any()
            ):
                labelled |= text.spread(found, False)

        end = len(rows)
        while end > max(2, len(rows) - 8) and self._is_summary(int(rows[end - 1])):
            end -= 1
        closing, rows = rows[end:], rows[:end]
        plain = rows[~labelled[rows]] if labelled.any() else rows
        totals: list[int] = []
        if any(self._sums_up(row, plain) for row in closing.tolist()):
            totals = closing.tolist()
        else:
            rows = np.append(rows, closing)
            if self._adds_up(int(rows[-1]), rows[:-1], labelled=False):
                totals = rows[-1:].tolist()

        # Subtotals add up the rows since the last one; a total on top adds up all the rest.
        doubtful, start = list[int](), 0
        places = np.flatnonzero(labelled[rows])
        for place in places[:_MOST_SUSPECTS].tolist():
            row = int(rows[place])
            if row in totals:
                continue
            if self._adds_up(row, rows[start:place] if place else plain, labelled=True):
                # A level "Total" beside "Male" and "Female" may be just what the user is after.
                level = len(places) > 1 and self._label(self.cells(row)).casefold() == "total"
                (doubtful if level and self._complete(row) else totals).append(row)
            elif row == rows[-1] and len(places) == 1:
                doubtful.append(row)
            start = place + 1
        self.drop(sorted(totals), "totals", "totals")
        self._doubt(doubtful)

    def _doubt(self, rows: list[int]) -> None:
        if rows:
            numbers = tuple(np.cumsum(self.kept)[rows].tolist())
            label = excerpt(self._label(self.cells(rows[0])))
            self.findings.add(
                "possible_totals",
                f"Kept {count(len(rows), 'row')} marked {label}, from row {numbers[0]:,}. "
                "A row that adds up other rows would distort the model.",
                caution=True,
                remedy=Remedy(f"Leave out {count(len(rows), 'row')}", (DropRows(numbers),)),
            )

    def _label(self, cells: Sequence[str]) -> str:
        return next((cells[at] for at in self.texts if _SUMMARY.fullmatch(cells[at])), "")

    def _is_summary(self, row: int) -> bool:
        """Whether the row is marked as "Total", "Mean" or such, and that is not a mere level."""
        marked = [text for text in self.texts.values() if _SUMMARY.fullmatch(cell_at(text, row))]
        return bool(marked) and marked[0].counts[marked[0].codes[row]] == 1

    def _complete(self, row: int) -> bool:
        """Whether the row has every word that the other rows all have, and none among values."""
        return "word" not in self.looks(self.cells(row)) and not any(
            text.codes[row] < 0 and 10 * text.counts.sum() > 8 * np.count_nonzero(self.kept)
            for at, text in self.texts.items()
            if at not in self.valued
        )

    def _sums_up(self, row: int, others: Ints) -> bool:
        """Whether a closing row with a summary's label is one, and not a firm called Total."""
        if not self._complete(row) or self._adds_up(row, others, labelled=True):
            return True
        is_sum = re.fullmatch(_SUM, self._label(self.cells(row)))
        return any(
            value > 2 * rest.max() > 0
            if is_sum
            else np.isclose(value, rest.mean(), rtol=2e-3, atol=0)
            for value, rest in self._figures(row, others)
        )

    def _adds_up(self, row: int, others: Ints, labelled: bool) -> bool:
        # A total without a label has to stand out, which spares an ordinary row the sums.
        if not labelled and not any(
            abs(value) > np.abs(rest).max() for value, rest in self._figures(row, others[:200])
        ):
            return False
        agree = [
            bool(value) and np.isclose(value, rest.sum(), rtol=1e-3 if labelled else 1e-6, atol=0)
            for value, rest in self._figures(row, others)
            if labelled or np.count_nonzero(rest) > 2
        ]
        needed = 1 if labelled or not self._complete(row) else 2
        return bool(sum(agree) >= max(needed, len(agree) / 2))

    def _figures(self, row: int, others: Ints) -> list[tuple[float, Floats]]:
        """For the first few columns of numbers, the row's number and those of the other rows."""
        figures = []
        for at in self.valued:
            cells = self.columns[at]
            if isinstance(cells, Text):
                if look(cell_at(cells, row)) != "value" or len(cells.values) > 50 * _MOST_SUSPECTS:
                    continue
                if at not in self._numbers:
                    read = read_numbers(cells.values, self.convention)
                    self._numbers[at] = cells.spread(read.numbers, np.nan)
                cells = self._numbers[at]
            if cells.dtype.kind != "M" and np.isfinite(cells[row]):
                rest = cells[others]
                if len(rest := rest[np.isfinite(rest)]):
                    figures.append((float(cells[row]), rest))
            if len(figures) == 6:
                break
        return figures


def _same(cell: str, name: str) -> bool:
    return cell == name or not name
