"""A model as what is left of every column once the model's own columns are projected out.

Adding column j lowers the RSS by (r·x)² / (x·x), with x and r so reduced. Keeping those two
numbers for every column lets all candidates be scored at once, without a refit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ..core.arrays import NO_INTS, Bools, Floats, Ints
from .reduction import Reduced

# Below this share, a length found by subtraction has lost too many digits.
_RECOMPUTE = 1e-4


class _Stack:
    """Rows that only grow, so that a model and those it grew from share one buffer."""

    def __init__(self, buffer: Floats, filled: int) -> None:
        self.buffer, self.filled = buffer, filled

    def extended(self, size: int, rows: Floats) -> "_Stack":
        stack, end = self, size + len(rows)
        if self.filled != size or end > len(self.buffer):
            stack = _Stack(np.empty((end + min(3 * end + 16, 400), self.buffer.shape[1])), size)
            stack.buffer[:size] = self.buffer[:size]
        stack.buffer[size:end] = rows
        stack.filled = end
        return stack


@dataclass(frozen=True, eq=False)
class Novelty:
    """What some columns add to a model: `columns` of them, which reduce to Q @ `factor`."""

    columns: Ints
    factor: Floats  # upper triangular; what lies below the diagonal has no meaning
    axes: Floats | None = None  # Q's columns, where the reduction is a root

    def whiten(self, products: Floats) -> Floats:
        """From products with the reduced columns to coordinates along the new axes."""
        if len(self.columns) > 1:
            return np.asarray(lapack.dtrtrs(self.factor, products, trans=1)[0])
        return products / self.factor[0, 0] if len(self.columns) else products


_NOTHING = Novelty(NO_INTS, np.empty((0, 0)))


@dataclass(frozen=True, eq=False)
class Projection:
    """All on the scale of `Reduced`, where y is the last column and its sum of squares is 1."""

    reduced: Reduced
    basis: Ints  # the design columns that add rank, in order of entry
    lengths: Floats  # x·x of each reduced column
    products: Floats  # r·x of each reduced column
    floor: float  # the most rounding noise among the model's columns
    _coordinates: _Stack
    _own: _Stack  # the coordinates of each of the model's columns in turn, padded to one length
    _axes: _Stack | None
    _residual: Floats | None

    @classmethod
    def empty(cls, reduced: Reduced) -> "Projection":
        matrix, lengths = reduced.matrix, reduced.lengths
        stacks = (_Stack(np.empty((0, size)), 0) for size in (len(matrix), min(matrix.shape)))
        stack, own = stacks
        if not reduced.is_root:
            return cls(reduced, NO_INTS, lengths, matrix[-1], 0.0, stack, own, None, None)
        axes = _Stack(np.empty((0, matrix.shape[1])), 0)
        return cls(
            reduced, NO_INTS, lengths, matrix @ matrix[-1], 0.0, stack, own, axes, matrix[-1]
        )

    @property
    def rss(self) -> float:
        return float(self.products[-1])

    @cached_property
    def coordinates(self) -> Floats:
        """Every column's coordinate along each of the model's orthonormal axes."""
        return self._coordinates.buffer[: len(self.basis)]

    @property
    def triangle(self) -> Floats:
        """The coordinates of the model's own columns. Below the diagonal is rounding, or 0."""
        return self._own.buffer[: len(self.basis), : len(self.basis)].T

    @cached_property
    def inverse(self) -> Floats:
        """Takes coordinates to coefficients."""
        if not len(self.basis):
            return self.triangle
        return np.asarray(np.triu(lapack.dtrtri(self.triangle)[0]))

    def coefficients(self, coordinates: Floats) -> Floats:
        if not len(self.basis):
            return coordinates
        return np.asarray(lapack.dtrtrs(self._own.buffer[: len(self.basis)].T, coordinates)[0])

    def is_new(self, columns: Ints) -> Bools:
        return self.lengths[columns] > np.maximum(self.reduced.floors[columns], self.floor)

    def novelty(self, low: int, high: int) -> Novelty:
        """What the design columns from `low` up to `high` add together."""
        if low == high:
            return _NOTHING
        floor = max(self.floor, self.reduced.floor_of(low, high))
        if self.lengths[low] <= floor and self.lengths[low:high].max() <= floor:
            return _NOTHING
        if self._axes is not None:
            left = self._off_model(self._off_model(self.reduced.matrix[low:high]))
            packed, pivots, reflectors, _, _ = lapack.dgeqp3(left.T)
            rank = int(np.count_nonzero(packed.diagonal() ** 2 > floor))
            if not rank:
                return _NOTHING
            axes = lapack.dorgqr(packed[:, :rank], reflectors[:rank])[0].T
            return Novelty(pivots[:rank] + np.intp(low - 1), packed[:rank, :rank], axes)
        if high - low == 1:
            return Novelty(np.array([low]), np.sqrt(self.lengths[low:high, None]))
        known = self.coordinates[:, low:high]
        factor, pivots, rank, _ = lapack.dpstrf(
            self.reduced.matrix[low:high, low:high] - known.T @ known, floor
        )
        return Novelty(pivots[:rank] + np.intp(low - 1), factor[:rank, :rank])

    def extended(self, new: Novelty) -> "Projection":
        if not len(new.columns):
            return self
        matrix, size = self.reduced.matrix, len(self.basis)
        axes = residual = None
        if self._axes is None or self._residual is None or new.axes is None:
            known = self.coordinates
            rows = new.whiten(matrix[new.columns] - known[:, new.columns].T @ known)
            products = self.products - rows[:, -1] @ rows
        else:
            fresh = self._off_model(new.axes)
            axes = self._axes.extended(size, fresh)
            residual = self._residual - (fresh @ self._residual) @ fresh
            residual -= (axes.buffer[: axes.filled] @ residual) @ axes.buffer[: axes.filled]
            both = np.vstack([fresh, residual]) @ matrix.T
            rows, products = both[:-1], both[-1]
            products[-1] = residual @ residual
        lengths = self.lengths - (rows[0] ** 2 if len(rows) == 1 else (rows**2).sum(axis=0))
        lengths[new.columns] = 0.0
        coordinates, rank = self._coordinates.extended(size, rows), size + len(rows)
        own = np.zeros((len(rows), self._own.buffer.shape[1]))
        own[:, :rank] = coordinates.buffer[:rank, new.columns].T
        grown = Projection(
            self.reduced,
            np.concatenate([self.basis, new.columns]),
            lengths,
            products,
            max(self.floor, float(self.reduced.noise[new.columns].max())),
            coordinates,
            self._own.extended(size, own),
            axes,
            residual,
        )
        if axes is not None:
            worn = (lengths < _RECOMPUTE) & (self.lengths > self.reduced.floors)
            worn[new.columns] = False
            if worn.any():
                lengths[worn] = (grown._off_model(matrix[worn]) ** 2).sum(axis=1)
        return grown

    def _off_model(self, rows: Floats) -> Floats:
        assert self._axes is not None
        axes = self._axes.buffer[: len(self.basis)]
        return np.asarray(rows - (rows @ axes.T) @ axes)

    def rss_with(self, new: Novelty) -> float:
        """Measured on the residual itself where there is one: subtracting fails near zero."""
        if self._residual is None or new.axes is None:
            gain = new.whiten(self.products[new.columns])
            return self.rss - float(gain @ gain)
        left = self._residual - (new.axes @ self._residual) @ new.axes
        return float(left @ left)
