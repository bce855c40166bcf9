"""Sets up the scorer and the criterion for some rows of a table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce as fold
from typing import TypeVar

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.errors import StepforwardError
from ..core.folds import Split, deal, each_held_out, generator, share_held_out
from ..core.progress import Progress
from ..core.settings import Settings
from ..core.text import quoted
from ..prepare.design import Design
from ..prepare.recipe import Recipe
from ..prepare.source import Source
from .criteria import CRITERIA, Criterion, Yardstick, why_not
from .families import FAMILIES
from .glm import GlmScorer
from .heldout import HeldOutScorer, Judge
from .linear import LinearScorer
from .press import PressScorer
from .reduction import Reduced, reduce
from .scorer import Fitter, Scorer

S = TypeVar("S", bound=Scorer)

_HELD = ("holdout", "validation", "valid", "validate", "test", "1", "true", "yes", "y")


@dataclass(frozen=True, eq=False)
class Problem:
    """All that a search needs. `scorer` is the model with the intercept alone."""

    settings: Settings
    recipe: Recipe
    scorer: Scorer
    common: Yardstick

    @property
    def criterion(self) -> Criterion:
        return CRITERIA[self.settings.criterion_name]


def check_criterion(settings: Settings) -> None:
    name = settings.criterion_name
    if name not in CRITERIA:
        raise StepforwardError(f'criterion is "{name}"; the choices are {quoted(CRITERIA, 20)}.')
    if reason := why_not(name, settings.model, settings.method):
        raise StepforwardError(f"{reason} Choose another criterion, model or method.")


def with_terms(scorer: S, terms: Iterable[int]) -> S:
    return fold(lambda model, term: model.move(term), terms, scorer)  # type: ignore[arg-type,return-value]


def fitter(
    structure: LinearScorer, design: Design, settings: Settings, progress: Progress
) -> Fitter:
    if settings.model == "linear":
        return structure
    return GlmScorer.start(structure, design, FAMILIES[settings.model], progress.quiet())


def set_up(
    source: Source,
    recipe: Recipe,
    settings: Settings,
    design: Design,
    progress: Progress,
    reduced: Reduced | None = None,
) -> Problem:
    structure = LinearScorer.start(reduced or reduce(design, progress), recipe)
    progress.check()
    plain = fitter(structure, design, settings, progress)
    criterion, family = CRITERIA[settings.criterion_name], FAMILIES[settings.model]
    offset = family.offset(design.y, design.weights)
    common = Yardstick(design.size, plain.deviance, settings.model == "linear", offset)
    if criterion.name == "cp" or settings.method in ("backward", "best"):
        full = _full_model(structure, recipe, settings, design.size, progress)
        common = replace(common, full_variance=full.deviance / (design.size - full.size))
    scorer: Scorer = plain
    if criterion.error == "press":
        scorer = PressScorer(structure, design, progress.quiet())
    elif criterion.error is not None:
        models, judges, quiet = list[Fitter](), list[Judge](), progress.quiet()
        rows = np.arange(design.size) if design.rows is None else design.rows
        for learning, judging in _splits(source, settings, design, rows):
            whole = recipe.relearn(source, rows[learning]).design(source, design.rows)
            part = whole.take(learning)
            start = LinearScorer.start(reduce(part, quiet), recipe)
            models.append(fitter(start, part, settings, quiet))
            judges.append(Judge.of(whole.take(judging), family, quiet))
        floor = structure.reduced.perfect / structure.reduced.weight if common.linear else 1e-8
        scorer = HeldOutScorer(plain, models, judges, criterion.larger_is_better, floor, quiet)
    return Problem(settings, recipe, scorer, common)


def _full_model(
    scorer: LinearScorer, recipe: Recipe, settings: Settings, rows: int, progress: Progress
) -> LinearScorer:
    needs = {"backward": "Backward elimination", "best": "Best subset"}.get(settings.method, "Cp")
    for term in range(len(recipe.terms)):
        progress.check()
        if (scorer := scorer.move(term)).size >= rows:
            raise StepforwardError(
                f"{needs} needs the model with all candidates, and {rows:,} rows are too few for "
                f"its {len(recipe.columns) + 1:,} coefficients. Untick some candidates, or use "
                "forward selection by another criterion."
            )
    if scorer.perfect and settings.criterion_name == "cp":
        raise StepforwardError(
            "The candidates fit the target perfectly, so Cp has no error to compare with. "
            "Choose another criterion, or leave out the parts of the target."
        )
    return scorer


def _splits(source: Source, settings: Settings, design: Design, rows: Ints) -> list[Split]:
    criterion, random = CRITERIA[settings.criterion_name], generator(settings.seed, "criterion")
    strata = design.y if settings.model == "logistic" else None
    if criterion.error == "cv":
        rarer = design.size if strata is None else int(min(strata.sum(), (1 - strata).sum()))
        most = rarer if criterion.larger_is_better else design.size
        if settings.folds > most:
            what = "rows of the rarer value" if most < design.size else "rows"
            raise StepforwardError(
                f"{settings.folds} folds need as many {what}, and there are {most:,}. "
                "Use fewer folds, or another criterion."
            )
        return each_held_out(deal(design.size, settings.folds, random, strata))
    if settings.holdout_column is None:
        learning, judging = share_held_out(design.size, settings.holdout_share, random, strata)
    else:
        held = _marked(source, settings.holdout_column, rows)
        learning, judging = np.flatnonzero(~held), np.flatnonzero(held)
    if len(learning) < 2 or not len(judging):
        raise StepforwardError(
            f"The holdout leaves {len(learning):,} rows to fit and {len(judging):,} to judge. "
            "Change its share, or use another criterion."
        )
    if criterion.larger_is_better and np.ptp(design.y[judging]) == 0:
        raise StepforwardError(
            "The holdout rows all have the same target, so they have no AUC. Hold out more rows."
        )
    return [(learning, judging)]


def holdout_level(source: Source, column: str) -> str:
    """The value that marks the holdout: a word such as "test" or "yes", or else the rarer one."""
    found = source.levels(column)
    if len(found.labels) != 2:
        raise StepforwardError(
            f'A holdout column needs two values, and "{column}" has {len(found.labels):,}: '
            f"{quoted(found.labels, 4)}. Choose another column."
        )
    named = [label for label in found.labels if label.casefold() in _HELD]
    rarer = int(np.argmin(np.bincount(found.codes[found.codes >= 0])))
    return named[0] if len(named) == 1 else found.labels[rarer]


def _marked(source: Source, column: str, rows: Ints) -> Bools:
    found = source.levels(column)
    return np.asarray(found.codes[rows] == found.labels.index(holdout_level(source, column)))
