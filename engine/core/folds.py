"""Every random split of the rows, each from its own stream of the one seed."""

from typing import Literal, get_args

import numpy as np

from .arrays import Floats, Ints

Purpose = Literal["criterion", "unseen", "subsamples", "chance", "advice"]
Split = tuple[Ints, Ints]  # the rows that learn and the rows that judge


def generator(seed: int, purpose: Purpose) -> np.random.Generator:
    return np.random.default_rng([seed, get_args(Purpose).index(purpose)])


def _shuffled(size: int, random: np.random.Generator, strata: Floats | None) -> Ints:
    order = random.permutation(size)
    return order if strata is None else order[np.argsort(strata[order], kind="stable")]


def deal(size: int, hands: int, random: np.random.Generator, strata: Floats | None = None) -> Ints:
    """A hand for each row. Dealing in turn gives each hand its share of every stratum."""
    labels = np.empty(size, dtype=np.intp)
    labels[_shuffled(size, random, strata)] = np.arange(size) % hands
    return labels


def deal_groups(groups: Ints, hands: int, random: np.random.Generator) -> Ints:
    """A hand for each row, with the rows of a group kept together."""
    names, members = np.unique(groups, return_inverse=True)
    return deal(len(names), hands, random)[members]


def each_held_out(labels: Ints) -> list[Split]:
    hands = range(int(labels.max()) + 1)
    return [(np.flatnonzero(labels != hand), np.flatnonzero(labels == hand)) for hand in hands]


def share_held_out(
    size: int, share: float, random: np.random.Generator, strata: Floats | None = None
) -> Split:
    held = np.empty(size, dtype=bool)
    held[_shuffled(size, random, strata)] = np.diff(np.round(np.arange(size + 1) * share)) > 0
    return np.flatnonzero(~held), np.flatnonzero(held)


def later_from_earlier(times: Floats) -> list[Split]:
    """Each of the last five tenths in time is judged, from all that came before it."""
    edges = np.unique(np.quantile(times, np.arange(5, 10) / 10, method="higher"))
    period = np.searchsorted(edges, times, side="right")
    splits = [(np.flatnonzero(period < k), np.flatnonzero(period == k)) for k in range(1, 6)]
    return [(earlier, later) for earlier, later in splits if len(earlier) and len(later)]
