"""Which columns start ticked, and why the others do not."""

from collections.abc import Collection

import pandas as pd

from ..core.notes import Note
from ..core.progress import SILENT, Progress
from ..core.settings import Settings
from ..core.text import quoted
from ..data.suggest import omission
from .source import Source
from .steps import origin_of


def reasons_to_omit(
    source: Source, settings: Settings, progress: Progress, ticked: Collection[str] = ()
) -> dict[str, str]:
    roles = {
        settings.weights: "the weights",
        settings.holdout_column: "marks the holdout",
        settings.fold_group: "groups the folds",
    }
    origin = origin_of(settings.target, settings.steps)
    reasons = {}
    for name, series in source.columns():
        progress.check()
        if name == settings.target or name in ticked:
            continue
        if origin_of(name, settings.steps) == origin:
            reasons[name] = "from the target"
        elif reason := roles.get(name) or omission(series):
            reasons[name] = reason
    return reasons


def omissions(
    frame: pd.DataFrame, settings: Settings, progress: Progress = SILENT
) -> dict[str, str]:
    return reasons_to_omit(Source(frame), settings, progress)


def without(frame: pd.DataFrame, target: str, omitted: dict[str, str]) -> tuple[str, ...]:
    return tuple(name for name in frame.columns.tolist() if name != target and name not in omitted)


def omission_notes(omitted: dict[str, str]) -> list[Note]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in omitted.items():
        by_reason.setdefault(reason, []).append(name)
    return [
        Note("omitted", f"Not tried ({reason}): {quoted(names, 12)}.", tuple(names))
        for reason, names in by_reason.items()
    ]
