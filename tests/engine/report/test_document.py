from dataclasses import replace

import pytest

from engine.core.notes import Note
from engine.report.blocks import Paragraph
from engine.report.document import build_document


@pytest.mark.parametrize("sections", [("summary", "trust"), ("summary",), ("trust", "model")])
def test_a_caution_is_given_once_with_or_without_the_finding(run_on, sections):
    run = replace(run_on(), notes=(Note("doubt", "Take care.", caution=True),))
    blocks = [
        block for each in build_document(run, None, sections).sections for block in each.blocks
    ]
    assert blocks.count(Paragraph("Take care.", "caution")) == 1
