"""A report as one HTML file that needs no network."""

import base64
from collections.abc import Mapping
from typing import BinaryIO

from ...core.progress import SILENT, Progress
from ..blocks import Document
from ..plot import Chart
from .templates import TEMPLATES


def write_html(
    document: Document, images: Mapping[Chart, bytes], stream: BinaryIO, progress: Progress = SILENT
) -> None:
    """`images` are PNG."""
    pieces = TEMPLATES.get_template("report.html").generate(
        document=document,
        images={chart: base64.b64encode(image) for chart, image in images.items()},
        kind=lambda block: type(block).__name__,
    )
    for piece in pieces:
        progress.check()
        stream.write(piece.encode())
