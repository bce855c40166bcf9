"""A few rows decide the result."""

from dataclasses import replace

import numpy as np

from ...core.arrays import NO_INTS, Ints
from ...core.notes import Note, Remedy
from ...core.progress import Progress
from ...core.steps import DropRows
from ...core.text import count, listing, number, percent
from ...models.fit import Diagnostics, Fit
from ...models.refit import Study

_FAR = 6.0  # in standard deviations of the other rows' residuals
_MOST = 25
_HOLDS = 0.2  # of the unexplained variation


def _far_rows(diagnostics: Diagnostics) -> Ints:
    """The rows before the widest gap among the largest residuals, if they stand well apart."""
    squares = np.nan_to_num(diagnostics.residuals) ** 2
    size = len(squares)
    most = min(max(size // 50, 2), _MOST)
    if size < 12:
        return NO_INTS
    top = np.argpartition(-squares, most)[: most + 1]
    top = top[np.argsort(-squares[top])]
    # A studentised residual squared is what the RSS would lose with that row, in variances.
    held, total = squares[top[:-1]].cumsum(), max(float(squares.sum()), 1e-300)
    far = squares[top[:-1]] > _FAR**2 * (total - held) / size
    if not (fits := far & (held >= _HOLDS * total)).any():
        return top[:0]
    gaps = np.where(fits, squares[top[:-1]] / np.maximum(squares[top[1:]], 1e-300), 0)
    return np.sort(top[: int(np.argmax(gaps)) + 1])


def few_rows(
    study: Study, terms: list[int], fit: Fit, diagnostics: Diagnostics, progress: Progress
) -> list[Note]:
    if study.settings.model == "logistic" or not len(places := _far_rows(diagnostics)):
        return []
    y, target, rows = diagnostics.actual, study.settings.target, study.rows[places] + 1
    if np.ptp(np.delete(y, places)) == 0:
        return []
    one, lowest = len(rows) == 1, y[places].min()
    text = f"{count(len(rows), 'row')} of {len(y):,} "
    spread = (y - y.mean()) ** 2
    if (share := spread[places].sum() / spread.sum()) >= _HOLDS:
        if lowest > np.delete(y, places).max():
            text += f"with a value of {number(lowest)}{'' if one else ' or more'} "
        text += f"{'holds' if one else 'hold'} {percent(share)} of the variation in "
        text += f'"{target}"'
    else:
        text += f"{'lies' if one else 'lie'} far from the model, and can decide it"
    text += f" ({'row' if one else 'rows'} {listing([str(row) for row in rows], 10)})."

    rest = replace(study, rows=np.delete(study.rows, places)).refit(terms, progress)
    kept, parameters = rest.model.parameters()
    columns, estimates = study.recipe.in_own_units(rest.columns[kept], parameters)
    after = dict(zip(columns.tolist(), estimates[1:].tolist(), strict=True))
    changed = [c for c in fit.coefficients if c.column in after and c.std_error > 0]
    if changed:
        most = max(changed, key=lambda c: abs(after[c.column] - c.estimate) / c.std_error)
        text += (
            f' Without {"it" if one else "them"}, the coefficient of "{most.name}" goes from '
            f"{number(most.estimate, 3)} to {number(after[most.column], 3)}."
        )
    label = "Leave out that row" if one else f"Leave out those {len(rows)} rows"
    remedy = Remedy(label, steps=(DropRows(tuple(rows.tolist())),))
    return [Note("few_rows", text, (target,), caution=True, remedies=(remedy,))]
