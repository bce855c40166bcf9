"""Parses the body of a text file in blocks, on several threads that do not hold the GIL."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..core.arrays import Floats
from ..core.errors import StepforwardError
from ..core.progress import Progress
from .cells import Cells, Text, matches
from .dialect import Dialect
from .findings import file_rows
from .grid import result_of

S = TypeVar("S")
T = TypeVar("T")

NUMBER, MOMENT = pa.float64(), pa.timestamp("us")
LEVELS, WORDS = pa.dictionary(pa.int32(), pa.string()), pa.large_string()
BLOCK = 1 << 20
# Less than this is not worth a thread.
_SMALL, _MANY_ROWS = 1 << 18, 20_000
_THREADS = min(os.cpu_count() or 1, 8)


def _in_order(
    work: Callable[[S], T], items: Iterable[S], progress: Progress, threaded: bool
) -> Iterator[T]:
    """Like `map`, but with few items in hand at once, and Stop is answered meanwhile."""
    pool = ThreadPoolExecutor(_THREADS)
    waiting: deque[Future[T]] = deque()
    try:
        for item in items:
            progress.check()
            if not threaded:
                yield work(item)
                continue
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * _THREADS:
                yield result_of(waiting.popleft(), progress.quiet())
        while waiting:
            yield result_of(waiting.popleft(), progress.quiet())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _join(pieces: Sequence[pa.Array]) -> Cells:
    cells = pa.chunked_array(pieces)
    return np.asarray(cells.to_numpy()) if cells.type == MOMENT else Text.of(cells)


def _has_spaced_quote(block: bytes, separator: str) -> bool:
    data = np.frombuffer(block, np.uint8)
    # NumPy clears most blocks far sooner than a search would, and without the GIL.
    if separator == " " or not ((data[:-1] == ord(" ")) & (data[1:] == ord('"'))).any():
        return False
    return re.search(b"(?:^|[\r\n]|" + re.escape(separator.encode()) + b') +"', block) is not None


@dataclass(frozen=True, eq=False)
class _Parsed:
    size: int  # bytes
    rows: int = 0
    numbers: Floats | None = None  # a line for each column of numbers
    others: Sequence[pa.Array] = ()
    ragged: dict[int, int] = field(default_factory=dict)
    unfit: frozenset[int] = frozenset()  # columns that are not of the type expected
    unclosed: int | None = None


@dataclass(frozen=True)
class Parser:
    """`types` are guesses from the first rows. A column that breaks its guess is read as text."""

    dialect: Dialect
    types: tuple[pa.DataType, ...]
    decimal: str
    markers: tuple[str, ...]
    seen: frozenset[str]  # the markers that the first rows hold
    above: int

    def read(
        self, blocks: Iterable[bytes], size: int, progress: Progress
    ) -> "tuple[list[Cells], dict[int, int]] | Parser":
        """The columns and the ragged rows, or else the parser to try again with."""
        numbers = np.empty((len(self._numeric), 0))
        others: list[Sequence[pa.Array]] = []
        ragged, unfit, rows, done = dict[int, int](), set[int](), 0, 0
        for part in _in_order(self._parse, filter(None, blocks), progress, size > _SMALL):
            if part.unclosed is not None:
                raise StepforwardError(
                    f"A quotation mark in {file_rows([self.above + rows + part.unclosed])} is "
                    "never closed, so the rows after it cannot be told apart. Remove or double it."
                )
            done += part.size
            end = rows + part.rows
            unfit |= part.unfit
            if part.numbers is not None and not unfit:
                if end > numbers.shape[1]:
                    # Room for the rows that the rest of the file promises; pages never written
                    # to cost nothing.
                    room = np.empty((len(numbers), int(end * max(size / done, 1) * 1.25)))
                    room[:, :rows] = numbers[:, :rows]
                    numbers = room
                numbers[:, rows:end] = part.numbers
                others.append(part.others)
                ragged |= {rows + row: cells for row, cells in part.ragged.items()}
            rows = end
            progress.update(min(done / size, 1), "Reading")
        if unfit:
            types = (LEVELS if at in unfit else kind for at, kind in enumerate(self.types))
            return replace(self, types=tuple(types))

        lines, pieces = iter(numbers[:, :rows]), zip(*others, strict=True)
        joined = _in_order(_join, pieces, progress, threaded=rows > _MANY_ROWS)
        columns = [next(lines if kind == NUMBER else joined) for kind in self.types if rows]
        return columns, ragged

    @cached_property
    def _numeric(self) -> list[int]:
        return [at for at, kind in enumerate(self.types) if kind == NUMBER]

    @cached_property
    def _quick_markers(self) -> list[str]:
        """A marker that starts like a number slows every cell, so it is left to the slower way."""
        quick = (each for each in self.markers if each in self.seen or each[:1] not in "-.")
        return ["", *quick]

    @cached_property
    def _names(self) -> list[str]:
        return list(map(str, range(len(self.types))))

    def _parse(self, raw: bytes) -> _Parsed:
        block = self.dialect.prepare(raw) or b"\n"
        ragged: dict[int, int] = {}
        quoted = b'"' in block
        # Arrow would keep a quotation mark that follows a space as part of the cell.
        spaced = quoted and _has_spaced_quote(block, self.dialect.separator)
        batch = None if spaced else self._by_arrow(block, self.types)
        if batch is None:
            texts = (WORDS,) * len(self.types)
            batch = None if spaced else self._by_arrow(block, texts)
            if batch is None:
                batch, ragged = self._by_python(block.decode())
        if quoted and (row := self._unclosed(block, batch.num_rows)) is not None:
            return _Parsed(len(raw), unclosed=row)

        columns = [self._cast(*pair) for pair in zip(batch.columns, self.types, strict=True)]
        if unfit := frozenset(at for at, column in enumerate(columns) if column is None):
            return _Parsed(len(raw), batch.num_rows, unfit=unfit)
        numbers = np.empty((0, batch.num_rows))
        if self._numeric:
            chosen = [columns[at] for at in self._numeric]
            table = pa.record_batch(chosen, names=self._names[: len(chosen)])
            numbers = table.to_tensor(null_to_nan=True, row_major=False).to_numpy().T
        others = [cells for cells, kind in zip(columns, self.types, strict=True) if kind != NUMBER]
        return _Parsed(len(raw), batch.num_rows, numbers, others, ragged)

    def _by_arrow(self, block: bytes, types: Sequence[pa.DataType]) -> pa.RecordBatch | None:
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(block) + 1, column_names=self._names
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.dialect.separator, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict(zip(self._names, types, strict=True)),
                    null_values=self._quick_markers,
                    decimal_point=self.decimal,
                ),
            )
        except pa.ArrowInvalid:
            return None
        return table.combine_chunks().to_batches()[0]

    def _by_python(self, text: str) -> tuple[pa.RecordBatch, dict[int, int]]:
        """Slower, but it takes rows of any length."""
        width = len(self.types)
        rows, _ = self.dialect.rows(text)
        ragged = {
            at: len(row)
            for at, row in enumerate(rows)
            if len(row) < width or "".join(row[width:]).strip()
        }
        lines = zip_longest([""] * width, *(row[:width] for row in rows), fillvalue="")
        return pa.record_batch([pa.array(line[1:], WORDS) for line in lines], self._names), ragged

    def _unclosed(self, block: bytes, rows: int) -> int | None:
        newline = b"\n" if b"\n" in block else b"\r"
        lines = np.count_nonzero(np.frombuffer(block, np.uint8)[:-1] == ord(newline)) + 1
        if lines == rows:
            return None
        mark = f"\\x{ord(self.dialect.separator):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}\r\n]*)'
        if matches(pa.array([block]), rf"{cell}(?:[{mark}\r\n]{cell})*")[0]:
            return None
        return self.dialect.unclosed_quote(block.decode())

    def _cast(self, cells: pa.Array, kind: pa.DataType) -> pa.Array | None:
        if cells.type == kind:
            return cells
        if kind == LEVELS:
            return cells.cast(pa.string()).dictionary_encode()
        cells = pc.utf8_trim_whitespace(cells)
        cells = pc.if_else(pc.is_in(cells, pa.array(["", *self.markers], WORDS)), None, cells)
        if kind == NUMBER and self.decimal == ",":
            # A point would be a thousands mark here, and must not pass.
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "x"), ",", ".")
        try:
            return cells.cast(kind)
        except pa.ArrowInvalid:
            return None
