"""A project as one zip of JSON and Parquet. Nothing in it is ever run."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..analysis.run import Run
from ..core.errors import Cancelled, StepforwardError
from ..core.files import atomic_write
from ..core.memory import require_memory
from ..core.notes import Note
from ..core.progress import SILENT, Progress
from ..core.settings import Settings
from ..data.frames import as_table
from ..data.options import Source
from ..data.table import Table

SUFFIX = ".stepforward"
FORMAT_VERSION = 1
_GROUP_CELLS = 2_000_000  # written or read between two looks at Stop
_CHUNK = 1 << 20


@dataclass(frozen=True, eq=False)
class Project:
    """`current` and `compared` are places among `runs`. The target is "" until one is chosen."""

    table: Table
    settings: Settings
    runs: tuple[Run, ...] = ()
    current: int | None = None
    compared: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class _Contents:
    """All of a project but the table's cells."""

    name: str
    notes: tuple[Note, ...]
    labels: Mapping[str, str]
    source: Source | None
    settings: Settings
    runs: tuple[Run, ...]
    current: int | None
    compared: tuple[int, ...]


def save_project(project: Project, path: Path, progress: Progress = SILENT) -> None:
    from .codec import encode

    table = project.table
    progress.update(0, "Saving the results")
    state = (project.settings, project.runs, project.current, project.compared)
    text, pools = encode(_Contents(table.name, table.notes, table.labels, table.source, *state))
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("format.json", json.dumps({"version": FORMAT_VERSION}))
        archive.writestr("project.json", text, zipfile.ZIP_DEFLATED)
        for name, values in pools.items():
            pool = pd.DataFrame({"values": values}, copy=False)
            _write_frame(archive, f"arrays/{name}.parquet", pool, progress.quiet())
        _write_frame(archive, "table.parquet", table.frame, progress)


def _write_frame(
    archive: zipfile.ZipFile, name: str, frame: pd.DataFrame, progress: Progress
) -> None:
    from pyarrow import parquet

    columns = []
    for _, series in frame.items():
        progress.check()
        columns.append(pa.array(series, from_pandas=series.dtype.kind != "f"))
    cells = pa.table(columns, names=list(frame.columns))
    step = max(_GROUP_CELLS // len(columns), 1000)
    texts = [field.name for field in cells.schema if not pa.types.is_floating(field.type)]
    # Floats hardly compress, and trying takes longer than writing them.
    squeezed = dict.fromkeys(texts, "snappy") or "none"
    options = {"use_dictionary": texts, "compression": squeezed, "write_statistics": False}
    with (
        archive.open(name, "w", force_zip64=True) as entry,
        parquet.ParquetWriter(entry, cells.schema, **options) as writer,
    ):
        for low in range(0, len(frame), step):
            progress.update(low / len(frame), "Saving the table")
            writer.write_table(cells.slice(low, step))


def open_project(path: Path, progress: Progress = SILENT) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path, progress)
    except (StepforwardError, Cancelled, MemoryError):
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise StepforwardError(f'Could not open "{path}": {error.strerror}.') from error
    except Exception as error:  # zip, JSON and Parquet readers each have many of their own
        raise StepforwardError(
            f'"{path.name}" is damaged, or is not a Stepforward project. Try an earlier copy.'
        ) from error


def _read(archive: zipfile.ZipFile, path: Path, progress: Progress) -> Project:
    from .codec import decode

    if (version := json.loads(archive.read("format.json"))["version"]) > FORMAT_VERSION:
        raise StepforwardError(
            f'"{path.name}" was saved by a newer Stepforward (format {version}, and this one '
            f"reads up to {FORMAT_VERSION}). Update Stepforward to open it."
        )
    size = sum(entry.file_size for entry in archive.infolist())
    require_memory(3.0 * size, f'Opening "{path.name}"', "Close other programs and try again.")
    pools = {
        Path(name).stem: _read_frame(archive, name, progress.quiet())["values"].to_numpy()
        for name in archive.namelist()
        if name.startswith("arrays/")
    }
    found = decode(json.loads(archive.read("project.json")), pools, _Contents)
    frame = as_table(_read_frame(archive, "table.parquet", progress)).frame
    if any(i not in range(len(found.runs)) for i in {found.current, *found.compared} - {None}):
        raise ValueError("a run that is on show is not there")
    # On another machine the table's own file is not there to be read again.
    source = found.source
    source = source if source and source.path and Path(source.path).is_file() else None
    table = Table(frame, found.name, found.notes, found.labels, source)
    return Project(table, found.settings, found.runs, found.current, found.compared)


def _read_frame(archive: zipfile.ZipFile, name: str, progress: Progress) -> pd.DataFrame:
    """The entry is read from end to end, because only then is its checksum checked."""
    from pyarrow import parquet

    content, size = np.empty(archive.getinfo(name).file_size, dtype=np.uint8), 0
    with archive.open(name) as entry:
        while chunk := entry.read(_CHUNK):
            progress.update(size / len(content) / 2, "Reading the project")
            content[size : size + len(chunk)] = np.frombuffer(chunk, dtype=np.uint8)
            size += len(chunk)
    file = parquet.ParquetFile(pa.BufferReader(pa.py_buffer(content)))
    names, parts = file.schema_arrow.names, []
    step = min(_GROUP_CELLS // (file.metadata.num_rows + 1) + 1, 1000)
    for low in range(0, len(names), step):
        progress.update((1 + low / len(names)) / 2, "Reading the project")
        parts.append(file.read(names[low : low + step]).to_pandas())
    frame: pd.DataFrame = pd.concat(parts, axis=1)
    return frame
