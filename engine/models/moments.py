"""One pass over the rows gives every cross-product of a design. Those of row blocks add up."""

from itertools import combinations

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import Progress
from ..prepare.design import Design, Indicator

# With fewer levels than this, writing the indicators out is quicker than tabulating them.
_TABULATE_FROM = 6


def centre_of_target(design: Design) -> float:
    return float(design.y[:: design.size // 512 + 1].mean())


def cross_products(design: Design, y_centre: float, progress: Progress) -> Floats:
    """The weighted cross-products of a column of ones, the design's columns and y − `y_centre`."""
    width = len(design.columns)
    categories = _categories(design)
    plain = np.ones(width, dtype=bool)
    for members in categories:
        plain[members] = False
    numbers = design.only(np.flatnonzero(plain))
    dense = np.concatenate([[0], np.flatnonzero(plain) + 1, [width + 1]])
    tables = [_Table(design, members, len(dense)) for members in categories]

    spans = numbers.spans()
    buffer, sums = np.empty((len(dense), spans[0].stop)), np.zeros((len(dense), len(dense)))
    for span in spans:
        progress.update(span.start / design.size, "Reading the rows")
        block = buffer[:, : span.stop - span.start]
        block[0] = 1.0
        numbers.write(span, block[1:-1])
        np.subtract(design.y[span], y_centre, out=block[-1])
        weights = None if design.weights is None else design.weights[span]
        if tables:
            by_row = np.ascontiguousarray(block.T)
            for table in tables:
                table.add(span, by_row, weights)
        if weights is not None:
            block *= np.sqrt(weights)
        sums += block @ block.T
    if not tables:
        return sums

    products = np.zeros((width + 2, width + 2))
    products[np.ix_(dense, dense)] = sums
    for table in tables:
        products[np.ix_(table.places, dense)] = table.sums[table.levels]
        products[np.ix_(dense, table.places)] = table.sums[table.levels].T
        products[table.places, table.places] = table.sums[table.levels, 0]
    for first, second in combinations(tables, 2):
        progress.check()
        cells = first.against(second, design.weights)
        products[np.ix_(first.places, second.places)] = cells
        products[np.ix_(second.places, first.places)] = cells.T
    return products


def _categories(design: Design) -> list[Ints]:
    """Groups of columns that mark the levels of one category."""
    groups: dict[int, list[int]] = {}
    for place, column in enumerate(design.columns):
        if isinstance(column, Indicator):
            groups.setdefault(id(column.codes), []).append(place)
    return [np.array(places) for places in groups.values() if len(places) >= _TABULATE_FROM]


class _Table:
    """An indicator's product with a column is that column's sum over the level's rows."""

    def __init__(self, design: Design, members: Ints, columns: int) -> None:
        marks = [c for i in members if isinstance(c := design.columns[i], Indicator)]
        self.places = members + 1
        self.levels = np.array([mark.code for mark in marks])
        self.codes = marks[0].codes[design.table_rows(slice(None))].astype(np.int32)
        self.size = int(max(self.codes.max(), self.levels.max())) + 1
        self.sums = np.zeros((self.size, columns))

    def add(self, span: slice, by_row: Floats, weights: Floats | None) -> None:
        from scipy.sparse import csc_array

        rows = len(by_row)
        entries = np.ones(rows) if weights is None else weights
        layout = (entries, self.codes[span], np.arange(rows + 1, dtype=np.int32))
        self.sums += csc_array(layout, shape=(self.size, rows)) @ by_row

    def against(self, other: "_Table", weights: Floats | None) -> Floats:
        cells = np.bincount(self.codes * other.size + other.codes, weights, self.size * other.size)
        table = cells.reshape(self.size, other.size)
        return np.asarray(table[np.ix_(self.levels, other.levels)], dtype=np.float64)
