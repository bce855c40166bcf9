"""Moving through the iterations: back, forward, a slider, and Replay at a watchable pace."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider

from ..look.icons import icon
from ..state.application import State
from ..widgets.basics import button, label, row
from ..widgets.panel import Panel

_SLOWEST_MS, _FASTEST_MS, _WHOLE_MS = 900, 150, 20_000


class Replay(Panel):
    def __init__(self, state: State) -> None:
        results = state.results
        super().__init__(state, results.changed, results.moved)
        self._back = button(
            "", self._go_back, "quiet", picture="previous", tip="Previous iteration"
        )
        self._on = button("", self._go_on, "quiet", picture="next", tip="Next iteration")
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setPageStep(1)
        self._slider.setAccessibleName("Iteration")
        self._slider.setMinimumWidth(60)
        self._slider.valueChanged.connect(self._go_to)
        self._place = label(role="muted")
        self._play = button("Replay", self._toggle, "remedy", picture="replay")
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self.setLayout(row(self._back, self._on, (self._slider, 1), self._place, self._play, gap=6))
        results.started.connect(self._pause)
        state.setup.opened.connect(self._pause)

    @property
    def _last(self) -> int:
        run = self.state.results.run
        return len(run.iterations) if run else 0

    def refresh(self) -> None:
        number, last, playing = self.state.results.iteration, self._last, self._timer.isActive()
        with QSignalBlocker(self._slider):
            self._slider.setRange(0, last)
            self._slider.setValue(number)
        self._place.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{last} of {last}") + 2)
        self._place.setText(f"{number} of {last}")
        self._back.setEnabled(number > 0)
        self._on.setEnabled(number < last)
        self._play.setEnabled(last > 0 and not self.state.results.running)
        self._play.setText("Pause" if playing else "Replay")
        self._play.setIcon(icon("pause" if playing else "replay"))

    def _go_to(self, number: int) -> None:
        self._pause()
        self.state.results.go_to(number)

    def _go_back(self) -> None:
        self._go_to(self.state.results.iteration - 1)

    def _go_on(self) -> None:
        self._go_to(self.state.results.iteration + 1)

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._pause()
            return
        results, run = self.state.results, self.state.results.run
        if run is not None and results.iteration >= run.final.number:
            results.go_to(0)
        self._timer.start(max(_FASTEST_MS, min(_SLOWEST_MS, _WHOLE_MS // max(self._last, 1))))
        self.invalidate()

    def _advance(self) -> None:
        self.state.results.go_to(self.state.results.iteration + 1)
        if self.state.results.iteration >= self._last:
            self._pause()

    def _pause(self) -> None:
        self._timer.stop()
        self.invalidate()
