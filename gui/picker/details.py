"""One column at a glance, with how the analysis takes it."""

from dataclasses import dataclass

import pandas as pd

from engine.core.progress import Progress
from engine.core.text import count, percent
from engine.data.columns import levels_of
from engine.data.profile import distribution
from engine.report import charts
from engine.report.plot import Chart

from ..charts.view import ChartView
from ..state import edits
from ..state.application import State
from ..state.worker import Job
from ..table.preparing import fill_column_menu
from ..widgets.basics import Card, Line, button, column, pop_up, row, tooltip
from ..widgets.choice import Choice
from ..widgets.dialogs import form
from ..widgets.panel import Panel

_MOST_REFERENCES = 5000


@dataclass(frozen=True)
class _Look:
    chart: Chart | None
    levels: tuple[str, ...]


def _look_at(name: str, series: pd.Series, as_category: bool, _: Progress) -> _Look:
    levels = levels_of(series)[1][:_MOST_REFERENCES] if as_category else ()
    return _Look(charts.distribution(name, distribution(series, as_category)), levels)


class ColumnDetails(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.setup.changed, state.setup.profiled)
        self._name = ""
        self._asked: tuple[object, ...] = ()
        self._levels: tuple[str, ...] = ()
        self._job: Job | None = None
        self._title, self._facts = Line(role="title"), Line(role="muted")
        self._chart = ChartView()
        self._chart.setAccessibleName("Distribution of the column")
        self._chart.setFixedHeight(70)
        self._kind = Choice("Treat as")
        self._kind.setToolTip(
            tooltip("A number gets one slope. A category gets one effect a level.")
        )
        self._kind.chosen.connect(self._choose_kind)
        self._reference = Choice("Reference level")
        self._reference.setToolTip(tooltip("The level that the others are compared with."))
        self._reference.chosen.connect(self._choose_reference)
        more = button("Prepare…", self._open_menu, "link", tip="Filter, transform or group it")
        close = button("", self.hide, "quiet", picture="close", tip="Hide the column's details")
        self._form = form(("Treat as", self._kind), ("Reference", self._reference))
        self._form.setVerticalSpacing(3)
        card = Card(
            row((self._title, 1), more, close, gap=2),
            self._facts,
            self._chart,
            self._form,
            role="inset",
        )
        card.body.setContentsMargins(8, 4, 6, 7)
        card.body.setSpacing(3)
        self.setLayout(column(card))
        self._more = more
        state.setup.opened.connect(self.hide)
        self.hide()

    def inspect(self, name: str) -> None:
        self._name = name
        self.invalidate()
        self.show()

    def refresh(self) -> None:
        setup, name = self.state.setup, self._name
        columns = setup.columns
        if columns is None or name not in columns.kinds:
            self.hide()
            return
        kind = setup.kind(name)
        self._title.setText(name)
        if (profile := setup.profile(name)) is not None:
            gaps = f"{percent(profile.missing)} gaps" if profile.missing else "no gaps"
            values = count(profile.levels, "level" if kind == "category" else "different value")
            self._facts.setText(", ".join(filter(None, [values, gaps, profile.omission])))
        else:
            self._facts.setText("")
        kinds = ("date",) if columns.kinds[name] == "date" else ("number", "category")
        self._kind.offer({each: each.capitalize() for each in kinds}, kind)
        self._kind.setEnabled(len(kinds) > 1)
        if self._asked != (asked := (id(columns), name, kind)):
            self._asked, self._levels = asked, ()
            if self._job is not None:
                self._job.cancel()
            series = columns.frame[name]
            self._job = self.state.worker.submit(
                lambda progress: _look_at(name, series, kind == "category", progress), self._show
            )
        options = {None: "Most frequent"} | {level: level for level in self._levels}
        self._reference.offer(options, dict(setup.settings.references).get(name))
        self._form.setRowVisible(self._reference, kind == "category")

    def _show(self, look: _Look) -> None:
        self._levels = look.levels
        self._chart.show_chart(look.chart)
        self.invalidate()

    def _choose_kind(self, kind: str) -> None:
        setup = self.state.setup
        assert setup.columns is not None
        own = setup.columns.kinds[self._name]
        setup.edit(edits.with_kind(setup.settings, self._name, own, kind))

    def _choose_reference(self, level: str | None) -> None:
        setup = self.state.setup
        setup.edit(edits.with_reference(setup.settings, self._name, level))

    def _open_menu(self) -> None:
        menu = pop_up(self)
        fill_column_menu(menu, self.state, self._name, self)
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))
