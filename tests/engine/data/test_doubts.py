"""What a file leaves open is said in a note, and an option settles it."""

import numpy as np
import pandas as pd
import pytest

from engine.core.steps import DropRows, MergeLevels, MissingCode
from engine.data.options import ReadOptions
from engine.data.reading import preview, read_pasted, read_table


def note(table, code):
    (found,) = (each for each in table.notes if each.code == code)
    return found


@pytest.mark.parametrize(
    ("text", "assumed", "decimal", "chosen"),
    [
        ("x;y\n1.200;3\n2.500;4\n", [1.2, 2.5], ",", [1200, 2500]),
        ("x\ty\n1,200\t3\n2,500\t4\n", [1200, 2500], ",", [1.2, 2.5]),
        ("x\n1,200\n2,500\n", [1200, 2500], ",", [1.2, 2.5]),
    ],
)
def test_a_mark_before_three_digits(text, assumed, decimal, chosen):
    table = read_pasted(text)
    assert table.frame["x"].tolist() == assumed
    assert note(table, "ambiguous_numbers").caution and not table.source.plain
    settled = read_pasted(text, ReadOptions(decimal=decimal))
    assert settled.frame["x"].tolist() == chosen and not settled.notes


def test_one_column_of_decimal_commas():
    assert read_pasted("x\n1,5\n2,25\n3\n").frame.to_dict("list") == {"x": [1.5, 2.25, 3]}


def test_day_or_month_first():
    text = "d,y\n01/02/2024,1\n03/04/2024,2\n"
    table = read_pasted(text)
    assert table.frame["d"].dt.month.tolist() == [1, 3]
    assert "01/02/2024" in note(table, "ambiguous_dates").text
    settled = read_pasted(text, ReadOptions(day_first=True))
    assert settled.frame["d"].dt.month.tolist() == [2, 4] and not settled.notes


def test_a_short_year_that_lands_far_ahead():
    year = pd.Timestamp.now().year + 30
    table = read_pasted(f"born,y\n1/13/{year % 100:02},1\n3/14/20,2\n")
    assert str(year) in note(table, "short_years").text


def test_another_code_page(save):
    path = save("город,y\nМосва,1\nТверь,2\n".encode("cp1251"))
    assert "cp1252" in note(read_table(path), "encoding").text
    assert list(read_table(path, ReadOptions(encoding="cp1251")).frame) == ["город", "y"]


def test_codes_keep_their_zeros_even_far_down():
    table = read_pasted("zip,y\n" + "10001,1\n94110,2\n" * 500 + "02134,3\n")
    assert set(table.frame["zip"]) == {"10001", "94110", "02134"}
    assert note(table, "codes").columns == ("zip",)


def test_long_identifiers_are_not_rounded():
    frame = read_pasted("id,y\n12345678901234567,1\n12345678901234568,2").frame
    assert frame["id"].tolist() == ["12345678901234567", "12345678901234568"]


@pytest.mark.parametrize(
    ("late", "value"),
    [("oops", np.nan), ('"1,250"', 1250), ("$7", 7), ("-", np.nan), (" NA", np.nan)],
)
def test_a_surprise_in_a_late_block(late, value):
    table = read_pasted("x,y\n" + "1.5,2\n3.25,4\n" * 200_000 + f"{late},5\n6,7\n")
    np.testing.assert_array_equal(table.frame["x"].tail(3), [3.25, value, 6])
    assert late != "oops" or "row 400,001" in note(table, "stray_cells").text


def test_levels_among_numbers_make_a_category():
    table = read_pasted("children,y\n0,1\n1,2\n2+,3\n0,1\n1,1\n2+,4")
    assert set(table.frame["children"]) == {"0", "1", "2+"}
    assert "2+" in note(table, "mixed_column").text


def test_similar_levels_come_with_a_merge():
    table = read_pasted("g,y\nMale,1\nmale,2\nMale.,3\nMale,4\nNone,3")
    assert table.frame["g"].nunique() == 4
    (remedy,) = note(table, "similar_levels").remedies
    assert remedy.steps == (MergeLevels("g", ("male", "Male."), "Male"),)


