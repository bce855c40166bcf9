"""Numbers as people write them: decimal commas, thousands marks, currency and percent signs."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import Bools, Floats
from .cells import matches, rewritten

# Every pattern here means the same to Python and to Arrow, and an exported script repeats them.
_SPACE = " \u00a0\u202f\u2009"
SIGNS = (
    r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪¢%]|zł|Kč|\bkr\b\.?|\bRs\b\.?"
    "|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|SEK|NOK|DKK|PLN|INR"
)
UNSIGNED = (SIGNS, "")
NEGATIVE = (r"^\((.+)\)$|^(.*\d)-$", r"-\1\2")
_CLEANUPS = (
    ("[−–]", "-"),
    UNSIGNED,
    (f"^'|^[{_SPACE}]*([-+(]?)[{_SPACE}]+|[{_SPACE}]+(\\)?)$", r"\1\2"),
    (f"[{_SPACE}'’](\\d{{3}})\\b", r"\1"),
    NEGATIVE,
)
# East Asian keyboards type these wide forms.
_NARROW = {ord(sign) + 0xFEE0: sign for sign in "0123456789.,+-%"}
_WIDE = tuple((chr(wide), sign) for wide, sign in _NARROW.items())
_OTHER = {".": ",", ",": "."}
_TO_POINT = {".": ((",", ""),), ",": ((r"\.", ""), (",", "."))}
_VOTERS = 40
_INFINITE = "[-+]?(?i:inf|infinity)"
_COMPILED = [(re.compile(pattern, re.ASCII), replacement) for pattern, replacement in _CLEANUPS]


def _grammar(decimal: str) -> str:
    mark, group = f"[{decimal}]", f"[{_OTHER[decimal]}]"
    # The second kind of grouping is the Indian 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"[-+]?(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?|{_INFINITE}"


_GRAMMARS = {mark: re.compile(_grammar(mark), re.ASCII) for mark in _OTHER}
# The usual cells, which need no closer look: three decimals could be thousands.
_PLAIN = re.compile(r"-?\d+(\.(?:\d\d?|\d{4,}))?", re.ASCII)
_LEAD = re.compile(rf"(?:{SIGNS}|\W)*(?:\d|{_INFINITE}$)", re.ASCII)
AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def marks_of(cell: str) -> str:
    """The decimal marks under which a cell is a number: "", ".", "," or both."""
    if plain := _PLAIN.fullmatch(cell):
        return "." if plain[1] else ".,"
    cell = cell if cell.isascii() else cell.translate(_NARROW)
    if not _LEAD.match(cell):
        return ""
    if not _GRAMMARS["."].fullmatch(cell):
        for pattern, replacement in _COMPILED:
            cell = pattern.sub(replacement, cell)
    return "".join(mark for mark, grammar in _GRAMMARS.items() if grammar.fullmatch(cell))


@dataclass(frozen=True)
class Convention:
    """What the file as a whole says about its decimal mark."""

    separator: str | None = None
    shown: str | None = None  # by cells such as 2,5 that can be read in only one way
    chosen: str | None = None  # by the user

    @staticmethod
    def of(cells: Iterable[str], separator: str | None, chosen: str | None) -> "Convention":
        marks = (marks_of(cell) for cell in cells if "." in cell or "," in cell)
        votes = Counter(islice((mark for mark in marks if mark in _OTHER), _VOTERS))
        shown = max(_OTHER, key=votes.__getitem__)
        return Convention(separator, shown if votes[shown] else None, chosen)

    @property
    def settled(self) -> str | None:
        return self.chosen or self.shown

    @property
    def decimal(self) -> str:
        return self.settled or ("," if self.separator == ";" else ".")


@dataclass(frozen=True, eq=False)
class Numerals:
    numbers: Floats  # one for each value; NaN where it is not a number
    patterns: list[tuple[str, str]] = field(default_factory=list)
    mixed: bool = False  # some values are written with the other decimal mark
    doubt: tuple[str, float] | None = None  # a value that could be read two ways, and as what


def read_numbers(values: pa.Array, convention: Convention) -> Numerals:
    if convention.decimal == "." and (convention.settled or convention.separator == ","):
        with suppress(pa.ArrowInvalid):
            return Numerals(_floats(values))
    wide = _WIDE if matches(values, ".*[０-９].*").any() else ()
    clean, patterns = rewritten(values, (*wide, *_CLEANUPS))
    fits = {mark: matches(clean, grammar.pattern) for mark, grammar in _GRAMMARS.items()}
    ambiguous = fits["."] & fits[","] & matches(clean, ".*[.,].*")
    decimal, sure = _decimal(clean, fits, ambiguous, convention)

    numbers = np.full(len(values), np.nan)
    plain, used = rewritten(clean.filter(fits[decimal]), _TO_POINT[decimal])
    numbers[fits[decimal]] = _floats(plain)
    others = fits[_OTHER[decimal]] & ~fits[decimal]
    plain, _ = rewritten(clean.filter(others), _TO_POINT[_OTHER[decimal]])
    numbers[others] = _floats(plain)

    first = int(np.argmax(ambiguous))
    doubt = None if sure else (values[first].as_py(), float(numbers[first]))
    return Numerals(numbers, patterns + used, bool(others.any()), doubt)


def _floats(values: pa.Array) -> Floats:
    return np.asarray(pc.cast(values, pa.float64()).to_numpy(), dtype=np.float64)


def _decimal(
    clean: pa.Array, fits: dict[str, Bools], ambiguous: Bools, convention: Convention
) -> tuple[str, bool]:
    """The column's decimal mark, and whether every value such as 1,234 is then beyond doubt."""
    if convention.chosen:
        return convention.chosen, True
    votes = {mark: np.count_nonzero(fits[mark] & ~fits[_OTHER[mark]]) for mark in _OTHER}
    if any(votes.values()):
        return max(votes, key=votes.__getitem__), not (all(votes.values()) and ambiguous.any())
    if not ambiguous.any():
        return convention.decimal, True
    mark = "," if "," in clean[int(np.argmax(ambiguous))].as_py() else "."
    if convention.separator == ",":
        return convention.decimal, convention.decimal == "." or mark == ","
    if convention.shown:
        return convention.shown, True
    # Nothing that writes 1.200 for 1.2 writes a bare 950 beside it.
    beside_small = matches(clean, r"[-+]?\d{1,3}").any()
    padded = matches(clean.filter(ambiguous), ".*0").any()
    if convention.separator == ";":
        return (_OTHER[mark] if beside_small else mark), False
    if mark == "." and beside_small and padded:
        return ",", False
    return ".", mark == "."
