"""The moments of a search that the chance line judges."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import NO_INTS
from ..core.progress import Progress
from ..models.problem import Problem, with_terms
from ..search.iteration import Iteration
from ..search.moves import open_moves
from .chance import Entry


def along_path(problem: Problem, path: Sequence[Iteration], progress: Progress) -> list[Entry]:
    """Each addition of a forward or stepwise search, and its stop."""
    model, entries = with_terms(problem.scorer, path[0].model.tolist()), list[Entry]()
    for iteration in path[1:]:
        progress.check()
        if iteration.action != "remove":
            candidates = iteration.tried[(iteration.ranks > 0) & ~np.isnan(iteration.losses)]
            entries.append(Entry(iteration.number, model, iteration.term, candidates))
        if iteration.term is not None:
            model = model.move(iteration.term)
    return entries


def best_first(problem: Problem, selected: Sequence[int], progress: Progress) -> list[Entry]:
    """The selected terms entered in turn, always the one that gains most for each coefficient."""
    size, model = len(problem.recipe.terms), with_terms(problem.scorer, problem.recipe.forced)
    wanted, entries = np.isin(np.arange(size), selected), list[Entry]()
    while True:
        progress.check()
        may_enter, _ = open_moves(problem, np.isin(np.arange(size), model.terms))
        if not len(waiting := np.flatnonzero(may_enter & wanted)):
            return entries
        trial = model.trial(waiting, NO_INTS)
        gains = np.nan_to_num(model.deviance - trial.deviances) / np.maximum(trial.ranks, 1)
        term = int(waiting[np.argmax(gains)])
        entries.append(Entry(len(entries) + 1, model, term, np.flatnonzero(may_enter)))
        model = model.move(term)
