"""Keeps users' text from being read as a command, a formula or broken markup."""

import re

# What XML cannot hold and terminals would obey: control characters other than tab and line feed.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile("\r\n|[\t\n\r\u2028\u2029]")
FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def printable(text: str) -> str:
    """Shows each control character as its escape, such as \\x07."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(_BREAKS.sub(" ", text))


def inert(text: str) -> str:
    """In CSV and pasted text, only a leading apostrophe can say that this is no formula."""
    return f"'{text}" if re.match(FORMULA_START, text) else text


def file_stem(text: str) -> str:
    """Fit for a file's name on any system."""
    return re.sub(r"[^\w ()-]+", " ", text).strip()[:80]
