"""How a file is to be read, and how it was."""

from dataclasses import dataclass
from typing import Literal

from .columns import Kind

Format = Literal["text", "sheet", "spss", "stata", "sas", "xport", "parquet"]

# "None" is left out on purpose: it is a level in real data.
MISSING_MARKERS = (
    *("NA", "N/A", "n/a", "na", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", "\\N"),
    *("?", ".", "..", "-", "--", "–", "—"),
)
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
ENCODINGS = ("utf-8", "cp1252", "utf-16", "mac-roman", "cp1250", "cp1251", "cp932", "gb18030")


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out from the file."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1 as the preview shows rows; 0 for no header
    separator: str | None = None  # " " also stands for runs of spaces and tabs
    decimal: str | None = None
    encoding: str | None = None
    missing_markers: tuple[str, ...] | None = None  # an empty cell is always missing
    day_first: bool | None = None


@dataclass(frozen=True)
class Conversion:
    """How the cells at `place` became a column: stripped, swapped, rewritten, then parsed."""

    name: str
    place: int
    kind: Kind
    swaps: tuple[tuple[str, str | None], ...] = ()  # whole cells; None makes a gap
    patterns: tuple[tuple[str, str], ...] = ()  # regular expressions and their replacements
    blanks: tuple[float, ...] = ()  # numbers that became gaps
    day_first: bool = False
    from_text: bool = False  # False where the reader itself gave numbers or dates
    repeatable: bool = True  # whether the fields above say all that was done


@dataclass(frozen=True)
class Layout:
    """Where the table lies in its file: enough to read the same values without this package."""

    above: int = 0  # rows before the first row of data
    rows: int = 0  # from there to the last row of data
    dropped: tuple[int, ...] = ()  # those of them that hold no data, counted from 0
    width: int = 0
    aligned: bool = False  # runs of spaces separate the cells
    bare_returns: bool = False  # lines end as on old Macs
    stamp: str = ""  # tells whether the file has changed since
    conversions: tuple[Conversion, ...] = ()


@dataclass(frozen=True)
class Source:
    """Where a table came from."""

    path: str | None  # None for pasted text
    format: Format
    options: ReadOptions = ReadOptions()  # as resolved; None where one does not apply
    sheets: tuple[str, ...] = ()
    plain: bool = True  # False when something was assumed that the user may want to change
    layout: Layout = Layout()
