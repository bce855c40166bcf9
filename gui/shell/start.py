"""The start screen: open a file, drop one, paste, or pick an example."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy

from engine.data.examples import EXAMPLES, Example

from ..look.icons import icon
from ..state.application import State
from ..widgets.basics import (
    Card,
    Line,
    button,
    column,
    empty,
    holding,
    label,
    row,
    scrolling,
)
from ..widgets.notices import Notice, Notices
from ..widgets.panel import Panel
from .commands import Commands

_WIDTH = 960
_TILES_ACROSS = 3
_RECENT_SHOWN = 5


class _Tile(QPushButton):
    def __init__(self, example: Example) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setAccessibleName(example.title)
        self.setAccessibleDescription(example.description)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        text = label(example.description, wrap=True)
        words = holding(
            column(
                Line(example.title, "title"),
                text,
                None,
                label(example.credit, "muted", wrap=True),
                gap=4,
            )
        )
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._layout = column(words, pad=12)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)

    def sizeHint(self) -> QSize:
        width = _WIDTH // _TILES_ACROSS - 12
        return QSize(width, self._layout.heightForWidth(width))


class StartScreen(Panel):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__(state, state.files.changed, state.recovery.changed)
        self._commands = commands
        logo = QLabel()
        logo.setPixmap(icon("stepforward").pixmap(64, 64))
        pitch = "Find which columns of a table explain another, and how far to trust the answer."
        name = column(label("Stepforward", "name"), label(pitch, "muted"), gap=0)
        self._recovery = Notices()

        opener = button("Open a file…", commands.choose_file, "primary")
        paste = button("Paste a table", commands.paste, tip="From a spreadsheet, with its header")
        paste.setMinimumHeight(opener.sizeHint().height())
        kinds = "CSV, Excel, OpenDocument, SPSS, Stata, SAS, Parquet, or a saved project"
        lines = (label("Drop a table here", "headline"), label(kinds, "muted"))
        drop = Card(
            None,
            *(row(None, line, None) for line in lines),
            row(None, opener, paste, None, pad=8),
            None,
            role="drop",
        )
        drop.setMinimumHeight(170)
        self._recent = column(gap=0)
        self._recent_card = Card(label("Recent files", "title"), self._recent, None)
        self._recent_card.setFixedWidth(_WIDTH // _TILES_ACROSS - 7)

        tiles = QGridLayout()
        tiles.setSpacing(10)
        for place, example in enumerate(EXAMPLES):
            tile = _Tile(example)
            tile.clicked.connect(partial(self._open_example, example))
            tiles.addWidget(tile, *divmod(place, _TILES_ACROSS))
            tiles.setColumnStretch(place % _TILES_ACROSS, 1)
        page = holding(
            column(
                row(logo, name, None, gap=14),
                self._recovery,
                row((drop, 1), self._recent_card, gap=10),
                label("Or try an example. Each is one click from a result.", "title"),
                tiles,
                gap=16,
            )
        )
        page.setFixedWidth(_WIDTH)
        self.setLayout(column(scrolling(column(None, row(None, page, None), None))))

    def refresh(self) -> None:
        recent, recovery = self.state.preferences.recent, self.state.recovery
        self._recent_card.setVisible(bool(recent))
        empty(self._recent)
        for path in recent[:_RECENT_SHOWN]:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 260)
            link = button(name, partial(self._commands.open, path), "link", tip=str(path))
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
        self._recovery.show_notices(
            [
                Notice(
                    "Stepforward ended unexpectedly. Your unsaved work of "
                    f"{datetime.fromtimestamp(when):%d %B, %H:%M} was kept.",
                    "caution",
                    (
                        ("Recover it", partial(self._commands.recover, draft)),
                        ("Discard it", partial(recovery.discard, draft)),
                    ),
                )
                for draft, when in recovery.left.items()
            ]
        )

    def _open_example(self, example: Example, _: bool = False) -> None:
        self._commands.open_example(example)
