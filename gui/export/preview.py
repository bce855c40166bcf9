"""The pages of a report, as they will be printed."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPicture, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from engine.report.formats.paper import Paper
from engine.report.plot import Chart

from ..charts.images import drawing_of
from ..widgets.guard import guarded
from .ink import Drawing, paint
from .pages import Page

_GAP = 18


class Preview(QAbstractScrollArea):
    """Paints only the pages in sight, and draws their charts one in each turn of the event loop."""

    def __init__(self, paper: Paper) -> None:
        super().__init__()
        self.pages: list[Page] = []
        self._paper = paper
        self._drawings: dict[Chart, QPicture] = {}
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._draw_a_chart)
        self.setAccessibleName("Preview of the report")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)

    def show_pages(self, pages: list[Page], section: str = "") -> None:
        """Scrolls to `section` if it is there."""
        self.pages = pages
        self._drawings.clear()
        self._fit_scroll_bar()
        for place, page in enumerate(pages):
            if section in page.sections:
                self.verticalScrollBar().setValue(round(place * self._pitch()))
        self.viewport().update()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        paper, scale = self._paper, self._scale()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.palette().mid())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place in self._in_sight():
                top = _GAP + place * self._pitch() - self.verticalScrollBar().value()
                painter.save()
                painter.translate((self.viewport().width() - paper.width * scale) / 2, top)
                painter.scale(scale, scale)
                painter.fillRect(QRectF(0, 0, paper.width, paper.height), "white")
                paint(painter, self.pages[place].marks, self._drawings)
                painter.restore()
        if self._undrawn():
            self._later.start()

    def _scale(self) -> float:
        return min(max(self.viewport().width() - 2 * _GAP, 100) / self._paper.width, 1.25)

    def _pitch(self) -> float:
        return self._paper.height * self._scale() + _GAP

    def _in_sight(self) -> range:
        top = self.verticalScrollBar().value()
        last = int((top + self.viewport().height()) / self._pitch())
        return range(int(top / self._pitch()), min(last + 1, len(self.pages)))

    def _fit_scroll_bar(self) -> None:
        height, bar = self.viewport().height(), self.verticalScrollBar()
        bar.setRange(0, max(round(len(self.pages) * self._pitch() + _GAP - height), 0))
        bar.setPageStep(height)

    def _undrawn(self) -> list[Chart]:
        marks = (mark for place in self._in_sight() for mark in self.pages[place].marks)
        return [m.chart for m in marks if isinstance(m, Drawing) and m.chart not in self._drawings]

    def _draw_a_chart(self) -> None:
        for chart in self._undrawn()[:1]:
            self._drawings[chart] = drawing_of(chart)
            self.viewport().update()
