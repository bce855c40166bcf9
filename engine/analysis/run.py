"""Everything that one analysis found, as frozen data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from ..core.arrays import Bools
from ..core.notes import Note
from ..core.settings import Settings
from ..models.criteria import CRITERIA, Criterion
from ..models.fit import Diagnostics, Fit
from ..prepare.recipe import Recipe
from ..search.iteration import Ending, Iteration
from ..search.ranking import final_number, rank_terms
from ..trust.assessment import Assessment


@dataclass(frozen=True)
class Candidate:
    """One move that an iteration tried. Without a score, `score` is NaN and `reason` says why."""

    term: str
    removal: bool
    score: float
    change: float  # NaN by p-value
    loss: float
    chosen: bool
    tied: bool
    reason: str


@dataclass(frozen=True)
class Ranked:
    """A term's place in the ranking.

    A term that entered has the score after its entry. Any other has the score that the final model
    would get if that term moved.
    """

    term: str
    status: Literal["forced", "selected", "out"]
    score: float
    change: float
    iteration: int | None  # where it last entered
    reason: str


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings  # resolved: candidates, criterion and event are filled in
    data_name: str
    recipe: Recipe
    used: Bools  # one entry for each row of the table
    null_deviance: float  # that of the intercept alone
    start: Iteration  # number 0; for best subset, the best model with every move from it
    iterations: tuple[Iteration, ...] = ()
    ending: Ending | None = None  # None while the search goes on
    stop_reason: str = ""
    notes: tuple[Note, ...] = ()  # those of reading the file too
    other_stops: Mapping[str, int] = field(default_factory=dict)  # criterion -> its last iteration
    seconds: tuple[float, float] = (0.0, 0.0)  # spent reading the rows, and searching
    fit: Fit | None = None
    diagnostics: Diagnostics | None = None
    assessment: Assessment | None = None

    @property
    def criterion(self) -> Criterion:
        return CRITERIA[self.settings.criterion_name]

    @cached_property
    def rows_used(self) -> int:
        return int(np.count_nonzero(self.used))

    @property
    def path(self) -> tuple[Iteration, ...]:
        return (self.start, *self.iterations)

    def at(self, number: int) -> Iteration:
        return self.iterations[number - 1] if number else self.start

    @cached_property
    def final(self) -> Iteration:
        """The iteration that made the final model."""
        return self.at(final_number(self.path, self.settings.final_iteration))

    def score_at(self, number: int) -> float:
        return float(self.criterion.score(self.at(number).loss))

    @property
    def score(self) -> float:
        """The final model's score. A p-value belongs to a move, not a model, so that gives NaN."""
        return math.nan if self.criterion.tests_moves else self.score_at(self.final.number)

    def explained_at(self, number: int) -> float:
        """R², or the share of deviance explained."""
        return 1 - self.at(number).deviance / self.null_deviance

    def name(self, term: int) -> str:
        return self.recipe.terms[term].name

    def model_at(self, number: int) -> list[str]:
        return [self.name(term) for term in self.at(number).model]

    @property
    def selected(self) -> list[str]:
        if self.settings.method in ("forward", "stepwise"):
            return self.model_at(self.final.number)
        return [each.term for each in self.ranking if each.status != "out"]

    def candidates_at(self, number: int, most: int | None = None) -> list[Candidate]:
        """The moves that an iteration tried: the chosen one, then the rest, best first."""
        iteration, before = self.at(number), self.at(max(number - 1, 0))
        removal = np.isin(iteration.tried, before.model)
        losses = iteration.losses
        merit = np.where(removal & self.criterion.tests_moves, -losses, losses)
        order = np.lexsort((merit, iteration.tried != iteration.term))[:most]
        scores = self.criterion.score(losses[order])
        changes = self.criterion.change(before.loss, losses[order])
        return [
            Candidate(
                self.name(term),
                bool(removal[place]),
                float(score),
                float(change),
                float(losses[place]),
                chosen=term == iteration.term,
                tied=term in iteration.ties,
                reason=iteration.reasons.get(term, ""),
            )
            for place, term, score, change in zip(
                order, iteration.tried[order].tolist(), scores, changes, strict=True
            )
        ]

    @cached_property
    def ranking(self) -> list[Ranked]:
        """Every term, in order of entry. It is neither importance nor cause."""
        method, by_test = self.settings.method, self.criterion.tests_moves
        places = rank_terms(self.path, self.final.number, self.recipe, method, by_test)
        scores = self.criterion.score(places.losses)
        changes = self.criterion.change(places.before, places.losses)
        forced, size = set(self.recipe.forced), len(self.final.model)
        return [
            Ranked(
                self.name(term),
                "forced" if term in forced else "selected" if place < size else "out",
                float(scores[term]),
                float(changes[term]),
                places.entered.get(term),
                places.reasons.get(term, ""),
            )
            for place, term in enumerate(places.order.tolist())
        ]
