"""A panel that redraws itself from the state, and what it shows when there is nothing to show."""

from PySide6.QtCore import QByteArray, Qt, QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from ..state.application import State
from .basics import GAP, Card, Slot, button, label, row
from .guard import guarded


class Panel(QWidget):
    """Any number of signals lead to one `refresh`, and a hidden panel waits until it is shown."""

    def __init__(self, state: State, *signals: SignalInstance) -> None:
        super().__init__()
        self.state = state
        self._dirty = True
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up)
        for signal in signals:
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._dirty = True
        if self.isVisible():
            self._soon.start()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self._dirty and self.isVisible():
            self._dirty = False
            self.refresh()


class Placeholder(Card):
    """Says what will appear here, and offers the way to get it."""

    def __init__(self) -> None:
        self._title = label(role="headline")
        self._text = label(role="muted", wrap=True)
        self._text.setFixedWidth(460)
        self._slot: Slot | None = None
        self._button = button("", self._act, "primary")
        for words in (self._title, self._text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = (row(None, each, None) for each in (self._text, self._button))
        super().__init__(None, self._title, *middle, None)
        self.body.setSpacing(12)

    def say(self, title: str, text: str, action: str = "", slot: Slot | None = None) -> None:
        self._title.setText(title)
        self._text.setText(text)
        self._button.setText(action)
        self._button.setVisible(bool(action))
        self._slot = slot

    def offer_also(self, other: QWidget) -> None:
        self.body.insertLayout(self.body.count() - 1, row(None, other, None))

    def _act(self) -> None:
        if self._slot is not None:
            self._slot()


class Splitter(QSplitter):
    """Its parts start in proportion to their numbers, and stay as the user drags them."""

    def __init__(
        self, state: State, name: str, *parts: tuple[QWidget, int], stacked: bool = False
    ) -> None:
        super().__init__(Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal)
        self._preferences, self._key = state.preferences, f"splitters/{name}"
        self.setObjectName(name)
        self.setHandleWidth(GAP)
        self.setChildrenCollapsible(False)
        for part, _ in parts:
            self.addWidget(part)
        self.setSizes([size for _, size in parts])
        if isinstance(saved := self._preferences.get(self._key), QByteArray):
            self.restoreState(saved)
        self.splitterMoved.connect(self._remember)

    def _remember(self) -> None:
        self._preferences.put(self._key, self.saveState())
