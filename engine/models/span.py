"""A set of terms with its least-squares fit, and what adding or removing any term would do."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import null_space

from ..core.arrays import Floats, Ints
from .projection import Projection

# A subtracted RSS that is this small a share of the current one is measured afresh.
_NEAR_ZERO = 1e-4
# With entries above this, an inverse is rebuilt and not updated.
_UPDATE_LIMIT = 1e4


@dataclass(frozen=True, eq=False)
class _Inverse:
    """Coefficients are `root` @ `response`, and root @ root.T is the inverse of X'X.

    Row j of `root` is the direction that column j alone provides, so removing that column is one
    projection of the other rows: no factorisation.
    """

    columns: Ints
    root: Floats
    response: Floats
    rss: float
    # The model's redundant columns, as mixes of `columns`. They step in when one of those goes.
    spares: Ints
    mixes: Floats
    updatable: bool


class Span:
    """Never changes, but works its parts out only when they are asked for."""

    def __init__(
        self,
        terms: tuple[int, ...],
        bounds: Ints,
        owners: Ints,
        empty: Projection,
        known: Projection | _Inverse | None,
    ) -> None:
        self.terms, self.bounds, self.owners, self._empty = terms, bounds, owners, empty
        self._updated = known if isinstance(known, _Inverse) else None
        if isinstance(known, Projection):
            self.projection = known

    @cached_property
    def projection(self) -> Projection:
        projection = self._empty
        for term in self.terms:
            projection = projection.extended(projection.novelty(*self.extent(term)))
        return projection

    @cached_property
    def _factored(self) -> _Inverse:
        projection = self.projection
        spare = np.zeros(len(self.bounds), dtype=bool)
        spare[list(self.terms)] = True
        spare = spare[self.owners] & (projection.reduced.lengths[:-1] > 0)
        spare[projection.basis] = False
        root, known = projection.inverse, projection.coordinates
        updatable = not spare.any() and np.abs(root).max(initial=0) < _UPDATE_LIMIT
        spares = np.flatnonzero(spare)
        mixes = root @ known[:, spares]
        return _Inverse(
            projection.basis, root, known[:, -1], projection.rss, spares, mixes, bool(updatable)
        )

    @property
    def columns(self) -> Ints:
        return self.projection.basis if self._updated is None else self._updated.columns

    @property
    def rss(self) -> float:
        return (self._updated or self.projection).rss

    def coefficients(self) -> Floats:
        if self._updated is not None:
            return np.asarray(self._updated.root @ self._updated.response)
        return self.projection.coefficients(self.projection.coordinates[:, -1])

    def extent(self, term: int) -> tuple[int, int]:
        return int(self.bounds[term]), int(self.bounds[term + 1])

    def plus(self, term: int) -> "Span":
        grown = self.projection.extended(self.projection.novelty(*self.extent(term)))
        return Span((*self.terms, term), self.bounds, self.owners, self._empty, grown)

    def minus(self, term: int) -> "Span":
        terms = tuple(other for other in self.terms if other != term)
        old, new = self._updated or self._factored, None
        if old.updatable:
            axes, kept = self._own_axes(old, term), self.owners[old.columns] != term
            root, lost = old.root[kept], axes @ old.response
            root -= (root @ axes.T) @ axes
            response, rss = old.response - lost @ axes, old.rss + float(lost @ lost)
            new = _Inverse(old.columns[kept], root, response, rss, old.spares, old.mixes, True)
        return Span(terms, self.bounds, self.owners, self._empty, new)

    def additions(self, terms: Ints) -> tuple[Floats, Ints]:
        """The RSS with each term added, and the rank that it adds."""
        projection, first = self.projection, self.bounds[terms]
        single = self.bounds[terms + 1] - first == 1
        new = projection.is_new(first) & single
        gains = projection.products[first] ** 2 / np.where(new, projection.lengths[first], np.inf)
        rss, ranks = projection.rss - gains, new.astype(np.intp)
        for place in (~single | (rss < _NEAR_ZERO * projection.rss)).nonzero()[0].tolist():
            novelty = projection.novelty(*self.extent(terms[place]))
            rss[place], ranks[place] = projection.rss_with(novelty), len(novelty.columns)
        return rss, ranks

    def removals(self, terms: Ints) -> tuple[Floats, Ints]:
        """The RSS with each term removed, and the (negative) change of rank."""
        inverse = self._updated or self._factored
        owners, root, size = self.owners[inverse.columns], inverse.root, len(self.bounds)
        alone = (root @ inverse.response) ** 2 / np.einsum("ij,ij->i", root, root)
        losses = np.bincount(owners, alone, size)[terms].astype(np.float64, copy=False)
        ranks = np.bincount(owners, None, size)[terms]
        knotty = ranks > 1
        if len(inverse.spares):
            knotty |= np.isin(terms, owners[(np.abs(inverse.mixes) > 1e-8).any(axis=1)])
        for place in knotty.nonzero()[0].tolist():
            lost = self._own_axes(inverse, terms[place]) @ inverse.response
            losses[place], ranks[place] = lost @ lost, len(lost)
        return inverse.rss + losses, -ranks

    def axes_of(self, term: int) -> Floats:
        """The directions that only this term provides, in the coordinates of `projection`."""
        return self._own_axes(self._factored, term)

    def _own_axes(self, inverse: _Inverse, term: int) -> Floats:
        own = self.owners[inverse.columns] == term
        rows = inverse.root[own]
        if len(inverse.spares) and len(rows):
            needs = inverse.mixes[own][:, self.owners[inverse.spares] != term]
            needs = needs[:, (np.abs(needs) > 1e-8).any(axis=0)]
            if needs.size:
                rows = null_space(needs.T, rcond=1e-8 / np.abs(needs).max()).T @ rows
        if len(rows) <= 1:
            return np.asarray(rows / math.sqrt((rows * rows).sum() or 1.0))
        return np.asarray(np.linalg.qr(rows.T)[0].T, dtype=np.float64)

    def twins(self, term: int) -> list[int]:
        """The model's terms that already hold this term's information."""
        projection = self.projection
        mixes = projection.coefficients(projection.coordinates[:, slice(*self.extent(term))])
        involved = projection.basis[(np.abs(mixes) > 1e-6).any(axis=1)]
        return list(dict.fromkeys(self.owners[involved].tolist()))
