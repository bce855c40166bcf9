import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def row_numbers(user):
    model = user.find("Data table").model()
    return [int(model.headerData(row, Qt.Orientation.Vertical)) for row in range(model.rowCount())]


def greyed(user):
    model = user.find("Data table").model()
    return [row for row in range(model.rowCount()) if model.face(row, 0).faint]


@pytest.mark.parametrize("column", ["age", "area", "listed"])
def test_header_clicks_sort_up_down_and_back_with_gaps_last(ready, homes, column):
    for ascending in (True, False):
        ready.sort(column)
        expected = homes.sort_values(column, ascending=ascending, kind="stable").index + 1
        assert row_numbers(ready) == expected.tolist()
    ready.sort(column)
    assert row_numbers(ready) == list(range(1, 161))


def test_a_sorted_selection_is_copied_as_shown(ready, homes):
    ready.sort("size")
    ready.click_row("Data table", 0, 1)
    ready.press("Shift+Down", ready.find("Data table"))
    ready.press("Ctrl+C", ready.find("Data table"))
    lines = QApplication.clipboard().text().split()
    assert lines[0] == "size"
    assert [float(line) for line in lines[1:]] == sorted(homes["size"])[:2]


def test_rows_left_out_are_greyed_and_the_gaps_switch_in_one_click(ready):
    assert greyed(ready) == [30, 31, 32, 33]
    ready.click("Drop 12 rows with gaps")
    assert greyed(ready) == [*range(10, 22), 30, 31, 32, 33]
    assert "144 of 160" in ready.text
    ready.click("Keep 12 rows with gaps")
    assert "156 of 160" in ready.text
    ready.click("Details")
    assert '12 rows: "age"' in ready.text


def test_filters_by_range_level_and_date(ready, homes):
    ready.click("Filter rows")
    ready.choose("Column", "size")
    ready.type("To", "lots")
    assert '"lots" is not a number' in ready.text and not ready.dialog.ok.isEnabled()
    ready.type("To", "120")
    ready.click("Keep these rows")
    ready.right_click("Candidates", "area", "Filter rows by it")
    ready.type("Search", "west")
    ready.click("None")
    ready.click("Keep these rows")
    ready.menu("Data", "Filter rows")
    ready.choose("Column", "listed")
    ready.type("From", "2023-03-01")
    ready.click("Keep these rows")
    kept = homes.eval(
        "size <= 120 and area != 'west' and listed >= '2023-03-01' and price == price"
    )
    assert greyed(ready) == np.flatnonzero(~kept).tolist()


def test_steps_are_undone_redone_and_removed(ready):
    ready.right_click("Data table", 2, "Leave out this row")
    assert 2 in greyed(ready)
    ready.press("Ctrl+Z")
    assert 2 not in greyed(ready)
    ready.menu("Edit", "Redo")
    assert 2 in greyed(ready)
    ready.click("Remove this step")
    assert ready.settings.steps == ()


@pytest.mark.parametrize("touched", [False, True])
def test_the_log_of_the_target_becomes_the_target_and_can_be_removed(ready, touched):
    if touched:
        ready.tick("noise")
    ready.right_click("Candidates", "price", "Explain its log")
    assert ready.settings.target == "log(price)"
    assert "price" not in ready.state.setup.ticked
    ready.click("Remove this step")
    assert ready.settings.target == "price"
    assert ready.state.setup.survey.plan is not None


def test_columns_are_derived_from_numbers_and_dates(ready, homes):
    ready.tick("noise")
    ready.click("Add a column")
    ready.choose("Column", "listed")
    ready.choose("Take its", "weekday")
    ready.click("Add")
    ready.right_click("Candidates", "size", "Add its square root")
    assert ready.heads("Data table")[-2:] == ["weekday(listed)", "sqrt(size)"]
    assert ready.cells("Data table", 10) == homes["listed"].dt.day_name().tolist()
    assert {"weekday(listed)", "sqrt(size)"} <= ready.state.setup.ticked


def test_a_code_is_declared_missing_and_rare_levels_are_grouped(ready, homes):
    ready.click("Declare a missing code")
    ready.choose("Column", "rooms")
    ready.type("Code", "4")
    ready.click("Declare")
    assert ready.cells("Data table", 4).count("") == (homes["rooms"] == 4).sum()
    ready.click("Group rare levels")
    ready.choose("Column", "area")
    ready.type("Fewer than", "45")
    ready.click("Group")
    assert "(other)" in ready.state.setup.survey.plan.recipe.encodings["area"].levels


def test_codes_that_are_treated_as_numbers_are_filtered_by_range(user, homes, tmp_path):
    homes.assign(rooms=homes["rooms"].map("{:02}".format)).to_csv(tmp_path / "c.csv", index=False)
    user.open(tmp_path / "c.csv")
    user.right_click("Candidates", "rooms", "Treat as a number")
    user.right_click("Candidates", "rooms", "Filter rows by it")
    assert user.find("To").placeholderText() == "the highest, 4"
    user.type("To", "2")
    user.click("Keep these rows")
    assert greyed(user) == np.flatnonzero(homes["rooms"] > 2).tolist()


def test_a_copy_past_the_limit_is_refused_with_the_way_out(ready, monkeypatch):
    monkeypatch.setattr("gui.table.view.MOST_COPIED", 1000)
    ready.click("Copy the selected cells")
    assert "That is 1,600 cells" in ready.text


def test_a_step_that_cannot_be_carried_out_is_refused(user, homes_file):
    user.open(homes_file, "area")
    user.right_click("Candidates", "area", "Treat as a number")
    before = user.settings
    user.right_click("Candidates", "area", "Explain its log")
    assert user.settings == before
    assert user.window.message.isVisible() and "not a number" in user.text
    user.press("Ctrl+Z")
    assert (user.settings.target, user.settings.numeric) == ("area", ())


def test_the_table_scrolls_to_a_new_target(user, homes, tmp_path):
    wide = homes.assign(**{f"a rather long name {n}": homes["noise"] + n for n in range(20)})
    wide.to_csv(tmp_path / "wide.csv", index=False)
    user.open(tmp_path / "wide.csv", "a rather long name 15")
    table, place = user.find("Data table"), wide.columns.get_loc("a rather long name 15")
    left = table.columnViewportPosition(place)
    assert 0 <= left <= table.viewport().width() - table.columnWidth(place)


def test_a_filter_starts_in_the_units_of_the_target_and_shows_short_ends(ready, homes):
    ready.click("Add a column")
    ready.click("Add")
    ready.click("Filter rows")
    assert ready.find("Column").currentText() == "price"
    ready.choose("Column", "log(price)")
    assert ready.find("To").placeholderText() == f"the highest, {np.log(homes.price.max()):.7g}"


def test_declaring_a_code_for_every_column_answers_the_note_about_it(user, homes, tmp_path):
    homes.fillna({"age": -999}).to_csv(tmp_path / "coded.csv", index=False)
    user.open(tmp_path / "coded.csv")
    assert user.buttons("Treat -999 as missing")
    user.click("Declare a missing code")
    user.type("Code", "-999")
    user.click("Declare")
    assert not user.buttons("Treat -999 as missing")


def test_a_column_that_has_just_gone_cannot_become_the_target(ready):
    ready.right_click("Candidates", "size", "Add its log")
    ready.state.setup.choose_target("log(size)")
    ready.state.setup.undo()
    ready.settle()
    ready.state.setup.choose_target("log(size)")
    ready.settle()
    assert ready.settings.target == "price"
