"""Everything that panels read and send their intents to. Panels do not know each other."""

from PySide6.QtCore import QObject, Signal

from engine.core.notes import Remedy

from .comparing import Comparer
from .files import Files
from .finishing import Finisher
from .preferences import Preferences
from .recovery import Recovery
from .results import Results
from .setup import Setup
from .worker import Worker


class State(QObject):
    said = Signal(str)  # a passing word for the status bar
    exported = Signal(object)  # the path of a report, or of predictions
    row_wanted = Signal(object)  # counted from 0
    column_wanted = Signal(str)
    tab_wanted = Signal(str)
    search_wanted = Signal()
    export_wanted = Signal()
    import_wanted = Signal(object)  # the origin whose reading options to show

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences = Preferences()
        self.worker = Worker(self)
        self.setup = Setup(self.worker, self)
        self.results = Results(self.worker, self.setup, self)
        self.finisher = Finisher(self.worker, self.setup, self.results)
        self.comparer = Comparer(self.worker, self.setup, self.results)
        self.files = Files(self.worker, self.preferences, self.setup, self.results, self.comparer)
        self.recovery = Recovery(self.worker, self.setup, self.files)

    def apply(self, remedy: Remedy) -> None:
        """For a note about the table or the settings."""
        self.setup.edit(remedy.apply(self.setup.explicit if remedy.untick else self.setup.settings))

    def apply_and_rerun(self, remedy: Remedy) -> None:
        """For a note about the run on show."""
        if (run := self.results.run) is not None:
            self.results.start(remedy.apply(run.settings))

    def close(self) -> None:
        self.worker.close()
        self.recovery.close()
        self.preferences.close()
