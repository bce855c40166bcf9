"""Reads text with separators: the first rows say how, and the rest is parsed in blocks."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..core.arrays import Bools
from ..core.errors import StepforwardError
from ..core.text import count
from .blocks import BLOCK, LEVELS, MOMENT, NUMBER, WORDS, Parser
from .cells import filled, tidy
from .convert import CODE
from .dates import ISO
from .dialect import Dialect, dialect_of
from .findings import file_rows
from .grid import Grid, Job
from .header import HEAD_ROWS, Header, Rows, find_header, look
from .limits import require_room
from .numerals import AMBIGUOUS, Convention
from .splitting import split

# A table has too few words to tell code pages apart: given more of them, chardet takes "région"
# among numbers for Cyrillic.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_TELLING = 1 << 20  # the bytes that chardet sees
# The head ends at the first of these numbers of rows and cells that it reaches.
_HEAD_SIZES = ((HEAD_ROWS, 0), (40, 500), (20, 3_000), (8, 50_000))
_PLAIN = {
    mark: re.compile(rf"(?:[-+]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?\0)+", re.ASCII)
    for mark in ".,"
}
_CODE = re.compile(CODE)
_YEAR = re.compile(r"(19|20)\d\d")


def read_text(origin: Path | str, job: Job) -> Grid:
    """`origin` is a file, or pasted text."""
    encoding = "utf-8" if isinstance(origin, str) else _encoding(origin, job)
    try:
        return _read(origin, encoding, job)
    except UnicodeError:
        raise StepforwardError(
            f"The text is not all valid {encoding}. Choose its encoding in the import options, "
            "or save it again as CSV UTF-8."
        ) from None


def _encoding(path: Path, job: Job) -> str:
    import chardet

    with path.open("rb") as stream:
        start = stream.read(_TELLING)
    found = (
        job.options.encoding
        or chardet.detect(
            start, max_bytes=_TELLING, compat_names=False, include_encodings=_DETECTED
        )["encoding"]
    )
    if found is None:
        raise StepforwardError(
            "It holds neither text nor a kind of table that Stepforward reads. "
            "Save the data as CSV or as an Excel workbook."
        )
    try:
        "".encode(found)
    except LookupError:
        raise StepforwardError(f'"{found}" is not an encoding. Try utf-8 or cp1252.') from None
    encoding = codecs.lookup(found).name
    encoding = "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding
    job.source = replace(job.source, options=replace(job.source.options, encoding=encoding))
    if job.options.encoding is None and not encoding.startswith("utf"):
        job.findings.add(
            "encoding",
            f"The file is not UTF-8 and was read as {encoding}. If accents or symbols look wrong, "
            "choose another encoding in the import options.",
        )
    return encoding


def _read(origin: Path | str, encoding: str, job: Job) -> Grid:
    pasted = origin.encode(errors="replace") if isinstance(origin, str) else b""
    size = origin.stat().st_size if isinstance(origin, Path) else len(pasted)

    def blocks(block: int, separator: str) -> Iterator[bytes]:
        with origin.open("rb") if isinstance(origin, Path) else io.BytesIO(pasted) as stream:
            yield from split(stream, encoding, block, separator)

    lines, skip = _first_lines(blocks(1 << 16, ","), job.options.header_row or 0)
    start = b"".join(lines)
    if b"\0" in start:
        raise StepforwardError(
            "It holds bytes that are not text. If it is a text file, choose its encoding in the "
            "import options; otherwise save the data as CSV or as an Excel workbook."
        )
    dialect = dialect_of(start, job.options.separator)
    raw, _ = dialect.rows(dialect.prepare(start).decode())
    job.head = head = [list(map(tidy, row)) for row in raw]
    job.source = replace(
        job.source,
        options=replace(job.source.options, separator=dialect.separator),
        layout=replace(
            job.source.layout, aligned=dialect.aligned, bare_returns=_bare_returns(start)
        ),
    )
    require_room(0, max(map(len, head), default=0), 0)

    job.progress.check()
    header = find_header(head, job.options.header_row, job.findings)
    body = [row for row in head[header.above :] if any(row)]
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else 0
    header = _align(header, body, usual, dialect, job)
    width = max(len(header.names), usual) if header.row else max(map(len, body), default=0)
    convention = Convention.of(
        (cell for row in body for cell in row), dialect.separator, job.options.decimal
    )
    if not width:
        return Grid((), header, convention)
    sample = [row for row in body if 2 * len(row) > width] or [[""] * width]
    lines_of = islice(zip_longest([""] * width, *sample, fillvalue=""), width)
    types = tuple(_type(line, convention, job.markers) for line in lines_of)

    job.progress.check()
    rows = size / len(start) * len(head)
    if job.most_rows is None:
        words = sum(kind == WORDS for kind in types)
        require_room(rows, width, 10 * rows * width + 3 * size * words / width)
    # Rewriting spaces keeps every line, so the lines above the data can be counted on either side.
    text = dialect.prepare(start).decode()
    above = text[: dialect.rows(text, header.above)[1]].encode()
    skip += sum(map(len, lines[: len(above.splitlines())]))

    seen = frozenset(job.markers).intersection(chain.from_iterable(body))
    parser = Parser(dialect, types, convention.decimal, job.markers, seen, header.above)
    block = max(BLOCK, min(20_000 * width, 16 * BLOCK))
    while True:
        parts = islice(
            _after(blocks(block, dialect.separator), skip), None if job.most_rows is None else 1
        )
        result = parser.read(parts, size, job.progress.part(0, 0.9))
        if not isinstance(result, Parser):
            return Grid(result[0], header, convention, result[1])
        parser = result


def _first_lines(blocks: Iterator[bytes], before: int) -> tuple[list[bytes], int]:
    """Enough lines to find the table in, and the length of the byte-order mark before them."""
    lines: list[bytes] = []
    cells = wide = mark = 0
    for block in blocks:
        if not lines and block.startswith(codecs.BOM_UTF8):
            mark = len(codecs.BOM_UTF8)
            block = block[mark:]
        for line in block.splitlines(keepends=True):
            lines.append(line)
            found = sum(map(line.count, b",;\t|")) or line.count(b" ")
            if len(lines) > before:
                cells, wide = cells + found, wide + bool(found and line.strip(b",;\t| \r\n"))
            enough = any(wide >= rows and cells >= least for rows, least in _HEAD_SIZES)
            if enough or len(lines) > 5_000 + before:
                return lines, mark
    return lines, mark


def _bare_returns(text: bytes) -> bool:
    return b"\r" in text and b"\r\n" not in text


def _after(blocks: Iterator[bytes], skip: int) -> Iterator[bytes]:
    for block in blocks:
        yield block[skip:] if skip else block
        skip = max(skip - len(block), 0)


def _align(header: Header, body: Rows, usual: int, dialect: Dialect, job: Job) -> Header:
    """Puts each name over its column where the header has one cell more or fewer than the rows."""
    names = header.names
    if dialect.separator == " " and len(names) == usual + 1 and names[0] == "#":
        return replace(header, names=names[1:])
    rows = [row for row in body if len(row) == usual]
    if not names or len(names) + 1 != usual or not any(row[-1] for row in rows):
        return header
    firsts = [row[0] for row in rows]
    counted = all(map(str.isdigit, firsts)) and firsts == sorted(firsts, key=lambda n: (len(n), n))
    if len(set(firsts)) < len(firsts) or not (counted or look(firsts[0]) == "word"):
        return header
    job.findings.add(
        "row_names",
        f"The header has {count(len(names), 'name')} for {usual:,} columns, so the first column "
        "was taken to name the rows, as R writes them. Check that each name is over its column.",
        caution=True,
    )
    return replace(header, names=["", *names])


def _type(sample: Sequence[str], convention: Convention, markers: Sequence[str]) -> pa.DataType:
    """Numbers or dates where Arrow's own parsing cannot misread the column, and otherwise text."""
    cells = set(sample).difference(("", *markers))
    if cells and all(map(ISO.fullmatch, cells)):
        return MOMENT
    if not cells or not _PLAIN[convention.decimal].fullmatch("\0".join(cells) + "\0"):
        return WORDS if len(cells) > max(0.9 * len(sample), 20) else LEVELS
    if all(map(str.isdigit, cells)):
        # Codes of one length, such as postcodes, may show their first leading zero much later.
        lengths = set(map(len, cells))
        alike = (
            len(lengths) == 1 and 3 <= min(lengths) <= 6 and not all(map(_YEAR.fullmatch, cells))
        )
        if alike or any(map(_CODE.fullmatch, cells)):
            return LEVELS
    doubtful = not convention.settled and convention.separator != ","
    return LEVELS if doubtful and any(map(AMBIGUOUS.fullmatch, cells)) else NUMBER