def test_a_likely_missing_code_is_kept_and_pointed_out():
    table = read_pasted("x,y\n" + "".join(f"{x},1\n" for x in (3, 5, -999, 8, 4, -999, 6, 7)))
    assert table.frame["x"].min() == -999
    assert note(table, "possible_missing_code").remedies[0].steps == (MissingCode("-999", ("x",)),)


def test_the_users_markers_replace_the_usual_ones(save, repeat):
    path = save("r,y\nNA,1\nEU,-200\nNA,3\n")
    assert '"NA" counts as missing' in note(read_table(path), "missing_markers").text
    table = read_table(path, ReadOptions(missing_markers=("-200.0",)))
    assert table.frame["r"].tolist() == ["NA", "EU", "NA"]
    assert table.frame["y"].isna().tolist() == [False, True, False]
    assert repeat(table)


def test_a_firm_called_total_is_kept():
    table = read_pasted("firm,y\nShell,4\nBP,5\nEni,3\nTotal,6\n")
    assert len(table.frame) == 4
    assert note(table, "possible_totals").remedies[0].steps == (DropRows((4,)),)


def test_subtotals_go():
    text = "g,y\nA,1\nA,2\nA subtotal,3\nB,4\nB,6\nB subtotal,10\nTotal,13\n"
    assert read_pasted(text).frame["y"].tolist() == [1, 2, 4, 6]


def test_rows_with_only_a_name_are_data_but_a_rule_is_not():
    table = read_pasted("name,x,y\nAl,,\nBo,1,2\nCy,3,4\nDi,,\n")
    assert table.frame["name"].tolist() == ["Al", "Bo", "Cy", "Di"]
    assert len(read_pasted("```csv\nname,x,y\nBo,1,2\nCy,3,4\n```\n").frame) == 2


def test_years_as_names_and_row_names_from_r():
    assert list(read_pasted("c,2019,2020\nA,1,2\nB,4,5\nC,5,1").frame) == ["c", "2019", "2020"]
    table = read_pasted('"x" "y"\n"1" 5 2\n"2" 3 4\n')
    assert table.frame["x"].tolist() == [5, 3] and note(table, "row_names").caution


def test_short_rows_and_mixed_units_are_cautions():
    assert "row 3" in note(read_pasted("x,y,z\n1,2,3\n3,4\n6,7,8\n"), "short_rows").text
    assert note(read_pasted("x,y\n50%,1\n0.5,2\n20%,3"), "mixed_units").caution


def test_a_preview_follows_the_options_and_survives_bad_ones(save):
    path = save("a;b\nc;d\n" + "1;2,5\n" * 500)
    shown = preview(path, ReadOptions(header_row=2))
    assert shown.rows[:3] == (("a", "b"), ("c", "d"), ("1", "2,5"))
    assert shown.table.frame.to_dict("list") == {"c": [1] * 100, "d": [2.5] * 100}
    assert (shown.source.options.separator, shown.source.options.decimal) == (";", ",")
    broken = preview(path, ReadOptions(header_row=900))
    assert broken.table is None and "row 900" in broken.problem and broken.rows
    assert len(read_table(path, ReadOptions(header_row=0)).frame) == 502


def test_a_very_wide_table_with_quoted_names(save):
    values = np.random.default_rng(0).integers(100, size=(12, 3000))
    names = [f"x{place}" for place in range(3000)]
    header = ",".join(f'"{name}"' for name in names)
    rows = pd.DataFrame(values).to_csv(header=False, index=False)
    frame = read_table(save(f"{header}\n{rows}")).frame
    assert list(frame) == names and (frame.to_numpy() == values).all()


def test_tiny_numbers_do_not_pass_for_their_total():
    text = "a,b\n1e-12,2e-12\n2e-12,1e-12\n3e-12,2e-12\n4e-12,9e-12\n"
    assert len(read_pasted(text).frame) == 4
