"""What happens on an error that nobody foresaw: it is logged and shown, and the work stays."""

import platform
import sys
import traceback
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from ..state.preferences import home
from ..state.recovery import Recovery
from ..widgets.basics import label
from ..widgets.dialogs import Dialog

_LARGEST_LOG = 1_000_000


class ErrorDialog(Dialog):
    def __init__(self, parent: QWidget, details: str, logged: str) -> None:
        self.details = QPlainTextEdit(details, readOnly=True)
        self.details.setAccessibleName("Details")
        text = (
            "Stepforward met an error that it did not expect. Your table, settings and results are "
            f"still open, and you can save them. {logged} Nothing is sent anywhere."
        )
        super().__init__(parent, "Something went wrong", label(text, wrap=True), (self.details, 1))
        self.add_button("Copy details", self._copy)
        self.resize(720, 420)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())


class ErrorReporter(QObject):
    _caught = Signal(str)

    def __init__(self, window: QWidget, recovery: Recovery) -> None:
        super().__init__(window)
        self._window, self._recovery = window, recovery
        # Queued, since an error may come from another thread or from the middle of a paint.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Has the form of `sys.excepthook`."""
        heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}, {platform.platform()}, Python {sys.version}"
        self._caught.emit(f"{heading}\n{''.join(traceback.format_exception(kind, error, trace))}")

    def _show(self, details: str) -> None:
        log = home() / "errors.log"
        try:
            log.parent.mkdir(parents=True, exist_ok=True)
            full = log.exists() and log.stat().st_size > _LARGEST_LOG
            with log.open("w" if full else "a", encoding="utf-8", errors="replace") as stream:
                stream.write(f"{details}\n")
            logged = f"The details are also in {log}."
        except OSError as error:
            logged = f"The log could not be written: {error.strerror}."
        if self._window.findChild(ErrorDialog) is None:
            ErrorDialog(self._window, details, logged).open()
            self._recovery.write()
