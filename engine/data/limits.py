"""The largest tables that are read."""

from ..core.errors import StepforwardError
from ..core.memory import require_memory

MOST_ROWS = 100_000_000
MOST_COLUMNS = 50_000
LONGEST_ROW = 16_000_000  # bytes


def require_room(rows: float, columns: int, size: float) -> None:
    """`size` is the memory that reading will take, in bytes."""
    if columns > MOST_COLUMNS:
        raise StepforwardError(
            f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Save only the columns that you need."
        )
    if rows > MOST_ROWS:
        raise StepforwardError(
            f"The table has about {rows:,.0f} rows, and the limit is {MOST_ROWS:,}. "
            "Save a random sample of its rows."
        )
    require_memory(
        size, "Reading the table", "Save fewer rows or columns, or close other programs."
    )
