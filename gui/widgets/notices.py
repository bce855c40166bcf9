"""Messages shown in place, each with the buttons that deal with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from engine.core.notes import Note, Remedy

from ..look.icons import icon
from .basics import Slot, button, column, empty, label, row, scrolling
from .dialogs import Dialog

Tone = Literal["info", "caution", "error"]

_LONGEST_BUTTON = 40


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Tone = "info"
    actions: tuple[tuple[str, Slot], ...] = ()
    dismiss: Slot | None = None
    tip: str = field(default="", kw_only=True)


def notice_of(note: Note, apply: Callable[[Remedy], object]) -> Notice:
    actions = tuple((remedy.label, partial(apply, remedy)) for remedy in note.remedies)
    return Notice(note.text, "caution" if note.caution else "info", actions)


class _Banner(QFrame):
    def __init__(self, notice: Notice, narrow: bool) -> None:
        super().__init__()
        self.setProperty("role", notice.tone)
        self.setToolTip(notice.tip)
        sign = QLabel()
        sign.setPixmap(icon(notice.tone).pixmap(16, 16))
        sign.setAccessibleName(notice.tone)
        text = label(notice.text, wrap=True)
        buttons = [
            button(
                name if len(name) <= _LONGEST_BUTTON else f"{name[: _LONGEST_BUTTON - 1]}…",
                slot,
                "remedy",
                tip=name,
            )
            for name, slot in notice.actions
        ]
        if narrow:
            for each in buttons:
                each.setMinimumWidth(40)
            words = column(text, *(row(each, None) for each in buttons), gap=4)
            layout = row(column(sign, None), (words, 1))
        else:
            layout = row(sign, (text, 1), *buttons)
        if notice.dismiss is not None:
            layout.addWidget(button("", notice.dismiss, "quiet", picture="close", tip="Dismiss"))
        layout.setContentsMargins(10, 5, 7, 5)
        self.setLayout(layout)


class Notices(QWidget):
    """A stack of notices, which takes no room while it is empty."""

    def __init__(self, *, narrow: bool = False) -> None:
        super().__init__()
        self._narrow = narrow
        self._stack = column(gap=4)
        self.setLayout(self._stack)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._shown: Sequence[Notice] = ()
        self._look: list[object] = []
        self.hide()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        self._shown = notices
        # Banners that read the same stay, or one would vanish between a press and its release.
        look: list[object] = [(n.text, n.tone, [name for name, _ in n.actions]) for n in notices]
        if look == self._look:
            return
        self._look = look
        empty(self._stack)
        for place, notice in enumerate(notices):
            actions = tuple(
                (name, partial(self._act, place, number))
                for number, (name, _) in enumerate(notice.actions)
            )
            live = Notice(notice.text, notice.tone, actions, notice.dismiss, tip=notice.tip)
            self._stack.addWidget(_Banner(live, self._narrow))
        self.setVisible(bool(notices))

    def _act(self, place: int, number: int) -> None:
        self._shown[place].actions[number][1]()


class NotesDialog(Dialog):
    """Every note, where a panel has room for only a few."""

    def __init__(
        self, parent: QWidget, notes: Sequence[Note], apply: Callable[[Remedy], object]
    ) -> None:
        def close_and_apply(remedy: Remedy) -> None:
            self.accept()
            apply(remedy)

        stack = Notices(narrow=True)
        super().__init__(parent, "Notes", (scrolling(column(stack, None)), 1))
        ordered = sorted(notes, key=lambda note: not note.caution)
        stack.show_notices([notice_of(note, close_and_apply) for note in ordered])
        self.resize(680, 480)
