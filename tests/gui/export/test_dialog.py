from dataclasses import replace

import lxml.html
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.report.formats import FORMATS
from gui.export.dialog import ExportDialog
from gui.export.ink import Text
from gui.state.worker import Worker

PATIENCE = 30_000


@pytest.fixture
def worker(qapp):
    worker = Worker()
    yield worker
    worker.close()


@pytest.fixture
def open_dialog(qtbot, worker, awkward, tmp_path):
    parent = QWidget()
    qtbot.addWidget(parent)

    def open_dialog(run=awkward.run):
        dialog = ExportDialog(parent, worker, awkward.table, run, None, tmp_path)
        dialog.open()
        qtbot.waitUntil(lambda: bool(dialog.preview.pages), timeout=PATIENCE)
        return dialog

    return open_dialog


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def previewed(dialog):
    return [m.text for page in dialog.preview.pages for m in page.marks if isinstance(m, Text)]


def test_the_chosen_sections_are_previewed_and_saved(qtbot, open_dialog, tmp_path):
    dialog = open_dialog()
    assert "Every iteration" in previewed(dialog)
    for key in ("iterations", "diagnostics", "trust"):
        click(qtbot, dialog.sections[key])
    qtbot.waitUntil(lambda: "How far to trust it" not in previewed(dialog))
    assert "Every iteration" not in previewed(dialog)

    click(qtbot, dialog.formats[".html"])
    click(qtbot, dialog.ok)
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE) as exported:
        dialog.parent().findChild(QFileDialog).accept()
    assert exported.args == [tmp_path / "y report.html"]
    headings = [each.text for each in lxml.html.parse(exported.args[0]).iter("h2")]
    assert headings == ["Finding", "Ranking", "Final model", "Methods"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_format_is_written_on_the_worker(qtbot, open_dialog, tmp_path, suffix):
    dialog, path = open_dialog(), tmp_path / f"out{suffix}"
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE):
        dialog.export_to(path)
        assert not path.exists()
    starts = {".pdf": b"%PDF", ".html": b"<!DOCTYPE", ".py": b'"""Refits'}
    assert path.read_bytes().startswith(starts.get(suffix, b"PK"))


def test_the_script_is_previewed_and_has_no_sections(qtbot, open_dialog):
    dialog = open_dialog()
    click(qtbot, dialog.formats[".py"])
    assert dialog.script.isVisible() and "sm.OLS" in dialog.script.toPlainText()
    assert not dialog.sections["summary"].isEnabled()


def test_a_run_without_its_fit_gets_one(open_dialog, awkward):
    assert "Std. error" in previewed(open_dialog(replace(awkward.run, fit=None, diagnostics=None)))


def test_a_failure_is_said_in_place_and_the_dialog_can_try_again(qtbot, open_dialog, tmp_path):
    dialog = open_dialog()
    dialog.export_to(tmp_path / "missing" / "out.pdf")
    assert not dialog.ok.isEnabled()
    qtbot.waitUntil(dialog.ok.isEnabled, timeout=PATIENCE)
    assert dialog.isVisible() and "Could not write" in dialog.status.text()


def test_cancelling_leaves_the_earlier_file(qtbot, open_dialog, worker, tmp_path):
    path = tmp_path / "out.docx"
    path.write_text("earlier")
    dialog = open_dialog()
    dialog.export_to(path)
    dialog.reject()
    qtbot.waitUntil(lambda: worker.idle, timeout=PATIENCE)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
