"""The base of every table in the window: fixed rows, and cells painted in one call each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QFont, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QTableView

from engine.core.progress import Progress
from engine.report.pasting import Lines, as_html_table, as_tab_separated

from ..export.clipboard import put
from ..state.worker import Worker
from .basics import tooltip
from .guard import guarded

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

TOP = QModelIndex()
PAD = 6
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_LONGEST_TEXT = 400
_KEYBOARD_FOCUS = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange


def heavy(font: QFont) -> QFont:
    font = QFont(font)
    font.setWeight(QFont.Weight.DemiBold)
    return font


@dataclass(slots=True)
class Face:
    """How one cell looks."""

    text: str
    right: bool = False
    faint: bool = False
    strong: bool = False
    shaded: bool = False
    bar: float | None = None


class Cells(QAbstractTableModel):
    def face(self, row: int, column: int) -> Face:
        raise NotImplementedError

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.face(index.row(), index.column()).text
        if role == Role.ToolTipRole:
            text = self.face(index.row(), index.column()).text
            return tooltip(text[:_LONGEST_TEXT]) if len(text) > 10 else None
        return None


class CellPainter(QStyledItemDelegate):
    """Qt's own delegate asks the model for seven roles a cell, which makes a full page slow."""

    @guarded
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model = index.model()
        assert isinstance(model, Cells)
        face, palette, rect = model.face(index.row(), index.column()), option.palette, option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, palette.midlight())
        elif face.shaded:
            painter.fillRect(rect, palette.alternateBase())
        if option.state & _KEYBOARD_FOCUS == _KEYBOARD_FOCUS:
            painter.setPen(palette.accent().color())
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        inner = rect.adjusted(self.indent(index), 0, -PAD, 0)
        if face.bar:
            bar = QRectF(inner.adjusted(0, 3, 0, -3))
            bar.setWidth(max(bar.width() * min(face.bar, 1.0), 1.0))
            colour = (palette.placeholderText() if face.faint else palette.accent()).color()
            colour.setAlphaF(0.38 if face.strong else 0.18)
            painter.fillRect(bar, colour)
        painter.setFont(heavy(option.font) if face.strong else option.font)
        painter.setPen((palette.placeholderText() if face.faint else palette.text()).color())
        text = painter.fontMetrics().elidedText(
            face.text[:_LONGEST_TEXT].replace("\n", " "), Qt.TextElideMode.ElideRight, inner.width()
        )
        painter.drawText(inner, RIGHT if face.right else LEFT, text)

    def indent(self, index: Index) -> int:
        return PAD


class CellView(QTableView):
    def __init__(self, name: str, model: Cells, worker: Worker) -> None:
        super().__init__()
        self.worker = worker
        self.setAccessibleName(name)
        # Before the model is set: with millions of rows, a later change takes most of a minute.
        rows = self.verticalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 9)
        rows.hide()
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(CellPainter(self))
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(16)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)

    def fit_columns(self) -> None:
        raise NotImplementedError

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def copy(self) -> None:
        """What Edit > Copy does while this table has the focus."""

    def copy_lines(self, lines: Callable[[], Lines]) -> None:
        """Wording a large table is slow, so the worker does it."""

        def word(progress: Progress) -> tuple[str, str]:
            cells = lines()
            progress.update(0.4, "Copying")
            text = as_tab_separated(cells)
            progress.update(0.6, "Copying")
            return text, as_html_table(cells)

        self.worker.submit(word, lambda forms: put(*forms), label="Copying")

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row of the table."""

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entering from Python holds the interpreter for the whole page. Otherwise each cell would
        # wait its turn behind a busy worker.
        super().paintEvent(event)
