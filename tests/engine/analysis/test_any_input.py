"""Odd tables under odd settings give a whole result or a plain message, and never a crash."""

import json
import os

import numpy as np
import pandas as pd
import pytest

from engine import StepforwardError, select
from engine.models.criteria import CRITERIA, why_not
from engine.report.terminal import summary
from engine.trust import stability

SEEDS = range(int(os.environ.get("STEPFORWARD_SEEDS", 80)))


def odd_table(random, model):
    n = int(random.choice([3, 4, 6, 12, 30, 80, 1100]))
    x = random.normal(size=n)
    makers = [
        lambda: x,
        lambda: x * 1e12 + 1e13,
        lambda: x + 1e-7 * random.normal(size=n),
        lambda: random.normal(size=n),
        lambda: random.lognormal(0, 3, n),
        lambda: random.integers(4, size=n),
        lambda: random.normal(size=n).astype(np.float32),
        lambda: np.full(n, 0.1),
        lambda: np.full(n, np.nan),
        lambda: np.where(random.random(n) < 0.4, np.nan, random.normal(size=n)),
        lambda: np.where(random.random(n) < 0.5, np.nan, 1.0),
        lambda: np.arange(n) == 0,
        lambda: ["same"] * n,
        lambda: random.choice(["a", "b", "(missing)", None], n),
        lambda: random.choice(list("abcdefghij"), n),
        lambda: np.where(x > 0, "up", "down"),
        lambda: pd.date_range("2024-01-01", periods=n),
    ]
    chosen = random.choice(len(makers), random.integers(1, 6))
    frame = pd.DataFrame({f"c{place}": makers[kind]() for place, kind in enumerate(chosen)})
    y = x * random.choice([0, 1, 5]) + random.normal(size=n) * random.choice([0, 1e-9, 1, 1, 1])
    counts = random.poisson(np.exp(y.clip(-9, 9)))
    frame["y"] = {"linear": y, "logistic": y > random.choice([0, 1]), "poisson": counts}[model]
    return frame.assign(w=random.choice([0, 0.01, 1, 1, 300], n))


def odd_settings(random, model, names):
    method = random.choice(["forward", "backward", "stepwise", "best"][: 3 + (model == "linear")])
    criteria = [name for name in CRITERIA if why_not(name, model, method) is None]
    options = {"model": model, "method": str(method), "criterion": str(random.choice(criteria))}
    extras = {"split_levels": True, "squares": True, "full_path": True, "robust": True}
    extras |= {"missing": "drop", "weights": "w", "force": names[:1], "max_terms": 1}
    extras |= {"final_iteration": 1, "group_rare": {names[0]: 4}, "fold_group": names[-1]}
    extras |= {"interactions": method != "best" and len(names) < 3, "fold_time": names[0]}
    chosen = {key: value for key, value in extras.items() if random.random() < 0.17}
    return options | chosen | {"candidates": names, "folds": 3}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", SEEDS)
def test_a_result_or_a_message(seed, monkeypatch):
    monkeypatch.setattr(stability, "SUBSAMPLES", 4)
    random = np.random.default_rng(seed)
    model = str(random.choice(["linear", "linear", "logistic", "poisson"]))
    frame = odd_table(random, model)
    try:
        result = select(frame, "y", **odd_settings(random, model, list(frame)[:-2]))
    except StepforwardError as error:
        assert str(error).endswith((".", "?"))
        return
    result.assess()
    json.dumps(result.to_dict(), allow_nan=False)
    run = result.run
    assert run.stop_reason in " ".join(summary(run).split())
    assert sorted(result.ranking) == sorted(term.name for term in run.recipe.terms)
    assert run.final.size == len(run.fit.columns) + 1 < run.rows_used
    predicted = result.predict(frame)
    fitted = predicted.frame[predicted.added[0]][run.used].to_numpy()
    assert fitted == pytest.approx(run.diagnostics.fitted, abs=1e-6)
