"""Tables of the search: the moves of an iteration, the path and the ranking."""

import math
from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np

from ...analysis.run import Candidate, Ranked, Run
from ...core.text import count
from ...search.iteration import Iteration
from ..blocks import BLANK, Cell, Grid, Head, LazyRows, Row, Tone, number_cell
from ..scores import ScoreFormat, capital, explained_name, iteration_format, path_format, share
from ..sentences import formula, iteration_title, noun
from .trust import TrustColumns

_MOVE_TIP = "How the score would change with this move."
_FIRST_PAGE = 200  # moves that are looked up at once; the rest only if someone scrolls to them


def _score_heads(run: Run, tip: str) -> list[Head]:
    score = Head(run.criterion.label, True, run.criterion.help)
    return [score] if run.criterion.tests_moves else [score, Head("Change", True, tip)]


def _leading(shown: int, total: int, what: str) -> str:
    return f"The leading {shown:,} of {count(total, what)}." if shown < total else ""


def candidates(run: Run, number: int, most: int | None = None) -> Grid:
    """The moves that an iteration tried: the chosen one, then the rest, best first."""
    iteration, before = run.at(number), run.at(max(number - 1, 0))
    criterion, form = run.criterion, iteration_format(run, number)
    first = run.candidates_at(number, _FIRST_PAGE)
    every = cache(lambda: run.candidates_at(number))
    removals = np.isin(iteration.tried, before.model)
    mixed = bool(removals.any() and not removals.all())
    noted = bool(iteration.reasons or iteration.manual or _has_tie(iteration))

    def merit(move: Candidate) -> float:
        """Above 0 for a move that the search could make."""
        if not criterion.tests_moves:
            return before.loss - move.loss
        limit = run.settings.p_remove if move.removal else run.settings.p_enter
        margin = move.loss - math.log(limit)
        return margin if move.removal else -margin

    longest = max((m for m in map(merit, first) if m > 0), default=0.0)

    def row(place: int) -> Row:
        move = first[place] if place < len(first) else every()[place]
        gain = merit(move)
        bar = 0.0 if not gain > 0 else 1.0 if gain >= longest else gain / longest
        cells = [Cell(move.term)]
        if mixed:
            cells.append(Cell("remove" if move.removal else "add"))
        if criterion.tests_moves:
            cells.append(form.cell(move.loss, bar))
        else:
            cells += [form.cell(move.loss), number_cell(move.change, form.change(move.change), bar)]
        if noted:
            cells.append(Cell(_move_note(move, iteration)))
        tone: Tone = "strong" if move.chosen else "plain" if gain > 0 else "faint"
        return Row(tuple(cells), tone, move.term)

    heads = [Head("Remove" if len(removals) and removals.all() else "Add")]
    if mixed:
        heads = [Head(capital(noun(run))), Head("Move")]
    heads += _score_heads(run, _MOVE_TIP)
    total = len(iteration.tried)
    size = min(total, most or total)
    return Grid(
        f"{iteration_title(run, number)}: candidate scores",
        (*heads, *([Head("Note")] if noted else [])),
        LazyRows(size, row),
        _leading(size, total, "candidate"),
    )


def every_move(run: Run) -> Grid:
    """All candidates of all iterations, as one long table for a spreadsheet."""
    iterations = run.iterations or (run.start,)
    starts = [0, *accumulate(len(each.tried) for each in iterations)]

    @lru_cache(maxsize=1)
    def moves(at: int) -> tuple[list[Candidate], ScoreFormat]:
        number = iterations[at].number
        return run.candidates_at(number), iteration_format(run, number)

    def row(place: int) -> Row:
        at = bisect_right(starts, place) - 1
        tried, form = moves(at)
        move = tried[place - starts[at]]
        cells = [number_cell(iterations[at].number), Cell(move.term)]
        cells += [Cell("remove" if move.removal else "add"), form.cell(move.loss)]
        if not run.criterion.tests_moves:
            cells.append(number_cell(move.change, form.change(move.change)))
        cells += [Cell("yes") if move.chosen else BLANK, Cell(_move_note(move, iterations[at]))]
        return Row(tuple(cells), "strong" if move.chosen else "plain", move.term)

    heads = [Head("Iteration", True), Head(capital(noun(run))), Head("Move")]
    heads += [*_score_heads(run, _MOVE_TIP), Head("Chosen"), Head("Note")]
    return Grid("Every move tried", tuple(heads), LazyRows(starts[-1], row))


def _has_tie(iteration: Iteration) -> bool:
    return any(term != iteration.term for term in iteration.ties)


