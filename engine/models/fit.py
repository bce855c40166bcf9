"""The final model and its diagnostics, as plain data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..core.arrays import Floats, Ints


@dataclass(frozen=True)
class Coefficient:
    """In the data's own units, with a 95% interval. exp() gives a GLM's odds or rate ratio."""

    name: str
    term: str | None  # None for the intercept
    column: int | None  # its place among the recipe's design columns
    estimate: float
    std_error: float
    statistic: float  # t for a linear model, z for a GLM
    p_value: float
    low: float
    high: float
    spread: float  # the standard deviation of its column
    standardiser: float  # times estimate, low or high gives the standardised value


@dataclass(frozen=True)
class TermTest:
    """What the final model loses without one term (and without the products that need it)."""

    term: str
    df: int
    statistic: float  # partial F for a linear model, likelihood ratio for a GLM
    p_value: float
    contribution: float  # the fall in R², or in the share of deviance explained
    vif: float  # for a term of several columns, the generalised VIF to the power 1 / df


@dataclass(frozen=True)
class Input:
    """One of the table's columns that a prediction needs, with what the rows used held."""

    column: str
    kind: Literal["number", "category", "date"]
    typical: str
    levels: tuple[str, ...] = ()
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: tuple[Coefficient, ...]
    tests: tuple[TermTest, ...]
    # Linear: r2, adj_r2, residual_sd, f, f_p_value. GLM: deviance, null_deviance, explained,
    # dispersion (Poisson), auc (logistic). Both: log_likelihood, aic, bic, df_resid.
    statistics: Mapping[str, float]

    # Enough to predict: the intercept, then one for each of `columns`, centred as in the design
    columns: Ints
    parameters: Floats
    covariance_root: Floats  # their covariance is its transpose times itself
    ranges: Mapping[str, tuple[float, float]]  # of each number in the model, over the rows used
    smearing: float  # the mean of exp(residual), which takes a log target back to its mean
    inputs: tuple[Input, ...]
    errors: str = "nonrobust"  # statsmodels' cov_type


@dataclass(frozen=True, eq=False)
class Classification:
    """How well a logistic model tells the event from the rest, on the rows it was fitted to."""

    false_positive_rate: Floats
    true_positive_rate: Floats
    predicted: Floats  # calibration: the mean probability in each tenth of the rows
    observed: Floats  # and the share of events there
    confusion: tuple[int, int, int, int]  # at 0.5: true no, false yes, false no, true yes


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """One entry for each row used, in the table's order."""

    actual: Floats
    fitted: Floats
    residuals: Floats  # studentised (Pearson for a GLM); NaN where the leverage is 1
    leverage: Floats
    cooks: Floats
    influential: Ints  # places in these arrays of the rows with the largest Cook's distance
    classification: Classification | None = None
