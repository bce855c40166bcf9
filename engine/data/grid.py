"""What each kind of reader hands to the stages that all formats share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Thread
from typing import TypeVar

from ..core.progress import Progress
from .cells import Cells
from .findings import Findings
from .header import Header, Rows
from .numerals import Convention
from .options import MISSING_MARKERS, ReadOptions, Source

T = TypeVar("T")


@dataclass
class Job:
    """One reading. A reader keeps `source` and `head` up to date, for a preview that then fails."""

    source: Source
    options: ReadOptions  # as the user gave them
    progress: Progress
    most_rows: int | None = None  # a preview needs no more than these
    head: Rows = ()
    findings: Findings = field(default_factory=Findings)

    @property
    def markers(self) -> tuple[str, ...]:
        chosen = self.options.missing_markers
        return MISSING_MARKERS if chosen is None else chosen


@dataclass(frozen=True, eq=False)
class Grid:
    columns: Sequence[Cells]
    header: Header
    convention: Convention
    ragged: Mapping[int, int] = field(default_factory=dict)  # row -> its cells, where that differs
    # A file that declares its types has no stray rows, and may name its levels.
    declared: bool = False
    levels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # place -> code -> label
    # The places of the columns that a plain library call would give otherwise.
    reworked: Collection[int] = ()


def result_of(future: Future[T], progress: Progress) -> T:
    """Waits, but answers Stop and keeps the progress object's listener alive meanwhile."""
    while not wait([future], timeout=0.03).done:
        progress.update(0, "Reading")
    return future.result()


def stoppable(work: Callable[[], T], progress: Progress) -> T:
    """For a library call that cannot be interrupted: on Stop it is left to end by itself."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return result_of(future, progress)
