"""Damaged, foreign and oversized files get a plain message, and Stop is obeyed."""

import gzip
import io
import threading
import zipfile
from types import SimpleNamespace

import numpy as np
import openpyxl
import psutil
import pyreadstat
import pytest

from engine.core.errors import Cancelled, StepforwardError
from engine.core.progress import Progress
from engine.data import limits, splitting
from engine.data.options import ReadOptions
from engine.data.reading import read_pasted, read_table

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}


def zipped():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("table.csv", "x,y\n1,2\n")
    return stream.getvalue()


@pytest.fixture(params=WRITERS)
def written(request, shops, tmp_path):
    path = tmp_path / f"table.{request.param}"
    WRITERS[request.param](shops[["area", "share", "sales"]], path)
    return path


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "no rows"),
        (b"\xef\xbb\xbf", "no rows"),
        (b"x,y\n", "no rows"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (gzip.compress(b"x,y\n1,2\n"), "compressed"),
        (zipped(), "not a workbook"),
        (b"<html><table>", "web page"),
        (b'[{"x": 1}]', "JSON"),
        (np.random.default_rng(0).bytes(4000), "text"),
        (b"x,y\n1,2\n3,4,5\n6,7\n", "3 cells in row 3"),
        (b"x,y\n1,5,2,5\n3,1,4,2\n", "4 cells in row 2"),
        (b"x y z\n1 2 3\n4 5\n6 7 8\n", "2 cells in row 3"),
        (b'x,y\n1,"a\n2,b\n3,c\n', "quotation mark in row 2"),
        (b"x,y\n" + b"1,a\n" * 300_000 + b"2,\xe9\n", "not all valid utf-8"),
        (b"x,y\n" + b"1,a\n" * 300_000 + b"2,b,c\n3,d\n", "row 300,002"),
        (b"x,y\n" + b"1,a\n" * 999 + b'2,"b\n' + b"3,c\n" * 700_000, "mark in row 1,001"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(content, cause, save):
    with pytest.raises(StepforwardError, match=cause):
        read_table(save(content))


def test_no_file_and_a_folder(tmp_path):
    with pytest.raises(StepforwardError, match=r"gone\.csv"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(StepforwardError, match="folder"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (ReadOptions(separator="::"), "one character"),
        (ReadOptions(decimal="x"), "decimal mark"),
        (ReadOptions(encoding="klingon"), "not an encoding"),
        (ReadOptions(header_row=9), "has 2 rows"),
        (ReadOptions(sheet="one"), "no sheets"),
    ],
)
def test_impossible_options(options, cause, save):
    with pytest.raises(StepforwardError, match=cause):
        read_table(save("x,y\n1,2\n"), options)


def test_the_content_counts_and_not_the_name_and_the_file_is_left_alone(written, shops, same):
    path = written.rename(written.with_name("table.txt"))
    before = path.read_bytes(), path.stat().st_mtime_ns
    same(read_table(path).frame, shops[["area", "share", "sales"]])
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_a_file_cut_short_is_refused_or_has_a_caution(written, share):
    content = written.read_bytes()
    cut = int(len(content) * share) + 1
    if written.suffix == ".csv":  # in the middle of a row
        cut = content.index(b"\n", cut) + 7
    written.write_bytes(content[:cut])
    try:
        notes = read_table(written).notes
    except StepforwardError as error:
        assert "damaged" in str(error)
    else:
        assert any(note.caution for note in notes)


@pytest.mark.parametrize(("limit", "cause"), [("MOST_ROWS", "rows"), ("MOST_COLUMNS", "columns")])
def test_limits(written, limit, cause, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(StepforwardError, match=f"{cause}, and the limit is 2"):
        read_table(written)


def test_the_real_limit_on_columns():
    with pytest.raises(StepforwardError, match="50,001 columns"):
        read_pasted(("1," * 50_000 + "1\n") * 3)


def test_an_endless_row(save, monkeypatch):
    monkeypatch.setattr(splitting, "LONGEST_ROW", 10**6)
    with pytest.raises(StepforwardError, match="longer than the limit of 1 MB"):
        read_table(save("x" * 3 * 10**6))


def test_too_little_memory(save, tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**7))
    for path in (tmp_path / "far.xlsx", save("x,y\n" + "1,2\n" * 3_000_000)):
        with pytest.raises(StepforwardError, match="GB of memory"):
            read_table(path)


def test_stop(written):
    progress = Progress(listener=lambda *_: progress.stop.set())
    with pytest.raises(Cancelled):
        read_table(written, progress=progress)


def test_progress_rises_and_hooks_stay_on_the_callers_thread(save):
    shares, threads = [], set()
    progress = Progress(
        lambda share, _: shares.append(share), meanwhile=lambda: threads.add(threading.get_ident())
    )
    read_table(save("x,y\n" + "1.5,a\n" * 1_400_000), progress=progress)
    assert len(set(shares)) > 3 and shares == sorted(shares)
    assert threads == {threading.get_ident()}
