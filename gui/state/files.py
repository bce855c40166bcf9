"""Opening and saving."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.analysis.comparing import for_new_data
from engine.core.errors import StepforwardError
from engine.core.progress import Progress
from engine.core.settings import Settings
from engine.data.examples import Example, load_example
from engine.data.options import MISSING_MARKERS, ReadOptions
from engine.data.reading import FILE_TYPES, read_pasted, read_table
from engine.data.table import Table
from engine.project import SUFFIX, Project, open_project, save_project

from .comparing import Comparer
from .edits import NOTHING_CHOSEN
from .preferences import Preferences
from .results import Results
from .setup import Setup
from .survey import Survey, survey
from .worker import Job, Worker

# A file, or text that was pasted
Origin = Path | str


def kind_filter(name: str, suffixes: Iterable[str]) -> str:
    return f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


TABLE_KINDS = (
    kind_filter("Tables", (suffix for suffixes in FILE_TYPES.values() for suffix in suffixes)),
    *(kind_filter(name, suffixes) for name, suffixes in FILE_TYPES.items()),
    "All files (*)",
)


@dataclass(frozen=True)
class _Loaded:
    project: Project
    survey: Survey


class Files(QObject):
    changed = Signal()  # the name, the recent files, or whether there is anything to save
    saved = Signal(object)
    refused = Signal(str, object)  # with the origin, when other reading options might help

    def __init__(
        self,
        worker: Worker,
        preferences: Preferences,
        setup: Setup,
        results: Results,
        comparer: Comparer,
    ) -> None:
        super().__init__(setup.parent())
        self._worker, self._preferences = worker, preferences
        self._setup, self._results, self._comparer = setup, results, comparer
        self._loading: Job | None = None
        self._opened = 0
        self._clean: tuple[object, ...] | None = self.fingerprint
        self.path: Path | None = None  # of the project
        self.origin: Origin | None = None
        self.options = ReadOptions()  # those that the user set
        setup.edited.connect(self.changed)
        results.changed.connect(self.changed)

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """Differs whenever a save would write something else."""
        results = self._results
        runs = [
            (e.number, e.run.settings, e.run.ending, bool(e.run.fit), bool(e.run.assessment))
            for e in results.entries
        ]
        shown = [entry and entry.number for entry in (results.current, *results.side_by_side)]
        return self._opened, self._setup.settings, runs, shown

    @property
    def unsaved(self) -> bool:
        return self._setup.table is not None and self.fingerprint != self._clean

    def project(self) -> Project:
        table, results = self._setup.table, self._results
        assert table is not None
        place = results.entries.index
        return Project(
            table,
            self._setup.settings,
            tuple(entry.run for entry in results.entries),
            None if results.current is None else place(results.current),
            tuple(map(place, results.side_by_side)),
        )

    def open(self, origin: Origin, options: ReadOptions | None = None) -> None:
        """A table that is read again with other `options` keeps its settings if they still fit."""
        if isinstance(origin, Path) and origin.suffix.lower() == SUFFIX:
            self._load(partial(open_project, origin), partial(self._opened_project, origin))
            return
        again = options is not None and origin == self.origin
        settings, ticks = self._setup.explicit, self._setup.settings.candidates

        def read(progress: Progress) -> Project:
            table = read_origin(origin, options, progress)
            if again and settings.target:
                with suppress(StepforwardError):
                    return _fresh(table, replace(for_new_data(table, settings), candidates=ticks))
            return _fresh(table, NOTHING_CHOSEN)

        self._load(read, partial(self._opened_table, origin, options or ReadOptions()), origin)

    def open_example(self, example: Example) -> None:
        self._load(lambda _: _fresh(load_example(example), example.settings), lambda: None)

    def recover(self, draft: Path, then: Callable[[], None]) -> None:
        def recovered() -> None:
            self._clean = None
            then()

        self._load(partial(open_project, draft), recovered)

    @property
    def markers(self) -> ReadOptions:
        """For any other file that meets this model: what meant missing here means it there."""
        source = self._setup.table.source if self._setup.table else None
        markers = source.options.missing_markers if source else None
        return ReadOptions(missing_markers=None if markers == MISSING_MARKERS else markers)

    def run_on_new_data(self, path: Path) -> None:
        """Rerun the present settings on another file, and compare with the run on show."""
        results, settings, before = self._results, self._setup.explicit, self._results.current
        options = self.markers
        if isinstance(self.origin, Path) and self.origin.suffix.lower() == path.suffix.lower():
            # The sheet is not carried over, since its name is often the month's.
            options = replace(self.options, sheet=None, missing_markers=options.missing_markers)

        def read(progress: Progress) -> Project:
            table = read_table(path, options, progress)
            # Runs are told apart by the name of their data, and next month's file may share it.
            runs = () if before is None else (before.run,)
            if runs and runs[0].data_name == table.name:
                runs = (replace(runs[0], data_name=f"{table.name} (earlier)"),)
            return Project(table, for_new_data(table, settings), runs, None, ())

        def compare() -> None:
            if before is not None:
                self._comparer.put_side_by_side(results.entries)
                self._comparer.wanted.emit()

        def rerun() -> None:
            self._opened_table(path, options)
            results.start(self._setup.settings, compare)

        self._load(read, rerun)

    def close(self) -> None:
        self._cancel_loading()
        self.path = self.origin = None
        self._results.reset()
        self._setup.open(None, None)
        self.changed.emit()

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        project, fingerprint, opened = self.project(), self.fingerprint, self._opened

        def done(_: object) -> None:
            if opened == self._opened:
                self.path, self._clean = path, fingerprint
            self._remember("project", path)
            self.saved.emit(path)
            self.changed.emit()
            if then is not None:
                then()

        self._worker.submit(partial(save_project, project, path), done, label="Saving", writes=True)

    def _load(
        self,
        read: Callable[[Progress], Project],
        then: Callable[[], None],
        origin: Origin | None = None,
    ) -> None:
        """What is open stays as it is until the new table has been read in full."""

        def work(progress: Progress) -> _Loaded:
            project = read(progress.part(0, 0.9))
            progress.update(0.9, "Looking at the columns")
            if project.current is not None:
                _ = project.runs[project.current].ranking
            return _Loaded(project, survey(project.table, project.settings, None, progress.quiet()))

        def done(loaded: _Loaded) -> None:
            project, results = loaded.project, self._results
            source = project.table.source
            self._opened += 1
            self.path = None
            self.origin = Path(source.path) if source and source.path else None
            results.reset(project.runs, project.current)
            self._setup.open(project.table, loaded.survey)
            self.options = replace(self.markers, sheet=source.options.sheet if source else None)
            self._comparer.put_side_by_side([results.entries[place] for place in project.compared])
            self._clean = self.fingerprint
            then()
            self.changed.emit()

        self._cancel_loading()
        self._loading = self._worker.submit(
            work, done, lambda message: self.refused.emit(message, origin), label="Opening"
        )

    def _cancel_loading(self) -> None:
        if self._loading is not None:
            self._loading.cancel()
        self._loading = None

    def _opened_project(self, path: Path) -> None:
        self.path = path
        self._remember("open", path)

    def _opened_table(self, origin: Origin, options: ReadOptions) -> None:
        self.origin, self.options = origin, options
        if isinstance(origin, Path):
            self._remember("open", origin)

    def _remember(self, purpose: str, path: Path) -> None:
        self._preferences.remember_folder(purpose, path)
        self._preferences.remember_recent(path)


def read_origin(origin: Origin, options: ReadOptions | None, progress: Progress) -> Table:
    if isinstance(origin, Path):
        return read_table(origin, options, progress)
    return read_pasted(origin, options, progress)


def _fresh(table: Table, settings: Settings) -> Project:
    return Project(table, settings, (), None, ())
