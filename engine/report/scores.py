"""How scores and p-values are written: with enough digits to see why one beat another."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from ..analysis.run import Run
from ..core.text import number
from ..models.criteria import Criterion
from .blocks import Cell, number_cell

_SHARES = frozenset({"r2", "adj_r2", "cv_auc", "holdout_auc"})
_PENALISED = frozenset({"aic", "aicc", "bic", "cp"})
_MOST_DIGITS = 14
_LOG_SMALLEST = -700.0  # below this, exp() underflows
_RIVALS = 3  # the leading moves of an iteration that must read differently


def p_value(p: float) -> str:
    if math.isnan(p):
        return ""
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}"


def share(value: float) -> str:
    """An R² or the like, to three decimals, and more where that would round it to 1."""
    decimals = next((d for d in range(3, 10) if round(value, d) != 1), 3)
    return f"{value:z.{decimals}f}" if math.isfinite(value) else number(value)


def explained_name(run: Run) -> str:
    return "R²" if run.settings.model == "linear" else "share of deviance explained"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class ScoreFormat:
    """`digits` are decimals when `fixed`, and significant digits otherwise."""

    criterion: Criterion
    digits: int
    fixed: bool

    def score(self, value: float) -> str:
        if not math.isfinite(value):
            return number(value)
        if self.fixed:
            return f"{value:z,.{self.digits}f}"
        if self.criterion.tests_moves and value == 0:
            return "< 1e-300"
        return f"{value:#.{self.digits}g}"

    def loss(self, loss: float) -> str:
        """A p-value is written from its logarithm, which does not underflow."""
        if self.criterion.tests_moves and -math.inf < loss < _LOG_SMALLEST:
            power, rest = divmod(loss / math.log(10), 1)
            return f"{10**rest:.{self.digits - 1}f}e{power:.0f}"
        return self.score(float(self.criterion.score(loss)))

    def change(self, value: float) -> str:
        if not math.isfinite(value):
            return number(value)
        return f"{value:+,.{self.digits}f}" if self.fixed else f"{value:+.{self.digits}g}"

    def cell(self, loss: float, bar: float | None = None) -> Cell:
        value = float(self.criterion.score(loss))
        underflows = self.criterion.tests_moves and loss < _LOG_SMALLEST
        return number_cell(math.nan if underflows else value, self.loss(loss), bar)


def telling_apart(criterion: Criterion, losses: Iterable[float]) -> ScoreFormat:
    """The shortest format in which these losses, where they differ, read differently."""
    distinct = sorted({loss for loss in losses if math.isfinite(loss)})
    size = max((abs(float(criterion.score(loss))) for loss in distinct), default=1.0)
    whole = math.floor(math.log10(size)) + 1 if size else 1
    if criterion.tests_moves:
        form = ScoreFormat(criterion, 3, fixed=False)
    elif criterion.name in _SHARES:
        form = ScoreFormat(criterion, 4, fixed=True)
    elif criterion.name in _PENALISED:
        form = ScoreFormat(criterion, 2, fixed=True)
    elif -3 < whole < 13:
        form = ScoreFormat(criterion, max(5 - whole, 0), fixed=True)
    else:
        form = ScoreFormat(criterion, 5, fixed=False)
    most = _MOST_DIGITS - (max(whole, 0) if form.fixed else 0)
    for digits in range(form.digits, most + 1):
        longer = replace(form, digits=digits)
        if all(a != b for a, b in pairwise(map(longer.loss, distinct))):
            return longer
    return form  # what is left is rounding noise


def iteration_format(run: Run, number: int) -> ScoreFormat:
    """Tells the leading moves of an iteration from each other and from the model before."""
    moves = run.candidates_at(number, _RIVALS)
    losses = [move.loss for move in moves if move.chosen or not move.tied]
    if not run.criterion.tests_moves:
        losses.append(run.at(max(number - 1, 0)).loss)
    return telling_apart(run.criterion, _without_ties(losses))


def path_format(run: Run) -> ScoreFormat:
    """Tells the models along the path from each other."""
    if run.criterion.tests_moves:
        return telling_apart(run.criterion, ())
    losses = [each.loss for each in run.path if not each.past_stop]
    return telling_apart(run.criterion, _without_ties(losses))


def _without_ties(losses: list[float]) -> list[float]:
    """Losses that differ only by rounding would ask for digits that mean nothing."""
    ordered = sorted(loss for loss in losses if math.isfinite(loss))
    return ordered[:1] + [b for a, b in pairwise(ordered) if not math.isclose(a, b, rel_tol=1e-12)]
