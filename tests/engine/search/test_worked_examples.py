"""The loop knows nothing of least squares: a table of scores drives it just as well."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.core.progress import SILENT
from engine.core.settings import Settings
from engine.data.frames import as_table
from engine.models.criteria import Yardstick
from engine.models.problem import Problem
from engine.models.scorer import Trial
from engine.prepare.plan import plan
from engine.search.stepping import walk

ROWS = 100


@dataclass(frozen=True)
class Lookup:
    """`scores[k]` holds the adjusted R² of each term as the next after k others."""

    scores: list
    terms: tuple = ()
    deviance: float = 1.0
    perfect = False

    @property
    def size(self):
        return len(self.terms) + 1

    def deviance_with(self, term):
        return (1 - self.scores[len(self.terms)][term]) * (ROWS - self.size - 1) / (ROWS - 1)

    def trial(self, add, remove):
        return Trial(np.array([self.deviance_with(term) for term in add]), np.ones(len(add), int))

    def move(self, term):
        return replace(self, terms=(*self.terms, term), deviance=self.deviance_with(term))


def follow(names, scores):
    frame = pd.DataFrame(np.random.default_rng(0).random((ROWS, len(names) + 1)))
    frame.columns = [*names, "y"]
    planned = plan(as_table(frame), Settings("y"))
    problem = Problem(planned.settings, planned.recipe, Lookup(scores), Yardstick(ROWS, 1.0))
    last = list(walk(problem, SILENT, in_full=False))[-1]
    return [names[term] for term in last.model.terms], last.ending, 1 - last.iteration.loss


def test_chicago_listings():
    names = ["neighborhood", "room_type", "accommodates", "bedrooms", "beds"]
    scores = [
        [0.013688, 0.026635, 0.353617, 0.398461, 0.356375],
        [0.434635, 0.398099, 0.409421, None, 0.409278],
        [None, 0.434638, 0.443641, None, 0.442940],
        [None, 0.443952, None, None, 0.445611],
        [None, 0.445742, None, None, None],
    ]
    order, ending, score = follow(names, scores)
    assert order == ["bedrooms", "neighborhood", "accommodates", "beds", "room_type"]
    assert (ending, round(score, 6)) == ("exhausted", 0.445742)


def test_three_variables():
    scores = [[0.20, 0.30, 0.22], [0.28, None, 0.32], [0.31, None, None]]
    assert follow(["x1", "x2", "x3"], scores)[:2] == (["x2", "x3"], "no_gain")
