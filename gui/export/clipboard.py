"""Copies a table so that it pastes well into a spreadsheet, a document or an editor."""

from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtGui import QGuiApplication


def _empty_content() -> QMimeData:
    """Made by Qt: the clipboard can outlive Python, and one made here would then crash the exit."""
    maker = QStringListModel([""])
    content = maker.mimeData([maker.index(0)])
    content.clear()
    return content


def put(text: str, html: str) -> None:
    """`engine.report.pasting` words a table in both flavours."""
    content = _empty_content()
    content.setText(text)
    content.setHtml(html)
    QGuiApplication.clipboard().setMimeData(content)
