"""Everything that needs no screen. The names below are the Python interface.

They are imported on first use, so that the window and `--help` start quickly.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "analysis.results": ("Result", "assess", "compare", "select"),
    "core.errors": ("StepforwardError",),
    "core.settings": ("Move", "Settings"),
    "core.steps": ("Derive", "DropRows", "KeepLevels", "KeepRange", "MergeLevels", "MissingCode"),
    "data.options": ("ReadOptions",),
    "data.reading": ("read_table",),
    "data.table": ("Table",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
