"""Several runs side by side."""

from collections import Counter

from ...analysis.comparing import Comparison
from ...analysis.run import Run
from ..blocks import BLANK, Cell, Grid, Head, LazyRows, Row, number_cell
from ..scores import capital, explained_name, share, telling_apart
from ..sentences import unfinished


def comparison(compared: Comparison) -> Grid:
    """The scores, then each variable that any run selected. Disagreements come first."""
    runs = compared.runs
    places = [{term: at for at, term in enumerate(run.selected, 1)} for run in runs]
    votes = Counter(term for each in places for term in each)
    terms = sorted(votes, key=lambda term: (votes[term] == len(runs), -votes[term]))
    scores = _scores(runs)

    def row(place: int) -> Row:
        if place < len(scores):
            return scores[place]
        term = terms[place - len(scores)]
        cells = (Cell("✓") if term in each else BLANK for each in places)
        return Row((Cell(term), *cells), "strong" if votes[term] < len(runs) else "plain", term)

    return Grid(
        "Variables by method",
        (Head(""), *map(_head, compared.labels, runs)),
        LazyRows(len(scores) + len(terms), row),
        "A tick marks a selected variable. The runs disagree on those in bold."
        if any(size < len(runs) for size in votes.values())
        else "A tick marks a selected variable.",
    )


def _head(label: str, run: Run) -> Head:
    """A search that did not reach its end must not pass for one that did."""
    if unfinished(run):
        return Head(f"{label} ({run.ending})", True, run.stop_reason)
    return Head(label, True)


def _scores(runs: tuple[Run, ...]) -> list[Row]:
    lines: dict[str, list[Cell]] = {}

    def put(label: str, at: int, cell: Cell) -> None:
        lines.setdefault(label, [BLANK] * len(runs))[at] = cell

    for at, run in enumerate(runs):
        if not run.criterion.tests_moves:
            rivals = (each.score for each in runs if each.criterion is run.criterion)
            # Runs that reach one model by different paths differ in the last digits only.
            distinct = {f"{score:.10g}": score for score in rivals}.values()
            losses = [each.final.loss for each in runs if each.score in distinct]
            put(run.criterion.label, at, telling_apart(run.criterion, losses).cell(run.final.loss))
    for at, run in enumerate(runs):
        if run.criterion.name != "r2":
            fitted = run.explained_at(run.final.number)
            put(capital(explained_name(run)), at, number_cell(fitted, share(fitted)))
        if run.assessment and (unseen := run.assessment.unseen):
            label = f"{capital(unseen.measure)} on unseen rows"
            put(label, at, number_cell(unseen.score, share(unseen.score)))
    for at, run in enumerate(runs):
        put("Terms selected", at, number_cell(len(run.final.model)))
        put("Rows used", at, number_cell(run.rows_used))
    return [Row((Cell(label), *cells)) for label, cells in lines.items()]
