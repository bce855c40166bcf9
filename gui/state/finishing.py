"""What follows a search: the fit, the advice and the trust figures."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject

from engine.analysis.assessing import QUICK_SECONDS, add_assessment, estimate_seconds
from engine.analysis.finishing import add_advice, add_fit
from engine.analysis.run import Run
from engine.core.progress import Progress
from engine.data.table import Table

from .results import Results, ranked
from .setup import Setup
from .worker import Job, Worker


class Finisher(QObject):
    def __init__(self, worker: Worker, setup: Setup, results: Results) -> None:
        super().__init__(results)
        self._worker, self._setup, self._results = worker, setup, results
        self._job: Job | None = None
        self._waiting: Callable[[], None] | None = None
        results.interrupted.connect(self._drop)
        results.finished.connect(self._follow_search)
        results.recalled.connect(self.finish)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def finish(self, *, assess: bool | None = None) -> None:
        """Compute what the current run lacks. Unless told, assess only if that will be quick."""
        entry, table = self._results.current, self._setup.table
        if entry is None or table is None or self._results.running or self.busy:
            return
        stages: list[tuple[str, Callable[[Table, Run, Progress], Run]]] = []
        if entry.run.fit is None:
            # This fits too, so Stop never leaves a fitted model that lacks its cautions.
            stages.append(("Fitting the final model", add_advice))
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
            self._job = self._worker.submit(
                lambda progress: ranked(stage(table, run, progress)),
                advance,
                end,
                stopped=end,
                label=label,
                patient=True,
            )
            self._results.changed.emit()

        def end(problem: str = "") -> None:
            entry.problem = problem
            waiting, self._job, self._waiting = self._waiting, None, None
            self._results.changed.emit()
            if waiting is not None and entry.run.fit is not None:
                waiting()
            elif waiting is not None and problem:
                self._results.refused.emit(problem)

        advance(entry.run)

    def refit(self, robust: bool) -> None:
        """Other standard errors need no new search, and leave the trust figures as they are."""
        entry, table = self._results.current, self._setup.table
        if entry is None or table is None or self._results.running:
            return
        self._drop()
        run = replace(entry.run, settings=replace(entry.run.settings, robust=robust))

        def done(refitted: Run) -> None:
            self._job = None
            entry.run, entry.asked = refitted, replace(entry.asked, robust=robust)
            self._setup.adopt(replace(self._setup.settings, robust=robust))
            self.finish()

        def end(problem: str = "") -> None:
            self._drop()
            self._results.changed.emit()
            if problem:
                self._results.refused.emit(problem)

        self._job = self._worker.submit(
            lambda progress: ranked(add_fit(table, run, progress)),
            done,
            end,
            stopped=end,
            label="Fitting the final model",
            patient=True,
        )

    def once_finished(self, then: Callable[[], None]) -> None:
        """Call `then` when the current run has its fit, and any trust figures that are quick."""
        if (run := self._results.done) is None:
            return
        if run.fit is not None and (not self.busy or estimate_seconds(run) > QUICK_SECONDS):
            then()
        else:
            self._waiting = then
            self.finish(assess=False)

    def _follow_search(self) -> None:
        """Whoever stopped a search does not want hundreds more of it."""
        if (run := self._results.done) is not None:
            self.finish(assess=False if run.ending in ("stopped", "unproven") else None)

    def _drop(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._job = self._waiting = None
