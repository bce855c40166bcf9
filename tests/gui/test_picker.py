from dataclasses import fields

import pytest
from PySide6.QtCore import Qt

from engine.core.settings import Settings
from engine.models.criteria import CRITERIA
from gui.charts.view import ChartView


def notes(user):
    user.cells("Candidates", 2)
    user.settle()
    return dict(zip(user.cells("Candidates"), user.cells("Candidates", 2), strict=True))


def test_each_omission_has_its_reason(ready):
    found = notes(ready)
    assert (found["id"], found["listed"]) == ("an identifier", "a date")
    assert (found["area"], found["age"]) == ("4 levels", "7% gaps")
    assert "Candidates: 7 of 9" in ready.text


def test_search_narrows_what_all_and_none_act_on(ready):
    ready.click("None")
    assert "There are no candidates" in ready.text
    ready.type("Search columns", "A")
    assert ready.cells("Candidates") == ["age", "area"]
    ready.click("All")
    assert ready.settings.candidates == ("age", "area")
    ready.click("Suggested")
    assert "Candidates: 7 of 9" in ready.text


def test_space_ticks(ready):
    ready.click_row("Candidates", "noise")
    ready.press("Space", ready.find("Candidates"))
    assert "noise" not in ready.state.setup.ticked


def test_details_switch_the_type_and_the_reference(ready):
    ready.click_row("Candidates", "rooms")
    assert ready.visible(ChartView)[0].chart is not None
    assert "4 different values, no gaps" in ready.text
    ready.choose("Treat as", "Category")
    ready.choose("Reference level", "3")
    assert ready.settings.categorical == ("rooms",)
    assert ready.settings.references == (("rooms", "3"),)
    ready.choose("Treat as", "Number")
    assert ready.settings.categorical == ready.settings.references == ()


def test_a_two_valued_target_sets_logistic_and_offers_the_event(ready):
    ready.choose("Criterion", "R²")
    ready.tick("noise")
    ready.choose("Target", "sold")
    assert (ready.settings.model, ready.settings.criterion_name) == ("logistic", "aic")
    assert "price" in ready.state.setup.ticked
    ready.choose("Event", "no")
    ready.click("Run")
    assert ready.run.settings.event == "no"
    assert ready.run.model_at(1) == ["rooms"]
    assert ready.run.at(1).estimates[1] < 0


def test_run_straight_after_choosing_uses_the_new_target(ready):
    ready.choose("Target", "sold", wait=False)
    ready.click("Run")
    assert (ready.run.settings.target, ready.run.settings.model) == ("sold", "logistic")


def test_a_criterion_that_cannot_apply_is_disabled_with_the_reason(ready):
    box = ready.find("Criterion")
    item = box.model().item(box.findText("AUC", Qt.MatchFlag.MatchContains))
    assert not item.isEnabled()
    assert "only for logistic" in item.toolTip()


def test_a_leak_is_flagged_before_the_run_and_removed_in_one_click(user, homes, tmp_path):
    homes.assign(cents=homes["price"] * 100).to_csv(tmp_path / "leak.csv", index=False)
    user.open(tmp_path / "leak.csv", "price")
    [leak] = user.state.setup.leaks
    assert leak.text in user.text
    user.click(leak.remedies[0].label)
    assert "cents" not in user.state.setup.ticked
    assert leak.text not in user.text


@pytest.mark.parametrize(("target", "words"), [(None, "Choose the column"), ("area", '"area"')])
def test_a_bad_target_gets_a_message_in_place(user, homes_file, target, words):
    user.open(homes_file, target)
    user.click("Run")
    assert user.run is None
    assert user.window.message.isVisible() and words in user.text


def test_every_setting_can_be_reached(ready):
    ready.click("Split levels")
    ready.choose("Method", "Stepwise selection")
    ready.choose("Criterion", "p-value")
    ready.click("More options")
    ready.type("p to enter", "0.01")
    ready.type("p to remove", "0.2")
    for name, text in (("Most terms", "5"), ("Smallest gain", "0.002"), ("Seed", "7")):
        ready.type(name, text)
    for text in ("Try two-way", "Try squares", "Show the whole path", "Robust"):
        ready.click(text)
    for name, text in (("Forced columns", "noise"), ("Squares of", "size")):
        ready.click(name)
        ready.type("Search", text)
        ready.click("All")
        ready.click("OK")
    ready.choose("Rows with gaps", "Leave those rows out")
    ready.choose("Weights", "rooms")
    ready.choose("Folds by group", "id")
    ready.choose("Folds by time", "listed")
    ready.click("Close")
    for start, name, text in (("cv", "Folds", "5"), ("holdout", "Holdout share", "0.25")):
        ready.choose("Criterion", CRITERIA[start].label)
        ready.click("More options")
        ready.type(name, text)
        ready.click("Close")
    ready.click("More options")
    ready.choose("Holdout column", "sold")

    settings, plain = ready.settings, Settings("")
    untouched = {
        f.name for f in fields(Settings) if getattr(settings, f.name) == getattr(plain, f.name)
    }
    elsewhere = {"candidates", "steps", "categorical", "numeric", "references", "group_rare"}
    assert untouched == elsewhere | {"model", "event", "final_iteration", "moves", "pause"}
    assert (settings.p_enter, settings.max_terms, settings.force) == (0.01, 5, ("noise",))
    ready.click("Restore defaults")
    assert (ready.settings.max_terms, ready.settings.force) == (None, ())
