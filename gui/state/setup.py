"""The open table and its settings, with undo."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engine.core.notes import Note
from engine.core.progress import Progress
from engine.core.settings import Settings
from engine.core.steps import Derive
from engine.data.columns import Kind
from engine.data.profile import Profile, profile
from engine.data.table import Table
from engine.prepare.screen import leaks
from engine.prepare.target import two_values

from . import edits
from .survey import Columns, Survey, survey
from .worker import Job, Worker

_UNDO_DEPTH = 200


class Setup(QObject):
    opened = Signal()  # another table, or none
    changed = Signal()  # the settings, or what is known about them
    edited = Signal()  # the settings, by the user
    profiled = Signal()

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._undo: deque[Settings] = deque(maxlen=_UNDO_DEPTH)
        self._redo: list[Settings] = []
        self._looking: Job | None = None
        self._choosing: Job | None = None
        self._unprofiled: list[str] = []
        self._requested: set[str] = set()
        self.table: Table | None = None
        self.survey: Survey | None = None  # lags behind the settings while the worker looks
        self.settings = edits.NOTHING_CHOSEN
        self.leaks: tuple[Note, ...] = ()
        self.names: list[str] = []
        self.ticked: frozenset[str] = frozenset()

    def open(self, table: Table | None, found: Survey | None) -> None:
        for job in (self._looking, self._choosing):
            if job is not None:
                job.cancel()
        self._looking = self._choosing = None
        self._undo.clear()
        self._redo.clear()
        self.table = table
        self.settings = found.settings if found else edits.NOTHING_CHOSEN
        self._take(found)
        self.opened.emit()
        self.changed.emit()

    @property
    def columns(self) -> Columns | None:
        return self.survey.columns if self.survey else None

    @property
    def settled(self) -> bool:
        """Whether the survey is of the present settings."""
        return self.survey is not None and self.survey.settings == self.settings

    @property
    def explicit(self) -> Settings:
        """The settings with the ticks spelt out, so that they mean the same for another table."""
        return replace(self.settings, candidates=tuple(n for n in self.names if n in self.ticked))

    def kind(self, name: str) -> Kind:
        """The column's kind as the analysis will take it."""
        assert self.columns is not None
        if name in self.settings.categorical:
            return "category"
        return "number" if name in self.settings.numeric else self.columns.kinds[name]

    def profile(self, name: str) -> Profile | None:
        """None until the worker has been through the column; `profiled` then says so."""
        assert self.columns is not None
        if name not in self._requested:
            self._requested.add(name)
            if not self._unprofiled:
                QTimer.singleShot(0, self, self._profile)
            self._unprofiled.append(name)
        return self.columns.profiles.get(name)

    # Edits

    def edit(self, settings: Settings) -> None:
        """Steps by hand belong to one path, so they go when anything else changes."""
        if settings != self.settings:
            self.adopt(edits.unsteered(settings))

    def change(self, **fields: Any) -> None:
        self.edit(edits.with_usable_criterion(replace(self.settings, **fields)))

    def adopt(self, settings: Settings) -> None:
        """Take these settings exactly as they are."""
        if settings != self.settings and self.table is not None:
            self._undo.append(self.settings)
            self._redo.clear()
            self._move_to(settings)

    def tick(self, names: Iterable[str], on: bool) -> None:
        chosen = set(names) - {self.settings.target}
        ticked = self.ticked | chosen if on else self.ticked - chosen
        if ticked != self.ticked:
            force = self.settings.force if on else edits.without(self.settings.force, chosen)
            self.change(candidates=tuple(n for n in self.names if n in ticked), force=force)

    def force(self, name: str, on: bool) -> None:
        self.change(force=edits.without(self.settings.force, [name]) + ((name,) if on else ()))

    def give_role(self, role: str, name: str | None) -> None:
        """A column that holds the weights or marks the folds is no candidate."""
        ticked = self.settings.candidates
        if ticked is not None and name is not None and role != "fold_time":
            ticked = edits.without(ticked, [name])
        self.change(candidates=ticked, **{role: name})

    def choose_target(self, name: str) -> None:
        """Whether the column has two values decides the model, and only the worker may look."""
        if self.columns is None or name not in self.names:
            return  # a list may still show an added column that has just been removed
        series = self.columns.frame[name]

        def choose(values: tuple[str, str] | None) -> None:
            self._choosing = None
            # `names` lags behind the settings, so it cannot tell whether the column is still there.
            added = (step.name for step in self.settings.steps if isinstance(step, Derive))
            there = self.table is not None and (name in self.table.frame or name in added)
            if name != self.settings.target and there:
                old = (
                    self.profile(self.settings.target)
                    if self.settings.target in self.names
                    else None
                )
                suits = old is not None and old.omission is None
                self.edit(edits.with_target(self.settings, name, values is not None, suits))

        if self._choosing is not None:
            self._choosing.cancel()
        self._choosing = self._worker.submit(lambda _: two_values(series), choose)

    def once_chosen(self, then: Callable[[], None]) -> None:
        """Call `then` as soon as a target that was just picked is part of the settings."""
        if self._choosing is None:
            then()
        else:
            self._worker.submit(lambda _: None, lambda _: then())

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self.settings)
            self._move_to(self._undo.pop())

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self.settings)
            self._move_to(self._redo.pop())

    # Keeping the survey up to date

    def _move_to(self, settings: Settings) -> None:
        table, last = self.table, self.survey
        assert table is not None
        self.settings = settings
        self._count_ticks()
        if self._looking is not None:
            self._looking.cancel()
        self._looking = self._worker.submit(
            lambda progress: survey(table, settings, last, progress), self._surveyed
        )
        self.edited.emit()
        self.changed.emit()

    def _surveyed(self, found: Survey) -> None:
        last = self.survey
        if found.columns.problem and last is not None and not last.columns.problem:
            # A step that cannot be carried out is refused, since settings may name its column.
            while self._undo and self._undo.pop() != last.settings:
                pass
            self._move_to(last.settings)
            self._worker.refused.emit(found.columns.problem)
        else:
            self._take(found)
            self.changed.emit()

    def _take(self, found: Survey | None) -> None:
        if found is None or found.columns is not self.columns:
            self.names = list(found.columns.kinds) if found else []
            self._requested.clear()
            self._unprofiled.clear()
            self.leaks = ()
        self.survey = found
        self._count_ticks()
        if found is not None and (plan := found.plan) is not None:
            self._looking = self._worker.submit(lambda p: leaks(plan, p), self._screened)
        else:
            self.leaks = ()

    def _screened(self, notes: tuple[Note, ...]) -> None:
        if notes != self.leaks:
            self.leaks = notes
            self.changed.emit()

    def _count_ticks(self) -> None:
        names = self.settings.candidates
        if names is None:
            names = self.survey.suggested if self.survey else ()
        self.ticked = frozenset((*names, *self.settings.force)) - {self.settings.target}

    def _profile(self) -> None:
        columns, names = self.columns, self._unprofiled
        if columns is None or not names:
            return
        # One column a job, so that nothing the user asks for waits behind a page of them.
        name = names[-1]

        def work(_: Progress) -> Profile:
            return profile(columns.frame[name])

        def done(found: Profile) -> None:
            columns.profiles[name] = found
            if columns is self.columns and name in names:
                names.remove(name)
                self.profiled.emit()
                self._profile()

        self._worker.submit(work, done)
