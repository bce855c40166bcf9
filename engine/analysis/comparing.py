"""Runs side by side: every method on the same rows, earlier runs, or new data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.errors import Cancelled, StepforwardError
from ..core.progress import SILENT, Progress
from ..core.settings import METHODS, Settings
from ..core.steps import DropRows
from ..core.text import listing, number, quoted, unique_names
from ..data.table import Table
from ..prepare.steps import steps_for
from .run import Run
from .selection import finished


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: tuple[Run, ...]
    labels: tuple[str, ...]
    sentence: str
    skipped: tuple[str, ...] = ()


def compare(table: Table, settings: Settings, progress: Progress = SILENT) -> Comparison:
    """Stop keeps the methods that have finished, and best subset's best so far."""
    plain = replace(settings, moves=(), pause=False, final_iteration=None, full_path=False)
    runs, skipped = list[Run](), list[str]()
    for place, (method, label) in enumerate(METHODS.items()):
        try:
            stage = progress.part(place / len(METHODS), (place + 1) / len(METHODS))
            run = finished(table, replace(plain, method=method), stage)
            if run.ending == "stopped":
                raise Cancelled
            runs.append(run)
        except StepforwardError as error:
            if not runs:
                raise
            skipped.append(f"{label} was not run. {error}")
        except Cancelled:
            if not runs:
                raise
            skipped.append(f"{label} was stopped.")
    return replace(side_by_side(runs), skipped=tuple(skipped))


def side_by_side(runs: Sequence[Run]) -> Comparison:
    labels = _labels(runs)
    differences = _differences(runs)
    alike = not differences and len({run.settings.criterion for run in runs}) == 1
    sentences = [_against_the_best(runs) if alike else "", _agreement(runs, labels), *differences]
    return Comparison(tuple(runs), labels, " ".join(filter(None, sentences)))


def _labels(runs: Sequence[Run]) -> tuple[str, ...]:
    """Each run is named by what sets it apart from the others."""
    aspects = [
        [run.data_name for run in runs],
        [run.settings.target for run in runs],
        [METHODS[run.settings.method] for run in runs],
        [run.criterion.label for run in runs],
    ]
    telling = [aspect for aspect in aspects if len(set(aspect)) > 1] or [aspects[2]]
    return tuple(unique_names(", ".join(parts) for parts in zip(*telling, strict=True)))


def _differences(runs: Sequence[Run]) -> list[str]:
    first, found = runs[0], list[str]()
    if len(targets := dict.fromkeys(run.settings.target for run in runs)) > 1:
        found.append(f"targets ({quoted(targets)})")
    if len({(run.settings.model, run.settings.weights) for run in runs}) > 1:
        found.append("models or weights")
    same_data = all(run.data_name == first.data_name for run in runs) and (
        bool(found) or all(math.isclose(run.null_deviance, first.null_deviance) for run in runs)
    )
    if not same_data or any(not np.array_equal(run.used, first.used) for run in runs):
        found.append(f"rows ({listing([f'{run.rows_used:,}' for run in runs])})")
    text = f"These runs have different {listing(found)}, so their scores cannot be compared."
    return [text] if found else []


def _against_the_best(runs: Sequence[Run]) -> str:
    by_method = {run.settings.method: run for run in runs}
    forward, criterion = by_method.get("forward"), runs[0].criterion
    same_terms = len({run.recipe.terms for run in runs}) == 1
    if forward is None or len(by_method) < 2 or criterion.tests_moves or not same_terms:
        return ""
    best = min(runs, key=lambda run: (run.final.loss, run.settings.method != "best"))
    proven = any(run.ending == "proven" for run in runs)
    gap = forward.final.loss - best.final.loss
    if not gap > criterion.tolerance(best.final.loss, best.rows_used):
        return "Forward found the best possible model." if proven else "No method beat forward."
    rival = "best possible model" if proven else f"model of {METHODS[best.settings.method].lower()}"
    return f"Forward missed the {rival} by {number(gap, 2)} in {criterion.phrase}."


def _agreement(runs: Sequence[Run], labels: Sequence[str]) -> str:
    selections = [run.selected for run in runs]
    everywhere = set(selections[0]).intersection(*selections)
    disputed = dict.fromkeys(name for each in selections for name in each if name not in everywhere)
    if len(runs) < 2:
        return ""
    if not disputed:
        return f"{'Both' if len(runs) == 2 else f'All {len(runs)}'} select the same variables."
    if len(runs) > 2:
        return f"They disagree about {quoted(disputed)}."
    gained = [name for name in selections[1] if name in disputed]
    lost = [name for name in selections[0] if name in disputed]
    changes = [f"{verb} {quoted(n)}" for verb, n in (("adds", gained), ("drops", lost)) if n]
    return f"Beside {labels[0]}, {labels[1]} {', and '.join(changes)}."


def for_new_data(table: Table, settings: Settings) -> Settings:
    """Row numbers and places on the old path mean nothing in another file, so those go."""
    portable = [step for step in settings.steps if not isinstance(step, DropRows)]
    steps, needed = steps_for(settings.named_columns(), portable)
    if missing := [name for name in needed if name not in table.frame.columns]:
        raise StepforwardError(
            f'"{table.name}" lacks {quoted(missing, 20)}, which the settings use. '
            "Add or rename those columns, or open the file and set it up afresh."
        )
    locked = tuple(m.term for m in settings.moves if m.action == "lock" and m.term is not None)
    return replace(
        settings,
        steps=tuple(steps),
        force=tuple(dict.fromkeys((*settings.force, *locked))),
        moves=tuple(move for move in settings.moves if move.action == "ban"),
        pause=False,
        final_iteration=None,
    )
