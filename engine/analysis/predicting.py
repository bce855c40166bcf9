"""Scores other rows with a run's final model."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats
from ..core.errors import StepforwardError
from ..core.progress import SILENT, Progress
from ..core.steps import Derive
from ..core.text import count, number, unique_names
from ..data.table import Table
from ..models.fit import Fit, Input
from ..models.threads import one_blas_thread
from .new_rows import NewRows, check_rows, typed_row
from .run import Run

__all__ = ["Input", "Prediction", "inputs", "predict", "what_if"]

_UNDO: dict[str, Callable[[Floats], Floats]] = {
    "log": np.exp,
    "sqrt": lambda values: np.maximum(values, 0) ** 2,
    "square": lambda values: np.sqrt(np.maximum(values, 0)),
}


@dataclass(frozen=True, eq=False)
class Prediction:
    frame: pd.DataFrame  # the new table's columns, then the added ones
    added: tuple[str, ...]
    scored: int
    summary: str
    score: float | None = None  # on the rows that hold the target


def _fit_of(run: Run) -> Fit:
    if run.fit is None:
        raise StepforwardError("The final model has not been fitted yet. Run the analysis first.")
    return run.fit


def inputs(run: Run) -> tuple[Input, ...]:
    return _fit_of(run).inputs


@one_blas_thread()
def predict(run: Run, table: Table, progress: Progress = SILENT) -> Prediction:
    rows = check_rows(run, _fit_of(run), table, progress)
    eta, estimates = _estimates(run, rows, progress)
    columns = {**estimates, "note": pd.array(rows.remarks, dtype="str")}
    added = unique_names([*table.frame.columns, *columns])[-len(columns) :]
    extra = pd.DataFrame(dict(zip(added, columns.values(), strict=True)))
    scored, total = int(np.count_nonzero(rows.usable)), len(eta)
    sentences = [
        f"Predicted {'all' if scored == total else f'{scored:,} of'} {count(total, 'row')}."
    ]
    if scored < total:
        sentences.append(f'The column "{added[-1]}" says why the others have no prediction.')
    if outside := int(np.count_nonzero(rows.outside & rows.usable)):
        sentences.append(f"Values lie outside the fitted range in {count(outside, 'row')}.")
    score, measure, judged = _score(run, rows, eta)
    if score is not None:
        sentences.append(f"On the {judged:,} that hold the target, the {measure} is {score:.3f}.")
    frame = pd.concat([table.frame, extra], axis=1)
    return Prediction(frame, tuple(added), scored, " ".join(sentences), score)


def what_if(run: Run, values: Mapping[str, str]) -> Prediction:
    """The prediction for typed values, with a sentence as its summary."""
    found = predict(run, typed_row(inputs(run), values))
    row = found.frame.iloc[0][list(found.added)]
    if not found.scored:
        return replace(found, summary=f"No prediction: {row.iloc[-1]}.")
    target, model = run.recipe.target, run.settings.model
    if target.levels is not None:
        value, low, high = (f"{share:.1%}" for share in row.iloc[:3])
        text = f'The probability that "{target.column}" is "{target.levels[1]}" is {value} '
        text += f"(95% interval {low} to {high})."
    else:
        step = _transform(run)
        value, low, high = (number(each) for each in row.iloc[:3])
        span = "95% of such rows lie from" if model == "linear" else "95% interval of the mean"
        name = step.column if step else target.column
        text = f'Predicted "{name}": {value} ({span} {low} to {high}).'
    return replace(found, summary=f"{text} Take care: {row.iloc[-1]}." if row.iloc[-1] else text)


def _transform(run: Run) -> Derive | None:
    made = (s for s in run.settings.steps if isinstance(s, Derive) and s.function in _UNDO)
    return next((step for step in made if step.name == run.settings.target), None)


def _estimates(run: Run, rows: NewRows, progress: Progress) -> tuple[Floats, dict[str, Floats]]:
    """The linear predictor, and the columns to add: the prediction and its interval come first."""
    from scipy.special import ndtri, stdtrit

    from ..models.families import FAMILIES
    from ..models.moments import predictor_and_variance

    fit, design, target = _fit_of(run), rows.design, run.recipe.target
    eta, variance = predictor_and_variance(design, fit.parameters, fit.covariance_root, progress)
    eta[~rows.usable] = np.nan

    def interval(name: str, reach: Floats) -> dict[str, Floats]:
        return {f"{name} low": eta - reach, f"{name} high": eta + reach}

    label = f"predicted {target.column}"
    if run.settings.model != "linear":
        if target.levels is not None:
            label = f"probability {target.column}={target.levels[1]}"
        columns = {label: eta, **interval("95% mean", ndtri(0.975) * np.sqrt(variance))}
        return eta, {name: FAMILIES[run.settings.model].mean(v) for name, v in columns.items()}

    t = stdtrit(fit.statistics["df_resid"], 0.975)
    noise = fit.statistics["residual_sd"] ** 2 / (1 if design.weights is None else design.weights)
    single = interval("95%", t * np.sqrt(variance + noise))
    columns = {label: eta, **single, **interval("95% mean", t * np.sqrt(variance))}
    if (step := _transform(run)) is None:
        return eta, columns
    undo = _UNDO[step.function]
    own = {f"predicted {step.column}": undo(eta)}
    own |= {f"{step.column} {name}": undo(values) for name, values in single.items()}
    if step.function == "log":
        # exp of the predicted log is the typical value; the average lies above it.
        own[f"average {step.column}"] = undo(eta) * fit.smearing
    return eta, own | columns


def _score(run: Run, rows: NewRows, eta: Floats) -> tuple[float | None, str, int]:
    from ..models.families import FAMILIES, area_under_curve

    family = FAMILIES[run.settings.model]
    known: Bools = rows.usable & np.isfinite(rows.design.y)
    judged = rows.design.take(np.flatnonzero(known))
    if judged.size < 2 or np.ptp(judged.y) == 0:
        return None, family.measure, 0
    if run.settings.model == "logistic":
        score = area_under_curve(judged.y, eta[known], judged.weights)
    else:
        deviance = float(family.deviance(judged.y, eta[known], judged.weights))
        score = 1 - deviance / family.null_deviance(judged.y, judged.weights)
    return score if math.isfinite(score) else None, family.measure, judged.size
