"""Reduces a design to a small matrix that holds all a least-squares search needs.

Cross-products are quickest, but they square the condition of the data. Where that would cost
digits, the rows are reduced by QR instead. With more columns than rows there is nothing to reduce.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ..core.arrays import Floats, Ints
from ..core.errors import StepforwardError
from ..core.memory import require_memory
from ..core.progress import Progress
from ..prepare.design import Centred, Design
from ..prepare.tabulated import Tabulated
from .families import weighted_sum
from .moments import centre_of_target, cross_products

PERFECT = 1e-13  # a residual this small beside ‖y‖ is rounding
_ROUNDING = 8 * np.finfo(float).eps
# A column is redundant when less than this share of its sum of squares is its own.
_NEW_BY_PRODUCTS, _NEW_BY_ROOT = 1e-9, 1e-22
# Cross-products are trusted while each column, and the target, keeps this share to itself.
_SAFE_COLUMN, _SAFE_TARGET = 1e-5, 1e-3
_ADVICE = "Untick some candidates, group rare levels, or switch interactions off."


@dataclass(frozen=True, eq=False)
class Reduced:
    """The design's columns and then y, each centred and scaled to length 1 (0 if it is constant).

    `matrix` holds their cross-products or, if `is_root`, a row for each whose products those are.
    """

    matrix: Floats
    is_root: bool
    rows: int
    weight: float
    means: Floats
    scales: Floats
    noise: Floats  # the share of each sum of squares that rounding the values could account for
    rank: int | None = None  # of the design's columns, where the cross-products showed it

    @cached_property
    def lengths(self) -> Floats:
        if self.is_root:
            return np.asarray(np.einsum("ij,ij->i", self.matrix, self.matrix))
        return self.matrix.diagonal().copy()

    @cached_property
    def floors(self) -> Floats:
        return np.maximum(self.noise, _NEW_BY_ROOT if self.is_root else _NEW_BY_PRODUCTS)

    def floor_of(self, low: int, high: int) -> float:
        """The highest floor among these columns."""
        return self._common_floor or float(self.floors[low:high].max())

    @cached_property
    def _common_floor(self) -> float | None:
        return float(self.floors[0]) if np.ptp(self.floors) == 0 else None

    @cached_property
    def total(self) -> float:
        """The sum of squares of y about its mean."""
        return float(self.scales[-1] ** 2)

    @cached_property
    def perfect(self) -> float:
        """The residual sum of squares of a perfect fit."""
        return float(PERFECT**2 * (self.total + self.weight * self.means[-1] ** 2))

    def only(self, columns: Ints) -> "Reduced":
        kept = np.append(columns, -1)
        matrix = self.matrix[kept] if self.is_root else self.matrix[np.ix_(kept, kept)]
        parts = {name: getattr(self, name)[kept] for name in ("means", "scales", "noise")}
        return replace(self, matrix=matrix, rank=None, **parts)

    def unscale(self, columns: Ints, coefficients: Floats) -> Floats:
        """From the scaled columns to the design's, with an intercept first; models run across."""
        scaled = (coefficients.T / self.scales[columns]).T
        return np.concatenate([[-self.means[columns] @ scaled], scaled])


def reduce(design: Design, progress: Progress) -> Reduced:
    width, y_centre = len(design.columns), centre_of_target(design)
    job = f"A search of {width:,} coefficients on {design.size:,} rows"
    require_memory(8.0 * 4 * width * min(width, design.size), job, _ADVICE)
    with np.errstate(over="ignore", invalid="ignore"):
        if design.size <= width + 1:
            return _from_rows(design, y_centre, progress)
        reduced = from_products(cross_products(design, y_centre, progress), design, y_centre)
    return vouch_for(reduced, design, progress) or _from_qr(design, y_centre, progress)


def _standardise(
    design: Design, y_centre: float, weight: float, means: Floats, squares: Floats
) -> tuple[Floats, Reduced]:
    """What scales each centred column to length 1, and all of the result but its matrix."""
    if not np.isfinite(squares).all():
        raise StepforwardError(
            "Some values are too large to square (over about 1e150). Rescale or filter them."
        )
    centres = np.array([c.centre if type(c) is Centred else 0.0 for c in design.columns] + [0.0])
    rounding = weight * (_ROUNDING * centres) ** 2
    varies = squares > np.maximum(rounding, 1e-13 * weight * means**2)
    scales = np.sqrt(np.where(varies, squares, 1.0))
    noise = np.where(varies, rounding / scales**2, 0.0)
    means = np.append(means[:-1], means[-1] + y_centre)
    return varies / scales, Reduced(means, False, design.size, weight, means, scales, noise)


