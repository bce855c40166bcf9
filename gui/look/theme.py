"""Light and dark colours, as a palette for painted widgets and a style sheet for the rest."""

from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from .icons import ICONS

THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}

FILLED = "#2563eb"  # under white text and ticks, in either theme

# Blue against amber stays distinct with every common kind of colour blindness.
LIGHT = {
    "window": "#f2f4f8",
    "card": "#ffffff",
    "raised": "#f7f9fc",
    "hover": "#eaeef5",
    "line": "#e0e5ed",
    "edge": "#c8d0dc",
    "text": "#182233",
    "muted": "#5d6b80",
    "disabled": "#9aa5b5",
    "accent": "#2563eb",
    "filled": FILLED,
    "filled_hover": "#1d4ed8",
    "tint": "#e6eeff",
    "caution": "#fff5dc",
    "error": "#fdeaea",
}
DARK = {
    "window": "#12161d",
    "card": "#1b212b",
    "raised": "#222a36",
    "hover": "#2b3543",
    "line": "#2c3543",
    "edge": "#435064",
    "text": "#e6ebf2",
    "muted": "#9aa8bb",
    "disabled": "#617085",
    "accent": "#6ea2ff",
    "filled": FILLED,
    "filled_hover": "#447cf0",
    "tint": "#213454",
    "caution": "#3a3018",
    "error": "#432226",
}

_Role = QPalette.ColorRole
_ROLES = {
    _Role.Window: "window",
    _Role.WindowText: "text",
    _Role.Base: "card",
    _Role.AlternateBase: "raised",
    _Role.Text: "text",
    _Role.PlaceholderText: "muted",
    _Role.Button: "raised",
    _Role.ButtonText: "text",
    _Role.Light: "hover",
    _Role.Midlight: "tint",
    _Role.Mid: "line",
    _Role.Dark: "edge",
    _Role.Highlight: "accent",
    _Role.HighlightedText: "card",
    _Role.Accent: "accent",
    _Role.Link: "accent",
    _Role.LinkVisited: "accent",
    _Role.ToolTipBase: "card",
    _Role.ToolTipText: "text",
}


class Theme(QObject):
    """Dresses the whole application, and again whenever the system changes its scheme."""

    def __init__(self, choice: str, parent: QObject) -> None:
        super().__init__(parent)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self.choose(choice)

    def choose(self, choice: str) -> None:
        self.choice = choice if choice in THEMES else "system"
        self._apply()

    def _apply(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.choice == "system" else self.choice == "dark"
        colours = DARK if dark else LIGHT
        points = app.font().pointSizeF()
        sheet = Template((ICONS.parent / "style.qss").read_text(encoding="utf-8")).substitute(
            colours,
            icons=ICONS.as_posix(),
            lead=f"{points * 1.15:.1f}pt",
            large=f"{points * 1.4:.1f}pt",
            huge=f"{points * 2.5:.1f}pt",
        )
        if sheet == app.styleSheet():
            return
        if not app.styleSheet():
            app.setStyle("Fusion")
        palette = QPalette(QColor(colours["raised"]), QColor(colours["window"]))
        for role, name in _ROLES.items():
            palette.setColor(role, QColor(colours[name]))
        for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["disabled"]))
        app.setPalette(palette)
        app.setStyleSheet(sheet)
