"""The trust figures of a run, as plain data."""

from dataclasses import dataclass
from typing import Any

from ..core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Unseen:
    """The whole selection repeated inside folds, scored on the rows that each fold held out."""

    measure: str  # "R²", "AUC" or "share of deviance explained"
    score: float
    fitted: float  # the same measure on the rows that the model was fitted to
    scheme: str  # such as '10 folds that keep each "store" together'
    by_iteration: Floats  # the score had every fold stopped after 0, 1, 2, … iterations


@dataclass(frozen=True)
class Shortest:
    """A shorter model on the path that does about as well on unseen rows."""

    iteration: int
    terms: int
    score: float


@dataclass(frozen=True)
class Chance:
    """The score that the best candidate would reach one time in twenty if none mattered."""

    iteration: int
    term: str | None  # the term that entered; None where the search stopped
    loss: float  # `Run.criterion.score` turns it into a score
    beaten: bool


@dataclass(frozen=True)
class Stability:
    """How a term fared when the selection was repeated on half the rows."""

    term: str
    inclusion: float
    best_rank: int  # the middle 90% of its places in the ranking
    worst_rank: int


@dataclass(frozen=True, eq=False)
class Assessment:
    verdict: str
    unseen: Unseen | None = None
    in_time_order: Unseen | None = None  # given too when the table has a date
    shortest: Shortest | None = None
    chance: tuple[Chance, ...] = ()
    # For backward and best subset, whose iterations are not entries, the line judges the selected
    # terms entered best first. `chance` is then empty and only these two are set.
    beats_chance: tuple[str, ...] = ()
    within_chance: tuple[str, ...] = ()
    cut_at: int | None = None  # the iteration just before the first that does not beat chance
    stability: tuple[Stability, ...] = ()
    stand_ins: tuple[tuple[str, str], ...] = ()
    unavailable: tuple[str, ...] = ()  # a sentence for each figure that cannot be had

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "out_of_sample": self.unseen and self.unseen.score,
            "out_of_sample_in_time_order": self.in_time_order and self.in_time_order.score,
            "shortest_iteration": self.shortest and self.shortest.iteration,
            "beats_chance": list(self.beats_chance),
            "inclusion": {each.term: each.inclusion for each in self.stability},
            "rank_range": {each.term: [each.best_rank, each.worst_rank] for each in self.stability},
            "stand_ins": [list(pair) for pair in self.stand_ins],
            "unavailable": list(self.unavailable),
        }
