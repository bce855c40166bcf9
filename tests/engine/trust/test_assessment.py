import numpy as np
import pandas as pd
import pytest

from engine import assess, select
from engine.analysis.finishing import study_of
from engine.core.progress import SILENT
from engine.models.reduction import reduce
from engine.trust import stability
from engine.trust.unseen import plain_folds
from tests.oracle import Oracle, auc, mixed_table
from tests.simulated import five_of_fifty, noise

CANDIDATES = ["a", "g", "b", "h", "c"]


@pytest.mark.parametrize("model", ["linear", "logistic", "poisson"])
@pytest.mark.parametrize("seed", [1, 2])
def test_fold_results_equal_plain_refitting(model, seed):
    frame = mixed_table(seed, model)
    if model == "linear":
        frame.loc[0, ["h", "c"]] = "only once", np.nan  # unseen in the fold that holds it out
        frame["y"] += 2 * (frame["h"] == "yes") + frame["c"].fillna(0)
    result = select(frame, "y", candidates=CANDIDATES, model=model, criterion="aic", missing="keep")
    splits, _ = plain_folds(study_of(result.table, result.run, SILENT))
    assert sorted(np.concatenate([judging for _, judging in splits])) == list(range(len(frame)))
    whole, y, parts = Oracle(frame, CANDIDATES, model), frame["y"].to_numpy(float), []
    for learning, judging in splits:
        inner = Oracle(frame.iloc[learning], CANDIDATES, model)
        fit, x = whole.fit(inner.search("forward", "aic")[0], learning)
        held, mean = y[judging], fit.predict(x[judging])
        if model == "logistic":
            parts.append(auc(held, mean) / len(splits))
        elif model == "linear":
            parts.append(((held - mean) ** 2).sum() / whole.fit([])[0].ssr)
        else:
            parts.append(fit.family.deviance(held, mean) / whole.fit([])[0].deviance)
    expected = sum(parts) if model == "logistic" else 1 - sum(parts)
    assert assess(result).to_dict()["out_of_sample"] == pytest.approx(expected, rel=1e-6)


def test_noise_is_called_noise():
    result = select(noise(0), "y")
    found = assess(result)
    assert result.score > 0.1 > 0 > found.unseen.score
    assert found.verdict.startswith("Nothing was found")
    assert found.cut_at == 0
    assert found.shortest.terms < len(result.selected) / 2


@pytest.mark.parametrize("options", [{}, {"method": "backward"}, {"criterion": "pvalue"}])
def test_strong_variables_stand_out(options):
    result, real = select(five_of_fifty(0), "y", **options), {f"x{i}" for i in range(5)}
    found = assess(result)
    # In this table x28 happens to have p = 0.0003, which the best of 45 reaches 1.5% of the time.
    assert set(found.beats_chance) == {*real, "x28"}
    assert {each.term for each in found.stability if each.worst_rank <= 5} == real
    assert all(found.to_dict()["inclusion"][term] == 1 for term in real)
    assert found.unseen.score == pytest.approx(5 / 6, abs=0.04)
    assert (found.stand_ins, found.unavailable) == ((), ())
    assert not [note for note in result.run.notes if note.caution]


def test_the_first_chance_line_is_the_95th_percentile_of_shuffled_targets():
    frame = noise(3, "categorical", "skewed", columns=10)
    run = select(frame, "y")
    line = run.run.criterion.score(assess(run).chance[0].loss)
    random, above = np.random.default_rng(0), 0
    for _ in range(400):
        shuffled = frame.assign(y=random.permutation(frame["y"]))
        above += select(shuffled, "y", max_terms=1).score > line
    assert 0.025 <= above / 400 <= 0.075


def test_near_copies_are_named_as_stand_ins():
    frame = five_of_fifty(1).iloc[:, [*range(10), -1]]
    frame["copy"] = frame["x0"] + np.random.default_rng(0).normal(size=500) * 0.05
    found = assess(select(frame, "y"))
    assert [set(pair) for pair in found.stand_ins] == [{"x0", "copy"}]
    assert "nearly as well" in found.verdict


def test_halves_from_block_sums_equal_halves_read_row_by_row():
    result = select(mixed_table(1, rows=1200), "y", missing="keep", weights="w")
    study = study_of(result.table, result.run, SILENT)
    design = study.design()
    half, reduced = next(stability._halves(study, design, reduce(design, SILENT), SILENT))
    assert len(set(half.rows)) == 600
    assert reduced.matrix == pytest.approx(reduce(half, SILENT).matrix, abs=1e-12)


def test_folds_can_follow_groups_and_time():
    random, group = np.random.default_rng(0), np.repeat(np.arange(20), 10)
    x = random.normal(size=(20, 15))[group] + 0.01 * random.normal(size=(200, 15))
    frame = pd.DataFrame(x).assign(y=random.normal(size=20)[group], shop=[f"s{g}" for g in group])
    frame["day"] = pd.date_range("2024-01-01", periods=200)
    candidates = list(map(str, range(15)))
    plain = assess(select(frame, "y", candidates=candidates))
    assert plain.unseen.score > 0.5 > 0 > plain.in_time_order.score
    assert "later rows" in plain.verdict
    assert assess(select(frame, "y", candidates=candidates, fold_group="shop")).unseen.score < 0
    by_time = assess(select(frame, "y", candidates=candidates, fold_time="day"))
    assert by_time.unseen.score == plain.in_time_order.score


def test_rows_that_choose_never_judge():
    result = select(noise(1, rows=60, columns=20), "y", criterion="holdout")
    assert result.score < result.run.score_at(0)  # the rows that chose flatter it
    assert assess(result).unseen.score < 0


def test_the_seed_fixes_everything():
    def figures(seed):
        return assess(select(mixed_table(0), "y", seed=seed)).to_dict()

    assert figures(1) == figures(1) != figures(2)
