"""A group of moves as orthonormal directions gained or lost, for scorers that need the rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arrays import NO_INTS, Floats, Ints
from .span import Span

# Moves are taken together while they bring at most about this many columns.
_GROUP = 32


@dataclass(frozen=True, eq=False)
class Directions:
    """Coordinates are along the model's axes and then along those that each addition brings."""

    places: slice  # of these moves among all that were asked for
    columns: Ints  # the design columns involved
    axes: Floats  # a column for each coordinate: the intercept and coefficients that give that axis
    known: int  # how many of the axes are the model's
    response: Floats  # the coordinates of y
    turns: Floats  # a row for each direction gained or lost, in coordinates
    moves: Floats  # moves by turns: 1 for gained, -1 for lost, 0 for another move's

    def fits(self) -> Floats:
        """The coordinates of the least-squares fit after each move, a row for each."""
        fits = (self.moves * (self.turns @ self.response)) @ self.turns
        fits[:, : self.known] += self.response[: self.known]
        return np.asarray(fits)


def directions(span: Span, add: Ints, remove: Ints, shares: int = 1) -> Iterator[Directions]:
    """Groups of moves in the order given, additions first; a multiple of `shares` of each kind."""
    done = 0
    for terms, build in ((add, _additions), (remove, _removals)):
        if not len(terms):
            continue
        widths = span.bounds[terms + 1] - span.bounds[terms]
        total = int(widths.sum()) + 1
        count = -(-total // (_GROUP * shares)) * shares
        labels = (widths.cumsum() - widths // 2) * count // total
        for group in np.split(terms, np.flatnonzero(np.diff(labels)) + 1):
            yield build(span, group, slice(done, done + len(group)))
            done += len(group)


def own_axes(span: Span) -> Directions:
    """The model's axes, with no move."""
    return _removals(span, NO_INTS, slice(0, 0))


def _membership(ranks: list[int]) -> Floats:
    return np.repeat(np.eye(len(ranks)), ranks, axis=1)


def _additions(span: Span, terms: Ints, places: slice) -> Directions:
    projection, known = span.projection, len(span.projection.basis)
    novelties = [projection.novelty(*span.extent(term)) for term in terms.tolist()]
    ranks = [len(novelty.columns) for novelty in novelties]
    new = np.concatenate([novelty.columns for novelty in novelties])
    size = known + len(new)
    axes, low = np.zeros((size, size)), known
    for novelty, rank in zip(novelties, ranks, strict=True):
        axes[low : low + rank, low : low + rank] = novelty.whiten(np.eye(rank)).T
        low += rank
    whitening = axes[known:, known:]
    axes[:known, :known] = projection.inverse
    axes[:known, known:] = -projection.inverse @ (projection.coordinates[:, new] @ whitening)
    response = np.append(projection.coordinates[:, -1], projection.products[new] @ whitening)
    columns = np.concatenate([projection.basis, new])
    reduced = projection.reduced
    return Directions(
        places,
        columns,
        reduced.unscale(columns, axes),
        known,
        response * reduced.scales[-1],
        np.eye(size)[known:],
        _membership(ranks),
    )


def _removals(span: Span, terms: Ints, places: slice) -> Directions:
    projection = span.projection
    reduced, known = projection.reduced, len(projection.basis)
    lost = [span.axes_of(term) for term in terms.tolist()]
    return Directions(
        places,
        projection.basis,
        reduced.unscale(projection.basis, projection.inverse),
        known,
        projection.coordinates[:, -1] * reduced.scales[-1],
        np.vstack([np.empty((0, known)), *lost]),
        -_membership([len(axes) for axes in lost]),
    )
