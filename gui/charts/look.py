"""The colours and font that a chart is drawn with."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QFont, QPalette

from engine.report.plot import Role

# Blue against orange stays distinct under each kind of colour blindness. Shapes differ too.
_ON_LIGHT = {"main": "#2563eb", "contrast": "#d55e00", "context": "#b4bfce", "guide": "#64748b"}
_ON_DARK = {"main": "#6ea8ff", "contrast": "#f0a03c", "context": "#5b6779", "guide": "#9aa7b8"}


@dataclass(frozen=True)
class Look:
    background: QColor
    text: QColor
    font: QFont

    @staticmethod
    def on_screen(palette: QPalette, font: QFont) -> "Look":
        small = QFont(font)
        if font.pointSizeF() > 0:
            small.setPointSizeF(font.pointSizeF() * 0.9)
        else:
            small.setPixelSize(font.pixelSize() - 1)
        active, role = QPalette.ColorGroup.Active, QPalette.ColorRole
        return Look(palette.color(active, role.Base), palette.color(active, role.Text), small)

    @staticmethod
    def on_paper() -> "Look":
        font = QFont()
        font.setPixelSize(11)
        return Look(QColor("white"), QColor("#1e293b"), font)

    def colour(self, role: Role, opacity: float = 1.0) -> QColor:
        colour = QColor((_ON_DARK if self.background.lightness() < 128 else _ON_LIGHT)[role])
        colour.setAlphaF(opacity)
        return colour
