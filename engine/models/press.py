"""Adds the leave-one-out error of every move to a linear scorer."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import Progress
from ..prepare.design import Design
from .directions import Directions, directions, own_axes
from .linear import LinearScorer
from .scorer import Trial
from .wrapped import Wrapped

# A row with leverage this near 1 is fitted by itself alone, so the others cannot predict it.
_ALONE = 1e-9


@dataclass(frozen=True, eq=False)
class PressScorer(Wrapped[LinearScorer]):
    design: Design
    progress: Progress

    @cached_property
    def error(self) -> float:
        group = own_axes(self.inner.span)
        return float(self._press(replace(group, moves=np.empty((1, 0))))[0])

    def trial(self, add: Ints, remove: Ints) -> Trial:
        errors = np.empty(len(add) + len(remove))
        for group in directions(self.inner.span, add, remove):
            errors[group.places] = self._press(group)
        return replace(self.inner.trial(add, remove), errors=errors)

    def move(self, term: int) -> "PressScorer":
        return replace(self, inner=self.inner.move(term))

    def _press(self, group: Directions) -> Floats:
        # Leaving row i out turns its residual e into e / (1 − h), where h is its leverage.
        design, reduced, fits = self.design, self.inner.reduced, group.fits()
        sums = np.zeros(len(fits))
        for span, block in design.only(group.columns).blocks(self.progress):
            weights = 1.0 if design.weights is None else design.weights[span]
            along = group.axes.T @ block
            residuals = design.y[span] - reduced.means[-1] - fits @ along
            own = 1 / reduced.weight + (along[: group.known] ** 2).sum(axis=0)
            free = 1 - weights * (own + group.moves @ (group.turns @ along) ** 2)
            free[free < _ALONE] = np.nan
            sums += (weights * (residuals / free) ** 2).sum(axis=1)
        return np.maximum(sums, reduced.perfect)
