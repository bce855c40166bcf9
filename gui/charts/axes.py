"""Axes that label numbers as people write them and fit names into the room there is."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from engine.report.plot import Axis
from engine.report.safe import one_line

from ..widgets.guard import guarded
from .look import Look

_SLANT = math.radians(40)
_GAP = 5  # between the edge of the plot and its labels


def number_ticks(axis: Axis, low: float, high: float, most: float) -> list[tuple[float, str]]:
    """About `most` round values from `low` to `high`, with their labels."""
    rough = (high - low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next(factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.85)
    if axis.scale in ("whole", "falling log"):
        step = max(step, 1)
    values = [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    largest = max(abs(low), abs(high))

    def label(value: float) -> str:
        if axis.scale == "percent":
            return f"{value:.{max(decimals - 2, 0)}%}"
        if axis.scale == "falling log":
            return f"{10**value:g}" if value > -4 else f"1e{value:.0f}"
        if decimals > 6 or largest >= 1e12:
            return f"{value:.{math.ceil(math.log10(largest / step)) + 1}g}"
        for size, suffix in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
            if value and step >= 10_000 and step >= size / 10 and largest >= size:
                return f"{value / size:,.{0 if step >= size else 1}f}{suffix}"
        return f"{value:,.{decimals}f}"

    return [(value, label(value).replace("-", "−")) for value in values]


class ChartAxis(pg.AxisItem):  # type: ignore[misc]
    """Draws its own labels: pyqtgraph drops those that crowd, cannot slant them, and reads HTML."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.setStyle(showValues=False, tickLength=0)
        self._ticks: list[tuple[float, str]] = []
        self._title = ""
        self._slanted = False
        self._look = Look.on_paper()

    def set_down(self, axis: Axis, span: tuple[float, float], room: QRectF, look: Look) -> float:
        """Label a vertical axis, and return the width that it takes."""
        metrics = QFontMetricsF(look.font)
        if axis.hidden:
            ticks = []
        elif axis.names:
            every = math.ceil(metrics.height() * 0.8 * len(axis.names) / max(room.height(), 1))
            ticks = _names(axis, metrics, room.width() * 0.36)[::every]
        else:
            ticks = number_ticks(axis, *span, room.height() / (3 * metrics.height()))
        width = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0) + _GAP + 2
        width += metrics.height() + _GAP if axis.title else 0
        self._set(ticks, axis.title, look)
        self.setWidth(width)
        return width

    def set_across(self, axis: Axis, span: tuple[float, float], room: QRectF, look: Look) -> None:
        """Names lie level if they fit, then slant, and give way to numbers when there are many."""
        metrics = QFontMetricsF(look.font)
        line = metrics.height()
        slot = room.width() / (span[1] - span[0])
        widest = max(map(metrics.horizontalAdvance, axis.names), default=0)
        depth = min(room.height() * 0.27, 7 * line)
        title, height, self._slanted = "", line, False
        slanted_room = (depth - line / 2) / math.sin(_SLANT)
        if axis.names and min(widest, max(slanted_room, 3 * line)) + 6 <= slot:
            ticks = _names(axis, metrics, slot - 4)
        elif axis.names and slot >= 1.25 * line and depth >= 2 * line:
            ticks = _names(axis, metrics, slanted_room)
            longest = max(metrics.horizontalAdvance(text) for _, text in ticks)
            height, self._slanted = longest * math.sin(_SLANT) + line * math.cos(_SLANT), True
        elif axis.names and axis.scale != "whole":
            every = math.ceil(min(widest + 6, 4 * line) / slot)
            ticks = _names(axis, metrics, every * slot - 4)[::every]
        else:
            title, ticks = axis.title, number_ticks(axis, *span, room.width() / (5 * line))
            widest = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            if widest * len(ticks) > 0.8 * room.width():
                ticks = number_ticks(axis, *span, room.width() / (2 * widest))
        self._set(ticks, title, look)
        self.setHeight(height + _GAP + (line + 2 if title else 0))

    def tick_places(self) -> list[float]:
        return [place for place, _ in self._ticks]

    def _set(self, ticks: list[tuple[float, str]], title: str, look: Look) -> None:
        self._ticks, self._title, self._look = ticks, one_line(title), look
        self.update()

    def boundingRect(self) -> QRectF:
        """The first and last labels reach past the ends of the axis."""
        return QRectF(self.rect().adjusted(-200, -20, 60, 20))

    @guarded
    def paint(self, painter: QPainter, *_: Any) -> None:
        view, look, box = self.linkedView(), self._look, self.rect()
        metrics = QFontMetricsF(look.font)
        middle = (metrics.ascent() - metrics.descent()) / 2
        across = self.orientation == "bottom"
        painter.setFont(look.font)

        def write(text: str, at: QPointF, angle: float, lead: float) -> None:
            """`lead` is the share of the text that comes before `at`."""
            painter.save()
            painter.translate(at)
            painter.rotate(-angle)
            painter.drawText(QPointF(-lead * metrics.horizontalAdvance(text), middle), text)
            painter.restore()

        painter.setPen(look.text)
        below = _GAP + metrics.height() / 2
        for place, text in self._ticks:
            at = self.mapFromScene(view.mapViewToScene(QPointF(place, place)))
            if not across:
                write(text, QPointF(box.right() - _GAP, at.y()), 0, 1)
            elif self._slanted:
                room = (self.mapToScene(at).x() - 2) / math.cos(_SLANT)
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
                write(text, QPointF(at.x() + 2, _GAP + 3), math.degrees(_SLANT), 1)
            else:
                over = metrics.horizontalAdvance(text) / 2
                x = min(max(at.x(), over - self.x()), box.right() + 8 - over)
                write(text, QPointF(x, below), 0, 0.5)
        painter.setPen(look.colour("guide"))
        length = box.width() if across else box.height() + 2 * _GAP
        title = metrics.elidedText(self._title, Qt.TextElideMode.ElideRight, length)
        if across:
            write(title, QPointF(box.center().x(), box.bottom() - metrics.height() / 2), 0, 0.5)
        else:
            write(title, QPointF(metrics.height() / 2, box.center().y()), 90, 0.5)


def _names(axis: Axis, metrics: QFontMetricsF, width: float) -> list[tuple[float, str]]:
    """A coefficient is told from its neighbours by its level, at the end, where there is room."""
    roomy = width > 8 * metrics.height()
    mode = Qt.TextElideMode.ElideMiddle if roomy else Qt.TextElideMode.ElideRight
    return [
        (place, metrics.elidedText(one_line(name), mode, width))
        for place, name in enumerate(axis.names)
    ]
