"""A table as the rest of the engine sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from ..core.notes import Note
from .options import Source


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has unique text names and a range index, and is never changed.

    Each column is a NumPy number (NaN for a gap), a `category` whose levels are text, `str` or
    `datetime64`. A table made from a caller's DataFrame may also hold infinite values.
    """

    frame: pd.DataFrame
    name: str = "data"
    notes: tuple[Note, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    source: Source | None = None  # None for a DataFrame or an example
