import subprocess
import sys

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSlider,
    QSplitter,
    QTextBrowser,
)

from gui.look.theme import DARK, LIGHT
from gui.shell.errors import ErrorReporter
from gui.shell.manual import DOCS, Manual
from gui.shell.workspace import TABS


def luminance(colour):
    parts = QColor(colour).getRgbF()[:3]
    linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_text_has_the_contrast_that_wcag_asks(colours):
    pairs = [(colours["text"], colours[back]) for back in ("card", "tint", "caution", "error")]
    pairs += [
        (colours[fore], colours[back])
        for fore in ("muted", "accent")
        for back in ("card", "window")
    ]
    for pair in [*pairs, ("white", colours["filled"])]:
        dark, light = sorted(map(luminance, pair))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


def test_the_theme_reaches_the_charts_and_is_remembered_with_the_layout(ran, launch, homes_file):
    chart = ran.window.workspace.page("Selection").chart
    ran.menu("View", "Theme", "Dark")
    assert chart.grab().toImage().pixelColor(1, 1).name() == DARK["card"]
    ran.window.findChild(QSplitter, "workspace").moveSplitter(400, 1)
    ran.window.leave()
    again = launch()
    assert again.window.palette().base().color().name() == DARK["card"]
    again.open(homes_file)
    assert again.window.workspace.picker.width() == 400
    again.menu("View", "Theme", "Light")
    assert again.window.palette().base().color().name() == LIGHT["card"]


def test_the_theme_follows_the_system(user, monkeypatch):
    hints = QApplication.styleHints()
    for scheme, colours in ((Qt.ColorScheme.Dark, DARK), (Qt.ColorScheme.Light, LIGHT)):
        # The offscreen platform has no scheme of its own to change.
        monkeypatch.setattr(type(hints), "colorScheme", lambda _, scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        assert QApplication.palette().base().color().name() == colours["card"]


def test_an_error_in_drawing_is_reported_and_does_not_crash(ran, qtbot, monkeypatch):
    monkeypatch.setattr("gui.results.final.sentences", None)
    with qtbot.captureExceptions() as caught:
        ran.tab("Final model")
    assert [kind for kind, _, _ in caught] == [AttributeError]


def test_every_tab_fits_a_small_screen_and_has_named_controls_for_the_keyboard(ran):
    ran.click_row("Candidates", "area")
    for number, tab in enumerate(TABS, 1):
        ran.press(f"Ctrl+{number}")
        assert ran.window.workspace.tab == tab
        least = ran.window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 660, tab
        kinds = (QPushButton, QComboBox, QLineEdit, QSlider, QAbstractItemView)
        for widget in (each for kind in kinds for each in ran.visible(kind)):
            if not isinstance(widget, QHeaderView):
                assert widget.accessibleName() or widget.text(), (tab, widget)
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, (tab, widget)


def test_empty_tabs_say_what_to_do(ready):
    for tab in ("Selection", "Final model", "Trust", "Predict"):
        ready.tab(tab)
        assert "Ready to run" in ready.text
    ready.press("Ctrl+R")
    assert ready.run is not None


def test_the_manual_lists_every_page_and_follows_only_its_own_links(user):
    user.press("F1")
    manual = user.window.findChild(Manual)
    contents, reader = manual.findChild(QListWidget), manual.findChild(QTextBrowser)
    assert contents.count() == len(list(DOCS.glob("*.md")))
    first = reader.toPlainText()
    assert first.startswith("A first analysis")
    reader.anchorClicked.emit(QUrl("../LICENSE"))
    assert reader.toPlainText() == first
    reader.anchorClicked.emit(QUrl("methods.md"))
    assert contents.currentRow() > 0 and reader.toPlainText() != first


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_logged_and_the_work_stays(ran, home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(ran.window, ran.state.recovery).catch)
    run = ran.run
    ran.state.worker.submit(lambda _: 1 / 0, print)
    ran.settle()
    ran.click("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in (home / "errors.log").read_text(encoding="utf-8")
    ran.click("Close")
    assert ran.run is run and list((home / "recovery").glob("*.stepforward"))


def test_the_application_opens_a_file_and_exits_cleanly(homes_file, pytestconfig):
    script = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gui.app import open_window

def leave_once_open():
    for window in app.topLevelWidgets():
        if "homes.csv" in window.windowTitle():
            print(window.windowTitle())
            window.close()

app = QApplication([])
timer = QTimer(interval=20, timeout=leave_once_open)
timer.start()
sys.exit(open_window(sys.argv[1]))
"""
    command = [sys.executable, "-c", script, str(homes_file)]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, timeout=120)
    assert done.returncode == 0 and b"homes.csv" in done.stdout
    assert b"Traceback" not in done.stderr
