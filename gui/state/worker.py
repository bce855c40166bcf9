"""The one thread on which everything slow happens."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal

from engine.core.errors import Cancelled, StepforwardError
from engine.core.progress import Progress

T = TypeVar("T")

_POLL_MS = 8
_LATE_SECONDS, _PATIENCE_SECONDS = 0.012, 0.15


@dataclass(eq=False)
class Job:
    """One piece of work. Its callbacks run on the window's thread, and at most one of them runs."""

    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], None] | None
    stopped: Callable[[], None] | None
    label: str
    patient: bool
    writes: bool
    stop: threading.Event = field(default_factory=threading.Event)
    status: tuple[float, str] | None = None
    dropped: bool = False

    def cancel(self) -> None:
        """End the job and never hear of it again."""
        self.dropped = True
        self.stop.set()


class Worker(QThread):
    """Runs jobs in turn. A patient job lets the others cut in at each of its checks."""

    busy_changed = Signal()
    progressed = Signal(float, str)
    refused = Signal(str)  # the message of a job that has no `failed` of its own
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._open: list[Job] = []
        self._quick: deque[Job] = deque()
        self._patient: deque[Job] = deque()
        self._wake = threading.Semaphore(0)
        self._closing = False
        self._beat = 0.0  # when the window last got round to `_report`
        self._ident: int | None = None
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # Progress is polled: a signal for every report would swamp the event loop.
        self._poll = QTimer(self, interval=_POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._poll.timeout.connect(self._report)

    def submit(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[str], None] | None = None,
        *,
        stopped: Callable[[], None] | None = None,
        label: str = "",
        patient: bool = False,
        writes: bool = False,
    ) -> Job:
        """A job with a `label` shows in the status bar and ends when the user presses Stop.

        The window does not close under a job that `writes` a file for the user.
        """
        job = Job(work, done, failed, stopped, label, patient, writes)
        if self._closing:
            return job
        self._open.append(job)
        (self._patient if patient else self._quick).append(job)
        self._wake.release()
        if not self.isRunning():
            self.start()
        if not self._poll.isActive():
            self._beat = time.monotonic()
            self._poll.start()
        if label:
            self.busy_changed.emit()
        return job

    @property
    def idle(self) -> bool:
        return not self._open

    @property
    def shown(self) -> list[Job]:
        """The unfinished jobs that the user knows of."""
        return [job for job in self._open if job.label and not job.dropped]

    def stop_shown(self) -> None:
        for job in self.shown:
            job.stop.set()

    def close(self) -> None:
        """Cancel everything and wait, since destroying a running QThread aborts the process."""
        self._closing = True
        self._poll.stop()
        for job in self._open:
            job.cancel()
        self._wake.release()
        self.wait()

    def run(self) -> None:
        self._ident = threading.get_ident()
        while self._wake.acquire() and not self._closing:
            if self._quick or self._patient:
                self._perform((self._quick or self._patient).popleft())

    def _perform(self, job: Job) -> None:
        progress = Progress(partial(self._listen, job), job.stop, partial(self._make_way, job))
        try:
            progress.check()
            self._ended.emit((job, job.work(progress), None))
        except Exception as error:
            self._ended.emit((job, None, error))

    def _listen(self, job: Job, share: float, text: str) -> None:
        job.status = share, text

    def _make_way(self, job: Job) -> None:
        # BLAS calls keep the interpreter, and a paint that has to queue behind each of them takes
        # ten times as long. So when the window is late, it gets the interpreter to itself.
        while _LATE_SECONDS < time.monotonic() - self._beat < _PATIENCE_SECONDS:
            time.sleep(0.002)
        # The engine may check from threads of its own, where no job belongs.
        while job.patient and self._quick and threading.get_ident() == self._ident:
            self._perform(self._quick.popleft())

    def _report(self) -> None:
        self._beat = time.monotonic()
        if shown := self.shown:
            job = min(shown, key=lambda each: each.patient)
            self.progressed.emit(*(job.status or (0.0, job.label)))
        elif self.idle:
            self._poll.stop()

    def _deliver(self, outcome: tuple[Job, object, Exception | None]) -> None:
        job, result, error = outcome
        self._open.remove(job)
        try:
            if not job.dropped:
                self._conclude(job, result, error)
        finally:
            if job.label and not self._closing:
                self.busy_changed.emit()

    def _conclude(self, job: Job, result: object, error: Exception | None) -> None:
        fail = job.failed or self.refused.emit
        if error is None:
            job.done(result)
        elif isinstance(error, Cancelled):
            if job.stopped is not None:
                job.stopped()
            elif job.writes:
                fail("Saving was stopped. Any earlier file is unchanged.")
        elif isinstance(error, StepforwardError):
            fail(str(error))
        elif isinstance(error, MemoryError):
            fail("There is not enough free memory. Close other programs, or use fewer columns.")
        else:
            fail("An unexpected error ended this step. Your work is unchanged.")
            raise error
