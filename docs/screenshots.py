"""Remakes docs/images from the shipped examples, by working the real window.

    python -m docs.screenshots

It needs a display of at least 1440 × 900, or QT_QPA_PLATFORM=offscreen.
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine.data.examples import EXAMPLES
from gui.shell.window import Window
from tests.gui.user import User

IMAGES = Path(__file__).parent / "images"


def take_all(user):
    def shoot(name):
        user.settle()
        (user.dialog or user.window).grab().save(str(IMAGES / f"{name}.png"), quality=0)

    user.menu("View", "Theme", "Light")
    shoot("start")
    user.click(next(each.title for each in EXAMPLES if each.settings.target == "revenue"))
    user.click_row("Candidates", "revenue")
    shoot("data")
    user.click("Hide the column's details")
    user.click("Run")
    user.click_row("Ranking", 2)
    shoot("selection")
    user.tab("Trust")
    shoot("trust")
    user.tab("Predict")
    user.menu("View", "Theme", "Dark")
    user.tab("Final model")
    shoot("final-model")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["STEPFORWARD_HOME"] = home
        app = QApplication([])
        window = Window()
        window.resize(1440, 900)
        window.show()
        try:
            take_all(User(window))
        finally:
            window.leave()
