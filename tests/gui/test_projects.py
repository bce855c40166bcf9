import shutil

import pandas as pd

from engine.project import open_project
from engine.report import sentences


def test_a_project_reopens_as_it_was_left(ran, trusting, launch, tmp_path):
    ran.menu("Analysis", "Compare methods")
    sentence = ran.state.comparer.comparison.sentence
    assert ran.window.isWindowModified()
    ran.press("Ctrl+S")
    ran.give_file(tmp_path / "work")
    assert not ran.window.isWindowModified()

    again = launch()
    again.open(tmp_path / "work.stepforward")
    assert sentences.headline(ran.run) in again.text
    assert again.settings == ran.settings
    assert not again.state.results.stale and not again.state.files.unsaved
    again.tab("Compare")
    assert sentence in again.text


def test_changes_are_not_lost_without_asking(ran, tmp_path):
    ran.menu("File", "Close")
    ran.click("Cancel")
    assert ran.run is not None
    ran.window.close()
    ran.click("Save")
    ran.dialog.reject()
    assert ran.window.isVisible()
    ran.menu("File", "Close")
    ran.click("Save")
    ran.give_file(tmp_path / "kept.stepforward")
    assert (tmp_path / "kept.stepforward").exists()
    assert "Drop a table here" in ran.text


def test_a_failed_save_says_so_and_keeps_the_work(ran, tmp_path):
    (tmp_path / "gone").mkdir()
    ran.menu("File", "Save project as")
    ran.give_file(tmp_path / "gone" / "work.stepforward")
    shutil.rmtree(tmp_path / "gone")
    ran.tick("noise")
    ran.menu("File", "Close")
    ran.click("Save")
    assert "Could not write" in ran.text
    assert ran.run is not None and ran.state.files.unsaved


def test_work_is_recovered_after_a_crash_and_only_then(ran, launch, home):
    drafts = home / "recovery"
    ran.wait(lambda: not ran.state.recovery.behind)
    assert not launch().buttons("Recover it"), "its window is still open"
    [draft] = drafts.glob("*.stepforward")
    shutil.copy(draft, home / "left")
    ran.window.leave()
    assert not list(drafts.iterdir())

    shutil.move(home / "left", draft)
    again = launch()
    again.click("Recover it")
    assert sentences.headline(ran.run) in again.text
    assert again.state.files.unsaved
    assert not draft.exists() and len(list(drafts.glob("*.stepforward"))) == 1


def test_run_on_new_data_shows_what_changed_or_what_is_missing(ran, homes, tmp_path):
    homes.drop(columns="age").to_csv(tmp_path / "short.csv", index=False)
    ran.menu("Analysis", "Run on new data")
    ran.give_file(tmp_path / "short.csv")
    ran.discard()
    assert 'lacks "age"' in ran.text and ran.run is not None

    (tmp_path / "next").mkdir()
    later = homes.assign(price=homes["price"] + 60 * homes["other"])
    later.to_csv(tmp_path / "next" / "homes.csv", index=False)
    ran.menu("Analysis", "Run on new data")
    ran.give_file(tmp_path / "next" / "homes.csv")
    ran.discard()
    assert "homes.csv (earlier)" in ran.text and '"other"' in ran.state.comparer.comparison.sentence
    assert ran.window.workspace.tab == "Compare"


def test_closing_waits_for_a_save(ready, tmp_path):
    ready.menu("File", "Save project")
    ready.give_file(tmp_path / "last.stepforward", wait=False)
    ready.window.close()
    ready.wait(lambda: not ready.window.isVisible())
    assert open_project(tmp_path / "last.stepforward").settings.target == "price"


def test_an_added_ending_never_replaces_a_project_unasked(ready, tmp_path):
    earlier = tmp_path / "work.v2.stepforward"
    earlier.write_text("earlier")
    ready.menu("File", "Save project")
    ready.give_file(tmp_path / "work.v2")
    assert ready.dialog is not None and earlier.read_text() == "earlier"


def test_a_reopened_project_knows_which_sheet_it_came_from(user, homes, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name in ("first", "second"):
            homes.to_excel(book, sheet_name=name, index=False)
    user.open(tmp_path / "book.xlsx")
    user.click("Other sheets")
    user.choose("Sheet", "second")
    user.click("Import")
    user.menu("File", "Save project")
    user.give_file(tmp_path / "work")
    user.open(tmp_path / "work.stepforward")
    user.click("Other sheets")
    assert user.find("Sheet").currentText() == "second"
