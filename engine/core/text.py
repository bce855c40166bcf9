"""How numbers, names and lists are written for people."""

import difflib
import math
from collections.abc import Iterable, Sequence


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, without rounding away the whole part; "" for no value."""
    if math.isnan(value):
        return ""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"


def percent(share: float) -> str:
    """Never rounds some to 0% or nearly all to 100%."""
    if 0 < share < 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"


def count(size: int, noun: str, plural: str | None = None) -> str:
    return f"{size:,} {noun if size == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], most: int = 6) -> str:
    """ "a, b and c", or "a, b and 9 more"."""
    shown = list(items) if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(names: Iterable[str], most: int = 6) -> str:
    return listing([f'"{name}"' for name in names], most)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else the first few."""
    names = {each.casefold(): each for each in known}
    close = difflib.get_close_matches(name.casefold(), names, n=1)
    if close:
        return f'Did you mean "{names[close[0]]}"?'
    return f"There are {quoted(names.values(), 10)}."


def unique_names(names: Iterable[str]) -> list[str]:
    """Tell twins apart as "x" and "x (2)", without taking a name that is already in use."""
    wanted = list(names)
    taken, seen, result = set(wanted), dict[str, int](), []
    for name in wanted:
        label = name
        while name in seen and label in taken:
            seen[name] += 1
            label = f"{name} ({seen[name]})"
        seen.setdefault(name, 1)
        taken.add(label)
        result.append(label)
    return result
