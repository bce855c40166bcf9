"""Maximises a GLM's likelihood: for one model by Newton's method, for many together by BFGS."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.progress import Progress
from .families import Family

_NEWTON_STEPS = 80
_SHARED_STEPS = 9
_CACHE_CELLS = 64_000
_RIDGE = 1e-13


@dataclass(frozen=True, eq=False)
class Optimum:
    parameters: Floats
    eta: Floats
    deviance: float
    converged: bool


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The predictor is parameters @ `axes`, where `axes` has a well-scaled row for each."""

    family: Family
    y: Floats
    weights: Floats | None
    tolerance: float  # a fit has converged when a further step would gain less deviance than this
    progress: Progress

    def _weighted(self, values: Floats, rows: slice = slice(None)) -> Floats:
        return values if self.weights is None else values * self.weights[rows]

    def slope_and_curvature(self, axes: Floats, eta: Floats) -> tuple[Floats, Floats]:
        mean = self.family.mean(eta)
        roots = np.sqrt(self._weighted(self.family.variance(mean)))
        curvature = np.zeros((len(axes), len(axes)))
        for rows in self._spans(len(axes)):
            self.progress.check()
            scaled = axes[:, rows] * roots[rows]
            curvature += scaled @ scaled.T
        # Under separation the curvature vanishes along some direction.
        curvature.flat[:: len(axes) + 1] += _RIDGE * curvature.diagonal().max() + 1e-300
        return axes @ self._weighted(self.y - mean), curvature

    def _spans(self, width: int) -> list[slice]:
        step = max(_CACHE_CELLS // width, 1024)
        return [slice(low, low + step) for low in range(0, len(self.y), step)]

    def newton(self, axes: Floats, *starts: Floats) -> Optimum:
        """From the best of `starts`. Under separation the deviance settles at its limit."""
        etas = np.array(starts) @ axes
        deviances = self.family.deviance(self.y, etas, self.weights)
        best = int(np.nanargmin(deviances))
        parameters, eta, deviance = starts[best], etas[best], float(deviances[best])
        for _ in range(_NEWTON_STEPS):
            slope, curvature = self.slope_and_curvature(axes, eta)
            step = np.linalg.solve(curvature, slope)
            gain, change = float(slope @ step), step @ axes
            if gain <= self.tolerance / 100:
                return Optimum(parameters + step, eta + change, deviance - gain, True)
            for length in 0.5 ** np.arange(50):
                moved = eta + length * change
                if (lower := float(self.family.deviance(self.y, moved, self.weights))) < deviance:
                    break
            else:
                return Optimum(parameters, eta, deviance, gain <= 1e-7 * deviance + self.tolerance)
            # Gaining more than foreseen is the mark of separation, where whole steps only creep.
            while length >= 1 and deviance - lower > 1.15 * gain and length < 16:
                further = eta + 2 * length * change
                lowest = float(self.family.deviance(self.y, further, self.weights))
                if not lowest < lower - self.tolerance / 100:
                    break
                length, moved, lower = 2 * length, further, lowest
            parameters, eta, deviance = parameters + length * step, moved, lower
        return Optimum(parameters, eta, deviance, False)

    def together(
        self, axes: Floats, current: Floats, eta: Floats, allowed: Floats
    ) -> tuple[Floats, Floats]:
        """The parameters and deviance of many models near `current`; NaN where one did not settle.

        `allowed` holds, for each model, the projector onto the parameters that it may take. All
        start from the current curvature, so a pass costs each just a predictor and a slope.
        """
        slope, curvature = self.slope_and_curvature(axes, eta)
        barred = (np.eye(len(axes)) - allowed) * curvature.diagonal().max()
        inverses = allowed @ np.linalg.inv(allowed @ curvature @ allowed + barred) @ allowed
        parameters = inverses @ (curvature @ current + slope)
        deviances = np.full(len(allowed), np.nan)
        active = np.arange(len(allowed))
        # An addition's first step began at `current`; for a removal that point is not allowed.
        inside = np.abs(allowed @ current - current).max(axis=1, keepdims=True) == 0
        steps, previous = (parameters - current) * inside, allowed @ slope
        for _ in range(_SHARED_STEPS):
            slopes = np.matvec(allowed[active], self._slopes(axes, parameters[active]))
            _learn_curvature(inverses, steps, previous - slopes)
            steps = np.matvec(inverses, slopes)
            gains = np.vecdot(slopes, steps)
            settled = np.abs(gains) <= self.tolerance
            if settled.any():
                reached = self._deviances(axes, parameters[active[settled]])
                deviances[active[settled]] = reached - gains[settled]
            parameters[active] += steps
            going = ~settled & np.isfinite(gains)
            active, inverses = active[going], inverses[going]
            steps, previous = steps[going], slopes[going]
            if not len(active):
                break
        return parameters, deviances

    def _slopes(self, axes: Floats, parameters: Floats) -> Floats:
        slopes = np.zeros_like(parameters)
        for rows in self._spans(len(parameters)):
            self.progress.check()
            residuals = self.family.mean(parameters @ axes[:, rows])
            np.subtract(self.y[rows], residuals, out=residuals)
            slopes += self._weighted(residuals, rows) @ axes[:, rows].T
        return slopes

    def _deviances(self, axes: Floats, parameters: Floats) -> Floats:
        deviances = np.zeros(len(parameters))
        for rows in self._spans(len(parameters)):
            weights = None if self.weights is None else self.weights[rows]
            deviances += self.family.deviance(self.y[rows], parameters @ axes[:, rows], weights)
        return deviances


def _learn_curvature(inverses: Floats, steps: Floats, changes: Floats) -> None:
    """The BFGS update of each inverse curvature, from its last step and the change of slope."""
    overlaps = np.vecdot(steps, changes)
    rates = np.divide(1.0, overlaps, out=np.zeros_like(overlaps), where=overlaps > 0)[:, None]
    pushed = np.matvec(inverses, changes) * rates
    other = steps * (rates * (1 + np.vecdot(changes, pushed)[:, None]) / 2) - pushed
    half = steps[:, :, None] * other[:, None, :]
    inverses += half + half.transpose(0, 2, 1)
