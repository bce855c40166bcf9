"""The main window."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from ..look.icons import icon
from ..look.theme import Theme
from ..state.application import State
from ..state.files import Origin
from ..widgets.basics import column, holding
from ..widgets.guard import guarded
from ..widgets.notices import Notice, Notices
from .commands import Commands, origin_in
from .menus import Menus
from .start import StartScreen
from .status import Status
from .workspace import Workspace


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        state = self.state = State(self)
        self._leaving = False
        theme = Theme(state.preferences.get("theme"), self)
        self.commands = Commands(self, state)
        Menus(self, state, self.commands, theme)
        self.message = Notices()
        self._start = StartScreen(state, self.commands)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._start)
        layout = column(self.message, (self._pages, 1))
        layout.setContentsMargins(8, 4, 8, 0)
        self.setCentralWidget(holding(layout))
        self.setStatusBar(Status(state))
        self.setWindowIcon(icon("stepforward"))
        self.setAcceptDrops(True)

        for refused in (state.worker.refused, state.results.refused, state.files.refused):
            refused.connect(self._complain)
        for recovered in (state.setup.opened, state.setup.edited, state.results.started):
            recovered.connect(self._dismiss)
        state.setup.opened.connect(self._turn_page)
        state.files.changed.connect(self._name)
        self._name()
        geometry = state.preferences.get("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))

    @cached_property
    def workspace(self) -> Workspace:
        """Built on first use, which keeps the launch quick."""
        workspace = Workspace(self.state)
        self._pages.addWidget(workspace)
        return workspace

    @guarded
    def closeEvent(self, event: QCloseEvent) -> None:
        if any(job.writes for job in self.state.worker.shown):
            event.ignore()
            self.state.worker.submit(lambda _: None, lambda _: self.close())
            return
        if self.state.files.unsaved and not self._leaving:
            event.ignore()
            self.commands.unless_unsaved(self.leave)
            return
        self.state.preferences.put("geometry", self.saveGeometry())
        self.state.close()
        event.accept()

    def leave(self) -> None:
        """Close without asking."""
        self._leaving = True
        self.close()

    @guarded
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if origin_in(event.mimeData()) is not None:
            event.acceptProposedAction()

    @guarded
    def dropEvent(self, event: QDropEvent) -> None:
        if (origin := origin_in(event.mimeData())) is not None:
            # Never as a move, after which a file manager would delete the user's file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.commands.open(origin)

    def _turn_page(self) -> None:
        if self.state.setup.table is None:
            self._pages.setCurrentWidget(self._start)
        else:
            self._pages.setCurrentWidget(self.workspace)
            self.workspace.greet()

    def _name(self) -> None:
        files, table = self.state.files, self.state.setup.table
        name = files.path.name if files.path else table.name if table else ""
        # Qt shows its mark for unsaved changes at "[*]", and takes two of them as the text itself.
        name = name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Stepforward" if name else "Stepforward[*]")
        self.setWindowModified(files.unsaved)

    def _complain(self, text: str, origin: Origin | None = None) -> None:
        readable = origin.is_file() if isinstance(origin, Path) else origin is not None
        retry = ("Import options…", partial(self.state.import_wanted.emit, origin))
        self.message.show_notices(
            [Notice(text, "error", (retry,) if readable else (), self._dismiss)]
        )

    def _dismiss(self) -> None:
        self.message.show_notices([])
