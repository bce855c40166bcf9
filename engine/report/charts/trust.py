"""Charts of how far to trust a run."""

import numpy as np

from ...analysis.run import Run
from ...core.text import count
from ..plot import Axis, Chart, Role, Rule, Series
from ..scores import capital, explained_name, share
from ..sentences import iteration_title, noun

_MOST_TERMS = 20


def unseen_by_iteration(run: Run) -> Chart | None:
    assessment = run.assessment
    if not (assessment and (unseen := assessment.unseen)) or len(unseen.by_iteration) < 2:
        return None
    moves = sum(each.term is not None for each in run.iterations)

    def line(scores: list[float], role: Role, name: str) -> list[Series]:
        def describe(at: int) -> str:
            return f"{iteration_title(run, at)}\n{name}: {unseen.measure} {share(scores[at])}"

        numbers = np.arange(len(scores))
        x, y = numbers.astype(float), np.array(scores)
        keys = np.minimum(numbers, moves)
        return [
            Series("line", x, y, role),
            Series(
                "markers" if role == "main" else "diamonds",
                *(x, y, role, name),
                describe=describe,
                keys=keys,
            ),
        ]

    series = line(unseen.by_iteration.tolist(), "main", "Unseen rows")
    if unseen.measure == explained_name(run):
        fitted = [run.explained_at(number) for number in range(moves + 1)]
        series = line(fitted, "guide", "Fitted rows") + series
    shortest = assessment.shortest
    return Chart(
        "Score on unseen rows, by iteration",
        Axis("Iteration", "whole"),
        Axis(capital(unseen.measure)),
        tuple(series),
        (Rule(shortest.iteration, True, "About as good"),) if shortest else (),
        "Where the line for unseen rows levels off or falls, further moves only fit noise.",
    )


def stability(run: Run) -> Chart | None:
    if not (run.assessment and run.assessment.stability):
        return None
    every = sorted(run.assessment.stability, key=lambda each: (-each.inclusion, each.best_rank))
    shown, selected = every[:_MOST_TERMS], set(run.model_at(run.final.number))

    def beams(inside: bool, role: Role, name: str) -> Series:
        at = [place for place, each in enumerate(shown) if (each.term in selected) == inside]
        rates = np.array([shown[place].inclusion for place in at])

        def describe(place: int) -> str:
            return f"{shown[at[place]].term}\nChosen in {rates[place]:.0%} of repeats"

        y = np.array(at, dtype=float)
        return Series("beams", np.zeros(len(at)), y, role, name, rates, describe=describe)

    caption = "How often each was selected when the search was repeated on half the rows."
    if len(shown) < len(every):
        caption += f" The leading {len(shown)} of {count(len(every), noun(run))}."
    return Chart(
        "How often each is chosen",
        Axis("Share of repeats", "percent", limits=(0, 1)),
        Axis(names=tuple(each.term for each in shown)),
        (beams(True, "main", "In the final model"), beams(False, "context", "Not in it")),
        caption=caption,
    )
