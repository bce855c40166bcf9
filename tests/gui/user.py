"""Works the real window as a person would: by clicks and keys, on what is visible."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QTableView,
    QWidget,
)

from gui.shell.workspace import TABS

LEFT = Qt.MouseButton.LeftButton


def breathe():
    """One turn of the event loop."""
    QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _plain(text):
    return text.replace("&&", "\0").replace("&", "").replace("\0", "&").partition("\t")[0]


class User:
    def __init__(self, window):
        self.window, self.state = window, window.state

    @property
    def run(self):
        return self.state.results.run

    @property
    def settings(self):
        return self.state.setup.settings

    def wait(self, condition, seconds=120):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, "it never happened"
            breathe()
            time.sleep(0.001)

    def settle(self):
        """Until the worker has nothing left and the panels have caught up."""
        quiet = 0
        while quiet < 3:
            breathe()
            quiet = quiet + 1 if self.state.worker.idle else 0
            self.wait(lambda: self.state.worker.idle)

    # Looking

    @property
    def dialog(self):
        modal = QApplication.activeModalWidget()
        return modal if isinstance(modal, QDialog) else None

    def visible(self, kind):
        return [w for w in (self.dialog or self.window).findChildren(kind) if w.isVisible()]

    def find(self, name, kind=QWidget):
        found = [widget for widget in self.visible(kind) if widget.accessibleName() == name]
        assert found, f"{name} is not on show"
        return found[0]

    def buttons(self, text):
        named = [(_plain(b.text()) or b.accessibleName(), b) for b in self.visible(QAbstractButton)]
        exact = [button for name, button in named if text in (name, button.accessibleName())]
        return exact or [button for name, button in named if name.startswith(text)]

    @property
    def text(self):
        return "\n".join(label.text() for label in self.visible(QLabel))

    def cells(self, name, column=0, most=200):
        model = self.find(name, QTableView).model()
        return [model.index(row, column).data() for row in range(min(model.rowCount(), most))]

    def heads(self, name):
        model = self.find(name, QTableView).model()
        return [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]

    # Acting

    def click(self, text, wait=True):
        found = self.buttons(text)
        assert found, f"no button {text} among {[b.text() for b in self.visible(QAbstractButton)]}"
        button = found[0]
        assert button.isEnabled(), f"{text} is disabled"
        box = isinstance(button, QCheckBox) or button.inherits("QRadioButton")
        spot = QPoint(8, button.height() // 2) if box else button.rect().center()
        QTest.mouseClick(button, LEFT, pos=spot)
        self._then(wait)

    def choose(self, name, text, wait=True):
        box = self.find(name, QComboBox)
        place = box.findText(text)
        assert place >= 0, f"{name} does not offer {text}"
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(place, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        box.hidePopup()
        self._then(wait)

    def type(self, name, text):
        field = self.find(name)
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Tab)
        self.settle()

    def press(self, keys, widget=None):
        self.window.activateWindow()
        breathe()
        QTest.keySequence(widget or self.window.focusWidget() or self.window, keys)
        self.settle()

    def tab(self, name, wait=True):
        tabs = self.window.workspace.tabs
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(TABS.index(name)).center())
        self._then(wait)

    def menu(self, *path, wait=True):
        self._follow(self.window.menuBar(), path, wait)

    def menu_of(self, button, *path):
        menu = self.buttons(button)[0].menu()
        menu.aboutToShow.emit()
        self._follow(menu, path, True)

    def spot(self, name, row, column=0):
        """`row` is a place, or the text of any cell in it."""
        view = self.find(name, QTableView)
        if isinstance(row, str):
            columns = (self.cells(name, n) for n in range(view.model().columnCount()))
            row = next(cells.index(row) for cells in columns if row in cells)
        index = view.model().index(row, column)
        view.scrollTo(index)
        return view.viewport(), view.visualRect(index).center()

    def click_row(self, name, row, column=0):
        viewport, spot = self.spot(name, row, column)
        QTest.mouseClick(viewport, LEFT, pos=spot)
        self.settle()

    def right_click(self, name, row, *path, column=0):
        viewport, spot = self.spot(name, row, column)
        QTest.mouseClick(viewport, Qt.MouseButton.RightButton, pos=spot)
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(
            viewport, QContextMenuEvent(reason, spot, viewport.mapToGlobal(spot))
        )
        self.pick(*path)

    def pick(self, *path):
        """From the menu that has just popped up."""
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu)
        self._follow(menu, path, False)
        menu.close()
        self.settle()

    def tick(self, column, wait=True):
        viewport, spot = self.spot("Candidates", column)
        QTest.mouseClick(viewport, LEFT, pos=QPoint(12, spot.y()))
        self._then(wait)

    def sort(self, column, wait=True):
        header = self.find("Data table").horizontalHeader()
        place = self.heads("Data table").index(column) if isinstance(column, str) else column
        spot = QPoint(header.sectionViewportPosition(place) + 20, 10)
        QTest.mouseClick(header.viewport(), LEFT, pos=spot)
        self._then(wait)

    def give_file(self, path, wait=True):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self._then(wait)

    def open(self, path, target=None):
        self.menu("File", "Open…")
        self.give_file(path)
        self.discard()
        if target is not None:
            self.choose("Target", target)

    def discard(self):
        if self.dialog is not None and self.buttons("Don't save"):
            self.click("Don't save")

    def _follow(self, menu, path, wait):
        for text in path:
            found = [a for a in menu.actions() if _plain(a.text()).startswith(text)]
            assert found, f"no {text} among {[a.text() for a in menu.actions()]}"
            action = next((a for a in found if _plain(a.text()) == text), found[0])
            assert action.isEnabled(), f"{text} is disabled"
            if (menu := action.menu()) is not None:
                menu.aboutToShow.emit()
        action.trigger()
        self._then(wait)

    def _then(self, wait):
        if wait:
            self.settle()
