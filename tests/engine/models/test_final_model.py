"""The final model and its predictions equal statsmodels' on the raw design."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import integrate, stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

from engine import Derive, StepforwardError, select
from engine.analysis.predicting import inputs, what_if
from engine.models.tails import log_p_of_chi2, log_p_of_f
from tests.oracle import FAMILIES, auc, mixed_table

TERMS = ["a", "g", "c", "a × c", "c²", "g × c"]


def raw_design(frame):
    a, c, q, r = frame["a"], frame["c"], frame["g"] == "q", frame["g"] == "r"
    columns = {"Intercept": 1, "a": a, "g=q": q, "g=r": r, "c": c, "a × c": a * c, "c²": c**2}
    return pd.DataFrame(columns | {"g=q × c": q * c, "g=r × c": r * c}).astype(float)


def refit(frame, x, model, weights, robust=False):
    w = frame[weights] if weights else np.ones(len(frame))
    if model == "linear":
        return sm.WLS(frame["y"], x, w).fit(cov_type="HC3" if robust else "nonrobust", use_t=True)
    glm = sm.GLM(frame["y"], x, FAMILIES[model], var_weights=w)
    return glm.fit(tol=1e-13, cov_type="HC0" if robust else "nonrobust")


def fitted(frame, model, **options):
    options |= {"interactions": True, "squares": True, "references": {"g": "p"}, "model": model}
    return select(frame, "y", candidates=["a", "g", "c"], force=TERMS, max_terms=0, **options)


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("model", ["linear", "logistic", "poisson"])
def test_coefficients_and_statistics(model, weights, robust):
    frame = mixed_table(3, model)
    run = fitted(frame, model, weights=weights, robust=robust).run
    theirs = refit(frame, raw_design(frame), model, weights, robust)
    assert {each.name for each in run.fit.coefficients} == set(theirs.params.index)
    for each in run.fit.coefficients:
        ours = [each.estimate, each.std_error, each.statistic, each.p_value, each.low, each.high]
        parts = (theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues)
        expected = [*(part[each.name] for part in parts), *theirs.conf_int().loc[each.name]]
        assert ours == pytest.approx(expected, rel=1e-6)
    names = ["Intercept", *(run.recipe.columns[column].name for column in run.start.columns)]
    assert run.start.estimates == pytest.approx(theirs.params[names].to_numpy(), rel=1e-6)
    statistics = run.fit.statistics
    assert statistics["aic"] == pytest.approx(theirs.aic)
    assert statistics["log_likelihood"] == pytest.approx(theirs.llf)
    if model == "linear" and not robust:
        ours = [statistics[key] for key in ("r2", "adj_r2", "f", "f_p_value", "bic")]
        expected = [
            theirs.rsquared,
            theirs.rsquared_adj,
            theirs.fvalue,
            theirs.f_pvalue,
            theirs.bic,
        ]
        assert ours == pytest.approx(expected)
    if robust:
        wald = theirs.wald_test(np.eye(9)[7:], scalar=True)
        (test,) = [test for test in run.fit.tests if test.term == "g × c"]
        assert (test.statistic, test.p_value) == pytest.approx((wald.statistic, wald.pvalue), 1e-6)


@pytest.mark.parametrize("model", ["linear", "logistic", "poisson"])
def test_diagnostics_and_term_tests(model):
    frame = mixed_table(6, model)
    options = {"candidates": [], "force": ["a", "g", "c"], "references": {"g": "p"}}
    run, x = select(frame, "y", model=model, **options).run, raw_design(frame).iloc[:, :5]
    theirs = sm.OLS(frame["y"], x).fit() if model == "linear" else refit(frame, x, model, None)
    influence, ours = theirs.get_influence(), run.diagnostics
    assert ours.fitted == pytest.approx(theirs.fittedvalues.to_numpy(), rel=1e-6)
    assert ours.leverage == pytest.approx(np.asarray(influence.hat_matrix_diag), rel=1e-6)
    assert ours.residuals == pytest.approx(np.asarray(influence.resid_studentized), rel=1e-6)
    assert ours.cooks == pytest.approx(np.asarray(influence.cooks_distance[0]), rel=1e-6)
    assert list(ours.influential) == list(np.argsort(-ours.cooks)[:10])

    tests = {test.term: test for test in run.fit.tests}
    assert tests["c"].vif == pytest.approx(variance_inflation_factor(x.to_numpy(), 4))
    smaller = refit(frame, x[["Intercept", "a", "c"]], model, None)
    if model == "linear":
        expected = (*theirs.compare_f_test(smaller), theirs.rsquared - smaller.rsquared)
        standard = sm.OLS(stats.zscore(frame["y"]), stats.zscore(x.iloc[:, 1:])).fit().params
        ours = [each.estimate * each.standardiser for each in run.fit.coefficients[1:]]
        assert ours == pytest.approx(list(standard))
    else:
        ratio = smaller.deviance - theirs.deviance
        expected = (ratio, stats.chi2.sf(ratio, 2), 2, ratio / theirs.null_deviance)
    test = tests["g"]
    assert (test.statistic, test.p_value, test.df, test.contribution) == pytest.approx(expected)


def test_classification():
    frame = mixed_table(6, "logistic")
    run = select(frame, "y", model="logistic").run
    y, chances, classes = (
        frame["y"].to_numpy(),
        run.diagnostics.fitted,
        run.diagnostics.classification,
    )
    area = np.trapezoid(classes.true_positive_rate, classes.false_positive_rate)
    assert area == pytest.approx(auc(y, chances)) == run.fit.statistics["auc"]
    assert list(classes.confusion) == pd.crosstab(y, chances >= 0.5).to_numpy().ravel().tolist()
    assert (np.diff(classes.predicted) > 0).all()
    assert classes.observed.mean() == pytest.approx(y.mean(), abs=0.02)


def test_the_event_is_yes_unless_chosen():
    frame = mixed_table(6, "logistic")
    frame["y"] = frame["y"].map({1: "default", 0: "none"})
    usual, other = (select(frame, "y", model="logistic", event=e).run for e in (None, "none"))
    assert usual.settings.event == "default"
    assert other.final.estimates == pytest.approx(-usual.final.estimates)


@pytest.mark.parametrize("model", ["linear", "logistic", "poisson"])
def test_predictions_and_intervals(model):
    frame, new = mixed_table(3, model), mixed_table(9, model)
    found = fitted(frame, model).predict(new[new.columns[::-1]])
    theirs = refit(frame, raw_design(frame), model, None).get_prediction(raw_design(new))
    theirs = theirs.summary_frame()
    assert found.frame[found.added[0]].to_numpy() == pytest.approx(theirs["mean"], rel=1e-6)
    pairs = {"95% mean low": "mean_ci_lower", "95% mean high": "mean_ci_upper"}
    if model == "linear":
        pairs |= {"95% low": "obs_ci_lower", "95% high": "obs_ci_upper"}
        errors = ((new["y"] - theirs["mean"]) ** 2).sum()
        assert found.score == pytest.approx(1 - errors / new["y"].var() / (len(new) - 1))
    for ours, name in pairs.items():
        assert found.frame[ours].to_numpy() == pytest.approx(theirs[name], rel=1e-6)


def test_a_row_that_cannot_be_scored_says_why():
    result = fitted(mixed_table(3), "linear")
    new = pd.DataFrame(
        {"c": ["0", "99", "0", "lots", None], "g": [*"pqzpp"], "a": [5000] * 5, "note": "mine"}
    )
    found = result.predict(new)
    assert found.frame["predicted y"].notna().tolist() == [True, True, False, False, False]
    first, far, unseen, word, gap = found.frame["note (2)"]
    assert (first, gap) == ("", '"c" is empty')
    assert far.startswith('"c" is outside the fitted range')
    assert unseen == '"g" is "z", which the model has not seen'
    assert word == '"c" is "lots", which is not a number'
    assert (found.scored, found.score, set(found.frame["note"])) == (2, None, {"mine"})
    with pytest.raises(StepforwardError, match='lacks "g" and "c"'):
        result.predict(new[["a"]])


def test_a_log_target_comes_back_in_its_own_units():
    frame = mixed_table(3).assign(price=lambda f: np.exp(f["y"]))
    steps = [Derive("price", "log"), Derive("a", "sqrt")]
    result = select(frame, "log(price)", candidates=[], force=["sqrt(a)", "g"], steps=steps)
    found = result.predict(frame.drop(columns="price")).frame
    assert found["predicted price"].to_numpy() == pytest.approx(
        np.exp(result.run.diagnostics.fitted)
    )
    assert (frame["price"] / found["average price"]).mean() == pytest.approx(1)
    assert [each.column for each in inputs(result.run)] == ["a", "g"]
    typed = what_if(result.run, {"a": f"{frame['a'][0]:,.10f}", "g": frame["g"][0]})
    assert typed.frame["predicted price"][0] == pytest.approx(found["predicted price"][0])
    assert typed.summary.startswith('Predicted "price": ')
    assert what_if(result.run, {"a": "big"}).summary.startswith("No prediction")


def test_codes_match_after_a_spreadsheet_dropped_their_zeros():
    frame = mixed_table(3).replace({"p": "020", "q": "030", "r": "120"})
    result = select(frame, "y", candidates=[], force=["g"])
    found = result.predict(frame.assign(g=frame["g"].astype(int)))
    assert found.frame["predicted y"].to_numpy() == pytest.approx(result.run.diagnostics.fitted)


@pytest.mark.parametrize(("added", "statistic"), [(1, 2000.0), (7, 900.0), (300, 40.0)])
def test_log_p_far_in_the_tail(added, statistic):
    def log_tail(law, start):
        top = law.logpdf(start)
        return top + np.log(integrate.quad(lambda x: np.exp(law.logpdf(x) - top), start, np.inf)[0])

    ratio = 1 / (1 + statistic * added / 5000)
    expected = log_tail(stats.f(added, 5000), statistic)
    assert log_p_of_f(ratio, added, 5000)[0] == pytest.approx(expected, rel=1e-10)
    expected = log_tail(stats.chi2(added), statistic * added)
    assert log_p_of_chi2(statistic * added, added)[0] == pytest.approx(expected, rel=1e-10)
