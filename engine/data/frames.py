"""Brings any DataFrame to the few column types that a `Table` holds."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..core.text import unique_names
from .columns import label_of
from .table import Table

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime64", "datetime", "date"}


def as_table(frame: pd.DataFrame, name: str = "data") -> Table:
    """Columns of NumPy numbers are neither copied nor read."""
    names = unique_names(map(_name, frame.columns))
    frame = frame.reset_index(drop=True).set_axis(names, axis=1)
    for place, dtype in enumerate(frame.dtypes):
        if not _is_native(dtype):
            frame[names[place]] = _native(frame[names[place]])
    return Table(frame, name)


def _name(column: object) -> str:
    return " ".join(map(label_of, column)) if isinstance(column, tuple) else label_of(column)


def _is_native(dtype: Any) -> bool:
    if isinstance(dtype, np.dtype):
        return dtype.kind in "iuM" or dtype == np.float64
    if isinstance(dtype, pd.CategoricalDtype):
        return bool(dtype.categories.dtype == "str")
    return bool(dtype == "str")


def _native(series: pd.Series) -> pd.Series:
    if not isinstance(series.dtype, pd.CategoricalDtype):
        content = infer_dtype(series)
        if content in _NUMBERS:
            return pd.Series(series.to_numpy(dtype=np.float64, na_value=np.nan))
        if content in ("timedelta64", "timedelta"):
            return pd.to_timedelta(series).dt.total_seconds().astype(np.float64)
        if content in _DATES:
            # The clock on the wall, which is what a weekday or a month refers to.
            dates = pd.to_datetime(series, utc=series.dtype == object).dt.tz_localize(None)
            return dates.astype("datetime64[us]")
        if content == "string":
            return series.astype("str")
    try:
        codes, values = pd.factorize(series)
    except TypeError:  # lists and the like
        codes, values = pd.factorize(series.map(str, na_action="ignore"))
    labels = pd.array([label_of(value) for value in values], dtype="str")
    return pd.Series(labels.take(codes, allow_fill=True), dtype="category")
