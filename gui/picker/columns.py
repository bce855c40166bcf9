"""The list of columns, with a tick for each candidate."""

from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QGuiApplication, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QTableView

from engine.core.text import count, percent

from ..look.icons import icon
from ..look.theme import FILLED
from ..state.application import State
from ..table.preparing import fill_column_menu
from ..widgets.basics import pop_up, tooltip
from ..widgets.cells import LEFT, PAD, TOP, CellPainter, Cells, CellView, Face, Index, Role
from ..widgets.guard import guarded

_HEADS = ("Column", "Type", "Note")
_SETTLING_MS = 450  # longer than a double click, whose row must stay under the pointer
_BOX = 15
_TICK_ROOM = _BOX + 12


class _Columns(Cells):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._setup = state.setup
        self.names: list[str] = []

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(_HEADS)

    @guarded
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        return {int(Role.DisplayRole): _HEADS[section], Role.TextAlignmentRole: LEFT}.get(role)

    def face(self, row: int, column: int) -> Face:
        name, setup = self.names[row], self._setup
        if column == 0:
            target = name == setup.settings.target
            return Face(name, faint=not target and name not in setup.ticked, strong=target)
        if setup.columns is None or name not in setup.columns.kinds:
            return Face("")
        return Face(setup.kind(name) if column == 1 else self._note(name), faint=True)

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, table = self.names[index.row()], self._setup.table
        if role == Role.CheckStateRole and index.column() == 0:
            ticked = name in self._setup.ticked
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == Role.ToolTipRole and table is not None:
            lines = (name, table.labels.get(name), self.face(index.row(), 2).text)
            return tooltip("\n".join(filter(None, lines)))
        return super().data(index, role)

    def _note(self, name: str) -> str:
        setup = self._setup
        assert setup.survey is not None
        notes = []
        if name == setup.settings.target:
            return "the target"
        if name in setup.settings.force:
            notes.append("forced")
        elif name not in setup.ticked and name in setup.survey.omissions:
            return setup.survey.omissions[name]
        if (profile := setup.profile(name)) is not None:
            if setup.kind(name) == "category":
                notes.append(count(profile.levels, "level"))
            if profile.missing:
                notes.append(f"{percent(profile.missing).replace('under ', '<')} gaps")
        return ", ".join(notes)


class _TickPainter(CellPainter):
    def __init__(self, view: QTableView, state: State) -> None:
        super().__init__(view)
        self._setup = state.setup
        self._tick = icon("tick")

    def indent(self, index: Index) -> int:
        return _TICK_ROOM

    @guarded
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        super().paint(painter, option, index)
        name, palette = index.data(), option.palette
        box = QRect(option.rect.left() + PAD - 1, option.rect.center().y() - 6, _BOX, _BOX)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if name == self._setup.settings.target:
            painter.setPen(palette.accent().color())
            painter.drawEllipse(box.adjusted(1, 1, -1, -1))
            painter.setBrush(palette.accent())
            painter.drawEllipse(box.adjusted(5, 5, -5, -5))
        elif name in self._setup.ticked:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(FILLED))
            painter.drawRoundedRect(box, 4, 4)
            self._tick.paint(painter, box)
        else:
            painter.setPen(palette.placeholderText().color())
            painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        painter.restore()


class ColumnList(CellView):
    """A click on the box, or Space, ticks. A click on the name shows the column's details."""

    inspected = Signal(str)

    def __init__(self, state: State) -> None:
        self._model = _Columns(state)
        super().__init__("Candidates", self._model, state.worker)
        self._state = state
        self.setItemDelegateForColumn(0, _TickPainter(self, state))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.setMinimumHeight(48)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)
        self.selectionModel().currentRowChanged.connect(self._inspect)
        self.clicked.connect(self._inspect)
        state.setup.profiled.connect(self.viewport().update)

    @property
    def names(self) -> list[str]:
        return self._model.names

    def show_names(self, names: list[str]) -> None:
        if names != self.names:
            self._model.beginResetModel()
            self._model.names = names
            self._model.endResetModel()
            self.fit_columns()
        self.viewport().update()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._on_box(event):
            self._toggle(self.rowAt(int(event.position().y())))
        else:
            super().mousePressEvent(event)

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._toggle(self.rowAt(int(event.position().y())))

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._on_box(event):
            super().mouseReleaseEvent(event)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def fit_columns(self) -> None:
        measure, room = self.fontMetrics().horizontalAdvance, self.viewport().width()
        kind = measure("category") + 2 * PAD + 1
        longest = max(map(measure, self.names[:200]), default=0) + _TICK_ROOM + PAD + 10
        name = min(longest, room - kind - measure("almost empty") - 2 * PAD - 1)
        for place, width in enumerate((name, kind, room - name - kind)):
            self.setColumnWidth(place, width)

    def _on_box(self, event: QMouseEvent) -> bool:
        return event.button() == Qt.MouseButton.LeftButton and event.position().x() < _TICK_ROOM

    def _toggle(self, row: int) -> None:
        """A selected row takes the other selected rows with it."""
        if row >= 0:
            spans: Any = self.selectionModel().selection()
            rows = [r for span in spans for r in range(span.top(), span.bottom() + 1)]
            names = [self.names[each] for each in (rows if row in rows else [row])]
            self._state.setup.tick(names, self.names[row] not in self._state.setup.ticked)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt makes the first row current, which opens its details. Only Tab asks for that."""
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            super().focusInEvent(event)

    def _inspect(self, index: Index) -> None:
        if index.isValid() and QGuiApplication.mouseButtons() != Qt.MouseButton.RightButton:
            self.inspected.emit(self.names[index.row()])
            # The details take room from this list, and must not cover the row that opened them.
            QTimer.singleShot(_SETTLING_MS, self, lambda: self.scrollTo(self.currentIndex()))

    def _open_menu(self, point: QPoint) -> None:
        if (index := self.indexAt(point)).isValid():
            menu = pop_up(self)
            fill_column_menu(menu, self._state, self.names[index.row()], self)
            menu.popup(self.viewport().mapToGlobal(point))
