"""The Predict tab: the final model applied to another file, or to typed values."""

from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QWidget

from engine.analysis.predicting import Prediction, predict
from engine.analysis.run import Run
from engine.core.progress import Progress
from engine.data.reading import read_table
from engine.data.table import Table
from engine.report.safe import file_stem
from engine.report.sheets import write_frame

from ..state.application import State
from ..state.files import TABLE_KINDS
from ..state.worker import Job
from ..table.view import FrameView
from ..widgets.basics import Card, Line, button, column, holding, label, row
from ..widgets.dialogs import ask_for_file
from ..widgets.notices import Notice, Notices
from ..widgets.panel import Placeholder, Splitter
from .tab import RunTab
from .what_if import WhatIf

_SAVED_KINDS = ("CSV (*.csv)", "Excel workbook (*.xlsx)")
_HOW = "Columns are matched by name and prepared in the same way. Each row gets a prediction."


class PredictTab(RunTab):
    promise = "You can then score the rows of another file, or try values of your own."
    needs_fit = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._table: Table | None = None
        self._path: Path | None = None  # None when the open table is scored
        self._prediction: Prediction | None = None
        self._job: Job | None = None
        self._fit: object = None
        state.setup.opened.connect(self._forget)

    def build(self) -> QWidget:
        self._invitation = Placeholder()
        self._invitation.say("Score another file", _HOW, "Choose a file…", self._choose)
        own = button("Or score the open table", self._score_own, "link")
        self._invitation.offer_also(own)
        self._problem = Notices()
        self._title, self._summary = Line(role="title"), label(wrap=True)
        self._notes = Notices()
        self.view = FrameView("Predictions", self.state.worker)
        tools = button("Another file…", self._choose), button("Save…", self._ask_where)
        copy = button("", self.view.copy, "quiet", picture="copy", tip="Copy the predictions")
        self._scored = Card(
            row((self._title, 1), *tools, copy), self._summary, self._notes, (self.view, 1)
        )
        self.what_if = WhatIf(self.state.worker)
        left = holding(column(self._problem, (self._invitation, 1), (self._scored, 1)))
        return Splitter(self.state, "predict", (left, 6400), (self.what_if, 3600))

    def draw(self, run: Run) -> None:
        if run.fit is not self._fit:
            self._fit = run.fit
            self.what_if.show_run(run)
            self._show(None)
            if self._table is not None:
                self._score(run, self._path, self._table)

    def _forget(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._table = self._path = self._prediction = self._fit = None

    def _choose(self) -> None:
        def chosen(path: Path) -> None:
            self.state.preferences.remember_folder("predict", path)
            if self.drawn is not None:
                self._score(self.drawn, path, None)

        folder = self.state.preferences.folder("predict")
        ask_for_file(self, "Rows to predict", folder, TABLE_KINDS, chosen)

    def _score_own(self) -> None:
        if self.drawn is not None:
            self._score(self.drawn, None, self.state.setup.table)

    def _score(self, run: Run, path: Path | None, known: Table | None) -> None:
        markers = self.state.files.markers

        def work(progress: Progress) -> tuple[Table, Prediction]:
            table = known or read_table(str(path), markers, progress.part(0, 0.6))
            return table, predict(run, table, progress.part(0.6, 1))

        def done(found: tuple[Table, Prediction]) -> None:
            self._path, self._table = path, found[0]
            self._show(found[1])

        if self._job is not None:
            self._job.cancel()
        self._job = self.state.worker.submit(work, done, self._refuse, label="Predicting")

    def _refuse(self, message: str) -> None:
        self._problem.show_notices([Notice(message, "error")])

    def _show(self, prediction: Prediction | None) -> None:
        self._prediction = prediction
        self._problem.show_notices([])
        self._invitation.setVisible(prediction is None)
        self._scored.setVisible(prediction is not None)
        if prediction is None or self._table is None:
            self.view.show_frame(pd.DataFrame())
            return
        added, frame = prediction.added, prediction.frame
        self._title.setText(f"Predictions for {self._table.name}")
        self._summary.setText(prediction.summary)
        doubts = [note for note in self._table.notes if note.caution and self._path is not None]
        self._notes.show_notices([Notice(note.text, "caution") for note in doubts[:2]])
        # What was added comes first on screen, where it needs no scrolling.
        self.view.show_frame(frame[[*added, *frame.columns.drop(list(added))]])
        self.view.mark(lambda name: ("added", True) if name in added else ("", False))

    def _ask_where(self) -> None:
        if self._table is not None:
            folder = self._path.parent if self._path else self.state.preferences.folder("export")
            start = folder / f"{file_stem(Path(self._table.name).stem)} predictions.csv"
            ask_for_file(self, "Save predictions", start, _SAVED_KINDS, self._save, saving=True)

    def _save(self, path: Path) -> None:
        if self._prediction is None:
            return
        if path.exists() and any(
            isinstance(read, Path) and read.exists() and path.samefile(read)
            for read in (self._path, self.state.files.origin)
        ):
            self._refuse(
                f'"{path.name}" holds your data, so it is left as it is. Choose another name.'
            )
            return
        self.state.worker.submit(
            partial(write_frame, self._prediction.frame, path),
            lambda _: self.state.exported.emit(path),
            self._refuse,
            label="Saving the predictions",
            writes=True,
        )
