import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPalette
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFileDialog, QGraphicsView, QLineEdit, QToolTip

from engine import select
from engine.data.profile import distribution
from engine.report import charts
from engine.report.plot import Axis
from gui.charts.axes import number_ticks
from gui.charts.images import image_of, svg_of
from gui.charts.view import ChartView

BLUE = "#2563eb"


@pytest.fixture(scope="module")
def run():
    """Its AIC is negative."""
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 80))
    frame = pd.DataFrame({"age<65": a, "R&D": b, "c": c, "y": (3 * a + b + noise) / 1000})
    frame.loc[20, "y"] = 0.012
    return select(frame, "y", criterion="aic").run


@pytest.fixture
def view(qtbot, run):
    view = ChartView()
    qtbot.addWidget(view)
    view.resize(600, 300)
    view.show_chart(charts.path(run))
    view.show()
    qtbot.waitExposed(view)
    return view


def colour_at(view, x, y):
    return view.grab().toImage().pixelColor(view.position_of(x, y)).name()


def test_a_negative_aic_is_drawn_where_it_belongs(view, run):
    assert run.score < 0
    assert view.rect().contains(view.position_of(0, run.score_at(0)))
    assert colour_at(view, 1, run.score_at(1)) == BLUE


def test_hover_names_a_point_as_typed(qtbot, view, run):
    qtbot.mouseMove(view, view.position_of(1, run.score_at(1)))
    qtbot.waitUntil(lambda: "add age&lt;65" in QToolTip.text())


def test_a_click_anywhere_above_an_iteration_goes_to_it(qtbot, view, run):
    with qtbot.waitSignal(view.clicked) as clicked:
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.position_of(2, run.score_at(0)))
    assert clicked.args == [2]


def test_a_click_on_a_dot_finds_its_row(qtbot, view, run):
    view.show_chart(charts.residuals(run))
    at = view.position_of(run.diagnostics.fitted[20], run.diagnostics.residuals[20])
    with qtbot.waitSignal(view.clicked) as clicked:
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=at)
    assert clicked.args == [20]


def test_nothing_of_an_earlier_chart_stays_in_the_scene(view, run):
    scene = view.findChild(QGraphicsView).scene()
    earlier = scene.items()
    view.show_chart(charts.path(run))
    assert len(scene.items()) == len(earlier)


def test_the_highlight_shades_one_iteration(view, run):
    spot = (2.2, run.score_at(0))
    before = colour_at(view, *spot)
    view.highlight(2)
    assert colour_at(view, *spot) != before
    view.highlight(None)
    assert colour_at(view, *spot) == before


def test_it_follows_the_palette_but_is_copied_on_white(view, run):
    palette = view.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor("#101820"))
    view.setPalette(palette)
    assert view.grab().toImage().pixelColor(1, 1).name() == "#101820"
    assert colour_at(view, 1, run.score_at(1)) == "#6ea8ff"
    view.actions()[0].trigger()
    assert QGuiApplication.clipboard().image().pixelColor(1, 1).name() == "#ffffff"


@pytest.mark.parametrize("place, name", [(1, "chart.png"), (2, "chart.svg")])
def test_the_menu_saves_an_image(view, tmp_path, place, name):
    view.actions()[place].trigger()
    dialog = view.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path / name))
    dialog.accept()
    if name.endswith("png"):
        assert QImage(str(tmp_path / name)).width() == 3 * view.chart.size[0]
    else:
        assert ET.parse(tmp_path / name).getroot().tag.endswith("svg")


def test_an_svg_holds_names_as_text(qapp, run):
    texts = set(ET.fromstring(svg_of(charts.path(run))).itertext())
    assert {"age<65", "R&D", "Selection path"} <= texts


def test_an_svg_shows_what_the_png_shows(qapp, run):
    chart = charts.path(run)
    expected = image_of(chart, titled=True)
    found = QImage(expected.size(), expected.format())
    with QPainter(found) as painter:
        QSvgRenderer(svg_of(chart)).render(painter)
    blue = [
        np.frombuffer(image.constBits(), np.uint32) == QColor(BLUE).rgb()
        for image in (expected, found)
    ]
    assert (blue[0] & blue[1]).sum() > 0.8 * blue[0].sum() > 500


@pytest.mark.parametrize("values", [[], [np.nan], [5.0], ["a", "b", "a"], [1e-20, 3e-20]])
def test_any_column_can_be_drawn(qapp, values):
    series = pd.Series(values, dtype=None if values else float)
    image = image_of(charts.distribution("x", distribution(series)))
    colours = {image.pixelColor(x, image.height() // 2).name() for x in range(image.width())}
    assert (BLUE in colours) == bool(series.count())


@pytest.mark.parametrize(
    "low, high", [(0, 1), (-0.003, 0.001), (5e6, 5e6 + 3), (0, 7.5e5), (1e-12, 5e-12), (0, 3e15)]
)
def test_ticks_all_read_differently(low, high):
    labels = [label for _, label in number_ticks(Axis(), low, high, 5)]
    assert len(set(labels)) == len(labels) >= 3
