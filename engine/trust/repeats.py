"""Repeats a run's search on other rows."""

from dataclasses import dataclass

from ..core.progress import Progress
from ..models.problem import Problem
from ..models.scorer import Scorer
from ..search.drivers import states
from ..search.iteration import Iteration
from ..search.ranking import final_number


@dataclass(frozen=True, eq=False)
class Repeat:
    path: list[Iteration]
    models: list[Scorer]  # after each iteration, if they were asked for
    final: int


def repeat(problem: Problem, progress: Progress, keep_models: bool = False) -> Repeat:
    path, models = list[Iteration](), list[Scorer]()
    for state in states(problem, progress, in_full=False):
        if state.iteration.number == len(path):
            path.append(state.iteration)
            if keep_models:
                models.append(state.model)
    progress.check()  # best subset answers Stop with its best so far, which is of no use here
    return Repeat(path, models, final_number(path, problem.settings.final_iteration))
