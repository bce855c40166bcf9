"""An Excel workbook in which text is always text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ..safe import FORMULA_START, printable

MOST_ROWS = 1_048_575  # under the heads
MOST_COLUMNS = 16_384
# How text sits in a column of numbers, and in any other.
SIDES: dict[bool, dict[str, Any]] = {
    True: {"align": "right"},
    False: {"align": "left", "indent": 1},
}


class Book:
    """Rows must be written from the top down: each goes to disk when the next one starts."""

    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._styles: dict[tuple[Any, ...], Any] = {}

    def style(self, **options: Any) -> Any:
        key = tuple(options.items())
        if key not in self._styles:
            self._styles[key] = self._workbook.add_format(options)
        return self._styles[key]

    def sheet(self, name: str) -> Any:
        return self._workbook.add_worksheet(name)

    def table(self, name: str, heads: Sequence[tuple[str, bool, float]], rows: int) -> Any:
        """A sheet with frozen heads. Each has its title, whether it is of numbers, and a width."""
        sheet = self.sheet(name)
        for place, (title, numeric, width) in enumerate(heads):
            sheet.set_column(place, place, min(max(width, len(title) + 2, 6) + 2, 70))
            self.text(sheet, 0, place, title, bold=True, bg_color="#E8EDF5", **SIDES[numeric])
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.fit_to_pages(1, 0)
        if rows > 30:
            sheet.autofilter(0, 0, rows, len(heads) - 1)
        return sheet

    def text(self, sheet: Any, row: int, column: int, text: str, **look: Any) -> None:
        if re.match(FORMULA_START, text):
            look["quote_prefix"] = True  # stays text even when the cell is edited
        text, style = printable(text), self.style(**look)
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy such a string into the file as markup.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, column, text, style)


@contextmanager
def new_book(stream: BinaryIO) -> Iterator[Book]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        workbook = xlsxwriter.Workbook(stream, options)
        try:
            yield Book(workbook)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from error  # the OSError within, which has a plain message
        finally:
            for sheet in workbook.worksheets():
                sheet.row_data_fh.close()
