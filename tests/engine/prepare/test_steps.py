import numpy as np
import pandas as pd
import pytest

from engine import (
    Derive,
    DropRows,
    KeepLevels,
    KeepRange,
    MergeLevels,
    MissingCode,
    Settings,
    StepforwardError,
    select,
)
from engine.data.frames import as_table
from engine.prepare.plan import plan, positions
from engine.prepare.script import preparation_lines, source_columns
from engine.prepare.steps import describe, prepare


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "y": random.lognormal(size=60),
            "x": np.where(np.arange(60) % 10, random.normal(size=60), -200),
            "day": pd.date_range("2024-01-01", periods=60),
            "town": ["Ayr", "ayr", "Bath", "Cork", "Cork"] * 11
            + ["Deal", "Ely", "Ely", None, None],
            "size": random.integers(1, 4, 60),
        }
    )
    return as_table(frame)


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        (KeepLevels("town", ("Bath", "Ely")), 13),
        (KeepRange("x", -100, None), 54),
        (KeepRange("day", "2024-01-31", "2024-02-09"), 10),
        (DropRows((1, 60)), 58),
    ],
)
def test_filters(table, step, rows):
    planned = plan(table, Settings("y", ("size",), steps=(step,)))
    assert planned.rows_used == rows
    assert planned.summary == f"Using {rows} of 60 rows. Left out: {60 - rows} by the filters."
    assert describe(step).endswith(".")


def test_derived_columns_leave_the_table_alone(table):
    before = table.frame.copy()
    dates = [Derive("day", name, "2024-01-01") for name in ("days", "year", "month", "weekday")]
    frame = prepare(table, [MissingCode("-200"), Derive("x", "log"), *dates]).frame
    assert frame.iloc[31, -4:].tolist() == [31, 2024, "February", "Thursday"]
    assert frame["x"].isna().sum() == 6
    assert frame["log(x)"].notna().equals(frame["x"] > 0)
    pd.testing.assert_frame_equal(table.frame, before)


def test_the_source_of_a_derived_target_is_not_suggested(table):
    settings = Settings("log(y)", steps=(Derive("y", "log"),))
    assert plan(table, settings).settings.candidates == ("x", "town", "size")


def test_levels_are_merged_grouped_and_compared_with_the_most_frequent(table):
    steps, rare = (MergeLevels("town", ("ayr",), "Ayr"),), (("town", 3),)
    recipe = plan(table, Settings("y", steps=steps, group_rare=rare, missing="keep")).recipe
    assert recipe.encodings["town"].levels == ("Ayr", "Bath", "Cork", "(other)", "(missing)")
    assert recipe.encodings["town"].reference == "Ayr"


def test_columns_that_are_empty_together_are_one_group(table):
    frame = table.frame.assign(twin=table.frame["town"].str.len())
    (group,) = plan(as_table(frame), Settings("y")).gap_groups
    assert (group.columns, group.rows) == (("town", "twin"), 2)


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("missing", ["drop", "keep"])
def test_the_script_builds_the_same_design(table, missing, split):
    steps = (
        DropRows((3,)),
        MissingCode("-200", ("x",)),
        MergeLevels("town", ("ayr",), "Ayr"),
        KeepRange("y", None, 5),
        KeepLevels("size", ("1", "2")),
        Derive("y", "log"),
        Derive("day", "month"),
    )
    options = {"missing": missing, "split_levels": split, "group_rare": (("town", 3),)}
    candidates = ("x", "town", "size", "day", "month(day)")
    planned = plan(table, Settings("log(y)", candidates, steps, ("size",), **options))
    settings, recipe, columns = planned.settings, planned.recipe, range(len(planned.recipe.columns))
    scope = {"np": np, "pd": pd, "data": table.frame[source_columns(settings, recipe, columns)]}
    exec("\n".join(preparation_lines(settings, recipe, columns)), scope)
    design = recipe.design(planned.source, positions(planned.used))
    assert scope["X"].to_numpy() == pytest.approx(design.dense()[1:].T + recipe.centres)
    assert scope["y"].to_numpy() == pytest.approx(design.y)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Derive("town", "log"), "not a number"),
        (Derive("x", "month"), "to be a date"),
        (KeepRange("day", "soon"), "cannot be compared"),
        (DropRows((61,)), "no row 61"),
        (KeepLevels("twon", ()), 'Did you mean "town"'),
    ],
)
def test_a_step_that_cannot_be_carried_out(table, step, message):
    with pytest.raises(StepforwardError, match=message):
        select(table, "y", steps=[step])


def test_limits_are_refused():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"y": random.random(6000), "code": np.arange(6000)})
    with pytest.raises(StepforwardError, match="6,000 different values"):
        select(frame, "y", candidates=["code"], categorical=["code"])
    frame = frame.assign(a=frame["code"] % 400, b=frame["code"] % 401)
    with pytest.raises(StepforwardError, match="over 100,000 coefficients"):
        select(frame, "y", candidates=["a", "b"], categorical=["a", "b"], interactions=True)


@pytest.mark.parametrize(("code", "value"), [("-9,999", -9999), ("−200", -200), ("99,9", 99.9)])
def test_a_missing_code_as_people_type_it(code, value):
    frame = prepare(as_table(pd.DataFrame({"x": [1, value]})), [MissingCode(code)]).frame
    assert frame["x"].isna().tolist() == [False, True]


def test_columns_left_out_are_explained_once_however_the_candidates_were_named(table):
    for candidates in (None, ["x", "size"]):
        notes = select(table, "y", candidates=candidates).run.notes
        assert [note.columns for note in notes if note.code == "omitted"] == [("day",)]
