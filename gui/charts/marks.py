"""The graphics item for each kind of series.

pyqtgraph's curves and scatters use cosmetic pens and bitmaps, which come out too thin or blurred on
a dense screen and in exports. These items map the data to logical pixels first, and draw there.
"""

from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from engine.core.arrays import Floats
from engine.report.plot import Series

from ..widgets.guard import guarded
from .look import Look

_MOST_LAYERS = 5


class _InPixels(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        super().__init__()
        self._x, self._y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    @guarded
    def paint(self, painter: QPainter, *_: Any) -> None:
        low, high = self.getViewBox().viewRange()[1]
        to_pixels = painter.worldTransform()
        shown = (self._y >= low) & (self._y <= high)  # an SVG would not clip the others
        x = self._x[shown] * to_pixels.m11() + to_pixels.dx()
        y = self._y[shown] * to_pixels.m22() + to_pixels.dy()
        painter.save()
        painter.setWorldMatrixEnabled(False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, x, y)
        painter.restore()

    def draw(self, painter: QPainter, x: Floats, y: Floats) -> None:
        raise NotImplementedError


class Strokes(_InPixels):
    """A line through all the points, or one between each pair."""

    def __init__(self, x: ArrayLike, y: ArrayLike, pen: QPen, pairs: bool = False) -> None:
        super().__init__(x, y)
        self._pen, self._pairs = pen, pairs

    def draw(self, painter: QPainter, x: Floats, y: Floats) -> None:
        if len(x) > 1:
            painter.strokePath(pg.arrayToQPath(x, y, "pairs" if self._pairs else "all"), self._pen)


class Dots(_InPixels):
    """Thousands of plain points, in one call: a loop would keep waiting for the worker's turn."""

    def __init__(self, series: Series, size: float, fill: QColor) -> None:
        super().__init__(series.x, series.y)
        self._pen = QPen(fill, size)
        self._pen.setCapStyle(Qt.PenCapStyle.RoundCap)

    def draw(self, painter: QPainter, x: Floats, y: Floats) -> None:
        if painter.paintEngine().type() == QPaintEngine.Type.Picture:
            self._print(painter, x, y)
        else:
            painter.setPen(self._pen)
            painter.drawPoints(pg.functions.arrayToQPolygonF(x, y))

    def _print(self, painter: QPainter, x: Floats, y: Floats) -> None:
        """As opaque specks of line, darker where they overlap.

        In a PDF a see-through dot is four curves, and Qt holds the interpreter while it packs them.
        """
        size, colour = self._pen.widthF(), self._pen.color()
        _, cell, crowd = np.unique(
            x // size + 1j * (y // size), return_inverse=True, return_counts=True
        )
        layers = np.minimum(crowd[cell], _MOST_LAYERS)
        for depth in np.unique(layers).tolist():
            ink = 1 - (1 - colour.alphaF()) ** depth
            parts = colour.redF(), colour.greenF(), colour.blueF()
            solid = QPen(self._pen)
            solid.setColor(QColor.fromRgbF(*(1 - ink * (1 - part) for part in parts)))
            at = layers == depth
            across = (x[at, None] + (0, 0.01)).ravel()
            painter.strokePath(pg.arrayToQPath(across, np.repeat(y[at], 2), "pairs"), solid)


class Points(_InPixels):
    """Round or diamond markers of one size."""

    def __init__(self, series: Series, size: float, fill: QColor, edge: QPen | None) -> None:
        super().__init__(series.x, series.y)
        self._radius, self._fill, self._edge = size / 2, fill, edge
        self._diamonds = series.kind == "diamonds"

    def draw(self, painter: QPainter, x: Floats, y: Floats) -> None:
        painter.setPen(self._edge or QPen(Qt.PenStyle.NoPen))
        painter.setBrush(self._fill)
        radius = self._radius
        corners = ((radius, 0), (0, radius), (-radius, 0), (0, -radius))
        diamond = QPolygonF([QPointF(*corner) for corner in corners])
        for at in map(QPointF, x.tolist(), y.tolist()):
            if self._diamonds:
                painter.drawPolygon(diamond.translated(at))
            else:
                painter.drawEllipse(at, radius, radius)


def pen(colour: QColor, width: float, dashed: bool = False) -> QPen:
    made = QPen(colour, width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        made.setDashPattern([4, 3])
    return made


def item_for(series: Series, look: Look, slot: float) -> Any:
    """`slot` is the width in pixels that each marker has to itself."""
    colour, x, y = look.colour(series.role, series.opacity), series.x, series.y
    size = min(max(slot * 0.6, 3.5), 8.5)
    halo = pen(look.background, 1) if size > 6 else None
    match series.kind:
        case "line" | "dashes":
            width = 2 if series.role == "main" else 1.2
            return Strokes(x, y, pen(colour, width, dashed=series.kind == "dashes"))
        case "dots":
            return Dots(series, min(size, 5), colour)
        case "markers":
            return Points(series, size, colour, halo)
        case "diamonds":
            return Points(series, size * (1.5 if series.role == "contrast" else 1.15), colour, halo)
        case "rings":
            return Points(series, size + 7, QColor(Qt.GlobalColor.transparent), pen(colour, 1.5))
        case "spans":
            across = np.column_stack([x, ends_of(series)]).ravel()
            return Strokes(across, np.repeat(y, 2), pen(colour, 2), pairs=True)
        case "beams":
            shape = {"x0": x, "x1": ends_of(series), "y": y, "height": 0.7}
        case "bars":
            shape = {"x": x, "height": y, "width": 0.88 * bar_pitch(series)}
    return pg.BarGraphItem(**shape, brush=colour, pen=pg.mkPen(None))


def ends_of(series: Series) -> Floats:
    return series.x if series.ends is None else series.ends


def bar_pitch(series: Series) -> float:
    return float(np.diff(series.x).min()) if len(series.x) > 1 else 1.0
