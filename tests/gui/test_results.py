from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDesktopServices, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.analysis.predicting import what_if
from engine.core.errors import Cancelled
from engine.data.options import ReadOptions
from engine.report import sentences


def test_the_trust_figures_come_unasked(ran, trusting):
    assert "unseen rows" in ran.text
    ran.tab("Trust")
    assert ran.run.assessment.verdict in ran.text
    assert ran.cells("Stability")[0] == "size"
    ran.choose("Keep together", "rooms")
    assert '"rooms"' in ran.run.assessment.unseen.scheme
    ran.choose("In order of", "listed")
    assert (ran.settings.fold_group, ran.settings.fold_time) == (None, "listed")


def test_a_long_check_waits_for_a_click(ready):
    ready.click("Run")
    assert ready.run.fit is not None and ready.run.assessment is None
    ready.tab("Trust")
    assert "It takes about" in ready.text
    ready.click("Check it")
    assert ready.run.assessment.verdict in ready.text


def test_the_model_is_cut_at_chance_or_to_the_shortest(ready, trusting):
    ready.choose("Criterion", "R²")
    ready.click("Run")
    found = ready.run.assessment
    ready.tab("Trust")
    ready.click("Cut the model there")
    assert ready.run.selected == ["size", "area", "age"]
    ready.press("Ctrl+Z")
    ready.click("Take the shorter model")
    assert len(ready.run.selected) == found.shortest.terms < 7


def test_a_caution_has_a_remedy_that_reruns(user, homes, tmp_path):
    homes.loc[[3, 50], "price"] = 40_000
    homes.to_csv(tmp_path / "wild.csv", index=False)
    user.open(tmp_path / "wild.csv", "price")
    user.click("Run")
    note = next(note for note in user.run.notes if note.caution and note.remedies)
    assert note.text in user.text
    user.click(note.remedies[0].label[:30])
    assert not user.run.used[[3, 50]].any()
    assert user.run.selected[:3] == ["size", "area", "age"]


def test_stop_never_leaves_a_fit_without_its_cautions(ready, monkeypatch):
    def stopped(*_, **__):
        raise Cancelled

    with monkeypatch.context() as patch:
        patch.setattr("engine.trust.traps.outliers.few_rows", stopped)
        ready.click("Run")
    assert ready.run.selected and ready.run.fit is None
    ready.tab("Final model")
    ready.click("Fit it")
    assert "size" in ready.cells("Coefficients")


def test_robust_errors_keep_the_search_and_the_trust_figures(ran, trusting):
    ran.tab("Final model")
    before, errors = ran.run, ran.cells("Coefficients", 2)
    ran.click("Robust standard errors")
    assert ran.cells("Coefficients", 2) != errors
    assert ran.run.assessment is before.assessment
    assert ran.settings.robust and not ran.state.results.stale


def test_an_influential_row_is_found_in_the_sorted_table(ran):
    ran.tab("Data")
    ran.sort("size")
    ran.tab("Final model")
    row = ran.find("Influential rows").grid.rows[0].key
    ran.click_row("Influential rows", 0)
    assert ran.find("Data table").selected()[0].tolist() == [row]


def test_a_logistic_model_has_its_own_diagnostics(ready):
    ready.choose("Target", "sold")
    ready.click("Run")
    ready.tab("Final model")
    assert ready.cells("Confusion table")
    assert ready.window.workspace.page("Final model").charts["ROC curve"].view.chart is not None


def test_methods_are_compared_and_earlier_runs_come_back(ran):
    ran.tab("Compare")
    ran.click("Compare methods")
    assert "Forward found the best possible model" in ran.text
    assert len(ran.state.results.entries) == 4
    ran.choose("Target", "size")
    ran.click("Run")
    ran.tab("Compare")
    runs = ran.find("Runs so far")
    box = runs.visualItemRect(runs.item(4))
    QTest.mouseClick(
        runs.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(box.x() + 14, box.center().y())
    )
    ran.settle()
    assert "different targets" in ran.text
    runs.setCurrentRow(1)
    ran.click("Show this run")
    assert (ran.settings.target, ran.settings.method) == ("price", "backward")
    assert ran.run.fit is not None and not ran.state.results.stale


def test_another_file_is_scored_and_saved(ran, homes, tmp_path):
    new = homes.head(3).iloc[:, ::-1].assign(area=["north", "moon", "south"])
    new.to_csv(tmp_path / "new.csv", index=False)
    ran.tab("Predict")
    ran.click("Choose a file")
    ran.give_file(tmp_path / "new.csv")
    shown = ran.cells("Predictions")
    assert [bool(text) for text in shown] == [True, False, True]
    ran.click("Save…")
    ran.give_file(tmp_path / "out")
    saved = pd.read_csv(tmp_path / "out.csv")[ran.heads("Predictions")[0]]
    np.testing.assert_allclose(saved[[0, 2]], [float(shown[0]), float(shown[2])], rtol=1e-6)

    new[["id"]].to_csv(tmp_path / "poor.csv", index=False)
    ran.click("Another file")
    ran.give_file(tmp_path / "poor.csv")
    assert '"size"' in ran.text and ran.cells("Predictions") == shown


