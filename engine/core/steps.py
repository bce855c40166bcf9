"""The preparation that a user picks from menus, as data. `prepare/steps.py` carries it out."""

from dataclasses import dataclass
from typing import Literal

Function = Literal["log", "sqrt", "square", "days", "year", "month", "weekday"]


@dataclass(frozen=True)
class KeepLevels:
    """Keep the rows whose value is one of `levels`."""

    column: str
    levels: tuple[str, ...]
    kind: Literal["keep_levels"] = "keep_levels"


@dataclass(frozen=True)
class KeepRange:
    """Keep the rows from `low` to `high`, both included. Dates are given as ISO text."""

    column: str
    low: float | str | None = None
    high: float | str | None = None
    kind: Literal["keep_range"] = "keep_range"


@dataclass(frozen=True)
class DropRows:
    """Leave out these rows, counted from 1 as the data table shows them."""

    rows: tuple[int, ...]
    kind: Literal["drop_rows"] = "drop_rows"


@dataclass(frozen=True)
class MissingCode:
    """Treat `code` as missing in `columns`, or in every column when none is named."""

    code: str
    columns: tuple[str, ...] = ()
    kind: Literal["missing_code"] = "missing_code"


@dataclass(frozen=True)
class MergeLevels:
    """Rewrite each of `levels` as `into`."""

    column: str
    levels: tuple[str, ...]
    into: str
    kind: Literal["merge_levels"] = "merge_levels"


@dataclass(frozen=True)
class Derive:
    """Add a column made from another. Elapsed days are counted from `origin`."""

    column: str
    function: Function
    origin: str = "1970-01-01"
    kind: Literal["derive"] = "derive"

    @property
    def name(self) -> str:
        return f"{self.function}({self.column})"


Step = KeepLevels | KeepRange | DropRows | MissingCode | MergeLevels | Derive
