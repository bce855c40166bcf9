"""The one place where a chart's data becomes a pyqtgraph scene."""

import html
import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF
from PySide6.QtWidgets import QGraphicsTextItem

from engine.core.arrays import Floats
from engine.report.plot import Axis, Chart, Rule
from engine.report.safe import one_line

from .axes import ChartAxis
from .look import Look
from .marks import Strokes, bar_pitch, ends_of, item_for, pen

_SYMBOLS = {
    "dots": "•",
    "markers": "●",
    "rings": "○",
    "diamonds": "◆",
    "beams": "■",
    "dashes": "- -",
}


class Drawer:
    """Holds a plot and its legend in `scene`, and redraws them for each chart."""

    def __init__(self, scene: Any) -> None:
        self._across, self._down = ChartAxis("bottom"), ChartAxis("left")
        self.view = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.view.disableAutoRange()
        self._frame = pg.GraphicsLayout()
        self._frame.setSpacing(0)
        self._frame.addItem(self._down, 0, 0)
        self._frame.addItem(self.view, 0, 1)
        self._frame.addItem(self._across, 1, 1)
        self._across.linkToView(self.view)
        self._down.linkToView(self.view)
        self._heading = QGraphicsTextItem()
        self._heading.document().setDocumentMargin(2)
        scene.addItem(self._frame)
        scene.addItem(self._heading)
        self._band: Any = None
        self._labelled_to = -math.inf  # where the label of the last upright rule ends, in pixels

    def draw(self, chart: Chart | None, size: QSizeF, look: Look, titled: bool = False) -> None:
        # ViewBox.clear() would leave in the scene those items that were added without bounds.
        for item in self.view.childGroup.childItems():
            self.view.removeItem(item)
        self._band = None
        self._frame.setVisible(chart is not None)
        self._heading.setVisible(chart is not None)
        if chart is None:
            return
        top = self._draw_heading(chart, size.width(), look, titled)
        room = QRectF(0, top, size.width(), max(size.height() - top, 20))
        across, down = _spans(chart)
        taken = self._down.set_down(chart.y, down, room.adjusted(0, 0, 0, -30), look)
        self._across.set_across(chart.x, across, room.adjusted(taken, 0, -10, 0), look)
        self._frame.setContentsMargins(2, 6, 10, 2)
        self._frame.setGeometry(room)
        self._frame.layout.activate()
        self.view.invertY(bool(chart.y.names) or chart.y.scale == "falling log")
        self.view.setRange(xRange=across, yRange=down, padding=0)

        self._draw_grid(chart, across, down, look)
        if chart.steps:
            self._band = pg.BarGraphItem(
                x=[0],
                y0=down[0],
                y1=down[1],
                width=0.8,
                brush=look.colour("main", 0.12),
                pen=pg.mkPen(None),
            )
            self._band.hide()
            self._add(self._band)
        self._labelled_to = -math.inf
        for rule in chart.rules:
            self._draw_rule(rule, across, down, look)
        whole = chart.x.scale == "whole"
        slot = self.view.width() / (across[1] - across[0]) if whole else math.inf
        for series in chart.series:
            if len(series.x):
                self._add(item_for(series, look, slot))

    def highlight(self, x: float | None) -> None:
        if self._band is not None:
            self._band.setVisible(x is not None)
            self._band.setX(x or 0)

    def _add(self, item: Any) -> None:
        self.view.addItem(item, ignoreBounds=True)

    def _draw_heading(self, chart: Chart, width: float, look: Look, titled: bool) -> float:
        """The title and the legend. Returns their height."""
        entries = [
            f'<span style="color:{look.colour(series.role).name()}">'
            f"{_SYMBOLS.get(series.kind, '<b>—</b>')}</span>&nbsp;"
            + html.escape(series.name).replace(" ", "&nbsp;")
            for series in chart.series
            if series.name and np.isfinite(series.y).any()
        ]
        lines = [f'<div align="right">{" &nbsp;&nbsp; ".join(entries)}</div>'] if entries else []
        if titled:
            title = html.escape(one_line(chart.title))
            lines.insert(0, f'<div style="color:{look.text.name()}"><b>{title}</b></div>')
        self._heading.setFont(look.font)
        self._heading.setDefaultTextColor(look.colour("guide"))
        self._heading.setTextWidth(width - 8)
        self._heading.setHtml("".join(lines))
        return self._heading.boundingRect().height() if lines else 0.0

    def _draw_grid(
        self, chart: Chart, across: tuple[float, float], down: tuple[float, float], look: Look
    ) -> None:
        faint = QColor(look.text)
        faint.setAlphaF(0.09)
        if chart.y.names:
            places = self._across.tick_places()
            x, y = np.repeat(places, 2), np.tile(down, len(places))
        else:
            places = self._down.tick_places()
            x, y = np.tile(across, len(places)), np.repeat(places, 2)
        self._add(Strokes(x, y, pen(faint, 1), pairs=True))
        floor = down[1] if self.view.yInverted() else down[0]
        self._add(Strokes(across, [floor] * 2, pen(look.colour("context"), 2)))

    def _draw_rule(
        self, rule: Rule, across: tuple[float, float], down: tuple[float, float], look: Look
    ) -> None:
        x, y = ((rule.at,) * 2, down) if rule.upright else (across, (rule.at,) * 2)
        self._add(Strokes(x, y, pen(look.colour("guide", 0.8), 1, dashed=True)))
        if not rule.label:
            return
        # A label goes to the left of its rule, unless the one before or the axis is there.
        metrics, scale = QFontMetricsF(look.font), self.view.width() / (across[1] - across[0])
        at, line = (rule.at - across[0]) * scale, metrics.height()
        left = max(at - line - 2, self._labelled_to, 0)
        left = left if left < at - line else max(left, at + 2)
        self._labelled_to = left + line
        text = metrics.elidedText(rule.label, Qt.TextElideMode.ElideRight, self.view.height() - 6)
        label = pg.TextItem(text, anchor=(int(rule.high), 0.5), angle=90)
        label.setPos(
            across[0] + (left + line / 2) / scale, down[rule.high != self.view.yInverted()]
        )
        label.setColor(look.colour("guide"))
        label.setFont(look.font)
        self._add(label)


def _spans(chart: Chart) -> tuple[tuple[float, float], tuple[float, float]]:
    across: list[Any] = [[rule.at for rule in chart.rules if rule.upright]]
    down: list[Any] = [[rule.at for rule in chart.rules if not rule.upright]]
    for series in chart.series:
        across += [series.x, ends_of(series)]
        down.append(series.y)
        if series.kind == "bars":
            across += [series.x - bar_pitch(series) / 2, series.x + bar_pitch(series) / 2]
    if any(series.kind == "bars" for series in chart.series):
        tallest = max(float(series.y.max(initial=1)) for series in chart.series)
        return _span(chart.x, np.concatenate(across), 0), (0, tallest)
    return _span(chart.x, np.concatenate(across), 0.03), _span(chart.y, np.concatenate(down), 0.07)


def _span(axis: Axis, values: Floats, margin: float) -> tuple[float, float]:
    if axis.names:
        return axis.limits or (-0.6, len(axis.names) - 0.4)
    finite = np.array(axis.limits) if axis.limits else values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    if high - low <= 1e-12 * max(abs(low), abs(high)):
        pad = 0.05 * abs(low) if abs(low) > 1e-9 else 0.5
    else:
        pad = (high - low) * (min(margin, 0.02) if axis.scale == "percent" else margin)
    return low - pad, high + pad
