"""One table saved in the ways that people save it. Each gives the clean table's values."""

import csv
import datetime
import io
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.data.reading import read_pasted, read_table


def rows_of(frame):
    cells = frame.astype(object).to_numpy().tolist()
    dated = [[c.date() if isinstance(c, pd.Timestamp) else c for c in row] for row in cells]
    return [list(frame), *dated]


def as_text(rows, separator=",", end="\n", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return stream.getvalue()


@pytest.fixture(params=["csv", "semicolons", "xlsx"])
def opened(request, save, tmp_path):
    def write_and_read(rows):
        if request.param == "csv":
            return read_table(save(as_text(rows)))
        if request.param == "semicolons":  # padded, as a spreadsheet exports it
            width = max(map(len, rows))
            padded = [[*row, *[""] * (width - len(row))] for row in rows]
            return read_table(save(as_text(padded, ";", "\r\n")))
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(tmp_path / "table.xlsx")
        return read_table(tmp_path / "table.xlsx")

    return write_and_read


def each(kinds, spell):
    return lambda rows: [
        rows[0],
        *([spell(c) if isinstance(c, kinds) else c for c in row] for row in rows[1:]),
    ]


def column(place, spell):
    return lambda rows: [
        rows[0],
        *([*row[:place], spell(row[place]), *row[place + 1 :]] for row in rows[1:]),
    ]


def dates(pattern):
    return each(datetime.date, lambda day: day.strftime(pattern))


def totals(rows, label="Total"):
    return [label, "", *(round(sum(row[at] for row in rows[1:]), 2) for at in range(2, 6))]


def swapped(text):
    return text.translate(str.maketrans(".,", ",."))


NUMBER = (int, float)
# The change, and the note that has to tell of it.
FORMS = {
    "clean": (lambda rows: rows, None),
    "numbers as text": (each(NUMBER, str), None),
    "decimal commas": (each(float, lambda x: swapped(str(x))), None),
    "thousands commas": (each(NUMBER, "{:,}".format), None),
    "thousands points": (each(NUMBER, lambda x: swapped(f"{x:,}")), None),
    "thousands spaces": (each(NUMBER, lambda x: f"{x:,}".replace(",", "\u202f")), None),
    "thousands apostrophes": (each(NUMBER, lambda x: f"{x:,}".replace(",", "'")), None),
    "dollars": (column(5, "${:,.2f}".format), None),
    "euros": (each(float, lambda x: swapped(f"{x:,.2f}\u00a0€")), None),
    "percent": (column(3, "{}%".format), "percent"),
    "plus signs": (column(4, "{:+}".format), None),
    "true minus": (column(4, lambda x: str(x).replace("-", "−")), None),
    "brackets": (column(4, lambda x: f"({-x})" if x < 0 else x), "negatives"),
    "exponents": (column(5, "{:.8E}".format), None),
    "spaces": (lambda rows: [[f"  {cell} " for cell in row] for row in rows], None),
    "hard spaces": (lambda rows: [[f"{cell}\u00a0" for cell in row] for row in rows], None),
    "decomposed": (
        lambda rows: [[unicodedata.normalize("NFD", row[0]), *row[1:]] for row in rows],
        None,
    ),
    "title": (lambda rows: [["Shops, by region"], *rows], "rows_above"),
    "title and details": (
        lambda rows: [["Shops"], ["Exported", "2024-01-05"], [], *rows],
        "rows_above",
    ),
    "comments": (lambda rows: [["# made by a logger"], ["# version 2"], *rows], "rows_above"),
    "notes below": (lambda rows: [*rows, [], ["Source: survey"], ["Draft"]], "rows_below"),
    "note just below": (lambda rows: [*rows, ["Figures are provisional."]], "rows_below"),
    "units": (lambda rows: [rows[0], ["", "", "m²", "%", "%", "EUR"], *rows[1:]], "units"),
    "dashes for units": (lambda rows: [rows[0], ["-"] * 6, *rows[1:]], "units"),
    "wide digits": (column(3, lambda x: "".join(chr(ord(c) + 0xFEE0) for c in str(x))), None),
    "empty rows": (lambda rows: [[], [], *rows[:9], [], *rows[9:], [], []], "empty_rows"),
    "double spaced": (lambda rows: [line for row in rows for line in (row, [])], "empty_rows"),
    "empty columns": (lambda rows: [["", *row[:3], "", *row[3:], "", ""] for row in rows], None),
    "totals": (lambda rows: [*rows, totals(rows)], "totals"),
    "totals apart": (lambda rows: [*rows, [], totals(rows, "Grand total")], "totals"),
    "totals without a label": (lambda rows: [*rows, totals(rows, "")], "totals"),
    "totals on top": (lambda rows: [rows[0], totals(rows), *rows[1:]], "totals"),
    "totals and a note": (
        lambda rows: [*rows, totals(rows), ["Source: survey"]],
        "rows_below totals",
    ),
    "header again": (lambda rows: [*rows[:12], rows[0], *rows[12:]], "repeated_header"),
    "second table": (
        lambda rows: [*rows, [], ["", "", "low", "high"], ["", "", 1, 2], ["", "", 3, 4]],
        "second_table",
    ),
    "day first": (dates("%d/%m/%Y"), None),
    "month first": (dates("%m/%d/%Y"), None),
    "dotted dates": (dates("%d.%m.%Y"), None),
    "short years": (dates("%d-%b-%y"), None),
    "named months": (dates("%B %d, %Y"), None),
    "weekdays": (dates("%a, %d %b %Y"), None),
    "year first": (dates("%Y/%m/%d"), None),
    "midnights": (dates("%Y-%m-%dT00:00:00Z"), None),
    "twelve hours": (dates("%m/%d/%Y 12:00 AM"), None),
}


def codes(table):
    return [note.code for note in table.notes]


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_table(form, shops, opened, same, repeat):
    change, code = FORMS[form]
    table = opened(change(rows_of(shops)))
    same(table.frame, shops)
    if form == "thousands points" and table.source.options.separator == ",":
        code = "ambiguous_numbers"  # commas between cells speak for a decimal point
    assert codes(table) == (code or "").split()
    assert repeat(table) or table.source.format == "sheet"


@pytest.mark.parametrize(
    "marker", ["", "NA", "N/A", "n/a", "NULL", "NaN", ".", "-", "?", "#DIV/0!"]
)
@pytest.mark.parametrize("row", [1, 7, 24])
def test_missing_markers_and_error_cells(marker, row, shops, opened, same, repeat):
    rows = rows_of(shops)
    rows[row][:3] = [marker] * 3
    shops.iloc[row - 1, :2] = None
    shops["area"] = shops["area"].mask(shops.index == row - 1)
    table = opened(rows)
    same(table.frame, shops)
    assert ("error_cells" in codes(table)) == marker.startswith("#")
    assert repeat(table) or table.source.format == "sheet"


def test_no_header(shops, opened, same):
    table = opened(rows_of(shops)[1:])
    same(table.frame, shops.set_axis([f"Column {n}" for n in range(1, 7)], axis=1))
    assert codes(table) == ["no_header"]
    assert not table.source.plain


def test_repeated_empty_and_awkward_names(shops, opened, same, repeat):
    rows = rows_of(shops)
    rows[0] = ["a:b", "", "age<65", "age<65", "two\nlines", "Pay (£)"]
    names = ["a:b", "Column 2", "age<65", "age<65 (2)", "two lines", "Pay (£)"]
    table = opened(rows)
    same(table.frame, shops.set_axis(names, axis=1))
    assert codes(table) == ["renamed"]
    assert repeat(table)


@pytest.mark.parametrize("row", [1, 7, 24])
def test_a_stray_word_is_named_and_the_column_stays_a_number(row, shops, opened, same):
    rows = rows_of(shops)
    rows[row][5] = "pending"
    shops.loc[row - 1, "sales"] = np.nan
    table = opened(rows)
    same(table.frame, shops)
    (note,) = table.notes
    assert f'"pending" in row {row}' in note.text and note.caution


def test_infinite_values_are_missing(shops, opened, same, repeat):
    rows = rows_of(shops)
    rows[3][4], rows[5][4] = "inf", "-Infinity"
    shops.loc[[2, 4], "change"] = np.nan
    table = opened(rows)
    same(table.frame, shops)
    assert codes(table) == ["infinite"]
    assert repeat(table) or table.source.format == "sheet"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " "])
def test_separators_and_line_ends(separator, end, shops, save, same, repeat):
    text = as_text(rows_of(shops), separator, end)
    for table in (read_table(save(text.rstrip())), read_pasted(text)):
        same(table.frame, shops)
        assert table.source.plain and not table.notes
        assert repeat(table) == (table.source.path is not None)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding, shops, save, same, repeat):
    table = read_table(save(as_text(rows_of(shops)).encode(encoding)))
    same(table.frame, shops)
    assert codes(table) == (["encoding"] if encoding == "cp1252" else [])
    assert repeat(table)


def test_aligned_columns(shops, save, same, repeat):
    shops["région"] = shops["région"].str.replace(" ", "_")
    table = read_table(save(shops.to_string(index=False)))
    same(table.frame, shops)
    assert repeat(table)


def test_a_separator_line_from_excel(shops, save, same, repeat):
    table = read_table(save("sep=;\n" + as_text(rows_of(shops), ";")))
    same(table.frame, shops)
    assert repeat(table)


def test_spaces_before_quoted_cells(shops, save, same, repeat):
    text = "\n".join(",  ".join(f'"{cell}"' for cell in row) for row in rows_of(shops))
    table = read_table(save(text))
    same(table.frame, shops)
    assert repeat(table)
