"""What the worker finds out about a table under some settings, before any run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from engine.core.arrays import Bools
from engine.core.errors import StepforwardError
from engine.core.progress import Progress
from engine.core.settings import Names, Settings
from engine.data.columns import Kind, kind_of
from engine.data.profile import Profile
from engine.data.table import Table
from engine.prepare.candidates import omissions, without
from engine.prepare.plan import Plan, plan
from engine.prepare.steps import prepare
from engine.prepare.target import two_values


@dataclass(frozen=True, eq=False)
class Columns:
    """The table after its preparation steps."""

    frame: pd.DataFrame
    kept: Bools | None
    kinds: Mapping[str, Kind]
    problem: str = ""
    profiles: dict[str, Profile] = field(default_factory=dict)  # filled as columns come into view


@dataclass(frozen=True, eq=False)
class Survey:
    settings: Settings
    columns: Columns
    omissions: Mapping[str, str]
    suggested: Names
    two_values: tuple[str, str] | None
    plan: Plan | None = None
    problem: str = ""  # why there is no plan, once there is a target

    @property
    def used(self) -> Bools | None:
        return self.plan.used if self.plan else self.columns.kept


def survey(table: Table, settings: Settings, last: Survey | None, progress: Progress) -> Survey:
    """Takes from `last` whatever the change of settings cannot have touched."""
    if last is not None and _basis(last.settings) == _basis(settings):
        found = replace(last, settings=settings, plan=None, problem="")
    else:
        same_steps = last is not None and last.settings.steps == settings.steps
        columns = last.columns if last and same_steps else _columns(table, settings, progress)
        frame = columns.frame
        omitted = omissions(frame, settings, progress)
        found = Survey(
            settings,
            columns,
            omitted,
            without(frame, settings.target, omitted),
            two_values(frame[settings.target]) if settings.target in frame else None,
        )
    if found.columns.problem or not settings.target:
        return replace(found, problem=found.columns.problem)
    try:
        return replace(found, plan=plan(table, settings, progress))
    except StepforwardError as error:
        return replace(found, problem=str(error))


def _basis(settings: Settings) -> Settings:
    """What the omissions depend on."""
    return Settings(
        settings.target,
        steps=settings.steps,
        weights=settings.weights,
        holdout_column=settings.holdout_column,
        fold_group=settings.fold_group,
    )


def _columns(table: Table, settings: Settings, progress: Progress) -> Columns:
    try:
        prepared = prepare(table, settings.steps, progress)
        frame, kept, problem = prepared.frame, prepared.kept, ""
    except StepforwardError as error:
        frame, kept, problem = table.frame, None, str(error)
    kinds = {}
    for name, series in frame.items():
        progress.check()
        kinds[str(name)] = kind_of(series)
    return Columns(frame, kept, kinds, problem)
