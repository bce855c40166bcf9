"""The one object through which a long job reports and is stopped."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event

from .errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """`listener` gets the share done (0 to 1) and what is being done, on the job's own thread.

    `meanwhile` is called at every check, so that a worker can fit in more urgent jobs.
    """

    listener: Callable[[float, str], None] | None = None
    stop: Event = field(default_factory=Event)
    meanwhile: Callable[[], None] | None = None
    low: float = 0.0
    high: float = 1.0

    def check(self) -> None:
        """Raise `Cancelled` if the job should end."""
        if self.meanwhile is not None:
            self.meanwhile()
        if self.stop.is_set():
            raise Cancelled

    def update(self, share: float, text: str) -> None:
        self.check()
        if self.listener is not None:
            self.listener(self._place(share), text)

    def part(self, low: float, high: float) -> "Progress":
        """The progress of a stage that fills this stretch of the whole."""
        return replace(self, low=self._place(low), high=self._place(high))

    def quiet(self) -> "Progress":
        """For inner work that can be stopped but has nothing to tell."""
        return replace(self, listener=None)

    def _place(self, share: float) -> float:
        return self.low + (self.high - self.low) * share


SILENT = Progress()
