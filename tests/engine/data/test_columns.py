"""Columns as the picker sees them: kinds, levels, suggested ticks and distributions."""

import numpy as np
import pandas as pd
import pytest

from engine.core.errors import StepforwardError
from engine.data.columns import kind_of, levels_of, numbers_of
from engine.data.frames import as_table
from engine.data.profile import Profile, distribution, profile
from engine.data.suggest import omission

ROWS = np.arange(1000)
NOISE = np.random.default_rng(0).normal(size=1000)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("x", NOISE, None),
        ("x", ROWS % 2, None),
        ("x", ROWS == 501, None),
        ("x", 1.0 * (ROWS == 501), None),
        ("x", np.where(ROWS % 3, np.nan, NOISE), None),
        ("x", np.where(ROWS % 3, None, "x"), None),
        ("x", [f"town {row % 80}" for row in ROWS], None),
        ("year", ROWS + 1000, None),
        ("paid", ROWS * 7 % 1000, None),
        ("x", ROWS + 1, "a row counter"),
        ("No.", [1, 2, 3, 4], "a row counter"),
        ("dose", [1, 2, 3, 4], None),
        ("customer_id", ROWS * 7 % 1000, "an identifier"),
        ("x", [f"A{row}" for row in ROWS], "an identifier"),
        ("x", [f"it was seen on day {row}" for row in ROWS], "free text"),
        ("x", pd.date_range("2020", periods=1000), "a date"),
        ("x", np.ones(1000), "constant"),
        ("x", ["a"] * 1000, "constant"),
        ("x", np.where(ROWS % 20, np.nan, NOISE), "almost empty"),
        ("x", np.full(1000, np.nan), "almost empty"),
    ],
)
def test_why_a_column_starts_unticked(name, values, reason):
    assert omission(as_table(pd.DataFrame({name: values})).frame[name]) == reason


def test_any_frame_becomes_a_table_without_copying_its_floats():
    frame = pd.DataFrame({0: [1.0, 2.0], 1: [True, False], 2: pd.array([1, None]), 3: ["a", 1]})
    frame = frame.set_axis([7, "x", "x", ("a", "b")], axis=1).set_axis([5, 3])
    table = as_table(frame).frame
    assert list(table) == ["7", "x", "x (2)", "a b"] and list(table.index) == [0, 1]
    assert [kind_of(table[name]) for name in table] == ["number", "category"] * 2
    assert np.shares_memory(table["7"].to_numpy(), frame[7].to_numpy())


@pytest.mark.parametrize(
    ("series", "codes", "labels"),
    [
        (pd.Series([10.0, 4.0, np.inf, 2.5, np.nan]), [2, 1, -1, 0, -1], ("2.5", "4", "10")),
        (pd.Series(["b", None, "a"]), [1, -1, 0], ("a", "b")),
        (pd.Series(pd.Categorical(["b", None, "a"], ["c", "b", "a"])), [1, -1, 0], ("a", "b")),
    ],
)
def test_levels_are_in_order(series, codes, labels):
    found = levels_of(series)
    assert (found[0].tolist(), found[1]) == (codes, labels)


def test_codes_as_numbers():
    np.testing.assert_array_equal(numbers_of(pd.Series(["020", None])), [20, np.nan])
    with pytest.raises(StepforwardError, match='"big" in row 2'):
        numbers_of(pd.Series(["1", "big"], name="size"))


def test_profiles():
    assert profile(pd.Series([1, 1, 2, np.inf])) == Profile("number", 0.25, 2, None)
    assert profile(pd.Series(["a", "a", "b", None])) == Profile("category", 0.25, 2, None)


def test_bars():
    assert distribution(pd.Series([1, 1, 3])).counts == (2, 0, 1)
    assert distribution(pd.Series([1, 1, 3]), as_category=True).labels == ("1", "3")
    assert distribution(pd.Series([f"L{row % 50}" for row in ROWS])).labels[-1] == "(31 others)"
    months = distribution(pd.Series(pd.date_range("2024-01-01", periods=60)))
    assert (months.labels, months.counts) == (("2024-01", "2024-02"), (31, 29))


@pytest.mark.parametrize(
    "values",
    [
        NOISE,
        ROWS,
        1e15 + NOISE,
        1e-300 * NOISE,
        np.ones(1000),
        pd.date_range("1900", None, 1000, "ME"),
    ],
)
def test_every_value_is_in_one_bar(values):
    found = distribution(pd.Series(values).mask(ROWS < 10))
    assert (sum(found.counts), found.gaps) == (990, 10)
    assert len(found.labels) == len(found.counts) <= 41
