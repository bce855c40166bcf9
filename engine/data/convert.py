"""Decides what a column of cells means, whatever kind of file it came from."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..core.arrays import Bools
from ..core.text import count, listing, quoted
from .cells import ERRORS, Cells, Text, matches
from .columns import label_of
from .dates import DATE, read_dates
from .findings import Findings, excerpt
from .numerals import NEGATIVE, SIGNS, UNSIGNED, Convention, Numerals, marks_of, read_numbers
from .options import Conversion

Column = NDArray[Any] | pd.api.extensions.ExtensionArray

# Digits with a leading zero, or more of them than a float can tell apart.
CODE = r"0\d+|\d{16,}"
_FEW_LEVELS = 10
_EXACT = 2.0**53


@dataclass
class Converter:
    markers: tuple[str, ...]
    convention: Convention
    chosen_day_first: bool | None
    findings: Findings
    day_first: bool | None = None  # as the last column of dates was read

    def convert(self, cells: Cells, name: str, place: int) -> tuple[Column, Conversion]:
        if not isinstance(cells, Text):
            if cells.dtype.kind == "M":
                return cells, Conversion(name, place, "date")
            return self._finish_numbers(cells, Conversion(name, place, "number"))

        marked = cells.among(self.markers + ERRORS)
        markers = cells.some(marked) if marked.any() else []
        if "-" in markers and cells.among(["+"]).any():
            markers.remove("-")
            marked = cells.among(markers)
        if set(markers) & set(ERRORS):
            self.findings.share("error_cells", "spreadsheet errors count as missing.", name)
        text = cells.without(marked)
        plan = Conversion(name, place, "number", _gaps(markers), from_text=True)
        if not len(text.values):
            return np.full(len(text), np.nan), plan

        sample = text.sample()
        converted = self._dates(text, plan) if any(map(DATE.fullmatch, sample)) else None
        if converted is None and any(map(marks_of, sample)):
            converted = self._numbers(text, plan)
        if converted is None and (words := sorted(set(markers) - set(ERRORS))):
            verb = "counts" if len(words) == 1 else "count"
            self.findings.share("missing_markers", f"{quoted(words)} {verb} as missing.", name)
        return converted or (levels(text), replace(plan, kind="category"))

    def _numbers(self, text: Text, plan: Conversion) -> tuple[Column, Conversion] | None:
        read = read_numbers(text.values, self.convention)
        strays = np.isnan(read.numbers)
        if not self._mostly(text, strays, read.numbers, plan.name, "number"):
            return None
        if code := _code(text, read):
            clause = "have leading zeros" if code.startswith("0") else "are very long"
            self.findings.share(
                "codes", f"the numbers {clause}, so they are read as codes (a category).", plan.name
            )
            return None
        self._name_strays(text, strays, plan.name, "number")
        self._explain(text, read, plan.name)
        plan = replace(
            plan,
            swaps=plan.swaps + _gaps(text.some(strays)),
            patterns=tuple(read.patterns),
            repeatable=not read.mixed,
        )
        return self._finish_numbers(text.spread(read.numbers, np.nan), plan)

    def _dates(self, text: Text, plan: Conversion) -> tuple[Column, Conversion] | None:
        hint = self.convention.decimal == "," if self.day_first is None else self.day_first
        read = read_dates(text.values, self.chosen_day_first, hint)
        strays = np.isnat(read.moments)
        if not self._mostly(text, strays, read.moments, plan.name, "date"):
            return None
        self._name_strays(text, strays, plan.name, "date")
        if read.day_first is not None:
            self.day_first = read.day_first
        latest = int(np.argmax(read.moments.view(np.int64)))
        cell, year = text.values[latest].as_py(), pd.Timestamp(read.moments[latest]).year
        if str(year) not in cell and year > pd.Timestamp.now().year + 10:
            self.findings.add(
                "short_years",
                f'In "{plan.name}", {cell} was read as a date in {year}. If that is the wrong '
                "century, save the years with four digits.",
                plan.name,
                caution=True,
            )
        if read.doubt:
            self.findings.add(
                "ambiguous_dates",
                f'In "{plan.name}", {read.doubt} was read with the '
                f"{'day' if read.day_first else 'month'} first; the column does not settle it. "
                "If that is wrong, change it in the import options.",
                plan.name,
            )
        return text.spread(read.moments, "NaT"), replace(
            plan,
            kind="date",
            swaps=plan.swaps + _gaps(text.some(strays)),
            patterns=tuple(read.patterns),
            day_first=bool(read.day_first),
            # pandas would put the day before the month in 2024-01-02 as well.
            repeatable=not (read.day_first and matches(text.values, r"\d{4}.*").any()),
        )

    def _mostly(
        self, text: Text, strays: Bools, values: NDArray[Any], name: str, noun: str
    ) -> bool:
        """Whether the odd cells are slips among values, not levels such as "2+" beside 0 and 1."""
        if not strays.any():
            return True
        odd, total = int(text.counts[strays].sum()), int(text.counts.sum())
        if 2 * odd >= total:
            return False
        words = pc.count_distinct(text.values.filter(strays)).as_py()
        varied = len(np.unique(values[~strays])) > _FEW_LEVELS
        if odd <= max(1, total / 100) or (varied and words <= 3):
            return True
        if odd <= max(2, total / 10) and (varied or words == odd):
            return True
        example = excerpt(text.values[int(np.argmax(strays))].as_py())
        self.findings.add(
            "mixed_column",
            f'"{name}" is read as a category: {count(odd, "cell")} of {total:,}, such as '
            f"{example}, are not {noun}s. If they mean missing, add them to the missing markers.",
            name,
            caution=varied,
        )
        return False

    def _name_strays(self, text: Text, strays: Bools, name: str, noun: str) -> None:
        rows = np.flatnonzero(text.spread(strays, False)) if strays.any() else ()
        if len(rows):
            cells = [
                f"{excerpt(text.values[text.codes[row]].as_py())} in row {row + 1:,}"
                for row in rows[:3]
            ]
            more = [f"{len(rows) - 3:,} more"] if len(rows) > 3 else []
            verdict = (
                f"is not a {noun}, so it counts"
                if len(rows) == 1
                else f"are not {noun}s, so they count"
            )
            self.findings.add(
                "stray_cells",
                f'In "{name}", {listing(cells + more)} {verdict} as missing.',
                name,
                caution=True,
            )

    def _explain(self, text: Text, read: Numerals, name: str) -> None:
        share = self.findings.share
        if read.doubt:
            cell, value = read.doubt
            self.findings.add(
                "ambiguous_numbers",
                f'In "{name}", {cell} was read as {label_of(value)}; the file does not settle '
                "whether its mark is for decimals or thousands. If that is wrong, set the decimal "
                "mark in the import options.",
                name,
                caution=True,
            )
        if read.mixed:
            share("mixed_marks", "both the point and the comma serve as decimal marks.", name)
        if NEGATIVE in read.patterns:
            share("negatives", "numbers such as (5) or 5- are read as negative.", name)
        if UNSIGNED in read.patterns:
            numbers = text.values.filter(np.isfinite(read.numbers) & (read.numbers != 0))
            found = pc.extract_regex(numbers, f"(?P<sign>{SIGNS})").field(0)
            signs = set(pc.unique(found).to_pylist())
            if len(signs - {""}) > 1 or signs == {"", "%"}:
                clause = f"only some numbers carry {listing(sorted(signs - {''}))}"
                share("mixed_units", f"{clause}, so they may not share one unit.", name, True)
            elif "%" in signs:
                share("percent", "percentages are read as written: 12% is 12.", name)

    @cached_property
    def _marker_numbers(self) -> list[float]:
        numbers = []
        for marker in self.markers:
            with suppress(ValueError):
                numbers.append(float(marker.replace(self.convention.decimal, ".")))
        return list(filter(math.isfinite, numbers))

    def _finish_numbers(self, values: NDArray[Any], plan: Conversion) -> tuple[Column, Conversion]:
        blanks = [code for code in self._marker_numbers if (values == code).any()]
        if values.dtype.kind == "f" and np.isinf(values).any():
            self.findings.share("infinite", "infinite values count as missing.", plan.name)
            blanks += [math.inf, -math.inf]
        if blanks:
            return np.where(np.isin(values, blanks), np.nan, values), replace(
                plan, blanks=tuple(blanks)
            )
        if values.dtype.kind == "f" and all(map(float.is_integer, values[:8].tolist())):
            with np.errstate(invalid="ignore"):
                whole = values.astype(np.int64)
            if np.array_equal(whole, values) and max(-values.min(), values.max()) < _EXACT:
                return whole, plan
        return values, plan


def _gaps(cells: Iterable[str]) -> tuple[tuple[str, None], ...]:
    return tuple((cell, None) for cell in cells)


def _code(text: Text, read: Numerals) -> str | None:
    """A value that shows the column to hold codes. 07.5 beside 12.5 is only padding."""
    sample = text.sample()
    if read.patterns or not any(cell.isdigit() for cell in sample):
        return None
    if not np.array_equal(read.numbers, np.abs(np.round(read.numbers)), equal_nan=True):
        return None
    padded = matches(text.values, r"0\d+")
    if padded.any():
        return str(text.values[int(np.argmax(padded))].as_py())
    return sample[0] if all(re.fullmatch(CODE, cell) for cell in sample) else None


def levels(text: Text) -> Column:
    """A category where values repeat, and plain text where they hardly do."""
    if 2 * len(text.values) > len(text):
        cells = text.values
        if not np.array_equal(text.codes, np.arange(len(cells))):
            cells = cells.take(pa.array(text.codes, mask=text.codes < 0))
        return pd.array(cells.cast(pa.large_string()), dtype="str")
    values = text.values.to_pylist()
    places = {value: place for place, value in enumerate(sorted(set(values)))}
    codes = text.spread(np.array([places[value] for value in values], dtype=np.int32), -1)
    return pd.Categorical.from_codes(codes, pd.Index(list(places), dtype="str"), validate=False)
