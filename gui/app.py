"""Starts the application."""

import gc
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtWidgets import QApplication

from .shell.errors import ErrorReporter
from .shell.window import Window


def launch() -> Window:
    """Show the window, in a process that is set up to keep it responsive."""
    if QApplication.instance() is None:
        QApplication(sys.argv[:1])
    QApplication.setApplicationName("Stepforward")
    QApplication.setDesktopFileName("stepforward")
    window = Window()
    sys.excepthook = ErrorReporter(window, window.state.recovery).catch
    # Each call from Qt into Python waits this long for a busy worker. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    # Cycles are collected on this thread alone, since collecting a widget on the worker crashes.
    # What is loaded by now lives to the end, and going through it would take a visible pause.
    gc.freeze()
    window.setProperty("collector", GarbageCollector())
    window.show()
    return window


def open_window(path: str | None) -> int:
    """Run until the window is closed. `path` is a data file or a project to open."""
    window = launch()
    if path is not None:
        window.commands.open(Path(path))
    return QApplication.exec()
