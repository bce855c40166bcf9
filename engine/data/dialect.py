"""How a text file is written: its encoding, and what separates its cells."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import chardet
import numpy as np
from numpy.typing import NDArray

from ..core.errors import StepforwardError
from .header import look
from .limits import LONGEST_ROW

# With little to go on, code pages for Central Europe or old Macs would win over cp1252 by chance.
_GUESSED = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
)
_WINDOW = 1 << 16
_SEPARATORS = "\t;|, "  # the earlier wins a tie, being the less likely to occur by accident
_UNTIDY = re.compile(r'[\t;|,"]')

csv.field_size_limit(LONGEST_ROW)


def encoding_of(data: NDArray[np.uint8]) -> str | None:
    """None if it is not text. chardet is shown the part of the file where the encoding matters."""
    sample = data[:1024].tobytes()
    if b"\0" not in sample:
        windows = (data[start : start + _WINDOW] for start in range(0, len(data), _WINDOW))
        telling = next((window.tobytes() for window in windows if window.max() > 127), b"")
        sample = b"\n".join(line for line in telling.splitlines() if not line.isascii()) or sample
    found = chardet.detect(sample, compat_names=False, include_encodings=_GUESSED)["encoding"]
    return "utf-8" if found and b"\0" not in sample and sample.isascii() else found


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
    present = [each for each in _SEPARATORS if each.encode() in head.replace(b"\t", b"\t ")]
    dialects = [Dialect(each) for each in chosen or present or ","]
    if dialects[-1].separator == " ":
        dialects.insert(-1, Dialect(" ", aligned=True))
    return max(dialects, key=lambda dialect: _merit(dialect, head)) if dialects[1:] else dialects[0]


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
