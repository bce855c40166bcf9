"""What reading leaves as it is but points out, each with the step that would mend it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ..core.arrays import Floats
from ..core.notes import Remedy
from ..core.steps import MergeLevels, MissingCode
from ..core.text import listing, quoted
from .columns import label_of, levels_of
from .convert import Column
from .findings import Findings

_MOST_LEVELS = 2_000
_SAMPLE = 2_000
_NINES = [10.0**digits - 1 for digits in range(2, 9)]
_CODES = {*_NINES, *(-code for code in _NINES), -9.0, -200.0, -999.9, -99.9, -32768.0}


def point_out(columns: Mapping[str, Column], findings: Findings) -> None:
    codes: dict[float, list[str]] = defaultdict(list)
    for name, column in columns.items():
        if not isinstance(column, np.ndarray):
            _twins(name, column, findings)
        elif column.dtype.kind != "M":
            for code in _missing_codes(column[:: len(column) // _SAMPLE + 1]):
                codes[code].append(name)
    for code, names in codes.items():
        label = label_of(code)
        findings.add(
            "possible_missing_code",
            f"In {quoted(names)}, {label} lies far from the other values and may stand for "
            "missing. It counts as a number unless you declare it missing.",
            *names,
            caution=True,
            remedy=Remedy(f"Treat {label} as missing", (MissingCode(label, tuple(names)),)),
        )


def _twins(name: str, column: ExtensionArray, findings: Findings) -> None:
    """Levels that differ only by case, spacing or a trailing period."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = column.dtype.categories.to_numpy()
    else:
        labels = np.asarray(column.dropna().unique() if len(column) < _MOST_LEVELS else [])
    groups = defaultdict(list)
    for label in labels.tolist() if len(labels) <= _MOST_LEVELS else []:
        groups[" ".join(label.casefold().rstrip(".").split())].append(label)
    twins = [group for group in groups.values() if len(group) > 1]
    if not twins:
        return
    codes, known = levels_of(pd.Series(column))
    counts = dict(zip(known, np.bincount(codes[codes >= 0]), strict=True))
    steps = []
    for group in twins:
        usual = max(group, key=counts.__getitem__)
        steps.append(MergeLevels(name, tuple(each for each in group if each != usual), usual))
    examples = listing([" / ".join(f'"{each}"' for each in group) for group in twins], 3)
    findings.add(
        "similar_levels",
        f'In "{name}", some levels differ only by case, spacing or a trailing period: {examples}. '
        "They count as different levels unless you merge them.",
        name,
        caution=True,
        remedy=Remedy("Merge them", tuple(steps)),
    )


def _missing_codes(sample: Floats) -> list[float]:
    """A customary code that repeats at one end of a column, apart from all the rest."""
    found = []
    for code in _CODES.intersection((float(np.fmin.reduce(sample)), float(np.fmax.reduce(sample)))):
        rest = sample[(sample != code) & ~np.isnan(sample)]
        if len(rest) > 4 and np.count_nonzero(sample == code) > 1:
            low, high = rest.min(), rest.max()
            wrong_sign = code < 0 <= low and high > low
            if wrong_sign or max(low - code, code - high) > high - low > 0:
                found.append(code)
    return found
