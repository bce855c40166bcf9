"""The graphics item for each kind of series."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF

from engine.core.arrays import Floats
from engine.report.plot import Series

from .look import Look


class Points(pg.GraphicsObject):  # type: ignore[misc]
    """Round or diamond points of one size, placed in logical pixels.

    pyqtgraph's scatter item is either a blurred bitmap or a slow loop when a chart is exported.
    """

    def __init__(self, series: Series, size: float, fill: QColor, edge: QPen | None) -> None:
        super().__init__()
        finite = np.isfinite(series.x) & np.isfinite(series.y)
        self._x, self._y = series.x[finite], series.y[finite]
        self._size, self._fill, self._edge = size, fill, edge
        self._diamonds = series.kind == "diamonds"

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        x = self._x * to_pixels.m11() + to_pixels.dx()
        y = self._y * to_pixels.m22() + to_pixels.dy()
        near = (np.abs(x) < 1e5) & (np.abs(y) < 1e5)
        x, y = x[near], y[near]
        painter.save()
        painter.setWorldMatrixEnabled(False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._edge or QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QBrush(self._fill))
        radius = self._size / 2
        corners = ((radius, 0), (0, radius), (-radius, 0), (0, -radius))
        diamond = QPolygonF([QPointF(*corner) for corner in corners])
        for at in map(QPointF, x.tolist(), y.tolist()):
            if self._diamonds:
                painter.drawPolygon(diamond.translated(at))
            else:
                painter.drawEllipse(at, radius, radius)
        painter.restore()


def item_for(series: Series, look: Look, slot: float) -> Any:
    """`slot` is the width in pixels that each marker has to itself."""
    colour, x, y = look.colour(series.role, series.opacity), series.x, series.y
    size = min(max(slot * 0.6, 3.5), 8.5)
    halo = QPen(look.background, 1) if size > 6 else None
    match series.kind:
        case "line" | "dashes":
            dashed = series.kind == "dashes"
            pen = look.pen(colour, 2 if series.role == "main" else 1.2, dashed)
            return pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True)
        case "dots":
            return Points(series, min(size, 5), colour, None)
        case "markers":
            return Points(series, size, colour, halo)
        case "diamonds":
            return Points(series, size * (1.5 if series.role == "contrast" else 1.15), colour, halo)
        case "rings":
            return Points(series, size + 7, QColor(Qt.GlobalColor.transparent), QPen(colour, 1.5))
        case "spans":
            across = np.column_stack([x, ends_of(series)]).ravel()
            pen = look.pen(colour, 2)
            return pg.PlotCurveItem(
                across, np.repeat(y, 2), pen=pen, connect="pairs", antialias=True
            )
        case "beams":
            shape = {"x0": x, "x1": ends_of(series), "y": y, "height": 0.7}
        case "bars":
            shape = {"x": x, "height": y, "width": 0.88 * bar_pitch(series)}
    return pg.BarGraphItem(**shape, brush=colour, pen=pg.mkPen(None))


def ends_of(series: Series) -> Floats:
    return series.x if series.ends is None else series.ends


def bar_pitch(series: Series) -> float:
    return float(np.diff(series.x).min()) if len(series.x) > 1 else 1.0
