"""Files as other programs really wrote them."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from engine.data.options import ReadOptions
from engine.data.reading import preview, read_table

FILES = {
    "electric.sav": (240, 13, "CHOL58"),
    "auto8.dta": (74, 13, "price"),
    "iris.sas7bdat": (150, 5, "Sepal_Length"),
    "deaths.xlsx": (10, 6, "Age"),
    "Concrete_Data.xls": (1030, 9, "Concrete compressive strength(MPa, megapascals)"),
    "datasets.ods": (150, 5, "Sepal.Length"),
    "labor.csv": (200, 4, "l_real_wage"),
    "AirQualityUCI.csv": (9357, 15, "C6H6(GT)"),
    "TableF6-1.txt": (90, 6, "C"),
    "bloodpress_utf16.txt": (20, 8, "BP"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_opens_with_no_option_and_its_script_reads_the_same(shared, repeat, name):
    rows, columns, target = FILES[name]
    table = read_table(shared / "files" / name)
    assert table.frame.shape == (rows, columns)
    assert table.frame[target].dtype.kind in "fi"
    assert repeat(table) or name == "deaths.xlsx"
    assert list(preview(shared / "files" / name).table.frame) == list(table.frame)


@pytest.mark.parametrize("name", FILES)
def test_the_command_line_runs_on_it(shared, name):
    main, target = Path(__file__).parents[3] / "main.py", FILES[name][2]
    command = [sys.executable, main, "run", shared / "files" / name, "--target", target, "--json"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert json.loads(done.stdout)["rows_used"] == FILES[name][0]


def test_labels_and_declared_missing_codes(shared):
    days = read_table(shared / "files" / "electric.sav").frame["DAYOFWK"]
    assert days.isna().sum() == 130
    assert "MONDAY" in set(days) and days.nunique() == 7
    assert set(read_table(shared / "files" / "auto8.dta").frame["foreign"]) == {
        "Domestic",
        "Foreign",
    }


def test_other_sheets(shared):
    book = shared / "files" / "datasets.ods"
    assert len(read_table(book).source.sheets) == 4
    assert read_table(book, ReadOptions(sheet="mtcars")).frame.shape == (32, 11)
    other = read_table(shared / "files" / "deaths.xlsx", ReadOptions(sheet="other"))
    assert other.frame.shape == (10, 6)


def test_a_missing_code_is_pointed_out_and_can_be_given_as_a_marker(shared):
    path = shared / "files" / "AirQualityUCI.csv"
    table = read_table(path)
    assert table.frame["Date"][0] == pd.Timestamp("2004-03-10")
    note = next(note for note in table.notes if note.code == "possible_missing_code")
    assert len(note.columns) == 13
    marked = read_table(path, ReadOptions(missing_markers=("-200",))).frame
    assert marked["C6H6(GT)"].isna().sum() == (table.frame["C6H6(GT)"] == -200).sum() == 366


def test_clean_tables_match_pandas(reference, same, repeat):
    for path in sorted(reference.glob("*.csv")):
        table = read_table(path)
        expected = pd.read_csv(path)
        assert table.frame.shape == expected.shape, path.name
        expected = expected.set_axis(table.frame.columns, axis=1).select_dtypes("number")
        # Codes with leading zeros are read as text.
        same(table.frame[expected.columns].astype(float), expected)
        assert repeat(table), path.name
