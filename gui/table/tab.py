"""The Data tab: the table, what was assumed in reading it, and the steps that prepare it."""

from functools import partial

import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from engine.core.notes import Note, still_open
from engine.core.steps import DropRows
from engine.core.text import count
from engine.prepare.steps import describe

from ..state import edits
from ..state.application import State
from ..widgets.basics import (
    Card,
    Line,
    Slot,
    add_action,
    button,
    column,
    empty,
    holding,
    pop_up,
    row,
    scrolling,
)
from ..widgets.notices import NotesDialog, Notices, notice_of
from ..widgets.panel import Panel
from .dialogs import DeriveDialog, FilterDialog, GroupDialog, MissingDialog, add_step
from .preparing import fill_column_menu
from .view import FrameView

PREPARATIONS = {
    "Filter rows…": FilterDialog,
    "Add a column…": DeriveDialog,
    "Group rare levels…": GroupDialog,
    "Declare a missing code…": MissingDialog,
}
_NOTES_SHOWN = 2
_STEPS_SHOWN = 4
_MOST_DROPPED = 10_000


class DataTab(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.setup.changed, state.files.changed)
        self._title = Line(role="title")
        self._sheet = button("", self._open_import, "link")
        self._all_notes = button("", self._show_notes, "link")
        self._notes = Notices()
        self._listed: list[str] = []
        self._steps = column(gap=0)
        self._steps_area = scrolling(self._steps)
        self.view = FrameView("Data table", state.worker)
        self._same_rows = False
        self._target = ""
        tools = [button(text, partial(self.prepare, text)) for text in PREPARATIONS]
        copy = button("", self.view.copy, "quiet", picture="copy", tip="Copy the selected cells")
        card = Card(
            row((self._title, 1), self._all_notes, self._sheet, copy),
            self._notes,
            row(*tools, None, gap=6),
            self._steps_area,
            (self.view, 1),
        )
        card.body.setSpacing(8)
        self.setLayout(column(card))
        header = self.view.horizontalHeader()
        for widget, opener in ((self.view, self._cell_menu), (header, self._header_menu)):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(opener)
        state.setup.opened.connect(self._let_go)

    def prepare(self, text: str) -> None:
        PREPARATIONS[text](self, self.state).open()

    def refresh(self) -> None:
        setup = self.state.setup
        if setup.table is None or setup.survey is None:
            return
        frame, source = setup.survey.columns.frame, setup.table.source
        sheet = source.options.sheet if source and len(source.sheets) > 1 else None
        name = f'{setup.table.name}, sheet "{sheet}"' if sheet else setup.table.name
        self._title.setText(
            f"{name}: {count(len(frame), 'row')} × {count(frame.shape[1], 'column')}"
        )
        doubtful = source is not None and not source.plain
        self._sheet.setVisible(self.state.files.origin is not None)
        self._sheet.setText(
            "Other sheets…"
            if sheet
            else "Check how it was read…"
            if doubtful
            else "Import options…"
        )
        notes = self._open_notes()
        self._notes.show_notices([notice_of(n, self.state.apply) for n in notes[:_NOTES_SHOWN]])
        self._all_notes.setVisible(len(notes) > _NOTES_SHOWN)
        self._all_notes.setText(f"All {len(notes):,} notes…")
        self._show_steps()
        self.view.show_frame(frame, same_rows=self._same_rows)
        self._same_rows = True
        self.view.mark(self._mark, setup.survey.used)
        if self._target != setup.settings.target and setup.settings.target in frame:
            self._target = setup.settings.target
            self.view.show_column(self._target)

    def _let_go(self) -> None:
        self._same_rows, self._target = False, ""
        self.view.show_frame(pd.DataFrame())

    def _open_notes(self) -> list[Note]:
        """Those whose remedy has not been applied, cautions first."""
        setup = self.state.setup
        notes = still_open(setup.table.notes if setup.table else (), setup.settings.steps)
        return sorted(notes, key=lambda note: (not note.caution, not note.remedies))

    def _mark(self, name: str) -> tuple[str, bool]:
        setup = self.state.setup
        if name == setup.settings.target:
            return "target", True
        if name in setup.settings.force:
            return "forced", False
        return "candidate" if name in setup.ticked else "not used", False

    def _show_steps(self) -> None:
        setup = self.state.setup
        steps: dict[str, Slot] = {
            describe(step): lambda s=step: setup.edit(edits.without_step(setup.settings, s))  # type: ignore[misc]
            for step in setup.settings.steps
        }
        for name, fewest in setup.settings.group_rare:
            text = f'In "{name}", group the levels with fewer than {fewest:,} rows.'
            steps[text] = partial(self._ungroup, name)
        self._steps_area.setVisible(bool(steps))
        if list(steps) == self._listed:
            return
        self._listed = list(steps)
        empty(self._steps)
        for text, remove in steps.items():
            remover = button("", remove, "quiet", picture="close", tip=f"Remove this step: {text}")
            self._steps.addWidget(holding(row(remover, (Line(text), 1), gap=4)))
            self._steps_area.setFixedHeight(
                remover.sizeHint().height() * min(len(steps), _STEPS_SHOWN) + 2
            )

    def _ungroup(self, name: str) -> None:
        setup = self.state.setup
        setup.edit(edits.with_grouping(setup.settings, name, None))

    def _open_import(self) -> None:
        self.state.import_wanted.emit(self.state.files.origin)

    def _show_notes(self) -> None:
        NotesDialog(self, self._open_notes(), self.state.apply).open()

    def _header_menu(self, point: QPoint) -> None:
        header = self.view.horizontalHeader()
        if (place := header.logicalIndexAt(point)) >= 0:
            menu = pop_up(self)
            self._add_column_actions(menu, self.view.name_at(place))
            menu.popup(header.mapToGlobal(point))

    def _cell_menu(self, point: QPoint) -> None:
        index, selected = self.view.indexAt(point), self.view.selected()
        if not index.isValid() or selected is None:
            return
        menu, rows = pop_up(self), selected[0]
        add_action(menu, "Copy", self.view.copy)
        add_action(
            menu,
            "Leave out this row" if len(rows) == 1 else f"Leave out these {len(rows):,} rows",
            lambda: add_step(self.state, DropRows(tuple(sorted((rows + 1).tolist())))),
            enabled=len(rows) <= _MOST_DROPPED,
        )
        menu.addSeparator()
        self._add_column_actions(menu, self.view.name_at(index.column()))
        menu.popup(self.view.viewport().mapToGlobal(point))

    def _add_column_actions(self, menu: QMenu, name: str) -> None:
        add_action(menu, "Sort up", partial(self.view.sort, name, False))
        add_action(menu, "Sort down", partial(self.view.sort, name, True))
        add_action(menu, "Show its details", partial(self.state.column_wanted.emit, name))
        menu.addSeparator()
        fill_column_menu(menu, self.state, name, self)
