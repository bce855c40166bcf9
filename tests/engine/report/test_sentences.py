import math
import re

import numpy as np
import pandas as pd
import pytest

from engine import select
from engine.analysis.selection import search
from engine.core.settings import Move, Settings
from engine.core.steps import Derive
from engine.data.frames import as_table
from engine.report import sentences, terminal


def estimate(run, name):
    return next(each.estimate for each in run.fit.coefficients if each.name == name)


def test_the_headline_gives_the_size_and_the_score(run_on):
    run = run_on(criterion="bic")
    assert sentences.headline(run) == f"3 of 5 variables selected. BIC {run.score:,.2f}."


def test_the_headline_gains_the_score_on_unseen_rows(homes, assessed):
    result = select(homes, "price", candidates=["area", "noise"])
    run = assessed(result)
    assert sentences.headline(run).endswith(f"R² on unseen rows {run.assessment.unseen.score:.3f}.")


def test_a_search_by_p_value_has_r_squared_in_its_headline(run_on):
    run = run_on(criterion="pvalue")
    assert sentences.headline(run).endswith(f"R² {run.fit.statistics['r2']:.3f}.")


def test_a_run_under_way_says_so_far(homes):
    runs = search(as_table(homes), Settings("price", ("area", "garage")))
    next(runs)
    assert sentences.headline(next(runs)).startswith("1 of 2 variables selected so far.")


def test_an_iteration_says_what_moved_and_why(run_on):
    run = run_on()
    assert sentences.iteration_sentence(run, 1) == (
        f"area raises adjusted R² the most, from 0.0000 to {run.score_at(1):.4f}, so it enters."
    )
    backward = run_on(method="backward", criterion="bic")
    assert re.fullmatch(
        r"Removing \w+ lowers BIC the most, from [\d,.]+ to [\d,.]+, so it leaves\.",
        sentences.iteration_sentence(backward, 1),
    )


def test_steps_by_hand_and_past_the_stop_are_marked(run_on):
    run = run_on(criterion="bic", moves=(Move("add", "noise"),), full_path=True)
    assert sentences.iteration_sentence(run, 1).startswith("noise enters by hand")
    assert "past the stop" in sentences.iteration_sentence(run, 5)
    assert sentences.steering_sentence(run) == "Iteration 1 was made by hand."


def test_a_tie_is_named(homes, run_on):
    frame = homes[["area", "price"]].assign(copy=homes.area)
    assert "It ties with copy" in sentences.iteration_sentence(run_on(frame=frame), 1)


def test_effects_are_in_the_units_of_the_data(run_on):
    run = run_on(criterion="bic")
    area, coast, garage = (
        f"{float(f'{value:.3g}'):,.0f}"
        for value in (
            100 * estimate(run, "area"),
            estimate(run, "region=coast"),
            estimate(run, "garage"),
        )
    )
    assert sentences.effects(run) == [
        f"100 more in area goes with {area} more in price.",
        f'In region, "coast" goes with {coast} more in price, compared with "inland".',
        f"1 more in garage goes with {garage} more in price.",
    ]


def test_effects_on_a_log_scale_are_percentages(run_on):
    steps = (Derive("price", "log"), Derive("area", "log"))
    run = run_on("log(price)", steps=steps, candidates=["log(area)"])
    percent = (1.1 ** estimate(run, "log(area)") - 1) * 100
    assert sentences.effects(run) == [f"10% more area goes with {percent:.2g}% more in price."]

    run = run_on("sold", model="logistic", candidates=["garage"])
    percent = (1 - math.exp(estimate(run, "garage"))) * 100
    assert sentences.effects(run) == [
        f"1 more in garage goes with {percent:.2g}% lower odds that sold is yes."
    ]


def test_no_effect_is_claimed_for_a_rare_level_or_a_lucky_variable(homes, assessed):
    frame = homes[["area", "region", "noise", "price"]].copy()
    frame.loc[0, ["region", "price"]] = ["island", 900_000]
    effects = sentences.effects(assessed(select(frame, "price", criterion="r2")))
    assert not any("island" in effect or "noise" in effect for effect in effects)
    assert any("area" in effect for effect in effects)


def test_a_term_with_an_interaction_gets_no_single_figure(run_on):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    frame = pd.DataFrame({"a": a, "b": b, "y": 3 * a + 2 * b + a * b + noise / 10})
    run = run_on("y", frame, interactions=True)
    assert sentences.effects(run)[0] == (
        "The link with a depends on b, so no single figure describes it."
    )


@pytest.mark.parametrize("target, model", [("price", "linear"), ("sold", "logistic")])
def test_the_terminal_summary_holds_the_result(run_on, target, model):
    run = run_on(target, model=model)
    lines = terminal.summary(run).splitlines()
    assert lines[0] == sentences.headline(run)
    row = next(line.split() for line in lines if line.startswith("area "))
    assert float(row[1]) == pytest.approx(estimate(run, "area"), rel=1e-3)


def test_a_name_cannot_send_commands_to_the_terminal(homes, run_on):
    frame = homes[["area", "price"]].rename(columns={"area": "\x1b[2Ja\nb"})
    text = terminal.summary(run_on(frame=frame))
    assert "\x1b" not in text
    assert "\\x1b[2Ja b" in text
