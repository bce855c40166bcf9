"""A drop-down list of values."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import (
    Qt,
    Signal,
)
from PySide6.QtGui import QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QComboBox, QListView, QStyledItemDelegate

from .basics import tooltip


class Choice(QComboBox):
    """`chosen` fires for the user's own choices only, so showing a value never edits anything."""

    chosen = Signal(object)

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self._values: list[Any] = []
        self._texts: list[str] = []
        view = QListView()
        view.setUniformItemSizes(True)
        self.setView(view)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(18)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.activated.connect(self._announce)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str], value: object = None) -> None:
        """`options` maps each value to its text."""
        values, texts = list(options), list(options.values())
        if (values, texts) != (self._values, self._texts):
            self._values, self._texts = values, texts
            self.clear()
            self.addItems(texts)
        self.show_value(value)

    def offer_names(self, names: Sequence[str], value: str | None, none: str = "") -> None:
        """With `none`, the list starts with an entry of that text for no value."""
        first: dict[str | None, str] = {None: none} if none else {}
        self.offer(first | dict(zip(names, names, strict=True)), value)

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def explain(self, value: object, tip: str, *, enabled: bool = True) -> None:
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        item = model.item(self._values.index(value))
        item.setToolTip(tooltip(tip))
        item.setAccessibleDescription(tip)
        item.setEnabled(enabled)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a list must not change the analysis."""
        event.ignore()

    def _announce(self) -> None:
        self.chosen.emit(self.value)
