"""How the width of a page is shared among a table's columns."""

from collections.abc import Callable

from ..blocks import Grid

_SMALLEST = 0.7


def column_widths(
    grid: Grid, measure: Callable[[str, bool], float], extra: list[float], total: float
) -> tuple[list[float], float]:
    """Widths that add up to `total`, and the scale of the type, which is 1 unless it must shrink.

    Heads wrap first, then text, and last the type shrinks, so that numbers stay whole.
    `measure` gives the width of a text, bold or not, and `extra` what each column needs besides.
    """
    body = [0.0] * len(grid.heads)
    for row in grid.rows:
        bold = row.tone == "strong"
        body = [max(w, measure(cell.text, bold)) for w, cell in zip(body, row.cells, strict=True)]
    least, snug, roomy = [], [], []
    for head, cells, more in zip(grid.heads, body, extra, strict=True):
        word = max((measure(each, True) for each in head.title.split()), default=0.0)
        word = min(word, total / 5)
        least.append(max(word, cells if head.numeric else min(cells, total / 3.8)) + more)
        snug.append(max(word, cells) + more)
        roomy.append(max(measure(head.title, True), cells) + more)
    if sum(least) > total:
        scale = (total - sum(extra)) / (sum(least) - sum(extra))
        if scale < _SMALLEST:
            return [width * total / sum(least) for width in least], _SMALLEST
        return [more + (w - more) * scale for w, more in zip(least, extra, strict=True)], scale
    for low, high in ((least, snug), (snug, roomy)):
        if sum(high) > total:
            part = (total - sum(low)) / (sum(high) - sum(low))
            return [a + (b - a) * part for a, b in zip(low, high, strict=True)], 1.0
    # A column of row numbers stays narrow, beside what it numbers.
    grows = [float(place > 0 or not head.numeric) for place, head in enumerate(grid.heads)]
    spare = (total - sum(roomy)) / sum(grows)
    return [width + spare * grow for width, grow in zip(roomy, grows, strict=True)], 1.0
