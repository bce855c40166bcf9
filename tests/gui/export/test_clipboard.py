import csv
import io
import subprocess
import sys
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
from PySide6.QtGui import QGuiApplication

from engine.report import grids
from engine.report.pasting import as_html_table, as_tab_separated, frame_lines, grid_lines
from gui.export.clipboard import put


def copy(lines):
    put(as_tab_separated(lines), as_html_table(lines))


def pasted():
    content = QGuiApplication.clipboard().mimeData()
    rows = list(csv.reader(io.StringIO(content.text()), "excel-tab"))
    return rows, list(lxml.html.fromstring(content.html()).iter("tr"))


def test_a_grid_pastes_with_text_as_text_and_numbers_as_numbers(qapp, awkward):
    copy(grid_lines(grids.ranking(awkward.run)))
    plain, rich = pasted()
    place = 1 + awkward.selected.index("=1+1")
    ranked = awkward.run.ranking[place - 1]
    assert plain[0][:4] == ["#", "Variable", "Adjusted R²", "Change"]
    assert plain[place][1:4] == ["'=1+1", f"{ranked.score:.4f}", f"{ranked.change:.4f}"]
    name, score = rich[place][1:3]
    assert name.text == "=1+1" and "mso-number-format" in name.get("style")
    assert float(score.get("sdval")) == ranked.score
    assert "age<65" in [row[1].text for row in rich]


def test_the_program_ends_cleanly_after_a_copy():
    code = (
        "import PySide6.QtWidgets as widgets, gui.export.clipboard as clipboard;"
        "widgets.QApplication([]); clipboard.put('a', '<p>a</p>')"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0
    )


def test_a_frame_keeps_its_digits_gaps_and_line_breaks(qapp):
    day = pd.to_datetime(["2024-01-31", None])
    copy(
        frame_lines(pd.DataFrame({"@a": ["-x", "b\tc\nd"], "n": [-0.1 - 0.2, np.nan], "day": day}))
    )
    assert pasted()[0] == [
        ["'@a", "n", "day"],
        ["'-x", "-0.30000000000000004", "2024-01-31"],
        ["b\tc\nd", "", ""],
    ]
