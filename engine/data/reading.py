"""Files and pasted text become tables."""

import io
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..core.progress import SILENT, Progress
from .frames import as_table
from .options import MISSING_MARKERS, ReadOptions, Source
from .table import Table


def read_table(
    path: str | Path, options: ReadOptions | None = None, progress: Progress = SILENT
) -> Table:
    frame = pd.read_csv(
        path, keep_default_na=False, na_values=["", *MISSING_MARKERS], float_precision="round_trip"
    )
    for name in frame.select_dtypes("str"):
        frame[name] = frame[name].str.strip()
    return replace(as_table(frame, Path(path).name), source=Source(str(path), "text"))


def read_pasted(
    text: str, options: ReadOptions | None = None, progress: Progress = SILENT
) -> Table:
    frame = pd.read_csv(io.StringIO(text), sep="\t")
    return replace(as_table(frame, "Pasted table"), source=Source(None, "text"))
