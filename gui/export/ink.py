"""What can be put on a page, as plain data that any thread may lay out or paint."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPicture, QTextLayout, QTextOption

from engine.report.plot import Chart
from engine.report.safe import one_line

DARK, MUTED, FAINT, BLUE, LINE = "#1e293b", "#5d6b80", "#6b788c", "#2563eb", "#dde3ec"


@dataclass(frozen=True)
class Style:
    size: int  # in pixels of 1/96 inch
    bold: bool = False
    colour: str = DARK

    @property
    def line(self) -> float:
        return round(self.size * 1.45)

    def font(self) -> QFont:
        font = QFont()
        font.setPixelSize(self.size)
        font.setBold(self.bold)
        # Unhinted text has one width on screen and on paper. Ligatures would spoil searching.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("liga"), 0)
        return font


@dataclass(frozen=True)
class Text:
    """One line, with the top of its line at `y`."""

    x: float
    y: float
    text: str
    style: Style


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str


@dataclass(frozen=True)
class Drawing:
    x: float
    y: float
    chart: Chart


Mark = Text | Box | Drawing


class Ruler:
    """Measures and wraps text. Like the fonts that it holds, it belongs to one thread."""

    def __init__(self) -> None:
        self._metrics: dict[Style, QFontMetricsF] = {}

    def width(self, text: str, style: Style) -> float:
        if style not in self._metrics:
            self._metrics[style] = QFontMetricsF(style.font())
        return self._metrics[style].horizontalAdvance(one_line(text))

    def wrap(self, text: str, style: Style, width: float) -> list[str]:
        text = one_line(text)
        if self.width(text, style) <= width + 0.5:
            return [text]
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(text, style.font())
        layout.setTextOption(option)
        units, lines = text.encode("utf-16-le"), []  # Qt counts in UTF-16
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").rstrip())
        layout.endLayout()
        return lines


def paint(painter: QPainter, marks: Iterable[Mark], drawings: Mapping[Chart, QPicture]) -> None:
    """A chart that has not been drawn yet leaves its space empty."""
    fonts: dict[Style, QFont] = {}
    for mark in marks:
        match mark:
            case Text(style=style):
                painter.setFont(fonts.get(style) or fonts.setdefault(style, style.font()))
                painter.setPen(QColor(style.colour))
                painter.drawText(QPointF(mark.x, mark.y + style.size * 1.08), mark.text)
            case Box():
                painter.fillRect(QRectF(mark.x, mark.y, mark.width, mark.height), mark.colour)
            case Drawing() if mark.chart in drawings:
                picture = drawings[mark.chart]
                painter.save()
                painter.translate(mark.x, mark.y)
                # Qt scales a picture by the ratio of the two resolutions.
                undo = picture.logicalDpiX() / painter.device().logicalDpiX()
                painter.scale(undo, undo)
                painter.drawPicture(0, 0, picture)
                painter.restore()
