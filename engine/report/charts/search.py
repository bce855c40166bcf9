"""The chart of the search: the path, every move tried, and the lines to judge it by."""

import math
from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ...analysis.run import Run
from ...core.arrays import Floats, Ints
from ...models.criteria import CRITERIA
from ...search.iteration import Iteration
from ..grids import candidates
from ..plot import Axis, Chart, Kind, Role, Rule, Series, thin
from ..scores import iteration_format
from ..sentences import iteration_title

_CELLS = 200  # about the height of the chart in dots; closer scores would overlap
_MOST_DOTS = 5000
_FEWEST_SLOTS = 6  # keeps the first iterations of a live run from jumping across the chart
_MOST_MOVES = 40

# An iteration never changes, so a live chart thins each one once.
_THINNED: WeakKeyDictionary[Iteration, Ints] = WeakKeyDictionary()


@dataclass(frozen=True)
class _Heights:
    """Turns losses into places on the vertical axis."""

    run: Run
    offset: float = 0.0

    def __call__(self, losses: Floats | list[float]) -> Floats:
        values: Floats = np.asarray(losses, dtype=float)
        if self.run.criterion.tests_moves:
            return values / math.log(10)
        return np.asarray(self.run.criterion.score(values) - self.offset)

    def axis(self, origin: str, limits: tuple[float, float] | None = None) -> Axis:
        label = self.run.criterion.label
        if self.run.criterion.tests_moves:
            return Axis(label, "falling log", limits=limits)
        return Axis(f"{label}, less {origin}" if self.offset else label, limits=limits)


def _heights(run: Run, losses: list[float]) -> _Heights:
    """Scores that share their leading digits would give equal ticks, so they become differences."""
    scores = _Heights(run)(losses)
    scores = scores[np.isfinite(scores)]
    if run.criterion.tests_moves or not len(scores):
        return _Heights(run)
    size, span = np.abs(scores).max(), np.ptp(scores)
    alike = 0 < span < 2e-3 * size or (size >= 1e5 and span < 0.1 * size)
    return _Heights(run, float(scores[0]) if alike else 0.0)


def _iteration_names(run: Run) -> tuple[str, ...]:
    """What each iteration did, short enough for an axis."""

    def name(each: Iteration) -> str:
        if each.term is None:
            return "next" if each.action == "stop" and run.ending == "paused" else each.action
        return f"− {run.name(each.term)}" if each.action == "remove" else run.name(each.term)

    return tuple(name(each) for each in run.path)


def path(run: Run) -> Chart:
    if run.settings.method == "best":
        return _around_the_best(run)
    steps = [run.start, *(each for each in run.iterations if each.term is not None)]
    heights = _heights(run, [each.loss for each in steps])
    names = _iteration_names(run)
    across = (-0.5, max(len(names), _FEWEST_SLOTS if run.ending is None else 2) - 0.5)
    marks = [*_thresholds(run, across), *_chance(run, heights), *_path_series(run, steps, heights)]
    tried = _tried(run, heights)

    # A candidate far worse than any model on the path would squash the path flat.
    kept = np.concatenate([each.y for each in marks])
    kept, limits, caption = kept[np.isfinite(kept)], None, ""
    if len(kept) and (span := np.ptp(kept)) > 0:
        within = (tried.y >= kept.min() - span) & (tried.y <= kept.max() + span)
        shown = np.concatenate([kept, tried.y[within]])
        limits = (float(shown.min()), float(shown.max()))
        caption = "" if within.all() else "Candidates far from the path are off the chart."

    return Chart(
        "Selection path",
        Axis("Iteration", "whole", names, across),
        heights.axis("that at the start", limits),
        (tried, *marks),
        tuple(_other_stops(run, heights)),
        caption,
        steps=True,
    )


def _path_series(run: Run, steps: list[Iteration], heights: _Heights) -> list[Series]:
    def series(kind: Kind, chosen: list[Iteration], role: Role = "main", name: str = "") -> Series:
        def describe(place: int) -> str:
            each = chosen[place]
            move = "" if each.term is None else f": {each.action} {run.name(each.term)}"
            score = iteration_format(run, each.number).loss(each.loss)
            return f"{iteration_title(run, each.number)}{move}\n{run.criterion.label} {score}"

        numbers = np.array([each.number for each in chosen], dtype=np.intp)
        y = heights([each.loss for each in chosen])
        return Series(kind, numbers.astype(float), y, role, name, describe=describe, keys=numbers)

    taken = [each for each in steps if not each.past_stop]
    beyond = [each for each in steps if each.past_stop]
    final = [run.final] if run.ending and run.final is not steps[-1] else []
    return [
        series("line", [taken[-1], *beyond], "guide"),
        series("markers", beyond, "guide", "Past the stop"),
        series("line", taken),
        series("markers", [each for each in taken if not each.manual], name="Move made"),
        series("diamonds", [each for each in steps if each.manual], "contrast", "By hand"),
        series("rings", final, name="Final model"),
    ]


