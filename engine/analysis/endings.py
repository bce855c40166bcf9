"""Why a search ended, where other criteria would have ended it, and what to beware of."""

import math
from dataclasses import replace

from ..core.notes import Note
from ..core.text import count, number, quoted
from ..models.criteria import CRITERIA, why_not
from ..models.problem import Problem
from ..search.moves import improves
from ..search.ranking import final_number
from .run import Run

_ROWS_PER_COEFFICIENT = 4


def stop_reason(run: Run) -> str:
    settings, phrase = run.settings, run.criterion.phrase
    stop = final_number(run.path, None)
    if run.final.number != stop:
        return f"Iteration {run.final.number} was taken as the final model."
    left = len(run.at(min(stop + 1, len(run.iterations))).tried)
    backward = settings.method == "backward"
    reasons = {
        "no_gain": f"Stopped because {_no_gain(run, left)}.",
        "exhausted": f"Ended because no {'term' if backward else 'candidate'} was left to try.",
        "no_score": "Stopped because no other move has a score: what is left adds no information, "
        "or needs more rows.",
        "perfect_fit": "Stopped because the fit is perfect.",
        "max_terms": f"Stopped at the limit of {count(settings.max_terms or 0, 'term')}.",
        "min_gain": f"Stopped because no move improves {phrase} by {number(settings.min_gain)}.",
        "paused": "The search is paused: it has further steps to take.",
        "stopped": "The search was stopped, so this is the model so far.",
        "proven": f"No other subset of the candidates does better by {phrase}.",
        "unproven": "The search was stopped, so this best subset so far is unproven.",
    }
    return reasons[run.ending or "stopped"]


def _no_gain(run: Run, left: int) -> str:
    settings, criterion = run.settings, run.criterion
    if criterion.tests_moves:
        enter = f"no other candidate has a p-value below {settings.p_enter:g}"
        leave = f"no term has a p-value above {settings.p_remove:g}"
        return {"forward": enter, "backward": leave}.get(settings.method, f"{enter}, and {leave}")
    better = f"{'raises' if criterion.larger_is_better else 'lowers'} {criterion.phrase}"
    if settings.method == "backward":
        return f"no removal {better}"
    if settings.method == "stepwise":
        return f"no addition or removal {better}"
    if left == 1:
        return f"the one candidate left does not {better.replace('s ', ' ', 1)}"
    return f"none of the {'other ' if len(run.final.model) else ''}{left:,} candidates {better}"


def other_stops(run: Run, problem: Problem) -> dict[str, int]:
    """The iteration after which each other criterion would first refuse this path's next move."""
    path = [run.start, *(it for it in run.iterations if it.term is not None)]
    stops = {}
    for name in ("adj_r2", "aic", "aicc", "bic"):
        loss, settings = CRITERIA[name].loss, run.settings
        if loss is None or name == settings.criterion or why_not(name, settings.model, "forward"):
            continue
        other = replace(problem, settings=replace(settings, criterion=name))
        before = math.inf
        for iteration in path:
            after = float(loss(problem.common, iteration.deviance, iteration.size))
            if iteration.number and (math.isnan(after) or not improves(other, before, after)):
                stops[name] = iteration.number - 1
                break
            before = after
    return stops


def search_notes(run: Run, perfect: bool) -> list[Note]:
    notes, final, settings = list[Note](), run.final, run.settings
    if perfect:
        columns = tuple(run.recipe.sources(final.model.tolist()))
        text = (
            f'The model fits "{settings.target}" perfectly. That usually means that the target was '
            f"worked out from {quoted(columns)}, or the other way round, and then the model says "
            "nothing new."
        )
        notes.append(Note("perfect_fit", text, columns, caution=True))
    if final.size > 2 and run.rows_used < _ROWS_PER_COEFFICIENT * (final.size - 1):
        text = (
            f"The model has {final.size:,} coefficients for {run.rows_used:,} rows, so it is "
            "likely to be overfitted: it describes these rows better than it would describe others."
        )
        notes.append(Note("overfitting", text, caution=True))
    if settings.method == "backward" and len(run.start.model) < len(run.recipe.terms):
        spare = sorted(set(range(len(run.recipe.terms))) - set(run.start.model.tolist()))
        text = (
            f"The starting model leaves out {quoted(map(run.name, spare))}: the terms before them "
            "hold the same information."
        )
        notes.append(Note("redundant", text, tuple(run.recipe.sources(spare))))
    if settings.by_hand:
        steps = [str(it.number) for it in run.iterations if it.manual]
        holds = [f'banned "{m.term}"' for m in settings.moves if m.action == "ban"]
        holds += [f'locked "{m.term}"' for m in settings.moves if m.action == "lock"]
        made = [f"chose the move in iteration {', '.join(steps)}"] if steps else []
        notes.append(Note("by_hand", f"Steered by hand: {'; '.join(made + holds)}."))
    return notes
