"""Copies a table so that it pastes well into a spreadsheet, a document or an editor."""

from collections.abc import Iterable

import pandas as pd
from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtGui import QGuiApplication

from engine.report.blocks import Grid
from engine.report.pasting import Lines, as_html_table, as_tab_separated, frame_lines, grid_lines


def copy_grid(grid: Grid, rows: Iterable[int] | None = None) -> None:
    """The heads, and the given rows or else all."""
    _copy(grid_lines(grid, rows))


def copy_frame(frame: pd.DataFrame) -> None:
    _copy(frame_lines(frame))


def _empty_content() -> QMimeData:
    """Made by Qt: the clipboard can outlive Python, and one made here would then crash the exit."""
    maker = QStringListModel([""])
    content = maker.mimeData([maker.index(0)])
    content.clear()
    return content


def _copy(lines: Lines) -> None:
    put(as_tab_separated(lines), as_html_table(lines))


def put(text: str, html: str) -> None:
    """For a table so large that it was worded on the worker."""
    content = _empty_content()
    content.setText(text)
    content.setHtml(html)
    QGuiApplication.clipboard().setMimeData(content)
