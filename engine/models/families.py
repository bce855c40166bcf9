"""What differs between linear, logistic and Poisson models, in terms of the linear predictor."""

import numpy as np
from scipy.special import gammaln, xlogy

from ..core.arrays import Floats
from ..core.settings import Model

_EXP_LIMIT = 300.0


def weighted_sum(values: Floats, weights: Floats | None) -> Floats:
    """Over the last axis."""
    return np.asarray(values.sum(axis=-1) if weights is None else values @ weights)


class Family:
    """The linear model. Wherever the predictor `eta` has several rows, each is one model."""

    measure = "R²"

    def link(self, mean: float) -> float:
        return mean

    def mean(self, eta: Floats) -> Floats:
        return eta

    def variance(self, mean: Floats) -> Floats:
        return np.ones_like(mean)

    def deviance(self, y: Floats, eta: Floats, weights: Floats | None) -> Floats:
        return weighted_sum((y - eta) ** 2, weights)

    def offset(self, y: Floats, weights: Floats | None) -> float:
        """The part of −2 log L that is the same for every model of these rows."""
        return 0.0 if weights is None else -float(np.log(weights).sum())

    def null_deviance(self, y: Floats, weights: Floats | None) -> float:
        eta = self.link(float(np.average(y, weights=weights)))
        return float(self.deviance(y, np.full(len(y), eta), weights))


class Logistic(Family):
    measure = "AUC"

    def link(self, mean: float) -> float:
        mean = min(max(mean, 1e-15), 1 - 1e-15)
        return float(np.log(mean / (1 - mean)))

    def mean(self, eta: Floats) -> Floats:
        mean = np.negative(eta)
        with np.errstate(over="ignore"):
            np.exp(mean, out=mean)
        mean += 1.0
        return np.reciprocal(mean, out=mean)

    def variance(self, mean: Floats) -> Floats:
        return mean * (1 - mean)

    def deviance(self, y: Floats, eta: Floats, weights: Floats | None) -> Floats:
        # −log L of a row is log(1 + exp(m)), where m is how far it lies on the wrong side.
        margins = eta * (1 - 2 * y)
        with np.errstate(over="ignore"):
            losses = np.log1p(np.exp(margins))
        sums = weighted_sum(losses, weights)
        if not np.isfinite(sums).all():
            sums = weighted_sum(np.where(np.isinf(losses), margins, losses), weights)
        return 2 * sums

    def offset(self, y: Floats, weights: Floats | None) -> float:
        return 0.0


class Poisson(Family):
    measure = "share of deviance explained"

    def link(self, mean: float) -> float:
        return float(np.log(max(mean, 1e-15)))

    def mean(self, eta: Floats) -> Floats:
        return np.exp(np.minimum(eta, _EXP_LIMIT))

    def variance(self, mean: Floats) -> Floats:
        return mean

    def deviance(self, y: Floats, eta: Floats, weights: Floats | None) -> Floats:
        eta = np.minimum(eta, _EXP_LIMIT)
        return 2 * weighted_sum(y * (np.log(np.maximum(y, 1)) - eta) + np.exp(eta) - y, weights)

    def offset(self, y: Floats, weights: Floats | None) -> float:
        return -2 * float(weighted_sum(xlogy(y, y) - y - gammaln(y + 1), weights))


FAMILIES: dict[Model, Family] = {"linear": Family(), "logistic": Logistic(), "poisson": Poisson()}


def area_under_curve(y: Floats, eta: Floats, weights: Floats | None) -> float:
    """The chance that an event is ranked above a non-event, with ties counted as half."""
    weights = np.ones(len(y)) if weights is None else weights
    order = np.argsort(eta)
    # Rows with the same values can differ by rounding in their predictor; they are still ties.
    ranks = np.concatenate([[0], np.cumsum(np.diff(eta[order]) > 1e-11)])
    events = np.bincount(ranks, (weights * y)[order])
    others = np.bincount(ranks, (weights * (1 - y))[order])
    pairs = events.sum() * others.sum()
    return float(events @ (np.cumsum(others) - others / 2) / pairs) if pairs else np.nan
