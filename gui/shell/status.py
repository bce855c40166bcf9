"""The status bar: what the worker is doing, and the button that stops it."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from ..state.application import State
from ..widgets.basics import Line, button

_STEPS = 200


class Status(QStatusBar):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._worker = state.worker
        self._said = ""
        self.text = Line(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(220)
        self._stop = button("Stop", state.worker.stop_shown, "link", tip="Stop this work (Esc)")
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 8, 0)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self._bar)
        self.addPermanentWidget(self._stop)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        state.worker.progressed.connect(self._show_progress)
        state.worker.busy_changed.connect(self._refresh)
        state.said.connect(self._say)
        state.files.saved.connect(lambda path: self._say(f"Saved {path}"))
        state.setup.opened.connect(self._clear)
        state.results.started.connect(self._clear)
        self._refresh()

    def _refresh(self) -> None:
        jobs = self._worker.shown
        self._bar.setVisible(bool(jobs))
        self._stop.setVisible(bool(jobs))
        self._bar.setValue(0)
        self.text.setText(f"{jobs[0].label}…" if jobs else self._said)

    def _show_progress(self, share: float, text: str) -> None:
        self._bar.setValue(round(share * _STEPS))
        if (text := f"{text.rstrip('.…')}…") != self.text.text():
            self.text.setText(text)

    def _say(self, text: str) -> None:
        self._said = text
        self.text.setText(text)

    def _clear(self) -> None:
        self._say("")
