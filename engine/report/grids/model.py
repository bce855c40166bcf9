"""Tables of the final model and its diagnostics."""

import math
from collections.abc import Callable

import numpy as np

from ...analysis.run import Run
from ...core.text import number
from ..blocks import BLANK, Cell, Grid, Head, LazyRows, Row, number_cell
from ..scores import p_value, share
from ..sentences import P_VALUE_CAUTION
from .trust import contribution_cells, contribution_head

_P = Head("p-value", True, "The chance of so large an effect if there were none. See the caution.")
RATIOS = {"logistic": "Odds ratio", "poisson": "Rate ratio"}


def _two_decimals(value: float) -> str:
    return f"{value:z,.2f}" if abs(value) < 1e9 else number(value)


_STATISTICS: dict[str, tuple[str, Callable[[float], str], str]] = {
    "r2": ("R²", share, "The share of the target's variation that the model accounts for"),
    "adj_r2": ("Adjusted R²", share, "R², less what so many coefficients would gain by luck"),
    "residual_sd": ("Residual SD", number, "The typical size of an error, in the target's units"),
    "f": ("F", number, "Tests the whole model against the intercept alone"),
    "f_p_value": ("p-value of F", p_value, "Too small, because the variables were selected"),
    "explained": ("Deviance explained", share, "The share of the lack of fit that is removed"),
    "auc": ("AUC", share, "How often an event is ranked above a non-event; 0.5 is guessing"),
    "deviance": ("Deviance", _two_decimals, "The lack of fit; lower is better"),
    "null_deviance": ("Null deviance", _two_decimals, "The lack of fit of the intercept alone"),
    "dispersion": ("Dispersion", number, "Near 1 when counts vary as a Poisson model expects"),
    "log_likelihood": ("Log-likelihood", _two_decimals, "How probable the model makes the data"),
    "aic": ("AIC", _two_decimals, "Lack of fit plus a penalty for size; lower is better"),
    "bic": ("BIC", _two_decimals, "As AIC, with a heavier penalty"),
    "df_resid": ("Residual degrees of freedom", number, "Rows less coefficients"),
}


def _ratio(estimate: float) -> Cell:
    return number_cell(math.exp(estimate) if not estimate > 709 else math.inf)


def coefficients(run: Run) -> Grid | None:
    if run.fit is None:
        return None
    found, ratio = run.fit.coefficients, RATIOS.get(run.settings.model)

    def row(place: int) -> Row:
        each = found[place]
        cells = [Cell(each.name), number_cell(each.estimate), number_cell(each.std_error)]
        cells.append(number_cell(each.statistic, _two_decimals(each.statistic)))
        cells.append(number_cell(each.p_value, p_value(each.p_value)))
        if ratio:
            cells += map(_ratio, (each.estimate, each.low, each.high))
        else:
            cells += map(number_cell, (each.low, each.high))
        standard = each.estimate * each.standardiser
        cells.append(BLANK if each.term is None else number_cell(standard, f"{standard:z.3f}"))
        return Row(tuple(cells), key=each.term)

    robust = run.settings.robust
    interval = f"The 95% confidence interval of the {ratio.lower() if ratio else 'estimate'}."
    heads = [
        Head("Term"),
        Head("Estimate", True, "The effect of one unit more, with the other terms held fixed."),
        Head("Robust SE" if robust else "Std. error", True, "How uncertain the estimate is."),
        Head("z" if ratio else "t", True, "The estimate divided by its standard error."),
        _P,
        *([Head(ratio, True, "What one unit more multiplies by; 1 is no link.")] if ratio else []),
        Head("95% low", True, interval),
        Head("95% high", True, interval),
        Head("Standardised", True, "The effect of one standard deviation more, to compare terms."),
    ]
    caption = f"The interval is that of the {ratio.lower()}. " if ratio else ""
    return Grid("Coefficients", tuple(heads), LazyRows(len(found), row), caption + P_VALUE_CAUTION)


