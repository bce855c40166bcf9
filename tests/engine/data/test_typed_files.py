"""Workbooks, statistical files and Parquet."""

import datetime
import decimal
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from engine.core.errors import StepforwardError
from engine.data.options import ReadOptions
from engine.data.reading import preview, read_table
from engine.data.script import reading_lines


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen(shops, tmp_path, same, repeat):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Shops in two years"]}).to_excel(book, sheet_name="Cover")
        shops.to_excel(book, sheet_name="Now", index=False)
        shops.head(9).to_excel(book, sheet_name="Then", index=False, startrow=3)
    table = read_table(path)
    same(table.frame, shops)
    assert table.source.sheets == ("Cover", "Now", "Then") and not table.source.plain
    chosen = read_table(path, ReadOptions(sheet="Then"))
    same(chosen.frame, shops.head(9))
    assert repeat(table) and repeat(chosen)
    with pytest.raises(StepforwardError, match='Did you mean "Then"'):
        read_table(path, ReadOptions(sheet="then"))


def test_merged_cells_hold_for_each_row(tmp_path, repeat):
    book = openpyxl.Workbook()
    for row in (["g", "y"], ["a", 1], [None, 2], ["b", 5], [None, 4]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert table.frame["g"].tolist() == ["a", "a", "b", "b"]
    assert not repeat(table) and repeat(table, ["y"])


def test_true_numbers_beside_typed_decimal_commas(tmp_path):
    pd.DataFrame({"x": ["2,5", 1.234, "3,75"], "y": [1, 2, 4]}).to_excel(
        tmp_path / "book.xlsx", index=False
    )
    assert read_table(tmp_path / "book.xlsx").frame["x"].tolist() == [2.5, 1.234, 3.75]


def test_open_document(tmp_path, repeat):
    cell = "<table:table-cell office:value-type={}</table:table-cell>"
    word = cell.format('"string"><text:p>{}</text:p>').format
    number = cell.format('"float" office:value="{}">').format
    rows = [word("g") + word("y"), word("a") + number(1.5), word("b") + number(4)]
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    content = f'<table:table table:name="One">{table}</table:table>'
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{content}</office:spreadsheet>")
    read = read_table(tmp_path / "book.ods")
    assert read.frame.to_dict("list") == {"g": ["a", "b"], "y": [1.5, 4]}
    assert repeat(read)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_labels_and_declared_missing_codes(suffix, tmp_path, same, repeat):
    path, days = tmp_path / f"t.{suffix}", [datetime.date(2024, 1, day) for day in range(1, 5)]
    missing = 9 if suffix == "sav" else "a"
    frame = pd.DataFrame(
        {"sex": [1, 2, missing, 1], "mood": [1, 3, 5, 2], "town": list("abab"), "day": days}
    )
    about = {
        "column_labels": {"mood": "How do you feel?"},
        "variable_value_labels": {"sex": {1: "Male", 2: "Female"}, "mood": {1: "Bad", 5: "Good"}},
    }
    if suffix == "sav":
        pyreadstat.write_sav(frame, path, missing_ranges={"sex": [9]}, **about)
    else:
        pyreadstat.write_dta(frame, path, missing_user_values={"sex": ["a"]}, **about)
    table = read_table(path)
    same(table.frame, frame.assign(sex=["Male", "Female", None, "Male"], day=pd.to_datetime(days)))
    assert table.labels == {"mood": "How do you feel?"}
    assert [note.code for note in table.notes] == ["partly_labelled"]
    assert repeat(table)
    assert preview(path).rows[0] == tuple(frame)


def test_parquet_types(tmp_path, same, repeat):
    moments = pd.to_datetime(["2024-01-01 23:00", "2024-06-01 00:00", None])
    pd.DataFrame(
        {
            "flag": pd.array([True, False, None]),
            "whole": pd.array([1, None, 3]),
            "single": np.float32([0.5, np.inf, 2]),
            "money": [decimal.Decimal("1.25"), None, decimal.Decimal(2)],
            "level": pd.Categorical(["b", "a", None], ["b", "a", "unused"]),
            "zoned": moments.tz_localize("Europe/Oslo"),
            "span": pd.to_timedelta([1, 2, None], "min"),
        }
    ).to_parquet(tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet")
    expected = {
        "flag": ["True", "False", None],
        "whole": [1, None, 3],
        "single": [0.5, None, 2],
        "money": [1.25, None, 2],
        "level": ["b", "a", None],
        "zoned": moments,
        "span": [60, 120, None],
    }
    same(table.frame, pd.DataFrame(expected))
    assert repeat(table, list(expected)[:5]) and not repeat(table)


def test_a_plain_file_is_one_call_and_a_changed_file_has_no_script(save):
    path = save("x,g,y\n1,a,2.5\n3,None,NA\n")
    table = read_table(path)
    assert reading_lines(table, ["y", "g"])[1] == "data = pd.read_csv("
    save("x,g,y\n1,a,2\n")
    assert reading_lines(table, ["y"]) is None
    path.unlink()
    assert reading_lines(table, ["y"]) is None
