"""A table as the plain text and the HTML that spreadsheets and word processors paste."""

import csv
import html
import io
import math
from collections.abc import Sequence
from datetime import datetime
from numbers import Real

import pandas as pd

from .blocks import Cell, Grid
from .safe import inert, printable

# Excel reads the first and LibreOffice the second as "this cell is text, whatever it looks like".
_AS_TEXT = ' style="mso-number-format:\'\\@\'" sdnum="1033;0;@"'
Lines = list[Sequence[Cell]]


def grid_lines(grid: Grid) -> Lines:
    return [[Cell(head.title) for head in grid.heads], *(row.cells for row in grid.rows)]


def frame_lines(frame: pd.DataFrame) -> Lines:
    rows = frame.itertuples(index=False, name=None)
    return [[Cell(str(name)) for name in frame], *([_cell(v) for v in row] for row in rows)]


def _cell(value: object) -> Cell:
    if value is None or value is pd.NaT or value is pd.NA or value != value:
        return Cell("")
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return Cell(str(value).removesuffix(".0"), float(value))
    if isinstance(value, datetime):
        return Cell(str(value).removesuffix(" 00:00:00"))
    return Cell(str(value))


def as_tab_separated(lines: Lines) -> str:
    """Numbers go as shown, without the plus sign and the commas that some locales misread."""
    stream = io.StringIO()
    csv.writer(stream, "excel-tab", lineterminator="\n").writerows(
        [
            inert(cell.text) if cell.value is None else cell.text.lstrip("+").replace(",", "")
            for cell in line
        ]
        for line in lines
    )
    return stream.getvalue()


def as_html_table(lines: Lines) -> str:
    """A word processor takes the text of a number, and a spreadsheet its full value."""

    def cell(tag: str, each: Cell) -> str:
        text = html.escape(printable(each.text))
        if each.value is None:
            return f'<{tag} align="left"{_AS_TEXT}>{text}</{tag}>'
        value = repr(float(each.value))
        return f'<{tag} align="right" x:num="{value}" sdval="{value}">{text}</{tag}>'

    rows = "".join(
        f"<tr>{''.join(cell('td' if place else 'th', each) for each in line)}</tr>"
        for place, line in enumerate(lines)
    )
    return (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head>'
        '<body><table border="1" cellpadding="4" style="border-collapse:collapse">'
        f"{rows}</table></body></html>"
    )