def fit_statistics(run: Run) -> Grid | None:
    if run.fit is None:
        return None
    rows = [Row((Cell("Rows used"), number_cell(run.rows_used), BLANK))]
    for key, (name, write, meaning) in _STATISTICS.items():
        if not math.isnan(value := run.fit.statistics.get(key, math.nan)):
            rows.append(Row((Cell(name), number_cell(value, write(value)), Cell(meaning))))
    return Grid("Fit", (Head("Statistic"), Head("Value", True), Head("Meaning")), tuple(rows))


def term_tests(run: Run) -> Grid | None:
    if run.fit is None or not run.fit.tests:
        return None
    contributions = contribution_cells(run)
    tests = sorted(run.fit.tests, key=lambda test: -test.contribution)

    def row(place: int) -> Row:
        test = tests[place]
        cells = (
            Cell(test.term),
            contributions[test.term],
            number_cell(test.df),
            number_cell(test.statistic, _two_decimals(test.statistic)),
            number_cell(test.p_value, p_value(test.p_value)),
            number_cell(test.vif, _two_decimals(test.vif)),
        )
        return Row(cells, key=test.term)

    linear, contribution = run.settings.model == "linear", contribution_head(run)
    heads = (
        Head("Term"),
        contribution,
        Head("df", True, "The number of coefficients that the term costs."),
        Head("F" if linear else "LR χ²", True, "Tests the final model against that without it."),
        _P,
        Head("VIF", True, "How much overlap with other terms inflates its variance; 1 is none."),
    )
    return Grid(
        "What the model loses without each term",
        heads,
        LazyRows(len(tests), row),
        f"Contribution: t{contribution.tip[1:]} A VIF above 10 means that it overlaps with others.",
    )


def influential_rows(run: Run) -> Grid | None:
    found = run.diagnostics
    if found is None or not len(found.influential):
        return None
    table_rows = np.flatnonzero(run.used)[found.influential].tolist()
    small = max(len(str(run.rows_used)), 3)  # the decimals of figures that shrink as rows grow
    rows = []
    for row, at in zip(table_rows, found.influential, strict=True):
        cells = [
            number_cell(float(value)) for value in (row + 1, found.actual[at], found.fitted[at])
        ]
        for figures, decimals in (
            (found.residuals, 2),
            (found.leverage, small),
            (found.cooks, small),
        ):
            figure = float(figures[at])
            cells.append(
                BLANK if math.isnan(figure) else number_cell(figure, f"{figure:z.{decimals}f}")
            )
        rows.append(Row(tuple(cells), key=row))
    heads = (
        Head("Row", True, "Its number in the data table."),
        Head("Actual", True),
        Head("Predicted", True),
        Head("Residual", True, "Its error in standard deviations; beyond 3 is unusual."),
        Head("Leverage", True, "How unusual its values of the variables are, from 0 to 1."),
        Head("Cook's distance", True, "How far the model moves without it; near 1 is a lot."),
    )
    return Grid("Most influential rows", heads, rows, "The rows that move the model most.")


def confusion(run: Run) -> Grid | None:
    if run.diagnostics is None or (found := run.diagnostics.classification) is None:
        return None
    assert run.recipe.target.levels is not None
    other, event = run.recipe.target.levels
    true_no, false_yes, false_no, true_yes = found.confusion

    def row(level: str, no: int, yes: int, right: int) -> Row:
        rate = right / (no + yes) if no + yes else math.nan
        return Row(
            (Cell(level), number_cell(no), number_cell(yes), number_cell(rate, f"{rate:.1%}"))
        )

    right = (true_no + true_yes) / sum(found.confusion)
    return Grid(
        "Confusion table",
        (
            Head(f"Actual {run.settings.target}"),
            Head(f"Predicted {other}", True),
            Head(f"Predicted {event}", True),
            Head("Right", True, "The share of these rows that the model gets right."),
        ),
        (row(other, true_no, false_yes, true_no), row(event, false_no, true_yes, true_yes)),
        f"Predicting {event} from a probability of 0.5 gets {right:.1%} of the fitted rows right.",
    )
