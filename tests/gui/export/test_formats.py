import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import docx
import lxml.html
import numpy as np
import openpyxl
import pandas as pd
import pytest
from docx.table import Table
from pypdf import PdfReader

from engine import read_table, select
from engine.analysis.comparing import compare
from engine.core.errors import StepforwardError
from engine.report import sentences
from engine.report.blocks import Grid
from engine.report.document import build_document
from engine.report.formats import FORMATS
from gui.export.headless import export_report

NAMES = ["Pay (£)", "a:b", "age<65", "R&D", "=1+1", "x", "x (2)", "<b>bell\\x07</b>", "<r>&</r>"]


@pytest.fixture
def export(qapp, tmp_path):
    def export(result, suffix, comparison=None):
        path = tmp_path / f"report{suffix}"
        export_report(path, result.table, result.run, comparison)
        return path

    return export


def html_tables(path):
    page = lxml.html.parse(path)
    return {
        table.getparent().getprevious().text: [
            [c.text_content() for c in row] for row in table.iter("tr")
        ]
        for table in page.iter("table")
    }


def word_tables(path):
    content = list(docx.Document(path).iter_inner_content())
    return {
        before.text: [[cell.text for cell in row.cells] for row in table.rows]
        for before, table in pairwise(content)
        if isinstance(table, Table) and not isinstance(before, Table)
    }


def excel_tables(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def pdf_pages(path):
    """Each page's lines, with the cells of a table two spaces apart."""
    pages = (page.extract_text(extraction_mode="layout") for page in PdfReader(path).pages)
    return [
        [line.strip().replace("\t", " ") for line in page.splitlines() if line.strip()]
        for page in pages
    ]


def squeezed(text):
    return re.sub(r"\s+", "", text)


def under(table, head, key="Term"):
    heads, *rows = table
    return {row[heads.index(key)]: row[heads.index(head)] for row in rows}


@pytest.mark.parametrize(
    "suffix, read, digits",
    [(".html", html_tables, 4), (".docx", word_tables, 4), (".xlsx", excel_tables, 15)],
)
def test_numbers_and_names_stand_under_their_heads(awkward, export, suffix, read, digits):
    run, tables = awkward.run, read(export(awkward, suffix))
    for head, field in (("Estimate", "estimate"), ("Std. error", "std_error"), ("95% low", "low")):
        found = under(tables["Coefficients"], head)
        assert set(NAMES) <= set(found)
        expected = [getattr(each, field) for each in run.fit.coefficients]
        assert list(map(float, found.values())) == pytest.approx(expected, rel=10 ** (1 - digits))
    ranking = tables.get("Ranking") or tables["Variables in order of entry"]
    scores = list(map(float, under(ranking, "Adjusted R²", "Variable").values()))
    assert scores == pytest.approx([each.score for each in run.ranking], abs=10**-digits)
    unseen = float(tables["Score on unseen rows"][2][1])
    assert unseen == pytest.approx(run.assessment.unseen.score, abs=10 ** (1 - digits))


def test_the_web_page_is_one_file_with_no_markup_of_the_users(awkward, export):
    page = lxml.html.parse(export(awkward, ".html")).getroot()
    assert [heading.text for heading in page.iter("h2")] == [
        *("Finding", "Ranking", "How far to trust it", "Final model"),
        *("Diagnostics", "Every iteration", "Methods"),
    ]
    assert all(link.startswith(("#", "data:image/png")) for _, _, link, _ in page.iterlinks())
    assert len(page.findall(".//img")) == len(build_document(awkward.run).charts)
    assert not page.xpath("//b | //r | //script")
    text = page.text_content()
    assert awkward.run.assessment.verdict.split(".")[0] in text
    for needed in (
        sentences.P_VALUE_CAUTION,
        awkward.run.criterion.formula,
        "seed was 0",
        pd.__version__,
    ):
        assert needed in text


def test_word_has_real_headings_repeated_heads_and_page_numbers(awkward, export):
    file = docx.Document(export(awkward, ".docx"))
    headings = [each.text for each in file.paragraphs if each.style.name == "Heading 1"]
    assert headings[:2] == ["Finding", "Ranking"]
    tables = [table for table in file.tables if table.style.name == "Report"]
    assert tables and all(table.rows[0]._tr.xpath(".//w:tblHeader") for table in tables)
    assert len(file.inline_shapes) == len(build_document(awkward.run).charts)
    assert file.sections[0].footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]


def test_excel_has_frozen_heads_and_no_formula(awkward, export):
    book = openpyxl.load_workbook(export(awkward, ".xlsx"))
    assert book.sheetnames[:3] == ["Summary", "Charts", "Ranking"]
    assert {sheet.freeze_panes for sheet in book.worksheets[2:]} == {"A2"}
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert {cell.data_type for cell in book["Coefficients"]["B"][1:]} == {"n"}


