"""What can enter a model."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Term:
    """`name` is a unique label and is never parsed. `parents` are positions among the terms."""

    name: str
    kind: Literal["number", "category", "level", "interaction", "square"]
    columns: tuple[str, ...]
    level: str | None = None
    parents: tuple[int, ...] = ()
