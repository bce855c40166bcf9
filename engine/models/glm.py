"""Scores the moves of a logistic or Poisson model, each by its converged fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.memory import require_memory
from ..core.progress import Progress
from ..prepare.design import Design
from .directions import Directions, directions, own_axes
from .families import Family
from .likelihood import Likelihood, Optimum
from .linear import LinearScorer
from .scorer import Trial
from .threads import CORES, in_shares

_CONVERGED = 5e-11  # of the intercept's deviance
_PERFECT = 1e-8  # likewise
_SHARE_FROM = 2_000  # with fewer rows, threads cost more than they save

_Fitted = tuple[Directions, Floats, Floats]  # a group, its parameters and its deviances


@dataclass(frozen=True, eq=False)
class _Rows:
    """What every model of a search shares. `matrix` has a row of ones, then one for each column."""

    matrix: Floats
    likelihood: Likelihood
    weight: float
    null: Optimum

    def axes(self, group: Directions) -> tuple[Floats, Floats]:
        """The intercept and the group's axes: as parameters of the design, and on the rows.

        They are orthonormal, so a badly conditioned design cannot upset the fits.
        """
        mix = np.zeros((len(group.axes), len(group.axes)))
        mix[0, 0], mix[1:] = 1 / math.sqrt(self.weight), group.axes.T
        return mix, mix @ self.matrix[np.append(0, group.columns + 1)]

    def coordinates(self, axes: Floats, eta: Floats) -> Floats:
        weights = self.likelihood.weights
        return np.asarray(axes @ (eta if weights is None else eta * weights))

    def newton(self, axes: Floats, *near: Floats) -> Optimum:
        """Starts from whichever of these predictors, or the intercept, fits best within `axes`."""
        starts = [self.coordinates(axes, eta) for eta in (*near, self.null.eta)]
        return self.likelihood.newton(axes, *starts)


@dataclass(frozen=True, eq=False)
class GlmScorer:
    """A least-squares scorer on the same design keeps track of rank and of each move's axes."""

    rows: _Rows
    structure: LinearScorer
    columns: Ints
    optimum: Optimum  # its parameters are those of the design
    _tried: dict[int, tuple[Ints, Floats]] = field(default_factory=dict)
    error = math.nan

    @classmethod
    def start(
        cls, structure: LinearScorer, design: Design, family: Family, progress: Progress
    ) -> "GlmScorer":
        width = len(design.columns)
        require_memory(
            8.0 * design.size * (3 * width + 40),
            f"A logistic or Poisson search of {width:,} coefficients on {design.size:,} rows",
            "Untick some candidates, group rare levels, or filter the rows.",
        )
        intercept = family.link(float(np.average(design.y, weights=design.weights)))
        deviance = family.null_deviance(design.y, design.weights)
        null = Optimum(np.array([intercept]), np.full(design.size, intercept), deviance, True)
        likelihood = Likelihood(family, design.y, design.weights, _CONVERGED * deviance, progress)
        rows = _Rows(design.dense(), likelihood, structure.reduced.weight, null)
        return cls(rows, structure, structure.span.columns, null)

    @property
    def terms(self) -> tuple[int, ...]:
        return self.structure.terms

    @property
    def size(self) -> int:
        return self.structure.size

    @property
    def _floor(self) -> float:
        return max(_PERFECT * self.rows.null.deviance, 1e-9 * self.rows.weight / len(self.y))

    @property
    def y(self) -> Floats:
        return self.rows.likelihood.y

    @property
    def deviance(self) -> float:
        return max(self.optimum.deviance, self._floor)

    @property
    def perfect(self) -> bool:
        return self.optimum.deviance <= self._floor

    def parameters(self) -> tuple[Ints, Floats]:
        return self.columns, self.optimum.parameters

    def twins(self, term: int) -> list[int]:
        return self.structure.twins(term)

    def trial(self, add: Ints, remove: Ints) -> Trial:
        terms, deviances = np.concatenate([add, remove]), np.empty(len(add) + len(remove))
        for group, parameters, found in self._fits(add, remove):
            deviances[group.places] = found
            for term, row in zip(terms[group.places].tolist(), parameters, strict=True):
                self._tried[term] = group.columns, row
        return Trial(np.maximum(deviances, self._floor), self.structure.trial(add, remove).ranks)

    def trial_parameters(self, add: Ints, remove: Ints) -> Iterator[tuple[slice, Ints, Floats]]:
        for group, parameters, _ in self._fits(add, remove):
            yield group.places, group.columns, parameters

    def move(self, term: int) -> "GlmScorer":
        near = self.optimum.eta
        if term in self._tried:
            columns, parameters = self._tried[term]
            used = np.flatnonzero(parameters)
            near = parameters[used] @ self.rows.matrix[np.append(0, columns + 1)[used]]
        return self.jump(self.structure.move(term), near)

    def jump(self, structure: LinearScorer, near: Floats | None = None) -> "GlmScorer":
        group = own_axes(structure.span)
        mix, axes = self.rows.axes(group)
        found = self.rows.newton(axes, self.optimum.eta if near is None else near)
        optimum = Optimum(found.parameters @ mix, found.eta, found.deviance, found.converged)
        return GlmScorer(self.rows, structure, group.columns, optimum)

    def _fits(self, add: Ints, remove: Ints) -> list[_Fitted]:
        def fit_all(groups: Sequence[Directions], progress: Progress) -> list[_Fitted]:
            rows = replace(self.rows, likelihood=replace(self.rows.likelihood, progress=progress))
            return [(group, *self._fit(rows, group)) for group in groups]

        shares = CORES if len(self.y) >= _SHARE_FROM else 1
        groups = list(directions(self.structure.span, add, remove, shares))
        progress = self.rows.likelihood.progress
        parts = in_shares(fit_all, groups, progress) if shares > 1 else [fit_all(groups, progress)]
        return [fitted for part in parts for fitted in part]

    def _fit(self, rows: _Rows, group: Directions) -> tuple[Floats, Floats]:
        """The parameters and deviance after each move; NaN for a fit that did not converge."""
        mix, axes = rows.axes(group)
        known, eta = group.known + 1, self.optimum.eta
        turns = np.hstack([np.zeros((len(group.turns), 1)), group.turns])
        allowed = (group.moves[:, None, :] * turns.T) @ turns
        allowed[:, range(known), range(known)] += 1.0
        current = np.zeros(len(axes))
        current[:known] = rows.coordinates(axes[:known], eta)
        with np.errstate(all="ignore"):
            found, deviances = rows.likelihood.together(axes, current, eta, allowed)
        # No addition can fit worse, and no removal worse than the intercept alone.
        worst = rows.null if group.moves.sum() < 0 else self.optimum
        for place in np.flatnonzero(~(deviances <= worst.deviance + rows.likelihood.tolerance)):
            sizes, basis = np.linalg.eigh(allowed[place])
            basis = basis[:, sizes > 0.5].T
            alone = rows.newton(
                basis @ axes, eta, np.nan_to_num(found[place]).clip(-1e9, 1e9) @ axes
            )
            found[place] = alone.parameters @ basis
            deviances[place] = alone.deviance if alone.converged else np.nan
        return found @ mix, deviances
