"""Passes over the rows, shared among the cores: cross-products, and predictions with variances."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..core.arrays import Floats
from ..core.progress import Progress
from ..prepare.design import Design
from ..prepare.tabulated import Tabulated
from .threads import in_shares


def centre_of_target(design: Design) -> float:
    return float(design.y[:: design.size // 512 + 1].mean())


def cross_products(design: Design, y_centre: float, progress: Progress) -> Floats:
    """The weighted cross-products of a column of ones, the design's columns and y − `y_centre`.

    Those of separate rows add up.
    """
    parts, size = Tabulated(design), len(design.columns) + 2
    dense, tallies = np.append(parts.dense, size - 1), parts.tallies

    def add_up(spans: Sequence[slice], progress: Progress) -> Floats:
        """The products of every column with the dense ones."""
        buffer = np.empty((len(dense), spans[0].stop - spans[0].start))
        sums = np.zeros((size, len(dense)))
        for place, span in enumerate(spans):
            progress.update(place / len(spans), "Reading the rows")
            block = buffer[:, : span.stop - span.start]
            block[0] = 1.0
            parts.numbers.write(span, block[1:-1])
            np.subtract(design.y[span], y_centre, out=block[-1])
            weights = None if design.weights is None else design.weights[span]
            by_row = np.ascontiguousarray(block.T) if tallies else block
            for tally in tallies:
                sums[tally.places] += tally.sums(span, by_row, weights)
            with np.errstate(over="ignore", invalid="ignore"):  # refused later, in plain words
                if weights is not None:
                    block *= np.sqrt(weights)
                if tallies or place:
                    sums[dense if tallies else slice(None)] += block @ block.T
                else:
                    np.matmul(block, block.T, out=sums)
        return sums

    sums, *others = in_shares(add_up, parts.numbers.spans(), progress)
    for other in others:
        sums += other
    if not tallies:
        return sums
    products = np.zeros((size, size))
    products[:, dense], products[dense] = sums, sums.T
    for tally in tallies:
        products[tally.places, tally.places] = sums[tally.places, 0]
    for first, second in combinations(tallies, 2):
        progress.check()
        cells = first.against(second, design.weights)
        products[np.ix_(first.places, second.places)] = cells
        products[np.ix_(second.places, first.places)] = cells.T
    return products


def predictor_and_variance(
    design: Design, parameters: Floats, root: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """For each row, where the covariance of `parameters` is root.T @ root."""
    parts, maps = Tabulated(design), np.vstack([parameters, root])
    eta, variance = np.empty(design.size), np.empty(design.size)

    def fill(spans: Sequence[slice], progress: Progress) -> None:
        for place, (span, values) in enumerate(parts.mapped(maps, progress, spans)):
            progress.update(place / len(spans), "Predicting each row")
            eta[span], variance[span] = values[:, 0], np.vecdot(values[:, 1:], values[:, 1:])

    in_shares(fill, parts.numbers.spans(len(maps)), progress)
    return eta, variance
