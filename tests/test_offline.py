"""The app never opens a connection."""

import re
import subprocess
import sys
from pathlib import Path

import main

ROOT = Path(main.__file__).parent

JOB = """
import sys
events = []
sys.addaudithook(lambda name, _: name.startswith(("socket.", "urllib.")) and events.append(name))
import main
from gui.app import launch
window = launch()
from PySide6.QtTest import QTest
from pathlib import Path
reports = [f"--report=out.{kind}" for kind in ("html", "pdf", "docx", "xlsx", "py")]
sys.argv[1:] = ["run", sys.argv[1], "--target=income", "--save=out.stepforward", *reports]
assert main.main() == 0
window.commands.open(Path("out.stepforward"))
while not window.state.worker.idle:
    QTest.qWait(20)
assert window.state.results.current.run.selected
window.leave()
assert events == [], events
assert "PySide6.QtNetwork" not in sys.modules
import socket
socket.socket().close()
assert events, "the hook would not have noticed"
"""


def test_a_whole_job_touches_no_socket(tmp_path, monkeypatch):
    monkeypatch.setenv("STEPFORWARD_HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = [sys.executable, "-c", JOB, ROOT / "resources" / "examples" / "duncan.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


def test_no_source_imports_a_network_library():
    pattern = re.compile(r"(?m)^\s*(import|from) \S*(socket|urllib|http|requests|QtNetwork)")
    sources = [ROOT / "main.py", *(ROOT / "engine").rglob("*.py"), *(ROOT / "gui").rglob("*.py")]
    assert [file for file in sources if pattern.search(file.read_text(encoding="utf-8"))] == []
