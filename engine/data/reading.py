"""Files and pasted text become tables.

A reader turns its format into a grid of cells. From there every format takes the same way: rows
that are not data go, each column gets its meaning, and what is doubtful is pointed out.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..core.errors import Cancelled, StepforwardError
from ..core.progress import SILENT, Progress
from ..core.text import quoted, unique_names
from .cells import Text, filled
from .convert import Converter, levels
from .declared import read_parquet, read_statistical
from .delimited import check_lengths, read_text
from .formats import FILE_TYPES, FORMAT_NAMES, format_of, stamp_of
from .grid import Grid, Job, stoppable
from .hints import point_out
from .options import Conversion, Layout, ReadOptions, Source
from .rows import data_rows
from .table import Table

__all__ = ["FILE_TYPES", "Preview", "preview", "read_pasted", "read_table"]

_PREVIEW_ROWS = 100
_QUICK_ROWS, _QUICK_COLUMNS = 20_000, 1_000


@dataclass(frozen=True)
class Preview:
    source: Source
    rows: tuple[tuple[str, ...], ...]  # the first rows of the file, cut into cells
    table: Table | None  # its first rows as they would be read
    problem: str = ""  # why there is no table


def read_table(
    path: str | Path, options: ReadOptions | None = None, progress: Progress = SILENT
) -> Table:
    """Read a data file. `notes` of the table say what was assumed; `options` overrule that."""
    return _read(Path(path), _job(options, progress))


def read_pasted(
    text: str, options: ReadOptions | None = None, progress: Progress = SILENT
) -> Table:
    return _read(text, _job(options, progress))


def preview(
    origin: Path | str, options: ReadOptions | None = None, progress: Progress = SILENT
) -> Preview:
    """The start of a file (a `Path`) or of pasted text (a `str`), for trying options quickly."""
    job = replace(_job(options, progress), most_rows=_PREVIEW_ROWS)
    table, problem = None, ""
    try:
        table = _read(origin, job)
        table = replace(table, frame=table.frame.head(_PREVIEW_ROWS))
    except StepforwardError as error:
        if not (job.head or job.source.sheets or job.source.options.encoding or options):
            raise
        problem = str(error)
    return Preview(job.source, tuple(map(tuple, job.head)), table, problem)


def _job(options: ReadOptions | None, progress: Progress) -> Job:
    options = options or ReadOptions()
    if options.decimal not in (None, ".", ","):
        raise StepforwardError(f'The decimal mark must be "." or ",", not "{options.decimal}".')
    return Job(Source(None, "text"), options, progress)


def _read(origin: Path | str, job: Job) -> Table:
    name = origin.name if isinstance(origin, Path) else "Pasted table"
    subject = f'"{name}"' if isinstance(origin, Path) else "the pasted text"
    job.progress.update(0, "Reading")
    try:
        grid = _grid(origin, job)
        rows = len(grid.columns[0]) if grid.columns else 0
        if rows < _QUICK_ROWS and len(grid.columns) < _QUICK_COLUMNS:
            return _table(grid, name, job)
        # One call on millions of different cells can take seconds. The caller's hooks belong to
        # the caller's thread, so the other one only gets to see Stop.
        progress, job.progress = job.progress, Progress(stop=job.progress.stop)
        return stoppable(lambda: _table(grid, name, job), progress.part(0.9, 1))
    except StepforwardError as error:
        raise StepforwardError(f"Could not read {subject}. {error}") from error
    except OSError as error:
        raise StepforwardError(
            f"Could not read {subject}: {error.strerror or error}. "
            "Check where the file is, and close it in other programs."
        ) from error
    except MemoryError:
        raise StepforwardError(
            f"There is not enough memory to read {subject}. Save fewer rows or columns."
        ) from None


def _grid(origin: Path | str, job: Job) -> Grid:
    if isinstance(origin, str):
        return read_text(origin, job)
    kind = format_of(origin)
    job.source = Source(str(origin.resolve()), kind, layout=Layout(stamp=stamp_of(origin)))
    if job.options.sheet is not None and kind != "sheet":
        raise StepforwardError(f"It is a {FORMAT_NAMES[kind]} and has no sheets. Name no sheet.")
    if kind == "text":
        return read_text(origin, job)
    try:
        if kind == "sheet":
            from .sheets import read_sheet

            return read_sheet(origin, job)
        return read_parquet(origin, job) if kind == "parquet" else read_statistical(origin, job)
    except (StepforwardError, Cancelled, MemoryError, KeyboardInterrupt):
        raise
    # Each library has its own errors for a damaged file, and a Rust panic is not an Exception.
    except BaseException as error:
        job.progress.check()
        raise StepforwardError(
            f"It is damaged, or is not a {FORMAT_NAMES[kind]} after all ({error}). "
            "Save it again from the program that made it, or as CSV."
        ) from error


def _table(grid: Grid, name: str, job: Job) -> Table:
    header, findings = grid.header, job.findings
    kept = np.ones(len(grid.columns[0]) if grid.columns else 0, dtype=bool)
    if len(kept) and not grid.declared:
        kept = data_rows(grid.columns, header, grid.convention, findings)
    if not kept.any():
        raise StepforwardError("It has no rows of data.")
    if job.source.format == "text":
        check_lengths(grid, kept, job)

    titles = dict(enumerate(header.names))
    columns = dict(
        enumerate(grid.columns if kept.all() else (cells[kept] for cells in grid.columns))
    )
    columns = {at: cells for at, cells in columns.items() if titles.get(at) or filled(cells).any()}
    names = _names([titles.get(at, "") for at in columns], job, bool(header.names))

    converter = Converter(job.markers, grid.convention, job.options.day_first, findings)
    values, conversions = {}, []
    for column, (place, cells) in zip(names, columns.items(), strict=True):
        job.progress.check()
        if isinstance(cells, Text) and place in grid.levels:
            swaps = tuple(grid.levels[place].items())
            values[column] = levels(cells)
            conversion = Conversion(column, place, "category", swaps, from_text=True)
        else:
            values[column], conversion = converter.convert(cells, column, place)
        conversions.append(
            replace(conversion, repeatable=False) if place in grid.reworked else conversion
        )
    frame = pd.DataFrame(values, copy=False)
    point_out(values, findings)

    rows = len(kept) - int(np.argmax(kept[::-1]))
    layout = replace(
        job.source.layout,
        above=header.above,
        rows=rows,
        dropped=tuple(np.flatnonzero(~kept[:rows]).tolist()),
        width=len(grid.columns),
        conversions=tuple(conversions),
    )
    resolved = replace(
        job.source.options,
        header_row=None if grid.declared else header.row,
        decimal=None if grid.declared else grid.convention.decimal,
        missing_markers=job.markers,
        day_first=converter.day_first,
    )
    job.source = replace(job.source, options=resolved, plain=findings.plain, layout=layout)
    units = dict(enumerate(header.units))
    labels = {column: units[at] for column, at in zip(names, columns, strict=True) if units.get(at)}
    return Table(frame, name, findings.notes, labels, job.source)


def _names(titles: list[str], job: Job, has_header: bool) -> list[str]:
    """Names on one line, with none empty and no two alike."""
    titles = [
        " ".join(title.split()) if "\n" in title or "\r" in title else title for title in titles
    ]
    names = unique_names(title or f"Column {place + 1}" for place, title in enumerate(titles))
    changed = [name for name, title in zip(names, titles, strict=True) if name != title]
    if changed and has_header:
        job.findings.add(
            "renamed",
            f"Columns with an empty or repeated name are called {quoted(changed)}.",
            *changed,
        )
    return names
