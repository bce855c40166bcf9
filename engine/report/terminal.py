"""A run as text for the terminal."""

import textwrap

from ..analysis.run import Run
from . import grids, sentences
from .blocks import Grid
from .safe import one_line

_WIDTH = 100
_LEFT_OUT = 10  # of the terms that were not selected, how many the summary lists


def as_text(grid: Grid) -> str:
    lines = [[one_line(head.title) for head in grid.heads]]
    lines += [[one_line(cell.text) for cell in row.cells] for row in grid.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    table = [
        "  ".join(
            text.rjust(width) if head.numeric else text.ljust(width)
            for text, width, head in zip(line, widths, grid.heads, strict=True)
        ).rstrip()
        for line in lines
    ]
    return "\n".join([one_line(grid.title), *table, *filter(None, [_wrapped(grid.caption)])])


def summary(run: Run) -> str:
    """What `stepforward run` prints."""
    opening = [sentences.headline(run), run.stop_reason, sentences.rows_sentence(run)]
    parts = ["\n".join(_wrapped(line) for line in opening if line)]
    if run.assessment:
        trust = [run.assessment.verdict, sentences.shortest_sentence(run)]
        trust += [sentences.stand_ins_sentence(run), *run.assessment.unavailable]
        parts.append(_wrapped(" ".join(filter(None, trust))))
    notes = sorted(run.notes, key=lambda note: not note.caution)
    parts.append(
        "\n".join(_wrapped(f"{'Caution' if n.caution else 'Note'}: {n.text}", "  ") for n in notes)
    )
    # In forward selection the ranking already is the path.
    removals = any(each.action == "remove" or each.past_stop for each in run.iterations)
    tables = [
        grids.path(run) if removals else None,
        grids.ranking(run, len(run.final.model) + _LEFT_OUT),
        grids.coefficients(run),
        grids.unseen_scores(run),
    ]
    parts += [as_text(grid) for grid in tables if grid]
    return "\n\n".join(filter(None, parts))


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        one_line(text),
        _WIDTH,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
