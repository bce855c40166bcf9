"""The runs made so far, and the search that makes the next."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from engine.analysis.run import Run
from engine.analysis.selection import search
from engine.core.errors import Cancelled
from engine.core.progress import Progress
from engine.core.settings import Settings
from engine.data.table import Table

from .setup import Setup
from .worker import Job, Worker

MOST_RUNS = 20
_REDRAW_SECONDS = 0.15


@dataclass(eq=False)
class Entry:
    number: int
    run: Run
    asked: Settings  # as the picker had them; the run's own are resolved
    problem: str = ""  # why the fit or the assessment failed


class Results(QObject):
    changed = Signal()
    moved = Signal()  # to another iteration
    started = Signal()
    finished = Signal()
    recalled = Signal()
    interrupted = Signal()  # work on the run that was on show is no longer wanted
    refused = Signal(str)

    def __init__(self, worker: Worker, setup: Setup, parent: QObject) -> None:
        super().__init__(parent)
        self._worker, self._setup = worker, setup
        self._search: Job | None = None
        self._live: Run | None = None
        self._latest: list[Run] = []  # the worker's newest unfinished run
        self._watch = QTimer(self, interval=int(_REDRAW_SECONDS * 700))
        self._watch.timeout.connect(self._show_latest)
        self.entries: list[Entry] = []
        self.current: Entry | None = None
        self.iteration = 0
        self.side_by_side: list[Entry] = []
        setup.edited.connect(self._return_to_known)

    def reset(self, runs: Sequence[Run] = (), current: int | None = None) -> None:
        self._drop_jobs()
        self.entries = [Entry(n, run, run.settings) for n, run in enumerate(runs, 1)]
        self.side_by_side = []
        self._show(None if current is None else self.entries[current])

    @property
    def run(self) -> Run | None:
        return self._live or (self.current.run if self.current else None)

    @property
    def running(self) -> bool:
        return self._search is not None

    @property
    def done(self) -> Run | None:
        """The run on show, unless a search is under way."""
        return None if self.running else self.run

    @property
    def stale(self) -> bool:
        entry, setup = self.current, self._setup
        if entry is None or self.running or setup.settings in (entry.asked, entry.run.settings):
            return False
        plan = setup.survey.plan if setup.survey and setup.settled else None
        return plan is None or plan.settings != entry.run.settings

    def of_this_table(self, entry: Entry) -> bool:
        return self._setup.table is not None and entry.run.data_name == self._setup.table.name

    def go_to(self, number: int) -> None:
        if self.run is not None:
            number = max(0, min(number, len(self.run.iterations)))
            if number != self.iteration:
                self.iteration = number
                self.moved.emit()

    def recall(self, entry: Entry) -> None:
        """Show an earlier run, with its settings."""
        self._drop_jobs()
        self._show(entry)
        self._setup.adopt(entry.asked)
        self.recalled.emit()

    # Searching

    def start(
        self, settings: Settings | None = None, then: Callable[[], None] | None = None
    ) -> None:
        """Run with `settings`, which become the picker's, or else with the picker's own."""
        if settings is None:
            self._setup.once_chosen(lambda: self.start(replace(self._setup.settings, pause=False)))
            return
        table = self._setup.table
        if table is None or not self.has_target(settings):
            return
        steered = settings.moves and settings != self._setup.settings

        def failed(message: str) -> None:
            # A move by hand that cannot be made is not kept.
            if steered and settings == self._setup.settings:
                self._setup.undo()
            self._abandon(message)

        self._setup.adopt(settings)
        self._drop_jobs()
        self._latest = []
        self._search = self._worker.submit(
            partial(_search, table, settings, self._latest),
            partial(self._found, settings, then),
            failed,
            stopped=self._abandon,
            label="Selecting",
            patient=True,
        )
        self._watch.start()
        self.started.emit()
        self.changed.emit()

    def has_target(self, settings: Settings) -> bool:
        if not settings.target:
            self.refused.emit("Choose the column to explain first, at the top left.")
        return bool(settings.target)

    def _show_latest(self) -> None:
        if self._latest and self._latest[0] is not self._live:
            following = self._live is None or self.iteration == len(self._live.iterations)
            self._live = self._latest[0]
            if following:
                self.iteration = len(self._live.iterations)
            self.changed.emit()

    def _found(self, asked: Settings, then: Callable[[], None] | None, run: Run) -> None:
        self._drop_jobs()
        self._show(self.keep(run, asked))
        self.finished.emit()
        if then is not None:
            then()

    def _abandon(self, message: str = "") -> None:
        self._drop_jobs()
        self._show(self.current)
        if message:
            self.refused.emit(message)

    def keep(self, run: Run, asked: Settings) -> Entry:
        """A run replaces an earlier one with the same settings, and old ones make room."""
        entry = Entry(max((each.number for each in self.entries), default=0) + 1, run, asked)
        for old in self.entries:
            if old.run.settings == run.settings and self.of_this_table(old):
                old.run, old.asked, old.problem = run, asked, ""
                return old
        spare = (e for e in self.entries if e is not self.current and e not in self.side_by_side)
        if len(self.entries) >= MOST_RUNS and (oldest := next(spare, None)):
            self.entries.remove(oldest)
        self.entries.append(entry)
        return entry

    def _show(self, entry: Entry | None) -> None:
        self.current = entry
        run = entry.run if entry else None
        if run is None:
            self.iteration = 0
        else:
            self.iteration = len(run.iterations) if run.ending == "paused" else run.final.number
        self.changed.emit()

    def _return_to_known(self) -> None:
        """Undoing a step by hand, or any edit, brings back the run that those settings made."""
        if self.running or (self.current and self.current.asked == self._setup.settings):
            return
        for entry in self.entries:
            if entry.asked == self._setup.settings and self.of_this_table(entry):
                self.recall(entry)
                return

    def _drop_jobs(self) -> None:
        if self._search is not None:
            self._search.cancel()
        self._search = self._live = None
        self._latest = []
        self._watch.stop()
        self.interrupted.emit()


def _search(table: Table, settings: Settings, latest: list[Run], progress: Progress) -> Run:
    """Leaves a run in `latest` now and then, for the window to draw when it has time."""
    run, shown = None, time.monotonic()
    for run in search(table, settings, progress):
        if time.monotonic() - shown > _REDRAW_SECONDS or not latest:
            latest[:] = [ranked(run)]
            shown = time.monotonic()
    if run is None:
        raise Cancelled
    return ranked(run)


def ranked(run: Run) -> Run:
    """A run caches its ranking, which is slow with many candidates, so the worker asks first."""
    _ = run.ranking
    return run
