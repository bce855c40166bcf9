"""Every method, criterion and model takes the path that plain refitting takes."""

import numpy as np
import pytest

from engine import select
from engine.core.folds import deal, each_held_out, generator, share_held_out
from engine.models.criteria import CRITERIA, why_not
from tests.oracle import Oracle, mixed_table, near

CANDIDATES = ["a", "g", "b", "h", "c", "twice", "is_q"]
COMBINATIONS = [
    (model, method, criterion)
    for model in ("linear", "logistic", "poisson")
    for method in ("forward", "backward", "stepwise")
    for criterion in CRITERIA
    if why_not(criterion, model, method) is None
]


def splits_for(frame, model, criterion):
    strata = frame["y"].to_numpy() if model == "logistic" else None
    random = generator(0, "criterion")
    if criterion.startswith("cv"):
        return each_held_out(deal(len(frame), 3, random, strata))
    return [share_held_out(len(frame), 0.3, random, strata)]


def check(frame, model, method, criterion, weights=None, candidates=CANDIDATES, **options):
    oracle = Oracle(frame, candidates, model, weights, splits_for(frame, model, criterion))
    selected, path = oracle.search(method, criterion)
    options |= {"model": model, "method": method, "criterion": criterion, "weights": weights}
    found = select(frame, "y", candidates=candidates, missing="keep", folds=3, **options).to_dict()
    assert [it["term"] for it in found["iterations"]] == [term for term, _ in path]
    # A held-out error follows the coefficients, which converge as the root of the deviance does.
    precision = 1e-6 if model != "linear" and CRITERIA[criterion].loss is None else 1e-8
    for ours, (_, theirs) in zip(found["iterations"], path, strict=True):
        assert ours["candidates"] == near(theirs, precision)
    assert set(found["selected"]) == set(selected)
    assert sorted(found["ranking"]) == sorted(candidates)


@pytest.mark.parametrize(("model", "method", "criterion"), COMBINATIONS)
def test_path(model, method, criterion):
    first = 2 * COMBINATIONS.index((model, method, criterion))
    check(mixed_table(first, model), model, method, criterion)
    weights = None if criterion.endswith("auc") else "w"
    check(mixed_table(first + 1, model), model, method, criterion, weights)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("method", ["forward", "backward", "stepwise"])
def test_close_fits_and_near_copies_take_the_accurate_route(seed, method):
    frame, random = mixed_table(seed), np.random.default_rng(seed + 99)
    frame["near"] = frame["c"] + 1e-4 * random.normal(size=len(frame))
    frame["y"] += 300 * frame["c"] * (seed % 2)
    check(frame, "linear", method, "aic", "w" if seed % 4 else None, [*CANDIDATES, "near"])


@pytest.mark.parametrize("seed", range(4))
def test_categories_of_many_levels_are_tabulated(seed):
    frame, random = mixed_table(seed, rows=400), np.random.default_rng(seed + 99)
    town = random.integers(24, size=400)
    frame["town"], frame["region"] = [f"t{i}" for i in town], [f"r{i // 3}" for i in town]
    frame["y"] += town // 3 % 2 + (town % 3) * 0.4
    method = ["forward", "stepwise", "backward", "stepwise"][seed]
    check(frame, "linear", method, "aic", "w" if seed % 2 else None, ["region", "town", *"agb"])


@pytest.mark.parametrize("criterion", ["adj_r2", "r2", "aic", "aicc", "bic", "cp"])
@pytest.mark.parametrize("seed", range(4))
def test_best_subset_equals_full_enumeration(criterion, seed):
    frame, force, most = mixed_table(seed), ["h"] * (seed == 1), 2 if seed == 2 else 99
    candidates = CANDIDATES[: 5 if seed == 3 else None]
    options = {"method": "best", "criterion": criterion, "force": force, "max_terms": most}
    result = select(frame, "y", candidates=candidates, missing="keep", **options)
    oracle = Oracle(frame, candidates)
    assert result.score == pytest.approx(oracle.best_score(criterion, force, most), rel=1e-9)
    assert oracle.score(result.selected, criterion) == pytest.approx(result.score, rel=1e-9)
    assert "twice" not in result.selected
    assert result.selected[: len(force)] == force


@pytest.mark.parametrize("seed", range(10))
def test_best_subset_finds_what_greedy_search_can_miss(seed):
    random = np.random.default_rng(seed)
    frame = mixed_table(seed, rows=30)[["y"]]
    x = random.normal(size=(30, 3)) @ random.normal(size=(3, 8)) + 0.3 * random.normal(size=(30, 8))
    frame[list("abcdefgh")] = x
    frame["y"] = x @ random.normal(size=8) + random.normal(size=30)
    expected = Oracle(frame, list("abcdefgh")).best_score("bic")
    assert select(frame, "y", method="best", criterion="bic").score == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_units_references_and_row_order_never_change_the_path(seed, model):
    frame = mixed_table(seed, model)
    options = {"candidates": CANDIDATES, "model": model, "method": "stepwise", "squares": True}
    before = select(frame, "y", interactions=model == "linear", **options)
    changed = frame.sample(frac=1, random_state=seed)
    changed = changed.assign(b=changed["b"] * 1e-30, c=changed["c"] * 1e4 + 1e9)
    after = select(changed, "y", interactions=model == "linear", references={"g": "r"}, **options)
    assert after.selected == before.selected
    assert after.score == pytest.approx(before.score, rel=1e-8)
