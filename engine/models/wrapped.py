"""The base of scorers that add an error on unseen rows to another scorer."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from ..core.arrays import Floats, Ints
from .scorer import Scorer

S = TypeVar("S", bound=Scorer)


@dataclass(frozen=True, eq=False)
class Wrapped(Generic[S]):
    inner: S

    @property
    def terms(self) -> tuple[int, ...]:
        return self.inner.terms

    @property
    def size(self) -> int:
        return self.inner.size

    @property
    def deviance(self) -> float:
        return self.inner.deviance

    @property
    def perfect(self) -> bool:
        return self.inner.perfect

    def parameters(self) -> tuple[Ints, Floats]:
        return self.inner.parameters()

    def twins(self, term: int) -> list[int]:
        return self.inner.twins(term)
