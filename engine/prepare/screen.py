"""Finds the candidates that nearly equal the target."""

import numpy as np

from ..core.arrays import Bools
from ..core.notes import Note, Remedy
from ..core.progress import SILENT, Progress
from ..core.text import percent
from .encodings import Category
from .plan import Plan
from .recipe import Recipe
from .source import Source

_SAMPLE = 5_000
_NEARLY_ALL = 0.99
_MOST_NAMED = 5


def leaks(plan: Plan, progress: Progress = SILENT) -> tuple[Note, ...]:
    return find_leaks(plan.source, plan.recipe, plan.used, progress)


def find_leaks(source: Source, recipe: Recipe, used: Bools, progress: Progress) -> tuple[Note, ...]:
    rows = np.flatnonzero(used)
    rows = rows[:: len(rows) // _SAMPLE + 1]
    y = recipe.target.apply(source, rows)
    if len(rows) < 8 or np.ptp(y) == 0:
        return ()
    y = (y - y.mean()) / np.linalg.norm(y - y.mean())
    notes, x = list[Note](), np.empty(len(rows))
    for name, encoding in recipe.encodings.items():
        progress.check()
        if isinstance(encoding, Category):
            if len(encoding.levels) > len(rows) / 4:
                continue
            codes = encoding.codes(source)[rows]
            share = float((np.bincount(codes, y) ** 2 / np.maximum(np.bincount(codes), 1)).sum())
        else:
            encoding.apply(source)[0].write(rows, x)
            x -= x.mean()
            share = float((x @ y) ** 2 / (x @ x or 1.0))
        if share >= _NEARLY_ALL and len(notes) < _MOST_NAMED:
            text = (
                f'"{name}" nearly equals the target: alone it explains {percent(min(share, 1))} of '
                f'"{recipe.target.column}". If it is worked out from the target, leave it out.'
            )
            remedy = Remedy(f'Leave out "{name}"', untick=(name,))
            notes.append(Note("leakage", text, (name,), caution=True, remedies=(remedy,)))
    return tuple(notes)
