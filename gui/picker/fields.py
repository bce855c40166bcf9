"""Editors that are each tied to one field of the settings, and take their help from it."""

from dataclasses import fields
from typing import Any

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from engine.core.settings import Settings

from ..state.setup import Setup
from ..widgets.basics import tooltip
from ..widgets.choice import Choice

HELP: dict[str, str] = {field.name: field.metadata.get("help", "") for field in fields(Settings)}


def explain(widget: QWidget, key: str) -> None:
    widget.setToolTip(tooltip(HELP[key]))
    widget.setAccessibleDescription(HELP[key])


class Switch(QCheckBox):
    def __init__(self, setup: Setup, key: str, text: str) -> None:
        super().__init__(text)
        self._setup, self.key = setup, key
        explain(self, key)
        self.clicked.connect(self._edit)

    def refresh(self) -> None:
        self.setChecked(getattr(self._setup.settings, self.key))

    def _edit(self, on: bool) -> None:
        self._setup.change(**{self.key: on})


class Amount(QDoubleSpinBox):
    """With `unset`, the lowest value reads as that text and stands for None."""

    def __init__(
        self, setup: Setup, key: str, low: float, high: float, step: float = 1, unset: str = ""
    ) -> None:
        super().__init__()
        self._setup, self.key, self._whole = setup, key, isinstance(step, int)
        explain(self, key)
        self.setDecimals(0 if self._whole else 8)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setSpecialValueText(unset)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(self._edit)

    def textFromValue(self, value: float) -> str:
        text = self.locale().toString(
            value, "f", QLocale.FloatingPointPrecisionOption.FloatingPointShortest
        )
        return text.replace(self.locale().groupSeparator(), "")

    def refresh(self) -> None:
        value = getattr(self._setup.settings, self.key)
        value = self.minimum() if value is None else value
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def _edit(self, amount: float) -> None:
        value: Any = int(amount) if self._whole else amount
        unset = self.specialValueText() and amount == self.minimum()
        self._setup.change(**{self.key: None if unset else value})


class ColumnRole(Choice):
    """Picks the column that holds the weights, or marks a holdout or folds."""

    def __init__(self, setup: Setup, key: str, name: str, none: str) -> None:
        super().__init__(name)
        self._setup, self.key, self._none = setup, key, none
        explain(self, key)
        self.chosen.connect(self._edit)

    def refresh(self) -> None:
        settings = self._setup.settings
        names = [name for name in self._setup.names if name != settings.target]
        self.offer_names(names, getattr(settings, self.key), self._none)

    def _edit(self, name: str | None) -> None:
        self._setup.give_role(self.key, name)
