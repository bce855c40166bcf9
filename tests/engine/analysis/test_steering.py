"""Stopping rules, steps by hand, Stop, and runs side by side."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine import DropRows, MissingCode, Move, Settings, StepforwardError, compare, select
from engine.analysis.assessing import add_assessment
from engine.analysis.comparing import for_new_data, side_by_side
from engine.analysis.selection import finished, search
from engine.analysis.steering import steer, take
from engine.core.errors import Cancelled
from engine.core.notes import Note, Remedy
from engine.core.progress import Progress
from engine.data.frames import as_table
from tests.oracle import Oracle

NAMES = list("abcdef")


@pytest.fixture
def table():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(200, 6)), columns=NAMES)
    return as_table(frame.assign(y=frame @ [4, 3, 2, 0.5, 0, 0] + random.normal(size=200)))


def run_of(table, **options):
    return finished(table, Settings("y", criterion="bic", **options))


def test_stopping_rules(table):
    assert run_of(table).selected == list("abcd")
    assert run_of(table, max_terms=2).selected == list("ab")
    assert set(run_of(table, max_terms=2, method="backward").selected) == set("ab")
    run = finished(table, Settings("y", min_gain=0.05))
    assert (run.selected, run.ending) == (list("abc"), "min_gain")


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise"])
def test_the_whole_path_leaves_the_result_alone(table, method):
    plain, whole = run_of(table, method=method), run_of(table, method=method, full_path=True)
    assert (whole.selected, whole.score) == (plain.selected, plain.score)
    assert whole.stop_reason == plain.stop_reason
    assert len(whole.iterations) == 6
    assert [it.past_stop for it in whole.iterations] == [i >= plain.final.number for i in range(6)]


def test_any_iteration_can_be_the_final_model(table):
    run = finished(table, take(run_of(table), 2))
    assert (run.selected, len(run.iterations)) == (list("ab"), 5)
    assert run.score == pytest.approx(Oracle(table.frame, NAMES).score(["a", "b"], "bic"))
    assert [each.term for each in run.ranking][:4] == list("abcd")


def test_where_other_criteria_would_stop(table):
    run = finished(table, Settings("y", criterion="r2"))
    for name in ("adj_r2", "aic", "bic"):
        assert run.other_stops[name] == len(select(table, "y", criterion=name).selected)


def test_steps_by_hand(table):
    def after(run, number, move):
        return finished(table, steer(run, number, move))

    run = after(run_of(table), 0, Move("step"))
    assert (run.selected, run.ending, run.settings.by_hand) == (["a"], "paused", False)
    assert run.candidates_at(2)[0].term == "b"
    run = after(run, 1, Move("add", "f"))
    assert [it.manual for it in run.iterations] == [False, True, False]
    run = after(after(run, 2, Move("ban", "b")), 2, None)
    assert run.selected == list("afcd")
    run = after(run, 4, Move("remove", "a"))
    assert run.selected == list("fcd")
    assert run.score == pytest.approx(Oracle(table.frame, NAMES).score(list("fcd"), "bic"))
    assert after(run, 2, None).selected == list("afcd")
    assert after(run, 1, None).selected == list("abcd")  # going back undoes the later ban too
    assessment = add_assessment(table, run).assessment
    assert assessment.unseen is None
    assert "by hand" in assessment.unavailable[0]


def test_a_locked_term_stays_where_an_entered_one_leaves(table):
    entered = run_of(table, method="stepwise", moves=(Move("add", "f"),))
    locked = run_of(table, method="stepwise", moves=(Move("lock", "f"),))
    assert ("f" in entered.selected, "f" in locked.selected) == (False, True)


@pytest.mark.parametrize(
    ("move", "message"),
    [(Move("add", "b × c"), "after its parents"), (Move("ban", "a"), "is forced")],
)
def test_impossible_moves(table, move, message):
    with pytest.raises(StepforwardError, match=message):
        run_of(table, force=("a",), interactions=True, moves=(move,))


def test_a_holdout_column(table):
    frame = table.frame.assign(part=["train"] * 120 + ["test"] * 80)
    result = select(frame, "y", criterion="holdout", holdout_column="part")
    oracle = Oracle(frame, NAMES, splits=[(np.arange(120), np.arange(120, 200))])
    assert result.score == pytest.approx(oracle.score(result.selected, "holdout"))
    assert "part" not in result.ranking


def test_stop_keeps_the_iterations_so_far(table):
    progress = Progress()
    for run in search(table, Settings("y"), progress):
        if len(run.iterations) == 2:
            progress.stop.set()
    assert (run.selected, run.ending) == (list("ab"), "stopped")
    with pytest.raises(Cancelled):
        finished(table, Settings("y"), progress)


def test_a_stopped_best_subset_is_unproven(table):
    progress = Progress(lambda _, text: "subsets" in text and progress.stop.set())
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 40))).add_prefix("z")
    run = finished(as_table(table.frame.join(wide)), Settings("y", method="best"), progress)
    assert run.ending == "unproven"
    assert set(run.selected) >= set("abc")


def test_compare(table):
    found = compare(table, "y", criterion="bic")
    assert found.sentence.startswith("Forward found the best possible model. All 4 select the same")
    found = compare(table, "y", criterion="cv")
    assert len(found.runs) == 3
    assert found.skipped[0].startswith("Best subset was not run")


def test_runs_on_other_rows_or_targets_say_so(table):
    run = run_of(table)
    fewer = run_of(table, steps=(DropRows((1,)),), max_terms=3)
    sentence = side_by_side([run, fewer]).sentence
    assert 'drops "d"' in sentence
    assert "different rows (200 and 199)" in sentence
    assert "different targets" in side_by_side([run, finished(table, Settings("a"))]).sentence


def test_settings_for_new_data(table):
    settings = run_of(table, steps=(DropRows((1,)),), final_iteration=1).settings
    assert for_new_data(table, settings) == replace(settings, steps=(), final_iteration=None)
    with pytest.raises(StepforwardError, match='lacks "b" and "e"'):
        for_new_data(as_table(table.frame.drop(columns=["b", "e"])), settings)


def test_a_reading_note_goes_once_its_remedy_is_applied(table):
    remedy = Remedy("Treat -200 as missing", (MissingCode("-200", ("a",)),))
    note = Note("code", "-200 counts as a number.", caution=True, remedies=(remedy,))
    noted = replace(table, notes=(note,))
    assert note in run_of(noted).notes
    assert note in run_of(noted, steps=(MissingCode("-200", ("b",)),)).notes
    assert note not in run_of(noted, steps=remedy.steps).notes
    assert note not in run_of(noted, steps=(MissingCode("-200"),)).notes
