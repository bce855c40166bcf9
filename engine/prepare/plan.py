"""What a run would use: the settings checked and filled in, the rows, and the recipe."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Ints
from ..core.errors import StepforwardError
from ..core.notes import Note, Remedy
from ..core.options import check_settings
from ..core.progress import SILENT, Progress
from ..core.settings import Settings
from ..data.table import Table
from .candidates import omission_notes, reasons_to_omit, without
from .encodings import Category
from .recipe import Recipe, learn_recipe
from .rows import RowChoice, choose_rows
from .source import Source
from .steps import prepare
from .target import Target


def positions(used: Bools) -> Ints | None:
    """The rows as a design takes them: None for all, which saves picking."""
    return None if used.all() else np.flatnonzero(used)


@dataclass(frozen=True, eq=False)
class Plan(RowChoice):
    source: Source
    settings: Settings
    recipe: Recipe

    @property
    def frame(self) -> pd.DataFrame:
        return self.source.frame

    @cached_property
    def rows_used(self) -> int:
        return int(np.count_nonzero(self.used))


def plan(table: Table, settings: Settings, progress: Progress = SILENT) -> Plan:
    check_settings(settings)
    prepared = prepare(table, settings.steps, progress)
    source = Source(prepared.frame)
    for name in settings.named_columns():
        source.series(name)
    if not len(source.frame):
        raise StepforwardError(f'"{table.name}" has no rows. Open a table that holds data.')
    settings, omitted = _resolve_candidates(source, settings, progress)
    choice = choose_rows(source, settings, prepared.kept, progress)
    target = Target.learn(source, settings, choice.used)
    event = None if target.levels is None else target.levels[1]
    settings = replace(settings, criterion=settings.criterion_name, event=event)
    recipe = learn_recipe(source, settings, target, positions(choice.used), progress)
    if not choice.keeps_gaps:
        gappy = tuple(name for group in choice.gap_groups for name in group.columns)
        recipe = replace(recipe, complete=gappy)
    for name in settings.force:
        if name not in recipe.encodings:
            recipe.find(name)
    notes = (*omitted, *choice.notes, *_crowded(recipe, int(np.count_nonzero(choice.used))))
    return Plan(
        **vars(replace(choice, notes=notes)), source=source, settings=settings, recipe=recipe
    )


def _resolve_candidates(
    source: Source, settings: Settings, progress: Progress
) -> tuple[Settings, list[Note]]:
    """Forced columns are candidates even when they are not named as such."""
    candidates, frame, omitted = settings.candidates, source.frame, dict[str, str]()
    if candidates is None:
        omitted = reasons_to_omit(source, settings, progress, settings.force)
        candidates = without(frame, settings.target, omitted)
    forced = [name for name in settings.force if name in frame.columns]
    candidates = tuple(dict.fromkeys((*candidates, *forced)))
    if settings.target in candidates:
        raise StepforwardError(
            f'"{settings.target}" is the target, so it cannot also be a candidate. Leave it out.'
        )
    notes = omission_notes(omitted)
    if not candidates:
        why = "".join(f" {note.text}" for note in notes)
        raise StepforwardError(f"There are no candidates. Tick at least one column to try.{why}")
    return replace(settings, candidates=candidates), notes


def _crowded(recipe: Recipe, rows: int) -> list[Note]:
    return [
        Note(
            "many_levels",
            f'"{name}" has {len(encoding.levels):,} different values in {rows:,} rows, so it '
            "would fit noise. Untick it, or group its rare values.",
            (name,),
            caution=True,
            remedies=(Remedy(f'Leave out "{name}"', untick=(name,)),),
        )
        for name, encoding in recipe.encodings.items()
        if isinstance(encoding, Category) and len(encoding.levels) > max(rows / 3, 12)
    ]
