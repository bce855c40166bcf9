"""Reads one sheet of an Excel or OpenDocument workbook."""

import datetime
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..core.errors import StepforwardError
from ..core.memory import require_memory
from ..core.text import quoted, suggestion
from .cells import ERRORS, Cells, Text, tidy
from .columns import label_of
from .grid import Grid, Job, stoppable
from .header import HEAD_ROWS, Header, find_header, look
from .limits import require_room
from .numerals import AMBIGUOUS, Convention

_CELL_BYTES = 32  # calamine's, for every cell of the rectangle around the filled ones
_SMALL = 1_000_000  # bytes
_STEP = 20_000  # cells between looks at Stop


def read_sheet(path: Path, job: Job) -> Grid:
    try:
        name, sheet = stoppable(lambda: _choose(path, job), job.progress)
    except PasswordError:
        raise StepforwardError("It is protected by a password. Save a copy without one.") from None
    job.source = replace(job.source, options=replace(job.source.options, sheet=name))
    if sheet.start is None:
        raise StepforwardError(f'The sheet "{name}" is empty. Choose another one.')
    top, left = sheet.start
    require_room(sheet.height, sheet.width, 60 * sheet.height * sheet.width)

    # Rows and columns keep the numbers that the spreadsheet shows.
    most = top + HEAD_ROWS + (job.options.header_row or 0)
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    first: list[list[Any]] = [
        [""] * (left + sheet.width - len(row)) + row for row in islice(rows, most)
    ]
    job.head = [[tidy(_spell(cell)) for cell in row] for row in first]
    header = find_header(job.head, job.options.header_row, job.findings)
    written = (tidy(cell) for row in first[header.above :] for cell in row if type(cell) is str)
    convention = Convention.of(written, None, job.options.decimal)

    lines: list[list[Any]] = [[] for _ in range(left + sheet.width)]
    batch = first[header.above :]
    while batch:
        for line, cells in zip(lines[-len(batch[0]) :], zip(*batch, strict=True), strict=True):
            line.extend(cells)
        job.progress.update(0.2 + 0.3 * min(len(lines[-1]) / sheet.height, 1), "Reading")
        batch = [] if job.most_rows else list(islice(rows, _STEP // sheet.width + 1))
    reworked = _unmerge(sheet, lines, header)

    columns: list[Cells] = []
    for place, line in enumerate(lines):
        job.progress.update(0.5 + 0.4 * place / len(lines), "Reading")
        types = set(map(type, line))
        words = {cell for cell in line if type(cell) is str} - {""} if str in types else set()
        if place < left:
            columns.append(np.full(len(lines[-1]), np.nan))
        elif not words and types <= {float, int, str}:
            columns.append(np.array([np.nan if cell == "" else cell for cell in line], np.float64))
        else:
            columns.append(_text(line, job))
        if datetime.timedelta in types or (len(types) > 1 and not words <= {*job.markers}):
            reworked.add(place)
        if line is not lines[-1]:
            line.clear()
    return Grid(columns, header, convention, reworked=reworked)


def _choose(path: Path, job: Job) -> tuple[str, CalamineSheet]:
    """The sheet asked for, or else the first visible one with a table, past any cover sheet."""
    _require_room(path)
    # From a stream, the kind of workbook is told by its content and not by its name.
    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
        names = tuple(each.name for each in sheets)
        job.source = replace(job.source, sheets=names)
        if (wanted := job.options.sheet) is not None:
            if wanted not in names:
                raise StepforwardError(f'It has no sheet "{wanted}". {suggestion(wanted, names)}')
            return wanted, _load(book, wanted)

        loaded = {}
        for name in names:
            loaded[name] = sheet = _load(book, name)
            if _holds_table(sheet):
                break
        else:
            name = max(loaded, key=lambda each: loaded[each].height * loaded[each].width)
        # Empty sheets are not worth a note, but only a small workbook is worth searching for them.
        if path.stat().st_size < _SMALL:
            loaded |= {each: _load(book, each) for each in names if each not in loaded}
    empty = {each for each, sheet in loaded.items() if not sheet.height}
    if others := [each for each in names if each != name and each not in empty]:
        job.findings.add(
            "sheet", f'Read the sheet "{name}". The workbook also has {quoted(others)}.'
        )
    return name, loaded[name]


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    with suppress(MergedCellsNotSupported):
        return book.get_sheet_by_name(name, load_merged_cells=True)
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _holds_table(sheet: CalamineSheet) -> bool:
    rows = [[look(tidy(_spell(cell))) for cell in row] for row in sheet.to_python(nrows=HEAD_ROWS)]
    wide = [row for row in rows if len(row) - row.count("empty") > 1]
    return sum("value" in row for row in wide) > 4 or len(wide) == HEAD_ROWS


def _require_room(path: Path) -> None:
    """calamine ends the process when it cannot allocate, so an xlsx sheet is measured first."""
    if not zipfile.is_zipfile(path):
        return
    advice = "Delete any cells far from the table, or save the sheet as CSV."
    with zipfile.ZipFile(path) as archive:
        require_memory(3 * max(part.file_size for part in archive.infolist()), "Opening it", advice)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as part:
                    start = part.read(4096)
                    corners = re.findall(rb'dimension ref="\w+:([A-Z]+)(\d+)"', start)
                    # Formatting alone stretches the stated corner, so then the values are sought.
                    if _area(corners) > 1e8:
                        corners = re.findall(
                            rb'<c r="([A-Z]+)(\d+)"[^>]*[^/]>', start + part.read()
                        )
                require_memory(_CELL_BYTES * _area(corners), "Opening it", advice)


def _area(cells: Sequence[tuple[bytes, bytes]]) -> int:
    """The number of cells from A1 to the furthest of these."""
    letters = max((cell[0] for cell in cells), key=lambda each: (len(each), each), default=b"")
    columns: int = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    return columns * max((int(cell[1]) for cell in cells), default=0)


def _unmerge(sheet: CalamineSheet, lines: list[list[Any]], header: Header) -> set[int]:
    """A cell merged down a column holds for each of its rows. Gives the places of such columns."""
    merged, ranges = set(), None
    with suppress(MergedCellsNotSupported):
        ranges = sheet.merged_cell_ranges
    for (top, left), (bottom, right) in ranges or ():
        first = top - header.above
        if left == right and left < len(lines) and 0 <= first < len(lines[left]):
            last = min(bottom - header.above, len(lines[left]) - 1)
            lines[left][first : last + 1] = [lines[left][first]] * (last + 1 - first)
            merged.add(left)
    return merged


def _text(line: list[Any], job: Job) -> Text:
    pieces = []
    for start in range(0, len(line), _STEP):
        job.progress.check()
        pieces.append(pa.array(map(_spell, line[start : start + _STEP]), pa.string()))
    return Text.of(pa.chunked_array(pieces, pa.string()).dictionary_encode())


def _spell(cell: object) -> str:
    """A cell as text that reads back as the same value under either decimal mark."""
    if type(cell) is str:
        return cell
    if isinstance(cell, CellError):
        return cell.value if cell.value in ERRORS else "#N/A"
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    text = label_of(cell)
    if isinstance(cell, datetime.datetime):
        return text.removesuffix(" 00:00:00")
    return text + "0" if AMBIGUOUS.fullmatch(text) else text