def check_lengths(grid: Grid, kept: Bools, job: Job) -> None:
    """A row of data with too many or too few cells may have them under the wrong names."""
    named = len(grid.header.names) or len(grid.columns)
    uneven = {row: cells for row, cells in grid.ragged.items() if kept[row]}
    for place in range(named, len(grid.columns)):
        uneven |= dict.fromkeys(np.flatnonzero(kept & filled(grid.columns[place]))[:1], place + 1)
    aligned = job.source.options.separator == " "
    for row, cells in sorted(uneven.items()):
        if cells > named or (aligned and cells < named):
            advice = (
                "Put quotes around values that hold a space, and write NA where one is missing."
                if aligned
                else "Put quotes around values that hold the separator, or choose another "
                "separator or header row in the import options."
            )
            raise StepforwardError(
                f"There are {count(cells, 'cell')} in {file_rows([grid.header.above + row])} for "
                f"{count(named, 'column')}, so it is unclear which belongs where. {advice}"
            )
    if short := [grid.header.above + row for row, cells in uneven.items() if cells < named]:
        job.findings.add(
            "short_rows",
            f"There are fewer than {named:,} cells in {file_rows(short)}. The last columns count "
            "as missing there; check that the file is whole and no separator is lacking.",
            caution=True,
        )
