"""Dates in the usual spellings."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .cells import matches, rewritten

_MONTH = (
    "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d\d)"
_WEEKDAY = "(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
# A dotted date with a short year needs its zeros, or 1.2.10 would be one.
_NUMERIC = rf"\d\d?[-/]\d\d?[-/]{_YEAR}|\d\d?\.\d\d?\.\d{{4}}|\d\d\.\d\d\.\d\d"
_CALENDAR = (
    rf"[12]\d{{3}}[-/.]\d\d?[-/.]\d\d?|{_NUMERIC}|(?:19|20)\d\d-(?:0\d|1[012])"
    rf"|(?:{_WEEKDAY})?(?:{_DAY}\.?[- /]?{_MONTH}[- /,]*{_YEAR}|{_MONTH} {_DAY},? {_YEAR})"
    rf"|{_MONTH}[- ]\d{{4}}"
)
_CLOCK = (
    r"(?:T|,? +)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    " ?(?P<half>[AaPp][Mm])?"
)
# The zone is dropped: a weekday or a month refers to the clock on the wall.
_ZONE = r" ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)"
_UNZONED = (rf"(:\d\d(?:\.\d+)?){_ZONE}$", r"\1")
DATE = re.compile(rf"(?P<day>{_CALENDAR})(?:{_CLOCK}(?:{_ZONE})?)?", re.ASCII)
ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Dates:
    moments: NDArray[np.datetime64]  # one for each value; NaT where it is not a date
    patterns: list[tuple[str, str]]
    day_first: bool | None  # None when no spelling depends on it
    doubt: str | None  # a value whose day and month could be either way round


def read_dates(values: pa.Array, chosen: bool | None, likely: bool) -> Dates:
    """`chosen` is the user's word on whether the day comes first; `likely` is the file's hint."""
    values, patterns = rewritten(values, [_UNZONED])
    parts = pc.extract_regex(values, f"^(?:{DATE.pattern})$")
    days = parts.field("day").dictionary_encode()
    spellings = days.dictionary

    numeric = matches(spellings, _NUMERIC)
    pairs = [re.split(r"\D", day)[:2] for day in spellings.filter(numeric).to_pylist()]
    first, second = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    day_first, doubt = _order(spellings.filter(numeric), first, second, chosen, likely)
    possible = np.array(pc.binary_length(spellings)) > 0
    month, day = (second, first) if day_first else (first, second)
    possible[numeric] = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)

    cells = pd.Series(spellings.to_pandas()).where(possible)
    iso = pd.to_datetime(cells, format="ISO8601", errors="coerce")
    rest = pd.to_datetime(cells[iso.isna()], format="mixed", dayfirst=day_first, errors="coerce")
    midnights = iso.to_numpy("datetime64[us]", copy=True)
    midnights[rest.index] = rest.to_numpy("datetime64[us]")
    moments = midnights[days.indices.to_numpy()] + _times(parts)
    return Dates(moments, patterns, day_first if numeric.any() else None, doubt)


def _order(
    days: pa.Array,
    first: NDArray[np.intp],
    second: NDArray[np.intp],
    chosen: bool | None,
    likely: bool,
) -> tuple[bool, str | None]:
    if chosen is not None:
        return chosen, None
    for_day, for_month = np.count_nonzero(first > 12), np.count_nonzero(second > 12)
    either = np.flatnonzero((first <= 12) & (second <= 12) & (first != second))
    example = days[either[0]].as_py() if len(either) else None
    if for_day or for_month:
        return bool(for_day >= for_month), example if for_day and for_month else None
    if example and "." in example:
        return True, None
    return likely, example


def _times(parts: pa.StructArray) -> NDArray[np.timedelta64]:
    hour, minute, second = (
        pc.cast(pc.utf8_lpad(parts.field(name), 1, "0"), pa.float64()).to_numpy()
        for name in ("hour", "minute", "second")
    )
    half = parts.field("half")
    hour = np.where(matches(half, ".+"), hour % 12 + 12 * matches(half, "[Pp]."), hour)
    micro = np.floor((3600 * hour + 60 * minute + second) * 1e6 + 1e-3)
    return np.asarray(micro, dtype="timedelta64[us]")
