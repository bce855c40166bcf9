"""The score on unseen rows: the whole selection is repeated inside each fold."""

import numpy as np

from ..core.arrays import NO_INTS, Floats, Ints
from ..core.errors import StepforwardError
from ..core.folds import Split, deal, deal_groups, each_held_out, generator, later_from_earlier
from ..core.progress import Progress
from ..models.families import area_under_curve
from ..models.problem import set_up
from ..models.refit import Study
from ..prepare.design import Design
from ..prepare.recipe import learn_recipe
from ..prepare.tabulated import predictors
from .assessment import Unseen
from .repeats import repeat

FOLDS = 10


def _target(study: Study) -> Design:
    return study.design(NO_INTS)


def plain_folds(study: Study) -> tuple[list[Split], str]:
    """The folds that the settings ask for, and their description."""
    settings, size = study.settings, len(study.rows)
    random = generator(settings.seed, "unseen")
    if settings.fold_time is not None:
        return time_folds(study, settings.fold_time)
    if (column := settings.fold_group) is not None:
        groups = study.source.levels(column).codes[study.rows]
        if (hands := min(FOLDS, len(np.unique(groups)))) < 2:
            raise StepforwardError(f'"{column}" has only one value, so it cannot form folds.')
        splits = each_held_out(deal_groups(groups, hands, random))
        return splits, f'{hands} folds that keep each "{column}" together'
    strata, hands = None, min(FOLDS, size)
    if settings.model == "logistic":
        strata = _target(study).y
        if (hands := int(min(hands, strata.sum(), size - strata.sum()))) < 2:
            raise StepforwardError("One of the target's values has a single row.")
    return each_held_out(deal(size, hands, random, strata)), f"{hands} folds"


def time_folds(study: Study, column: str) -> tuple[list[Split], str]:
    """Rows without a time take no part. Text, such as 1967q1, is put in alphabetical order."""
    if study.source.kind(column) == "category":
        codes = study.source.levels(column).codes[study.rows]
        times = np.where(codes < 0, np.nan, codes)
    else:
        times = study.source.numbers(column).values[study.rows]
    known = np.flatnonzero(np.isfinite(times))
    splits = later_from_earlier(times[known]) if len(known) else []
    if not splits:
        raise StepforwardError(f'"{column}" has too few different values to order the rows.')
    scheme = f'the later half of the rows by "{column}", predicted from earlier ones'
    return [(known[earlier], known[later]) for earlier, later in splits], scheme


def predictions(study: Study, split: Split, iterations: int, progress: Progress) -> Floats:
    """The linear predictor of the held-out rows after 0 to `iterations`, then of the final model.

    The recipe is learnt again too, so nothing about the held-out rows reaches the model.
    """
    learning, judging = (study.rows[part] for part in split)
    source, settings = study.source, study.settings
    recipe = learn_recipe(source, settings, study.recipe.target, learning, progress)
    problem = set_up(source, recipe, settings, recipe.design(source, learning), progress)
    found = repeat(problem, progress, keep_models=True)
    numbers = [*np.minimum(np.arange(iterations + 1), len(found.path) - 1).tolist(), found.final]
    fits = {number: found.models[number].parameters() for number in set(numbers)}
    used: Ints = np.unique(np.concatenate([columns for columns, _ in fits.values()]))
    parameters = np.zeros((len(numbers), len(used) + 1))
    for row, number in zip(parameters, numbers, strict=True):
        columns, values = fits[number]
        row[np.append(0, np.searchsorted(used, columns) + 1)] = values
    return predictors(recipe.design(source, judging, used), parameters, progress)


def score_unseen(
    study: Study, folds: tuple[list[Split], str], iterations: int, fitted: float, progress: Progress
) -> Unseen:
    """AUC is averaged over the folds. Otherwise their errors are pooled."""
    (splits, scheme), target, family = folds, _target(study), study.family
    parts = []
    for place, split in enumerate(splits):
        progress.update(
            place / len(splits), f"Selecting again in fold {place + 1} of {len(splits)}"
        )
        if np.ptp(target.y[split[0]]) == 0:
            raise StepforwardError("The target is constant in one of the folds.")
        etas, held = predictions(study, split, iterations, progress.quiet()), target.take(split[1])
        if study.settings.model != "logistic":
            parts.append(family.deviance(held.y, etas, held.weights))
        elif np.ptp(held.y) > 0:
            parts.append(np.array([area_under_curve(held.y, eta, held.weights) for eta in etas]))
    judged = target.take(np.concatenate([judging for _, judging in splits]))
    if not parts or np.ptp(judged.y) == 0:
        raise StepforwardError("The target is constant in the held-out rows.")
    if study.settings.model == "logistic":
        scores = np.mean(parts, axis=0)
    else:
        scores = 1 - np.sum(parts, axis=0) / family.null_deviance(judged.y, judged.weights)
    return Unseen(family.measure, float(scores[-1]), fitted, scheme, scores[:-1])
