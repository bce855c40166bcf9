"""The record of one iteration."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..core.arrays import Floats, Ints

Action = Literal["start", "add", "remove", "stop"]
# Why a search ended.
Ending = Literal[
    "no_gain",
    "exhausted",
    "no_score",
    "perfect_fit",
    "max_terms",
    "min_gain",
    "paused",
    "stopped",
    "proven",
    "unproven",
]


@dataclass(frozen=True, eq=False)
class Iteration:
    """Terms are positions in the recipe; `Run` has the methods that give names and scores.

    A loss is a score turned so that smaller is better and no digits are lost: 1 − R², log p.
    """

    number: int
    action: Action
    term: int | None

    # The model after this iteration
    model: Ints  # its terms, in order of entry
    loss: float  # by p-value, that of the move; NaN when there is none
    deviance: float  # the residual sum of squares of a linear model
    size: int  # coefficients, with the intercept
    columns: Ints  # the design columns that have a coefficient
    estimates: Floats  # the intercept, then one for each of `columns`, in the data's own units

    # The moves that were tried: a term of the model before is a removal, any other an addition
    tried: Ints
    losses: Floats  # NaN where a move has no score
    ranks: Ints  # the coefficients that each move adds; negative for a removal
    reasons: Mapping[int, str] = field(default_factory=dict)  # term -> why it cannot move
    ties: tuple[int, ...] = ()  # the terms that scored the same as `term`

    manual: bool = False
    past_stop: bool = False  # taken only to show the whole path
