"""Long use: random actions find no error or stale view, and many runs leave nothing behind."""

import gc
import random
import sys
import threading
import weakref
from collections import Counter

import pytest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QTableView,
)

from engine.analysis.run import Run
from engine.data.examples import EXAMPLES
from engine.report import grids, sentences
from gui.shell.workspace import TABS
from gui.state.results import MOST_RUNS
from tests.gui.user import breathe


class Monkey:
    """Presses whatever is on show, often without waiting for the last thing to end."""

    def __init__(self, user, seed, table, folder):
        self.user, self.random, self.table, self.folder = user, random.Random(seed), table, folder

    def act(self):
        user = self.user
        if isinstance(user.dialog, QFileDialog):
            self.give_file()
        elif user.dialog is not None:
            self.random.choice([self.press, self.press, self.choose, self.type, self.escape])()
        elif user.state.setup.table is None:
            self.open()
        else:
            actions = {self.press: 8, self.choose: 4, self.run: 4, self.tab: 4, self.menu: 3}
            actions |= {self.click_row: 3, self.context: 3, self.tick: 2, self.undo: 2}
            actions |= {self.type: 1, self.open: 0.3}
            self.random.choices(list(actions), list(actions.values()))[0]()

    def some(self, kind):
        found = [widget for widget in self.user.visible(kind) if widget.isEnabled()]
        return self.random.choice(found) if found else None

    def press(self):
        if (button := self.some(QPushButton)) and button.menu() is None:
            button.click()
            self.pick(QApplication.activePopupWidget())

    def choose(self):
        if (box := self.some(QComboBox)) and box.count():
            place = self.random.randrange(box.count())
            if box.model().item(place).isEnabled():
                box.setCurrentIndex(place)
                box.activated.emit(place)

    def type(self):
        if field := self.some(QLineEdit):
            field.setText(self.random.choice(["", "", "2", "0.5", "-200", "a", "<b>", "1e999"]))
            field.textEdited.emit(field.text())

    def escape(self):
        self.user.dialog.reject()

    def run(self):
        self.user.state.results.start()

    def undo(self):
        self.random.choice([self.user.state.setup.undo, self.user.state.setup.redo])()

    def tab(self):
        self.user.tab(self.random.choice(TABS), wait=False)

    def tick(self):
        if names := self.user.cells("Candidates"):
            self.user.tick(self.random.choice(names), wait=False)

    def menu(self):
        self.pick(self.random.choice(self.user.window.menuBar().actions()[:4]).menu())

    def pick(self, menu):
        if menu is not None:
            offered = [a for a in menu.actions() if a.isEnabled() and a.text() and not a.menu()]
            offered = [action for action in offered if action.text() != "&Quit"]
            if offered:
                self.random.choice(offered).trigger()
            menu.close()

    def click_row(self):
        view = self.some(QTableView)
        if rows := view.model().rowCount():
            index = view.model().index(self.random.randrange(rows), 0)
            view.setCurrentIndex(index)
            view.scrollTo(index)
            view.clicked.emit(index)
            return view, view.visualRect(index).center()
        return None

    def context(self):
        if found := self.click_row():
            found[0].customContextMenuRequested.emit(found[1])
            self.pick(QApplication.activePopupWidget())

    def open(self):
        if self.random.random() < 0.5:
            self.user.window.commands.open(self.table)
        else:
            self.user.window.commands.open_example(self.random.choice(EXAMPLES))

    def give_file(self):
        saving = self.user.dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        known = [self.table, *sorted(self.folder.glob("*.stepforward"))]
        fresh = self.folder / f"out{self.random.getrandbits(40)}"
        self.user.give_file(fresh if saving else self.random.choice(known), wait=False)


def check_views(user):
    """What is on show is what the state holds."""
    setup, results, run = user.state.setup, user.state.results, user.run
    assert not (results.running or user.state.finisher.busy or user.state.comparer.busy)
    if setup.table is None or user.dialog is not None:
        return
    assert setup.settled
    assert user.find("Target").value == (setup.settings.target or None)
    assert user.find("Criterion").value == setup.settings.criterion_name
    tab = user.window.workspace.tab
    if tab == "Data":
        assert user.heads("Data table") == setup.names
    if tab == "Selection" and run is not None:
        assert len(run.used) == len(setup.table.frame)
        assert sentences.headline(run) in user.text
        assert sentences.iteration_sentence(run, results.iteration) in user.text
        assert list(user.find("Ranking").grid.rows) == list(grids.ranking(run).rows)
        assert ("The settings have changed" in user.text) == results.stale
    if tab == "Final model" and run is not None and run.fit is not None:
        assert list(user.find("Coefficients").grid.rows) == list(grids.coefficients(run).rows)


@pytest.mark.parametrize("seed", range(3))
def test_random_actions(user, homes_file, tmp_path, seed):
    threads = set(threading.enumerate())
    QApplication.clipboard().setText("x\ty\n1\t2\n2\t5\n3\t5\n4\t9\n")
    monkey = Monkey(user, seed, homes_file, tmp_path)
    for _ in range(250):
        monkey.act()
        breathe()
        if monkey.random.random() < 0.4:
            # A long job gets a fixed number of turns to end, and is then stopped.
            turns = iter(range(monkey.random.choice([0, 20, 300, 300])))
            user.wait(lambda turns=turns: user.state.worker.idle or next(turns, None) is None)
            user.state.worker.stop_shown()
            user.settle()
            check_views(user)
    user.window.leave()
    user.wait(lambda: not user.window.isVisible())
    # A stopped reader's threads finish the block in hand.
    started = [t for t in set(threading.enumerate()) - threads if not t.name.startswith("Dummy")]
    for thread in started:
        thread.join(10)
    assert not [thread for thread in started if thread.is_alive()]


def test_two_hundred_runs_leave_memory_flat(ready):
    def run(seeds):
        for seed in seeds:
            ready.state.setup.change(seed=seed)
            ready.click("Run")
        gc.collect()
        kinds = Counter(map(type, gc.get_objects()))
        # pandas keeps up to 500 dead weak references for each block before it sweeps them.
        blocks = sys.getallocatedblocks() - kinds[weakref.ref]
        return kinds[Run], len(QApplication.allWidgets()), blocks

    runs, widgets, blocks = run(range(50))
    later_runs, later_widgets, later_blocks = run(range(50, 200))
    assert len(ready.state.results.entries) == MOST_RUNS
    assert later_runs <= runs + 2 and later_widgets == widgets
    # Each run leaves its settings for Undo, which are a few blocks.
    assert later_blocks - blocks < 150 * 20
