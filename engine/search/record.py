"""Turns a model and the moves tried into the frozen record of an iteration."""

import numpy as np

from ..core.arrays import NO_FLOATS, NO_INTS
from ..core.text import quoted
from ..models.problem import Problem
from ..models.scorer import Scorer
from .iteration import Action, Iteration
from .moves import Scored

_MOST_TRACED = 200  # finding a redundant term's twins takes a solve, so only so many are named


class Recorder:
    """Repeats of a search on folds and subsamples have no use for words or the data's own units."""

    def __init__(self, problem: Problem, in_full: bool) -> None:
        self._problem, self._in_full = problem, in_full
        self._redundant: dict[int, str] = {}

    def record(
        self,
        number: int,
        action: Action,
        term: int | None,
        before: Scorer,
        after: Scorer,
        loss: float,
        scored: Scored,
        *,
        ties: tuple[int, ...] = (),
        manual: bool = False,
        past_stop: bool = False,
    ) -> Iteration:
        columns, estimates, reasons = NO_INTS, NO_FLOATS, {}
        if self._in_full:
            columns, estimates = self._problem.recipe.in_own_units(*after.parameters())
            for place in np.flatnonzero(np.isnan(scored.losses)).tolist():
                reasons[int(scored.terms[place])] = self.reason(before, scored, place)
            if action == "remove":
                self._redundant.clear()
        return Iteration(
            number,
            action,
            term,
            np.array(after.terms, dtype=np.intp),
            loss,
            after.deviance,
            after.size,
            columns,
            estimates,
            scored.terms,
            scored.losses,
            scored.ranks,
            reasons,
            ties,
            manual,
            past_stop,
        )

    def reason(self, model: Scorer, scored: Scored, place: int) -> str:
        term, rank, problem = int(scored.terms[place]), scored.ranks[place], self._problem
        if rank == 0:
            if place >= scored.additions:
                return "the other terms hold the same information"
            if term not in self._redundant:
                if len(self._redundant) >= _MOST_TRACED:
                    return "same information as the terms in the model"
                self._redundant[term] = redundancy(problem, model, term)
            return self._redundant[term]
        if model.size + rank >= problem.common.rows:
            return "too few rows for its coefficients"
        if model.perfect and rank > 0:
            return "the fit is already perfect"
        if problem.criterion.error == "press":
            return "it fits some row by itself, so the other rows cannot predict that row"
        if problem.criterion.name == "aicc":
            return "too few rows for AICc"
        return "its fit did not converge"


def redundancy(problem: Problem, model: Scorer, term: int) -> str:
    twins = [problem.recipe.terms[twin].name for twin in model.twins(term)]
    return f"same information as {quoted(twins, 4)}" if twins else "constant in the rows used"
