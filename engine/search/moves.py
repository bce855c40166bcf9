"""Scores the moves that are open to a model, and picks the best."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import NO_FLOATS, NO_INTS, Bools, Floats, Ints
from ..models.problem import Problem
from ..models.scorer import Scorer


@dataclass(frozen=True, eq=False, slots=True)
class Scored:
    """The additions come first, then the removals. A move without a score has a NaN loss."""

    terms: Ints
    additions: int
    losses: Floats
    ranks: Ints


NOTHING_TRIED = Scored(NO_INTS, 0, NO_FLOATS, NO_INTS)


def open_moves(problem: Problem, inside: Bools) -> tuple[Bools, Bools]:
    """What could enter and leave: a product enters after its parents, and leaves first."""
    may_enter, may_leave = ~inside, inside.copy()
    children, parents = problem.recipe.lineage
    if len(children):
        may_enter[children[~inside[parents]]] = False
        may_leave[parents[inside[children]]] = False
    return may_enter, may_leave


def loss_of(problem: Problem, model: Scorer) -> float:
    criterion = problem.criterion
    if criterion.loss is not None:
        return float(criterion.loss(problem.common, model.deviance, model.size))
    return 1 - model.error if criterion.larger_is_better else model.error


def score_moves(problem: Problem, model: Scorer, add: Ints, remove: Ints) -> Scored:
    if not len(add) + len(remove):
        return NOTHING_TRIED
    criterion, common, trial = problem.criterion, problem.common, model.trial(add, remove)
    sizes = trial.ranks + model.size
    void = (trial.ranks == 0) | (sizes >= common.rows)
    if model.perfect:
        void[: len(add)] = True
    sizes = np.where(void, np.nan, sizes)
    if criterion.loss is not None:
        losses = criterion.loss(common, trial.deviances, sizes)
    elif trial.errors is None:
        losses = common.log_p(model.deviance, model.size, trial.deviances, sizes)
    else:
        losses = 1 - trial.errors if criterion.larger_is_better else trial.errors
    losses[void] = np.nan
    terms = np.concatenate([add, remove]) if len(remove) else add
    return Scored(terms, len(add), losses, trial.ranks)


def best_of(problem: Problem, scored: Scored, merits: Floats) -> Ints:
    """The places of the moves that tie for the lowest merit, the winner first; none if all are NaN.

    The move that leaves fewer coefficients wins a tie, and then the earlier candidate.
    """
    lowest = float(np.fmin.reduce(merits, initial=math.nan))
    if math.isnan(lowest):
        return NO_INTS
    tied = (merits <= lowest + problem.criterion.tolerance(lowest, problem.common.rows)).nonzero()[
        0
    ]
    return tied[np.lexsort((scored.terms[tied], scored.ranks[tied]))] if len(tied) > 1 else tied


def improves(problem: Problem, before: float, after: float) -> bool:
    """A tie with the current model is no improvement. Any score improves on none."""
    return not before - after <= problem.criterion.tolerance(after, problem.common.rows)
