"""Puts the final model together: coefficients, statistics, tests, diagnostics and cautions."""

import math

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.notes import Note, Remedy
from ..core.progress import Progress
from ..core.text import quoted
from ..prepare.encodings import Number
from . import inference
from .contributions import term_tests
from .criteria import CRITERIA, Yardstick
from .diagnostics import diagnose
from .families import area_under_curve
from .fit import Diagnostics, Fit
from .glm import GlmScorer
from .refit import Refit, Study
from .tails import log_p_of_chi2

_OVERDISPERSED = 1.5


def fit_final(
    study: Study, terms: list[int], columns: Ints, progress: Progress
) -> tuple[Fit, Diagnostics, list[Note]]:
    """`columns` are the design columns to which the search gave a coefficient."""
    whole = basis = study.refit(terms, progress.part(0, 0.5))
    if len(columns) < len(whole.columns):
        kept = np.flatnonzero(np.isin(whole.columns, columns))
        basis = study.refit(
            terms, progress, whole.columns[kept], whole.structure.reduced.only(kept)
        )
    design, model, linear = basis.design, basis.model, study.settings.model == "linear"
    offset = study.family.offset(design.y, design.weights)
    common = Yardstick(design.size, basis.start.deviance, linear, offset)
    df_resid, solution = design.size - model.size, inference.solve(basis)

    progress.update(0.5, "Checking each row")
    scale = model.deviance / df_resid if linear else 1.0
    eta, diagnostics = diagnose(study, design, solution, scale, progress)
    progress.update(0.8, "Working out standard errors")
    robust, errors = None, "nonrobust"
    if study.settings.robust:
        # HC3 divides by 1 − leverage, which is 0 for the only row of a level.
        errors = ("HC1" if np.isnan(diagnostics.cooks).any() else "HC3") if linear else "HC0"
        robust = inference.robust(study, basis, solution, eta, errors)
    results = robust or inference.classical(solution, df_resid)
    with np.errstate(over="ignore"):
        smearing = float(np.average(np.exp(design.y - eta), weights=design.weights))
    fit = Fit(
        inference.coefficients(study, basis, solution, results),
        term_tests(study, whole, basis, common, robust, progress),
        _statistics(study, basis, common, eta),
        basis.columns[solution.columns],
        solution.parameters,
        inference.covariance_root(solution, scale, robust),
        _ranges(study, terms),
        smearing,
        (),
        errors,
    )
    notes = _redundant_columns(study, whole, fit)
    if isinstance(model, GlmScorer):
        notes += _glm_cautions(study, basis, model, solution, fit)
    return fit, diagnostics, notes


def _statistics(study: Study, refit: Refit, common: Yardstick, eta: Floats) -> dict[str, float]:
    deviance, size, design = refit.model.deviance, refit.model.size, refit.design
    df_resid, null = common.rows - size, common.null_deviance
    names = ("r2", "adj_r2", "aic", "bic") if common.linear else ("aic", "bic")
    result = {
        name: criterion.score(criterion.loss(common, deviance, size))
        for name in names
        if (criterion := CRITERIA[name]).loss is not None
    }
    result |= {"log_likelihood": -common.minus_2_log_l(deviance) / 2, "df_resid": df_resid}
    if not common.linear:
        result |= {"deviance": deviance, "null_deviance": null, "explained": 1 - deviance / null}
    if study.settings.model == "logistic":
        result["auc"] = area_under_curve(design.y, eta, design.weights)
    elif study.settings.model == "poisson":
        weights, residuals = study.working(design, eta)
        result["dispersion"] = weights @ residuals**2 / df_resid
    else:
        result["residual_sd"] = math.sqrt(deviance / df_resid)
        if size > 1:
            result["f"] = (null - deviance) / (size - 1) / (deviance / df_resid)
            result["f_p_value"] = math.exp(common.log_p(null, 1, deviance, size)[0])
    return {name: float(value) for name, value in result.items()}


def _ranges(study: Study, terms: list[int]) -> dict[str, tuple[float, float]]:
    ranges = {}
    for name in study.recipe.sources(terms):
        if isinstance(study.recipe.encodings[name], Number):
            numbers = study.source.numbers(name)
            values = numbers.values
            if len(study.rows) < len(values):
                values = values[study.rows]
            if numbers.gaps is not None:
                values = values[np.isfinite(values)]
            if len(values):
                ranges[name] = float(values.min()), float(values.max())
    return ranges


def _redundant_columns(study: Study, whole: Refit, fit: Fit) -> list[Note]:
    spare = [study.recipe.columns[c] for c in np.setdiff1d(whole.columns, fit.columns).tolist()]
    if not spare:
        return []
    text = (
        f"No coefficient of its own for {quoted(column.name for column in spare)}: the rest of "
        "the model holds the same information, or no row has that combination."
    )
    return [Note("aliased", text, tuple(study.recipe.sources(column.term for column in spare)))]


def _glm_cautions(
    study: Study, refit: Refit, model: GlmScorer, solution: inference.Solution, fit: Fit
) -> list[Note]:
    notes, settings, rows = list[Note](), study.settings, refit.design.size
    # A coefficient's variance, over what it would be in a linear model, is one over the variance of
    # the rows that inform it. Under separation those rows are predicted with certainty.
    in_glm, in_linear = (solution.axes**2).sum(axis=0), (solution.to_design**2).sum(axis=1)
    unbounded = fit.columns[(in_glm > 50 * rows * in_linear)[1:] | model.perfect].tolist()
    if unbounded:
        columns = [study.recipe.columns[column] for column in unbounded]
        sources = tuple(study.recipe.sources(column.term for column in columns))
        text = (
            f"Separation: {quoted(column.name for column in columns)} can tell the outcome of some "
            "rows with certainty. The scores are right, but those coefficients are really "
            "infinite, and their standard errors mean nothing. Group rare levels, or leave the "
            "column out."
        )
        remedy = Remedy(f"Leave out {quoted(sources, 2)}", untick=sources)
        notes.append(Note("separation", text, sources, caution=True, remedies=(remedy,)))
    if not model.optimum.converged:
        text = "The fit did not converge, so its coefficients are not to be relied on."
        notes.append(Note("not_converged", text, caution=True))
    dispersion, df = fit.statistics.get("dispersion", 0.0), fit.statistics["df_resid"]
    if dispersion > _OVERDISPERSED and log_p_of_chi2(dispersion * df, df)[0] < math.log(0.01):
        text = (
            f'Overdispersion: "{settings.target}" varies {dispersion:.1f} times as much as a '
            "Poisson model assumes. The search lets in too many variables, and ordinary standard "
            "errors are too small. Use robust ones, and select by the cross-validated error."
        )
        notes.append(Note("overdispersion", text, (settings.target,), caution=True))
    return notes
