"""Public data sets with answers that were worked out independently."""

import json

import numpy as np
import pandas as pd
import pytest

from engine import read_table, select
from tests.oracle import near


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("number", range(28))
def test_case(reference, number):
    case = json.loads((reference / "cases.json").read_text())[number]
    expected, options = case["expected"], case["options"]
    found = select(read_table(reference / case["file"]), case["target"], **options).to_dict()
    json.dumps(found, allow_nan=False)
    order = set if options.get("method") in ("best", "backward") else list
    assert order(found["selected"]) == order(expected["selected"])
    assert found["rows_used"] == expected["rows_used"]
    assert found["score"] == close(expected["score"])
    if "start_score" in expected:
        assert found["start_score"] == close(expected["start_score"])
    for ours, theirs in zip(found["iterations"], expected.get("iterations", []), strict=True):
        assert (ours["action"], ours["term"]) == (theirs["action"], theirs["term"])
        assert ours["score"] == close(theirs["score"])
        assert ours["candidates"] == near(theirs["candidates"])


@pytest.mark.parametrize(
    ("name", "degree", "digits"),
    [
        *[("Norris", 1, 7), ("Pontius", 2, 7), ("Longley", 0, 7), ("Filip", 10, 5)],
        *[(f"Wampler{i}", 5, 5 if i == 5 else 7) for i in range(1, 6)],
    ],
)
def test_nist(reference, name, degree, digits):
    certified = json.loads((reference / "nist/certified.json").read_text())[name]
    frame = read_table(reference / f"nist/{name}.csv").frame
    if degree:
        powers = {f"x{k}": frame["x"].astype(float) ** k for k in range(1, degree + 1)}
        frame = pd.DataFrame({"y": frame["y"], **powers})
    terms = [column for column in frame if column != "y"]
    found = select(frame, "y", candidates=terms, force=terms, criterion="r2").to_dict()
    assert found["score"] == pytest.approx(float(certified["r_squared"]), rel=10.0**-digits)
    for key in ("estimate", "std_error"):
        for ours, theirs in zip(found["coefficients"], certified[key].values(), strict=True):
            tolerance = abs(float(theirs)) * 10.0**-digits or 1e-6
            assert abs(ours[key] - float(theirs)) < tolerance


def test_surgical_as_olsrr_prints_it(reference):
    found = select(read_table(reference / "surgical.csv"), "y").to_dict()
    assert [(it["term"], round(it["score"], 5)) for it in found["iterations"][:-1]] == [
        ("liver_test", 0.44405),
        ("alc_heavy", 0.54975),
        ("enzyme_test", 0.63854),
        ("pindex", 0.72975),
        ("bcs", 0.75808),
    ]


def test_hald_stepwise_by_p_value_as_matlab_prints_it(reference):
    table = read_table(reference / "hald.csv")
    found = select(table, "y", method="stepwise", criterion="pvalue", p_enter=0.06).to_dict()
    moves = found["iterations"][:-1]
    assert [f"{it['action']} {it['term']}" for it in moves] == [
        *("add x4", "add x1", "add x2", "remove x4")
    ]
    p_values = [it["candidates"][it["term"]] for it in moves]
    assert p_values == pytest.approx([0.000576, 1.105e-6, 0.0517, 0.2054], rel=5e-4)
    estimates = [each["estimate"] for each in found["coefficients"]]
    assert estimates == pytest.approx([52.577, 1.4683, 0.66225], rel=1e-5)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("forward", "AtBat Hits Walks CRBI CWalks Division PutOuts"),
        ("backward", "AtBat Hits Walks CRuns CWalks Division PutOuts"),
        ("best", "Hits Walks CAtBat CHits CHmRun Division PutOuts"),
    ],
)
def test_hitters_seven_variable_models(reference, method, expected):
    table = read_table(reference / "hitters.csv")
    result = select(table, "Salary", method=method, criterion="r2", max_terms=7)
    assert set(result.selected) == set(expected.split())


def test_ames_needs_only_a_target_and_explains_what_it_left_out(reference):
    table = read_table(reference / "ames.csv")
    run = select(table, "SalePrice").run
    assert run.selected[:3] == ["Overall Qual", "Gr Liv Area", "Neighborhood"]
    assert run.rows_used == 2930
    omitted = {name for note in run.notes if note.code == "omitted" for name in note.columns}
    assert omitted == set(table.frame) - {*run.settings.candidates, "SalePrice"} >= {"Order", "PID"}
    assert "gaps_kept" in {note.code for note in run.notes}


def test_seven_prices_make_hotel_rooms_look_dear(reference):
    table = read_table(reference / "airbnb_all.csv")
    run = select(table, "price").run
    (note,) = [note for note in run.notes if note.code == "few_rows"]
    assert all(part in note.text for part in ("7 rows", "9,000 or more", "76%", "Hotel", "404"))
    rows = np.array(note.remedies[0].steps[0].rows) - 1
    assert set(rows) == set(np.flatnonzero(table.frame["price"] >= 9000))
