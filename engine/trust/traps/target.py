"""The target does not suit a linear model, or is made of its candidates."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Floats
from ...core.notes import Note, Remedy
from ...core.progress import Progress
from ...core.steps import Derive
from ...core.text import count, percent, quoted
from ...models.fit import Diagnostics
from ...models.refit import Study
from ...prepare.steps import origin_of

_SKEWED = 1.5
_NEARLY_ALL = 0.95
_SMALL_COUNT = 30
_FEW_ZEROS = 0.01  # the share of rows that a log may cost
_SAMPLE = 100_000


def _skewness(values: Floats) -> float:
    centred = values - values.mean()
    scaled = centred / (centred.std() or 1.0)
    return float((scaled * scaled) @ scaled / len(values))


def wrong_scale(study: Study, diagnostics: Diagnostics, explained: float) -> list[Note]:
    """A skewed target that the model follows, with even errors, is no trap."""
    settings, y, fitted = study.settings, diagnostics.actual, diagnostics.fitted
    name, low, high = settings.target, y.min(), y.max()
    if settings.model != "linear" or len(y) < 30 or explained > 1 - 1e-9:
        return []
    if not ((y > low) & (y < high)).any():
        text = f'"{name}" has only two values, which suits a logistic model better than a linear.'
        remedy = Remedy("Use a logistic model", model="logistic")
        return [Note("two_valued", text, (name,), caution=True, remedies=(remedy,))]
    if low < 0 or origin_of(name, settings.steps) != name:
        return []

    some = slice(None, None, len(y) // _SAMPLE + 1)
    errors = y[some] - fitted[some]
    fanning = np.ptp(fitted[some]) > 0 and np.corrcoef(np.abs(errors), fitted[some])[0, 1] > 0.2
    skewed = _skewness(y[some]) > _SKEWED and (fanning or _skewness(errors) > 1)
    impossible = int(np.count_nonzero(fitted < 0))
    if impossible < max(3, 0.01 * len(y)) and not skewed:
        return []
    remedies, zeros = [], int(np.count_nonzero(y == 0))
    if (y == np.round(y)).all() and np.median(y) < _SMALL_COUNT:
        remedies.append(Remedy("Use a Poisson model", model="poisson"))
    step = Derive(name, "log" if zeros <= _FEW_ZEROS * len(y) else "sqrt")
    label = f'Explain "{step.name}"'
    if zeros and step.function == "log":
        label += f", without {count(zeros, 'row')} of 0"
    remedies.append(Remedy(label, steps=(step,), target=step.name, untick=(step.name,)))
    if step.name in study.source.frame.columns:
        remedies[-1] = replace(remedies[-1], steps=())
    findings = []
    if skewed:
        findings.append(f'"{name}" is strongly skewed, so its largest values steer the model.')
    if impossible:
        findings.append(
            f"The model predicts impossible negative values for {count(impossible, 'row')}."
        )
    code = "skewed" if skewed else "impossible"
    return [Note(code, " ".join(findings), (name,), caution=True, remedies=tuple(remedies))]


def parts_of_target(
    study: Study, leading: list[int], explained: float, progress: Progress
) -> list[Note]:
    """`leading` holds the selected terms, the strongest first."""
    if explained <= _NEARLY_ALL:
        return []
    refit = study.refit(leading[:3], progress)
    model = refit.start
    for term in leading[:3]:
        model = model.move(term)
        if (share := 1 - model.deviance / refit.start.deviance) > _NEARLY_ALL:
            names = tuple(study.recipe.sources(model.terms))
            one = len(names) == 1
            text = (
                f"{quoted(names)} alone {'explains' if one else 'explain'} {percent(share)} of "
                f'"{study.settings.target}". If it is worked out from '
                f"{'that' if one else 'those'}, as revenue is from units and price, the model "
                "says nothing new."
            )
            remedy = Remedy(f"Leave out {quoted(names)}", untick=names)
            remedies = (remedy,) if len(names) < len(study.recipe.encodings) else ()
            return [Note("parts_of_target", text, names, caution=True, remedies=remedies)]
    return []
