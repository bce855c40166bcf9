"""The one set of rows that every model of a run uses, and the account of the others."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools
from ..core.errors import StepforwardError
from ..core.notes import Note
from ..core.progress import Progress
from ..core.settings import Settings
from ..core.text import count, listing, number, percent, quoted
from .encodings import is_category
from .source import Source
from .target import target_gaps

MOST_DROPPED = 0.05
FEWEST_ROWS = 3


@dataclass(frozen=True)
class GapGroup:
    """Candidates that are empty in just the same rows."""

    columns: tuple[str, ...]
    rows: int

    def describe(self) -> str:
        together = " together" if len(self.columns) > 1 else ""
        return f"{quoted(self.columns)}{together} in {self.rows:,}"


@dataclass(frozen=True, eq=False)
class RowChoice:
    used: Bools
    keeps_gaps: bool
    gap_rows: int
    gap_groups: tuple[GapGroup, ...]
    summary: str
    notes: tuple[Note, ...]


def choose_rows(
    source: Source, settings: Settings, kept: Bools | None, progress: Progress
) -> RowChoice:
    total = len(source.frame)
    used, causes, notes = np.ones(total, dtype=bool), list[str](), list[Note]()

    def leave_out(rows: Bools | None, code: str, cause: str, *columns: str) -> None:
        if rows is not None and (size := int(np.count_nonzero(rows & used))):
            used[rows] = False
            causes.append(f"{size:,} {cause}")
            notes.append(Note(code, f"Left out {count(size, 'row')} {cause}.", columns))

    leave_out(None if kept is None else ~kept, "filtered", "by the filters")
    target = settings.target
    leave_out(target_gaps(source, settings), "no_target", f'with no "{target}"', target)
    if (name := settings.weights) is not None:
        weights = source.numbers(name)
        if (negative := used & (weights.values < 0)).any():
            row = int(np.argmax(negative))
            raise StepforwardError(
                f'A weight cannot be negative, and "{name}" is {number(weights.values[row])} in '
                f"row {row + 1:,}. Correct it, or choose another column."
            )
        leave_out(weights.gaps, "no_weight", f'with no weight in "{name}"', name)
        leave_out(weights.values == 0, "zero_weight", f'with a weight of 0 in "{name}"', name)

    groups, gappy = _find_gaps(source, settings, used, progress)
    gap_rows, remaining = int(np.count_nonzero(gappy)), int(np.count_nonzero(used))
    too_many = gap_rows > MOST_DROPPED * remaining
    keeps = settings.missing == "keep" or (settings.missing == "auto" and too_many)
    if gap_rows:
        columns = tuple(name for group in groups for name in group.columns)
        where = "; ".join(group.describe() for group in groups)
        if keeps:
            text = (
                f"Kept {count(gap_rows, 'row')} with gaps ({percent(gap_rows / remaining)}). "
                'A category gets a "(missing)" level; a number gets its mean and a marker.'
            )
        else:
            used[gappy] = False
            causes.append(f"{gap_rows:,} with gaps in {quoted(columns, 3)}")
            text = f"Left out {count(gap_rows, 'row')} with gaps ({percent(gap_rows / remaining)})."
        code = "gaps_kept" if keeps else "gaps_dropped"
        notes.append(Note(code, f"{text} Empty: {where}.", columns))

    size = int(np.count_nonzero(used))
    left_out = f" Left out: {listing(causes)}." if causes else ""
    if size < FEWEST_ROWS:
        raise StepforwardError(
            f"A model needs at least {FEWEST_ROWS} rows, and {size:,} of the table's "
            f"{count(total, 'row')} can be used.{left_out}"
            + (" Keep the rows with gaps." if gap_rows and not keeps else "")
        )
    summary = f"Using {f'{size:,} of' if causes else 'all'} {total:,} rows.{left_out}"
    return RowChoice(used, keeps, gap_rows, groups, summary, tuple(notes))


def _find_gaps(
    source: Source, settings: Settings, used: Bools, progress: Progress
) -> tuple[tuple[GapGroup, ...], Bools]:
    gappy = np.zeros(len(used), dtype=bool)
    patterns: dict[bytes, GapGroup] = {}
    for name in settings.candidates or ():
        progress.check()
        category = is_category(source, name, settings)
        gaps = source.levels(name).gaps if category else source.numbers(name).gaps
        if gaps is not None and (gaps := gaps & used).any():
            gappy |= gaps
            key = np.packbits(gaps).tobytes()
            others = patterns[key].columns if key in patterns else ()
            patterns[key] = GapGroup((*others, name), int(np.count_nonzero(gaps)))
    return tuple(sorted(patterns.values(), key=lambda group: -group.rows)), gappy
