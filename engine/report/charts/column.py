"""The small chart of one column's values."""

import numpy as np

from ...core.text import count
from ...data.profile import Distribution
from ..plot import Axis, Chart, Series


def distribution(name: str, found: Distribution) -> Chart:
    """A histogram, or a bar for each level. It has no titles, so that it fits in a corner."""
    counts = np.array(found.counts, dtype=float)
    if found.edges:
        edges = np.array(found.edges)
        x, axis = (edges[:-1] + edges[1:]) / 2, Axis()
    else:
        x, axis = np.arange(len(counts), dtype=float), Axis(names=found.labels)

    def describe(at: int) -> str:
        return f"{found.labels[at]}\n{count(found.counts[at], 'row')}"

    return Chart(
        name,
        axis,
        Axis(hidden=True),
        (Series("bars", x, counts, describe=describe),),
        caption=f"Empty in {count(found.gaps, 'row')}." if found.gaps else "",
    )
