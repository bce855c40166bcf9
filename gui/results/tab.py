"""What the tabs about one run have in common."""

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QStackedLayout, QWidget

from engine.analysis.run import Run

from ..state.application import State
from ..widgets.panel import Panel, Placeholder


class RunTab(Panel):
    """Shows its content once the run has what it needs, and until then says what is missing."""

    promise = ""
    needs_fit = False

    def __init__(self, state: State, *signals: SignalInstance) -> None:
        super().__init__(state, state.results.changed, state.setup.changed, *signals)
        self.placeholder = Placeholder()
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.placeholder)
        self._content: QWidget | None = None
        self.drawn: Run | None = None

    def build(self) -> QWidget:
        """Called when there is first something to show, which keeps the launch quick."""
        raise NotImplementedError

    def content(self) -> QWidget:
        if self._content is None:
            self._content = self.build()
            self._pages.addWidget(self._content)
        return self._content

    def draw(self, run: Run) -> None:
        raise NotImplementedError

    def follow(self, run: Run) -> None:
        """Update what can change while the run stays the same."""

    def ready(self, run: Run) -> bool:
        results = self.state.results
        if self.needs_fit and run.fit is None:
            problem = results.current.problem if results.current else ""
            if results.running or self.state.finisher.busy:
                self.placeholder.say("One moment", "The final model is on its way.")
            else:
                text = problem or "It was stopped, or this run came from a comparison."
                self.placeholder.say(
                    "The final model is not fitted", text, "Fit it", self.state.finisher.finish
                )
            return False
        return True

    def refresh(self) -> None:
        run = self.state.results.run
        if run is None or not self.ready(run):
            if run is None:
                self._invite()
            self.drawn = None
            self._pages.setCurrentWidget(self.placeholder)
            return
        content = self.content()
        if run is not self.drawn:
            self.draw(run)
            self.drawn = run
        self.follow(run)
        self._pages.setCurrentWidget(content)

    def _invite(self) -> None:
        if self.state.results.running:
            self.placeholder.say("Reading the rows", self.promise)
        elif self.state.setup.settings.target:
            self.placeholder.say("Ready to run", self.promise, "Run", self.state.results.start)
        else:
            self.placeholder.say("Choose what to explain, then press Run", self.promise)
