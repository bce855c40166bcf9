"""Times each report format through the export dialog, and the longest stall of the event loop.

Run it as `python -m tests.benchmarks.reports [wide] [long]`.
"""

import gc
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from engine import assess, select
from engine.report.formats import FORMATS
from gui.export.dialog import ExportDialog
from gui.state.collector import Collector
from gui.state.worker import Worker

SHAPES = {"wide": (5_000, 1_000), "long": (1_000_000, 20)}


def analysis(rows, candidates):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, candidates))
    target = values[:, :20] @ np.linspace(1, 0.2, 20) + rng.standard_t(4, rows)
    result = select(pd.DataFrame(values).add_prefix("x").assign(y=target), "y", criterion="bic")
    assess(result)
    return result


def watch(start, finished):
    """The seconds from `start()` until `finished()`, and the longest gap between heartbeats."""
    loop, heart, beats = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer), []

    def beat():
        beats.append(time.perf_counter())
        if len(beats) == 1:
            start()
        elif finished():
            loop.quit()

    heart.timeout.connect(beat)
    heart.start(2)
    loop.exec()
    heart.stop()
    return f"{beats[-1] - beats[0]:.2f} s, longest stall {np.diff(beats).max() * 1000:.0f} ms"


def time_format(result, worker, parent, path):
    dialogs, written = [], []

    def show():
        dialogs.append(ExportDialog(parent, worker, result.table, result.run, None, path.parent))
        dialogs[0].exported.connect(written.append)
        dialogs[0].open()

    preview = watch(show, lambda: dialogs[0].preview.pages and worker.idle)
    export = watch(lambda: dialogs[0].export_to(path), lambda: written or dialogs[0].status.text())
    print(f"  {path.suffix:6} {export}, {path.stat().st_size / 1e6:.1f} MB (preview {preview})")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([])
    worker, parent = Worker(), QWidget()
    parent.show()
    Collector(worker)
    for name in sys.argv[1:] or SHAPES:
        result = analysis(*SHAPES[name])
        print(
            "{:,} rows × {:,} candidates,".format(*SHAPES[name]), len(result.selected), "selected"
        )
        gc.freeze()  # as the application does with what it has imported
        with TemporaryDirectory() as folder:
            for suffix in FORMATS:
                time_format(result, worker, parent, Path(folder) / f"report{suffix}")
    worker.close()


if __name__ == "__main__":
    main()
