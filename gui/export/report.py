"""One report on its way to a file, in three stages. Only the second needs the GUI thread."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QImage, QPicture

from engine.analysis.comparing import Comparison
from engine.analysis.finishing import add_advice
from engine.analysis.run import Run
from engine.core.errors import StepforwardError
from engine.core.files import atomic_write
from engine.core.progress import SILENT, Progress
from engine.data.table import Table
from engine.report.blocks import Document
from engine.report.document import SECTIONS, build_document
from engine.report.formats import format_of
from engine.report.formats.paper import A4, LETTER, Paper
from engine.report.plot import Chart

from ..charts.images import drawing_of, image_of, png_of
from .pdf import pdf_of


def local_paper() -> Paper:
    countries = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)
    return LETTER if QLocale.system().territory() in countries else A4


def fitted(table: Table, run: Run, progress: Progress = SILENT) -> Run:
    """The run with its final model and cautions, which no report goes without."""
    return run if run.fit else add_advice(table, run, progress)


@dataclass(frozen=True)
class Report:
    path: Path
    table: Table
    run: Run
    document: Document
    _images: dict[Chart, QImage] = field(default_factory=dict)
    _drawings: dict[Chart, QPicture] = field(default_factory=dict)

    @staticmethod
    def compose(
        path: Path,
        table: Table,
        run: Run,
        comparison: Comparison | None = None,
        sections: Collection[str] = SECTIONS,
        progress: Progress = SILENT,
    ) -> "Report":
        suffix = format_of(path)
        _refuse_the_data_file(path, table)
        run = fitted(table, run, progress)
        wanted = () if suffix == ".py" else sections
        complete = suffix == ".xlsx"
        document = build_document(run, comparison, wanted, complete=complete, progress=progress)
        return Report(path, table, run, document)

    def draw(self, chart: Chart) -> None:
        """Call it on the GUI thread for each of the document's charts."""
        if format_of(self.path) == ".pdf":
            self._drawings[chart] = drawing_of(chart)
        else:
            self._images[chart] = image_of(chart)

    def write(self, progress: Progress = SILENT) -> Path:
        """Each format's library is loaded only when that format is asked for."""
        suffix, document = format_of(self.path), self.document
        if suffix == ".py":
            from engine.report.formats.script import write_script

            write_script(self.path, self.table, self.run)
            return self.path
        images = {}
        for chart, image in self._images.items():
            progress.update(0, "Packing the charts")
            images[chart] = png_of(image)
        with atomic_write(self.path) as stream:
            if suffix == ".pdf":
                stream.write(pdf_of(document, self._drawings, local_paper(), progress))
            elif suffix == ".docx":
                from engine.report.formats.word import write_word

                write_word(document, images, stream, local_paper(), progress)
            elif suffix == ".xlsx":
                from engine.report.formats.excel import write_excel

                write_excel(document, images, stream, progress)
            else:
                from engine.report.formats.page import write_html

                write_html(document, images, stream, progress)
            progress.check()
        return self.path


def _refuse_the_data_file(path: Path, table: Table) -> None:
    source = table.source and table.source.path
    if source and path.exists() and Path(source).exists() and path.samefile(source):
        raise StepforwardError(
            f'"{path.name}" is the data file, and the report would replace it. Choose another name.'
        )