def from_products(products: Floats, design: Design, y_centre: float) -> Reduced:
    weight, sums = float(products[0, 0]), products[0, 1:]
    matrix = np.multiply.outer(sums, -sums / weight)
    matrix += products[1:, 1:]
    factors, reduced = _standardise(design, y_centre, weight, sums / weight, matrix.diagonal())
    matrix *= factors
    matrix *= factors[:, None]
    return replace(reduced, matrix=matrix)


def _from_root(
    root: Floats, design: Design, y_centre: float, weight: float, means: Floats
) -> Reduced:
    squares = np.einsum("ij,ij->i", root, root)
    factors, reduced = _standardise(design, y_centre, weight, means, squares)
    root *= factors[:, None]
    return replace(reduced, matrix=root, is_root=True)


def _from_rows(design: Design, y_centre: float, progress: Progress) -> Reduced:
    root = np.empty((len(design.columns) + 1, design.size))
    design.write(slice(0, design.size), root[:-1])
    progress.check()
    root[-1] = design.y - y_centre
    weights = np.ones(design.size) if design.weights is None else design.weights
    means = root @ weights / weights.sum()
    root -= means[:, None]
    root *= np.sqrt(weights)
    return _from_root(root, design, y_centre, float(weights.sum()), means)


def triangle(design: Design, y_centre: float, progress: Progress) -> Floats:
    """R of the weighted matrix [1, columns, y − `y_centre`], updated a block of rows at a time."""
    size = len(design.columns) + 2
    factor = np.zeros((size, size), order="F")
    # This routine keeps other threads waiting, so no call may be long, and sharing gains nothing.
    step = int(np.clip(5e8 / size**2, 64, 1024))
    for low in range(0, design.size, step):
        progress.update(low / design.size, "Reading the rows with extra care")
        span = slice(low, min(low + step, design.size))
        block = np.empty((size, span.stop - low))
        block[0], block[-1] = 1.0, design.y[span] - y_centre
        design.write(span, block[1:-1])
        if design.weights is not None:
            block *= np.sqrt(design.weights[span])
        factor = lapack.dtpqrt(0, min(size, 16), factor, block.T, True, True)[0]
    return factor


def _from_qr(design: Design, y_centre: float, progress: Progress) -> Reduced:
    factor = triangle(design, y_centre, progress)
    root, means = np.ascontiguousarray(factor[1:, 1:].T), factor[0, 1:] / factor[0, 0]
    return _from_root(root, design, y_centre, float(factor[0, 0] ** 2), means)


def vouch_for(
    reduced: Reduced, design: Design, progress: Progress, known_rank: int | None = None
) -> Reduced | None:
    """`reduced` with its rank, if its cross-products lose no digits that matter.

    Columns that are redundant on all the rows are so on some of them: `known_rank` saves the check.
    """
    progress.check()
    matrix = reduced.matrix
    if not matrix[:-1, :-1].any():
        return replace(reduced, rank=0)
    factor, pivots, rank, _ = lapack.dpstrf(matrix[:-1, :-1], _SAFE_COLUMN)
    basis, rest = pivots[:rank] - 1, pivots[rank:] - 1
    explained = lapack.dtrtrs(factor[:rank, :rank], matrix[basis, -1], trans=1)[0]
    if 1 - explained @ explained < _SAFE_TARGET:
        return None
    varying = reduced.lengths[rest] > 0
    if rank != known_rank and varying.any():
        mixes = lapack.dtrtrs(factor[:rank, :rank], factor[:rank, rank:][:, varying])[0]
        if not _exactly_redundant(reduced, design, basis, rest[varying], mixes, progress):
            return None
    return replace(reduced, rank=int(rank))


def _exactly_redundant(
    reduced: Reduced, design: Design, basis: Ints, rest: Ints, mixes: Floats, progress: Progress
) -> bool:
    """Whether the rows bear out that each of `rest` is its mix of `basis`.

    Cross-products cannot tell an exact copy from one that differs in the eighth digit.
    """
    mixes = np.where(np.abs(mixes) > 1e-9, mixes, 0.0)
    if ((mixes != 0) & (mixes**2 < _SAFE_COLUMN / 10)).any():
        return False  # a faint ingredient would be nearly redundant without the strong ones
    involved = mixes.any(axis=1)
    columns = np.concatenate([basis[involved], rest])
    nulls = reduced.unscale(columns, np.vstack([mixes[involved], -np.eye(len(rest))])).T
    left = np.zeros(len(rest))
    for span, values in Tabulated(design.only(columns)).mapped(nulls, progress):
        left += weighted_sum(values.T**2, None if design.weights is None else design.weights[span])
    return bool((left <= max(_NEW_BY_ROOT, reduced.noise[columns].max())).all())
