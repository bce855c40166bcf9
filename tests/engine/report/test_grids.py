import itertools
import math

import numpy as np
import pandas as pd
import pytest

from engine import select
from engine.analysis.comparing import compare
from engine.analysis.selection import search
from engine.core.settings import METHODS, MODELS, Move, Settings
from engine.data.frames import as_table
from engine.models.criteria import CRITERIA, why_not
from engine.report import charts, grids, sentences, terminal
from engine.report.blocks import Grid, LazyRows, Row
from engine.report.document import build_document

TARGETS = {"linear": "price", "logistic": "sold", "poisson": "visits"}
PAIR = pd.DataFrame(
    {
        "x1": [11, 11, 9, 9, -9, -9, -11, -11],
        "x2": [9, 9, 11, 11, -11, -11, -9, -9],
        "y": [2.1, 1.9, -1.9, -2.1, 2.1, 1.9, -1.9, -2.1],
    }
)


def check_every_view(run):
    """Everything can be worded, is rectangular, and shows no raw NaN or None."""
    texts = [terminal.summary(run), sentences.finding(run)]
    tables = [grids.every_move(run), grids.path(run)]
    for number in range(len(run.iterations) + 1):
        texts.append(sentences.iteration_sentence(run, number))
        tables += [grids.candidates(run, number), grids.current_model(run, number)]
    document = build_document(run)
    blocks = [block for section in document.sections for block in section.blocks]
    texts += [block.text for block in blocks if hasattr(block, "text")]
    for grid in [*tables, *(block for block in blocks if isinstance(block, Grid))]:
        assert all(len(row.cells) == len(grid.heads) for row in grid.rows)
        texts.append(terminal.as_text(grid))
    for series in (series for chart in document.charts for series in chart.series):
        assert len(series.x) == len(series.y)
        if series.describe:
            texts += map(series.describe, range(len(series.x)))
    assert not {"nan", "nan%", "None"} & {word.strip("+.,") for word in " ".join(texts).split()}


@pytest.mark.parametrize(
    "model, method, criterion",
    [
        (m, how, c)
        for m, how, c in itertools.product(MODELS, METHODS, CRITERIA)
        if not why_not(c, m, how)
    ],
)
def test_every_kind_of_run_can_be_shown(run_on, model, method, criterion):
    check_every_view(run_on(TARGETS[model], model=model, method=method, criterion=criterion))


@pytest.mark.parametrize(
    "options",
    [
        {"force": ["noise"], "full_path": True, "criterion": "bic"},
        {"final_iteration": 1},
        {"moves": (Move("add", "age"), Move("ban", "area"), Move("remove", "age")), "pause": True},
        {"split_levels": True, "interactions": True, "squares": True},
        {"max_terms": 1, "robust": True, "weights": "age", "candidates": ["area", "garage"]},
        {"method": "backward"},
        {"method": "best"},
        {"criterion": "pvalue", "full_path": True},
    ],
)
def test_every_option_can_be_shown_with_its_trust_figures(homes, options, assessed):
    options = {"candidates": ["area", "garage", "region", "age", "noise"], **options}
    check_every_view(assessed(select(homes, "price", **options)))


def test_a_run_can_be_shown_while_it_grows(homes):
    for run in search(as_table(homes), Settings("price", ("area", "garage", "noise"))):
        check_every_view(run)


def test_the_intercept_alone_can_be_shown(assessed):
    run = assessed(select(PAIR, "y"))
    check_every_view(run)
    assert sentences.formula(run, 0) == "y ~ intercept only"
    assert [row.cells[0].text for row in grids.ranking(run).rows] == ["out", "out"]
    assert charts.coefficients(run) is None


@pytest.mark.parametrize("criterion", ["adj_r2", "aic", "pvalue", "press"])
def test_a_perfect_fit_can_be_shown(run_on, criterion):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 9, (50, 4)), columns=list("abcd"))
    check_every_view(run_on("y", frame.assign(y=frame.a + frame.b), criterion=criterion))


