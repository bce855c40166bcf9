"""Any column seen as numbers or as levels."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.arrays import Floats
from ..core.errors import StepforwardError

Kind = Literal["number", "category", "date"]
Codes = NDArray[np.signedinteger[Any]]


def kind_of(series: pd.Series) -> Kind:
    kind = series.dtype.kind
    return "number" if kind in "fiu" else "date" if kind == "M" else "category"


def label_of(value: object) -> str:
    """A value as people would write it: 4 and not 4.0, a date without its midnight."""
    if isinstance(value, float | np.floating):
        return str(int(value)) if abs(float(value)) < 1e16 and value == int(value) else str(value)
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def levels_of(series: pd.Series) -> tuple[Codes, tuple[str, ...]]:
    """Each row's place among the levels that occur, or -1 for a gap, and the levels in order."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, values = series.array.codes, series.dtype.categories
        present = np.zeros(len(values) + 1, dtype=bool)
        present[codes] = True
        places = np.flatnonzero(present[:-1])
    else:
        codes, values = pd.factorize(series)
        finite = np.isfinite(values) if series.dtype.kind == "f" else np.ones(len(values))
        places = np.flatnonzero(finite)
    order = places[values[places].argsort()]
    labels = tuple(map(label_of, values[order].tolist()))
    if not np.array_equal(order, np.arange(len(values))):
        # The spare last entry sends a gap's -1 to -1.
        renumbered = np.full(len(values) + 1, -1, dtype=codes.dtype)
        renumbered[order] = np.arange(len(order))
        codes = renumbered[codes]
    return codes, labels


def numbers_of(series: pd.Series) -> Floats:
    """The column as floats, without a copy where it already is."""
    if kind_of(series) == "number":
        return series.to_numpy(dtype=np.float64)
    codes, labels = levels_of(series)
    values = np.full(len(labels) + 1, np.nan)
    for place, label in enumerate(labels):
        try:
            values[place] = float(label)
        except ValueError:
            row = int(np.argmax(codes == place)) + 1
            raise StepforwardError(
                f'"{series.name}" holds "{label}" in row {row:,}, which is not a number. '
                "Treat the column as a category, or declare that value missing."
            ) from None
    return np.asarray(values[codes])
