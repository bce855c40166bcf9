"""Scores the moves of a linear model from the reduced matrix, without going back to the rows."""

import math
from collections.abc import Iterator

import numpy as np

from ..core.arrays import Floats, Ints
from ..prepare.recipe import Recipe
from .directions import directions
from .projection import Projection
from .reduction import Reduced
from .scorer import Trial
from .span import Span


class LinearScorer:
    error = math.nan

    def __init__(self, span: Span, reduced: Reduced) -> None:
        self.span, self.reduced, self.terms = span, reduced, span.terms
        self.size = len(span.columns) + 1
        # All perfect fits count as equally good, so that rounding noise is never ranked.
        self.deviance = max(span.rss * reduced.total, reduced.perfect)
        self.perfect = self.deviance <= reduced.perfect

    @classmethod
    def start(cls, reduced: Reduced, recipe: Recipe, columns: Ints | None = None) -> "LinearScorer":
        """The intercept alone. `columns` says which of the recipe's were reduced, if not all."""
        owners = recipe.owners if columns is None else recipe.owners[columns]
        bounds = np.searchsorted(owners, np.arange(len(recipe.terms) + 1))
        empty = Projection.empty(reduced)
        return cls(Span((), bounds, owners, empty, empty), reduced)

    def trial(self, add: Ints, remove: Ints) -> Trial:
        if not len(remove):
            rss, ranks = self.span.additions(add)
        elif not len(add):
            rss, ranks = self.span.removals(remove)
        else:
            both = zip(self.span.additions(add), self.span.removals(remove), strict=True)
            rss, ranks = (np.concatenate(pair) for pair in both)
        return Trial(np.maximum(rss * self.reduced.total, self.reduced.perfect), ranks)

    def move(self, term: int) -> "LinearScorer":
        span = self.span.minus(term) if term in self.terms else self.span.plus(term)
        return LinearScorer(span, self.reduced)

    def jump(self, structure: "LinearScorer") -> "LinearScorer":
        return structure

    def parameters(self) -> tuple[Ints, Floats]:
        reduced, columns = self.reduced, self.span.columns
        parameters = reduced.unscale(columns, self.span.coefficients() * reduced.scales[-1])
        parameters[0] += reduced.means[-1]
        return columns, parameters

    def trial_parameters(self, add: Ints, remove: Ints) -> Iterator[tuple[slice, Ints, Floats]]:
        for group in directions(self.span, add, remove):
            parameters = group.fits() @ group.axes.T
            parameters[:, 0] += self.reduced.means[-1]
            yield group.places, group.columns, parameters

    def twins(self, term: int) -> list[int]:
        return self.span.twins(term)
