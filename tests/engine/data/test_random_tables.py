"""Random tables in random dialects come back with the same values."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from engine.data import delimited
from engine.data.reading import read_table

WORDS = [
    *("red", "None", "São Paulo", "a,b", "x;y", 'the "best"', "5'10\"", "two\nlines", "a|b"),
    *("tab\there", "it's", "größer", "=1+1", "New York City", "B", "#1", "low-ish"),
]
NAMES = ["id no", "Größe", "a,b", "x;y", "pay (£)", "x1", "Y", "rate %", 'the "x"', "when", "k|m"]


def random_column(random, rows):
    match random.integers(6):
        case 0:
            values = random.integers(-5, 10 ** random.integers(1, 10), rows).astype(float)
        case 1:
            scale = 10.0 ** random.integers(0, 7)
            values = (random.normal(size=rows) * scale).round(random.choice([1, 2, 4]))
        case 2:
            values = random.normal(size=rows) * 10.0 ** random.integers(-30, 30)
        case 3:
            values = random.choice(random.choice(WORDS, 4), rows)
        case 4:
            values = random.integers(2, size=rows).astype(float)
        case _:
            unit = random.choice(["D", "s"])
            steps = random.integers(0, 9000 if unit == "D" else 10**9, rows)
            values = np.datetime64("1995-01-01") + steps.astype(f"timedelta64[{unit}]")
    gaps = random.random(rows) < random.choice([0, 0, 0.2])
    gaps[random.integers(rows)] = False
    return pd.Series(values).mask(gaps)


def random_table(random, rows):
    names = random.choice(NAMES, random.integers(1, 8), replace=False)
    frame = pd.DataFrame({str(name): random_column(random, rows) for name in names})
    # A row with nothing in it is not a row of data.
    return frame.assign(last=random.normal(size=rows).round(2) + 0.0)


def random_text(random, frame):
    separator = random.choice([",", ";", "\t", "|"])
    marks = str.maketrans(".,", ",.") if separator != "," and random.random() < 0.5 else {}
    gap = random.choice(["", "", "NA", "NULL", "#N/A"])
    grouping = random.choice(["", "", ","])

    def spell(cell):
        if pd.isna(cell):
            return gap
        if isinstance(cell, float):
            whole = cell.is_integer() and abs(cell) < 1e15
            return format(int(cell) if whole else cell, grouping).translate(marks)
        return str(cell).removesuffix(" 00:00:00")

    stream = io.StringIO()
    quoting = csv.QUOTE_ALL if random.random() < 0.3 else csv.QUOTE_MINIMAL
    end = random.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(stream, delimiter=separator, lineterminator="\r\n", quoting=quoting)
    writer.writerow(frame)
    writer.writerows(map(spell, row) for row in frame.astype(object).to_numpy())
    text = stream.getvalue().replace("\r\n", end)
    return text.removesuffix(random.choice(["", end]))


@pytest.mark.parametrize("seed", range(200))
def test_text(seed, save, same, repeat):
    random = np.random.default_rng(seed)
    frame = random_table(random, random.choice([3, 8, 30, 200]))
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    table = read_table(save(random_text(random, frame).encode(encoding)))
    same(table.frame, frame)
    assert repeat(table)


@pytest.mark.parametrize("seed", range(12))
def test_text_in_many_blocks(seed, save, same, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 1000)
    random = np.random.default_rng(1000 + seed)
    frame = random_table(random, 5000)
    encoding = random.choice(["utf-8", "utf-16"])
    same(read_table(save(random_text(random, frame).encode(encoding))).frame, frame)


@pytest.mark.parametrize("seed", range(30))
def test_workbooks_and_parquet(seed, tmp_path, same, repeat):
    random = np.random.default_rng(2000 + seed)
    frame = random_table(random, random.choice([3, 8, 200]))
    # A workbook keeps 16 digits.
    frame = frame.map(lambda x: float(f"{x:.12g}") if isinstance(x, float) else x)
    with pd.ExcelWriter(
        tmp_path / "t.xlsx", "xlsxwriter", engine_kwargs={"options": {"strings_to_formulas": False}}
    ) as book:
        frame.to_excel(book, index=False, startrow=seed % 3, startcol=seed % 4)
    frame.to_parquet(tmp_path / "t.parquet")
    for name in ("t.xlsx", "t.parquet"):
        table = read_table(tmp_path / name)
        same(table.frame, frame)
        assert repeat(table)
