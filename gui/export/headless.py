"""Writes a report with no window and no display."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine.analysis.comparing import Comparison
from engine.analysis.run import Run
from engine.data.table import Table

from .report import Report


def export_report(
    path: str | Path, table: Table, run: Run, comparison: Comparison | None = None
) -> None:
    """The name's ending chooses the format."""
    report = Report.compose(Path(path), table, run, comparison)
    if report.document.charts and QApplication.instance() is None:
        # Qt's offscreen platform finds no system fonts on Windows and macOS, which need no display.
        offscreen = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
        QApplication(["stepforward", *offscreen])
    for chart in report.document.charts:
        report.draw(chart)
    report.write()
