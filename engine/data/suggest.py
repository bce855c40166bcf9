"""Why a column is not worth offering as a candidate."""

import re

import numpy as np
import pandas as pd

from .columns import kind_of, levels_of, numbers_of

_SAMPLE = 24
_LEVEL_SAMPLE = 1024  # enough to see that a few hundred levels repeat
_ALMOST_EMPTY = 0.9
# Fewer rows than this can count up, or all differ, for honest reasons.
_ENOUGH_ROWS = 20
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key|serial|caseid|rowid)$|^id[\W_])|[a-z](ID|Id)$|^[A-Z]ID$"
)
_COUNTER_NAME = re.compile(
    r"(?i)(#|n[or]\.?|obs\.?|observation|rows?|row[\W_]?(names?|number)|index|case|order|number"
    r"|unnamed: \d+|column \d+)"
)


def omission(series: pd.Series) -> str | None:
    """A reason such as "an identifier", or None for a column that starts ticked.

    An evenly spread sample clears ordinary columns, so only doubtful ones are read in full.
    """
    kind = kind_of(series)
    if kind == "date":
        return "a date"
    if kind == "number":
        return _of_numbers(series, max(len(series) // _SAMPLE, 1))
    return _of_levels(series, max(len(series) // _LEVEL_SAMPLE, 1))


def _of_numbers(series: pd.Series, step: int) -> str | None:
    name = str(series.name)
    sample = np.asarray(series.values)[::step].tolist()
    seen = [value for value in sample if value - value == 0]
    named = _ID_NAME.search(name)
    if 2 * len(seen) > len(sample) and not named:
        strides = {seen[place + 1] - seen[place] for place in range(min(len(seen) - 1, 4))}
        if strides != {step} and len(set(seen)) > 1:
            return None

    values = numbers_of(series)
    values = values[np.isfinite(values)]
    if len(values) <= (1 - _ALMOST_EMPTY) * len(series):
        return "almost empty"
    if values.min() == values.max():
        return "constant"
    counts_up = values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))
    if counts_up and (len(values) >= _ENOUGH_ROWS or _COUNTER_NAME.fullmatch(name)):
        return "a row counter"
    return "an identifier" if named and np.all(values == np.round(values)) else None


def _of_levels(series: pd.Series, step: int) -> str | None:
    sample = series.array[::step]
    codes, values = sample.factorize()
    if 2 * np.count_nonzero(codes >= 0) > len(codes) and 1 < len(values) <= len(codes) // 3:
        return None

    codes, labels = levels_of(series)
    present = np.count_nonzero(codes >= 0)
    if present <= (1 - _ALMOST_EMPTY) * len(series):
        return "almost empty"
    if len(labels) == 1:
        # One mark and blanks, such as "x" for yes, is a yes/no column.
        return "constant" if present == len(series) else None
    if len(labels) == present > 2 or (present >= _ENOUGH_ROWS and 2 * len(labels) > present):
        words = np.mean([label.count(" ") + 1 for label in labels[:: len(labels) // _SAMPLE + 1]])
        return "free text" if words > 3.5 else "an identifier"
    return None
