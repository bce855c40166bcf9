import gc
import math

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog

from gui.shell.window import Window
from tests.gui.user import User, breathe


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test reads or writes the real preferences."""
    monkeypatch.setenv("STEPFORWARD_HOME", str(tmp_path / "home"))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return tmp_path / "home"


@pytest.fixture
def launch(qtbot, monkeypatch, request):
    """Opens windows, and fails the test if one leaves its thread running."""
    # Whether the trust figures start unasked depends on the clock, which no test may.
    unasked = math.inf if "trusting" in request.fixturenames else -1
    monkeypatch.setattr("gui.state.finishing.QUICK_SECONDS", unasked)
    windows = []

    def open_one():
        window = Window()
        windows.append(window)
        window.resize(1280, 720)
        window.show()
        qtbot.waitExposed(window)
        breathe()
        return User(window)

    # As in the application, cycles are never collected on the worker.
    gc.disable()
    yield open_one
    for window in windows:
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        window.leave()
        # A window that is still writing a file closes once that is done.
        qtbot.waitUntil(lambda window=window: not window.isVisible(), timeout=60_000)
        assert not window.state.worker.isRunning()
        window.deleteLater()
    breathe()
    gc.collect(0)
    gc.enable()


@pytest.fixture
def trusting():
    """Every run is followed by its trust figures."""


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def homes():
    """Price is made of size, area and age. Twelve rows have no age, and four no price."""
    random = np.random.default_rng(5)
    rows = 160
    frame = pd.DataFrame(
        {
            "id": [f"H{number:04}" for number in range(rows)],
            "size": random.normal(100, 20, rows).round(1),
            "age": random.integers(1, 60, rows).astype(float),
            "area": random.choice(
                ["north", "south", "west", "isle"], rows, p=[0.4, 0.3, 0.25, 0.05]
            ),
            "rooms": random.integers(1, 5, rows),
            "noise": random.normal(size=rows).round(3),
            "other": random.normal(size=rows).round(3),
            "listed": pd.Timestamp("2023-01-01")
            + pd.to_timedelta(random.integers(0, 700, rows), "D"),
        }
    )
    frame["price"] = (
        300 + 2 * frame["size"] - 0.8 * frame["age"] + 45 * (frame["area"] == "south")
    ) + random.normal(0, 25, rows).round(1)
    frame["sold"] = np.where(random.normal(size=rows) + (frame["rooms"] - 2.5) > 0, "yes", "no")
    frame.loc[10:21, "age"] = np.nan
    frame.loc[30:33, "price"] = np.nan
    return frame.round({"price": 1})


@pytest.fixture
def homes_file(homes, tmp_path):
    homes.to_csv(tmp_path / "homes.csv", index=False)
    return tmp_path / "homes.csv"


@pytest.fixture
def ready(user, homes_file):
    user.open(homes_file, "price")
    return user


@pytest.fixture
def ran(ready):
    ready.click("Run")
    return ready
