"""Puts every term in order, from the iterations of a search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.settings import Method
from ..prepare.recipe import Recipe
from .iteration import Iteration


@dataclass(frozen=True, eq=False)
class Places:
    """`order` starts with the final model's terms. The arrays after it are by term."""

    order: Ints
    losses: Floats
    before: Floats  # the loss that each is to be compared with
    entered: dict[int, int]
    reasons: dict[int, str]


def final_number(path: Sequence[Iteration], chosen: int | None) -> int:
    """The iteration that made the final model: the chosen one, or the last move before the stop."""
    moves = [it.number for it in path if it.term is not None]
    if chosen is not None:
        return min(chosen, moves[-1] if moves else 0)
    return max((number for number in moves if not path[number].past_stop), default=0)


def rank_terms(
    path: Sequence[Iteration], final: int, recipe: Recipe, method: Method, by_test: bool
) -> Places:
    """`path` starts with iteration 0, and `final` is the number of the one that made the model."""
    size, model = len(recipe.terms), path[final].model
    inside = np.zeros(size, dtype=bool)
    inside[model] = True
    last = path[min(final + 1, len(path) - 1)]
    losses, before = np.full(size, np.nan), np.full(size, path[max(last.number - 1, 0)].loss)
    losses[last.tried] = last.losses
    reasons, entered, left = dict(last.reasons), dict[int, int](), np.zeros(size)
    for iteration in path[1 : final + 1]:
        term = iteration.term
        if term is None:
            continue
        if iteration.action == "add" and inside[term]:
            entered[term] = iteration.number
        elif iteration.action == "remove" and not inside[term] and term not in last.tried:
            left[term], reasons[term] = iteration.number, f"left in iteration {iteration.number}"
        else:
            continue
        losses[term], before[term] = iteration.loss, path[iteration.number - 1].loss

    selected = model[len(recipe.forced) :]
    if method in ("backward", "best"):
        # A term that cannot be removed, because a product needs it, counts as the dearest.
        costs = np.nan_to_num(losses[selected] * (1 if by_test else -1), nan=-np.inf)
        selected = selected[np.argsort(costs, kind="stable")]
    rest = np.flatnonzero(~inside)
    rest = rest[np.lexsort((losses[rest], -left[rest]))]
    order = np.concatenate([model[: len(recipe.forced)], selected, rest])
    return Places(order, losses, before, entered, reasons)
