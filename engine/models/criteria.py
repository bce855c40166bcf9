"""Every criterion, as one entry of one table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..core.settings import METHODS, MODELS, Method, Model
from .tails import log_p_of_chi2, log_p_of_f

Values = Any  # one number, or an array with an entry for each model
TIE = 1e-10


@dataclass(frozen=True)
class Yardstick:
    """What the models of one search have in common."""

    rows: int
    null_deviance: float
    linear: bool = True
    offset: float = 0.0  # the part of −2 log L that no model changes
    full_variance: float = math.nan  # s² of the model with all candidates

    def minus_2_log_l(self, deviance: Values) -> Values:
        if not self.linear:
            return deviance + self.offset
        return self.rows * (np.log(deviance * (2 * math.pi / self.rows)) + 1) + self.offset

    def log_p(self, deviance: Values, size: Values, other: Values, other_size: Values) -> Values:
        """Tests the larger of two nested models against the smaller, whichever comes first."""
        small: Values = np.where(other_size > size, deviance, other)
        large: Values = np.where(other_size > size, other, deviance)
        added = np.abs(other_size - size)
        if self.linear:
            return log_p_of_f(large / small, added, self.rows - np.maximum(size, other_size))
        return log_p_of_chi2(small - large, added)


@dataclass(frozen=True)
class Criterion:
    """The search compares losses: scores turned so that smaller is better and no digit is lost."""

    name: str
    label: str
    phrase: str  # the label inside a sentence
    help: str
    formula: str
    # The loss of models with these deviances and sizes. Without it, `error` or a test decides.
    loss: Callable[[Yardstick, Values, Values], Values] | None = None
    error: Literal["press", "cv", "holdout"] | None = None
    larger_is_better: bool = False  # then the loss is 1 − score
    tests_moves: bool = False  # then the loss is log p
    unit: Literal["loss", "rows", "score"] = "loss"
    only: Model | None = None

    def score(self, loss: Values) -> Values:
        if self.tests_moves:
            return np.exp(loss)
        return 1 - loss if self.larger_is_better else loss

    def change(self, before: Values, after: Values) -> Values:
        if self.tests_moves:
            return after * math.nan
        return before - after if self.larger_is_better else after - before

    def tolerance(self, loss: float, rows: int) -> float:
        """Losses this close to `loss` tie with it."""
        if self.unit == "score":
            return TIE * max(1.0, abs(loss))
        return TIE * (rows if self.unit == "rows" else loss)


def _r2(common: Yardstick, deviance: Values, size: Values) -> Values:
    return deviance / common.null_deviance


def _adj_r2(common: Yardstick, deviance: Values, size: Values) -> Values:
    return deviance / common.null_deviance * ((common.rows - 1) / (common.rows - size))


def _aic(common: Yardstick, deviance: Values, size: Values) -> Values:
    return common.minus_2_log_l(deviance) + 2 * size


def _aicc(common: Yardstick, deviance: Values, size: Values) -> Values:
    k = size + common.linear
    room = common.rows - k - 1
    return _aic(common, deviance, size) + 2 * k * (k + 1) / np.where(room > 0, room, np.nan)


def _bic(common: Yardstick, deviance: Values, size: Values) -> Values:
    return common.minus_2_log_l(deviance) + size * math.log(common.rows)


def _cp(common: Yardstick, deviance: Values, size: Values) -> Values:
    return deviance / common.full_variance - common.rows + 2 * size


_ERROR = "root mean squared error (logistic and Poisson: mean deviance)"
_ALL = (
    Criterion(
        "adj_r2",
        "Adjusted R²",
        "adjusted R²",
        "The share explained, less a little for each coefficient. It lets in weak variables.",
        "1 − (1 − R²)(n − 1)/(n − p)",
        _adj_r2,
        larger_is_better=True,
        only="linear",
    ),
    Criterion(
        "r2",
        "R²",
        "R²",
        "The share explained. It never falls, so it ranks every candidate that adds anything.",
        "1 − RSS/TSS",
        _r2,
        larger_is_better=True,
        only="linear",
    ),
    Criterion(
        "aic",
        "AIC",
        "AIC",
        "Aims at good prediction. Lower is better; stricter than adjusted R².",
        "−2 log L + 2p",
        _aic,
        unit="rows",
    ),
    Criterion(
        "aicc",
        "AICc",
        "AICc",
        "AIC with a correction for few rows. Lower is better.",
        "AIC + 2k(k + 1)/(n − k − 1), with k = p + 1 for a linear model and k = p otherwise",
        _aicc,
        unit="rows",
    ),
    Criterion(
        "bic",
        "BIC",
        "BIC",
        "Keeps only variables with strong evidence. Lower is better.",
        "−2 log L + p ln n",
        _bic,
        unit="rows",
    ),
    Criterion(
        "cp",
        "Mallows' Cp",
        "Cp",
        "Compares the error with that of the model with every candidate. Lower is better.",
        "RSS/s² − n + 2p, with s² from the model with all candidates",
        _cp,
        unit="rows",
        only="linear",
    ),
    Criterion(
        "press",
        "PRESS",
        "PRESS",
        "The error when each row is predicted from all the others. Lower is better.",
        "the sum of squared leave-one-out errors",
        error="press",
        only="linear",
    ),
    Criterion(
        "pvalue",
        "p-value",
        "the p-value",
        "A term enters when its p-value is small enough, and leaves when it is too large.",
        "the p-value of the partial F test (logistic and Poisson: of the likelihood ratio)",
        tests_moves=True,
        unit="score",
    ),
    Criterion(
        "cv",
        "CV error",
        "the cross-validated error",
        "The error on each fold of the rows, predicted from the other folds. Lower is better.",
        f"the {_ERROR} over the held-out rows of all folds",
        error="cv",
    ),
    Criterion(
        "holdout",
        "Holdout error",
        "the holdout error",
        "The error on rows that are set aside while fitting. Lower is better.",
        f"the {_ERROR} on the holdout rows",
        error="holdout",
    ),
    Criterion(
        "cv_auc",
        "CV AUC",
        "the cross-validated AUC",
        "How well events are ranked in each fold, predicted from the others. Higher is better.",
        "the area under the ROC curve, averaged over stratified folds",
        error="cv",
        larger_is_better=True,
        unit="score",
        only="logistic",
    ),
    Criterion(
        "holdout_auc",
        "Holdout AUC",
        "the holdout AUC",
        "How well events are ranked among rows set aside while fitting. Higher is better.",
        "the area under the ROC curve on the holdout rows",
        error="holdout",
        larger_is_better=True,
        unit="score",
        only="logistic",
    ),
)
CRITERIA = {criterion.name: criterion for criterion in _ALL}


def why_not(name: str, model: Model, method: Method) -> str | None:
    """Why this criterion cannot be used with this model and method, or None if it can."""
    criterion = CRITERIA[name]
    if criterion.only is not None and criterion.only != model:
        return f"{criterion.label} is only for {MODELS[criterion.only].lower()} models."
    if method == "best" and model != "linear":
        return f"{METHODS[method]} is only for linear models."
    if method == "best" and criterion.loss is None:
        return f"{METHODS[method]} cannot rule models out by {criterion.phrase} without trying all."
    return None
