import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from engine.data.examples import EXAMPLES


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.file)
def test_an_example_is_one_click_from_a_result(user, example):
    user.click(example.title)
    user.click("Run", wait=False)
    user.wait(lambda: user.state.results.current)
    assert user.run.settings.target == example.settings.target
    assert user.run.selected


def test_a_dropped_file_opens_and_is_not_moved(user, homes_file):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(homes_file)])
    how = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, content
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 99), *how, *keys))
    drop = QDropEvent(QPointF(9, 99), *how, *keys)
    QApplication.sendEvent(user.window, drop)
    user.settle()
    assert "homes.csv: 160 rows × 10 columns" in user.text
    assert drop.dropAction() == Qt.DropAction.CopyAction


def test_a_table_is_pasted_and_other_text_is_refused(user):
    QApplication.clipboard().setText("hello")
    user.click("Paste a table")
    assert "The clipboard holds no table" in user.text
    QApplication.clipboard().setText("x\ty\n1\t2.5\n4\t3.5\n2\t7\n")
    user.press("Ctrl+V")
    assert user.cells("Data table", 1) == ["2.5", "3.5", "7"]
    assert "The clipboard" not in user.text


def test_an_unreadable_file_loses_nothing(ran, tmp_path):
    (tmp_path / "bad.xlsx").write_bytes(b"PK\3\4 not a workbook")
    run = ran.run
    ran.open(tmp_path / "bad.xlsx")
    assert "bad.xlsx" in ran.text
    assert ran.run is run and ran.state.setup.table.name == "homes.csv"
    ran.click("Dismiss")
    assert "bad.xlsx" not in ran.text


def test_the_import_dialog_previews_each_change(user, tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n1,5;none\n2,5;7\n3,5;8\n4,5;9\n")
    user.menu("File", "Import with options")
    user.give_file(tmp_path / "t.csv")
    assert user.cells("As it will be read") == ["1.5", "2.5", "3.5", "4.5"]
    user.type("Missing markers", "9, none")
    assert user.cells("As it will be read", 1) == ["", "7", "8", ""]
    user.type("Header row", "2")
    assert len(user.cells("As it will be read")) == 3
    user.type("Header row", "1")
    user.click("Import")
    assert user.cells("Data table", 1) == ["", "7", "8", ""]


def test_another_sheet_keeps_the_settings(user, homes, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        homes.to_excel(book, sheet_name="all", index=False)
        homes.head(50).to_excel(book, sheet_name="few", index=False)
    user.open(tmp_path / "book.xlsx", "price")
    user.click("Other sheets")
    user.choose("Sheet", "few")
    user.click("Import")
    assert 'sheet "few": 50 rows' in user.text
    assert user.settings.target == "price"


def test_one_click_merges_levels_that_differ_by_case(user, homes, tmp_path):
    homes.loc[:5, "area"] = "North"
    homes.to_csv(tmp_path / "case.csv", index=False)
    user.open(tmp_path / "case.csv")
    [note] = [note for note in user.state.setup.table.notes if note.remedies]
    user.click(note.remedies[0].label[:20])
    assert "North" not in user.cells("Data table", 3)
    assert note.text not in user.text


def test_recent_files_and_folders_are_remembered(ready, launch, homes_file):
    ready.window.leave()
    again = launch()
    assert again.state.preferences.folder("export") == homes_file.parent
    again.click("homes.csv")
    assert again.state.setup.table.name == "homes.csv"


@pytest.mark.parametrize(
    ("name", "size", "target"),
    [
        ("electric.sav", "240 rows × 13", "CHOL58"),
        ("auto8.dta", "74 rows × 13", "price"),
        ("iris.sas7bdat", "150 rows × 5", "Sepal_Length"),
        ("deaths.xlsx", "10 rows × 6", "Age"),
        ("Concrete_Data.xls", "1,030 rows × 9", None),
        ("datasets.ods", "150 rows × 5", "Sepal.Length"),
        ("labor.csv", "200 rows × 4", "l_real_wage"),
        ("AirQualityUCI.csv", "9,357 rows × 15", "C6H6(GT)"),
        ("TableF6-1.txt", "90 rows × 6", "C"),
        ("bloodpress_utf16.txt", "20 rows × 8", "BP"),
    ],
)
def test_real_files_open_and_run(user, shared, name, size, target):
    user.open(shared / "files" / name)
    assert size in user.text
    user.choose("Target", target or user.state.setup.names[-1])
    user.click("Run", wait=False)
    user.wait(lambda: user.state.results.current)
    assert user.run.ending
