"""Uses an installed Stepforward from an empty folder, as its users would.

    xvfb-run -a python -m tests.installed SHARED COMMAND ...

COMMAND starts the wheel's script or the self-contained program. SHARED holds files/.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from tests.simulated import five_of_fifty

TARGETS = {
    "electric.sav": "CHOL58",
    "auto8.dta": "price",
    "iris.sas7bdat": "Sepal_Length",
    "deaths.xlsx": "Age",
    "Concrete_Data.xls": "Age (day)",
    "datasets.ods": "Sepal.Length",
    "labor.csv": "l_real_wage",
    "TableF6-1.txt": "C",
    "bloodpress_utf16.txt": "BP",
}


def on_the_command_line(command, files):
    def call(*arguments):
        return subprocess.check_output([*command, *arguments], text=True)

    table = five_of_fifty(1)
    table.to_csv("table.csv", index=False)
    table.to_parquet("table.parquet")
    for file in ("table.csv", "table.parquet"):
        found = json.loads(call("run", file, "--target", "y", "--criterion", "bic", "--json"))
        assert set(found["selected"][:5]) == {f"x{i}" for i in range(5)}, found["selected"]
    for file, target in TARGETS.items():
        assert (
            json.loads(call("run", files / file, "--target", target, "--json"))["rows_used"] >= 10
        )

    reports = [f"--report=out.{kind}" for kind in ("html", "pdf", "docx", "xlsx", "py")]
    call("run", "table.csv", "--target", "y", "--save", "out.stepforward", *reports)
    assert "unseen rows" in Path("out.html").read_text(encoding="utf-8")
    assert Path("out.pdf").read_bytes().startswith(b"%PDF")
    assert all(zipfile.ZipFile(f"out.{kind}").testzip() is None for kind in ("docx", "xlsx"))
    subprocess.check_output([sys.executable, "out.py"])
    call("predict", "out.stepforward", "table.csv", "--out", "scored.csv")
    assert pd.read_csv("scored.csv")["predicted y"].corr(table["y"]) > 0.9


def in_the_window(command):
    """Its title names the project once that has opened. An unexpected error leaves a log."""
    with subprocess.Popen([*command, "out.stepforward"]) as window:
        try:
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "out.*Stepforward"]
            subprocess.check_output(search, timeout=90)
            assert window.poll() is None
        finally:
            window.kill()
    assert not list(Path("home").rglob("*.log"))


if __name__ == "__main__":
    files, command = Path(sys.argv[1], "files").resolve(), sys.argv[2:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["STEPFORWARD_HOME"] = str(Path(folder, "home"))
        os.environ.pop("QT_QPA_PLATFORM", None)
        on_the_command_line(command, files)
        in_the_window(command)
    print("The installed program reads every format, writes every report and opens its window.")
