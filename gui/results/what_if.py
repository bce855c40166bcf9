"""The prediction for values that the user types."""

from PySide6.QtWidgets import QLineEdit, QSizePolicy

from engine.analysis.predicting import Input, inputs, what_if
from engine.analysis.run import Run
from engine.core.text import number

from ..state.worker import Job, Worker
from ..widgets.basics import Card, Line, button, label, row, scrolling, tooltip
from ..widgets.choice import Choice
from ..widgets.dialogs import form

_WIDEST_NAME = 150


class WhatIf(Card):
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._job: Job | None = None
        self._run: Run | None = None
        self._fields: dict[str, Choice | QLineEdit] = {}
        self._inputs: tuple[Input, ...] = ()
        self._form = form()
        self.answer = label(role="lead", wrap=True)
        self.answer.setAccessibleName("Prediction")
        typical = button("Typical values", self._reset, "link", tip="Put back the starting values")
        super().__init__(
            row(label("What if…", "title"), None, typical),
            Card(self.answer, role="info"),
            (scrolling(self._form), 1),
        )

    def show_run(self, run: Run) -> None:
        self._run = run
        if (wanted := inputs(run)) != self._inputs:
            self._inputs = wanted
            while self._form.rowCount():
                self._form.removeRow(0)
            self._fields = {each.column: self._add_field(each) for each in wanted}
            self._reset()
        else:
            self._ask()

    def _add_field(self, wanted: Input) -> Choice | QLineEdit:
        field: Choice | QLineEdit
        if wanted.kind == "category":
            field = Choice(wanted.column)
            field.offer_names(wanted.levels, None)
            field.chosen.connect(self._ask)
        else:
            field = QLineEdit()
            field.setAccessibleName(wanted.column)
            field.textEdited.connect(self._ask)
            if isinstance(wanted.low, float) and isinstance(wanted.high, float):
                seen = f"{number(wanted.low)} to {number(wanted.high)}"
                field.setPlaceholderText(seen)
                field.setToolTip(tooltip(f"The model has seen values from {seen}."))
        name = Line(wanted.column)
        name.setFixedSize(min(name.sizeHint().width() + 2, _WIDEST_NAME), field.sizeHint().height())
        name.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._form.addRow(name, field)
        return field

    def _reset(self) -> None:
        for wanted in self._inputs:
            field = self._fields[wanted.column]
            if isinstance(field, Choice):
                field.show_value(wanted.typical)
            else:
                field.setText(wanted.typical)
        self._ask()

    def _ask(self) -> None:
        if (run := self._run) is None:
            return
        typed = {
            name: field.currentText() if isinstance(field, Choice) else field.text()
            for name, field in self._fields.items()
        }
        if self._job is not None:
            self._job.cancel()
        self._job = self._worker.submit(
            lambda _: what_if(run, typed).summary, self.answer.setText, self.answer.setText
        )
