"""The data table. It reads only the cells on screen, and sorts through a permutation."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.core.arrays import Bools, Ints
from engine.core.errors import StepforwardError
from engine.data.columns import kind_of, label_of, levels_of
from engine.report.pasting import Lines, frame_lines

from ..state.worker import Job, Worker
from ..widgets.basics import tooltip
from ..widgets.cells import LEFT, PAD, RIGHT, TOP, Cells, CellView, Face, Index, Role, heavy
from ..widgets.guard import guarded

MOST_COPIED = 500_000
_ROWS_MEASURED = 25
_WIDEST = 260
_MOST_IN_VIEW = 30

# What a header says under a column's name, and whether it stands out.
Mark = Callable[[str], tuple[str, bool]]


def cell_text(value: Any) -> str:
    """A fraction gets seven digits, or two decimals if that is more."""
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating) and not float(value).is_integer():
        return f"{value:.2f}" if 1e5 <= abs(float(value)) < 1e15 else f"{value:.7g}"
    return label_of(value)


def _order(series: pd.Series, descending: bool) -> Ints:
    """Equal values keep the table's order, and gaps come last either way."""
    if kind_of(series) == "category":
        keys: Any = levels_of(series)[0]
        gaps = keys < 0
    else:
        keys, gaps = series.to_numpy(), series.isna().to_numpy()
    rows = np.flatnonzero(~gaps)[:: -1 if descending else 1]
    rows = rows[np.argsort(keys[rows], kind="stable")][:: -1 if descending else 1]
    return np.concatenate([rows, np.flatnonzero(gaps)])


class _FrameModel(Cells):
    def __init__(self) -> None:
        super().__init__()
        self.order: Ints | None = None
        self.used: Bools | None = None
        self.mark: Mark = lambda _: ("", False)
        self.show_frame(pd.DataFrame())

    def show_frame(self, frame: pd.DataFrame) -> None:
        self.frame, self.size = frame, len(frame)
        self.names: list[str] = frame.columns.tolist()
        self._columns: dict[int, tuple[Any, bool]] = {}

    def values(self, column: int) -> tuple[Any, bool]:
        """The column's array, and whether it holds numbers."""
        if column not in self._columns:
            series = self.frame.iloc[:, column]
            number = kind_of(series) == "number"
            self._columns[column] = series.to_numpy() if number else series.array, number
        return self._columns[column]

    def source(self, row: int) -> int:
        return row if self.order is None else int(self.order[row])

    def rowCount(self, parent: Index = TOP) -> int:
        return self.size

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.names)

    def face(self, row: int, column: int) -> Face:
        (values, number), row = self.values(column), self.source(row)
        out = self.used is not None and not self.used[row]
        return Face(cell_text(values[row]), number, faint=out, shaded=out)

    @guarded
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == Role.DisplayRole and section < self.size:
                return f"{self.source(section) + 1:,}"
            return RIGHT if role == Role.TextAlignmentRole else None
        if role == Role.DisplayRole and section < len(self.names):
            return self.names[section]
        return tooltip(self.names[section]) if role == Role.ToolTipRole else None


class _Heads(QHeaderView):
    """Each column's name, and under it its part in the analysis."""

    def __init__(self, model: _FrameModel, parent: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._model = model
        self.sorted_by: tuple[str, bool] | None = None  # a name, and whether it descends
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 10)

    @guarded
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        name, palette = self._model.names[section], self.palette()
        note, marked = self._model.mark(name)
        if self.sorted_by and self.sorted_by[0] == name:
            note = f"{'▼' if self.sorted_by[1] else '▲'} {note}"
        painter.fillRect(rect, palette.midlight() if marked else palette.base())
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), palette.mid())
        side = RIGHT if self._model.values(section)[1] else LEFT
        line = QRect(rect.left() + PAD, 4, rect.width() - 2 * PAD, self.fontMetrics().height())
        second = palette.accent() if marked else palette.placeholderText()
        for text, font, brush in (
            (name, heavy(self.font()), palette.text()),
            (note, self.font(), second),
        ):
            painter.setFont(font)
            painter.setPen(brush.color())
            text = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, side, text.replace("\n", " "))
            line.translate(0, line.height() + 1)


