"""Cuts a text file into blocks of whole rows, which can then be parsed side by side."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from ..core.errors import StepforwardError
from .limits import LONGEST_ROW

_TAIL = 2_000


def split(stream: BinaryIO, encoding: str, size: int, separator: str) -> Iterator[bytes]:
    """The file as UTF-8, in blocks of about `size` bytes."""
    text = None if encoding == "utf-8" else io.TextIOWrapper(stream, encoding, newline="")
    rest = b""
    try:
        while len(fresh := text.read(size).encode() if text else stream.read(size)) >= size:
            data = rest + fresh
            end = _last_break(data, separator)
            if end:
                yield data[:end]
            rest = data[end:]
            if len(rest) > LONGEST_ROW:
                raise StepforwardError(
                    f"A row of the file is longer than the limit of {LONGEST_ROW // 10**6} MB. "
                    "Check that it is a table with one row on each line."
                )
    finally:
        if text and not stream.closed:
            text.detach()
    # Old Windows programs end a file with Ctrl-Z.
    if last := (rest + fresh).removesuffix(b"\x1a"):
        yield last


def _line_start(data: bytes, before: int) -> int:
    feed = data.rfind(b"\n", 0, before)
    return max(feed, data.rfind(b"\r", feed + 1, before)) + 1


def _last_break(data: bytes, separator: str) -> int:
    """Just past the last line end outside quotes; if all are inside, past the last of all."""
    # A final CR may be the first half of a CRLF.
    last = end = _line_start(data, len(data) - data.endswith(b"\r"))
    if b'"' not in data:
        return end
    # Counting marks would be misled by one that is plain text, as in 5'10". A mark between a
    # separator and other text is sure to open a cell, so the scan can start at a late one.
    edge = rb"\r\n" + re.escape(separator.encode())
    sure = re.compile(rb'[%b]"[^"%b]' % (edge, edge)).search(data, max(end - _TAIL, 0), end)
    quoted = re.compile(rb'"(?:(?<![^%b]")|(?<=[%b] "))(?:[^"]++|"")*+"?' % (edge, edge))
    for start in (sure.start(), 0) if sure else (0,):
        end = last
        for cell in reversed(list(quoted.finditer(data, start))):
            if cell.start() < end <= cell.end():
                end = _line_start(data, cell.start())
        if end > start:
            return end
    return last
