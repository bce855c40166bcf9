"""Each planted trap is caught and its remedy removes it; clean data sets off none."""

import numpy as np
import pandas as pd
import pytest

from engine import select
from engine.analysis.finishing import add_advice
from engine.analysis.selection import finished
from tests.oracle import mixed_table


def clean(seed, rows=400):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 4)), columns=list("abcd"))
    frame["hour"] = random.integers(24, size=rows)
    frame["y"] = 20 + frame["a"] + frame["b"] + frame["hour"] / 20 + random.normal(size=rows)
    return frame


def cautions(run):
    return [note for note in run.notes if note.caution]


def counts(frame):
    return np.random.default_rng(0).poisson(np.exp(frame["a"] / 2 + frame["b"] / 2))


PLANTED = [
    ("few_rows", lambda f: f["y"] + 80 * (f.index % 130 == 7), "Leave out those 4 rows"),
    ("skewed", lambda f: np.exp(f["y"] / 2.5), 'Explain "log(y)"'),
    ("skewed impossible", counts, "Use a Poisson model"),
    ("better_as_category", lambda f: f["y"] + 3 * f["hour"].isin([8, 17]), 'Treat "hour" as a'),
    ("better_with_curve", lambda f: f["y"] + f["c"] ** 2 / 2, 'Give "c" a curve'),
    ("parts_of_target", lambda f: (f["c"] + 9) * (f["d"] + 9), "Leave out "),
    ("leakage", lambda f: f["d"] * 1.2 + f["a"] / 100, 'Leave out "d"'),
    ("two_valued", lambda f: (f["y"] > 20) * 1, "Use a logistic model"),
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("codes", "target", "label"), PLANTED)
def test_a_planted_trap(codes, target, label, seed):
    result = select(clean(seed).assign(y=target), "y")
    (note,) = [note for note in cautions(result.run) if note.code in codes.split()]
    assert note.remedies[0].label.startswith(label)
    cured = finished(result.table, note.remedies[0].apply(result.run.settings))
    assert note.text not in {each.text for each in add_advice(result.table, cured).notes}
    if note.code == "better_with_curve":
        assert "c²" in cured.selected
    if note.code != "leakage":
        assert cautions(add_advice(result.table, cured)) == []


@pytest.mark.parametrize("seed", range(25))
def test_clean_data_sets_off_nothing(seed):
    assert cautions(select(clean(seed, [40, 150, 2000][seed % 3]), "y").run) == []
    model = ["logistic", "poisson"][seed % 2]
    assert cautions(select(mixed_table(seed, model, gaps=False), "y", model=model).run) == []


@pytest.mark.parametrize("bend", [0, 0.5])
def test_a_shape_that_a_large_category_already_explains_is_no_trap(bend):
    frame = clean(0, rows=2000)
    frame["shift"] = "from " + frame["hour"].astype(str)
    frame["y"] += 3 * frame["hour"].isin([8, 17]) + bend * frame["c"] ** 2
    found = [(note.code, note.columns) for note in cautions(select(frame, "y").run)]
    assert found == ([("better_with_curve", ("c",))] if bend else [])


def test_a_long_tail_with_a_few_zeros_leads_to_the_log():
    frame = clean(0, rows=3000)
    frame["y"] = np.exp(frame["y"] - 15).round() * (frame.index >= 3)
    result = select(frame, "y")
    far, _ = cautions(result.run)
    trimmed = finished(result.table, far.remedies[0].apply(result.run.settings))
    (skewed,) = cautions(add_advice(result.table, trimmed))
    zeros = (frame["y"] == 0).sum()
    assert [r.label for r in skewed.remedies] == [f'Explain "log(y)", without {zeros} rows of 0']
