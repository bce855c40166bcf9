"""What the search asks of a model: the fit and the change of rank that each move would give."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from ..core.arrays import Floats, Ints

if TYPE_CHECKING:
    from .linear import LinearScorer


@dataclass(frozen=True, eq=False, slots=True)
class Trial:
    """An entry for each move. `errors` are on unseen rows, where the scorer measures those."""

    deviances: Floats
    ranks: Ints
    errors: Floats | None = None


class Scorer(Protocol):
    """One model. It never changes: a move gives another."""

    @property
    def terms(self) -> tuple[int, ...]: ...

    @property
    def size(self) -> int:
        """The number of coefficients, with the intercept."""

    @property
    def deviance(self) -> float: ...

    @property
    def error(self) -> float: ...

    @property
    def perfect(self) -> bool: ...

    def trial(self, add: Ints, remove: Ints) -> Trial:
        """The additions, then the removals."""

    def move(self, term: int) -> "Scorer":
        """Remove the term if the model has it, and otherwise add it."""

    def parameters(self) -> tuple[Ints, Floats]:
        """The design columns that have a coefficient; the intercept and those coefficients."""

    def twins(self, term: int) -> list[int]:
        """The model's terms that make this one redundant."""


class Fitter(Scorer, Protocol):
    """A scorer that can also give the fitted model of each move, for judging on other rows."""

    def move(self, term: int) -> "Fitter": ...

    def jump(self, structure: "LinearScorer") -> "Fitter":
        """The model with the terms of `structure`, without fitting those on the way."""

    def trial_parameters(self, add: Ints, remove: Ints) -> Iterator[tuple[slice, Ints, Floats]]:
        """For each group of moves: their places, the columns, and a row of parameters each."""
