"""Labels, buttons and layouts. Users' text goes through these, so it is never read as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from ..look.icons import icon

Slot = Callable[[], object]
# None is an empty stretch, and a pair gives its widget or layout a stretch factor.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None

GAP = 8


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def literal(text: str) -> str:
    """For buttons and menus, which take "&" as a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    if wrap:
        widget.setWordWrap(True)
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # A long name without spaces must not widen the window.
        widget.setMinimumWidth(40)
    return widget


class Line(QLabel):
    """A label of one line that shortens its text to fit, and has all of it in its tooltip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text.replace("\n", " "))
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(
    text: str, slot: Slot | None = None, role: str = "", *, picture: str = "", tip: str = ""
) -> QPushButton:
    """A button with no text is named by its tip."""
    widget = QPushButton(literal(text))
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setToolTip(tooltip(tip))
    if not text:
        widget.setAccessibleName(tip)
    if picture:
        widget.setIcon(icon(picture))
        widget.setIconSize(QSize(15, 15))
    if role == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    if slot is not None:
        widget.clicked.connect(lambda: slot())
    return widget


def add_action(menu: QMenu, text: str, slot: Slot, *, enabled: bool = True) -> QAction:
    action = menu.addAction(literal(text))
    action.setEnabled(enabled)
    action.triggered.connect(lambda: slot())
    return action


def refill(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    """Fill `menu` anew each time that it opens."""

    def rebuild() -> None:
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(rebuild)
    return menu


def pop_up(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, pad: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(pad, pad, pad, pad)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def row(*parts: Part, gap: int = GAP, pad: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, pad)


def column(*parts: Part, gap: int = GAP, pad: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, pad)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def empty(layout: QLayout) -> None:
    """Delete the widgets of a layout."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


class Card(QFrame):
    def __init__(self, *parts: Part, role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.body = column(*parts, gap=6)
        self.body.setContentsMargins(12, 9, 12, 9)
        self.setLayout(self.body)


def page(layout: QLayout) -> QWidget:
    """The inside of a scroll area, through which the background shows."""
    widget = holding(layout)
    widget.setProperty("role", "page")
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page(layout))
    return area
