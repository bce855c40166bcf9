"""The status bar: what the worker is doing, and the button that stops it."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QStatusBar

from ..state.application import State
from ..widgets.basics import Line, button

_STEPS = 200


class Status(QStatusBar):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._worker = state.worker
        self._said = ""
        self._file: Path | None = None
        self.text = Line(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(220)
        self._stop = button("Stop", state.worker.stop_shown, "link", tip="Stop this work (Esc)")
        self._open = button("Open it", self._open_file, "link", tip="Open it in its usual program")
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 8, 0)
        self.addWidget(self._open)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self._bar)
        self.addPermanentWidget(self._stop)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        state.worker.progressed.connect(self._show_progress)
        state.worker.busy_changed.connect(self._refresh)
        state.said.connect(self._say)
        state.files.saved.connect(lambda path: self._say(f"Saved {path}"))
        state.exported.connect(self._show_export)
        for moved_on in (state.setup.opened, state.results.started, state.comparer.wanted):
            moved_on.connect(self._clear)
        self._refresh()

    def _refresh(self) -> None:
        jobs = self._worker.shown
        self._bar.setVisible(bool(jobs))
        self._stop.setVisible(bool(jobs))
        self._open.setVisible(self._file is not None and not jobs)
        self._bar.setValue(0)
        self.text.setText(f"{jobs[0].label}…" if jobs else self._said)

    def _show_progress(self, share: float, text: str) -> None:
        self._bar.setValue(round(share * _STEPS))
        if (text := f"{text.rstrip('.…')}…") != self.text.text():
            self.text.setText(text)

    def _say(self, text: str, file: Path | None = None) -> None:
        self._said, self._file = text, file
        self._refresh()

    def _show_export(self, path: Path) -> None:
        """To open a script may be to run it, so that is left to the user."""
        self._say(f"Exported {path}", None if path.suffix.lower() == ".py" else path)

    def _open_file(self) -> None:
        if self._file and not QDesktopServices.openUrl(QUrl.fromLocalFile(self._file.absolute())):
            self._say(f"No program on this computer opens {self._file}")

    def _clear(self) -> None:
        self._say("")
