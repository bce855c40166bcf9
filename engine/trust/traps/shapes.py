"""A number would fit far better as a category, or with a curve."""

import math

import numpy as np

from ...core.arrays import Floats
from ...core.folds import generator
from ...core.notes import Note, Remedy
from ...core.progress import Progress
from ...core.text import percent
from ...models.fit import Fit
from ...models.refit import Study
from ...models.tails import log_p_of_f
from ...prepare.encodings import Number
from ...prepare.tabulated import Tabulated, predictors

_SAMPLE = 10_000
_FEW_VALUES = 31
_FAR_BETTER = 0.1  # the share of the remaining error that the new shape must remove
_FALSE_ALARMS = 1e-3  # over all the columns tried
_MOST_NAMED = 3
_BATCH = 64
_CLIP = 4.0  # standard deviations


class _Leftover:
    """What the final model leaves unexplained on a sample of rows, scaled by the root weights.

    The model's widest category is taken out by centring within its levels, and never written out.
    """

    def __init__(self, study: Study, fit: Fit, size: int, tests: int, progress: Progress) -> None:
        places = generator(study.settings.seed, "advice").choice(len(study.rows), size, False)
        design, groups = study.design(fit.columns), np.zeros(size, dtype=np.intp)
        others = np.arange(len(fit.columns))
        if tallies := Tabulated(design.take(places)).tallies:
            widest = max(tallies, key=lambda tally: len(tally.levels))
            groups = np.where(np.isin(widest.codes, widest.levels), widest.codes, -1)
            others = np.setdiff1d(others, widest.places - 1)
        places = places[np.lexsort((places, groups))]
        _, self._starts, self._sizes = np.unique(np.sort(groups), True, return_counts=True)
        design, self.rows = design.take(places), study.rows[places]
        weights, residuals = study.working(design, predictors(design, fit.parameters, progress))
        self._weights, self.roots = weights, np.sqrt(weights)
        self._axes = np.linalg.qr(self._centred(design.only(others).dense()[1:]).T)[0].T
        # One far row in a rare level would otherwise pass for a better shape.
        residual = self.off_model(residuals)
        reach = _CLIP * residual.std()
        self.residual = self.off_model(residual.clip(-reach, reach) / self.roots)
        self.df = size - len(self._axes) - len(self._starts)
        self.limit = math.log(_FALSE_ALARMS / tests)

    def _centred(self, columns: Floats) -> Floats:
        sums = np.add.reduceat(columns * self._weights, self._starts, axis=-1)
        means = sums / np.add.reduceat(self._weights, self._starts)
        return np.asarray((columns - means.repeat(self._sizes, axis=-1)) * self.roots)

    def off_model(self, columns: Floats) -> Floats:
        centred = self._centred(columns)
        return np.asarray(centred - (centred @ self._axes.T) @ self._axes)

    def tells(self, before: float, after: float, added: int) -> bool:
        room = added > 0 and self.df - added > 10 and before > 1e-6 * self.residual @ self.residual
        if not (room and after < (1 - _FAR_BETTER) * before):
            return False
        return bool(log_p_of_f(max(after / before, 1e-300), added, self.df - added)[0] < self.limit)


def wrong_shapes(study: Study, fit: Fit, progress: Progress) -> list[Note]:
    recipe, settings = study.recipe, study.settings
    numbers = [e for e in recipe.encodings.values() if isinstance(e, Number) and not e.is_date]
    size = min(len(study.rows), max(_SAMPLE, 10 * len(fit.columns)))
    if not numbers or size - len(fit.columns) < 25 or fit.statistics.get("r2", 0) > 1 - 1e-12:
        return []
    left = _Leftover(study, fit, size, len(numbers), progress.quiet())
    found: list[tuple[float, Note]] = []
    for low in range(0, len(numbers), _BATCH):
        progress.check()
        batch = numbers[low : low + _BATCH]
        values = np.empty((len(batch), size))
        for encoding, line in zip(batch, values, strict=True):
            encoding.apply(study.source)[0].write(left.rows, line)
        straight, curved = _errors(left, values)
        for encoding, line, before, after in zip(batch, values, straight, curved, strict=True):
            progress.check()
            name = encoding.column
            inside = name in fit.ranges
            offered = inside and (settings.squares or name in settings.curved)
            if (grouped := _as_category(left, line + encoding.centre, before, after)) is not None:
                found.append((grouped / before, _category_note(name, 1 - grouped / before)))
            elif not offered and left.tells(before, after, 1):
                found.append((after / before, _curve_note(name, 1 - after / before, inside)))
    return [note for _, note in sorted(found, key=lambda pair: pair[0])[:_MOST_NAMED]]


def _errors(left: _Leftover, values: Floats) -> tuple[list[float], list[float]]:
    """The RSS with each number added to the model, and with its square as well."""
    scaled = values / np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-300)
    rss, previous = [left.residual @ left.residual], np.zeros_like(scaled)
    for power in (scaled, scaled**2):
        new = left.off_model(power)
        new -= previous * np.vecdot(new, previous)[:, None]
        lengths = np.sqrt(np.vecdot(new, new))
        lengths[lengths <= 1e-7 * np.linalg.norm(power * left.roots, axis=1)] = np.inf
        previous = new / lengths[:, None]
        rss.append(rss[-1] - (previous @ left.residual) ** 2)
    return rss[1].tolist(), rss[2].tolist()


def _as_category(left: _Leftover, values: Floats, straight: float, curved: float) -> float | None:
    """The RSS with the number as a category, if that beats both a line and a curve by far."""
    whole = np.round(values)
    if np.abs(values[:50] - whole[:50]).max() > 1e-6:
        return None
    levels, codes = np.unique(whole, return_inverse=True)
    if not 3 < len(levels) <= min(_FEW_VALUES, len(values) // 5):
        return None
    marks = left.off_model(np.eye(len(levels))[:, codes])
    sizes, mixes = np.linalg.eigh(marks @ marks.T)
    new = sizes > 1e-9 * max(sizes[-1], 1e-300)
    gain = ((mixes[:, new].T @ (marks @ left.residual)) ** 2 / sizes[new]).sum()
    rss = float(left.residual @ left.residual - gain)
    beats = left.tells(straight, rss, len(levels) - 2) and left.tells(curved, rss, len(levels) - 3)
    return rss if beats else None


def _category_note(name: str, share: float) -> Note:
    text = (
        f'"{name}" fits far better as a category than as a number: that removes '
        f"{percent(share)} of the remaining error."
    )
    remedy = Remedy(f'Treat "{name}" as a category', categorical=(name,))
    return Note("better_as_category", text, (name,), caution=True, remedies=(remedy,))


def _curve_note(name: str, share: float, inside: bool) -> Note:
    """A square enters only after its number, which a U shape would never let in by itself."""
    text = (
        f'"{name}" fits far better with a curve than with a straight line: that removes '
        f"{percent(share)} of the remaining error."
    )
    remedy = Remedy(f'Give "{name}" a curve', curved=(name,), force=() if inside else (name,))
    return Note("better_with_curve", text, (name,), caution=True, remedies=(remedy,))
