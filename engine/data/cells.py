"""Columns of cells as every reader hands them over, before their meaning is known."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..core.arrays import Bools, Ints
from .columns import Codes, label_of

ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#ERROR!", "#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#N/D"),
)
_ALWAYS_ENCODED = 50_000
_FEW = 16
_PIECE = 20_000


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


def matches(values: pa.Array, pattern: str) -> Bools:
    """Which values match as a whole."""
    found = pc.match_substring_regex(values, f"^(?:{pattern})$")
    return np.asarray(found.to_numpy(zero_copy_only=False), dtype=bool)


def rewritten(
    values: pa.Array, patterns: Sequence[tuple[str, str]]
) -> tuple[pa.Array, list[tuple[str, str]]]:
    """The values after each replacement in turn, and the replacements that changed any."""
    used = []
    for pattern, replacement in patterns:
        changed = pc.replace_substring_regex(values, pattern, replacement)
        if not changed.equals(values):
            used.append((pattern, replacement))
            values = changed
    return values, used


@dataclass(frozen=True, eq=False)
class Text:
    """Each row's place in `values`, or -1 for an empty cell, so that work is done once a value.

    Values are tidy and all in use, but may repeat.
    """

    codes: Codes
    values: pa.Array

    @staticmethod
    def of(cells: pa.Array | pa.ChunkedArray) -> "Text":
        if isinstance(cells, pa.ChunkedArray):
            cells = cells.combine_chunks()
        if not pa.types.is_dictionary(cells.type) and len(cells) < _ALWAYS_ENCODED:
            cells = cells.dictionary_encode()
        if pa.types.is_dictionary(cells.type):
            places = cells.indices.fill_null(-1) if cells.null_count else cells.indices
            codes, values = places.to_numpy(), cells.dictionary
        else:
            codes, values = np.arange(len(cells)), cells.fill_null("")
        if pc.string_is_ascii(values).false_count:
            # In pieces, since each conversion holds the GIL.
            pieces = (values[at : at + _PIECE] for at in range(0, len(values), _PIECE))
            values = pa.concat_arrays(
                [pa.array(map(tidy, piece.to_pylist()), values.type) for piece in pieces]
            )
        else:
            values = pc.ascii_trim_whitespace(values)
        return Text(codes, values).without(pc.binary_length(values).to_numpy() == 0)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Bools) -> "Text":
        part = Text(self.codes[rows], self.values)
        return part.without(part.counts == 0)

    @cached_property
    def counts(self) -> Ints:
        """The number of rows that hold each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def among(self, words: Collection[str]) -> Bools:
        if len(self.values) <= _FEW:
            return np.array([value in words for value in self.values.to_pylist()], dtype=bool)
        lengths = [len(word.encode()) for word in words]
        found = np.isin(pc.binary_length(self.values).to_numpy(), lengths)
        if found.any():
            listed = pc.is_in(self.values.filter(found), pa.array(words, self.values.type))
            found[found] = listed.to_numpy(zero_copy_only=False)
        return found

    def spread(self, by_value: NDArray[Any], gap: object) -> NDArray[Any]:
        """From an entry for each value to an entry for each row."""
        return np.asarray(np.append(by_value, np.array(gap, dtype=by_value.dtype))[self.codes])

    def without(self, emptied: Bools) -> "Text":
        """The column with these values made gaps."""
        if not emptied.any():
            return self
        places = np.where(emptied, -1, np.cumsum(~emptied) - 1)
        return Text(self.spread(places, -1), self.values.filter(~emptied))

    def some(self, chosen: Bools) -> list[str]:
        return list(dict.fromkeys(self.values.filter(chosen).to_pylist()))

    def sample(self) -> list[str]:
        """A few values from all over the column."""
        step = len(self.values) // 24 + 1
        return list((self.values[::step] if step > 1 else self.values).to_pylist())


# A reader that is sure of a column gives an array of numbers or dates.
Cells = Text | NDArray[Any]


def filled(cells: Cells) -> Bools:
    return cells.codes >= 0 if isinstance(cells, Text) else ~np.isnan(cells)


def cell_at(cells: Cells, row: int) -> str:
    if isinstance(cells, Text):
        return "" if cells.codes[row] < 0 else str(cells.values[cells.codes[row]].as_py())
    value = cells[row]
    if np.isnan(value):
        return ""
    return label_of(pd.Timestamp(value) if cells.dtype.kind == "M" else value)
