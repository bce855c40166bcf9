"""One chosen model fitted on its own, and the setting in which a finished run is looked into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import NO_INTS, Floats, Ints
from ..core.progress import Progress
from ..core.settings import Settings
from ..prepare.design import Design
from ..prepare.recipe import Recipe
from ..prepare.source import Source
from .families import FAMILIES, Family
from .linear import LinearScorer
from .problem import fitter, with_terms
from .reduction import Reduced, reduce
from .scorer import Fitter


@dataclass(frozen=True, eq=False)
class Refit:
    """Positions in `design`, `structure` and `model` count along `columns`."""

    columns: Ints  # of the recipe
    design: Design
    structure: LinearScorer
    start: Fitter  # the intercept alone
    model: Fitter


@dataclass(frozen=True, eq=False)
class Study:
    """A run's data, recipe and settings."""

    source: Source
    recipe: Recipe
    settings: Settings
    rows: Ints  # of the table

    @property
    def family(self) -> Family:
        return FAMILIES[self.settings.model]

    def design(self, columns: Ints | None = None) -> Design:
        rows = None if len(self.rows) == len(self.source.frame) else self.rows
        return self.recipe.design(self.source, rows, columns)

    def columns_of(self, terms: Sequence[int]) -> Ints:
        return np.flatnonzero(np.isin(self.recipe.owners, terms)) if len(terms) else NO_INTS

    def refit(
        self,
        terms: Sequence[int],
        progress: Progress,
        columns: Ints | None = None,
        reduced: Reduced | None = None,
    ) -> Refit:
        """`columns`, in order, default to all those of `terms`; `reduced` is theirs if known."""
        columns = self.columns_of(terms) if columns is None else columns
        design = self.design(columns)
        empty = LinearScorer.start(reduced or reduce(design, progress), self.recipe, columns)
        start, structure = fitter(empty, design, self.settings, progress), with_terms(empty, terms)
        return Refit(columns, design, structure, start, start.jump(structure))

    def working(self, design: Design, eta: Floats) -> tuple[Floats, Floats]:
        """The weights and residuals of the least-squares problem that a fit amounts to."""
        mean = self.family.mean(eta)
        variance = np.maximum(self.family.variance(mean), 1e-12)
        weights = variance if design.weights is None else variance * design.weights
        return weights, (design.y - mean) / variance
