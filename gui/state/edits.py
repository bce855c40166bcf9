"""The changes of settings that take more than setting one field."""

from collections.abc import Iterable
from dataclasses import replace

from engine.core.settings import Model, Names, Settings
from engine.core.steps import Derive, Step
from engine.models.criteria import why_not
from engine.prepare.steps import origin_of

NOTHING_CHOSEN = Settings(target="")


def unsteered(settings: Settings) -> Settings:
    return replace(settings, moves=(), pause=False, final_iteration=None)


def without(names: Names, gone: Iterable[str]) -> Names:
    unwanted = set(gone)
    return tuple(name for name in names if name not in unwanted)


def with_model(settings: Settings, model: Model) -> Settings:
    method = "forward" if settings.method == "best" and model != "linear" else settings.method
    return with_usable_criterion(replace(settings, model=model, method=method))


def with_usable_criterion(settings: Settings) -> Settings:
    if why_not(settings.criterion_name, settings.model, settings.method):
        return replace(settings, criterion=None)
    return settings


def with_target(settings: Settings, target: str, two_valued: bool, old_suits: bool) -> Settings:
    """The old target becomes a candidate if it `old_suits`. Other forms of the new one do not."""
    returning = (settings.target,) if old_suits and settings.target else ()
    origin = origin_of(target, settings.steps)

    def unrelated(names: Names) -> Names:
        return tuple(name for name in names if origin_of(name, settings.steps) != origin)

    ticked = settings.candidates
    settings = replace(
        settings,
        target=target,
        event=None,
        candidates=None if ticked is None else unrelated(ticked + returning),
        force=unrelated(settings.force),
        weights=None if settings.weights == target else settings.weights,
    )
    return with_model(settings, "logistic" if two_valued else "linear")


def with_kind(settings: Settings, name: str, own: str, wanted: str) -> Settings:
    """`own` is the kind that the column has in the table."""
    categorical, numeric = without(settings.categorical, [name]), without(settings.numeric, [name])
    if wanted == "category" != own:
        categorical += (name,)
    if wanted == "number" != own:
        numeric += (name,)
    settings = replace(settings, categorical=categorical, numeric=numeric)
    if wanted == "number":
        return with_grouping(with_reference(settings, name, None), name, None)
    return replace(settings, curved=without(settings.curved, [name]))


def with_reference(settings: Settings, name: str, level: str | None) -> Settings:
    others = tuple(pair for pair in settings.references if pair[0] != name)
    return replace(settings, references=others if level is None else (*others, (name, level)))


def with_grouping(settings: Settings, name: str, fewest: int | None) -> Settings:
    others = tuple(pair for pair in settings.group_rare if pair[0] != name)
    return replace(settings, group_rare=others if fewest is None else (*others, (name, fewest)))


def with_step(settings: Settings, step: Step) -> Settings:
    """A new column is ticked, unless it was made from the target."""
    if step in settings.steps:
        return settings
    settings = replace(settings, steps=(*settings.steps, step))
    if not isinstance(step, Derive) or settings.candidates is None:
        return settings
    if origin_of(step.name, settings.steps) == origin_of(settings.target, settings.steps):
        return settings
    return replace(settings, candidates=(*without(settings.candidates, [step.name]), step.name))


def without_step(settings: Settings, step: Step) -> Settings:
    """Removing a derived column also removes every setting that names it."""
    settings = replace(settings, steps=tuple(each for each in settings.steps if each != step))
    if not isinstance(step, Derive):
        return settings
    name = step.name
    for later in settings.steps:
        if name == getattr(later, "column", None) or name in getattr(later, "columns", ()):
            settings = without_step(settings, later)
    settings = with_kind(settings, name, "number", "number")

    def kept(column: str | None) -> str | None:
        return None if column == name else column

    candidates = settings.candidates and without(settings.candidates, [name])
    if settings.target == name:
        settings = replace(settings, target=step.column)
        candidates = candidates and without(candidates, [step.column])
    return replace(
        settings,
        candidates=candidates,
        force=without(settings.force, [name, settings.target]),
        curved=without(settings.curved, [name]),
        weights=kept(settings.weights),
        holdout_column=kept(settings.holdout_column),
        fold_group=kept(settings.fold_group),
        fold_time=kept(settings.fold_time),
    )
