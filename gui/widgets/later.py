"""Fills a page of charts without holding up the window."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject

from engine.analysis.run import Run
from engine.report.plot import Chart

from ..state.worker import Job, Worker
from .grid import ChartCard


class Later(QObject):
    """Describing a chart may thin a million rows, so the worker does that, one after another."""

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._job: Job | None = None

    def draw(self, run: Run, charts: Mapping[ChartCard, Callable[[Run], Chart | None]]) -> None:
        if self._job is not None:
            self._job.cancel()
        waiting = list(charts.items())
        for card in charts:
            card.clear()

        def proceed() -> None:
            if waiting:
                card, describe = waiting.pop(0)
                self._job = self._worker.submit(lambda _: describe(run), partial(show, card))

        def show(card: ChartCard, chart: Chart | None) -> None:
            card.show_chart(chart)
            proceed()

        proceed()
