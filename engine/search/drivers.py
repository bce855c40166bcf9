"""Starts the search that the settings ask for."""

from collections.abc import Iterator

from ..core.progress import Progress
from ..models.problem import Problem
from .stepping import State, walk
from .subset import best_subset


def states(problem: Problem, progress: Progress, in_full: bool = True) -> Iterator[State]:
    """Each state of the search. The last has the ending, and may repeat the iteration before it."""
    if problem.settings.method == "best":
        yield best_subset(problem, progress, in_full)
    else:
        yield from walk(problem, progress, in_full)