def _move_note(move: Candidate, iteration: Iteration) -> str:
    if move.chosen and iteration.manual:
        return "chosen by hand"
    return move.reason or ("tie" if (move.tied or move.chosen) and _has_tie(iteration) else "")


def current_model(run: Run, number: int) -> Grid:
    iteration, columns = run.at(number), run.recipe.columns

    def row(place: int) -> Row:
        estimate = number_cell(float(iteration.estimates[place]))
        if not place:
            return Row((Cell("Intercept"), estimate))
        column = columns[iteration.columns[place - 1]]
        return Row((Cell(column.name), estimate), key=run.name(column.term))

    scale = {"linear": "the target", "logistic": "the log odds", "poisson": "the log of the count"}
    tip = f"The change in {scale[run.settings.model]} for one unit more, the others held fixed."
    return Grid(
        "Current model",
        (Head("Term"), Head("Coefficient", True, tip)),
        LazyRows(len(iteration.estimates), row),
        formula(run, number),
    )


def path(run: Run) -> Grid:
    """The model after each iteration."""
    form, criterion = path_format(run), run.criterion
    steps = [run.start, *(each for each in run.iterations if each.term is not None)]
    explained = criterion.name != "r2"

    def row(place: int) -> Row:
        step = steps[place]
        move = "start" if step.term is None else f"{step.action} {run.name(step.term)}"
        cells = [number_cell(step.number), Cell(move), form.cell(step.loss)]
        if not criterion.tests_moves:
            change = float(criterion.change(steps[place - 1].loss, step.loss))
            cells.append(number_cell(change, form.change(change)) if place else BLANK)
        if explained:
            fitted = run.explained_at(step.number)
            cells.append(number_cell(fitted, share(fitted)))
        marks = {
            "by hand": step.manual,
            "past the stop": step.past_stop,
            "final model": step is run.final,
        }
        cells += [number_cell(len(step.model)), Cell(", ".join(m for m in marks if marks[m]))]
        tone: Tone = "strong" if step is run.final else "faint" if step.past_stop else "plain"
        return Row(tuple(cells), tone, step.number)

    heads = [Head("#", True), Head("Move")]
    heads += _score_heads(run, "How the move changed the score.")
    heads += [Head(capital(explained_name(run)), True)] if explained else []
    heads += [Head("Terms", True, "The size of the model after the move."), Head("Note")]
    return Grid("The path", tuple(heads), LazyRows(len(steps), row))


def ranking(run: Run, most: int | None = None) -> Grid:
    """Every term in order of entry, with the trust figures once they are known."""
    ranked, form, trust = run.ranking, path_format(run), TrustColumns(run)
    by_entry = run.settings.method in ("forward", "stepwise")
    by_hand = {
        run.name(each.term): f"{'entered' if each.action == 'add' else 'removed'} by hand"
        if each.manual
        else ""
        for each in run.iterations[: run.final.number]
        if each.term is not None
    }
    held = {"lock": "locked", "ban": "banned"}
    by_hand |= {m.term: held[m.action] for m in run.settings.moves if m.term and m.action in held}

    def note(each: Ranked) -> str:
        return "forced" if each.status == "forced" else by_hand.get(each.term) or each.reason

    size = min(len(ranked), most or len(ranked))
    noted = any(map(note, ranked[:size]))

    def row(place: int) -> Row:
        each = ranked[place]
        out = each.status == "out"
        cells = [Cell("out") if out else number_cell(place + 1), Cell(each.term)]
        if run.criterion.tests_moves and each.iteration and not out:
            cells.append(form.cell(run.at(each.iteration).loss))
        else:
            cells.append(number_cell(each.score, form.score(each.score)))
        if not run.criterion.tests_moves:
            cells.append(number_cell(each.change, form.change(each.change)))
        cells += trust.cells(each.term)
        if noted:
            cells.append(Cell(note(each)))
        return Row(tuple(cells), "faint" if out else "plain", each.term)

    variable = capital(noun(run))
    heads = [Head("#", True), Head(variable)]
    if by_entry:
        title = f"{variable}s in order of entry"
        meaning = "Order of entry is neither importance nor cause. The score is that on entry"
        heads += _score_heads(run, "How the score changed on entry, or would change.")
    else:
        title = f"{variable}s by the cost of removing them"
        meaning = "The order says nothing of cause. The score is that of removing a selected one"
        heads += _score_heads(run, "How the score would change if this one moved.")
    if len(run.final.model) < size:
        backward = run.settings.method == "backward"
        meaning += ", or that when one left" if backward else ", or that of adding one that is out"
    return Grid(
        title,
        (*heads, *trust.heads, *([Head("Note")] if noted else [])),
        LazyRows(size, row),
        f"{meaning}. {_leading(size, len(ranked), noun(run))}".strip(),
    )
