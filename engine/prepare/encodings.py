"""How one column becomes design columns: its learning, applying, description and script."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Ints
from ..core.errors import StepforwardError
from ..core.settings import Settings
from ..core.text import count, number, quoted, suggestion
from .design import UNSEEN, Centred, Indicator, Rows, Values
from .source import Source

MISSING = "(missing)"
OTHER = "(other)"
MAX_LEVELS = 5_000
_CENTRE_SAMPLE = 512

Output = tuple[str, float, str | None]  # a design column's name, centre and the level it marks


def _picked(rows: Ints | None) -> Rows:
    return slice(None) if rows is None else rows


@dataclass(frozen=True)
class Number:
    """With `flagged`, a gap takes the mean and a second column marks it."""

    column: str
    centre: float  # the mean where there are gaps; otherwise near it, which is all that counts
    flagged: bool = False
    is_date: bool = False
    kind: Literal["number"] = "number"

    @classmethod
    def learn(cls, source: Source, column: str, rows: Ints | None) -> "Number":
        numbers = source.numbers(column)
        values, total, flagged = numbers.values, numbers.total, False
        if numbers.gaps is not None:
            gaps = numbers.gaps[_picked(rows)]
            values, flagged = values[_picked(rows)][~gaps], bool(gaps.any())
        elif rows is not None:
            values = values[rows[:: len(rows) // _CENTRE_SAMPLE + 1]]
        if values is not numbers.values:
            total = float(values.sum(dtype=np.float64))
        centre = total / max(len(values), 1)
        return cls(column, centre, flagged, source.kind(column) == "date")

    def relearn(self, source: Source, rows: Ints) -> "Number":
        """The same columns, with what these rows alone would give."""
        return replace(self, centre=self.learn(source, self.column, rows).centre)

    def outputs(self) -> list[Output]:
        value = (f"{self.column} (days)" if self.is_date else self.column, self.centre, None)
        return [value, (f"{self.column} {MISSING}", 0.0, MISSING)] if self.flagged else [value]

    def apply(self, source: Source) -> list[Values]:
        numbers = source.numbers(self.column)
        gaps = numbers.gaps
        columns: list[Values] = [Centred(numbers.values, self.centre, gaps is not None)]
        if self.flagged:
            marks = np.zeros(len(numbers.values), dtype=bool) if gaps is None else gaps
            columns.append(Indicator(marks.view(np.int8), 1))
        return columns

    def describe(self) -> str:
        what = "a date, counted in days since 1970" if self.is_date else "a number"
        if self.flagged:
            what += f"; a gap takes the mean, {number(self.centre)}, and has its own coefficient"
        return f'"{self.column}" is {what}.'

    def script(self, place: int) -> str:
        values = f"data[{self.column!r}]"
        if place:
            return f"{values}.isna()"
        if self.is_date:
            values = f"(({values} - pd.Timestamp(0)) / pd.Timedelta(days=1))"
        else:
            values += ".astype(float)"
        return f"{values}.fillna({self.centre!r})" if self.flagged else values


@dataclass(frozen=True)
class Category:
    """A column for each level but the reference. With split levels there is no reference."""

    column: str
    levels: tuple[str, ...]
    shares: tuple[float, ...]
    reference: str | None
    grouped: tuple[str, ...] = ()  # the rare levels that became OTHER
    of_numbers: bool = False
    kind: Literal["category"] = "category"

    @classmethod
    def learn(
        cls, source: Source, column: str, rows: Ints | None, settings: Settings
    ) -> "Category":
        found = source.levels(column)
        sizes = np.bincount(found.codes[_picked(rows)] + np.intp(1), None, len(found.labels) + 1)
        fewest = dict(settings.group_rare).get(column, 0)
        counts, grouped = dict[str, int](), list[str]()
        for label, size in zip(found.labels, sizes[1:].tolist(), strict=True):
            if size >= max(fewest, 1):
                counts[label] = size
            elif size:
                grouped.append(label)
        rare = int(sizes[1:].sum()) - sum(counts.values())
        for label, size in ((OTHER, rare), (MISSING, int(sizes[0]))):
            if size:
                counts[label] = counts.get(label, 0) + size
        total = sum(counts.values())
        if len(counts) > MAX_LEVELS:
            raise StepforwardError(
                f'"{column}" has {len(counts):,} different values in {total:,} rows, and a '
                f"category can have {MAX_LEVELS:,}. Untick it, or group its rare values."
            )
        reference = dict(settings.references).get(column)
        if reference is not None and reference not in (*found.labels, OTHER, MISSING):
            raise StepforwardError(
                f'"{column}" has no level "{reference}" to use as the reference. '
                + suggestion(reference, counts)
            )
        if reference not in counts:
            reference = max(counts, key=counts.__getitem__)
        return cls(
            column,
            tuple(counts),
            tuple(size / total for size in counts.values()),
            None if settings.split_levels else reference,
            tuple(grouped),
            source.kind(column) == "number",
        )

    def relearn(self, source: Source, rows: Ints) -> "Category":
        sizes = np.bincount(self.codes(source)[rows], minlength=len(self.levels))
        return replace(self, shares=tuple((sizes / len(rows)).tolist()))

    def coded(self) -> list[int]:
        """The places of the levels that have a column."""
        return [place for place, level in enumerate(self.levels) if level != self.reference]

    def outputs(self) -> list[Output]:
        return [(f"{self.column}={self.levels[i]}", 0.0, self.levels[i]) for i in self.coded()]

    def codes(self, source: Source) -> NDArray[np.int16]:
        """Each row's place among `levels`, or UNSEEN. Where rare levels are grouped, so are new."""
        found = source.levels(self.column)
        places = {level: place for place, level in enumerate(self.levels) if self.shares[place]}
        new = places.get(OTHER, UNSEEN) if self.grouped else UNSEEN
        lookup = [*(places.get(label, new) for label in found.labels), places.get(MISSING, UNSEEN)]
        return np.asarray(np.array(lookup, dtype=np.int16).take(found.codes))

    def apply(self, source: Source) -> list[Values]:
        codes = self.codes(source)
        unseen = codes.min(initial=0) == UNSEEN
        return [Indicator(codes, place, self.shares[place] * unseen) for place in self.coded()]

    def describe(self) -> str:
        text = f'"{self.column}" is a category of {count(len(self.levels), "level")}'
        if self.reference is None:
            text += ", each a candidate of its own"
        else:
            text += f', compared with "{self.reference}"'
        if self.grouped:
            text += f'; "{OTHER}" stands for {quoted(self.grouped)}'
        return text + "."

    def script(self, place: int) -> str:
        values, level = f"data[{self.column!r}]", self.levels[self.coded()[place]]
        if level == MISSING:
            return f"{values}.isna()"
        members = self.grouped if level == OTHER and self.grouped else (level,)
        spelt = [float(member) for member in members] if self.of_numbers else list(members)
        return f"{values}.eq({spelt[0]!r})" if len(spelt) == 1 else f"{values}.isin({spelt!r})"


Encoding = Number | Category


def is_category(source: Source, column: str, settings: Settings) -> bool:
    kind = source.kind(column)
    if column in settings.categorical:
        if kind == "date":
            raise StepforwardError(
                f'"{column}" is a date, not a category. Take its year, month or weekday.'
            )
        return True
    return kind == "category" and column not in settings.numeric


def learn_encoding(source: Source, column: str, rows: Ints | None, settings: Settings) -> Encoding:
    if is_category(source, column, settings):
        return Category.learn(source, column, rows, settings)
    return Number.learn(source, column, rows)
