"""How quickly the window opens, and how long its event loop ever stalls.

    python -m tests.benchmarks.window [launch] [1000000x100 …]

A timer beats every 2 ms while the window is worked by clicks. A stall is the longest time between
two beats. It uses the display if there is one; QT_QPA_PLATFORM=offscreen works without.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHAPES = ("1000000x100", "5000x1000", "200x20000", "10000000x4")
STALL_MS, STOP_MS, LAUNCH_RATIO = 100, 200, 1.3
ROOT = Path(__file__).resolve().parents[2]

# Both print a line when they are ready, so that neither pays for the interpreter's exit.
IMPORTS = "import PySide6.QtWidgets, pyqtgraph, pandas; print(flush=True)"
LAUNCH = """
from gui.app import launch
from PySide6.QtCore import QObject, QTimer, QEvent
from PySide6.QtWidgets import QApplication

class Painted(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (print(flush=True), window.close()))
        return False

window = launch()
window.installEventFilter(Painted(window))
QApplication.exec()
"""


def seconds_until_ready(code):
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline()
        return time.perf_counter() - began


def measure_launch():
    pairs = [(seconds_until_ready(IMPORTS), seconds_until_ready(LAUNCH)) for _ in range(10)][1:]
    imports, launch = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"Launch {launch:.2f} s, imports {imports:.2f} s (medians of 9): ", end="")
    print(f"{launch / imports:.2f}×, target {LAUNCH_RATIO}×")


def write_table(shape, path):
    """Correlated candidates, up to 20 of them real."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.csv

    rows, width = map(int, shape.split("x"))
    random = np.random.default_rng(0)
    shared = random.normal(size=rows)
    columns = {f"x{n}": (random.normal(size=rows) + shared / 2).round(4) for n in range(width)}
    real = list(columns.values())[:20]
    target = (sum(real) + random.normal(0, 3, rows)).round(4)
    pyarrow.csv.write_csv(pa.table({"y": target, **columns}), path)


class Heart:
    def __init__(self, user):
        from PySide6.QtCore import Qt, QTimer

        self.user, self.last, self.longest = user, 0.0, 0.0
        self.timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self.beat)
        self.timer.start()

    def beat(self):
        now = time.perf_counter()
        self.last, self.longest = now, max(self.longest, now - self.last)

    def spin(self, condition):
        """In the real event loop, which unlike `processEvents` lets go of the interpreter."""
        from PySide6.QtCore import QEventLoop, QTimer

        loop = QEventLoop()
        timer = QTimer(interval=2, timeout=lambda: condition() and loop.quit())
        timer.start()
        loop.exec()
        timer.stop()

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.spin(lambda: time.perf_counter() > end)

    def time(self, name, action, until=None):
        self.pause(0.1)
        began = self.last = time.perf_counter()
        self.longest = 0.0
        action()
        self.spin(until or (lambda: self.user.state.worker.idle))
        took = time.perf_counter() - began
        self.pause(0.15)
        over = "  OVER" if self.longest * 1000 > STALL_MS else ""
        print(f"  {name:<22}{took:8.2f} s   longest stall {self.longest * 1000:5.0f} ms{over}")

    def time_stop(self, name, action, after):
        worker = self.user.state.worker
        action()
        self.pause(after)
        if not (jobs := worker.shown):
            print(f"  Stop {name}: it had ended by {after} s")
            return
        began = time.perf_counter()
        worker.stop_shown()
        self.spin(lambda: not set(jobs) & set(worker.shown))
        took = (time.perf_counter() - began) * 1000
        print(f"  {'Stop ' + name:<35}answered in   {took:5.0f} ms{'  OVER' * (took > STOP_MS)}")
        worker.stop_shown()
        self.spin(lambda: worker.idle)


def measure_stalls(path):
    from gui.app import launch
    from tests.gui.user import User

    window = launch()
    user, state = User(window), window.state
    heart, results = Heart(user), state.results
    heart.pause(2)

    def scroll():
        table = user.find("Data table")
        for bar in (table.verticalScrollBar(), table.horizontalScrollBar()):
            bar.setValue(bar.maximum())

    def assessing():
        return any("trust" in job.label for job in state.worker.shown)

    def export():
        user.dialog.export_to(path.with_suffix(".pdf"))

    heart.time_stop("loading", lambda: state.files.open(path), 0.2)
    heart.time("Load", lambda: state.files.open(path))
    heart.time("Choose the target", lambda: user.choose("Target", "y", wait=False))
    heart.time("Tick", lambda: user.tick(2, wait=False))
    heart.time("Sort", lambda: user.sort(1, wait=False))
    heart.time("Scroll to the end", scroll)
    heart.time("Select all", lambda: user.find("Data table").selectAll())
    heart.time("Run", lambda: user.click("Run", wait=False), lambda: results.current)
    heart.time("Fit and advice", lambda: None, lambda: state.worker.idle or assessing())
    end = time.perf_counter() + 4
    heart.time(
        "Trust, the first 4 s",
        lambda: state.finisher.finish(assess=True),
        lambda: state.worker.idle or time.perf_counter() > end,
    )
    heart.time_stop("the trust figures", lambda: None, 0)
    heart.time("Step back", lambda: user.click("Previous iteration", wait=False))
    for tab in ("Final model", "Trust", "Predict", "Selection"):
        heart.time(f"{tab} tab", lambda tab=tab: user.tab(tab, wait=False))
    heart.time("Export preview", lambda: user.click("Export report", wait=False))
    heart.time("Export PDF", export, lambda: user.dialog is None)
    heart.time("Save the project", lambda: state.files.save(path.with_suffix(".stepforward")))
    heart.time_stop("the search", results.start, 0.1)
    window.leave()


def main(wanted):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STEPFORWARD_HOME"] = folder
        # An installed application has its bytecode, so the first launch, not counted, writes it.
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for name in wanted:
            if name == "launch":
                measure_launch()
                continue
            print(name, flush=True)
            write_table(name, path := Path(folder) / "table.csv")
            # A process of its own, so that each shape also pays for every first import.
            code = f"from {__spec__.name} import *; measure_stalls(Path(sys.argv[1]))"
            subprocess.run([sys.executable, "-u", "-c", code, path], cwd=ROOT, check=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["launch", *SHAPES])
