"""Reads the files that declare their types: SPSS, Stata, SAS and Parquet."""

import io
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from ..core.progress import Progress
from ..core.text import listing
from .cells import Cells, Text, tidy
from .columns import kind_of, label_of, levels_of
from .findings import excerpt
from .frames import as_table
from .grid import Grid, Job, stoppable
from .header import Header
from .limits import require_room
from .numerals import Convention

_XPORT_RECORD = 80  # bytes
STATISTICAL_READERS = {
    "spss": "read_sav",
    "stata": "read_dta",
    "sas": "read_sas7bdat",
    "xport": "read_xport",
}


def read_parquet(path: Path, job: Job) -> Grid:
    import pyarrow.parquet

    def load() -> pd.DataFrame:
        with path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(stream)
            if job.most_rows and file.metadata.num_rows:
                table = pa.Table.from_batches([next(file.iter_batches(job.most_rows))])
            else:
                rows, columns = file.metadata.num_rows, file.metadata.num_columns
                require_room(rows, columns, 24 * rows * columns)
                table = file.read()
        # Without pandas' own metadata, a stored index is a column like any other.
        frame: pd.DataFrame = table.to_pandas(ignore_metadata=True, split_blocks=True)
        return frame

    return _grid(stoppable(load, job.progress), {}, {}, job)


def read_statistical(path: Path, job: Job) -> Grid:
    import pyreadstat

    read = getattr(pyreadstat, STATISTICAL_READERS[job.source.format])
    encoding = job.options.encoding
    with path.open("rb") as stream:
        _, meta = read(stream, metadataonly=True, encoding=encoding)
    size, rows = path.stat().st_size, job.most_rows or meta.number_rows
    if job.source.format == "xport" and size % _XPORT_RECORD:
        raise ValueError("it ends in the middle of a record")
    if rows is None:  # not every file states it
        rows = size // max(sum(meta.variable_storage_width.values()), 1)
    require_room(rows, meta.number_columns, 50 * rows * meta.number_columns)

    def load() -> Any:
        with _Watched(path, job.progress.quiet()) as stream:
            return read(stream, row_limit=job.most_rows or 0, encoding=encoding)

    frame, meta = stoppable(load, job.progress)
    return _grid(frame, meta.column_names_to_labels, meta.variable_value_labels, job)


class _Watched(io.BufferedReader):
    """pyreadstat holds the GIL throughout; coming back to Python to read lets other threads run."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(io.FileIO(path))
        self._stop = progress.stop

    def read(self, size: int | None = -1) -> bytes:
        return b"" if self._stop.is_set() else super().read(size)


def _grid(
    raw: pd.DataFrame,
    descriptions: Mapping[str, str | None],
    value_labels: Mapping[str, Mapping[Any, str]],
    job: Job,
) -> Grid:
    columns: list[Cells] = []
    levels = {}
    frame = stoppable(lambda: as_table(raw).frame, job.progress.quiet())
    reworked = {place for place, (_, series) in enumerate(raw.items()) if _is_exotic(series)}
    for place, name in enumerate(frame.columns):
        job.progress.update(0.5 + 0.4 * place / frame.shape[1], "Reading")
        series = frame[name]
        if name in value_labels and (named := _levels(series, value_labels[name], job)):
            levels[place] = named
            if any(code.endswith(".0") for code in named):
                reworked.add(place)
        if series.dtype == "str" and place not in levels:
            columns.append(stoppable(partial(_text, series), job.progress.quiet()))
        elif kind_of(series) == "category" or place in levels:
            codes, labels = levels_of(series)
            values = pa.array(
                [levels.get(place, {}).get(each, each) for each in labels], pa.string()
            )
            places = pa.array(codes.astype(np.int32), mask=codes < 0)
            columns.append(Text.of(pa.DictionaryArray.from_arrays(places, values)))
        else:
            columns.append(series.to_numpy())
    names = list(map(tidy, frame.columns))
    units = [tidy(descriptions.get(name) or "") for name in frame.columns]
    shown = frame.head(job.most_rows or 0).astype(object).fillna("")
    job.head = [names, *([label_of(cell) for cell in row] for row in shown.to_numpy())]
    convention = Convention(",", chosen=job.options.decimal)
    header = Header(0, 0, names, units)
    return Grid(columns, header, convention, declared=True, levels=levels, reworked=reworked)


def _text(series: pd.Series) -> Text:
    return Text.of(pa.array(series).dictionary_encode())


def _is_exotic(series: pd.Series) -> bool:
    """Whether `as_table` does more to the column than a cast: durations, zones, lists."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return bool(series.dtype.categories.dtype != "str")
    if series.dtype == object:
        return infer_dtype(series.dropna().head()) in ("mixed", "bytes", "timedelta")
    return series.dtype.kind == "m" or isinstance(series.dtype, pd.DatetimeTZDtype)


def _levels(series: pd.Series, labels: Mapping[Any, str], job: Job) -> dict[str, str]:
    """Each code's label, or nothing for a scale of which only some points have one."""
    named = {label_of(code): tidy(label) for code, label in labels.items() if label.strip()}
    codes = levels_of(series)[1]
    used = {code: named[code] for code in codes if code in named}
    if len(used) == len(codes) or kind_of(series) == "category":
        # Codes that share a label stay apart.
        twins = pd.Series(used, dtype="str").duplicated(keep=False)
        return {code: f"{label} ({code})" if twins[code] else label for code, label in used.items()}
    if used:
        examples = listing([f"{code} is {excerpt(label)}" for code, label in used.items()], 3)
        job.findings.add(
            "partly_labelled",
            f'"{series.name}" is read as numbers, because only some of its values have labels: '
            f"{examples}. Declare any code for a missing answer as missing.",
            str(series.name),
        )
    return {}
