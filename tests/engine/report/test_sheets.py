from datetime import datetime
from threading import Event

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.core.errors import Cancelled, StepforwardError
from engine.core.progress import Progress
from engine.report.sheets import write_frame

TEXTS = ["=1+1", "+A1", "-x", "@SUM(A1)", " =2", 'a,"b"\nc', "<r>&</r>", "£5", None]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "=head": TEXTS,
            "level": pd.Categorical(["=a", "b", None] * 3),
            "number": [-1.5, 0.1 + 0.2, np.nan, 1e300, 4, 5, 6, 7, 8],
            "whole": range(-4, 5),
            "day": pd.to_datetime(["2024-01-31", None, "2024-03-01"] * 3),
        }
    )


def test_csv_keeps_numbers_and_disarms_formulas(frame, tmp_path):
    write_frame(frame, tmp_path / "out.csv")
    back = pd.read_csv(tmp_path / "out.csv")
    assert back.iloc[:8, 0].tolist() == [f"'{text}" for text in TEXTS[:5]] + TEXTS[5:8]
    assert list(back) == ["'=head", *frame.columns[1:]]
    assert back.level[0] == "'=a"
    pd.testing.assert_frame_equal(back[["number", "whole"]], frame[["number", "whole"]])
    assert back.day.fillna("").tolist() == ["2024-01-31", "", "2024-03-01"] * 3


def test_excel_has_real_numbers_and_dates_and_text_as_typed(frame, tmp_path):
    write_frame(frame, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["A"]] == ["=head", *TEXTS]
    assert {cell.data_type for cell in sheet["A"][:-1]} == {"s"}
    assert [cell.value for cell in sheet[2]][2:] == [-1.5, -4, datetime(2024, 1, 31)]
    assert sheet.freeze_panes == "A2"


def test_too_many_rows_for_excel_are_refused(tmp_path):
    with pytest.raises(StepforwardError, match="Save it as CSV"):
        write_frame(pd.DataFrame({"a": np.zeros(1_048_576)}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_an_unknown_ending_is_refused(frame, tmp_path):
    with pytest.raises(StepforwardError, match=r"\.csv or \.xlsx"):
        write_frame(frame, tmp_path / "out.doc")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_stopping_leaves_the_earlier_file(frame, tmp_path, name):
    (tmp_path / name).write_text("earlier")
    stop = Event()
    stop.set()
    with pytest.raises(Cancelled):
        write_frame(frame, tmp_path / name, Progress(stop=stop))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
