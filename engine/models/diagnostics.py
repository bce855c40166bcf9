"""How the final model fits each row."""

import numpy as np

from ..core.arrays import Floats
from ..core.progress import Progress
from ..prepare.design import Design
from .fit import Classification, Diagnostics
from .inference import Solution
from .moments import predictor_and_variance
from .refit import Study

_INFLUENTIAL = 10
_CURVE_POINTS = 500


def diagnose(
    study: Study, design: Design, solution: Solution, scale: float, progress: Progress
) -> tuple[Floats, Diagnostics]:
    """The linear predictor and the diagnostics. `scale` is the residual variance; 1 for a GLM."""
    design = design.only(solution.columns)
    eta, leverage = predictor_and_variance(design, solution.parameters, solution.axes, progress)
    weights, residuals = study.working(design, eta)
    leverage *= weights
    free = np.where(leverage < 1 - 1e-9, 1 - leverage, np.nan)
    residuals *= np.sqrt(weights / (scale * free))
    cooks = residuals**2 * leverage / (free * len(solution.factor))
    order = -np.nan_to_num(cooks)
    top = np.argpartition(order, min(_INFLUENTIAL, design.size - 1))[:_INFLUENTIAL]
    fitted = study.family.mean(eta)
    classes = _classify(design.y, fitted) if study.settings.model == "logistic" else None
    influential = top[np.argsort(order[top])]
    return eta, Diagnostics(design.y, fitted, residuals, leverage, cooks, influential, classes)


def _classify(y: Floats, chances: Floats) -> Classification:
    """Counts rows, whatever their weights."""
    values, places = np.unique(-chances.round(12), return_inverse=True)
    events, sizes = np.bincount(places, y), np.bincount(places)
    hits, alarms = np.append(0, events.cumsum()), np.append(0, (sizes - events).cumsum())
    shown = np.unique(np.linspace(0, len(values), _CURVE_POINTS).round().astype(int))
    # Rows with the same probability stay in one group, so there can be fewer than ten.
    _, tenth = np.unique(((sizes.cumsum() - sizes / 2) * 10 // len(y))[::-1], return_inverse=True)
    totals = np.bincount(tenth, sizes[::-1])
    a, b, c, d = np.bincount(2 * y.astype(int) + (chances >= 0.5), minlength=4).tolist()
    return Classification(
        alarms[shown] / alarms[-1],
        hits[shown] / hits[-1],
        (np.bincount(tenth, (-values * sizes)[::-1]) / totals)[::-1],
        (np.bincount(tenth, events[::-1]) / totals)[::-1],
        (a, b, c, d),
    )
