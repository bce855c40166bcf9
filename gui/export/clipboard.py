"""Copies a table so that it pastes well into a spreadsheet, a document or an editor."""

from collections.abc import Iterable

import pandas as pd
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from engine.report.blocks import Grid
from engine.report.pasting import Lines, as_html_table, as_tab_separated, frame_lines, grid_lines


def copy_grid(grid: Grid, rows: Iterable[int] | None = None) -> None:
    """The heads, and the given rows or else all."""
    _copy(grid_lines(grid, rows))


def copy_frame(frame: pd.DataFrame) -> None:
    _copy(frame_lines(frame))


def _copy(lines: Lines) -> None:
    content = QMimeData()
    content.setText(as_tab_separated(lines))
    content.setHtml(as_html_table(lines))
    QGuiApplication.clipboard().setMimeData(content)
