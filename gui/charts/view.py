"""A chart on screen, with hover, click, copy and save."""

from functools import partial
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QGuiApplication,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget

from engine.core.errors import StepforwardError
from engine.report.plot import Chart, Series
from engine.report.safe import file_stem, printable

from ..state.preferences import Preferences
from ..widgets.basics import label, tooltip
from ..widgets.dialogs import Dialog, ask_for_file
from ..widgets.guard import guarded
from .drawer import Drawer
from .images import image_of, save_chart
from .look import Look
from .marks import bar_pitch, ends_of

_REACH = 9  # how near the pointer must be to a point, in pixels
_RESTYLED = (QEvent.Type.PaletteChange, QEvent.Type.FontChange)


class ChartView(QWidget):
    """`clicked` carries the key of the point under the pointer: an iteration or a table row."""

    clicked = Signal(object)
    chart: Chart | None = None

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._highlighted: float | None = None
        self._canvas = pg.GraphicsView(self, background=None)
        # The canvas only shows. Left to itself it would swallow the wheel and the arrow keys.
        self._canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._drawer = Drawer(self._canvas.scene())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._canvas)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

        copy = QAction("&Copy chart", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        png, svg = QAction("Save as &PNG…", self), QAction("Save as &SVG…", self)
        png.triggered.connect(self._save_png)
        svg.triggered.connect(self._save_svg)
        self.addActions([copy, png, svg])
        self.show_chart(None)

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        for action in self.actions():
            action.setEnabled(chart is not None)
        if chart is not None:
            self.setAccessibleName(chart.title)
            self.setAccessibleDescription(chart.caption)
            if chart.y.names:
                self.setMinimumHeight((len(chart.y.names) + 5) * self.fontMetrics().height())
        self._redraw()

    def highlight(self, x: float | None) -> None:
        """Shade one iteration of the path."""
        self._highlighted = x
        self._drawer.highlight(x)

    def position_of(self, x: float, y: float) -> QPoint:
        """Where a point of the data lies in this widget."""
        return QPointF(self._drawer.view.mapViewToScene(QPointF(x, y))).toPoint()

    def copy(self) -> None:
        if self.chart is not None:
            QGuiApplication.clipboard().setImage(image_of(self.chart, titled=True))

    def sizeHint(self) -> QSize:
        return QSize(420, 240)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 60)

    def event(self, event: QEvent) -> bool:
        if event.type() in _RESTYLED:
            self._redraw()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._nearest(event.position())
        if found and (describe := found[0].describe):
            tip = tooltip(printable(describe(found[1])))
            QToolTip.showText(event.globalPosition().toPoint(), tip, self)
        else:
            QToolTip.hideText()
        keyed = self._key_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if keyed else Qt.CursorShape.ArrowCursor)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        key = self._key_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and key is not None:
            self.clicked.emit(key)

    @guarded
    def _redraw(self) -> None:
        """A chart on a hidden tab waits until it is shown."""
        if self.isVisible():
            look = Look.on_screen(self.palette(), self.font())
            self._canvas.setBackground(look.background)
            self._drawer.draw(self.chart, QSizeF(self.size()), look)
            self._drawer.highlight(self._highlighted)

    def _key_at(self, position: QPointF) -> int | None:
        found = self._nearest(position)
        if found and found[0].keys is not None:
            return int(found[0].keys[found[1]])
        if self.chart is not None and self.chart.steps:
            step: int = round(self._drawer.view.mapSceneToView(position).x())
            return step if 0 <= step < len(self.chart.x.names) else None
        return None

    def _nearest(self, position: QPointF) -> tuple[Series, int] | None:
        """Of points equally near, the one drawn on top."""
        view = self._drawer.view
        (left, right), (low, high) = view.viewRange()
        wide, tall = view.width() / (right - left), view.height() / (high - low)
        at = view.mapSceneToView(position)
        best, found = float(_REACH), None
        for series in self.chart.series if self.chart else ():
            if series.describe is None or not len(series.x):
                continue
            half = bar_pitch(series) / 2 if series.kind == "bars" else 0
            x = np.clip(at.x(), series.x - half, ends_of(series) + half)
            y = at.y() if series.kind == "bars" else series.y
            distances = np.nan_to_num(
                np.hypot((x - at.x()) * wide, (y - at.y()) * tall), nan=np.inf
            )
            place = int(distances.argmin())
            if distances[place] <= best + 1:
                best, found = float(distances[place]), (series, place)
        return found

    def _save_png(self) -> None:
        self._save("PNG")

    def _save_svg(self) -> None:
        self._save("SVG")

    def _save(self, kind: str) -> None:
        if (chart := self.chart) is None:
            return
        start = Preferences().folder("export") / f"{file_stem(chart.title)}.{kind.lower()}"
        kinds = [f"{kind} image (*.{kind.lower()})"]
        ask_for_file(self, "Save chart", start, kinds, partial(self._write, chart), saving=True)

    def _write(self, chart: Chart, path: Path) -> None:
        try:
            save_chart(chart, path)
            Preferences().remember_folder("export", path)
        except StepforwardError as error:
            Dialog(self, "Save chart", label(str(error), wrap=True)).open()
