"""Adds the trust figures to a run."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from ..core.errors import StepforwardError
from ..core.progress import SILENT, Progress
from ..data.table import Table
from ..models.threads import one_blas_thread
from ..trust.assessment import Assessment, Shortest, Unseen
from ..trust.verdict import verdict
from .finishing import add_fit, study_of
from .run import Run

if TYPE_CHECKING:
    from ..models.refit import Study

QUICK_SECONDS = 20.0
_ABOUT_AS_WELL = 0.01
_SECONDS_PER_ROW = 1e-6  # for dealing and permuting, however few the columns

T = TypeVar("T")


def estimate_seconds(run: Run) -> float:
    """Roughly how long `add_assessment` would take, from how long the run itself did."""
    from ..trust.stability import SUBSAMPLES, block_count
    from ..trust.unseen import FOLDS

    reading, searching = run.seconds
    shuffling = run.rows_used * _SECONDS_PER_ROW
    if run.settings.by_hand:
        return shuffling + 3 * (reading + searching)
    if run.settings.model != "linear" or run.criterion.error is not None:
        return shuffling + (FOLDS + SUBSAMPLES / 2) * (reading + searching)
    halves = 2 if block_count(run.rows_used, len(run.recipe.columns)) else SUBSAMPLES / 2
    return shuffling + (FOLDS + halves) * reading + (FOLDS + SUBSAMPLES) * searching


@one_blas_thread()
def add_assessment(table: Table, run: Run, progress: Progress = SILENT) -> Run:
    from ..models.problem import set_up
    from ..models.reduction import reduce
    from ..trust.chance import chance_line
    from ..trust.entries import along_path, best_first
    from ..trust.stability import stability
    from ..trust.stand_ins import stand_ins

    if run.fit is None:
        run = add_fit(table, run, progress.quiet())
    study, unavailable = study_of(table, run, progress), list[str]()
    settings, recipe, quiet = run.settings, run.recipe, progress.quiet()

    def attempt(figure: str, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except StepforwardError as error:
            unavailable.append(f"{figure} cannot be had. {error}")
            return None

    progress.update(0, "Drawing the chance line")
    design = study.design()
    reduced = reduce(design, quiet)
    # The chance line needs no folds, but a line in units of Cp needs the full model's variance.
    criterion = "cp" if settings.criterion == "cp" else "aic"
    plain = replace(settings, criterion=criterion, method="forward")
    problem = replace(
        set_up(study.source, recipe, plain, design, quiet, reduced), settings=settings
    )
    on_path = settings.method in ("forward", "stepwise")
    if on_path:
        entries = along_path(problem, run.path, quiet)
    else:
        entries = best_first(problem, run.final.model.tolist(), quiet)
    marks = chance_line(study, problem, design, entries, progress.part(0, 0.1))
    if on_path and run.criterion.error is not None:
        unavailable.append(
            f"The chance line cannot be drawn in units of {run.criterion.phrase}. "
            "Each variable was judged by its gain in AIC."
        )
    judged = [mark for mark in marks if not on_path or mark.iteration <= run.final.number]
    passed = {mark.term for mark in judged if mark.beaten}
    chosen = [name for name in run.selected if recipe.find(name) not in recipe.forced]
    real = [name for name in chosen if name in passed]
    failures = (mark.iteration - 1 for mark in judged if not mark.beaten)
    figures = Assessment(
        "",
        chance=tuple(marks) if on_path else (),
        beats_chance=tuple(real),
        within_chance=tuple(name for name in chosen if name not in passed),
        cut_at=next(failures, None) if on_path else None,
        stand_ins=tuple(stand_ins(problem, [recipe.find(name) for name in real], quiet)),
    )

    if settings.by_hand:
        unavailable.append(
            "The score on unseen rows and the stability cannot be had: they repeat the selection "
            "on other rows, and choices made by hand cannot be repeated."
        )
    else:
        study = _repeatable(study, run)
        figures = _with_unseen(figures, study, run, attempt, progress.part(0.1, 0.3))
        found = attempt(
            "Stability", lambda: stability(study, design, reduced, progress.part(0.3, 1))
        )
        figures = replace(figures, stability=tuple(found or ()))
    figures = replace(figures, unavailable=tuple(unavailable))
    text = verdict(figures, settings.target, chosen, bool(recipe.forced))
    return replace(run, assessment=replace(figures, verdict=text))


def _repeatable(study: "Study", run: Run) -> "Study":
    """A search that was paused or stopped is repeated up to the same iteration."""
    cut = run.final.number if run.ending in ("paused", "stopped") else run.settings.final_iteration
    return replace(
        study, settings=replace(run.settings, moves=(), pause=False, final_iteration=cut)
    )


def _with_unseen(
    figures: Assessment,
    study: "Study",
    run: Run,
    attempt: Callable[[str, Callable[[], Unseen]], Unseen | None],
    progress: Progress,
) -> Assessment:
    from ..trust.unseen import plain_folds, score_unseen, time_folds

    assert run.fit is not None
    fitted = run.fit.statistics.get("auc", run.explained_at(run.final.number))
    moves = sum(iteration.term is not None for iteration in run.iterations)
    kinds = study.source.frame.dtypes
    date = next((str(name) for name, dtype in kinds.items() if dtype.kind == "M"), None)
    unseen, later = (
        attempt(
            "The score on unseen rows",
            lambda: score_unseen(study, plain_folds(study), moves, fitted, progress.part(0, 0.7)),
        ),
        None,
    )
    if date is not None and run.settings.fold_time is None:
        later = attempt(
            "The score in time order",
            lambda: score_unseen(
                study, time_folds(study, date), moves, fitted, progress.part(0.7, 1)
            ),
        )
    return replace(figures, unseen=unseen, in_time_order=later, shortest=_shortest(run, unseen))


def _shortest(run: Run, unseen: Unseen | None) -> Shortest | None:
    if unseen is None:
        return None
    scores = unseen.by_iteration.tolist()
    good = max(unseen.score, *scores) - _ABOUT_AS_WELL
    options = [
        Shortest(number, len(run.at(number).model), score)
        for number, score in enumerate(scores)
        if score >= good and len(run.at(number).model) < len(run.final.model)
    ]
    return min(options, key=lambda option: option.terms, default=None)
