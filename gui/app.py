"""Starts the application. Its imports wait until the cycle collector is off, which speeds them."""

import gc
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

if TYPE_CHECKING:
    from engine.core.progress import Progress

    from .shell.window import Window

_SETTLING_MS = 150
_NEEDED_SOON = (
    "scipy.special",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.stats",
    "statsmodels.regression.linear_model",
    "engine.models.final",
    f"{__package__}.export.dialog",
)


def open_window(path: str | None) -> int:
    """Run until the window is closed. `path` is a data file or a project to open."""
    window = launch()
    if path is not None:
        window.commands.open(Path(path))
    return QApplication.exec()


def launch() -> "Window":
    """Show the window, in a process that is set up to keep it responsive."""
    gc.disable()
    from .shell.errors import ErrorReporter
    from .shell.window import Window
    from .state.collector import Collector

    if QApplication.instance() is None:
        QApplication(sys.argv[:1])
    QApplication.setApplicationName("Stepforward")
    QApplication.setDesktopFileName("stepforward")
    window = Window()
    sys.excepthook = ErrorReporter(window, window.state.recovery).catch
    # Each call from Qt into Python waits this long for a busy worker. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    Collector(window.state.worker)
    window.show()
    QTimer.singleShot(_SETTLING_MS, window, lambda: _get_ready(window))
    return window


def _get_ready(window: "Window") -> None:
    """Use the time that the user takes to choose a file."""

    def load(progress: "Progress") -> None:
        for name in _NEEDED_SOON:
            progress.check()
            import_module(name)
            gc.freeze()

    def build(name: str, *later: str) -> None:
        window.workspace.page(name).content().ensurePolished()
        if later:
            QTimer.singleShot(_SETTLING_MS, window, lambda: build(*later))

    # Modules live to the end, and a collection that went through them would be a visible pause.
    gc.freeze()
    window.workspace.page("Data").ensurePolished()
    window.state.worker.submit(load, lambda _: build("Selection", "Final model"), patient=True)
