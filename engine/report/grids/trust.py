"""Tables of how far to trust a run."""

from ...analysis.run import Run
from ..blocks import BLANK, Cell, Grid, Head, LazyRows, Row, number_cell
from ..scores import capital, explained_name, share
from ..sentences import noun

_CHANCE = Head(
    "Beats chance",
    True,
    "Whether its gain is more than the best useless candidate would reach one time in twenty.",
)
_INCLUSION = Head(
    "Chosen in", True, "How often it was selected when the search was repeated on half the rows."
)
_RANKS = Head("Ranks", True, "The middle 90% of its places in the ranking in those repeats.")


def legend(run: Run) -> list[str]:
    """What the trust columns mean, for a page, which has no tooltips."""
    return [
        f"{head.title}: {head.tip[0].lower()}{head.tip[1:]}" for head in TrustColumns(run).heads
    ]


def contribution_head(run: Run) -> Head:
    tip = f"The fall in {explained_name(run)} when the final model is refitted without it."
    return Head("Contribution", True, tip)


def contribution_cells(run: Run) -> dict[str, Cell]:
    tests = run.fit.tests if run.fit else ()
    largest = max((test.contribution for test in tests), default=0.0)
    return {
        test.term: number_cell(
            test.contribution,
            f"{test.contribution:z.4f}",
            max(test.contribution, 0.0) / largest if largest > 0 else 0.0,
        )
        for test in tests
    }


class TrustColumns:
    """The chance and stability columns that a run has figures for."""

    def __init__(self, run: Run, bars: bool = False) -> None:
        assessment = run.assessment
        self._bars = bars
        self._chance: dict[str, str] = {}
        self._stability = {each.term: each for each in assessment.stability} if assessment else {}
        if assessment:
            self._chance = dict.fromkeys(assessment.within_chance, "no")
            self._chance |= dict.fromkeys(assessment.beats_chance, "yes")
        self.heads = [_CHANCE] if self._chance else []
        self.heads += [_INCLUSION, _RANKS] if self._stability else []

    def cells(self, term: str) -> list[Cell]:
        cells = [Cell(self._chance.get(term, ""))] if self._chance else []
        if found := self._stability.get(term):
            rate, best, worst = found.inclusion, found.best_rank, found.worst_rank
            # "1 to 3", since a spreadsheet would read "1-3" as a date.
            ranks = number_cell(best) if best == worst else Cell(f"{best:,} to {worst:,}")
            cells += [Cell(f"{rate:.0%}", rate, rate if self._bars else None), ranks]
        elif self._stability:
            cells += [BLANK, BLANK]
        return cells


def unseen_scores(run: Run) -> Grid | None:
    if run.assessment is None or (unseen := run.assessment.unseen) is None:
        return None
    scores = [("The rows that the model was fitted to", unseen.fitted)]
    for each in filter(None, (unseen, run.assessment.in_time_order)):
        scores.append((f"Unseen rows: {each.scheme}", each.score))
    return Grid(
        "Score on unseen rows",
        (Head("Scored on"), Head(capital(unseen.measure), True, "Higher is better.")),
        tuple(
            Row((Cell(where), number_cell(score, share(score))), "strong" if at == 1 else "plain")
            for at, (where, score) in enumerate(scores)
        ),
        "The whole selection was repeated inside each fold, and scored on the rows held out.",
    )


def stability(run: Run) -> Grid | None:
    if run.assessment is None or not run.assessment.stability:
        return None
    selected, trust = set(run.model_at(run.final.number)), TrustColumns(run, bars=True)
    contributions = contribution_cells(run)
    terms = sorted(run.assessment.stability, key=lambda each: (-each.inclusion, each.best_rank))

    def row(place: int) -> Row:
        term = terms[place].term
        cells = [Cell(term), Cell("yes" if term in selected else "no"), *trust.cells(term)]
        cells += [contributions.get(term, BLANK)] if contributions else []
        return Row(tuple(cells), "plain" if term in selected else "faint", term)

    heads = [Head(capital(noun(run))), Head("Selected"), *trust.heads]
    return Grid(
        "Stability",
        (*heads, *([contribution_head(run)] if contributions else [])),
        LazyRows(len(terms), row),
        "Being chosen often is not evidence by itself: a lucky noise variable can be too.",
    )
