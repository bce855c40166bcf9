import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine import select
from engine.report import sentences


@pytest.fixture
def slow(user, tmp_path):
    """A search of 150 iterations, each of which fits many logistic models."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(4000, 150))).add_prefix("x")
    frame["y"] = (frame.sum(axis=1) + random.normal(0, 12, 4000) > 0).astype(int)
    frame.to_parquet(tmp_path / "slow.parquet")
    user.open(tmp_path / "slow.parquet", "y")
    user.click("Run", wait=False)
    user.wait(lambda: user.run is not None and len(user.run.iterations) >= 2)
    assert user.state.results.running
    return user


def test_the_whole_job_by_clicks(ran, tmp_path):
    expected = select(ran.state.setup.table, "price")
    assert ran.run.selected == expected.selected
    assert expected.selected[:3] == ["size", "area", "age"]
    assert sentences.headline(ran.run) in ran.text and ran.run.stop_reason in ran.text
    assert ran.cells("Ranking", 1)[:3] == ["size", "area", "age"]

    ran.click_row("Ranking", "size")
    for number in (1, 2, 3):
        assert sentences.iteration_sentence(ran.run, number) in ran.text
        assert ran.cells("Candidate scores")[0] == expected.selected[number - 1]
        ran.click("Next iteration")

    ran.click("Export report")
    ran.click("Web page")
    ran.click("Export…")
    ran.give_file(tmp_path / "report.html")
    ran.wait(lambda: ran.dialog is None)
    assert "size" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Exported" in ran.text


def test_the_chart_the_slider_and_replay_move_through_the_iterations(ran):
    results, chart = ran.state.results, ran.window.workspace.page("Selection").chart
    QTest.mouseClick(
        chart, Qt.MouseButton.LeftButton, pos=chart.position_of(2, ran.run.score_at(2))
    )
    assert results.iteration == 2
    ran.settle()
    ran.press("Home", ran.find("Iteration"))
    assert results.iteration == 0
    ran.click("Replay")
    ran.wait(lambda: results.iteration == 1)
    ran.click("Pause")
    assert ran.buttons("Replay")


def test_any_table_is_copied(ran):
    ran.click("Copy the table: Ranking")
    assert "size" in QApplication.clipboard().text()


def test_a_result_says_when_its_settings_have_changed(ran):
    ran.tick("size")
    assert "The settings have changed" in ran.text
    ran.tick("size")
    assert "The settings have changed" not in ran.text
    ran.tick("size")
    ran.click("Run again")
    assert "size" not in ran.run.selected and "The settings have changed" not in ran.text


def test_stop_keeps_the_iterations_so_far(slow):
    slow.click("Stop")
    assert slow.run.ending == "stopped"
    assert slow.cells("Ranking", 1)[:2] == slow.run.model_at(2)


def test_the_picker_stays_live_during_a_run(slow):
    slow.tick("x0", wait=False)
    slow.wait(lambda: slow.state.setup.settled)
    assert slow.state.results.running


def test_opening_another_file_during_a_run_is_safe(slow, homes_file):
    slow.window.commands.open(homes_file)
    slow.click("Don't save")
    assert slow.run is None and "homes.csv" in slow.text


def test_closing_during_a_run_is_safe(slow):
    slow.window.close()
    slow.click("Don't save", wait=False)
    assert slow.state.worker.isFinished() and not slow.window.isVisible()


@pytest.mark.parametrize("method", ["Backward elimination", "Stepwise selection", "Best subset"])
def test_every_method_fills_every_tab(ready, method, trusting):
    ready.choose("Method", method)
    ready.click("Run")
    assert {"size", "area", "age"} <= set(ready.cells("Ranking", 1)[: len(ready.run.selected)])
    for tab, table in (("Final model", "Coefficients"), ("Trust", "Stability")):
        ready.tab(tab)
        assert "size" in ready.cells(table)


def test_another_candidate_is_entered_by_hand_and_undone(ran):
    automatic = ran.run
    ran.click_row("Ranking", "size")
    ran.click_row("Candidate scores", "noise")
    ran.click("Enter it instead")
    assert ran.run.selected == ["noise"] and 'Entered by hand: "noise"' in ran.text
    ran.click("Take one step")
    assert ran.run.selected == ["noise", "size"]
    ran.click("Undo")
    assert ran.run.selected == ["noise"]
    ran.click("Let it go on")
    assert ran.run.selected[:4] == ["noise", "size", "area", "age"]
    ran.click("Back to automatic")
    assert ran.run.selected == automatic.selected


def test_terms_are_removed_banned_and_locked(ran):
    ran.right_click("Ranking", "area", 'Remove "area"')
    assert "area" not in ran.run.selected
    ran.right_click("Ranking", "area", 'Ban "area"')
    ran.right_click("Ranking", "other", 'Enter "other" and lock')
    ran.menu_of("By hand", "Let the search go on")
    assert "area" not in ran.run.selected and "other" in ran.run.selected


def test_stepping_from_the_start(ready):
    ready.press("F10")
    assert ready.run.selected == []
    ready.press("F10")
    assert ready.run.selected == ["size"]


def test_any_iteration_is_taken_as_final(ran):
    ran.click_row("Ranking", "area")
    ran.click("Take as final")
    assert ran.run.selected == ["size", "area"]
    assert [test.term for test in ran.run.fit.tests] == ["size", "area"]


def test_names_reach_every_view_as_typed(user, homes, tmp_path):
    names = {"size": "age<65", "age": "R&D", "area": "<b>x</b>", "price": "Pay (£)"}
    homes.rename(columns=names).to_csv(tmp_path / "odd.csv", index=False)
    user.open(tmp_path / "odd.csv", "Pay (£)")
    user.click("Run")
    assert user.cells("Ranking", 1)[:3] == ["age<65", "<b>x</b>", "R&D"]
    user.right_click("Ranking", "R&D", 'Remove "R&D"')
    for label in user.visible(QLabel):
        assert not label.text() or label.textFormat() == Qt.TextFormat.PlainText


def test_keeping_nothing_works_in_every_tab(user, tmp_path, trusting):
    pair = {
        "x1": [11, 11, 9, 9, -9, -9, -11, -11],
        "x2": [9, 9, 11, 11, -11, -11, -9, -9],
        "y": [2.1, 1.9, -1.9, -2.1, 2.1, 1.9, -1.9, -2.1],
    }
    pd.DataFrame(pair).to_csv(tmp_path / "pair.csv", index=False)
    user.open(tmp_path / "pair.csv", "y")
    user.click("Run")
    assert user.run.selected == []
    for tab in ("Trust", "Predict", "Final model"):
        user.tab(tab)
    assert user.cells("Coefficients") == ["Intercept"]
    user.tab("Compare")
    user.click("Compare methods")
    assert "disagree" in user.text
