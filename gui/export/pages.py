"""Lays a report out in pages, for the PDF and its preview.

QTextDocument lays out a whole report in one call that freezes every other thread, and cannot keep
a heading with what follows it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.core.progress import SILENT, Progress
from engine.report.blocks import Block, Cell, Document, Figures, Grid, Paragraph, Subheading
from engine.report.formats.columns import column_widths
from engine.report.formats.paper import WHOLE_TABLE, Paper
from engine.report.plot import PAGE_WIDTH, Chart

from .ink import BLUE, FAINT, LINE, MUTED, Box, Drawing, Mark, Ruler, Style, Text

_TITLE, _SECTION, _HEADING = Style(24, True), Style(17, True, BLUE), Style(12, True)
_BODY, _SMALL = Style(12), Style(10, colour=MUTED)
_TONES = {"plain": Style(10), "strong": Style(10, True), "faint": Style(10, colour=FAINT)}
_PANELS = {"lead": (Style(13, True), BLUE, "#eef3ff"), "caution": (_BODY, "#d98a00", "#fff6e0")}
_PAD, _BAR = 6, 52


@dataclass(frozen=True)
class Page:
    marks: list[Mark]
    sections: list[str]  # the keys of those that start on it


@dataclass(frozen=True)
class _Strip:
    """A slice across the page that is never cut. One without marks is only space."""

    height: float
    marks: tuple[Mark, ...] = ()
    keep: bool = True  # with the next
    heads: tuple["_Strip", ...] = ()  # repeated above it, should it start a page
    section: str = ""


def lay_out(document: Document, paper: Paper, progress: Progress = SILENT) -> list[Page]:
    setter = _Setter()
    pages, floor = [Page([], [])], paper.height - paper.bottom
    y = float(paper.top)
    for chain in _chains(setter.document(document)):
        progress.check()
        height = sum(strip.height for strip in chain)
        must_move = y + height > floor and height < 0.9 * (floor - paper.top)
        for strip in chain:
            if not strip.marks:
                y += strip.height
                continue
            placed = [strip]
            if must_move or y + strip.height > floor:
                pages.append(Page([], []))
                y, must_move, placed = paper.top, False, [*strip.heads, strip]
            for each in placed:
                pages[-1].marks.extend(
                    replace(m, x=m.x + paper.side, y=m.y + y) for m in each.marks
                )
                y += each.height
            pages[-1].sections.extend(filter(None, [strip.section]))
    for number, page in enumerate(pages, 1):
        page.marks.extend(setter.footer(document, paper, f"Page {number} of {len(pages)}"))
    return pages


def _chains(strips: Iterator[_Strip]) -> Iterator[list[_Strip]]:
    """Runs of strips that belong on one page."""
    chain = []
    for strip in strips:
        chain.append(strip)
        if not strip.keep:
            yield chain
            chain = []
    yield chain


class _Setter:
    """Turns blocks into strips."""

    def __init__(self) -> None:
        self._ruler = Ruler()

    def document(self, document: Document) -> Iterator[_Strip]:
        yield from self._lines(document.title, _TITLE)
        yield from self._lines(document.subtitle, Style(11, colour=MUTED))
        for section in document.sections:
            yield _Strip(22)
            marks = (Text(0, 0, section.title, _SECTION), Box(0, 27, PAGE_WIDTH, 0.7, LINE))
            yield _Strip(31, marks, section=section.key)
            for place, block in enumerate(section.blocks):
                *strips, last = self._block(block)
                yield from strips
                yield replace(last, keep=section.leads_on(place))

    def footer(self, document: Document, paper: Paper, number: str) -> list[Mark]:
        y, right = paper.height - paper.bottom + 24, paper.side + PAGE_WIDTH
        name = self._ruler.wrap(document.footer, _SMALL, PAGE_WIDTH - 120)[0]
        x = right - self._ruler.width(number, _SMALL)
        return [Text(paper.side, y, name, _SMALL), Text(x, y, number, _SMALL)]

    def _block(self, block: Block) -> list[_Strip]:
        match block:
            case Subheading():
                return self._heading(block.text)
            case Paragraph():
                return self._paragraph(block)
            case Figures():
                return [_Strip(14), self._figures(block.charts)]
            case Grid():
                title = self._heading(block.title) if block.title else []
                caption = (
                    self._paragraph(Paragraph(block.caption, "small")) if block.caption else []
                )
                return [*title, _Strip(5), *self._table(block), *caption]

    def _lines(self, text: str, style: Style, x: float = 0, right: float = 0) -> list[_Strip]:
        lines = self._ruler.wrap(text, style, PAGE_WIDTH - x - right)
        return [
            # No page ends with a paragraph's first line or starts with its last.
            _Strip(style.line, (Text(x, 0, line, style),), keep=not 1 < at < len(lines) - 2)
            for at, line in enumerate(lines)
        ]

    def _heading(self, text: str) -> list[_Strip]:
        return [_Strip(14), *self._lines(text, _HEADING)]

    def _paragraph(self, block: Paragraph) -> list[_Strip]:
        if block.style == "bullet":
            first, *rest = self._lines(block.text, _BODY, 16)
            dot = Text(3, 0, "•", replace(_BODY, colour=BLUE))
            return [_Strip(3), replace(first, marks=(dot, *first.marks)), *rest]
        if block.style not in _PANELS:
            return [
                _Strip(6),
                *self._lines(block.text, _SMALL if block.style == "small" else _BODY),
            ]
        style, edge, fill = _PANELS[block.style]
        strips = [_Strip(7), *self._lines(block.text, style, 14, 10), _Strip(7)]
        shaded = []
        for strip in strips:
            # Each box overlaps the next, or viewers show a hairline between them.
            height = strip.height + 1
            boxes = (Box(0, 0, PAGE_WIDTH, height, fill), Box(0, 0, 3, height, edge))
            shaded.append(_Strip(strip.height, (*boxes, *strip.marks)))
        return [_Strip(6), *shaded]

    def _figures(self, charts: tuple[Chart, ...]) -> _Strip:
        marks: list[Mark] = []
        height = 0.0
        for chart, x in zip(charts, (0, PAGE_WIDTH - charts[0].size[0]), strict=False):
            width, y = chart.size[0], _HEADING.line + 2 + chart.size[1]
            marks += [Text(x, 0, chart.title, _HEADING), Drawing(x, _HEADING.line + 2, chart)]
            for line in self._ruler.wrap(chart.caption, _SMALL, width) if chart.caption else ():
                marks.append(Text(x, y, line, _SMALL))
                y += _SMALL.line
            height = max(height, y)
        return _Strip(height, tuple(marks))

    def _table(self, grid: Grid) -> Iterator[_Strip]:
        def measure(text: str, bold: bool) -> float:
            return self._ruler.width(text, _TONES["strong" if bold else "plain"])

        bars = [_BAR + _PAD if barred else 0 for barred in grid.barred]
        widths, scale = column_widths(grid, measure, [2.0 * _PAD + bar for bar in bars], PAGE_WIDTH)
        tones = {
            tone: replace(style, size=int(style.size * scale)) for tone, style in _TONES.items()
        }

        def row(cells: tuple[Cell, ...], style: Style, head: bool = False) -> list[_Strip]:
            """A strip for each line, so that even a row taller than the page loses nothing."""
            rooms = [width - 2 * _PAD - bar for width, bar in zip(widths, bars, strict=True)]
            texts = [self._ruler.wrap(c.text, style, r) for c, r in zip(cells, rooms, strict=True)]
            lines: list[list[Mark]] = [[] for _ in range(max(map(len, texts)))]
            for at, (cell, room) in enumerate(zip(cells, rooms, strict=True)):
                left, first = sum(widths[:at]) + _PAD, len(lines) - len(texts[at]) if head else 0
                for line, text in enumerate(texts[at], first):
                    slack = room - self._ruler.width(text, style) if grid.heads[at].numeric else 0
                    lines[line] += [Text(left + slack, 2, text, style)] if text else []
                if bars[at] and cell.bar:
                    colour = BLUE if style.bold else "#a9c1f5"
                    lines[0].append(Box(left + room + _PAD, 6, _BAR * cell.bar, 7, colour))
            height = style.line + 4.5
            if head:
                lines[0].insert(
                    0, Box(0, 0, PAGE_WIDTH, height + style.line * (len(lines) - 1), "#f0f3f8")
                )
            else:
                lines[-1].append(Box(0, height - 0.5, PAGE_WIDTH, 0.5, LINE))
            return [
                _Strip(height if marks is lines[-1] else style.line, tuple(marks))
                for marks in lines
            ]

        heads = tuple(row(tuple(Cell(head.title) for head in grid.heads), tones["strong"], True))
        yield from heads
        size = len(grid.rows)
        for place, each in enumerate(grid.rows):
            strips = [replace(s, heads=heads) for s in row(each.cells, tones[each.tone])]
            keep = size <= WHOLE_TABLE or not 2 <= place < size - 3
            yield from (*strips[:-1], replace(strips[-1], keep=keep))
