"""A searchable list of names to tick."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from ..look.icons import icon
from .basics import button, column, label, row
from .cells import TOP, Index, Role
from .dialogs import Dialog
from .guard import guarded


def search_box(name: str) -> QLineEdit:
    box = QLineEdit()
    box.setPlaceholderText(name)
    box.setAccessibleName(name)
    box.setClearButtonEnabled(True)
    box.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return box


def matching(names: Sequence[str], text: str) -> list[str]:
    wanted = text.strip().casefold()
    return [name for name in names if wanted in name.casefold()] if wanted else list(names)


class _Ticks(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.shown: list[str] = []
        self.ticked: set[str] = set()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.shown)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name = self.shown[index.row()]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        return name if role == Role.DisplayRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.ticked ^= {self.shown[index.row()]}
        self.dataChanged.emit(index, index)
        return True


class _WholeRowTicks(QListView):
    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.model().setData(index, None, Role.CheckStateRole)


class TickList(QWidget):
    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._model = _Ticks(self)
        self._model.dataChanged.connect(self.changed)
        self._search = search_box("Search")
        self._search.textChanged.connect(self._narrow)
        view = _WholeRowTicks()
        view.setAccessibleName(name)
        view.setUniformItemSizes(True)
        view.setLayoutMode(QListView.LayoutMode.Batched)
        view.setModel(self._model)
        every = button("All", partial(self._tick_shown, True), "link")
        none = button("None", partial(self._tick_shown, False), "link")
        self.setLayout(column(row((self._search, 1), every, none), view))

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(name for name in self._names if name in self._model.ticked)

    def offer(self, names: Sequence[str], ticked: Iterable[str]) -> None:
        self._names, self._model.ticked = names, set(ticked)
        self._narrow()

    def _narrow(self) -> None:
        self._model.beginResetModel()
        self._model.shown = matching(self._names, self._search.text())
        self._model.endResetModel()
        self.changed.emit()

    def _tick_shown(self, on: bool) -> None:
        model = self._model
        model.ticked = model.ticked.union(model.shown) if on else model.ticked - set(model.shown)
        self._narrow()


class TickDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        names: Sequence[str],
        ticked: Iterable[str],
        chosen: Callable[[tuple[str, ...]], object],
    ) -> None:
        ticks = TickList(title)
        ticks.offer(names, ticked)
        super().__init__(parent, title, label(text, "muted", wrap=True), (ticks, 1), confirm="OK")
        self.accepted.connect(lambda: chosen(ticks.ticked))
