"""What is added to a run once its search has ended: the final model, and advice on the usual traps.

The work is imported on first use, so that the window does not wait for SciPy when it opens.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..core.notes import Note
from ..core.progress import SILENT, Progress
from ..core.steps import DropRows
from ..data.table import Table
from ..models.threads import one_blas_thread
from ..prepare.candidates import omission_notes, reasons_to_omit
from ..prepare.screen import find_leaks
from ..prepare.source import Source
from ..prepare.steps import prepare
from .inputs import describe_inputs
from .run import Run

if TYPE_CHECKING:
    from ..models.refit import Study


def study_of(table: Table, run: Run, progress: Progress) -> "Study":
    from ..models.refit import Study

    source = Source(prepare(table, run.settings.steps, progress).frame)
    return Study(source, run.recipe, run.settings, np.flatnonzero(run.used))


def _with_notes(run: Run, notes: list[Note]) -> Run:
    return replace(run, notes=tuple(dict.fromkeys((*run.notes, *notes))))


@one_blas_thread()
def add_fit(table: Table, run: Run, progress: Progress = SILENT) -> Run:
    from ..models.final import fit_final

    progress.update(0, "Fitting the final model")
    study, terms = study_of(table, run, progress), run.final.model.tolist()
    fit, diagnostics, notes = fit_final(study, terms, run.final.columns, progress)
    fit = replace(fit, inputs=describe_inputs(study.source, run, fit))
    return _with_notes(replace(run, fit=fit, diagnostics=diagnostics), notes)


@one_blas_thread()
def add_advice(table: Table, run: Run, progress: Progress = SILENT) -> Run:
    from ..trust.traps.outliers import few_rows
    from ..trust.traps.shapes import wrong_shapes
    from ..trust.traps.target import parts_of_target, wrong_scale

    if run.fit is None or run.diagnostics is None:
        return add_advice(table, add_fit(table, run, progress), progress)
    progress.update(0, "Looking for the usual traps")
    study, quiet = study_of(table, run, progress), progress.quiet()
    terms, explained = run.final.model.tolist(), run.explained_at(run.final.number)
    leaks = list(find_leaks(study.source, run.recipe, run.used, quiet))
    leading = [run.recipe.find(name) for name in run.selected]
    notes = leaks or parts_of_target(study, leading, explained, quiet)
    if not any(note.code == "perfect_fit" for note in run.notes):
        outliers = few_rows(study, terms, run.fit, run.diagnostics, quiet)
        scale = wrong_scale(study, run.diagnostics, explained)
        # A skewed target always has a next few far rows, so leaving them out is offered only once.
        trimmed = any(isinstance(step, DropRows) for step in run.settings.steps)
        skewed = any(note.code == "skewed" for note in scale)
        notes += scale if trimmed and skewed else outliers + scale
        # A few far rows make any column that marks them look like a better shape.
        notes += [] if outliers else wrong_shapes(study, run.fit, quiet)
    # A run whose candidates were named has not yet said why other columns would not do.
    omitted = reasons_to_omit(study.source, run.settings, quiet, run.recipe.encodings)
    return _with_notes(run, omission_notes(omitted) + notes)
