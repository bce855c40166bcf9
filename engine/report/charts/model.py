"""Charts of the final model and its diagnostics."""

from collections.abc import Callable
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from ...analysis.run import Run
from ...core.arrays import Floats, Ints
from ...core.text import count, number
from ..plot import Axis, Chart, Rule, Series, thin
from ..scores import share

_MOST_COEFFICIENTS = 20
_MOST_DOTS = 4000
_ACROSS, _UP = 150, 100  # cells of about one dot's size
# Where one dot stands for several rows it is darker: (fewest rows, opacity).
_SHADES = ((1, 0.4), (3, 0.65), (20, 0.95))


def coefficients(run: Run) -> Chart | None:
    if run.fit is None or len(run.fit.coefficients) < 2:
        return None
    every = sorted(run.fit.coefficients[1:], key=lambda c: -abs(c.estimate * c.standardiser))
    shown = every[:_MOST_COEFFICIENTS]
    figures = [[c.standardiser * value for value in (c.estimate, c.low, c.high)] for c in shown]
    estimates, lows, highs = np.array(figures).T
    places = np.arange(len(shown), dtype=float)

    def describe(at: int) -> str:
        return f"{shown[at].name}\n{estimates[at]:.3f} (95%: {lows[at]:.3f} to {highs[at]:.3f})"

    caption = "The effect of one standard deviation more, with its 95% interval."
    if len(shown) < len(every):
        caption += f" The largest {len(shown)} of {count(len(every), 'coefficient')}."
    return Chart(
        "Standardised coefficients",
        Axis("Standardised coefficient"),
        Axis(names=tuple(each.name for each in shown)),
        (
            Series("spans", lows, places, ends=highs),
            Series("markers", estimates, places, describe=describe),
        ),
        (Rule(0, True),),
        caption,
    )


def _cloud(run: Run, x: Floats, y: Floats, names: tuple[str, str]) -> list[Series]:
    """Every row that stands apart gets its own dot, however many rows there are."""
    if len(x) <= _MOST_DOTS:
        places = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
        counts = np.ones(len(places), dtype=np.intp)
    else:
        places, counts = thin((x, _ACROSS), (y, _UP))
    rows = np.flatnonzero(run.used)[places]
    shade = np.searchsorted([fewest for fewest, _ in _SHADES], counts, side="right") - 1
    return [
        replace(_row_dots(x[places[at]], y[places[at]], rows[at], names), opacity=opacity)
        for level, (_, opacity) in enumerate(_SHADES)
        if (at := shade == level).any()
    ]


def _row_dots(x: Floats, y: Floats, rows: Ints, names: tuple[str, str]) -> Series:
    def describe(at: int) -> str:
        return f"Row {rows[at] + 1:,}\n{names[0]} {number(x[at])}\n{names[1]} {number(y[at])}"

    return Series("dots", x, y, describe=describe, keys=rows)


def _diagonal(low: float, high: float) -> Series:
    ends = np.array([low, high])
    return Series("dashes", ends, ends, "guide")


def actual_against_predicted(run: Run) -> Chart | None:
    found = run.diagnostics
    if found is None or run.settings.model == "logistic":
        return None
    names = ("Predicted", "Actual")
    spread = found.fitted if np.ptp(found.fitted) > 1e-9 * np.ptp(found.actual) else found.actual
    return Chart(
        "Actual against predicted",
        Axis(f"Predicted {run.settings.target}"),
        Axis("Actual"),
        (*_cloud(run, found.fitted, found.actual, names), _diagonal(spread.min(), spread.max())),
        caption="The closer the rows lie to the line, the better the fit.",
        square=run.settings.model == "linear",  # beside the Q-Q plot
    )


def residuals(run: Run) -> Chart | None:
    if (found := run.diagnostics) is None or not np.isfinite(found.residuals).any():
        return None
    model = run.settings.model
    return Chart(
        "Residuals against fitted",
        Axis(
            "Predicted probability" if model == "logistic" else f"Predicted {run.settings.target}"
        ),
        Axis("Studentised residual" if model == "linear" else "Pearson residual"),
        tuple(_cloud(run, found.fitted, found.residuals, ("Predicted", "Residual"))),
        (Rule(0, False),),
        "Two bands are normal for a yes/no target. Rows far from 0 surprise the model."
        if model == "logistic"
        else "An even band is good. A curve or a funnel means that the model misses something.",
    )


def qq(run: Run) -> Chart | None:
    """Only a linear model expects normal residuals."""
    if run.diagnostics is None or run.settings.model != "linear":
        return None
    values = run.diagnostics.residuals
    finite = np.flatnonzero(np.isfinite(values))
    if not len(finite):
        return None
    if len(finite) <= _MOST_DOTS:
        places = finite[np.argsort(values[finite])]
        ranks = np.arange(len(places))
    else:
        # The cells are in order of value, so their counts give each one's middle rank.
        places, counts = thin((values, _MOST_DOTS))
        ranks = np.cumsum(counts) - (counts + 1) // 2
    normal = NormalDist()
    expected = np.array([normal.inv_cdf(p) for p in ((ranks + 0.5) / len(finite)).tolist()])
    rows = np.flatnonzero(run.used)[places]
    dots = _row_dots(expected, values[places], rows, ("Expected", "Residual"))
    return Chart(
        "Normal Q-Q",
        Axis("Expected if normal"),
        Axis("Studentised residual"),
        (replace(dots, opacity=0.55), _diagonal(expected[0], expected[-1])),
        caption="Rows that leave the line are errors larger or smaller than a bell curve gives.",
        square=True,
    )


def _shares(x: Floats, y: Floats, wording: str) -> Callable[[int], str]:
    return lambda at: wording.format(x=f"{x[at]:.1%}", y=f"{y[at]:.1%}")


def roc(run: Run) -> Chart | None:
    if not (run.fit and run.diagnostics and (found := run.diagnostics.classification)):
        return None
    x, y = found.false_positive_rate, found.true_positive_rate
    if len(x) > _MOST_DOTS:
        # x + y is the distance walked along the curve.
        kept = np.union1d(thin((x + y, 1000))[0], [0, len(x) - 1])
        x, y = x[kept], y[kept]
    describe = _shares(x, y, "Finds {y} of events\nwith {x} false alarms")
    return Chart(
        "ROC curve",
        Axis("False alarms", "percent", limits=(0, 1)),
        Axis("Events found", "percent", limits=(0, 1)),
        (_diagonal(0, 1), Series("line", x, y, describe=describe)),
        caption=f"AUC {share(run.fit.statistics['auc'])} on the fitted rows. "
        "The diagonal is guessing.",
        square=True,
    )


def calibration(run: Run) -> Chart | None:
    if not (run.diagnostics and (found := run.diagnostics.classification)):
        return None
    x, y = found.predicted, found.observed
    describe = _shares(x, y, "Predicted {x}\nObserved {y}")
    top = min(1.0, 1.1 * max(x.max(), y.max()))
    return Chart(
        "Calibration",
        Axis("Predicted probability", "percent"),
        Axis("Share of events", "percent"),
        (_diagonal(0, top), Series("line", x, y), Series("markers", x, y, describe=describe)),
        caption="Each point is a tenth of the rows. On the diagonal, probabilities come true.",
        square=True,
    )
