"""How often each term is selected again on a random half of the rows."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from ..core.errors import StepforwardError
from ..core.folds import deal, generator, share_held_out
from ..core.progress import Progress
from ..models.moments import centre_of_target, cross_products
from ..models.problem import set_up
from ..models.reduction import Reduced, from_products, vouch_for
from ..models.refit import Study
from ..prepare.design import Design, joined
from ..search.ranking import rank_terms
from .assessment import Stability
from .repeats import repeat

SUBSAMPLES = 200
_BLOCKS, _FEWEST_BLOCKS = 40, 16
_BLOCK_MEMORY = 400e6


def block_count(rows: int, columns: int) -> int:
    """Into how many blocks the rows are dealt, or 0 where each half is read by itself."""
    affordable = min(_BLOCKS, int(_BLOCK_MEMORY / (8 * (columns + 2) ** 2)) // 2 * 2)
    return affordable if rows >= max(1_000, 4 * columns) and affordable >= _FEWEST_BLOCKS else 0


def _halves(
    study: Study, design: Design, whole: Reduced, progress: Progress
) -> Iterator[tuple[Design, Reduced | None]]:
    """Cross-products add up, so half of some random blocks gives a subsample without its rows."""
    settings, random = study.settings, generator(study.settings.seed, "subsamples")
    strata = design.y if settings.model == "logistic" else None
    blocks = 0 if whole.is_root else block_count(design.size, len(design.columns))
    if not blocks:
        for _ in range(SUBSAMPLES):
            yield design.take(share_held_out(design.size, 0.5, random, strata)[0]), None
        return
    labels, centre = deal(design.size, blocks, random, strata), centre_of_target(design)
    members = [design.take(np.flatnonzero(labels == block)) for block in range(blocks)]
    products = np.array([cross_products(member, centre, progress) for member in members])
    for _ in range(SUBSAMPLES):
        chosen = random.permutation(blocks) < blocks // 2
        half = joined(list(compress(members, chosen)))
        reduced = from_products(np.tensordot(chosen, products, 1), half, centre)
        yield half, vouch_for(reduced, half, progress, whole.rank)


def stability(study: Study, design: Design, whole: Reduced, progress: Progress) -> list[Stability]:
    """The run's own recipe serves every half: learning it again would span the same columns."""
    recipe, settings, quiet = study.recipe, study.settings, progress.quiet()
    included, ranks = np.zeros(len(recipe.terms)), []
    for place, (half, reduced) in enumerate(_halves(study, design, whole, quiet)):
        progress.update(place / SUBSAMPLES, f"Selecting again on half {place + 1} of {SUBSAMPLES}")
        if half.size < 3 or np.ptp(half.y) == 0:
            raise StepforwardError("Half of the rows can be too few, or have a constant target.")
        problem = set_up(study.source, recipe, settings, half, quiet, reduced)
        found, by_test = repeat(problem, quiet), problem.criterion.tests_moves
        included[found.path[found.final].model] += 1
        order = rank_terms(found.path, found.final, recipe, settings.method, by_test).order
        ranks.append(np.argsort(order) + 1)
    best, worst = np.quantile(ranks, [0.05, 0.95], axis=0, method="nearest").tolist()
    shares = (included / SUBSAMPLES).tolist()
    return [Stability(t.name, shares[i], best[i], worst[i]) for i, t in enumerate(recipe.terms)]
