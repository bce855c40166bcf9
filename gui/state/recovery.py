"""Keeps a copy of unsaved work, for the next launch to offer after a crash."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine.core.progress import Progress
from engine.project import SUFFIX, save_project

from .files import Files
from .preferences import home
from .setup import Setup
from .worker import Job, Worker

_PAUSE_MS = 2000
# A draft holds the whole table, so a large one is written less often.
_CELLS_PER_MS = 2000


class Recovery(QObject):
    """A draft is locked for as long as its window lives, so an unlocked one was left by a crash."""

    changed = Signal()

    def __init__(self, worker: Worker, setup: Setup, files: Files) -> None:
        super().__init__(setup.parent())
        self._worker, self._setup, self._files = worker, setup, files
        self._folder = home() / "recovery"
        self._draft = self._folder / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock(self._draft)
        self._written: tuple[object, ...] | None = None
        self._adopted: Path | None = None
        self._warned = False
        self._job: Job | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        drafts = filter(_abandoned, self._folder.glob(f"*{SUFFIX}"))
        self.left = {draft: draft.stat().st_mtime for draft in drafts}
        files.changed.connect(self._follow)
        worker.busy_changed.connect(self._make_way)

    def restore(self, draft: Path) -> None:
        def restored() -> None:
            # The old draft stays until this window has a copy of its own.
            self._adopted = draft
            self._forget(draft)
            self.write()

        self._files.recover(draft, restored)

    def discard(self, draft: Path) -> None:
        _remove(draft)
        self._forget(draft)

    @property
    def behind(self) -> bool:
        return self._files.unsaved and self._files.fingerprint != self._written

    def write(self) -> None:
        if not self.behind or self._job is not None:
            return
        project, fingerprint = self._files.project(), self._files.fingerprint

        def work(progress: Progress) -> None:
            with suppress(OSError):  # the save itself then says what is wrong
                self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)
            save_project(project, self._draft, progress)

        def done(_: object) -> None:
            self._job, self._written = None, fingerprint
            self._drop_adopted()
            self._follow()

        def failed(message: str) -> None:
            self._job, self._written = None, fingerprint
            if not self._warned:
                self._warned = True
                self._worker.refused.emit(f"Your work could not be copied for recovery. {message}")

        def stopped() -> None:
            self._job = None
            self._follow()

        self._job = self._worker.submit(work, done, failed, stopped=stopped, patient=True)

    def close(self) -> None:
        """For an orderly exit, once the worker has ended."""
        self._timer.stop()
        _remove(self._draft)
        self._drop_adopted()
        self._lock.unlock()

    def _follow(self) -> None:
        table = self._setup.table
        if table is not None and self._files.unsaved:
            if not self._timer.isActive():
                self._timer.start(_PAUSE_MS + table.frame.size // _CELLS_PER_MS)
        elif self._written is not None or self._adopted is not None:
            self._written = None
            _remove(self._draft)
            self._drop_adopted()

    def _make_way(self) -> None:
        if self._job is not None and any(job.patient for job in self._worker.shown):
            self._job.stop.set()

    def _drop_adopted(self) -> None:
        if self._adopted is not None:
            _remove(self._adopted)
            self._adopted = None

    def _forget(self, draft: Path) -> None:
        self.left.pop(draft, None)
        self.changed.emit()


def _lock(draft: Path) -> QLockFile:
    lock = QLockFile(str(draft.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is
    return lock


def _abandoned(draft: Path) -> bool:
    lock = _lock(draft)
    free = lock.tryLock(0)
    lock.unlock()
    return free


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
