"""The commands that may need to ask the user something first."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QApplication, QWidget

from engine.data.examples import Example
from engine.project import SUFFIX

from ..state.application import State
from ..state.files import TABLE_KINDS, Origin, kind_filter
from ..table.importing import ImportDialog
from ..widgets.basics import Slot, label
from ..widgets.dialogs import Dialog, ask_for_file

_PROJECT_KIND = kind_filter("Stepforward projects", [SUFFIX])


def origin_in(content: QMimeData) -> Origin | None:
    """The file or the table that was dropped or pasted."""
    if content.hasUrls():
        return next((Path(u.toLocalFile()) for u in content.urls() if u.isLocalFile()), None)
    return content.text() if "\n" in content.text().strip() else None


class Commands(QObject):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        state.export_wanted.connect(self.export)
        state.import_wanted.connect(self.import_with_options)

    def unless_unsaved(self, then: Slot) -> None:
        """Do something that replaces the open table, once any changes are saved or given up."""
        state = self._state
        if not state.files.unsaved or state.setup.table is None:
            then()
            return
        name = state.files.path.name if state.files.path else state.setup.table.name
        text = f'Your settings and results for "{name}" will be lost unless you save the project.'
        dialog = Dialog(self._window, "Save your work?", label(text, wrap=True), confirm="Save")

        def discard() -> None:
            dialog.reject()
            then()

        dialog.add_button("Don't save", discard)
        dialog.accepted.connect(lambda: self.save(then))
        dialog.open()

    def open(self, origin: Origin) -> None:
        self.unless_unsaved(partial(self._state.files.open, origin))

    def open_example(self, example: Example) -> None:
        self.unless_unsaved(partial(self._state.files.open_example, example))

    def recover(self, draft: Path) -> None:
        self.unless_unsaved(partial(self._state.recovery.restore, draft))

    def close_table(self) -> None:
        self.unless_unsaved(self._state.files.close)

    def choose_file(self) -> None:
        everything = f"{TABLE_KINDS[0].removesuffix(')')} *{SUFFIX})"
        self._ask("Open", (everything, _PROJECT_KIND, *TABLE_KINDS[1:]), self.open)

    def choose_import(self) -> None:
        self._ask("Import with options", TABLE_KINDS, self.import_with_options)

    def choose_new_data(self) -> None:
        def chosen(path: Path) -> None:
            self.unless_unsaved(partial(self._state.files.run_on_new_data, path))

        self._ask("Run on new data", TABLE_KINDS, chosen)

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content is not None and (origin := origin_in(content)) is not None:
            self.open(origin)
        else:
            self._state.files.refused.emit(
                "The clipboard holds no table. Copy some rows, with their header, then paste.", None
            )

    def import_with_options(self, origin: Origin) -> None:
        state = self._state
        dialog = ImportDialog(self._window, state, origin)

        def read() -> None:
            load = partial(state.files.open, origin, dialog.options)
            # Reading the same file again keeps the settings, so only runs could be lost.
            if origin == state.files.origin and not state.results.entries:
                load()
            else:
                self.unless_unsaved(load)

        dialog.accepted.connect(read)
        dialog.open()

    def save(self, then: Slot | None = None) -> None:
        files = self._state.files
        if files.path is None:
            self.save_as(then)
        else:
            files.save(files.path, then)

    def save_as(self, then: Slot | None = None) -> None:
        state = self._state
        if state.setup.table is None:
            return

        def ask(start: Path) -> None:
            ask_for_file(self._window, "Save project", start, [_PROJECT_KIND], chosen, saving=True)

        def chosen(path: Path) -> None:
            # Only this ending opens as a project, and it keeps a data file from being replaced.
            if path.suffix.lower() != SUFFIX:
                path = path.with_name(path.name + SUFFIX)
                if path.exists():  # the dialog has not asked about replacing this one
                    ask(path)
                    return
            state.files.save(path, then)

        name = Path(state.setup.table.name).stem + SUFFIX
        ask(state.files.path or state.preferences.folder("project") / name)

    def export(self) -> None:
        self._state.finisher.once_finished(self._open_export)

    def _open_export(self) -> None:
        from ..export.dialog import ExportDialog  # it brings the report writers, which are slow

        state = self._state
        table, run = state.setup.table, state.results.done
        if table is None or run is None:
            return
        compared = state.results.current in state.results.side_by_side
        comparison = state.comparer.comparison if compared else None
        folder = state.preferences.folder("export")
        dialog = ExportDialog(self._window, state.worker, table, run, comparison, folder)
        if (last := state.preferences.get("format")) in dialog.formats:
            dialog.formats[last].setChecked(True)
        dialog.exported.connect(self._exported)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _exported(self, path: Path) -> None:
        self._state.preferences.remember_folder("export", path)
        self._state.preferences.put("format", path.suffix.lower())
        self._state.exported.emit(path)

    def _ask(self, title: str, kinds: tuple[str, ...], chosen: Callable[[Path], object]) -> None:
        ask_for_file(self._window, title, self._state.preferences.folder("open"), kinds, chosen)
