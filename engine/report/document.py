"""A run as a report that reads from the finding down to the detail."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date

from ..analysis.comparing import Comparison
from ..analysis.run import Run
from ..core.progress import SILENT, Progress
from ..core.settings import METHODS, MODELS
from . import charts, grids, sentences
from .blocks import Block, Document, Figures, Grid, Paragraph, Section, Subheading
from .effects import outcome
from .methods import methods_paragraphs
from .plot import Chart

SECTIONS = {
    "summary": "Finding",
    "ranking": "Ranking",
    "trust": "How far to trust it",
    "model": "Final model",
    "diagnostics": "Diagnostics",
    "comparison": "Comparison",
    "iterations": "Every iteration",
    "methods": "Methods",
}

_LEFT_OUT = 15  # how many terms that were not selected a page lists, if there are many
_ALL_MOVES = 300  # up to this many moves in all, the pages show every one
_MOST_NOTES = 30

Parts = Iterator[Block | Chart | None]


def sections_for(comparison: Comparison | None) -> list[str]:
    return [key for key in SECTIONS if key != "comparison" or comparison is not None]


def build_document(
    run: Run,
    comparison: Comparison | None = None,
    sections: Collection[str] = SECTIONS,
    *,
    complete: bool = False,
    progress: Progress = SILENT,
) -> Document:
    """A `complete` document, for a spreadsheet, has every row of every table."""
    short = complete or len(run.recipe.terms) <= len(run.final.model) + 2 * _LEFT_OUT
    most = None if short else len(run.final.model) + _LEFT_OUT
    parts = {
        "summary": _summary(run),
        "ranking": _ranking(run, most),
        "trust": _trust(run, complete, alone="summary" not in sections),
        "model": _model(run),
        "diagnostics": _diagnostics(run),
        "comparison": _comparison(comparison),
        "iterations": _iterations(run, complete),
        "methods": _methods(run, complete),
    }
    built = []
    for place, (key, title) in enumerate(SECTIONS.items()):
        progress.update(place / len(SECTIONS), "Writing the report")
        if key in sections and (blocks := _blocks(parts[key])):
            best = key == "iterations" and run.settings.method == "best"
            built.append(Section(key, "Around the best model" if best else title, blocks))
    settings, today = run.settings, date.today()
    about = [
        run.data_name,
        f"{MODELS[settings.model]} model",
        f"{METHODS[settings.method]} by {run.criterion.phrase}",
        f"{today.day} {today:%B %Y}",
    ]
    return Document(
        f"What explains {outcome(run)}?",
        " · ".join(about),
        f"Stepforward · {run.data_name}",
        tuple(built),
    )


def _blocks(parts: Iterable[Block | Chart | None]) -> tuple[Block, ...]:
    """Drops what is empty, and pairs square charts."""
    blocks: list[Block] = []
    for part in parts:
        if isinstance(part, Chart):
            match blocks:
                case [*_, Figures(charts=(left,))] if left.square and part.square:
                    blocks[-1] = Figures((left, part))
                case _:
                    blocks.append(Figures((part,)))
        elif part is not None and (part.rows if isinstance(part, Grid) else _has_text(part)):
            blocks.append(part)
    return tuple(blocks)


def _has_text(block: Block) -> bool:
    return not isinstance(block, Paragraph) or bool(block.text)


def _joined(*texts: str) -> Paragraph:
    return Paragraph(" ".join(filter(None, texts)))


def _cautions(run: Run) -> Parts:
    if sentences.unfinished(run):
        yield Paragraph(f"The search did not run to its end. {run.stop_reason}".strip(), "caution")
    yield from (Paragraph(note.text, "caution") for note in run.notes if note.caution)


def _summary(run: Run) -> Parts:
    yield Paragraph(sentences.headline(run), "lead")
    yield Paragraph(sentences.finding(run))
    if run.assessment:
        yield Paragraph(run.assessment.verdict)
    if effects := sentences.effects(run):
        yield Subheading("The leading effects")
        yield from (Paragraph(effect, "bullet") for effect in effects)
        yield Paragraph(sentences.EFFECTS_CAUTION, "small")
    if cautions := list(_cautions(run)):
        yield Subheading("Cautions")
        yield from cautions


def _ranking(run: Run, most: int | None) -> Parts:
    yield _joined(run.stop_reason, sentences.steering_sentence(run))
    yield charts.path(run)
    yield grids.ranking(run, most)
    yield Paragraph(" ".join(grids.legend(run)), "small")


def _trust(run: Run, complete: bool, alone: bool) -> Parts:
    """When it is `alone`, with no summary before it, it takes over the cautions and the verdict."""
    yield from _cautions(run) if alone else ()
    if run.assessment is None:
        yield Paragraph(
            "The model was not checked on unseen rows for this report. A selected model fits the "
            "rows that chose it better than it will fit new ones."
        )
        return
    yield Paragraph(run.assessment.verdict) if alone else None
    yield from map(Paragraph, run.assessment.unavailable)
    yield grids.unseen_scores(run)
    yield charts.unseen_by_iteration(run)
    yield Paragraph(sentences.shortest_sentence(run))
    yield charts.stability(run)
    yield Paragraph(sentences.stand_ins_sentence(run))
    # On a page, the ranking and the chart already say this.
    yield grids.stability(run) if complete else None


def _model(run: Run) -> Parts:
    yield Paragraph(sentences.formula(run, run.final.number))
    yield grids.coefficients(run) or grids.current_model(run, run.final.number)
    yield Paragraph(sentences.references_sentence(run), "small")
    yield charts.coefficients(run)
    yield grids.term_tests(run)
    yield grids.fit_statistics(run)


def _diagnostics(run: Run) -> Parts:
    yield from (charts.roc(run), charts.calibration(run), grids.confusion(run))
    yield from (charts.actual_against_predicted(run), charts.qq(run), charts.residuals(run))
    yield grids.influential_rows(run)


def _comparison(comparison: Comparison | None) -> Parts:
    if comparison is not None:
        yield Paragraph(comparison.sentence)
        yield grids.comparison(comparison)
        yield from (Paragraph(sentence, "small") for sentence in comparison.skipped)


def _iterations(run: Run, complete: bool) -> Parts:
    iterations = run.iterations or (run.start,)
    yield Paragraph(sentences.iteration_sentence(run, 0))
    yield grids.path(run) if run.iterations else None
    if complete:
        yield grids.every_move(run)
        return
    most = None
    if sum(len(each.tried) for each in iterations) > _ALL_MOVES:
        most = max(_ALL_MOVES // 2 // len(iterations), 5)
        yield Paragraph(
            f"Each table has the {most} leading candidates. The Excel report has them all.", "small"
        )
    for each in iterations:
        if each.number:
            yield Subheading(sentences.iteration_title(run, each.number))
            yield Paragraph(sentences.iteration_sentence(run, each.number))
        yield replace(grids.candidates(run, each.number, most), title="", caption="")


def _methods(run: Run, complete: bool) -> Parts:
    yield from map(Paragraph, methods_paragraphs(run))
    if notes := [note.text for note in run.notes if not note.caution]:
        shown = notes if complete else notes[:_MOST_NOTES]
        yield Subheading("Notes on the data")
        yield from (Paragraph(text, "bullet") for text in shown)
        if len(shown) < len(notes):
            yield Paragraph(f"The Excel report has all {len(notes):,} notes.", "small")
    yield grids.settings(run)