def test_the_pdf_has_selectable_numbers_under_their_heads(awkward, export):
    lines = [line for page in pdf_pages(export(awkward, ".pdf")) for line in page]
    start = next(
        at for at, line in enumerate(lines) if squeezed(line).startswith("TermEstimateStd")
    )
    rows = (re.split(r"\s{2,}", line) for line in lines[start + 1 : start + 12])
    found = {squeezed(row[0]): float(row[1]) for row in rows}
    assert {squeezed(name) for name in NAMES} <= set(found)
    expected = [each.estimate for each in awkward.run.fit.coefficients]
    assert list(found.values()) == pytest.approx(expected, rel=1e-3)


def test_a_long_pdf_loses_no_figure_and_no_row_at_a_page_break(export):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 40))
    frame = pd.DataFrame(values).add_prefix("column").assign(y=values.sum(1) + rng.normal(size=200))
    result = select(frame, "y")
    pages, document = pdf_pages(export(result, ".pdf")), build_document(result.run)
    lines = [squeezed(line) for page in pages for line in page]
    for number, page in enumerate(pages, 1):
        assert squeezed(page[-1]).endswith(f"Page{number}of{len(pages)}")
        assert not re.search(r"column\d+\s{2,}", page[0]), "a table goes on without its heads"
        assert not re.fullmatch(r"Iteration\s*\d+", page[-2]), "a heading ends a page"
    for chart in document.charts:
        assert any(squeezed(chart.title) in line for line in lines)
    assert any("Candidatestried" in line for line in lines)
    blocks = (block for section in document.sections[:-1] for block in section.blocks)
    for row in (row for block in blocks if isinstance(block, Grid) for row in block.rows):
        if row.key is not None:
            assert squeezed("".join(cell.text for cell in row.cells)) in lines


def test_with_many_candidates_pages_have_the_leading_ones_and_excel_all(export):
    values = np.random.default_rng(0).normal(size=(1200, 1001))
    frame = pd.DataFrame(values[:, 1:]).add_prefix("v").assign(y=values[:, :4].sum(1))
    result = select(frame, "y", max_terms=3)
    assert max(map(len, html_tables(export(result, ".html")).values())) < 50
    tables = excel_tables(export(result, ".xlsx"))
    assert len(tables["Ranking"]) == 1001
    moves = {(row[0], row[1]): row[3] for row in tables["Every move tried"][1:]}
    expected = {
        (each.number, move.term): move.score
        for each in result.run.iterations
        for move in result.run.candidates_at(each.number)
    }
    assert moves == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_intercept_alone_works_in_every_format(export, suffix):
    x = [11, 11, 9, 9, -9, -9, -11, -11]
    result = select(pd.DataFrame({"x": x, "y": [2.1, 1.9, -1.9, -2.1] * 2}), "y")
    path = export(result, suffix, compare(result.table, result.run.settings))
    readers = {".pdf": pdf_pages, ".docx": word_tables, ".html": html_tables, ".xlsx": excel_tables}
    text = str(readers.get(suffix, Path.read_bytes)(path))
    assert "Intercept" in text
    assert suffix == ".py" or "Backward" in text


def test_a_report_never_replaces_the_data_file(qapp, tmp_path):
    path = tmp_path / "data.xlsx"
    pd.DataFrame({"x": [1, 2, 4, 3, 7], "y": [2, 3, 9, 5, 11]}).to_excel(path, index=False)
    before, result = path.read_bytes(), select(read_table(path), "y")
    with pytest.raises(StepforwardError, match="is the data file"):
        export_report(path, result.table, result.run)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "name, message", [("report.txt", "endings are"), ("no/r.pdf", "not write")]
)
def test_a_bad_name_gets_a_plain_message(qapp, awkward, tmp_path, name, message):
    with pytest.raises(StepforwardError, match=message):
        export_report(tmp_path / name, awkward.table, awkward.run)
    assert not list(tmp_path.iterdir())


def test_a_pdf_needs_no_display(tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,3\n4,9\n3,5\n7,11\n")
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    main = Path(__file__).parents[3] / "main.py"
    subprocess.run(
        [sys.executable, main, "run", "data.csv", "--target", "y", "--report", "out.pdf"],
        cwd=tmp_path,
        env={name: value for name, value in os.environ.items() if name not in hidden},
        check=True,
        capture_output=True,
    )
    assert squeezed(pdf_pages(tmp_path / "out.pdf")[0][0]) == "Whatexplainsy?"


def test_a_pdf_keeps_its_dots_light_and_sharp(export):
    """Curves for every dot would take so long to pack that the window paused."""
    values = np.random.default_rng(0).normal(size=(3000, 2))
    result = select(pd.DataFrame({"x": values[:, 0], "y": values.sum(axis=1)}), "y")
    pages = PdfReader(export(result, ".pdf")).pages
    strokes = b"".join(page.get_contents().get_data() for page in pages)
    assert strokes.count(b" l\n") >= 3 * 3000 and strokes.count(b" c\n") < 500
    assert not any(page.images for page in pages)
