"""The comparison on show: every method on the same rows, or runs that the user ticked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.analysis.comparing import Comparison, compare, side_by_side

from .edits import unsteered
from .results import Entry, Results
from .setup import Setup
from .worker import Job, Worker


class Comparer(QObject):
    wanted = Signal()  # the user has asked to see a comparison

    def __init__(self, worker: Worker, setup: Setup, results: Results) -> None:
        super().__init__(results)
        self._worker, self._setup, self._results = worker, setup, results
        self._job: Job | None = None
        self.comparison: Comparison | None = None
        results.interrupted.connect(self._drop)
        setup.opened.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def compare_methods(self) -> None:
        self._setup.once_chosen(self._compare_methods)

    def _compare_methods(self) -> None:
        table, settings = self._setup.table, unsteered(self._setup.settings)
        results = self._results
        if table is None or results.running or self.busy or not results.has_target(settings):
            return

        def done(comparison: Comparison) -> None:
            self._job = None
            known = [each for each in results.entries if results.of_this_table(each)]
            results.side_by_side = []
            for run in comparison.runs:
                same = [
                    e
                    for e in known
                    if e.run.settings == run.settings and e.run.ending == run.ending
                ]
                asked = replace(settings, method=run.settings.method)
                results.side_by_side.append(same[0] if same else results.keep(run, asked))
            self._compared(comparison)

        def end(message: str = "") -> None:
            self._job = None
            results.changed.emit()
            if message:
                results.refused.emit(message)

        self._job = self._worker.submit(
            partial(compare, table, settings),
            done,
            end,
            stopped=end,
            label="Comparing the methods",
            patient=True,
        )
        self.wanted.emit()
        results.changed.emit()

    def put_side_by_side(self, entries: Sequence[Entry]) -> None:
        self._results.side_by_side = list(entries)
        runs = tuple(entry.run for entry in entries)
        self._compared(side_by_side(runs) if len(runs) > 1 else None)

    def _compared(self, comparison: Comparison | None) -> None:
        self.comparison = comparison
        self._results.changed.emit()

    def _drop(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._job = None

    def _forget(self) -> None:
        self.comparison = None
