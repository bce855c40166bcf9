"""Collects cycles on the window's thread, since freeing a widget on the worker crashes."""

import gc

from PySide6.QtCore import QTimer

from .worker import Worker

_BEAT_MS = 100
_QUIET_BEATS = 50


class Collector(QTimer):
    """Young objects go a few at a time. A pass over all is slow, so it waits for a quiet spell."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker, interval=_BEAT_MS)
        self._worker = worker
        self._quiet = 0
        self.timeout.connect(self._collect)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        busy = gc.get_count()[0] > gc.get_threshold()[0]
        self._quiet = 0 if busy or not self._worker.idle else self._quiet + 1
        if busy:
            gc.collect(0)
        elif self._quiet == _QUIET_BEATS:
            gc.collect()
