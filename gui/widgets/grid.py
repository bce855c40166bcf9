"""Shows the tables and charts that `engine.report` describes."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QTableView

from engine.report.blocks import Grid
from engine.report.pasting import grid_lines
from engine.report.plot import Chart

from ..charts.view import ChartView
from ..state.worker import Worker
from .basics import Card, Line, Part, add_action, button, column, label, pop_up, row, tooltip
from .cells import LEFT, PAD, RIGHT, TOP, Cells, CellView, Face, Index, Role, heavy
from .guard import guarded

_NO_GRID = Grid("", (), ())
_CHART_HEIGHT = 330
_ROWS_MEASURED = 40
_MOST_ADDED = 130  # beyond this, the eye loses the way from a name to its number
_TEXT_WIDTHS = (280, 180, 125, 110)  # what long text is cut to, in turn, until the table fits


def _folded(title: str) -> str:
    """On two lines, broken at the space nearest to the middle."""
    spaces = [place for place, letter in enumerate(title) if letter == " "]
    place = min(spaces, key=lambda space: abs(2 * space - len(title)), default=None)
    return title if place is None else f"{title[:place]}\n{title[place + 1 :]}"


class _GridModel(Cells):
    def __init__(self) -> None:
        super().__init__()
        self.grid = _NO_GRID
        self.folded = False  # whether the heads take two lines

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.grid.heads)

    def face(self, row: int, column: int) -> Face:
        line = self.grid.rows[row]
        cell, right = line.cells[column], self.grid.heads[column].numeric
        return Face(cell.text, right, line.tone == "faint", line.tone == "strong", bar=cell.bar)

    @guarded
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.grid.heads):
            return None
        head = self.grid.heads[section]
        if role == Role.DisplayRole:
            return _folded(head.title) if self.folded else head.title
        if role == Role.ToolTipRole:
            return tooltip(head.tip)
        return (RIGHT if head.numeric else LEFT) if role == Role.TextAlignmentRole else None


class GridView(CellView):
    picked = Signal(object)  # the key of a row that was clicked, or chosen with Enter

    def __init__(self, name: str, worker: Worker) -> None:
        self._model = _GridModel()
        self._widths: list[int] = []
        super().__init__(name, self._model, worker)
        self.on_a_page = False  # one that scrolls itself
        self.extend_menu: Callable[[QMenu, Any], None] | None = None
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setSectionsClickable(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)
        self.clicked.connect(self._announce)

    @property
    def grid(self) -> Grid:
        return self._model.grid

    @property
    def key(self) -> Any:
        """That of the selected row."""
        rows = self.selectionModel().selectedRows()
        return self.grid.rows[rows[0].row()].key if rows else None

    def show_grid(self, grid: Grid) -> None:
        selected, place = self.key, self.currentIndex().row()
        measures = (
            self.fontMetrics().horizontalAdvance,
            QFontMetrics(heavy(self.font())).horizontalAdvance,
        )
        self._widths = [0] * len(grid.heads)
        for line in grid.rows[:_ROWS_MEASURED]:
            widths = (measures[line.tone == "strong"](cell.text) for cell in line.cells)
            self._widths = list(map(max, self._widths, widths))
        self._model.beginResetModel()
        self._model.grid = grid
        self._model.endResetModel()
        if selected is not None and place < len(grid.rows) and grid.rows[place].key == selected:
            self.selectRow(place)
        self.fit_columns()

    def height_for(self, rows: int) -> int:
        """With room for a scroll bar, or a second line of heads."""
        line = self.verticalHeader().defaultSectionSize()
        return self.horizontalHeader().sizeHint().height() + rows * line + 16

    def copy(self) -> None:
        self.copy_lines(partial(grid_lines, self.grid))

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.key is not None:
            self._announce()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Until it is clicked, a long table must not catch the wheel that is moving the page."""
        if self.on_a_page and not self.hasFocus():
            event.ignore()
        else:
            super().wheelEvent(event)

    def fit_columns(self) -> None:
        """Numbers always get their room. Text gives way first, and all share a surplus."""
        room, measure = self.viewport().width(), self.fontMetrics().horizontalAdvance
        for folded in (False, True):
            titles = (_folded(head.title) if folded else head.title for head in self.grid.heads)
            widths = [
                max(width, *map(measure, title.split("\n"))) + 2 * PAD + 2
                for width, title in zip(self._widths, titles, strict=True)
            ]
            if sum(widths) <= room:
                break
        if folded != self._model.folded and widths:
            self._model.folded = folded
            self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(widths) - 1)
        texts = [place for place, head in enumerate(self.grid.heads) if not head.numeric]
        for floor in _TEXT_WIDTHS:
            for place in reversed(texts):
                excess = min(sum(widths) - room, widths[place] - floor)
                widths[place] -= max(excess, 0)
        # Columns that do not fit wait beyond the edge, since half a number would mislead.
        fitting = sum(edge <= room for edge in accumulate(widths))
        growing = range(int(fitting > 1 and self.grid.heads[0].numeric), fitting)
        surplus = room - sum(widths[:fitting])
        most = _MOST_ADDED if fitting == len(widths) else room
        for place in growing:
            widths[place] += min(surplus // len(growing), most)
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)

    def _announce(self) -> None:
        if self.key is not None:
            self.picked.emit(self.key)

    def _open_menu(self, point: QPoint) -> None:
        menu = pop_up(self)
        if self.extend_menu is not None and self.key is not None:
            self.extend_menu(menu, self.key)
            menu.addSeparator()
        add_action(menu, "Copy table", self.copy)
        menu.popup(self.viewport().mapToGlobal(point))


