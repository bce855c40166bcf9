"""Collects what reading assumed, with one note for all the columns that share a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..core.notes import Note, Remedy
from ..core.text import listing, quoted

# The notes that an option of the import dialog can change.
_ASSUMPTIONS = {
    *("encoding", "sheet", "no_header", "header", "rows_above", "units"),
    *("ambiguous_numbers", "ambiguous_dates"),
}


@dataclass
class Findings:
    _notes: list[Note] = field(default_factory=list)
    _shared: dict[Note, list[str]] = field(default_factory=dict)

    def add(
        self,
        code: str,
        text: str,
        *columns: str,
        caution: bool = False,
        remedy: Remedy | None = None,
    ) -> None:
        self._notes.append(Note(code, text, columns, caution, (remedy,) if remedy else ()))

    def share(self, code: str, clause: str, column: str, caution: bool = False) -> None:
        """`clause` goes on from 'In "a" and "b", '."""
        self._shared.setdefault(Note(code, clause, caution=caution), []).append(column)

    @property
    def notes(self) -> tuple[Note, ...]:
        shared = (
            replace(note, text=f"In {quoted(columns)}, {note.text}", columns=tuple(columns))
            for note, columns in self._shared.items()
        )
        return (*self._notes, *shared)

    @property
    def plain(self) -> bool:
        return not any(note.code in _ASSUMPTIONS for note in (*self._notes, *self._shared))


def excerpt(text: str) -> str:
    """A cell in quotes, on one line and cut short."""
    text = " ".join(text.split())
    return f'"{text[:40]}…"' if len(text) > 41 else f'"{text}"'


def file_rows(rows: Sequence[int]) -> str:
    """ "row 3 of the file", from places counted from 0."""
    numbers = listing([f"{row + 1:,}" for row in rows], 4)
    return f"{'row' if len(rows) == 1 else 'rows'} {numbers} of the file"