def test_what_if_answers_as_values_are_typed(ran):
    ran.tab("Predict")
    ran.wait(lambda: "Predicted" in ran.text)
    ran.type("size", "130")
    ran.choose("area", "south")
    typical = {each.column: each.typical for each in ran.run.fit.inputs}
    assert what_if(ran.run, typical | {"size": "130", "area": "south"}).summary in ran.text
    ran.type("size", "big")
    assert "big" in ran.find("Prediction").text()


def test_a_small_window_shows_the_second_caution_too(user, homes, tmp_path):
    homes["price"] = np.exp(homes["price"] / 40)
    homes.loc[[3, 50], "price"] *= 200
    homes.to_csv(tmp_path / "wild.csv", index=False)
    user.open(tmp_path / "wild.csv", "price")
    user.click("Run")
    assert user.buttons("Leave out") and user.buttons('Explain "log(price)"')


def test_the_headline_explains_its_figures(ready, trusting):
    ready.choose("Target", "sold")
    ready.click("Run")
    tip = next(each for each in ready.visible(QLabel) if "AUC on" in each.text()).toolTip()
    assert "AIC: " in tip and "0.5 is guessing" in tip


def test_a_small_window_has_room_for_the_trust_columns(ran, trusting):
    assert "Ranks" in ran.heads("Ranking")
    assert ran.find("Ranking").horizontalScrollBar().maximum() == 0


def test_the_cautions_are_in_sight_with_the_figures_that_they_qualify(ran):
    ran.tab("Final model")
    card = ran.window.workspace.page("Final model").grids["Coefficients"]
    assert sentences.EFFECTS_CAUTION in ran.text
    assert sentences.P_VALUE_CAUTION in card.caption.text()
    assert "Levels are compared with area=north." in ran.text
    assert card.caption.y() < card.view.y()


def test_a_long_table_takes_the_wheel_only_once_it_is_clicked(ready):
    ready.choose("Criterion", "R²")
    ready.right_click("Candidates", "age", "Treat as a category")
    ready.click("Run")
    ready.tab("Final model")
    ready.window.activateWindow()
    table = ready.find("Coefficients")

    def turn():
        spot, down = QPointF(20, 20), QPoint(0, -120)
        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        event = QWheelEvent(spot, spot, QPoint(), down, *keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(table.viewport(), event)
        return table.verticalScrollBar().value()

    assert turn() == 0
    ready.click_row("Coefficients", 0)
    assert turn() > 0


def test_an_endless_comparison_says_that_stopping_keeps_its_work(user, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 151))).add_prefix("x")
    frame.to_csv(tmp_path / "noise.csv", index=False)
    user.open(tmp_path / "noise.csv", "x0")
    user.menu("Analysis", "Compare methods", wait=False)
    user.wait(lambda: "subsets" in user.text)
    user.click("Stop and show them")
    assert "Best subset (unproven)" in [" ".join(h.split()) for h in user.heads("Comparison")]
    tones = [row.tone for row in user.find("Comparison").grid.rows if row.key]
    assert tones[0] == "strong" and tones == sorted(tones, reverse=True)


def test_the_open_table_is_scored_without_choosing_it_again(ran, tmp_path):
    ran.tab("Predict")
    ran.click("Or score the open table")
    shown = np.array(ran.cells("Predictions"))[ran.run.used].astype(float)
    np.testing.assert_allclose(shown, ran.run.diagnostics.fitted, rtol=1e-6)
    ran.click("Save…")
    ran.give_file(tmp_path / "out")
    assert len(pd.read_csv(tmp_path / "out.csv")) == 160


def test_other_files_are_read_with_the_same_missing_markers(user, homes, tmp_path):
    for name in ("may.csv", "june.csv"):
        homes.fillna({"age": 999}).astype({"age": int}).to_csv(tmp_path / name, index=False)
    user.state.files.open(tmp_path / "may.csv", ReadOptions(missing_markers=("999",)))
    user.settle()
    user.choose("Target", "price")
    user.click("Run")
    user.tab("Predict")
    user.click("Choose a file")
    user.give_file(tmp_path / "june.csv")
    assert user.find("Predictions").frame["age"].isna().sum() == 12
    user.menu("Analysis", "Run on new data")
    user.give_file(tmp_path / "june.csv")
    user.discard()
    assert user.run.data_name == "june.csv"
    assert user.state.setup.table.frame["age"].isna().sum() == 12


def test_a_report_opens_with_a_click_and_its_format_is_remembered(ran, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    ran.click("Export report")
    ran.click("Word")
    ran.click("Export…")
    ran.give_file(tmp_path / "out")
    ran.wait(lambda: ran.dialog is None)
    ran.click("Open it")
    assert [Path(url.toLocalFile()) for url in opened] == [tmp_path / "out.docx"]
    assert "No program on this computer opens" in ran.text
    ran.click("Export report")
    assert ran.dialog.suffix == ".docx"


def test_a_paused_search_is_not_drawn_as_stopped(ran):
    ran.menu_of("By hand", "Start again")
    assert ran.find("Selection path").chart.x.names == ("start", "next")
