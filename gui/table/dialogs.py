"""The dialogs that add a preparation step. Nothing typed here is ever evaluated."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from typing import TypeVar

import pandas as pd
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from engine.core.steps import Derive, Function, KeepLevels, KeepRange, MissingCode, Step
from engine.data.columns import kind_of, levels_of, numbers_of
from engine.prepare.steps import functions_for, origin_of

from ..state import edits
from ..state.application import State
from ..state.worker import Job
from ..widgets.basics import Part, label
from ..widgets.choice import Choice
from ..widgets.dialogs import Dialog, add_field, form
from ..widgets.ticks import TickList
from .view import cell_text

T = TypeVar("T")

FUNCTION_NAMES: dict[Function, str] = {
    "log": "log",
    "sqrt": "square root",
    "square": "square",
    "days": "elapsed days",
    "year": "year",
    "month": "month",
    "weekday": "weekday",
}


def add_step(state: State, step: Step) -> None:
    """A column that is made from the target becomes the target."""
    settings = edits.with_step(state.setup.settings, step)
    if isinstance(step, Derive) and step.column == settings.target:
        settings = edits.with_target(settings, step.name, two_valued=False, old_suits=False)
    state.setup.edit(settings)


class _StepDialog(Dialog):
    """Starts with the choice of a column, and closes if another table is opened."""

    def __init__(
        self, parent: QWidget, state: State, title: str, text: str, *parts: Part, confirm: str
    ) -> None:
        self.state = state
        self.column = Choice("Column")
        self.fields = form(("Column", self.column))
        self._job: Job | None = None
        intro = label(text, "muted", wrap=True)
        super().__init__(parent, title, intro, self.fields, *parts, confirm=confirm)
        self.column.chosen.connect(self.show_column)
        self.accepted.connect(self.apply)
        self.finished.connect(self._cancel)
        state.setup.opened.connect(self.reject)

    def offer(self, kinds: Sequence[str], name: str | None, none: str = "") -> None:
        setup = self.state.setup
        names = [each for each in setup.names if setup.kind(each) in kinds]
        first = None if none else next(iter(names), None)
        self.column.offer_names(names, name if name in names else first, none)
        if names:
            self.show_column()
        else:
            self.ok.setEnabled(False)

    def look(self, work: Callable[[pd.Series], T], done: Callable[[T], None]) -> None:
        """Read the chosen column on the worker."""
        assert self.state.setup.columns is not None
        series = self.state.setup.columns.frame[self.column.value]
        self._cancel()
        self._job = self.state.worker.submit(lambda _: work(series), done)

    def show_column(self) -> None:
        pass

    def apply(self) -> None:
        raise NotImplementedError

    def _cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()


class FilterDialog(_StepDialog):
    def __init__(self, parent: QWidget, state: State, name: str | None = None) -> None:
        self._levels = TickList("Levels to keep")
        self._low, self._high = QLineEdit(), QLineEdit()
        self._hint = label(role="muted", wrap=True)
        text = "Only the rows that you keep are analysed. The others stay in the table, greyed."
        parts = (self._levels, 100), self._hint, None
        super().__init__(parent, state, "Filter rows", text, *parts, confirm="Keep these rows")
        add_field(self.fields, "From", self._low)
        add_field(self.fields, "To", self._high)
        for signal in (self._levels.changed, self._low.textChanged, self._high.textChanged):
            signal.connect(self._check)
        # People think of a range in the target's own units, not in those of its log.
        settings = state.setup.settings
        self.offer(
            ("number", "category", "date"), name or origin_of(settings.target, settings.steps)
        )

    def show_column(self) -> None:
        self._kind = self.state.setup.kind(self.column.value)
        self._levels.setVisible(self._kind == "category")
        for end in (self._low, self._high):
            self.fields.setRowVisible(end, self._kind != "category")
        self._levels.offer((), ())
        self._low.clear()
        self._high.clear()
        if self._kind == "category":
            self.look(lambda series: levels_of(series)[1], lambda all: self._levels.offer(all, all))
        else:
            self.look(_ends, self._show_ends)
        self.adjustSize()

    def apply(self) -> None:
        add_step(self.state, self._step())

    def _show_ends(self, ends: tuple[str, str]) -> None:
        self._low.setPlaceholderText(f"the lowest, {ends[0]}")
        self._high.setPlaceholderText(f"the highest, {ends[1]}")

    def _step(self) -> Step:
        """Raises ValueError with what is still needed."""
        if self._kind == "category":
            if not self._levels.ticked:
                raise ValueError("Tick the levels to keep.")
            return KeepLevels(self.column.value, self._levels.ticked)
        low, high = self._bound(self._low.text().strip()), self._bound(self._high.text().strip())
        if low is None and high is None:
            raise ValueError("Give one end or both. The ends themselves are kept.")
        if low is not None and high is not None and low > high:  # type: ignore[operator]
            raise ValueError('"From" is above "To", so no row would be kept.')
        return KeepRange(self.column.value, low, high)

    def _bound(self, text: str) -> float | str | None:
        if not text:
            return None
        if self._kind == "date":
            try:
                return date.fromisoformat(text).isoformat()
            except ValueError:
                raise ValueError(f'"{text}" is not a date such as 2024-01-31.') from None
        # The user's own way of writing numbers first, then the way that the table shows them.
        for locale in (QLocale(), QLocale(QLocale.Language.English)):
            value, understood = locale.toDouble(text.replace("−", "-"))
            if understood and math.isfinite(value):
                return float(value)
        raise ValueError(f'"{text}" is not a number.')

    def _check(self) -> None:
        try:
            self._step()
            self._hint.clear()
        except ValueError as error:
            self._hint.setText(str(error))
        self.ok.setEnabled(not self._hint.text())


def _ends(series: pd.Series) -> tuple[str, str]:
    if kind_of(series) == "category":  # codes that are treated as numbers
        series = pd.Series(numbers_of(series))
    low, high = (cell_text(end) or "none" for end in (series.min(), series.max()))
    return low, high


class DeriveDialog(_StepDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        text = (
            "Made from the target, the new column becomes the target. Otherwise it is a candidate."
        )
        super().__init__(parent, state, "Add a column", text, confirm="Add")
        self._function = Choice("Take its")
        add_field(self.fields, "Take its", self._function)
        self.offer(("number", "date"), state.setup.settings.target)

    def show_column(self) -> None:
        functions = functions_for(self.state.setup.kind(self.column.value))
        self._function.offer({each: FUNCTION_NAMES[each] for each in functions}, functions[0])

    def apply(self) -> None:
        add_step(self.state, Derive(self.column.value, self._function.value))


class GroupDialog(_StepDialog):
    def __init__(self, parent: QWidget, state: State, name: str | None = None) -> None:
        text = 'Levels with few rows fit noise. They become one level, "(other)".'
        super().__init__(parent, state, "Group rare levels", text, confirm="Group")
        self._fewest = QSpinBox(minimum=2, maximum=100_000_000, suffix=" rows")
        add_field(self.fields, "Fewer than", self._fewest)
        self.offer(("category",), name)

    def show_column(self) -> None:
        self._fewest.setValue(dict(self.state.setup.settings.group_rare).get(self.column.value, 10))

    def apply(self) -> None:
        setup = self.state.setup
        setup.edit(edits.with_grouping(setup.settings, self.column.value, self._fewest.value()))


class MissingDialog(_StepDialog):
    def __init__(self, parent: QWidget, state: State, name: str | None = None) -> None:
        text = "Some files write a gap as a code, such as -200 or 999. It will count as missing."
        super().__init__(parent, state, "Declare a missing code", text, confirm="Declare")
        self._code = QLineEdit()
        self._code.textChanged.connect(self._check)
        add_field(self.fields, "Code", self._code)
        self.offer(("number", "category"), name, "Every column")
        self._check()
        self._code.setFocus()

    def apply(self) -> None:
        columns = () if self.column.value is None else (self.column.value,)
        add_step(self.state, MissingCode(self._code.text().strip(), columns))

    def _check(self) -> None:
        self.ok.setEnabled(bool(self._code.text().strip()))
