"""Small inputs that are known to break selection tools."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from engine import StepforwardError, assess, compare, select
from tests.oracle import mixed_table

PAIR = pd.DataFrame(
    {
        "x1": [11, 11, 9, 9, -9, -9, -11, -11],
        "x2": [9, 9, 11, 11, -11, -11, -9, -9],
        "y": [2.1, 1.9, -1.9, -2.1, 2.1, 1.9, -1.9, -2.1],
    }
)


def noise(rows, columns, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=[*(f"x{i + 1}" for i in range(columns)), "y"])


def codes(result):
    return {note.code for note in result.run.notes}


@pytest.fixture
def hald(reference):
    return pd.read_csv(reference / "hald.csv")


def test_a_copy_is_marked_and_the_coefficient_is_not_split(hald):
    found = select(hald.assign(copy=hald["x4"]), "y").to_dict()
    assert found["selected"] == ["x4", "x1", "x2"]
    assert found["iterations"][0]["ties"] == ["copy"]
    assert found["iterations"][1]["candidates"]["copy"] is None
    assert found["iterations"][1]["reasons"] == {"copy": 'same information as "x4"'}
    plain = select(hald, "y").to_dict()["coefficients"]
    assert found["coefficients"] == [pytest.approx(each) for each in plain]


@pytest.mark.parametrize("seed", range(5))
def test_more_candidates_than_rows(seed):
    result = select(noise(6, 10, seed), "y")
    assert 2 <= len(result.selected) <= 4
    assert "overfitting" in codes(result)
    assert assess(result).verdict
    for options in ({"method": "backward"}, {"criterion": "cp"}, {"method": "best"}):
        with pytest.raises(StepforwardError, match="6 rows are too few for its 11 coefficients"):
            select(noise(6, 10, seed), "y", **options)


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise", "best"])
@pytest.mark.parametrize("criterion", ["adj_r2", "aic", "r2"])
def test_an_exact_sum_ends_with_its_parts(method, criterion):
    frame = noise(50, 4)
    frame["y"] = frame["x1"] + frame["x2"]
    result = select(frame, "y", method=method, criterion=criterion)
    expected = {"x1", "x2"}
    if (method, criterion) == ("backward", "r2"):
        expected |= {"x3", "x4"}  # no removal can raise R²
    assert set(result.selected) == expected
    assert "perfect_fit" in codes(result)
    assert assess(result).unseen.score == pytest.approx(1)


def test_a_pair_that_only_works_together():
    forward, backward = select(PAIR, "y"), select(PAIR, "y", method="backward")
    assert forward.selected == []
    assert [each["name"] for each in forward.to_dict()["coefficients"]] == ["Intercept"]
    assert assess(forward).verdict.startswith("Nothing was found")
    assert list(forward.predict(PAIR).frame["predicted y"]) == pytest.approx([0] * 8)
    assert (set(backward.selected), round(backward.score, 4)) == ({"x1", "x2"}, 0.9965)
    sentence = compare(PAIR, "y").sentence
    assert "Forward missed the best possible model by 1" in sentence
    assert "disagree" in sentence


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_keeping_everything(method):
    frame = noise(40, 3)
    frame["y"] = frame["y"] / 100 + frame[["x1", "x2", "x3"]].sum(axis=1)
    assert len(select(frame, "y", method=method).selected) == 3


def test_timestamps():
    i = np.arange(40)
    found = select(pd.DataFrame({"x": 1.7e12 + 86_400_000 * i, "y": 3.0 + 2 * i}), "y").to_dict()
    assert found["statistics"]["r2"] == pytest.approx(1, abs=1e-14)
    assert found["coefficients"][1]["estimate"] == pytest.approx(2 / 86_400_000, rel=1e-12)


def test_a_copy_that_was_shifted_far_is_still_a_copy():
    frame = noise(200, 2)
    frame = frame.assign(y=frame["y"] + frame["x1"], shifted=frame["x1"] + 1e9)
    assert len({"x1", "shifted"} & set(select(frame, "y", criterion="r2").selected)) == 1


def test_a_difference_of_a_hundred_thousandth_in_aic_decides():
    frame = noise(50, 1)
    frame["y"] += frame["x1"]
    frame["x2"] = frame["x1"] + 1.2e-7 * frame["y"]
    first = select(frame, "y", criterion="aic", max_terms=1).to_dict()["iterations"][0]
    assert 1e-6 < first["candidates"]["x1"] - first["candidates"]["x2"] < 1e-4
    assert (first["term"], first["ties"]) == ("x2", [])


def test_one_blank_cell(hald):
    hald.loc[3, "x1"] = np.nan
    for options, rows in (({}, 13), ({"missing": "drop"}, 12)):
        run = select(hald, "y", **options).run
        assert run.rows_used == rows
        assert [n.columns for n in run.notes if n.code.startswith("gaps")] == [("x1",)]


@pytest.mark.parametrize(("gaps", "rows"), [(5, 95), (6, 100)])
def test_gaps_are_dropped_up_to_five_percent(gaps, rows):
    frame = noise(100, 2)
    frame.loc[: gaps - 1, "x1"] = np.inf
    assert select(frame, "y").run.rows_used == rows


def test_rows_of_weight_zero_are_deleted_and_negative_weights_refused():
    frame = mixed_table(3)
    frame.loc[:2, "w"] = 0
    zero, deleted = (select(f, "y", weights="w", criterion="bic") for f in (frame, frame[3:]))
    assert zero.score == pytest.approx(deleted.score, rel=1e-12)
    assert zero.run.fit.statistics == pytest.approx(deleted.run.fit.statistics)
    frame.loc[4, "w"] = -1
    with pytest.raises(StepforwardError, match='negative, and "w" is -1 in row 5'):
        select(frame, "y", weights="w")


def test_names_stay_as_typed():
    names = ["Pay (£)", "a:b", "age<65", "R&D", "=1+1", "twin", "twin", "Intercept"]
    frame = noise(30, len(names))
    frame.columns = [*names, "y"]
    found = select(frame, "y", criterion="r2").to_dict()
    assert set(found["selected"]) == {*names, "twin (2)"}
    assert len({each["name"] for each in found["coefficients"]}) == len(names) + 1


def test_an_interaction_with_an_empty_cell():
    cells = [(a, b) for a in "abc" for b in "xyz" if (a, b) != ("c", "z")] * 10
    frame = pd.DataFrame(cells, columns=["g", "h"])
    frame["y"] = noise(80, 0)["y"] + np.tile([0, 5, 9, 9, 0, 20, 12, 30], 10)
    run = select(frame, "y", interactions=True).run
    assert run.selected[2] == "g × h"
    assert run.at(3).size - run.at(2).size == 3
    assert all("g × h" not in [c.term for c in run.candidates_at(i)] for i in (1, 2))
    backward = select(frame, "y", interactions=True, method="backward").run
    assert [each.term for each in backward.candidates_at(1)] == ["g × h"]


def test_cp_of_the_full_model_is_its_size():
    result = select(mixed_table(0), "y", force=["g", "a"], candidates=[], criterion="cp")
    assert result.score == pytest.approx(4, abs=1e-10)


def test_negative_aic(hald):
    result = select(hald.assign(y=hald["y"] / 1000), "y", criterion="aic")
    assert result.score < 0
    assert result.selected == ["x4", "x1", "x2"]


def test_p_values_that_underflow_are_still_told_apart():
    frame = noise(20_000, 2)
    frame["y"] += frame["x1"] + 1.2 * frame["x2"]
    run = select(frame, "y", criterion="pvalue").run
    assert run.selected == ["x2", "x1"]
    assert -1e5 < run.at(1).losses.min() < run.at(1).losses.max() < -1000


def test_split_levels_are_candidates_in_order_of_name():
    found = select(mixed_table(1), "y", candidates=["g"], split_levels=True).to_dict()
    assert list(found["iterations"][0]["candidates"]) == ["g=p", "g=q", "g=r", "g=(missing)"]


@pytest.mark.parametrize("model", ["logistic", "poisson"])
def test_a_level_without_events_is_named_and_scored_at_its_limit(model):
    frame = mixed_table(0, model)
    frame.loc[frame["g"] == "r", "y"] = 0
    result = select(frame, "y", candidates=["g", "c"], force=["c"], model=model)
    (note,) = [note for note in result.run.notes if note.code == "separation"]
    assert note.columns == ("g",)
    rest = frame[frame["g"] != "r"]
    family = sm.families.Binomial() if model == "logistic" else sm.families.Poisson()
    limit = sm.GLM(rest["y"], sm.add_constant(rest[["c", "is_q"]]), family).fit()
    assert result.score == pytest.approx(limit.aic + 2, abs=1e-6)


def test_complete_separation_ends_the_search():
    frame = noise(60, 3)
    result = select(frame.assign(y=frame["x2"] > 0), "y", model="logistic")
    assert result.selected == ["x2"]
    assert {"separation", "perfect_fit"} <= codes(result)
    assert result.score == pytest.approx(4, abs=1e-5)
    assert assess(result).unseen.score == 1


def test_overdispersion_is_named_only_when_present():
    frame = mixed_table(0, "poisson")
    assert "overdispersion" not in codes(select(frame, "y", model="poisson"))
    assert "overdispersion" in codes(select(frame.assign(y=frame["y"] * 5), "y", model="poisson"))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda f: f[:0], {}, "has no rows"),
        (lambda f: f[:2], {"candidates": ["a"]}, "at least 3 rows"),
        (lambda f: f.assign(y=7), {}, '"y" is 7 in every row'),
        (lambda f: f.assign(y=np.nan), {}, 'with no "y"'),
        (lambda f: f.assign(y=f["g"]), {}, "holds text"),
        (lambda f: f.assign(y=f["h"]), {}, "Use a logistic model"),
        (lambda f: f.assign(a=f["a"] * 1e200), {}, "too large"),
        (None, {"candidates": []}, "Tick at least one"),
        (None, {"candidates": ["a", "y"]}, "is the target"),
        (None, {"candidates": ["twise"]}, 'Did you mean "twice"'),
        (None, {"force": ["nothing"]}, 'no term "nothing"'),
        (None, {"criterion": "best"}, "the choices are"),
        (None, {"method": "up"}, "the choices are"),
        (None, {"criteria": "aic"}, 'Did you mean "criterion"'),
        (None, {"criterion": "cv_auc"}, "only for logistic"),
        (None, {"criterion": "cv", "method": "best"}, "cannot rule models out"),
        (None, {"criterion": "cv", "folds": 500}, "500 folds need"),
        (None, {"criterion": "holdout", "holdout_column": "g"}, "needs two values"),
        (None, {"criterion": "pvalue", "method": "stepwise", "p_enter": 0.2}, "above p_remove"),
        (None, {"model": "logistic"}, "two values"),
        (None, {"model": "poisson"}, "needs counts"),
        (None, {"references": {"g": "z"}}, 'no level "z"'),
        (None, {"seed": -1}, "whole number"),
    ],
)
def test_bad_input_gets_a_message_that_names_the_cause(change, options, message):
    frame = mixed_table(0)
    with pytest.raises(StepforwardError, match=message):
        select(change(frame) if change else frame, "y", **options)
