"""A report as a Word file, with real headings, lists and tables."""

import io
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, BinaryIO

import docx
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Emu

from ...core.progress import SILENT, Progress
from ..blocks import Block, Document, Figures, Grid, Paragraph, Subheading
from ..plot import PAGE_WIDTH, Chart
from ..safe import one_line, printable
from .columns import column_widths
from .paper import A4, WHOLE_TABLE, Paper
from .templates import TEMPLATES

_EMU, _TWIPS = 9525, 15  # in a pixel
_TABLE_TYPE = 17  # in half points
_STYLES = {
    "plain": "Normal",
    "lead": "Lead",
    "bullet": "ListBullet",
    "caution": "Caution",
    "small": "Caption",
}


def write_word(
    document: Document,
    images: Mapping[Chart, bytes],
    stream: BinaryIO,
    paper: Paper = A4,
    progress: Progress = SILENT,
) -> None:
    file = _blank(document, paper)
    _text(file, document.title, "Title")
    _text(file, document.subtitle, "Subtitle")
    for place, section in enumerate(document.sections):
        _text(file, section.title, "Heading1")
        for at, block in enumerate(section.blocks):
            progress.update(place / len(document.sections), "Writing the Word file")
            _add(file, block, section.leads_on(at), images)
    file.save(stream)


def _blank(document: Document, paper: Paper) -> Any:
    file = docx.Document()
    ours = list(parse_xml(TEMPLATES.get_template("word-styles.xml").render(table_type=_TABLE_TYPE)))
    names = {style.get(qn("w:styleId")) for style in ours}
    styles = file.styles.element
    for style in list(styles):
        if style.get(qn("w:styleId")) in names:
            styles.remove(style)
    styles.extend(ours)
    # Without this, Word opens the file in the compatibility mode of its 2010 release.
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")

    about = file.core_properties
    about.title, about.author, about.comments = one_line(document.title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)

    page = file.sections[0]
    page.page_width, page.page_height = Emu(paper.width * _EMU), Emu(paper.height * _EMU)
    page.left_margin = page.right_margin = Emu(int(paper.side * _EMU))
    page.top_margin, page.bottom_margin = Emu(paper.top * _EMU), Emu(paper.bottom * _EMU)
    page.footer_distance = Emu(paper.bottom * _EMU // 2)
    footer = page.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(Emu(PAGE_WIDTH * _EMU), WD_TAB_ALIGNMENT.RIGHT)
    for text, field in ((f"{one_line(document.footer)}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(text)
        footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): field}))
    return file


def _text(container: Any, text: str, style: str) -> Any:
    paragraph = container.add_paragraph(printable(text))
    paragraph._p.style = style  # by name, python-docx would search all styles each time
    return paragraph


def _add(file: Any, block: Block, leads_on: bool, images: Mapping[Chart, bytes]) -> None:
    match block:
        case Paragraph():
            paragraph = _text(file, block.text, _STYLES[block.style])
            paragraph.paragraph_format.keep_with_next = leads_on or None
        case Subheading():
            _text(file, block.text, "Heading2")
        case Figures(charts=(chart,)):
            _figure(file, chart, images[chart])
        case Figures():
            table = file.add_table(1, len(block.charts))
            table._tbl.tblStyle_val = "Figures"
            table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            for cell, chart in zip(table.rows[0].cells, block.charts, strict=True):
                cell._tc.clear_content()
                _figure(cell, chart, images[chart])
        case Grid():
            _table(file, block)


def _figure(container: Any, chart: Chart, image: bytes) -> None:
    _text(container, chart.title, "Heading2")
    paragraph = _text(container, "", "Normal")
    paragraph.paragraph_format.keep_with_next = bool(chart.caption)
    width, height = (Emu(pixels * _EMU) for pixels in chart.size)
    picture = paragraph.add_run().add_picture(io.BytesIO(image), width, height)
    picture._inline.docPr.set("descr", one_line(chart.title))
    if chart.caption:
        _text(container, chart.caption, "Caption")


def _table(file: Any, grid: Grid) -> None:
    """From a template: filling cells one by one through python-docx is many times slower."""
    if grid.title:
        _text(file, grid.title, "Heading2")
    widths, scale = column_widths(grid, _measure, [13.0] * len(grid.heads), PAGE_WIDTH)
    xml = TEMPLATES.get_template("word-table.xml").render(
        grid=grid,
        widths=[round(width * _TWIPS) for width in widths],
        size=int(_TABLE_TYPE * scale) if scale < 1 else None,
        whole=len(grid.rows) <= WHOLE_TABLE,
    )
    file.element.body.sectPr.addprevious(parse_xml(xml))
    if grid.caption:
        _text(file, grid.caption, "Caption")


def _measure(text: str, bold: bool) -> float:
    """A generous guess, as the reader's font is not known."""
    ems = sum(
        0.38 if c in " .,:-()fijlrtI" else 1 if c in "mwMW%" or c > "\u2e7f" else 0.68 for c in text
    )
    return ems * _TABLE_TYPE * 2 / 3 * (1.08 if bold else 1)