def test_candidates_hold_the_scores_of_the_run(run_on, column):
    run = run_on()
    grid = grids.candidates(run, 2)
    assert [row.tone for row in grid.rows][:2] == ["strong", "plain"]
    for move in run.candidates_at(2):
        assert column(grid, "Adjusted R²")[move.term].value == move.score
        assert column(grid, "Change")[move.term].text == f"{move.change:+.4f}"
    assert column(grid, "Change")["region"].bar == 1


def test_close_scores_get_enough_digits_to_tell_them_apart(run_on, column):
    x, noise = np.random.default_rng(0).normal(size=(2, 100))
    frame = pd.DataFrame({"first": x, "second": x + 5e-8 * noise, "y": x + noise})
    run = run_on("y", frame, criterion="aic")
    first, second = (column(grids.candidates(run, 1), "AIC")[name] for name in ("first", "second"))
    assert 5e-6 < first.value - second.value < 2e-5
    assert float(second.text) < float(first.text)


def test_a_copy_ties_and_then_says_why_it_has_no_score(homes, run_on, column):
    run = run_on(frame=homes[["area", "garage", "price"]].assign(copy=homes.area))
    tied = grids.candidates(run, 1)
    assert column(tied, "Note")["copy"].text == "tie"
    assert len(column(tied, "Adjusted R²")["copy"].text) == len("0.1234")
    after = grids.candidates(run, 2)
    assert column(after, "Adjusted R²")["copy"].text == ""
    assert column(after, "Note")["copy"].text == 'same information as "area"'


def test_a_p_value_too_small_for_a_float_is_still_written(run_on, column):
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    run = run_on("y", pd.DataFrame({"x": x, "y": x + noise / 10}), criterion="pvalue")
    digits, power = column(grids.candidates(run, 1), "p-value")["x"].text.split("e")
    assert math.log10(float(digits)) + int(power) == pytest.approx(
        run.at(1).loss / math.log(10), abs=0.003
    )
    assert int(power) < -1000


def test_the_ranking_gains_the_trust_figures(homes, column, assessed):
    result = select(homes, "price", candidates=["area", "garage", "noise"])
    assert "Chosen in" not in [head.title for head in grids.ranking(result.run).heads]
    grid = grids.ranking(assessed(result))
    assert column(grid, "Beats chance")["area"].text == "yes"
    assert column(grid, "Chosen in")["area"].text == "100%"


def test_a_logistic_model_shows_odds_ratios_and_its_errors(homes, run_on, column):
    run = run_on("sold", model="logistic")
    grid, area = grids.coefficients(run), next(c for c in run.fit.coefficients if c.term == "area")
    assert column(grid, "Odds ratio")["area"].value == pytest.approx(math.exp(area.estimate))
    assert column(grid, "95% low")["area"].value == pytest.approx(math.exp(area.low))
    predicted = run.diagnostics.fitted > 0.5
    missed = column(grids.confusion(run), "Predicted no")["yes"].value
    assert missed == ((homes.sold == "yes") & ~predicted).sum()


def test_influential_rows_are_numbered_as_in_the_table(homes, run_on):
    frame = homes[["area", "price"]].copy()
    frame.loc[:9, "price"] = np.nan
    frame.loc[41] = [5000, 0]
    row = grids.influential_rows(run_on(frame=frame)).rows[0]
    assert (row.key, row.cells[0].text) == (41, "42")


def test_a_comparison_marks_where_the_methods_disagree(column):
    compared = compare(as_table(PAIR), Settings("y"))
    grid = grids.comparison(compared)
    forward, backward = (column(grid, label) for label in compared.labels[:2])
    assert (forward["x1"].text, backward["x1"].text) == ("", "✓")
    assert backward["Adjusted R²"].text == "0.9965"
    assert [row.tone for row in grid.rows if row.key] == ["strong", "strong"]


def test_only_the_rows_that_are_read_are_made():
    made = []
    rows = LazyRows(20_000, lambda place: made.append(place) or Row((), key=place))
    assert [row.key for row in (rows[-1], *rows[5:7], rows[5])] == [19_999, 5, 6, 5]
    assert made == [19_999, 5, 6]