class FrameView(CellView):
    def __init__(self, name: str, worker: Worker) -> None:
        self._model = _FrameModel()
        self._measured: set[int] = set()
        super().__init__(name, self._model, worker)
        self._sorting: Job | None = None
        self._heads = _Heads(self._model, self)
        self.setHorizontalHeader(self._heads)
        # A header that shares the table's selection scans every row after Select All.
        for header in (self._heads, self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(self._model, header))
        self._heads.sectionPressed.disconnect()
        self._heads.sectionClicked.connect(self._cycle_sort)
        self.verticalHeader().show()
        self.setShowGrid(True)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.horizontalScrollBar().valueChanged.connect(self.fit_columns)

    @property
    def frame(self) -> pd.DataFrame:
        return self._model.frame

    def show_frame(self, frame: pd.DataFrame, *, same_rows: bool = False) -> None:
        """With `same_rows`, the sorting and the place stay."""
        if frame is self.frame:
            return
        place = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.show_frame(frame)
        self._model.used = None
        by = self._heads.sorted_by
        if same_rows and by is not None and by[0] in frame:
            self.sort(*by)
        else:
            self.sort(None)
        self._model.endResetModel()
        width = self.fontMetrics().horizontalAdvance(f"{len(frame):,}")
        self.verticalHeader().setFixedWidth(width + 2 * PAD + 8)
        self._measured.clear()
        self.horizontalScrollBar().setValue(place[0] if same_rows else 0)
        self.verticalScrollBar().setValue(place[1] if same_rows else 0)
        self.fit_columns()

    def mark(self, mark: Mark, used: Bools | None = None) -> None:
        """Rows that are not `used` are greyed."""
        self._model.mark, self._model.used = mark, used
        self._redraw()

    def sort(self, name: str | None, descending: bool = False) -> None:
        if self._sorting is not None:
            self._sorting.cancel()
        self._heads.sorted_by = None if name is None else (name, descending)
        if name is None:
            self._take_order(None)
        else:
            series = self.frame[name]
            self._sorting = self.worker.submit(
                lambda _: _order(series, descending), self._take_order, label="Sorting"
            )

    def name_at(self, column: int) -> str:
        return self._model.names[column]

    def show_column(self, name: str) -> None:
        place = self._model.names.index(name)
        # Columns that got their widths only on coming into view would push this one out again.
        for column in range(max(place - _MOST_IN_VIEW, 0), place + 1):
            self._measure(column)
        self.updateGeometries()
        self.scrollTo(self._model.index(max(self.rowAt(0), 0), place))

    def find_row(self, row: int) -> None:
        """`row` is counted from 0 in the table's own order."""
        order = self._model.order
        place = row if order is None else int(np.flatnonzero(order == row)[0])
        self.selectRow(place)
        self.scrollTo(self._model.index(place, 0), QTableView.ScrollHint.PositionAtCenter)

    def selected(self) -> tuple[Ints, slice] | None:
        """The table's rows, in the order shown, and its columns."""
        spans: Any = self.selectionModel().selection()
        if spans.isEmpty():
            return None
        top, bottom = min(s.top() for s in spans), max(s.bottom() for s in spans) + 1
        left, right = min(s.left() for s in spans), max(s.right() for s in spans) + 1
        order = self._model.order
        return np.arange(top, bottom) if order is None else order[top:bottom], slice(left, right)

    def copy(self) -> None:
        """The selected cells, or else all of them."""
        order = self._model.order
        whole = np.arange(len(self.frame)) if order is None else order, slice(None)
        (rows, columns), frame = self.selected() or whole, self.frame

        def cut() -> Lines:
            if (cells := len(rows) * len(frame.columns[columns])) > MOST_COPIED:
                raise StepforwardError(
                    f"That is {cells:,} cells, and the clipboard takes {MOST_COPIED:,}. "
                    "Select fewer rows or columns."
                )
            return frame_lines(frame.iloc[rows, columns])

        self.copy_lines(cut)

    def _cycle_sort(self, column: int) -> None:
        name = self.name_at(column)
        if self._heads.sorted_by == (name, True):
            self.sort(None)
        else:
            self.sort(name, self._heads.sorted_by == (name, False))

    def _take_order(self, order: Ints | None) -> None:
        self._model.order = order
        self.clearSelection()
        self._redraw()

    def _redraw(self) -> None:
        for part in (self, self._heads, self.verticalHeader()):
            part.viewport().update()

    def fit_columns(self) -> None:
        """Columns get their width as they come into view."""
        column, columns = max(self.columnAt(0), 0), len(self._model.names)
        while column < columns and self.columnViewportPosition(column) < self.width():
            self._measure(column)
            column += 1

    def _measure(self, column: int) -> None:
        if column in self._measured:
            return
        self._measured.add(column)
        model, plain = self._model, self.fontMetrics().horizontalAdvance
        rows = range(0, model.size, model.size // _ROWS_MEASURED + 1)
        texts = ["▲ candidate", *(model.face(row, column).text[:60] for row in rows)]
        name = QFontMetrics(heavy(self.font())).horizontalAdvance(model.names[column])
        self.setColumnWidth(column, min(max(name, *map(plain, texts)) + 2 * PAD + 6, _WIDEST))
