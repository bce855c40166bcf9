"""The chance line: what the best remaining candidate would gain if none of them mattered.

The model's residuals are permuted, which keeps their shape and breaks any tie to the candidates.
Every candidate is then scored on each permutation, so their correlation and sizes count as they
do in the search. A GLM is treated as the weighted least-squares problem that its fit amounts to.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..core.arrays import Floats, Ints
from ..core.folds import generator
from ..core.progress import Progress
from ..models.criteria import CRITERIA
from ..models.glm import GlmScorer
from ..models.linear import LinearScorer
from ..models.problem import Problem, with_terms
from ..models.reduction import reduce
from ..models.refit import Study
from ..models.scorer import Scorer
from ..models.threads import in_shares
from ..prepare.design import Design
from ..prepare.tabulated import Tabulated, predictors
from .assessment import Chance

LEVEL = 0.05
_MANY_DRAWS, _FEW_DRAWS = 999, 199
_SMALL = 50_000  # cells of a design for which many draws are affordable
_OWN_DRAWS = 1e9  # the multiplications to spend on giving each iteration its own permutations
_SHUFFLED_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Entry:
    """A moment at which `term` entered `model` (None: nothing did), out of `candidates`."""

    iteration: int
    model: Scorer
    term: int | None
    candidates: Ints


@dataclass(frozen=True, eq=False)
class _Draws:
    """Products of the scaled columns with each permutation of the residuals."""

    products: Floats
    squares: Floats  # of each, about its mean


def chance_line(
    study: Study, problem: Problem, design: Design, entries: Sequence[Entry], progress: Progress
) -> list[Chance]:
    """`problem` has a plain scorer: one without folds."""
    random, cells = generator(study.settings.seed, "chance"), design.size * len(design.columns)
    count = _MANY_DRAWS if cells <= _SMALL else _FEW_DRAWS
    # With many rows for each column, the last model's residuals are as good as the true errors,
    # and their permutations can serve the iterations before it.
    stride = 1
    if problem.common.linear and design.size >= 50 * len(design.columns):
        stride = math.ceil(len(entries) * cells * count / _OWN_DRAWS)
    marks, draws = list[Chance](), None
    for place, entry in enumerate(reversed(entries)):
        progress.update(place / len(entries), "Drawing the chance line")
        model, working = entry.model, design
        if draws is None or place % stride == 0:
            columns, parameters = model.parameters()
            eta = predictors(design.only(columns), parameters, progress)
            weights, residuals = study.working(design, eta)
            if isinstance(model, GlmScorer):
                working = replace(design, y=residuals, weights=weights)
                start = LinearScorer.start(reduce(working, progress.quiet()), study.recipe)
                model = with_terms(start, model.terms)
            assert isinstance(model, LinearScorer)
            draws = _draw(model, working, residuals * np.sqrt(weights), count, random, progress)
        assert isinstance(model, LinearScorer)
        if mark := _mark(problem, entry, model, draws):
            marks.append(mark)
    return marks[::-1]


def _draw(
    model: LinearScorer,
    design: Design,
    residuals: Floats,
    count: int,
    random: np.random.Generator,
    progress: Progress,
) -> _Draws:
    # A shuffle rotated by a random step is as random as a new shuffle, and costs nothing to make.
    size, reduced = design.size, model.reduced
    shuffles = np.tile(residuals, (int(np.clip(_SHUFFLED_CELLS // size, 1, count)), 1))
    random.permuted(shuffles, axis=1, out=shuffles)
    rotations = sliding_window_view(np.hstack([shuffles, shuffles]), size, axis=1)
    which, steps = np.arange(count) % len(shuffles), random.integers(size, size=count)
    parts = Tabulated(design)

    def add_up(spans: Sequence[slice], progress: Progress) -> Floats:
        sums = np.zeros((len(design.columns) + 1, count))
        for span, block in parts.numbers.blocks(progress, spans):
            draws = rotations[which, steps, span].T
            if design.weights is not None:
                draws *= np.sqrt(design.weights[span, None])
            sums[parts.dense] += block @ draws
            by_row = np.ascontiguousarray(draws) if parts.tallies else draws
            for tally in parts.tallies:
                sums[tally.places] += tally.sums(span, by_row, None)
        return sums

    sums = np.sum(in_shares(add_up, parts.numbers.spans(count), progress), axis=0)
    products = (sums[1:] - np.outer(reduced.means[:-1], sums[0])) / reduced.scales[:-1, None]
    return _Draws(products, residuals @ residuals - sums[0] ** 2 / reduced.weight)


def _mark(problem: Problem, entry: Entry, model: LinearScorer, draws: _Draws) -> Chance | None:
    span, common, size = model.span, problem.common, entry.model.size
    projection, candidates = span.projection, entry.candidates
    if entry.model.perfect or not len(candidates):
        return None
    fitted = projection.inverse.T @ draws.products[projection.basis]
    products = draws.products - projection.coordinates[:, :-1].T @ fitted
    squares = np.maximum(draws.squares - (fitted**2).sum(axis=0), 1e-300)

    # For each number of coefficients, the largest share of the error that a candidate removes.
    first = span.bounds[candidates]
    single = span.bounds[candidates + 1] - first == 1
    new = first[single][projection.is_new(first[single])]
    best = {1: (products[new] ** 2 / projection.lengths[new, None]).max(axis=0)} if len(new) else {}
    for term in candidates[~single].tolist():
        novelty = projection.novelty(*span.extent(term))
        if rank := len(novelty.columns):
            gains = (novelty.whiten(products[novelty.columns]) ** 2).sum(axis=0)
            best[rank] = np.maximum(best.get(rank, 0.0), gains)
    ranks = np.array([rank for rank in best if size + rank < common.rows])
    if not len(ranks):
        return None
    kept = np.clip(1 - np.array([best[rank] for rank in ranks.tolist()]) / squares, 1e-300, 1)

    # A GLM's likelihood ratio is near the score statistic, n times the share removed, but not equal
    # to it. Scaling the draws by the winner's own ratio compares like with like.
    now, scale, actual = entry.model.deviance, float(common.rows), None
    if entry.term is not None:
        term = np.array([entry.term])
        actual = entry.model.trial(term, term[:0])
        share = 1 - model.trial(term, term[:0]).deviances[0] / model.deviance
        if not common.linear and share > 1e-9:
            scale = max(now - actual.deviances[0], 0.0) / share
    elif not common.linear:
        scale = model.deviance
    deviances = now * kept if common.linear else now - scale * (1 - kept)

    criterion = problem.criterion if problem.criterion.error is None else CRITERIA["aic"]

    def losses(deviances: Floats, ranks: Ints) -> Floats:
        if criterion.loss is None:
            return np.asarray(common.log_p(now, size, deviances, size + ranks))
        return np.asarray(criterion.loss(common, deviances, size + ranks))

    luck = np.sort(np.fmin.reduce(losses(deviances, ranks[:, None]), axis=0))
    line = float(luck[round(LEVEL * (len(luck) + 1)) - 1])
    beaten = actual is not None and bool(
        losses(actual.deviances, actual.ranks)[0] < line - criterion.tolerance(line, common.rows)
    )
    name = None if entry.term is None else problem.recipe.terms[entry.term].name
    return Chance(
        entry.iteration, name, line if criterion is problem.criterion else math.nan, beaten
    )