class GridCard(Card):
    """With `most_rows`, it is as tall as its table, for a page that scrolls."""

    def __init__(
        self, name: str, worker: Worker, *tools: Part, most_rows: int | None = None
    ) -> None:
        self._most_rows = most_rows
        self.view = GridView(name, worker)
        self.title = Line(name, "title")
        self.lead = label(wrap=True)
        self.caption = label(role="muted", wrap=True)
        copy = button("", self.view.copy, "quiet", picture="copy", tip=f"Copy the table: {name}")
        super().__init__(
            row((self.title, 1), *tools, copy), self.lead, (self.view, 1), self.caption
        )
        self.lead.hide()
        if most_rows is not None:
            self.view.on_a_page = True
            self.body.addStretch(1)

    def clear(self) -> None:
        self.view.show_grid(_NO_GRID)

    def show_grid(self, grid: Grid | None, lead: str = "") -> None:
        self.setHidden(grid is None)
        grid = grid or _NO_GRID
        self.title.setText(grid.title)
        # In a splitter there is no room to spare, so the caption becomes the title's tooltip.
        caption = grid.caption if self._most_rows else ""
        self.title.setToolTip(tooltip(grid.caption))
        for widget, text in ((self.lead, lead), (self.caption, caption)):
            widget.setText(text)
            widget.setVisible(bool(text))
        self.view.show_grid(grid)
        if self._most_rows is not None:
            self.view.setFixedHeight(self.view.height_for(min(len(grid.rows), self._most_rows)))


class ChartCard(Card):
    """The chart's own widget is made when first needed, so that a page of them opens quickly."""

    clicked = Signal(object)

    def __init__(self, name: str) -> None:
        self.view: ChartView | None = None
        self._title = Line(name, "title")
        self._caption = label(role="muted", wrap=True)
        self._room = column()
        super().__init__(self._title, (self._room, 1), self._caption)
        self.setMinimumHeight(_CHART_HEIGHT)

    def clear(self) -> None:
        if self.view is not None:
            self.view.show_chart(None)

    def show_chart(self, chart: Chart | None) -> None:
        self.setHidden(chart is None)
        if chart is None:
            return
        if self.view is None:
            self.view = ChartView()
            self.view.clicked.connect(self.clicked)
            self._room.addWidget(self.view)
        self._title.setText(chart.title)
        self._caption.setText(chart.caption)
        self.view.show_chart(chart)
