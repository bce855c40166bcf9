"""Prints laid-out pages as a PDF."""

from collections.abc import Mapping

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QPicture

from engine.core.progress import SILENT, Progress
from engine.report.blocks import Document
from engine.report.formats.paper import Paper
from engine.report.plot import Chart
from engine.report.safe import one_line

from .ink import paint
from .pages import lay_out


def pdf_of(
    document: Document,
    drawings: Mapping[Chart, QPicture],
    paper: Paper,
    progress: Progress = SILENT,
) -> bytes:
    """Printed to memory, because QPdfWriter says nothing when it cannot write a file."""
    pages = lay_out(document, paper, progress)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(one_line(document.title))
    writer.setCreator("Stepforward")
    writer.setPageSize(QPageSize(QSizeF(paper.width, paper.height) / 96, QPageSize.Unit.Inch))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    with QPainter(writer) as painter:
        for place, page in enumerate(pages):
            progress.update(place / len(pages), "Writing the PDF")
            if place:
                writer.newPage()
            paint(painter, page.marks, drawings)
    return bytes(buffer.data().data())
