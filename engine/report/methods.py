"""How the analysis was done, in paragraphs fit for a paper."""

import platform
from importlib import import_module

from ..analysis.run import Run
from ..core.settings import METHODS
from ..core.text import count, listing
from ..core.version import VERSION
from ..prepare.encodings import MISSING, Category, Number
from ..prepare.steps import describe
from .effects import outcome
from .sentences import noun, steering_sentence

_ROWS_LEFT_OUT = ("filtered", "no_target", "no_weight", "zero_weight", "gaps_dropped")
_MODELS = {
    "linear": "A linear regression of {} was fitted by {}least squares",
    "logistic": "A logistic regression for {} was fitted by {}maximum likelihood",
    "poisson": "A Poisson regression of {}, with a log link, was fitted by {}maximum likelihood",
}
_SEARCHES = {
    "forward": "starting from the smallest model, the best term was added at each iteration",
    "backward": "starting from the full model, the least useful term was removed at each iteration",
    "stepwise": "the best of all additions and removals was made at each iteration",
    "best": "all subsets were searched by branch and bound",
}
_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "pandas": "pandas", "statsmodels": "statsmodels"}


def methods_paragraphs(run: Run) -> list[str]:
    paragraphs = (_data(run), _selection(run), [*_inference(run), *_checks(run), *_software(run)])
    return [" ".join(filter(None, each)) for each in paragraphs]


def _data(run: Run) -> list[str]:
    settings, recipe = run.settings, run.recipe
    total = len(run.used)
    parts = [f"The data ({run.data_name}) had {count(total, 'row')}."]
    if settings.steps:
        steps = (describe(step).rstrip(".") for step in settings.steps)
        parts.append(f"It was prepared thus: {'; '.join(s[0].lower() + s[1:] for s in steps)}.")
    parts += [note.text for note in run.notes if note.code in _ROWS_LEFT_OUT]
    rows = "all of them" if run.rows_used == total else f"the same {count(run.rows_used, 'row')}"
    parts.append(f"Every model was fitted to {rows}.")
    encodings = recipe.encodings.values()
    if any(isinstance(each, Number) and each.flagged for each in encodings):
        parts.append("A missing number was replaced by the mean, with an indicator of the gap.")
    categories = [each for each in encodings if isinstance(each, Category)]
    if any(MISSING in each.levels for each in categories):
        parts.append("A missing category was a level of its own.")
    if categories:
        parts.append(
            "Each level of a categorical variable was a candidate of its own."
            if settings.split_levels
            else "A categorical variable entered whole, as indicators against a reference level."
        )
    return parts


def _selection(run: Run) -> list[str]:
    settings, criterion = run.settings, run.criterion
    model = _MODELS[settings.model].format(outcome(run), "weighted " if settings.weights else "")
    weights = f", with {settings.weights} as the weights" if settings.weights else ""
    candidates = count(len(run.recipe.terms), f"candidate {noun(run)}")
    penalised = criterion.loss is not None and criterion.name != "r2"
    symbols = ", for n rows and p coefficients with the intercept" if penalised else ""
    parts = [
        f"{model}{weights}.",
        f"Its terms were chosen from {candidates} by {METHODS[settings.method].lower()}: "
        f"{_SEARCHES[settings.method]}.",
        f"The criterion was {criterion.phrase}: {criterion.formula}{symbols}.",
    ]
    if criterion.tests_moves:
        parts.append(
            f"Terms entered below {settings.p_enter:g} and left above {settings.p_remove:g}."
        )
    if noun(run) == "term":
        parts.append("An interaction or a square could be in a model only with its parents.")
    if run.recipe.forced:
        parts.append(f"Every model held {listing([run.name(t) for t in run.recipe.forced], 20)}.")
    return [*parts, run.stop_reason, steering_sentence(run)]


def _inference(run: Run) -> list[str]:
    if run.fit is None:
        return []
    kind = f"heteroscedasticity-robust ({run.fit.errors}) " if run.settings.robust else ""
    return [f"The final model's {kind}standard errors and 95% intervals ignore the selection."]


def _checks(run: Run) -> list[str]:
    from ..trust.stability import SUBSAMPLES

    if (found := run.assessment) is None:
        return []
    parts = []
    if found.unseen:
        parts.append(
            f"For the unseen-row score, the selection was repeated in {found.unseen.scheme}."
        )
    if found.beats_chance or found.within_chance:
        parts.append(
            "Each entry was compared with the 95th percentile of the best gain that the remaining "
            "candidates would reach if none mattered."
        )
    if found.stability:
        parts.append(
            "Stability was measured by repeating the selection on "
            f"{SUBSAMPLES} random halves of the rows."
        )
    return parts


def _software(run: Run) -> list[str]:
    libraries = [f"{label} {import_module(name).__version__}" for name, label in _LIBRARIES.items()]
    return [
        f"The random seed was {run.settings.seed}.",
        f"The software was Stepforward {VERSION}, on Python {platform.python_version()} with "
        f"{listing(libraries)}.",
    ]
