"""The main job: from a table and settings to a run."""

import time
from collections.abc import Iterator
from dataclasses import replace

from ..core.errors import Cancelled
from ..core.notes import Note, still_open
from ..core.options import check_settings
from ..core.progress import SILENT, Progress
from ..core.settings import Settings
from ..data.table import Table
from ..models.threads import one_blas_thread
from ..prepare.plan import plan, positions
from .run import Run


def search(table: Table, settings: Settings, progress: Progress = SILENT) -> Iterator[Run]:
    """The run at its start and after each iteration; the last one is finished.

    Once the search is under way, stopping it finishes the run with the iterations so far.
    """
    with one_blas_thread():
        yield from _search(table, settings, progress)


def _search(table: Table, settings: Settings, progress: Progress) -> Iterator[Run]:
    # The scorers need SciPy, which the window should not wait for when it opens.
    from ..models.problem import check_criterion, holdout_level, set_up
    from ..search.drivers import states
    from .endings import other_stops, search_notes, stop_reason

    check_settings(settings)
    check_criterion(settings)
    began = time.perf_counter()
    progress.update(0, "Preparing the columns")
    planned = plan(table, settings, progress)
    settings, notes = _for_method(planned.settings)
    recipe, source = planned.recipe, planned.source
    progress.check()
    design = recipe.design(source, positions(planned.used))
    progress.check()
    share = 0.5 if settings.model == "linear" and settings.method != "best" else 0.05
    problem = set_up(source, recipe, settings, design, progress.part(0, share))
    if problem.criterion.error == "holdout" and (column := settings.holdout_column):
        text = f'The holdout is the rows where "{column}" is "{holdout_level(source, column)}".'
        notes.append(Note("holdout", text, (column,)))

    ready = time.perf_counter()
    progress, run, perfect = progress.part(share, 1), None, set[int]()
    try:
        for state in states(problem, progress):
            iteration, ending = state.iteration, state.ending
            if state.model.perfect:
                perfect.add(iteration.number)
            if run is None:
                known = (*still_open(table.notes, settings.steps), *planned.notes, *notes)
                null = problem.common.null_deviance
                run = Run(settings, table.name, recipe, planned.used, null, iteration, notes=known)
            elif iteration.number > len(run.iterations):
                run = replace(run, iterations=(*run.iterations, iteration))
            if ending is None or iteration.past_stop:
                yield run
                done = iteration.number / (len(recipe.terms) + iteration.number + 1)
                progress.update(done, f"Iteration {iteration.number + 1}")
    except Cancelled:
        if run is None:
            raise
        ending = ending or "stopped"
    assert run is not None
    run = replace(run, ending=ending)
    yield replace(
        run,
        seconds=(ready - began, time.perf_counter() - ready),
        stop_reason=stop_reason(run),
        other_stops=other_stops(run, problem),
        notes=(*run.notes, *search_notes(run, run.final.number in perfect)),
    )


def finished(table: Table, settings: Settings, progress: Progress = SILENT) -> Run:
    for run in search(table, settings, progress):  # noqa: B007 - only the last one counts
        pass
    return run


def _for_method(settings: Settings) -> tuple[Settings, list[Note]]:
    """Best subset has no path, so the settings that shape one do not apply to it."""
    if settings.method != "best":
        return settings, []
    pathless = replace(
        settings, min_gain=0.0, full_path=False, final_iteration=None, moves=(), pause=False
    )
    text = "Best subset has no path, so steps by hand and rules for where to stop were not used."
    return pathless, [Note("no_path", text)] if pathless != settings else []
