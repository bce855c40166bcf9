"""Finds candidates that could take the place of a variable that matters."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import NO_INTS
from ..core.progress import Progress
from ..models.problem import Problem, with_terms
from ..search.moves import open_moves

_RECOVERS = 0.8  # a stand-in wins back this share of what the model loses without the variable
_MOST_CHECKED, _MOST_EACH = 12, 3


def stand_ins(problem: Problem, core: Sequence[int], progress: Progress) -> list[tuple[str, str]]:
    """`core` holds the terms that beat chance. A stand-in replaces one, but adds little to it."""
    recipe, size, pairs = problem.recipe, len(problem.recipe.terms), list[tuple[str, str]]()
    needed = (each for term in core for each in (*recipe.terms[term].parents, term))
    model = with_terms(problem.scorer, dict.fromkeys([*recipe.forced, *needed]))
    may_enter, may_leave = open_moves(problem, np.isin(np.arange(size), model.terms))
    others = np.flatnonzero(may_enter & np.array([not term.parents for term in recipe.terms]))
    if not len(others) or not core:
        return pairs
    beside = model.trial(others, NO_INTS)
    for term in [term for term in core if may_leave[term]][:_MOST_CHECKED]:
        progress.check()
        smaller = model.move(term)
        loss = smaller.deviance - model.deviance
        rivals = others[model.deviance - beside.deviances <= (1 - _RECOVERS) * loss]
        if loss <= 0 or not len(rivals):
            continue
        gains = smaller.deviance - smaller.trial(rivals, NO_INTS).deviances
        for place in np.argsort(-gains, kind="stable")[:_MOST_EACH]:
            if gains[place] >= _RECOVERS * loss:
                pairs.append((recipe.terms[term].name, recipe.terms[rivals[place]].name))
    return pairs
