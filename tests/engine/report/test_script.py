import re
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from engine import read_table, select
from engine.core.steps import Derive, DropRows, KeepLevels, KeepRange, MergeLevels, MissingCode
from engine.report.formats.script import write_script

ALL = ["area", "garage", "region", "age"]
CASES = {
    "linear": ("price", {}),
    "weighted": ("price", {"weights": "visits"}),
    "robust": ("price", {"robust": True, "weights": "visits"}),
    "gaps kept": ("price", {"candidates": ["area", "gappy", "patchy"], "missing": "keep"}),
    "gaps dropped": ("price", {"candidates": ["area", "gappy", "patchy"], "missing": "drop"}),
    "categories": ("price", {"categorical": ["garage"], "group_rare": [("region", 70)]}),
    "split levels": ("price", {"split_levels": True}),
    "interactions": ("price", {"interactions": True, "squares": True}),
    "log target": ("log(price)", {"steps": (Derive("price", "log"),)}),
    "filters": (
        "price",
        {
            "steps": (
                DropRows((1, 5)),
                MissingCode("1500", ("area",)),
                KeepRange("area", 900, 2200),
                MergeLevels("region", ("hills",), "inland"),
                KeepLevels("sold", ("yes",)),
            )
        },
    ),
    "timestamps": ("price", {"candidates": ["stamp", "garage"]}),
    "dates": ("price", {"candidates": ["listed", "area"]}),
    "logistic": ("sold", {"model": "logistic"}),
    "logistic, weighted": ("sold", {"model": "logistic", "weights": "visits", "robust": True}),
    "poisson": ("visits", {"model": "poisson"}),
    "intercept only": ("price", {"candidates": ["noise"], "criterion": "bic"}),
}


@pytest.fixture(scope="module")
def data(homes):
    return homes.assign(
        gappy=homes.age.mask(homes.index % 7 == 0),
        patchy=homes.region.mask(homes.index % 5 == 0),
        stamp=1.7e12 + homes.area * 1000,
        listed=pd.Timestamp("2024-01-01") + pd.to_timedelta(homes.age.round(), "D"),
    )


def export_and_check(result, path, capsys):
    """Runs the script, and compares what it prints with the run."""
    write_script(path, result.table, result.run)
    fit = result.run.fit
    printed = runpy.run_path(str(path))["coefficients"]
    assert list(printed.index) == [each.name for each in fit.coefficients]
    for head, field in (("Estimate", "estimate"), ("Std. error", "std_error")):
        expected = [getattr(each, field) for each in fit.coefficients]
        np.testing.assert_allclose(printed[head], expected, rtol=1e-6)
    expected = [each.p_value for each in fit.coefficients]
    np.testing.assert_allclose(printed["p-value"], expected, rtol=1e-5, atol=1e-12)
    figures = dict(re.findall(r"^([\w -]+): (\S+)$", capsys.readouterr().out, re.MULTILINE))
    assert int(figures["Rows used"]) == result.run.rows_used
    assert float(figures["AIC"]) == pytest.approx(fit.statistics["aic"], rel=1e-8)
    assert float(figures["BIC"]) == pytest.approx(fit.statistics["bic"], rel=1e-8)


@pytest.mark.parametrize("case", CASES)
def test_the_script_prints_the_same_numbers(data, tmp_path, capsys, case):
    target, options = CASES[case]
    data.to_csv(tmp_path / "homes.csv", index=False)
    if "model" not in options:
        options = {"criterion": "r2", **options}  # so that every term is in the model
    result = select(read_table(tmp_path / "homes.csv"), target, **{"candidates": ALL, **options})
    export_and_check(result, tmp_path / "model.py", capsys)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["homes.csv", "model.py"]


def test_names_cannot_break_out_of_the_script(homes, tmp_path, capsys):
    names = {
        "area": '"""\nraise SystemExit #',
        "garage": "coding: cp037\r'\\",
        "price": "Pay (£)\u2028{0}\x00",
    }
    frame = homes[["area", "garage", "region", "price"]].replace("coast", 'it\'s\n"wet"')
    result = select(frame.rename(columns=names), names["price"], criterion="r2")
    export_and_check(result, tmp_path / "model.py", capsys)


def test_data_without_a_file_is_saved_beside_the_script_under_a_free_name(data, tmp_path):
    theirs = tmp_path / "model_data.parquet"
    theirs.write_text("the user's own")
    result = select(data, "price", candidates=ALL)
    for _ in range(2):
        write_script(tmp_path / "model.py", result.table, result.run)
    assert theirs.read_text() == "the user's own"
    assert len(list(tmp_path.iterdir())) == 3

    command = [sys.executable, "-I", str(tmp_path / "model.py")]
    output = subprocess.run(
        command, capture_output=True, text=True, check=True, cwd=tmp_path.parent
    )
    assert f"R-squared: {result.run.fit.statistics['r2']:.10g}" in output.stdout
    imported = re.findall(
        r"^(?:import|from) (\w+)", (tmp_path / "model.py").read_text("utf-8"), re.M
    )
    assert set(imported) == {"numpy", "pandas", "pathlib", "statsmodels"}


def test_the_script_repeats_a_realistic_run(reference, tmp_path, capsys):
    result = select(read_table(reference / "ames.csv"), "SalePrice", criterion="bic")
    export_and_check(result, tmp_path / "model.py", capsys)
