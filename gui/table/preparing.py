"""The menus that prepare a column."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.core.steps import Derive
from engine.prepare.steps import functions_for

from ..state import edits
from ..state.application import State
from ..widgets.basics import add_action
from .dialogs import FUNCTION_NAMES, FilterDialog, GroupDialog, MissingDialog, add_step


def fill_column_menu(menu: QMenu, state: State, name: str, parent: QWidget) -> None:
    setup = state.setup
    if setup.columns is None or name not in setup.columns.kinds:
        return
    settings, kind, own = setup.settings, setup.kind(name), setup.columns.kinds[name]
    if name != settings.target:
        forced = name in settings.force
        add_action(menu, "Explain this column", partial(setup.choose_target, name))
        text = "Stop forcing it" if forced else "Force it into every model"
        add_action(menu, text, partial(setup.force, name, not forced), enabled=kind != "date")
    if own != "date":
        other = "number" if kind == "category" else "category"
        switched = edits.with_kind(settings, name, own, other)
        add_action(menu, f"Treat as a {other}", partial(setup.edit, switched))
    menu.addSeparator()
    for function in functions_for(kind):
        verb = "Explain" if name == settings.target else "Add"
        text = f"{verb} its {FUNCTION_NAMES[function]}"
        add_action(menu, text, partial(add_step, state, Derive(name, function)))
    menu.addSeparator()
    add_action(menu, "Filter rows by it…", lambda: FilterDialog(parent, state, name).open())
    if kind == "category":
        add_action(menu, "Group its rare levels…", lambda: GroupDialog(parent, state, name).open())
    add_action(menu, "Declare a missing code…", lambda: MissingDialog(parent, state, name).open())
