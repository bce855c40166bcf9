"""The best of all subsets of the terms, by branch and bound.

Removing terms never lowers the RSS. So no model in a branch can beat the branch's own RSS reached
with only the terms that the branch must keep. Ordering the free terms by what their removal costs
gives the largest branches the worst RSS, and most of them are never opened.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import NO_INTS, Ints
from ..core.errors import Cancelled, StepforwardError
from ..core.progress import Progress
from ..models.problem import Problem, with_terms
from ..models.scorer import Scorer
from .iteration import Ending
from .moves import loss_of, open_moves, score_moves
from .record import Recorder
from .stepping import State, first_model, walk


@dataclass
class _Best:
    """The best model so far. A tie goes to fewer coefficients, then to earlier candidates."""

    problem: Problem
    loss: float = math.inf
    key: tuple[int, int, list[int]] = (0, 0, [])
    limit: float = math.inf  # no loss above this can win

    def offer(self, loss: float, size: int, terms: tuple[int, ...]) -> None:
        most, recipe = self.problem.settings.max_terms, self.problem.recipe
        if not loss <= self.limit or (
            most is not None and len(terms) > max(most, len(recipe.forced))
        ):
            return
        if not all(parent in terms for term in terms for parent in recipe.terms[term].parents):
            return
        key = (size, len(terms), sorted(terms))
        tolerance = self.problem.criterion.tolerance(loss, self.problem.common.rows)
        if loss < self.loss - tolerance or key < self.key:
            self.loss, self.key, self.limit = loss, key, loss + tolerance


def best_subset(problem: Problem, progress: Progress, in_full: bool = True) -> State:
    """When stopped, the best model so far."""
    best, recipe = _Best(problem), problem.recipe
    plain = replace(problem.settings, method="stepwise")
    for state in walk(replace(problem, settings=plain), progress, in_full=False):
        best.offer(state.iteration.loss, state.model.size, state.model.terms)
    if math.isinf(best.loss):
        raise StepforwardError(f"There are too few rows for {problem.criterion.phrase}.")
    free = np.setdiff1d(np.arange(len(recipe.terms)), recipe.forced)
    ending: Ending = "proven"
    try:
        _search(
            best, with_terms(first_model(problem, False, progress), free.tolist()), free, progress
        )
    except Cancelled:
        ending = "unproven"

    terms = [*recipe.forced, *(term for term in best.key[2] if term not in recipe.forced)]
    model = with_terms(problem.scorer, terms)
    inside = np.isin(np.arange(len(recipe.terms)), terms)
    may_enter, may_leave = open_moves(problem, inside)
    may_leave[list(recipe.forced)] = False
    scored = score_moves(problem, model, np.flatnonzero(may_enter), np.flatnonzero(may_leave))
    record = Recorder(problem, in_full).record
    iteration = record(0, "start", None, model, model, loss_of(problem, model), scored)
    return replace(state, iteration=iteration, model=model, inside=inside, ending=ending)


def _search(best: _Best, full: Scorer, free: Ints, progress: Progress) -> None:
    problem = best.problem
    loss, common, most = problem.criterion.loss, problem.common, problem.settings.max_terms
    assert loss is not None
    widths = np.diff(problem.recipe.bounds)
    widest = np.concatenate([[0], np.cumsum(np.sort(widths[free])[::-1])])
    best.offer(loss_of(problem, full), full.size, full.terms)
    # Each: a model, the term to take from it, the free terms, its hope and its share of work.
    pending: list[tuple[Scorer, int | None, Ints, float, float]] = [
        (full, None, free, -math.inf, 1)
    ]
    done, nodes = 0.0, 0
    while pending:
        model, term, free, hope, share = pending.pop()
        done += share
        if hope > best.limit or not len(free):
            continue
        nodes += 1
        if nodes % 32 == 1:
            progress.update(done - share, "Ruling out subsets")
        model = model if term is None else model.move(term)
        trial = model.trial(NO_INTS, free)
        order = (-trial.deviances).argsort(kind="stable")
        free, deviances, sizes = (
            free[order],
            trial.deviances[order],
            model.size + trial.ranks[order],
        )
        losses = loss(common, deviances, sizes)
        for place in (losses <= best.limit).nonzero()[0].tolist():
            terms = tuple(each for each in model.terms if each != free[place])
            best.offer(float(losses[place]), int(sizes[place]), terms)
        # Child i lacks term i, keeps the dearer ones, and is free to lose any of the cheaper ones.
        spare = np.arange(len(free) - 1, -1, -1)
        room = np.minimum(widest[spare], widths[free][::-1].cumsum()[::-1] - widths[free])
        hopes = loss(common, deviances, np.maximum(sizes - room, 1))
        if most is not None:
            hopes[len(model.terms) - 1 - spare > most] = math.inf
        children = (hopes[:-1] <= best.limit).nonzero()[0].tolist()
        if children:
            done -= share
            share /= len(children)
            pending += [(model, int(free[i]), free[i + 1 :], hopes[i], share) for i in children]
