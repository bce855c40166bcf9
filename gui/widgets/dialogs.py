"""Dialogs. None runs an event loop of its own, so the state never changes under a caller."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QWidget

from .basics import Part, Slot, button, column, label

_Role = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    """With `confirm`, it has that button and Cancel; without, only Close."""

    def __init__(self, parent: QWidget, title: str, *parts: Part, confirm: str = "") -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.buttons = QDialogButtonBox()
        self.ok = button(confirm or "Close", self.accept)
        self.buttons.addButton(self.ok, _Role.AcceptRole)
        if confirm:
            self.buttons.addButton(button("Cancel", self.reject), _Role.RejectRole)
        self.setLayout(column(*parts, self.buttons, gap=12, pad=16))
        self.ok.setDefault(True)
        self.setMinimumWidth(420)

    def add_button(self, text: str, slot: Slot) -> None:
        self.buttons.addButton(button(text, slot), _Role.ActionRole)


def form(*fields: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(10)
    layout.setVerticalSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        add_field(layout, name, field)
    return layout


def add_field(layout: QFormLayout, name: str, field: QWidget) -> None:
    """A field with no name spans the form."""
    field.setAccessibleName(field.accessibleName() or name)
    if name:
        caption = label(name)
        caption.setMinimumHeight(caption.fontMetrics().height() + 12)  # level with the field's text
        layout.addRow(caption, field)
    else:
        layout.addRow(field)


def ask_for_file(
    parent: QWidget,
    title: str,
    start: Path,
    kinds: Sequence[str],
    chosen: Callable[[Path], object],
    *,
    saving: bool = False,
) -> None:
    """`kinds` are filters such as "CSV (*.csv)". A name saved with no ending gets its kind's."""
    dialog = QFileDialog(parent.window(), title, str(start.parent if saving else start))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(list(kinds))
    if saving:

        def follow(kind: str) -> None:
            dialog.setDefaultSuffix(kind.rstrip(")").rpartition(".")[2])

        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(follow)
        follow(kinds[0])
        dialog.selectFile(start.name)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    # Not on `fileSelected`: the next dialog must not open while this one is still modal.
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()
