"""What was assumed, dropped or is doubtful, as data that every view shows alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from .settings import Model, Names, Settings
from .steps import MissingCode, Step


@dataclass(frozen=True)
class Remedy:
    """A change of settings that one click applies."""

    label: str
    steps: tuple[Step, ...] = ()
    target: str | None = None
    model: Model | None = None
    untick: Names = ()
    categorical: Names = ()
    curved: Names = ()
    force: Names = ()

    def apply(self, settings: Settings) -> Settings:
        """Steps by hand and a chosen final iteration belong to the old path, so they go."""
        candidates = settings.candidates
        if candidates is not None:
            candidates = tuple(name for name in candidates if name not in self.untick)
        if self.model is not None:
            method = "forward" if settings.method == "best" else settings.method
            settings = replace(settings, model=self.model, criterion=None, method=method)
        return replace(
            settings,
            target=self.target or settings.target,
            candidates=candidates,
            force=(*(name for name in settings.force if name not in self.untick), *self.force),
            steps=settings.steps + tuple(s for s in self.steps if s not in settings.steps),
            categorical=settings.categorical + self.categorical,
            curved=settings.curved + self.curved,
            moves=(),
            pause=False,
            final_iteration=None,
        )


@dataclass(frozen=True)
class Note:
    """A caution casts doubt on the result; any other note only says what was done."""

    code: str
    text: str
    columns: Names = ()
    caution: bool = False
    remedies: tuple[Remedy, ...] = ()


def still_open(notes: Iterable[Note], steps: Sequence[Step]) -> list[Note]:
    """The notes whose remedy these steps have not already carried out."""

    def done(step: Step) -> bool:
        everywhere = isinstance(step, MissingCode) and MissingCode(step.code) in steps
        return everywhere or step in steps

    return [n for n in notes if not any(r.steps and all(map(done, r.steps)) for r in n.remedies)]
