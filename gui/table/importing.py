"""The import dialog: how a file is read, with a preview that follows each change."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QSpinBox, QTabWidget, QWidget

from engine.data.columns import kind_of
from engine.data.options import ENCODINGS, SEPARATORS, ReadOptions
from engine.data.reading import Preview, preview

from ..state.application import State
from ..state.files import Origin
from ..state.worker import Job
from ..widgets.basics import column, row, scrolling, tooltip
from ..widgets.choice import Choice
from ..widgets.dialogs import Dialog, form
from ..widgets.notices import Notice, Notices
from .view import FrameView

_LISTS: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", {mark: name.capitalize() for mark, name in SEPARATORS.items()}),
    "decimal": ("Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
    "encoding": ("Encoding", {name: name for name in ENCODINGS}),
    "day_first": ("Dates", {True: "Day first (31/12)", False: "Month first (12/31)"}),
}


class ImportDialog(Dialog):
    """`options` holds only what the user set, so the rest is worked out anew each time."""

    def __init__(self, parent: QWidget, state: State, origin: Origin) -> None:
        self._state, self.origin = state, origin
        self.options = state.files.options if origin == state.files.origin else ReadOptions()
        self._job: Job | None = None
        self._lists = {key: Choice(name) for key, (name, _) in _LISTS.items()}
        for key, choice in self._lists.items():
            choice.chosen.connect(partial(self._set, key))
        self._header = QSpinBox(minimum=0, maximum=100_000)
        self._header.setSpecialValueText("No header")
        self._header.setToolTip(tooltip('The row with the names, as numbered under "In the file".'))
        self._header.valueChanged.connect(partial(self._set, "header_row"))
        self._markers = QLineEdit()
        self._markers.setToolTip(tooltip("What counts as a gap, with commas between."))
        self._markers.textEdited.connect(self._set_markers)
        lists = [(_LISTS[key][0], choice) for key, choice in self._lists.items()]
        self._form = form(
            lists[0], ("Header row", self._header), *lists[1:], ("Missing markers", self._markers)
        )
        self._notes = Notices()
        side = scrolling(column(self._form, self._notes, None, gap=12))
        side.setFixedWidth(330)
        self._read = FrameView("As it will be read", state.worker)
        self._raw = FrameView("In the file", state.worker)
        self._tabs = QTabWidget()
        for view in (self._read, self._raw):
            self._tabs.addTab(view, view.accessibleName())
        name = origin.name if isinstance(origin, Path) else "the pasted table"
        super().__init__(
            parent, f"Import {name}", (row(side, (self._tabs, 1), gap=16), 1), confirm="Import"
        )
        self.add_button("Back to automatic", self._restore)
        self.resize(1000, 560)
        self.finished.connect(self._cancel)
        self._look()

    def _set(self, key: str, value: Any) -> None:
        # Another sheet has a header row of its own.
        options = replace(self.options, header_row=None) if key == "sheet" else self.options
        self.options = replace(options, **{key: value})
        self._look()

    def _set_markers(self, text: str) -> None:
        self._set("missing_markers", tuple(filter(None, map(str.strip, text.split(",")))))

    def _restore(self) -> None:
        self.options = ReadOptions(sheet=self.options.sheet)
        self._look()

    def _look(self) -> None:
        self._cancel()
        self._job = self._state.worker.submit(
            partial(preview, self.origin, self.options), self._show, self._refuse
        )

    def _cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()

    def _refuse(self, message: str) -> None:
        """The lists stay usable, since one of them may be the cure."""
        self._notes.show_notices([Notice(message, "error")])
        self._read.show_frame(pd.DataFrame())
        self.ok.setEnabled(False)
        for key, choice in self._lists.items():
            if not choice.count():
                choice.offer(_LISTS[key][1], getattr(self.options, key))

    def _show(self, found: Preview) -> None:
        source, table = found.source, found.table
        options, typed = source.options, source.format in ("text", "sheet")
        for key, choice in self._lists.items():
            value = getattr(options, key)
            values = {name: name for name in source.sheets} if key == "sheet" else _LISTS[key][1]
            unlisted = {} if value is None or value in values else {value: str(value)}
            choice.offer(values | unlisted, value)
            self._form.setRowVisible(choice, value is not None)
        with QSignalBlocker(self._header):
            self._header.setValue(options.header_row or 0)
        if self.options.missing_markers is None or not self._markers.hasFocus():
            self._markers.setText(", ".join(options.missing_markers or ()))
            self._markers.setCursorPosition(0)
        for field in (self._header, self._markers):
            self._form.setRowVisible(field, typed)

        raw = pd.DataFrame(list(found.rows), dtype="str")
        self._raw.show_frame(raw.set_axis([str(n + 1) for n in range(raw.shape[1])], axis=1))
        self._tabs.setTabVisible(1, typed)
        if table is None:
            self._refuse(found.problem)
            self._tabs.setCurrentWidget(self._raw)
            return
        self._read.show_frame(table.frame)
        self._read.mark(lambda name: (kind_of(self._read.frame[name]), False))
        self._notes.show_notices(
            [Notice(n.text, "caution" if n.caution else "info") for n in table.notes]
        )
        self.ok.setEnabled(True)
