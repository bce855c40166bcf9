import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from engine import select
from engine.core.settings import Move
from engine.report import charts
from engine.report.plot import thin


def named(chart, name):
    return next(series for series in chart.series if series.name == name)


def test_the_path_has_every_model_and_every_candidate(run_on):
    run = run_on(criterion="bic")
    chart = charts.path(run)
    assert chart.x.names == ("start", "area", "region", "garage", "stop")
    assert named(chart, "Move made").y.tolist() == [run.score_at(n) for n in range(4)]
    tried = named(chart, "Candidates tried")
    assert np.bincount(tried.keys).tolist() == [0, 5, 4, 3, 2]
    assert tried.describe(0).startswith("Iteration 1: tried area")


def test_p_values_are_drawn_on_a_log_scale_with_their_threshold(run_on):
    run = run_on(criterion="pvalue")
    chart = charts.path(run)
    assert chart.y.scale == "falling log"
    assert named(chart, "Move made").y[1] == pytest.approx(math.log10(run.score_at(1)))
    assert named(chart, "Enters below 0.05").y[0] == pytest.approx(math.log10(0.05))


def test_a_huge_aic_is_drawn_as_differences(run_on):
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    run = run_on("y", pd.DataFrame({"x": x, "y": x / 50 + noise}), criterion="aic")
    chart = charts.path(run)
    assert chart.y.title == "AIC, less that at the start"
    assert named(chart, "Move made").y.tolist() == [0, run.score_at(1) - run.score_at(0)]


def test_steps_by_hand_past_the_stop_and_other_stops_are_marked(run_on):
    run = run_on(criterion="bic", moves=(Move("add", "garage"),), full_path=True)
    chart = charts.path(run)
    assert named(chart, "By hand").x.tolist() == [1]
    assert named(chart, "Past the stop").x.tolist() == [4, 5]
    assert named(chart, "Final model").x.tolist() == [3]
    assert {rule.at for rule in chart.rules} == set(run.other_stops.values())


def test_the_chance_line_is_drawn_once_known(homes, assessed):
    run = assessed(select(homes, "price", candidates=["area", "noise"]))
    line = named(charts.path(run), "Chance line")
    assert line.y.tolist() == [1 - each.loss for each in run.assessment.chance]


def test_best_subset_shows_the_moves_from_the_best_model(run_on):
    run = run_on(method="best", criterion="bic")
    chart = charts.path(run)
    assert set(chart.x.names) == {"− area", "− garage", "− region", "+ age", "+ noise"}
    assert named(chart, "Removing a selected one").y.min() > run.score


def test_thinning_keeps_every_point_that_stands_apart():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    x[[7, 8]], y[9] = [40, -30], np.nan
    kept, counts = thin((x, 100), (y, 100))
    assert {7, 8} <= set(kept) and 9 not in kept
    assert len(kept) < 2000
    assert counts.sum() == len(x) - 1


def test_a_large_scatter_is_small_and_still_has_its_outlier(run_on):
    x, noise = np.random.default_rng(0).normal(size=(2, 60_000))
    frame = pd.DataFrame({"x": x, "y": x + noise})
    frame.loc[[0, 12_345], "y"] = [np.nan, 9]
    run = run_on("y", frame)
    for chart in (charts.actual_against_predicted(run), charts.residuals(run), charts.qq(run)):
        rows = np.concatenate([series.keys for series in chart.series if series.kind == "dots"])
        assert len(rows) < 8000
        assert 12_345 in rows
    dots = charts.qq(run).series[0]
    assert dots.x[-1] == pytest.approx(stats.norm.ppf(1 - 0.5 / 59_999))
    assert np.abs(dots.x - dots.y)[np.abs(dots.x) < 2].max() < 0.05


def test_each_model_gets_the_diagnostics_that_suit_it(run_on):
    kinds = (charts.actual_against_predicted, charts.qq, charts.roc, charts.calibration)
    linear, logistic = run_on(), run_on("sold", model="logistic")
    assert [kind(linear) is not None for kind in kinds] == [True, True, False, False]
    assert [kind(logistic) is not None for kind in kinds] == [False, False, True, True]
    curve = charts.roc(logistic).series[-1]
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(logistic.fit.statistics["auc"], abs=1e-3)
