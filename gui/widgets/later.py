"""Fills a page of tables and charts without holding up the window."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QObject

from engine.analysis.run import Run

from ..state.worker import Job, Worker

# What describes a table or a chart, and what then shows it
Piece = tuple[Callable[[Run], Any], Callable[[Any], None]]


class Later(QObject):
    """Describing a chart may thin a million rows, so the worker does that, one after another."""

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._job: Job | None = None

    def draw(self, run: Run, pieces: Sequence[Piece]) -> None:
        if self._job is not None:
            self._job.cancel()
        if pieces:
            (describe, show), *rest = pieces

            def done(description: object) -> None:
                show(description)
                self.draw(run, rest)

            self._job = self._worker.submit(lambda _: describe(run), done)
