"""The command line, through the real launcher's dispatch."""

import json
import os
import subprocess
import sys
from dataclasses import fields

import pandas as pd
import pytest

import main
from engine import Derive, KeepLevels, KeepRange, MissingCode, Move, Settings, read_table, select
from engine.cli.arguments import parse
from tests.oracle import mixed_table


@pytest.fixture
def file(tmp_path):
    mixed_table(1, rows=120).round(5).to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


@pytest.fixture
def stepforward(monkeypatch, capsys):
    def call(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["stepforward", *map(str, arguments)])
        code, (out, err) = main.main(), capsys.readouterr()
        assert code == status, err
        assert not (out if status else err)
        return err if status else json.loads(out) if "--json" in arguments else out

    return call


def test_every_setting_has_an_option():
    line = """run f --target y --candidates a --categorical a --numeric b --references g=p
        --group-rare g=5 --split-levels --missing keep --interactions --squares --curved a
        --weights w --model logistic --event 1 --method best --criterion bic --force a
        --p-enter .1 --p-remove .2 --folds 3 --holdout-share .5 --holdout-column h --seed 1
        --max-terms 2 --min-gain 1 --full-path --final-iteration 1 --moves step add:a:b --pause
        --robust --fold-group g --fold-time t --missing-code -200 --derive log y
        --range a -1.5 any --keep g p q"""
    given = parse(line.split())
    assert {field.name for field in fields(Settings)} <= set(vars(given))
    assert given.moves == [Move("step"), Move("add", "a:b")]
    assert given.steps == [
        *(
            MissingCode("-200"),
            Derive("y", "log"),
            KeepRange("a", -1.5),
            KeepLevels("g", ("p", "q")),
        )
    ]


def test_json_equals_the_python_interface(stepforward, file):
    options = ["--criterion", "bic", "--method", "stepwise", "--force", "c", "--assess", "--json"]
    result = select(read_table(file), "y", criterion="bic", method="stepwise", force=["c"])
    result.assess()
    assert stepforward("run", file, "--target", "y", *options) == result.to_dict()


def test_text_names_the_result_the_notes_and_the_comparison(stepforward, file):
    text = stepforward("run", file, "--target", "y", "--compare")
    assert f"{len(select(read_table(file), 'y').selected)} of 8" in text
    assert all(part in text for part in ("Note: Kept", "Intercept", "Best subset"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--target"),
        (["--target", "Y"], 'Did you mean "y"'),
        (["--target", "y", "--method", "up"], "invalid choice"),
        (["--target", "y", "--range", "a"], "--range takes COLUMN LOW HIGH"),
        (["--target", "y", "--report", "out.txt"], ".pdf"),
        (["--target", "y", "--save", "out.csv"], ".stepforward"),
        (["--target", "y", "--data", "new.csv"], "goes with a project"),
    ],
)
def test_bad_input_is_one_line_and_status_2(stepforward, file, arguments, message):
    (line,) = stepforward("run", file, *arguments, status=2).splitlines()
    assert message in line


def test_a_project_reopens_predicts_and_runs_on_new_data(stepforward, file, tmp_path):
    project, new, out = tmp_path / "p.stepforward", tmp_path / "new.csv", tmp_path / "out.csv"
    first = stepforward("run", file, "--target", "y", "--assess", "--json", "--save", project)
    assert stepforward("run", project, "--json") == first
    assert (
        stepforward("run", project, "--max-terms", "1", "--json")["selected"]
        == first["selected"][:1]
    )

    mixed_table(4, rows=100).round(5).to_csv(new, index=False)
    again = stepforward("run", project, "--data", new, "--json")
    assert again["selected"] == select(read_table(new), "y").selected
    assert "different rows" in again["comparison"]["sentence"]

    assert "Predicted all 100 rows" in stepforward("predict", project, new, "--out", out)
    expected = select(read_table(file), "y").predict(read_table(new)).frame["predicted y"]
    assert pd.read_csv(out)["predicted y"].to_numpy() == pytest.approx(expected.to_numpy())
    assert "is being read" in stepforward("predict", project, new, "--out", new, status=2)


def test_reports_need_no_display(file, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    command = [sys.executable, main.__file__, "run", file, "--target", "y"]
    command += ["--report", "r.html", "--report", "r.pdf"]
    subprocess.run(command, check=True, cwd=tmp_path, env=environment, capture_output=True)
    assert "unseen rows" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
