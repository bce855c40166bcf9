"""How a file is to be read, and how it was."""

from dataclasses import dataclass
from typing import Literal

Format = Literal["text", "sheet", "spss", "stata", "sas", "parquet"]

# "None" is left out on purpose: it is a level in real data. Case does not matter beside numbers.
MISSING_MARKERS = ("NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "<NA>", "?", ".")
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
ENCODINGS = ("utf-8", "cp1252", "utf-16", "mac-roman", "cp1250", "cp1251", "cp932", "gb18030")


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out from the file."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1 as the preview shows rows; 0 for no header
    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str | None = None
    encoding: str | None = None
    missing_markers: tuple[str, ...] | None = None  # an empty cell is always missing
    day_first: bool | None = None


@dataclass(frozen=True)
class Source:
    """Where a table came from."""

    path: str | None  # None for pasted text
    format: Format
    options: ReadOptions = ReadOptions()  # as resolved; None where one does not apply
    sheets: tuple[str, ...] = ()
    plain: bool = True  # False when something was assumed that the user may want to change
