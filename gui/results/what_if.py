"""The prediction for values that the user types."""

import math
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from engine.analysis.predicting import Input, inputs, what_if
from engine.analysis.run import Run
from engine.core.text import number

from ..state.worker import Job, Worker
from ..widgets.basics import Card, Line, button, label, page, row, scrolling, tooltip
from ..widgets.choice import Choice
from ..widgets.dialogs import form

_WIDEST_NAME = 150
_FIELDS_AT_ONCE, _PAUSE_MS = 12, 20


class WhatIf(Card):
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._job: Job | None = None
        self._run: Run | None = None
        self._inputs: tuple[Input, ...] = ()
        self._typed: dict[str, str] = {}
        self._form = form()
        self._area = scrolling(self._form)
        self.answer = label(role="lead", wrap=True)
        self.answer.setAccessibleName("Prediction")
        typical = button("Typical values", self._reset, "link", tip="Put back the starting values")
        super().__init__(
            row(label("What if…", "title"), None, typical),
            Card(self.answer, role="info"),
            (self._area, 1),
        )
        # The question waits for a lull, so that the worker does not compete with making fields.
        self._lull = QTimer(self, singleShot=True, interval=3 * _PAUSE_MS)
        self._lull.timeout.connect(self._ask)
        # A model may have hundreds of inputs, so fields are made as they are scrolled to.
        bar = self._area.verticalScrollBar()
        for signal in (bar.valueChanged, bar.rangeChanged):
            signal.connect(self._extend, Qt.ConnectionType.QueuedConnection)

    def show_run(self, run: Run) -> None:
        self._run = run
        if (wanted := tuple(inputs(run))) != self._inputs:
            self._inputs = wanted
            self._reset()
        else:
            self._ask()

    def _reset(self) -> None:
        self._typed = {each.column: each.typical for each in self._inputs}
        self._form = form()
        self._area.setWidget(page(self._form))
        self.answer.setText("…")
        self._extend()
        self._lull.start()

    def _extend(self) -> None:
        bar, made = self._area.verticalScrollBar(), self._form.rowCount()
        if made < len(self._inputs) and (not made or bar.maximum() - bar.value() < self.height()):
            for wanted in self._inputs[made : made + _FIELDS_AT_ONCE]:
                self._add_field(wanted)
            if self._lull.isActive():
                self._lull.start()
            QTimer.singleShot(_PAUSE_MS, self, self._extend)

    def _add_field(self, wanted: Input) -> None:
        field: Choice | QLineEdit
        if wanted.kind == "category":
            field = Choice(wanted.column)
            field.offer_names(wanted.levels, wanted.typical)
            field.chosen.connect(partial(self._set, wanted.column))
        else:
            field = QLineEdit(wanted.typical)
            field.setAccessibleName(wanted.column)
            field.textEdited.connect(partial(self._set, wanted.column))
            if math.isfinite(wanted.low):
                seen = f"{number(wanted.low)} to {number(wanted.high)}"
                field.setPlaceholderText(seen)
                field.setToolTip(tooltip(f"The model has seen values from {seen}."))
        name = Line(wanted.column)
        width = self.fontMetrics().horizontalAdvance(wanted.column) + 2
        name.setFixedSize(min(width, _WIDEST_NAME), self.fontMetrics().height() + 12)
        name.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._form.addRow(name, field)

    def _set(self, column: str, text: str) -> None:
        self._typed[column] = text
        self._ask()

    def _ask(self) -> None:
        if (run := self._run) is None:
            return
        typed = dict(self._typed)
        if self._job is not None:
            self._job.cancel()
        self._job = self._worker.submit(
            lambda _: what_if(run, typed).summary, self.answer.setText, self.answer.setText
        )
