"""Choose a format and sections, see the report, and save it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QPlainTextEdit,
    QProgressBar,
    QRadioButton,
    QStackedWidget,
    QWidget,
)

from engine.analysis.comparing import Comparison
from engine.analysis.run import Run
from engine.core.progress import Progress
from engine.core.text import count
from engine.data.table import Table
from engine.report.document import SECTIONS, build_document, sections_for
from engine.report.formats import FORMATS
from engine.report.formats.script import script_text
from engine.report.plot import Chart
from engine.report.safe import file_stem

from ..state.worker import Job, Worker
from ..widgets.basics import column, holding, label, row
from ..widgets.dialogs import Dialog, ask_for_file
from .pages import Page, lay_out
from .preview import Preview
from .report import Report, fitted, local_paper

T = TypeVar("T")


class ExportDialog(Dialog):
    """It stays open until the file is written, so that a failure loses no choice."""

    exported = Signal(object)  # the path

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        table: Table,
        run: Run,
        comparison: Comparison | None,
        folder: Path,
    ) -> None:
        formats = {suffix: QRadioButton(each.name) for suffix, each in FORMATS.items()}
        sections = {key: QCheckBox(SECTIONS[key]) for key in sections_for(comparison)}
        use, status, bar = label("", "muted", wrap=True), label(wrap=True), QProgressBar()
        preview, script, stack = Preview(local_paper()), QPlainTextEdit(), QStackedWidget()
        choices = holding(
            column(
                *(label("Format", "title"), *formats.values(), use),
                *(label("Sections", "title"), *sections.values(), None),
                gap=6,
            )
        )
        body = row(choices, (stack, 1), gap=16)
        super().__init__(parent, "Export report", (body, 1), status, bar, confirm="Export…")
        self.formats, self.sections, self.status = formats, sections, status
        self.preview, self.script = preview, script
        self._choices, self._use, self._bar, self._stack = choices, use, bar, stack
        self._worker, self._folder = worker, folder
        self._table, self._run, self._comparison = table, run, comparison
        self._jobs: dict[str, Job] = {}
        self._drawing: tuple[Report, list[Chart]] | None = None
        self._next_turn = QTimer(self, singleShot=True, interval=1)

        choices.setFixedWidth(self.fontMetrics().averageCharWidth() * 30)
        use.setFixedHeight(self.fontMetrics().lineSpacing() * 4)
        use.setAlignment(Qt.AlignmentFlag.AlignTop)
        script.setReadOnly(True)
        script.setAccessibleName("Preview of the script")
        script.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        script.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        stack.addWidget(preview)
        stack.addWidget(script)
        bar.setTextVisible(False)
        bar.hide()
        formats[".pdf"].setChecked(True)
        for button in formats.values():
            button.toggled.connect(self._show_choices)
        for key, box in sections.items():
            box.setChecked(True)
            box.toggled.connect(partial(self._section_toggled, key))
        self._next_turn.timeout.connect(self._draw_next)
        worker.progressed.connect(self._show_progress)
        self.resize(QSize(1060, 820).boundedTo(self.screen().availableSize() * 0.92))
        self._show_choices()
        self._refresh_preview()

    @property
    def suffix(self) -> str:
        return next(suffix for suffix, button in self.formats.items() if button.isChecked())

    def accept(self) -> None:
        stem = file_stem(self._run.settings.target)
        name = f"{stem} {'model' if self.suffix == '.py' else 'report'}{self.suffix}".strip()
        kinds = [f"{FORMATS[self.suffix].name} (*{self.suffix})"]
        ask_for_file(self, "Export report", self._folder / name, kinds, self.export_to, saving=True)

    def export_to(self, path: Path) -> None:
        """The ending of the name chooses the format."""
        self._set_busy(True)
        inputs = (path, self._table, self._run, self._comparison, self._chosen())
        self._submit("export", partial(Report.compose, *inputs), self._start_drawing)

    def done(self, result: int) -> None:
        self._next_turn.stop()
        for job in self._jobs.values():
            job.cancel()
        super().done(result)

    def _chosen(self) -> list[str]:
        return [key for key, box in self.sections.items() if box.isChecked()]

    def _submit(self, name: str, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """A job replaces the last one of its name."""
        if name in self._jobs:
            self._jobs[name].cancel()
        self._jobs[name] = self._worker.submit(
            work,
            done,
            self._failed,
            stopped=partial(self._failed, "Stopped. No file was written."),
            label="Exporting" if name == "export" else "",
        )

    def _section_toggled(self, key: str, _: bool) -> None:
        self._show_choices()
        self._refresh_preview(key)

    def _refresh_preview(self, section: str = "") -> None:
        table, run, comparison, chosen = self._table, self._run, self._comparison, self._chosen()

        def compose(progress: Progress) -> tuple[Run, list[Page], str]:
            whole = fitted(table, run, progress)
            document = build_document(whole, comparison, chosen, progress=progress)
            script = script_text(table, whole, "model_data.parquet")
            return whole, lay_out(document, local_paper(), progress), script

        def show(result: tuple[Run, list[Page], str]) -> None:
            self._run, pages, script = result
            self.script.setPlainText(script)
            self.preview.show_pages(pages, section)
            self._show_choices()

        self._submit("preview", compose, show)

    def _show_choices(self) -> None:
        is_script = self.suffix == ".py"
        self._stack.setCurrentWidget(self.script if is_script else self.preview)
        for box in self.sections.values():
            box.setEnabled(not is_script)
        use = FORMATS[self.suffix].use
        if self.suffix == ".pdf" and self.preview.pages:
            use += f"\n{count(len(self.preview.pages), 'page')}."
        self._use.setText(use)
        self.ok.setEnabled(self._choices.isEnabled() and (is_script or bool(self._chosen())))
        self.status.setVisible(bool(self.status.text()))

    def _set_busy(self, busy: bool, message: str = "") -> None:
        self._choices.setEnabled(not busy)
        self._bar.setValue(0)
        self._bar.setVisible(busy)
        self.status.setText(message)
        self._show_choices()

    def _show_progress(self, share: float, _: str) -> None:
        self._bar.setValue(round(share * 100))

    def _failed(self, message: str) -> None:
        self._set_busy(False, message)

    def _start_drawing(self, report: Report) -> None:
        self._drawing = report, report.document.charts
        self._next_turn.start()

    def _draw_next(self) -> None:
        """One chart in each turn of the event loop, so that the window stays alive."""
        assert self._drawing is not None
        report, charts = self._drawing
        if charts:
            report.draw(charts.pop(0))
            self._next_turn.start()
        else:
            self._submit("export", report.write, self._written)

    def _written(self, path: Path) -> None:
        self.exported.emit(path)
        super().accept()
