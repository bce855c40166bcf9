"""A number would fit far better as a category, or with a curve."""

import math
from dataclasses import dataclass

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

_SAMPLE = 10_000
_FEW_VALUES = 31
_FAR_BETTER = 0.1  # the share of the remaining error that the new shape must remove
_FALSE_ALARMS = 1e-3  # over all the columns tried
_MOST_NAMED = 3
_BATCH = 256
_CLIP = 4.0  # standard deviations


@dataclass(frozen=True, eq=False)
class _Leftover:
    """What the final model leaves unexplained on some rows, all scaled by the root weights."""

    axes: Floats
    residual: Floats
    roots: Floats
    df: int
    limit: float  # of a log p-value

    def off_model(self, columns: Floats) -> Floats:
        weighted = columns * self.roots
        return np.asarray(weighted - (weighted @ self.axes.T) @ self.axes)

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
    places = np.sort(generator(settings.seed, "advice").choice(len(study.rows), size, False))
    design, rows = study.design(fit.columns).take(places), study.rows[places]
    block = design.dense()
    weights, residuals = study.working(design, fit.parameters @ block)
    roots = np.sqrt(weights)
    axes = np.linalg.qr((block * roots).T)[0].T
    residual = residuals * roots - (axes @ (residuals * roots)) @ axes
    # One far row in a rare level would otherwise pass for a better shape.
    reach = _CLIP * residual.std()
    residual = residual.clip(-reach, reach)
    residual -= (axes @ residual) @ axes
    limit = math.log(_FALSE_ALARMS / len(numbers))
    left = _Leftover(axes, residual, roots, size - len(axes), limit)

    found: list[tuple[float, Note]] = []
    for low in range(0, len(numbers), _BATCH):
        progress.check()
        batch = numbers[low : low + _BATCH]
        values = np.empty((len(batch), size))
        for encoding, line in zip(batch, values, strict=True):
            encoding.apply(study.source)[0].write(rows, line)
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
