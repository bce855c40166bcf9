"""Products with a design that never write out the indicators of a many-levelled category.

An indicator's product with a column is that column's sum over the level's rows, and a row's
product with a category's coefficients is the one coefficient of its level.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import Progress
from .design import Design, Indicator

# With fewer levels than this, writing the indicators out is quicker.
_TABULATE_FROM = 6


class Tally:
    """One category. `places` count as in a block, where the row of ones is 0."""

    def __init__(self, design: Design, marks: dict[int, Indicator]) -> None:
        self.places = np.array(list(marks)) + 1
        self.levels = np.array([mark.code for mark in marks.values()])
        codes = next(iter(marks.values())).codes
        self.codes = codes[design.table_rows(slice(None))].astype(np.int32)
        self.size = int(self.codes.max(initial=self.levels.max())) + 1

    def sums(self, span: slice, by_row: Floats, weights: Floats | None) -> Floats:
        """Each level's weighted sum of each column of `by_row`, which holds these rows."""
        from scipy.sparse import csc_array

        rows = len(by_row)
        entries = np.ones(rows) if weights is None else weights
        layout = (entries, self.codes[span], np.arange(rows + 1, dtype=np.int32))
        return np.asarray((csc_array(layout, shape=(self.size, rows)) @ by_row)[self.levels])

    def against(self, other: "Tally", weights: Floats | None) -> Floats:
        cells = np.bincount(self.codes * other.size + other.codes, weights, self.size * other.size)
        table = cells.reshape(self.size, other.size)
        return np.asarray(table[np.ix_(self.levels, other.levels)], dtype=np.float64)


class Tabulated:
    """A design as its `tallies` and its other columns, `numbers`, whose places are `dense`."""

    def __init__(self, design: Design) -> None:
        groups: dict[int, dict[int, Indicator]] = {}
        for place, column in enumerate(design.columns):
            if type(column) is Indicator:
                groups.setdefault(id(column.codes), {})[place] = column
        self.tallies = [
            Tally(design, marks)
            for marks in groups.values()
            if len(marks) >= _TABULATE_FROM and next(iter(marks.values())).codes.min() >= 0
        ]
        plain = np.ones(len(design.columns) + 1, dtype=bool)
        for tally in self.tallies:
            plain[tally.places] = False
        self.dense: Ints = np.flatnonzero(plain)
        self.numbers = design.only(self.dense[1:] - 1) if self.tallies else design

    def mapped(
        self, maps: Floats, progress: Progress, spans: Sequence[slice] | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        """For each stretch of rows, their predictor under each row of `maps`, a column for each."""
        lookups = [np.zeros((tally.size, len(maps))) for tally in self.tallies]
        for tally, lookup in zip(self.tallies, lookups, strict=True):
            lookup[tally.levels] = maps[:, tally.places].T
        dense = maps[:, self.dense].T
        for span, block in self.numbers.blocks(progress, spans or self.numbers.spans(len(maps))):
            values = block.T @ dense
            for tally, lookup in zip(self.tallies, lookups, strict=True):
                values += lookup[tally.codes[span]]
            yield span, values


def predictors(design: Design, parameters: Floats, progress: Progress) -> Floats:
    """The linear predictor for each row of `parameters`, whose first entry is the intercept."""
    result = np.empty((*parameters.shape[:-1], design.size))
    for span, values in Tabulated(design).mapped(np.atleast_2d(parameters), progress):
        result[..., span] = values.T
    return result
