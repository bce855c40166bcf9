"""The runs made so far, and the jobs that make and finish them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from engine.analysis.assessing import QUICK_SECONDS, add_assessment, estimate_seconds
from engine.analysis.comparing import Comparison, compare, side_by_side
from engine.analysis.finishing import add_advice, add_fit
from engine.analysis.run import Run
from engine.analysis.selection import search
from engine.core.errors import Cancelled
from engine.core.progress import Progress
from engine.core.settings import Settings
from engine.data.table import Table

from .edits import unsteered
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
    compared = Signal()
    refused = Signal(str)

    def __init__(self, worker: Worker, setup: Setup, parent: QObject) -> None:
        super().__init__(parent)
        self._worker, self._setup = worker, setup
        self._search: Job | None = None
        self._follow_up: Job | None = None
        self._comparing: Job | None = None
        self._waiting: Callable[[], None] | None = None
        self._live: Run | None = None
        self._latest: list[Run] = []  # the worker's newest unfinished run
        self._watch = QTimer(self, interval=int(_REDRAW_SECONDS * 700))
        self._watch.timeout.connect(self._show_latest)
        self.entries: list[Entry] = []
        self.current: Entry | None = None
        self.iteration = 0
        self.comparison: Comparison | None = None
        self.side_by_side: list[Entry] = []
        setup.edited.connect(self._return_to_known)

    def reset(self, runs: Sequence[Run] = (), current: int | None = None) -> None:
        self._drop_jobs()
        self.entries = [Entry(n, run, run.settings) for n, run in enumerate(runs, 1)]
        self.comparison, self.side_by_side = None, []
        self._show(None if current is None else self.entries[current])

    @property
    def run(self) -> Run | None:
        return self._live or (self.current.run if self.current else None)

    @property
    def running(self) -> bool:
        return self._search is not None

    @property
    def finishing(self) -> bool:
        return self._follow_up is not None

    @property
    def comparing(self) -> bool:
        return self._comparing is not None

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
        self.finish()

    # Searching

    def start(
        self, settings: Settings | None = None, then: Callable[[], None] | None = None
    ) -> None:
        """Run with `settings`, which become the picker's, or else with the picker's own."""
        if settings is None:
            self._setup.once_chosen(lambda: self.start(replace(self._setup.settings, pause=False)))
            return
        table = self._setup.table
        if table is None or not self._has_target(settings):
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

    def _has_target(self, settings: Settings) -> bool:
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
        self._show(self._keep(run, asked))
        self.finished.emit()
        self.finish(assess=False if run.ending in ("stopped", "unproven") else None)
        if then is not None:
            then()

    def _abandon(self, message: str = "") -> None:
        self._drop_jobs()
        self._show(self.current)
        if message:
            self.refused.emit(message)

    def _keep(self, run: Run, asked: Settings) -> Entry:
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
        for job in (self._search, self._follow_up, self._comparing):
            if job is not None:
                job.cancel()
        self._search = self._follow_up = self._comparing = self._live = self._waiting = None
        self._latest = []
        self._watch.stop()

    # Finishing: the fit, the advice and the trust figures

    def finish(self, *, assess: bool | None = None) -> None:
        """Compute what the current run lacks. Unless told, assess only if that will be quick."""
        entry, table = self.current, self._setup.table
        if entry is None or table is None or self.running or self.finishing:
            return
        stages: list[tuple[str, Callable[[Table, Run, Progress], Run]]] = []
        if entry.run.fit is None:
            stages.append(("Fitting the final model", _fit_and_advise))
        quick = estimate_seconds(entry.run) <= QUICK_SECONDS
        if entry.run.assessment is None and (quick if assess is None else assess):
            stages.append(("Checking how far to trust it", add_assessment))
        entry.problem = ""

        def advance(run: Run) -> None:
            entry.run = run
            if not stages:
                end()
                return
            label, stage = stages.pop(0)
            self._follow_up = self._worker.submit(
                lambda progress: _ranked(stage(table, run, progress)),
                advance,
                end,
                stopped=end,
                label=label,
                patient=True,
            )
            self.changed.emit()

        def end(problem: str = "") -> None:
            entry.problem = problem
            waiting, self._follow_up, self._waiting = self._waiting, None, None
            self.changed.emit()
            if waiting is not None and entry.run.fit is not None:
                waiting()
            elif waiting is not None and problem:
                self.refused.emit(problem)

        advance(entry.run)

    def refit(self, robust: bool) -> None:
        """Other standard errors need no new search, and leave the trust figures as they are."""
        entry, table = self.current, self._setup.table
        if entry is None or table is None or self.running:
            return
        self._drop_jobs()
        run = replace(entry.run, settings=replace(entry.run.settings, robust=robust))

        def done(refitted: Run) -> None:
            self._follow_up = None
            entry.run, entry.asked = refitted, replace(entry.asked, robust=robust)
            self._setup.adopt(replace(self._setup.settings, robust=robust))
            self.finish()

        self._follow_up = self._worker.submit(
            lambda progress: _ranked(add_fit(table, run, progress)),
            done,
            self._abandon,
            stopped=self._abandon,
            label="Fitting the final model",
            patient=True,
        )

    def once_finished(self, then: Callable[[], None]) -> None:
        """Call `then` when the current run has its fit, and any trust figures that are quick."""
        if (run := self.done) is None:
            return
        if run.fit is not None and (not self.finishing or estimate_seconds(run) > QUICK_SECONDS):
            then()
        else:
            self._waiting = then
            self.finish(assess=False)

    # Comparing

    def compare_methods(self) -> None:
        self._setup.once_chosen(self._compare_methods)

    def _compare_methods(self) -> None:
        table, settings = self._setup.table, unsteered(self._setup.settings)
        if table is None or self.running or self.comparing or not self._has_target(settings):
            return

        def done(comparison: Comparison) -> None:
            self._comparing = None
            known = [each for each in self.entries if self.of_this_table(each)]
            self.side_by_side = []
            for run in comparison.runs:
                same = [
                    e
                    for e in known
                    if e.run.settings == run.settings and e.run.ending == run.ending
                ]
                asked = replace(settings, method=run.settings.method)
                self.side_by_side.append(same[0] if same else self._keep(run, asked))
            self._compared(comparison)

        def end(message: str = "") -> None:
            self._comparing = None
            self.changed.emit()
            if message:
                self.refused.emit(message)

        self._comparing = self._worker.submit(
            partial(compare, table, settings),
            done,
            end,
            stopped=end,
            label="Comparing the methods",
            patient=True,
        )
        self.compared.emit()
        self.changed.emit()

    def put_side_by_side(self, entries: Sequence[Entry]) -> None:
        self.side_by_side = list(entries)
        runs = tuple(entry.run for entry in entries)
        self._compared(side_by_side(runs) if len(runs) > 1 else None)

    def _compared(self, comparison: Comparison | None) -> None:
        self.comparison = comparison
        self.changed.emit()


def _search(table: Table, settings: Settings, latest: list[Run], progress: Progress) -> Run:
    """Leaves a run in `latest` now and then, for the window to draw when it has time."""
    run, shown = None, time.monotonic()
    for run in search(table, settings, progress):
        if time.monotonic() - shown > _REDRAW_SECONDS or not latest:
            latest[:] = [_ranked(run)]
            shown = time.monotonic()
    if run is None:
        raise Cancelled
    return _ranked(run)


def _fit_and_advise(table: Table, run: Run, progress: Progress) -> Run:
    """One job, so that Stop never leaves a fitted model that lacks its cautions."""
    return add_advice(table, add_fit(table, run, progress.part(0, 0.6)), progress.part(0.6, 1))


def _ranked(run: Run) -> Run:
    """A run caches its ranking, which is slow with many candidates, so the worker asks first."""
    _ = run.ranking
    return run
