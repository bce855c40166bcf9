"""Saves a table of data, such as predictions, as CSV or Excel."""

import codecs
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ..core.errors import StepforwardError
from ..core.files import atomic_write
from ..core.progress import SILENT, Progress
from ..data.columns import kind_of
from .safe import FORMULA_START, inert

_CELLS = 100_000  # written between two looks at Stop


def write_frame(frame: pd.DataFrame, path: str | Path, progress: Progress = SILENT) -> None:
    """No text in the file can be taken for a formula."""
    write = {".csv": _write_csv, ".xlsx": _write_excel}.get(Path(path).suffix.lower())
    if write is None:
        raise StepforwardError(
            f'"{Path(path).name}" is not a kind of file that a table can be saved as. '
            "End its name with .csv or .xlsx."
        )
    with atomic_write(path) as stream:
        write(frame, stream, progress)


def _write_csv(frame: pd.DataFrame, stream: BinaryIO, progress: Progress) -> None:
    import pyarrow as pa
    from pyarrow import compute, csv

    def column(series: pd.Series) -> Any:
        if kind_of(series) == "number":
            return pa.array(series)
        if kind_of(series) == "date":
            dates = series.to_numpy()
            units = (unit for unit in ("D", "s") if _fits(dates, unit))
            unit = next(units, None)
            return pa.array(
                dates.astype(f"datetime64[{unit}]") if unit else dates, from_pandas=True
            )
        text = pa.array(series.astype("str"))
        return compute.replace_substring_regex(text, FORMULA_START, r"'\1")

    names = [inert(str(name)) for name in frame]
    table = pa.Table.from_arrays([column(series) for _, series in frame.items()], names)
    stream.write(codecs.BOM_UTF8)  # without it Excel reads the file in the local encoding
    with csv.CSVWriter(stream, table.schema) as writer:
        step = _CELLS // len(names) + 1
        for start in range(0, len(table), step):
            progress.update(start / len(table), "Saving")
            writer.write(table.slice(start, step))


def _fits(dates: Any, unit: str) -> bool:
    return bool(np.all((dates.astype(f"datetime64[{unit}]") == dates) | np.isnat(dates)))


def _write_excel(frame: pd.DataFrame, stream: BinaryIO, progress: Progress) -> None:
    from .formats.book import MOST_COLUMNS, MOST_ROWS, new_book

    rows, columns = frame.shape
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise StepforwardError(
            f"The table has {rows:,} rows and {columns:,} columns, and an Excel sheet holds "
            f"{MOST_ROWS:,} and {MOST_COLUMNS:,}. Save it as CSV."
        )
    kinds = [kind_of(series) for _, series in frame.items()]
    with new_book(stream) as book:
        widths = {"number": 10.0, "category": 16.0, "date": 18.0}
        heads = [(str(n), k != "category", widths[k]) for n, k in zip(frame, kinds, strict=True)]
        sheet = book.table("Data", heads, rows)
        day, moment = (book.style(num_format=f"yyyy-mm-dd{time}") for time in ("", " hh:mm:ss"))
        step = _CELLS // 10 // columns + 1
        for start in range(0, rows, step):
            progress.update(start / rows, "Saving")
            block = frame.iloc[start : start + step].to_numpy(dtype=object, copy=True)
            block[pd.isna(block)] = None
            for row, values in enumerate(block.tolist(), start + 1):
                for column, (kind, value) in enumerate(zip(kinds, values, strict=True)):
                    if value is None:
                        continue
                    if kind == "number" and abs(value) != np.inf:
                        sheet.write_number(row, column, value)
                    elif kind == "date" and value.year > 1900:  # Excel's calendar starts there
                        style = day if value == value.normalize() else moment
                        sheet.write_datetime(row, column, value, style)
                    elif value != "":
                        book.text(sheet, row, column, str(value))
