"""Lines of Python that read the same values from the same file without this package."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from .cells import ERRORS
from .columns import kind_of
from .declared import STATISTICAL_READERS
from .formats import stamp_of
from .options import Conversion, Source
from .table import Table

# Past this many odd cells or rows, a script would no longer be short.
_MOST_LISTED = 60
_LARGEST_TRIED = 20e6  # bytes
_TEXT = [
    "def text(place, missing=()):",
    '    column = cells[place].astype("str").str.strip().str.normalize("NFC")',
    '    return column.mask(column.isin(["", *missing]))',
]


def reading_lines(table: Table, columns: Sequence[str]) -> list[str] | None:
    """Lines that leave these columns of the table in a DataFrame `data`.

    None when the file is gone or has changed, or is too irregular for a short script.
    """
    source = table.source
    if source is None or source.path is None or len(source.layout.dropped) > _MOST_LISTED:
        return None
    if not Path(source.path).is_file() or stamp_of(Path(source.path)) != source.layout.stamp:
        return None
    known = {each.name: each for each in source.layout.conversions}
    wanted = [known[name] for name in columns]
    if not all(each.repeatable and len(each.swaps) <= _MOST_LISTED for each in wanted):
        return None

    if plain := _plain_call(table, source, wanted):
        return ["import pandas as pd", *plain]
    values = [f"    {each.name!r}: {_value(each, source)}," for each in wanted]
    lines = ["import pandas as pd", *_cells(source, sorted(each.place for each in wanted))]
    if source.layout.dropped:
        lines.append(f"cells = cells.drop({list(source.layout.dropped)}).reset_index(drop=True)")
    if source.format in ("text", "sheet") and any(not each.from_text for each in wanted):
        lines.append(f"MISSING = {[*(source.options.missing_markers or ()), ERRORS[0]]!r}")
    if source.format in ("text", "sheet") or any(each.from_text for each in wanted):
        lines += _TEXT
    return [*lines, "data = pd.DataFrame({", *values, "})"]


def _plain_call(table: Table, source: Source, wanted: Sequence[Conversion]) -> list[str] | None:
    """The one call that a person would write, if a trial shows that it gives the same values."""
    options, path = source.options, source.path or ""
    rewritten = any(each.patterns or each.day_first for each in wanted)
    if source.format != "text" or rewritten or Path(path).stat().st_size > _LARGEST_TRIED:
        return None
    names = [each.name for each in wanted]
    markers = [cell for each in wanted for cell, _ in each.swaps]
    arguments: dict[str, Any] = {
        "sep": options.separator,
        "decimal": options.decimal,
        "encoding": options.encoding,
        "usecols": names,
        "dtype": {each.name: "str" for each in wanted if each.kind == "category"},
        "parse_dates": [each.name for each in wanted if each.kind == "date"],
        "na_values": list(dict.fromkeys(["", "NA", *markers])),
    }
    if arguments["parse_dates"]:
        arguments["date_format"] = "ISO8601"
    usual = {"sep": ",", "decimal": ".", "encoding": "utf-8"}
    arguments = {
        key: value for key, value in arguments.items() if value and value != usual.get(key)
    }
    try:
        found = pd.read_csv(path, keep_default_na=False, low_memory=False, **arguments)
    except ValueError:
        return None
    if not all(_alike(found[name], table.frame[name]) for name in names):
        return None
    listed = (f"    {key}={value!r}," for key, value in arguments.items())
    return ["data = pd.read_csv(", f"    {path!r},", *listed, "    keep_default_na=False,", ")"]


def _alike(found: pd.Series, ours: pd.Series) -> bool:
    if kind_of(found) != kind_of(ours):
        return False
    return found.equals(ours.astype(found.dtype) if kind_of(ours) == "category" else ours)


def _cells(source: Source, places: list[int]) -> list[str]:
    """Lines that leave the file's cells in `cells`, whose columns are numbered from 0."""
    options, layout = source.options, source.layout
    rows = f"header=None, skiprows={layout.above}, nrows={layout.rows}"
    if source.format == "text":
        separator = r"\s+" if layout.aligned else options.separator
        rows += r", lineterminator='\r'" if layout.bare_returns else ""
        return [
            "cells = pd.read_csv(",
            f"    {source.path!r},",
            f"    sep={separator!r}, encoding={options.encoding!r}, {rows},",
            f"    names=range({layout.width}), usecols={places}, index_col=False,",
            "    dtype=str, na_filter=False, skip_blank_lines=False, "
            f"skipinitialspace={options.separator != ' '},",
            ")",
        ]
    if source.format == "sheet":
        return [
            "cells = pd.read_excel(",
            f"    {source.path!r},",
            f'    sheet_name={options.sheet!r}, engine="calamine", {rows},',
            "    dtype=object, na_filter=False,",
            ")",
        ]
    if source.format == "parquet":
        module = "pyarrow.parquet"
        call = f"read_table({source.path!r}).to_pandas(ignore_metadata=True)"
    else:
        module = "pyreadstat"
        encoding = f", encoding={options.encoding!r}" if options.encoding else ""
        call = f"{STATISTICAL_READERS[source.format]}({source.path!r}{encoding})[0]"
    return [f"import {module}", f"cells = {module}.{call}", "cells.columns = range(cells.shape[1])"]


def _value(column: Conversion, source: Source) -> str:
    place = column.place
    gaps = [cell for cell, label in column.swaps if label is None]
    labels = {cell: label for cell, label in column.swaps if label is not None}
    patterns = column.patterns
    if column.from_text:
        value = f"text({place}, {gaps!r})" if gaps else f"text({place})"
        value += f'.str.removesuffix(".0").replace({labels!r})' if labels else ""
    elif source.format in ("text", "sheet"):
        value = f"text({place}, MISSING)"
        if source.format == "text" and source.options.decimal == "," and column.kind == "number":
            patterns = ((",", "."),)
    else:
        value = f"cells[{place}]"
    for pattern, replacement in patterns:
        value += f".str.replace({pattern!r}, {replacement!r}, regex=True)"

    if column.kind == "date":
        return f'pd.to_datetime({value}, format="mixed", dayfirst={column.day_first})'
    if column.kind == "category":
        return value
    blanks = ", ".join(f'float("{blank!r}")' for blank in column.blanks)
    return f"{value}.astype(float)" + (f".mask(lambda x: x.isin([{blanks}]))" if blanks else "")
