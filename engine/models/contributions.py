"""What the final model loses without each of its terms, and how much each overlaps the others."""

import math
from typing import Any

import numpy as np

from ..core.arrays import NO_INTS, Ints
from ..core.progress import Progress
from .criteria import Yardstick
from .fit import TermTest
from .problem import with_terms
from .refit import Refit, Study


def term_tests(
    study: Study, whole: Refit, basis: Refit, common: Yardstick, robust: Any, progress: Progress
) -> tuple[TermTest, ...]:
    """`whole` has every column of the terms, since a redundant one steps in when another goes.

    With statsmodels' `robust` results, the tests are Wald tests.
    """
    model, recipe = whole.model, study.recipe
    terms = np.array(model.terms, dtype=np.intp)
    if not len(terms):
        return ()
    trial, span = model.trial(NO_INTS, terms), basis.structure.span
    owners, tests = span.owners[span.columns], list[TermTest]()
    for term, deviance, rank in zip(model.terms, trial.deviances, trial.ranks, strict=True):
        progress.check()
        going = (
            [t for t in model.terms if term in recipe.terms[t].parents]
            if recipe.lineage.size
            else []
        )
        if going:
            smaller = with_terms(model, [*going, term])
            deviance, rank = smaller.deviance, smaller.size - model.size
        df, lost = -int(rank), max(float(deviance) - model.deviance, 0.0)
        statistic = p_value = math.nan
        tested = np.flatnonzero(np.isin(owners, [*going, term]))
        if df and robust is None:
            scale = model.deviance / (common.rows - model.size) * df if common.linear else 1.0
            statistic = lost / scale
            log_p = common.log_p(model.deviance, model.size, deviance, model.size - df)
            p_value = math.exp(log_p[0])
        elif df and df == len(tested):
            contrasts = _contrasts(basis, tested, common.linear)
            # With too few rows behind a term, its robust covariance is singular: there is no test.
            if np.linalg.matrix_rank(robust.cov_params(contrasts)) == df:
                wald = robust.wald_test(contrasts, scalar=True)
                statistic, p_value = float(wald.statistic), float(wald.pvalue)
        vif = _inflation(basis, np.flatnonzero(owners == term))
        share = lost / common.null_deviance
        tests.append(TermTest(recipe.terms[term].name, df, statistic, p_value, share, vif))
    return tuple(tests)


def _contrasts(basis: Refit, places: Ints, linear: bool) -> Any:
    """These coefficients in terms of what statsmodels estimated: for a GLM, the model's axes."""
    projection = basis.structure.span.projection
    rows = (np.eye(len(projection.basis)) if linear else projection.inverse)[places]
    return np.hstack([np.zeros((len(places), 1)), rows])


def _inflation(basis: Refit, places: Ints) -> float:
    """The determinant of the term's block of the correlations, times that of their inverse."""
    if not len(places):
        return math.nan
    projection = basis.structure.span.projection
    own, inverse = projection.triangle[:, places], projection.inverse[places]
    logs = np.linalg.slogdet(own.T @ own)[1] + np.linalg.slogdet(inverse @ inverse.T)[1]
    return math.exp(logs / len(places))
