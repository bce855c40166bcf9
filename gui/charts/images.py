"""A chart as a picture on white, whatever the window's theme."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator
from shiboken6 import delete

from engine.core.files import atomic_write
from engine.report.plot import Chart

from .drawer import Drawer
from .look import Look

RATIO = 3  # 288 dots an inch
_DOTS_A_METRE = 96 / 0.0254


def _paint(chart: Chart, device: QPaintDevice, titled: bool) -> None:
    size = QSize(*chart.size)
    view = pg.GraphicsView(background="white")
    view.resize(size)
    drawer = Drawer(view.scene())
    drawer.draw(chart, QSizeF(size), Look.on_paper(), titled)
    area = QRectF(0, 0, *chart.size)
    view.setRange(area, padding=0)
    view.scene().prepareForPaint()
    with QPainter(device) as painter:
        painter.fillRect(area, "white")
        view.scene().render(painter, area, area)
    # Left to the collector, the widget could be destroyed on the worker thread.
    view.close()
    delete(view)


def image_of(chart: Chart, titled: bool = False) -> QImage:
    """Call it on the GUI thread."""
    image = QImage(QSize(*chart.size) * RATIO, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(RATIO)
    _paint(chart, image, titled)
    # So that a word processor pastes it at its true size.
    image.setDotsPerMeterX(round(RATIO * _DOTS_A_METRE))
    image.setDotsPerMeterY(round(RATIO * _DOTS_A_METRE))
    return image


def drawing_of(chart: Chart) -> QPicture:
    """Lines and text that stay sharp at any size. Call it on the GUI thread."""
    picture = QPicture()
    _paint(chart, picture, titled=False)
    return picture


def png_of(image: QImage) -> bytes:
    """Safe on any thread."""
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def svg_of(chart: Chart) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(*chart.size))
    generator.setViewBox(QRect(0, 0, *chart.size))
    generator.setTitle(chart.title)
    generator.setDescription(chart.caption)
    _paint(chart, generator, titled=True)
    return bytes(buffer.data().data())


def save_chart(chart: Chart, path: Path) -> None:
    """As SVG if the name says so, and otherwise as PNG."""
    svg = path.suffix.lower() == ".svg"
    content = svg_of(chart) if svg else png_of(image_of(chart, titled=True))
    with atomic_write(path) as stream:
        stream.write(content)
