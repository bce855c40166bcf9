import dataclasses
import json
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import Derive, KeepRange, Move, Settings, StepforwardError, read_table, select
from engine.analysis.predicting import predict
from engine.analysis.summary import as_dict
from engine.data.frames import as_table
from engine.project import Project, open_project, save_project
from tests.oracle import mixed_table

HERE = Path(__file__).parent


def assert_same(ours, theirs):
    if dataclasses.is_dataclass(theirs):
        assert type(ours) is type(theirs)
        for field in dataclasses.fields(theirs):
            assert_same(getattr(ours, field.name), getattr(theirs, field.name))
    elif isinstance(theirs, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
    elif isinstance(theirs, Mapping):
        assert_same(tuple(ours.items()), tuple(theirs.items()))
    elif isinstance(theirs, tuple):
        assert isinstance(ours, tuple)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(ours, theirs)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.stepforward"


@pytest.fixture
def saved(path):
    result = select(mixed_table(1), "y")
    save_project(Project(result.table, result.run.settings, (result.run,), 0), path)
    return path


@pytest.mark.parametrize(
    "options",
    [
        {"interactions": True, "weights": "w", "robust": True, "group_rare": {"g": 20}},
        {"model": "logistic", "criterion": "pvalue", "method": "backward"},
        {"method": "best", "steps": [KeepRange("day", "2024-01-03"), KeepRange("a", None, 6e3)]},
        {"moves": [Move("add", "c")], "steps": [Derive("a", "log")], "split_levels": True},
    ],
)
def test_everything_comes_back(options, path, tmp_path):
    frame = mixed_table(1, options.get("model", "linear"))
    frame["a.b"] = frame["c"] ** 3
    frame["day"] = pd.date_range("2024-01-01", periods=len(frame))
    frame["naïve <&>"] = [f"remark {i}" for i in range(len(frame))]
    frame.to_csv(tmp_path / "table.csv", index=False)
    result = select(read_table(tmp_path / "table.csv"), "y", **options)
    unfinished = result.run
    result.assess()
    project = Project(result.table, Settings("a"), (unfinished, result.run), 1, (1, 0))
    save_project(project, path)
    assert_same(open_project(path), project)
    with zipfile.ZipFile(path) as archive:
        assert all(name.endswith((".json", ".parquet")) for name in archive.namelist())
        json.loads(archive.read("project.json"), parse_constant=pytest.fail)

    (tmp_path / "table.csv").unlink()
    elsewhere = open_project(path)
    assert elsewhere.table.source is None
    assert as_dict(elsewhere.runs[1]) == result.to_dict()


def test_a_table_with_no_rows_or_runs(path):
    save_project(Project(as_table(mixed_table(0)[:0]), Settings("")), path)
    assert list(open_project(path).table.frame) == list(mixed_table(0))


def test_format_1_still_opens():
    project = open_project(HERE / "format-1.stepforward")
    linear, logistic = project.runs
    assert (project.table.frame.shape, project.current, project.compared) == ((90, 6), 0, (0, 1))
    assert linear.settings.moves == (Move("step"), Move("step"))
    assert len(linear.settings.steps) == 6
    assert linear.selected == ["size", "town", "age", "sold"]
    assert linear.score == pytest.approx(0.89668616)
    assert linear.assessment.unseen.score == pytest.approx(0.88438714)
    assert logistic.fit.statistics["auc"] == pytest.approx(0.88617284)
    assert predict(linear, project.table).score == pytest.approx(0.90642875)


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        entries = {each: archive.read(each) for each in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in entries.items():
            archive.writestr(each, change(content) if each == name else content)


def test_a_newer_format_is_refused(saved):
    rewrite(saved, "format.json", lambda _: '{"version": 2}')
    with pytest.raises(StepforwardError, match="newer Stepforward"):
        open_project(saved)


@pytest.mark.parametrize("name", ["format.json", "project.json", "table.parquet"])
def test_a_part_that_is_cut_short(saved, name):
    rewrite(saved, name, lambda content: content[:-9])
    with pytest.raises(StepforwardError, match="is damaged"):
        open_project(saved)


def test_a_changed_byte_never_gives_other_data(saved):
    whole, content, refused = open_project(saved), saved.read_bytes(), 0
    for place in np.random.default_rng(0).integers(len(content), size=25):
        saved.write_bytes(content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :])
        try:
            assert_same(open_project(saved), whole)
        except StepforwardError:
            refused += 1
    assert refused > 15


def test_a_kill_during_a_save_leaves_the_earlier_project(saved):
    script = """if True:
        import pathlib, sys
        from engine.core.progress import Progress
        from engine.project import open_project, save_project
        def halt(share, text):
            if text == "Saving the table":
                print("halfway", flush=True)
                input()
        path = pathlib.Path(sys.argv[1])
        save_project(open_project(path), path, Progress(halt))
    """
    before, pipes = saved.read_bytes(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script, saved], cwd=HERE.parents[2], **pipes
    ) as it:
        assert it.stdout.readline().strip() == b"halfway"
        it.kill()
    assert len(list(saved.parent.iterdir())) == 2  # so the new file had been begun
    assert saved.read_bytes() == before
    assert open_project(saved).runs[0].selected