def _tried(run: Run, heights: _Heights) -> Series:
    iterations = run.iterations or (run.start,)
    places = [_thinned(each) for each in iterations]
    pairs = list(zip(iterations, places, strict=True))
    numbers = np.repeat([each.number for each in iterations], [len(at) for at in places])
    losses = np.concatenate([each.losses[at] for each, at in pairs])
    terms = np.concatenate([each.tried[at] for each, at in pairs])
    cells = _CELLS
    while len(numbers) > _MOST_DOTS:
        kept, _ = thin((numbers.astype(float), cells * 2), (losses, cells))
        numbers, losses, terms, cells = numbers[kept], losses[kept], terms[kept], cells * 3 // 4

    def describe(place: int) -> str:
        number = int(numbers[place])
        score = iteration_format(run, number).loss(float(losses[place]))
        title = f"{iteration_title(run, number)}: tried {run.name(terms[place])}"
        return f"{title}\n{run.criterion.label} {score}"

    x, y = numbers.astype(float), heights(losses)
    return Series("dots", x, y, "context", "Candidates tried", describe=describe, keys=numbers)


def _thinned(iteration: Iteration) -> Ints:
    if iteration not in _THINNED:
        losses = iteration.losses
        crowded = len(losses) > _CELLS
        every = np.flatnonzero(np.isfinite(losses))
        _THINNED[iteration] = thin((losses, _CELLS))[0] if crowded else every
    return _THINNED[iteration]


def _chance(run: Run, heights: _Heights) -> list[Series]:
    if not (run.assessment and (line := run.assessment.chance)):
        return []

    def describe(place: int) -> str:
        score = iteration_format(run, line[place].iteration).loss(line[place].loss)
        return f"One time in twenty, luck alone reaches\n{run.criterion.label} {score}"

    # A short level stroke for each iteration: each is a bar to clear, not a point on a trend.
    x = np.array([each.iteration for each in line], dtype=float)
    y = heights([each.loss for each in line])
    return [Series("spans", x - 0.4, y, "contrast", "Chance line", x + 0.4, describe=describe)]


def _thresholds(run: Run, span: tuple[float, float]) -> list[Series]:
    settings, lines = run.settings, list[tuple[str, float, Role]]()
    if run.criterion.tests_moves and settings.method != "backward":
        lines.append(("Enters below", settings.p_enter, "guide"))
    if run.criterion.tests_moves and settings.method != "forward":
        lines.append(("Leaves above", settings.p_remove, "context"))
    return [
        Series("dashes", np.array(span), np.log10([limit] * 2), role, f"{words} {limit:g}")
        for words, limit, role in lines
    ]


def _other_stops(run: Run, heights: _Heights) -> list[Rule]:
    stopping = defaultdict[int, list[str]](list)
    for name, number in run.other_stops.items():
        if name != run.criterion.name:
            stopping[number].append(CRITERIA[name].label)
    drawn = np.nan_to_num(heights([each.loss for each in run.path]))
    drawn *= -1 if run.criterion.tests_moves else 1
    low = drawn < drawn.min() / 2 + drawn.max() / 2
    return [
        Rule(at, True, f"{', '.join(names)} stop{'s' * (len(names) == 1)}", high=bool(low[at]))
        for at, names in sorted(stopping.items())
    ]


def _around_the_best(run: Run) -> Chart:
    """Best subset has no path, so this shows how close each single move comes to the best model."""
    moves = [move for move in run.candidates_at(0, _MOST_MOVES) if math.isfinite(move.loss)]
    heights = _heights(run, [run.start.loss, *(move.loss for move in moves)])
    form = iteration_format(run, 0)

    def series(removal: bool, kind: Kind, role: Role, name: str) -> Series:
        at = [place for place, move in enumerate(moves) if move.removal == removal]

        def describe(place: int) -> str:
            move = moves[at[place]]
            verb = "Without" if removal else "With"
            return f"{verb} {move.term}\n{run.criterion.label} {form.loss(move.loss)}"

        y = heights([moves[place].loss for place in at])
        return Series(kind, np.array(at, dtype=float), y, role, name, describe=describe)

    names = tuple(f"{'−' if move.removal else '+'} {move.term}" for move in moves)
    span = (-0.5, max(len(moves), 1) - 0.5)
    best = Series("dashes", np.array(span), heights([run.start.loss] * 2), "contrast", "Best model")
    return Chart(
        "Single moves from the best model",
        Axis("Move", "whole", names, span),
        heights.axis("that of the best model"),
        (
            best,
            series(True, "markers", "main", "Removing a selected one"),
            series(False, "diamonds", "guide", "Adding another"),
        ),
        caption=candidates(run, 0, _MOST_MOVES).caption,
    )
