"""The design matrix, held as descriptions of its columns and written out a block at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats, Ints
from ..core.progress import Progress

Rows = slice | Ints
UNSEEN = -2  # the code of a level that the rows learnt from did not have
_BLOCK_CELLS = 1_700_000  # a block this size stays in the processor's cache
_BLOCK_WORK = 3_000_000_000


@dataclass(frozen=True, eq=False)
class Centred:
    """A number less its centre. A gap sits at the centre."""

    values: NDArray[Any]
    centre: float
    has_gaps: bool = False

    def write(self, rows: Rows, out: Floats) -> None:
        np.subtract(self.values[rows], self.centre, out=out, dtype=np.float64)
        if self.has_gaps:
            out[~np.isfinite(out)] = 0.0


@dataclass(frozen=True, eq=False)
class Indicator:
    """1 where `codes` is `code`. An unseen level gets `share`, and so the term's average effect."""

    codes: NDArray[Any]
    code: int
    share: float = 0.0

    def write(self, rows: Rows, out: Floats) -> None:
        codes = self.codes[rows]
        np.equal(codes, self.code, out=out, casting="unsafe")
        if self.share:
            out[codes == UNSEEN] = self.share


@dataclass(frozen=True, eq=False)
class Product:
    first: "Values"
    second: "Values"

    def write(self, rows: Rows, out: Floats) -> None:
        other = np.empty_like(out)
        self.first.write(rows, out)
        self.second.write(rows, other)
        out *= other


Values = Centred | Indicator | Product


@dataclass(frozen=True, eq=False)
class Design:
    """`columns` span the whole table and `rows` picks from them; the other arrays are picked."""

    columns: Sequence[Values]
    rows: Ints | None
    y: Floats
    weights: Floats | None = None

    @property
    def size(self) -> int:
        return len(self.y)

    def take(self, places: Ints) -> "Design":
        """Some of this design's rows."""
        rows = places if self.rows is None else self.rows[places]
        weights = None if self.weights is None else self.weights[places]
        return Design(self.columns, rows, self.y[places], weights)

    def only(self, columns: Ints) -> "Design":
        return replace(self, columns=[self.columns[column] for column in columns.tolist()])

    def table_rows(self, places: slice) -> Rows:
        return places if self.rows is None else self.rows[places]

    def write(self, places: slice, out: Floats) -> None:
        """Write each column into a row of `out`."""
        rows = self.table_rows(places)
        for column, line in zip(self.columns, out, strict=True):
            column.write(rows, line)

    def spans(self, outputs: int = 0) -> list[slice]:
        """The rows in equal stretches that suit a block; an even number, to share among cores."""
        width = max(len(self.columns), outputs) + 2
        # A block's products must not take so long that Stop has to wait.
        most = min(max(_BLOCK_CELLS // width, min(2560, _BLOCK_WORK // width**2), 256), 32_768)
        pieces = -(-self.size // most)
        step = -(-self.size // max(pieces + pieces % 2 * (pieces > 1), 1)) or 1
        return [slice(low, min(low + step, self.size)) for low in range(0, self.size, step)]

    def blocks(
        self, progress: Progress, spans: Sequence[slice] | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        """Each block has a row of ones, then a row for each column. Its memory is used again."""
        spans = spans or self.spans()
        buffer = np.empty((len(self.columns) + 1, spans[0].stop - spans[0].start if spans else 0))
        for span in spans:
            progress.check()
            block = buffer[:, : span.stop - span.start]
            block[0] = 1.0
            self.write(span, block[1:])
            yield span, block

    def dense(self) -> Floats:
        """One block of all the rows."""
        block = np.ones((len(self.columns) + 1, self.size))
        self.write(slice(0, self.size), block[1:])
        return block


def joined(parts: Sequence[Design]) -> Design:
    """The rows of several designs that were taken from the same one."""
    rows = np.concatenate([part.rows for part in parts if part.rows is not None])
    weights = [part.weights for part in parts if part.weights is not None]
    y = np.concatenate([part.y for part in parts])
    return Design(parts[0].columns, rows, y, np.concatenate(weights) if weights else None)
