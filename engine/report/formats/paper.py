"""The sheet that a report is printed on, in pixels of 1/96 inch."""

from dataclasses import dataclass

from ..plot import PAGE_WIDTH

WHOLE_TABLE = 14  # a table of up to this many rows is never split between pages


@dataclass(frozen=True)
class Paper:
    width: int
    height: int
    top: int = 64
    bottom: int = 76

    @property
    def side(self) -> float:
        return (self.width - PAGE_WIDTH) / 2


A4 = Paper(794, 1123)
LETTER = Paper(816, 1056)
