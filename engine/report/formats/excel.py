"""A report as an Excel workbook: its words, its charts, and a sheet for each table."""

import io
import math
import re
from collections.abc import Mapping
from typing import Any, BinaryIO

from ...core.progress import SILENT, Progress
from ..blocks import Document, Grid, Paragraph, Subheading
from ..plot import Chart
from .book import MOST_ROWS, SIDES, Book, new_book

_LINE = 100  # characters across the sheet of words
_FLOATING = 3  # an image that keeps its size whatever the cells under it do
_MUTED, _BLUE = "#5D6B80", "#2563EB"
_LOOKS: dict[str, dict[str, Any]] = {
    "plain": {},
    "bullet": {"indent": 1},
    "lead": {"bold": True, "bg_color": "#EEF3FF"},
    "caution": {"bg_color": "#FFF6E0"},
    "small": {"font_color": _MUTED},
    "strong": {"bold": True},
    "faint": {"font_color": "#6B788C"},
}
# A sheet's name has at most 31 characters.
_SHORT_NAMES = {"What the model loses without each term": "Contributions"}


def write_excel(
    document: Document, images: Mapping[Chart, bytes], stream: BinaryIO, progress: Progress = SILENT
) -> None:
    """`document` should be complete, and `images` PNG."""
    tables = [
        (_sheet_name(section.key, block), block)
        for section in document.sections
        for block in section.blocks
        if isinstance(block, Grid)
    ]
    total, done = sum(len(grid.rows) for _, grid in tables), 0
    with new_book(stream) as book:
        _words(book, document)
        if images:
            _charts(book, document, images)
        for name, grid in tables:
            _table(book, name, grid, progress.part(done / total, (done + len(grid.rows)) / total))
            done += len(grid.rows)


def _sheet_name(section: str, grid: Grid) -> str:
    return "Ranking" if section == "ranking" else _SHORT_NAMES.get(grid.title, grid.title)


def _words(book: Book, document: Document) -> None:
    sheet = book.sheet("Summary")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, _LINE)
    sheet.set_landscape()
    rows = iter(range(MOST_ROWS))

    def write(text: str, **look: Any) -> None:
        row, size = next(rows), look.get("font_size", 11)
        lines = math.ceil(len(text) * size / 11 / _LINE)
        sheet.set_row(row, min(lines * size * 1.35 + 5, 409))
        book.text(sheet, row, 0, text, text_wrap=True, valign="vcenter", **look)

    write(document.title, bold=True, font_size=18)
    write(document.subtitle, font_color=_MUTED)
    for section in document.sections:
        next(rows)
        write(section.title, bold=True, font_size=14, font_color=_BLUE)
        for block in section.blocks:
            if isinstance(block, Paragraph):
                write(block.text, **_LOOKS[block.style])
            elif isinstance(block, Subheading):
                write(block.text, bold=True)
            elif isinstance(block, Grid):
                link = f"internal:'{_sheet_name(section.key, block)}'!A1"
                sheet.write_url(next(rows), 0, link, string=block.title)
                if block.caption:
                    write(block.caption, **_LOOKS["small"])


def _charts(book: Book, document: Document, images: Mapping[Chart, bytes]) -> None:
    sheet, row = book.sheet("Charts"), 0
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    for chart in document.charts:
        book.text(sheet, row, 0, chart.title, bold=True)
        book.text(sheet, row + 1, 0, chart.caption, font_color=_MUTED)
        options = {"image_data": io.BytesIO(images[chart]), "description": chart.title}
        sheet.insert_image(row + 2, 0, "chart.png", options | {"object_position": _FLOATING})
        row += math.ceil(chart.size[1] / 20) + 4


def _table(book: Book, name: str, grid: Grid, progress: Progress) -> None:
    """A table too long for one sheet goes on in the next."""
    sample = grid.rows[:200]
    heads = [
        (head.title, head.numeric, float(max(len(row.cells[at].text) for row in sample)))
        for at, head in enumerate(grid.heads)
    ]
    for part, start in enumerate(range(0, len(grid.rows), MOST_ROWS), 1):
        size = min(len(grid.rows) - start, MOST_ROWS)
        sheet = book.table(name if part == 1 else f"{name} {part}", heads, size)
        for place in range(size):
            if not place % 500:
                progress.update((start + place) / len(grid.rows), "Writing the workbook")
            row = grid.rows[start + place]
            look = _LOOKS[row.tone]
            for column, (cell, head) in enumerate(zip(row.cells, grid.heads, strict=True)):
                if cell.value is not None:
                    style = book.style(num_format=_number_format(cell.text), **look)
                    sheet.write_number(place + 1, column, cell.value, style)
                elif cell.text:
                    book.text(sheet, place + 1, column, cell.text, **SIDES[head.numeric], **look)


def _number_format(text: str) -> str:
    """The format that shows a number as `text` does."""
    decimals = re.search(r"\.(\d+)", text)
    digits = f"0.{'0' * len(decimals[1])}" if decimals else "0"
    if text.startswith("<"):
        return "0.00E+00"
    if "e" in text:
        return f"{digits}E+00"
    return f"{digits}%" if text.endswith("%") else f"#,##{digits}"
