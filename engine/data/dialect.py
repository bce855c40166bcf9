"""What separates the cells of a text file."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..core.errors import StepforwardError
from .header import look
from .limits import LONGEST_ROW

_SEPARATORS = "\t;|, "  # the earlier wins a tie, being the less likely to occur by accident
_UNTIDY = re.compile(r'[\t;|,"]')

csv.field_size_limit(LONGEST_ROW)


@dataclass(frozen=True)
class Dialect:
    separator: str
    aligned: bool = False  # runs of spaces and tabs separate, so a cell cannot be empty

    def prepare(self, block: bytes) -> bytes:
        """Whole rows, rewritten so that exactly one separator stands between cells."""
        if not self.aligned:
            return block
        data = np.frombuffer(b"\n" + block + b"\n", dtype=np.uint8)
        space = (data == ord(" ")) | (data == ord("\t"))
        if b'"' in block:
            space &= ~np.logical_xor.accumulate(data == ord('"'))
        edge = (data == ord("\n")) | (data == ord("\r"))
        keep = np.append(True, ~(space[1:] & (space | edge)[:-1]))
        data, space, edge = np.where(space, np.uint8(ord(" ")), data)[keep], space[keep], edge[keep]
        return bytes(data[np.append(~(space[:-1] & edge[1:]), True)][1:-1])

    def rows(self, text: str, most: int | None = None) -> tuple[list[list[str]], int]:
        """The first rows, and the number of characters that they take up."""
        stream = io.StringIO(text, newline="")
        reader = csv.reader(
            stream, delimiter=self.separator, skipinitialspace=self.separator != " "
        )
        rows: list[list[str]] = []
        while len(rows) != most and (row := next(reader, None)) is not None:
            rows.append(row)
        return rows, stream.tell()

    def unclosed_quote(self, text: str) -> int | None:
        """The row in which a stray quotation mark opens a cell that swallows the lines after it."""
        lines = io.StringIO(text, newline="").readlines()
        options = {"delimiter": self.separator, "skipinitialspace": self.separator != " "}
        reader, start = csv.reader(lines, **options), 0  # type: ignore[arg-type]
        for row, _ in enumerate(reader):
            if reader.line_num > start + 1:
                try:
                    next(csv.reader(lines[start : reader.line_num], strict=True, **options))  # type: ignore[arg-type]
                except csv.Error:
                    return row
            start = reader.line_num
        return None


def dialect_of(head: bytes, chosen: str | None) -> Dialect:
    """The dialect that splits the first lines most evenly into tidy cells.

    `csv.Sniffer` is misled by a title above the table and by decimal commas.
    """
    if chosen is not None and (len(chosen.encode()) != 1 or chosen in '"\r\n'):
        raise StepforwardError(
            f'"{chosen}" cannot separate cells. Choose one character, such as a comma or a tab.'
        )
    if chosen is None and _is_one_column(head):
        return Dialect("\t")
    spaced = head.replace(b"\t", b"\t ")
    present = [each for each in _SEPARATORS if each.encode() in spaced]
    dialects = [Dialect(each) for each in chosen or present or ","]
    if dialects[-1].separator == " ":
        dialects.insert(-1, Dialect(" ", aligned=True))
    best, most = dialects[0], -1.0
    for dialect in dialects if len(dialects) > 1 else ():
        if most < 1 and (merit := _merit(dialect, head)) > most:
            best, most = dialect, merit
    return best


def _is_one_column(head: bytes) -> bool:
    """A name over numbers such as 2,5 or 1,200, whose commas separate nothing."""
    name, *lines = head.decode().splitlines() or [""]
    if _UNTIDY.search(name) or look(name.strip()) != "word":
        return False
    return any("," in line for line in lines) and all(look(line) != "word" for line in lines)


def _merit(dialect: Dialect, head: bytes) -> float:
    rows = []
    with suppress(csv.Error):
        rows = [row for row in dialect.rows(dialect.prepare(head).decode(), 60)[0] if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.3 * (dialect.separator == ",")
    cells = [cell for row in rows for cell in row[:20]]
    tidy = sum(not _UNTIDY.search(cell) or look(cell.strip()) == "value" for cell in cells)
    # Rows that end early count for half, since some programs drop empty cells at the end.
    evenness = (max(widths.values()) + widths.total()) / 2 / len(rows)
    merit = evenness * (1 + tidy / len(cells)) / 2
    if dialect.separator != " ":
        return merit
    # Spaces occur inside cells too, so they have to be clearly better.
    return merit - (0.1 if b"\t" in head else 0.05)
