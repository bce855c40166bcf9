"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit, QMainWindow, QMenu

from engine.data.examples import EXAMPLES

from ..charts.view import ChartView
from ..look.theme import THEMES, Theme
from ..picker.options import OptionsDialog
from ..results import steering
from ..state.application import State
from ..table.tab import PREPARATIONS
from ..widgets.basics import Slot, add_action, refill
from ..widgets.cells import CellView
from .commands import Commands
from .manual import Manual, show_about
from .workspace import TABS

Key = QKeySequence.StandardKey
When = Callable[[], object]


class Menus(QObject):
    def __init__(self, window: QMainWindow, state: State, commands: Commands, theme: Theme) -> None:
        super().__init__(window)
        self._window, self._state, self._commands = window, state, commands
        self._conditions: dict[QAction, When] = {}
        self._file()
        self._edit()
        self._data()
        self._analysis()
        self._view(theme)
        self._help()
        for signal in (state.setup.changed, state.files.changed, state.worker.busy_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _menu(self, title: str) -> QMenu:
        menu = QMenu(title, self._window)
        self._window.menuBar().addMenu(menu)
        return menu

    def _add(
        self, menu: QMenu, text: str, slot: Slot, *keys: Key | str, when: When | None = None
    ) -> QAction:
        action = menu.addAction(text)
        bound = (
            QKeySequence.keyBindings(k) if isinstance(k, Key) else [QKeySequence(k)] for k in keys
        )
        action.setShortcuts(list({key.toString(): key for each in bound for key in each}.values()))
        action.triggered.connect(lambda: slot())
        if when is not None:
            self._conditions[action] = when
        return action

    def _refresh(self) -> None:
        for action, when in self._conditions.items():
            action.setEnabled(bool(when()))

    def _is_open(self) -> bool:
        return self._state.setup.table is not None

    def _can_run(self) -> bool:
        return self._is_open() and not self._state.results.running

    def _file(self) -> None:
        menu, commands, state = self._menu("&File"), self._commands, self._state
        self._add(menu, "&Open…", commands.choose_file, Key.Open)
        menu.addMenu(refill(QMenu("Open &recent", menu), self._fill_recent))
        examples = QMenu("Open an e&xample", menu)
        menu.addMenu(examples)
        for example in EXAMPLES:
            add_action(examples, example.title, partial(commands.open_example, example))
        self._add(menu, "&Import with options…", commands.choose_import, "Ctrl+Shift+O")
        menu.addSeparator()
        self._add(menu, "&Save project", commands.save, Key.Save, when=self._is_open)
        self._add(
            menu,
            "Save project &as…",
            commands.save_as,
            Key.SaveAs,
            "Ctrl+Shift+S",
            when=self._is_open,
        )
        self._add(
            menu, "&Export report…", commands.export, "Ctrl+E", when=lambda: state.results.done
        )
        menu.addSeparator()
        self._add(menu, "&Close", commands.close_table, Key.Close, when=self._is_open)
        leave = self._add(menu, "&Quit", self._window.close, Key.Quit, "Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_recent(self, menu: QMenu) -> None:
        for path in self._state.preferences.recent:
            add_action(menu, str(path), partial(self._commands.open, path))
        for draft in self._state.recovery.left:
            add_action(menu, "Unsaved work from a crash", partial(self._commands.recover, draft))
        if menu.isEmpty():
            add_action(menu, "Nothing yet", lambda: None, enabled=False)

    def _edit(self) -> None:
        menu, setup = self._menu("&Edit"), self._state.setup
        self._add(menu, "&Undo", setup.undo, Key.Undo, when=lambda: setup.can_undo)
        self._add(menu, "&Redo", setup.redo, Key.Redo, when=lambda: setup.can_redo)
        menu.addSeparator()
        # Tables and charts take this key themselves, so the menu only shows it.
        key = QKeySequence(Key.Copy).toString(QKeySequence.SequenceFormat.NativeText)
        self._add(menu, f"&Copy\t{key}", self._copy, when=self._is_open)
        self._add(menu, "&Paste a table", self._commands.paste, Key.Paste)
        menu.addSeparator()
        self._add(
            menu, "&Find a column", self._state.search_wanted.emit, Key.Find, when=self._is_open
        )

    def _copy(self) -> None:
        if isinstance(view := self._window.focusWidget(), CellView | ChartView | QLineEdit):
            view.copy()
        else:
            self._state.said.emit("Click in a table or a chart first, then copy it.")

    def _data(self) -> None:
        menu, state = self._menu("&Data"), self._state
        for text, dialog in PREPARATIONS.items():
            self._add(menu, f"&{text}", partial(self._open, dialog), when=self._is_open)
        menu.addSeparator()
        self._add(
            menu,
            "&Import options…",
            lambda: state.import_wanted.emit(state.files.origin),
            when=lambda: state.files.origin,
        )

    def _open(self, dialog: Callable[[QMainWindow, State], QDialog]) -> None:
        dialog(self._window, self._state).open()

    def _analysis(self) -> None:
        menu, state = self._menu("&Analysis"), self._state
        results, setup = state.results, state.setup

        def can_step() -> bool:
            return self._can_run() and setup.settings.method != "best"

        self._add(menu, "&Run", results.start, "Ctrl+R", "Ctrl+Return", "F5", when=self._is_open)
        self._add(menu, "&Stop", state.worker.stop_shown, "Esc", when=lambda: state.worker.shown)
        self._add(menu, "Take &one step", partial(steering.take_step, state), "F10", when=can_step)
        self._add(menu, "&More options…", partial(self._open, OptionsDialog), when=self._is_open)
        menu.addSeparator()
        self._add(menu, "&Compare methods", state.comparer.compare_methods, when=self._can_run)
        self._add(
            menu,
            "Run on &new data…",
            self._commands.choose_new_data,
            when=lambda: setup.settings.target,
        )

    def _view(self, theme: Theme) -> None:
        menu, state = self._menu("&View"), self._state
        for number, name in enumerate(TABS, 1):
            show = partial(state.tab_wanted.emit, name)
            self._add(menu, name, show, f"Ctrl+{number}", when=self._is_open)
        menu.addSeparator()
        for text, step, key in (("&Previous", -1, "Alt+Left"), ("&Next", 1, "Alt+Right")):
            move = partial(self._move, step)
            self._add(menu, f"{text} iteration", move, key, when=lambda: state.results.run)
        menu.addSeparator()
        themes = QMenu("&Theme", menu)
        menu.addMenu(themes)
        group = QActionGroup(themes)
        for name, text in THEMES.items():
            action = self._add(themes, text, partial(self._choose_theme, theme, name))
            action.setCheckable(True)
            action.setChecked(name == theme.choice)
            group.addAction(action)

    def _move(self, step: int) -> None:
        self._state.results.go_to(self._state.results.iteration + step)

    def _choose_theme(self, theme: Theme, name: str) -> None:
        theme.choose(name)
        self._state.preferences.put("theme", name)

    def _help(self) -> None:
        menu, window = self._menu("&Help"), self._window
        self._add(menu, "&Manual", partial(Manual.show_for, window), Key.HelpContents)
        about = self._add(menu, "&About Stepforward", partial(show_about, window))
        about.setMenuRole(QAction.MenuRole.AboutRole)
