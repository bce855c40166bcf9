"""The target, the candidates, the kind of search, and Run."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout

from engine.core.settings import METHODS, MODELS, Model
from engine.core.text import count
from engine.models.criteria import CRITERIA, why_not

from ..look.icons import icon
from ..state import edits
from ..state.application import State
from ..widgets.basics import Card, button, column, label, row, tooltip
from ..widgets.choice import Choice
from ..widgets.dialogs import form
from ..widgets.panel import Panel
from ..widgets.ticks import matching, search_box
from .columns import ColumnList
from .details import ColumnDetails
from .fields import HELP, Switch, explain
from .options import OptionsDialog, changed_options
from .rows import RowsLine

_METHOD_HELP = {
    "forward": "Starts with nothing and adds the best candidate, one at a time.",
    "backward": "Starts with everything and removes the least useful, one at a time.",
    "stepwise": "Like forward selection, but a term may also leave again.",
    "best": "Finds the best of all possible models. Slow beyond about 50 candidates.",
}
_MODEL_HELP = {
    "linear": "For an amount, such as a price.",
    "logistic": "For a target with two values, such as yes and no.",
    "poisson": "For a count, such as visits in a year.",
}


class Picker(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.setup.changed)
        setup = state.setup
        self._target = Choice("Target", "Choose a column")
        explain(self._target, "target")
        self._target.chosen.connect(setup.choose_target)
        self._count = label(role="title")
        self.search = search_box("Search columns")
        self.search.textChanged.connect(self.invalidate)
        every = button(
            "All", partial(self._tick_shown, True), "link", tip="Tick every column shown"
        )
        none = button("None", partial(self._tick_shown, False), "link", tip="Untick those shown")
        usual = button("Suggested", self._suggest, "link", tip="Go back to the suggested ticks")
        self._list = ColumnList(state)
        self._details = ColumnDetails(state)
        self._list.inspected.connect(self._details.inspect)
        state.column_wanted.connect(self._details.inspect)

        self._model, self._event = Choice("Model"), Choice("Event")
        self._method, self._criterion = Choice("Method"), Choice("Criterion")
        explain(self._event, "event")
        self._model.chosen.connect(self._choose_model)
        self._event.chosen.connect(lambda event: setup.change(event=event))
        self._method.chosen.connect(lambda method: setup.change(method=method))
        self._criterion.chosen.connect(self._choose_criterion)
        self._form: QFormLayout = form(
            ("Model", self._model),
            ("Event", self._event),
            ("Method", self._method),
            ("Criterion", self._criterion),
        )
        self._form.setVerticalSpacing(4)
        self._split = Switch(setup, "split_levels", "Split levels")
        self._more = button("More options…", self.open_options, "link")
        self._run = button("Run", self._run_or_stop, "primary", picture="run")
        state.results.changed.connect(self._show_run)

        card = Card(
            label("What do you want to explain?", "title"),
            self._target,
            row(self._count, None, usual),
            row((self.search, 1), every, none, gap=2),
            (self._list, 1),
            self._details,
            RowsLine(state),
            self._form,
            row(self._split, None, self._more),
            self._run,
        )
        self.setLayout(column(card))
        self.setMinimumWidth(325)

    def open_options(self) -> None:
        OptionsDialog(self, self.state).open()

    def refresh(self) -> None:
        setup = self.state.setup
        settings = setup.settings
        self._target.offer_names(setup.names, settings.target)
        others = len(setup.names) - (settings.target in setup.names)
        ticked = len(setup.ticked.intersection(setup.names))
        self._count.setText(f"Candidates: {ticked:,} of {others:,}")
        self._count.setToolTip(tooltip(f"{count(ticked, 'candidate')}: the ticked columns."))
        self._list.show_names(matching(setup.names, self.search.text()))
        self._show_search()
        self._split.refresh()
        changed = changed_options(settings)
        self._more.setText(f"More options ({changed} set)…" if changed else "More options…")

    def _show_run(self) -> None:
        if (text := "Stop" if self.state.results.running else "Run") != self._run.text():
            self._run.setText(text)
            self._run.setIcon(icon(text.lower()))

    def _show_search(self) -> None:
        setup = self.state.setup
        settings, survey = setup.settings, setup.survey
        values = survey.two_values if survey else None

        self._model.offer(MODELS, settings.model)
        for model, text in _MODEL_HELP.items():
            self._model.explain(model, text)
        if values is None and settings.model != "logistic":
            self._model.explain("logistic", "Needs a target with two values.", enabled=False)
        self._model.setToolTip(tooltip(HELP["model"]))

        self._form.setRowVisible(self._event, settings.model == "logistic" and values is not None)
        if values is not None:
            self._event.offer_names(values, settings.event or values[1])

        self._method.offer(METHODS, settings.method)
        for method, text in _METHOD_HELP.items():
            self._method.explain(method, text)
        if settings.model != "linear":
            self._method.explain("best", "Needs a linear model.", enabled=False)
        self._method.setToolTip(tooltip(_METHOD_HELP[settings.method]))

        labels = {name: criterion.label for name, criterion in CRITERIA.items()}
        self._criterion.offer(labels, settings.criterion_name)
        for name, criterion in CRITERIA.items():
            reason = why_not(name, settings.model, settings.method)
            self._criterion.explain(name, reason or criterion.help, enabled=not reason)
        self._criterion.setToolTip(tooltip(CRITERIA[settings.criterion_name].help))

    def start_afresh(self) -> None:
        self.search.clear()
        (self._run if self.state.setup.settings.target else self._target).setFocus(
            Qt.FocusReason.OtherFocusReason
        )

    def _tick_shown(self, on: bool) -> None:
        self.state.setup.tick(self._list.names, on)

    def _suggest(self) -> None:
        self.state.setup.change(candidates=None)

    def _choose_model(self, model: Model) -> None:
        setup = self.state.setup
        setup.edit(edits.with_model(setup.settings, model))

    def _choose_criterion(self, name: str) -> None:
        if name != self.state.setup.settings.criterion_name:
            self.state.setup.change(criterion=name)

    def _run_or_stop(self) -> None:
        if self.state.results.running:
            self.state.worker.stop_shown()
        else:
            self.state.results.start()
