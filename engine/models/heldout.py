"""Adds the error on held-out rows to a scorer, by keeping a model in step in every fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import Progress
from ..prepare.design import Design
from .families import FAMILIES, Family, area_under_curve
from .moments import centre_of_target
from .reduction import triangle
from .scorer import Fitter, Trial
from .wrapped import Wrapped


@dataclass(frozen=True, eq=False)
class Judge:
    """One fold's held-out rows. `matrix` has a row for the intercept and one for each column."""

    family: Family
    matrix: Floats
    y: Floats
    weights: Floats | None
    weight: float

    @classmethod
    def of(cls, design: Design, family: Family, progress: Progress) -> "Judge":
        weight = design.size if design.weights is None else float(design.weights.sum())
        if family is not FAMILIES["linear"] or design.size <= len(design.columns) + 2:
            return cls(family, design.dense(), design.y, design.weights, weight)
        # Rotating the rows keeps every sum of squared errors, so R can stand in for them.
        centre = centre_of_target(design)
        factor = triangle(design, centre, progress).T
        return cls(family, factor[:-1], factor[-1] + centre * factor[0], None, weight)

    def score(self, columns: Ints, parameters: Floats, auc: bool) -> Floats:
        eta = parameters @ self.matrix[np.append(0, columns + 1)]
        if auc:
            return np.array([area_under_curve(self.y, row, self.weights) for row in eta])
        return self.family.deviance(self.y, eta, self.weights)


@dataclass(frozen=True, eq=False)
class HeldOutScorer(Wrapped[Fitter]):
    """The error is the RMSE, a GLM's mean deviance, or with `auc` the mean of the folds' AUC."""

    models: Sequence[Fitter]
    judges: Sequence[Judge]
    auc: bool
    floor: float  # the error of a perfect fit
    progress: Progress

    @cached_property
    def error(self) -> float:
        sums = np.zeros(1)
        for model, judge in zip(self.models, self.judges, strict=True):
            columns, parameters = model.parameters()
            sums += judge.score(columns, parameters[None], self.auc)
        return float(self._combine(sums)[0])

    def trial(self, add: Ints, remove: Ints) -> Trial:
        sums = np.zeros(len(add) + len(remove))
        for model, judge in zip(self.models, self.judges, strict=True):
            for places, columns, parameters in model.trial_parameters(add, remove):
                self.progress.check()
                sums[places] += judge.score(columns, parameters, self.auc)
        return replace(self.inner.trial(add, remove), errors=self._combine(sums))

    def move(self, term: int) -> "HeldOutScorer":
        models = [model.move(term) for model in self.models]
        return replace(self, inner=self.inner.move(term), models=models)

    def _combine(self, sums: Floats) -> Floats:
        if self.auc:
            return sums / len(self.judges)
        means = np.maximum(sums / sum(judge.weight for judge in self.judges), self.floor)
        return np.sqrt(means) if self.judges[0].family is FAMILIES["linear"] else means
