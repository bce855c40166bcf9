"""Standard errors, intervals and tests of the final model, from statsmodels.

statsmodels is handed the reduced matrix, which has the same least-squares answers as the rows and
costs nothing however many there are. A converged GLM is a weighted least-squares fit of scale 1.
"""

import math
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack

from ..core.arrays import Floats, Ints
from ..core.memory import require_memory
from .directions import own_axes
from .fit import Coefficient
from .glm import GlmScorer
from .refit import Refit, Study


@dataclass(frozen=True, eq=False)
class Solution:
    """The design's parameters are `to_design` @ `estimates`, with `shift` added to the intercept.

    `factor` is the triangular root of the information about `estimates`.
    """

    columns: Ints  # positions in the refit's design
    factor: Floats
    estimates: Floats
    to_design: Floats
    shift: float
    residual: float  # the length of the residual; 0 for a GLM, whose scale is known

    @property
    def parameters(self) -> Floats:
        parameters = self.to_design @ self.estimates
        parameters[0] += self.shift
        return np.asarray(parameters)

    @cached_property
    def inverse(self) -> Floats:
        return np.asarray(lapack.dtrtri(self.factor)[0])

    @cached_property
    def axes(self) -> Floats:
        """Rows of parameters whose predictors are orthonormal under the working weights."""
        return np.asarray((self.to_design @ self.inverse).T)


def solve(refit: Refit) -> Solution:
    model, span, reduced = refit.model, refit.structure.span, refit.structure.reduced
    if isinstance(model, GlmScorer):
        mix, axes = model.rows.axes(own_axes(span))
        eta = model.optimum.eta
        factor: Any = np.linalg.cholesky(model.rows.likelihood.slope_and_curvature(axes, eta)[1]).T
        return Solution(model.columns, factor, model.rows.coordinates(axes, eta), mix.T, 0.0, 0.0)
    size, y_scale = model.size, reduced.scales[-1]
    factor, to_design = np.eye(size), np.zeros((size, size))
    factor[1:, 1:] = np.triu(span.projection.triangle)
    to_design[0, 0] = 1 / math.sqrt(reduced.weight)
    to_design[:, 1:] = reduced.unscale(span.columns, np.eye(size - 1))
    estimates, residual = np.append(0.0, span.coefficients() * y_scale), math.sqrt(model.deviance)
    return Solution(span.columns, factor, estimates, to_design, reduced.means[-1], residual)


def classical(solution: Solution, df_resid: int) -> Any:
    from statsmodels.regression.linear_model import OLS, OLSResults

    exog = np.vstack([solution.factor, np.zeros(len(solution.factor))])
    endog = exog @ solution.estimates
    endog[-1] = solution.residual
    model = OLS(endog, exog, hasconst=False)
    model.df_model, model.df_resid = len(solution.factor) - 1, df_resid
    # The matrix is triangular and of full rank, which spares statsmodels its decompositions.
    known = {} if solution.residual else {"cov_type": "fixed scale", "use_t": False}
    return OLSResults(model, solution.estimates, solution.inverse @ solution.inverse.T, **known)


def robust(study: Study, refit: Refit, solution: Solution, eta: Floats, kind: str) -> Any:
    """Sandwich errors depend on each row's residual, so here statsmodels needs the rows."""
    from statsmodels.regression.linear_model import WLS

    design = refit.design.only(solution.columns)
    size = 8.0 * 7 * design.size * len(solution.factor)
    require_memory(
        size, "Working out robust standard errors", "Switch them off, or filter the rows."
    )
    weights, residuals = study.working(design, eta)
    exog = design.dense().T @ solution.to_design
    model = WLS(eta - solution.shift + residuals, exog, weights, hasconst=False)
    return model.fit(cov_type=kind, use_t=study.settings.model == "linear")


def covariance_root(solution: Solution, scale: float, robust: Any) -> Floats:
    """A root keeps the digits that the covariance of nearly collinear columns would lose."""
    if robust is None:
        return solution.axes * math.sqrt(scale)
    sizes, axes = np.linalg.eigh(solution.factor @ robust.cov_params() @ solution.factor.T)
    return np.asarray((axes * np.sqrt(sizes.clip(0))).T @ solution.axes)


def coefficients(
    study: Study, refit: Refit, solution: Solution, results: Any
) -> tuple[Coefficient, ...]:
    recipe, reduced = study.recipe, refit.structure.reduced
    columns, contrasts = recipe.in_own_units(refit.columns[solution.columns], solution.to_design)
    shifts = np.zeros(len(contrasts))
    shifts[0] = solution.shift
    with warnings.catch_warnings(action="ignore"):  # a perfect fit divides by zero
        test = results.t_test((contrasts, -shifts))
    estimates, intervals = test.effect + shifts, test.conf_int() + shifts[:, None]
    errors, statistics, p_values = (np.ravel(part) for part in (test.sd, test.tvalue, test.pvalue))

    rows = refit.design.size
    spreads = reduced.scales * math.sqrt(rows / (rows - 1) / reduced.weight)
    unit = spreads[-1] if study.settings.model == "linear" else 1.0
    spread_of = dict(zip(refit.columns.tolist(), spreads[:-1].tolist(), strict=True))
    return tuple(
        Coefficient(
            "Intercept" if column is None else recipe.columns[column].name,
            None if column is None else recipe.terms[recipe.columns[column].term].name,
            column,
            float(estimates[place]),
            float(errors[place]),
            float(statistics[place]),
            float(p_values[place]),
            float(intervals[place, 0]),
            float(intervals[place, 1]),
            spread := spread_of.get(column, math.nan),
            float(spread / unit),
        )
        for place, column in enumerate([None, *columns.tolist()])
    )
