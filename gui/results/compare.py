"""The Compare tab: every method on the same rows, or any earlier runs side by side."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.core.settings import METHODS
from engine.core.text import count
from engine.report import grids

from ..state.application import State
from ..state.results import Entry
from ..widgets.basics import Card, button, column, holding, label, row, tooltip
from ..widgets.grid import GridCard
from ..widgets.notices import Notice, Notices
from ..widgets.panel import Panel, Placeholder, Splitter

_PROMISE = (
    "Forward, backward, stepwise and best subset run on the same rows, to show whether they agree. "
    "You can also tick two or more earlier runs."
)
_PATIENCE = (
    "With many candidates, best subset can take hours to prove its model the best. "
    "Stopping keeps the methods that have finished, and its best model so far."
)


def _describe(entry: Entry) -> str:
    run = entry.run
    steered = (
        ", by hand" if run.settings.by_hand or run.settings.final_iteration is not None else ""
    )
    return (
        f"{entry.number}. {METHODS[run.settings.method]}, {run.criterion.label}{steered}\n"
        f"{run.settings.target}: {count(len(run.final.model), 'term')}, "
        f"{count(run.rows_used, 'row')}"
    )


class CompareTab(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.results.changed)
        self._entries: list[Entry] = []
        self._drawn: object = None
        self._placeholder = Placeholder()
        self._sentence = label(role="lead", wrap=True)
        self._skipped = Notices()
        self._verdict = Card(self._sentence, self._skipped)
        self.grid = GridCard("Comparison", self.state.worker)
        self._runs = QListWidget()
        self._runs.setAccessibleName("Runs so far")
        self._runs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._runs.itemChanged.connect(self._tick)
        self._runs.currentRowChanged.connect(self._offer_recall)
        self._runs.itemDoubleClicked.connect(self._recall)
        self._show = button("Show this run", self._recall, tip="Bring back its result and settings")
        self._again = button("Compare methods", state.comparer.compare_methods)
        hint = label("Tick two or more to put them side by side.", "muted", wrap=True)
        runs = Card(
            label("Runs so far", "title"), hint, (self._runs, 1), row(self._show, self._again)
        )
        left = holding(column((self._placeholder, 1), self._verdict, (self.grid, 1)))
        self.setLayout(column(Splitter(self.state, "compare", (left, 6600), (runs, 3400))))

    def refresh(self) -> None:
        results, comparer = self.state.results, self.state.comparer
        comparison = None if comparer.busy else comparer.comparison
        self._placeholder.setVisible(comparison is None)
        self._verdict.setVisible(comparison is not None)
        self._again.setVisible(comparison is not None)
        self._again.setEnabled(not results.running)
        if comparer.busy:
            stop = self.state.worker.stop_shown
            self._placeholder.say("Comparing", _PATIENCE, "Stop and show them", stop)
        elif results.running:
            self._placeholder.say("Selecting", _PROMISE)
        else:
            title = "Do the methods agree?"
            self._placeholder.say(title, _PROMISE, "Compare methods", comparer.compare_methods)
        if comparison is None:
            self.grid.show_grid(None)
        elif comparison is not self._drawn:
            self._sentence.setText(comparison.sentence)
            self._skipped.show_notices([Notice(text) for text in comparison.skipped])
            self.grid.show_grid(grids.comparison(comparison))
        self._drawn = comparison
        self._list_runs()

    def _list_runs(self) -> None:
        results = self.state.results
        with QSignalBlocker(self._runs):
            if self._entries != results.entries:
                self._entries = list(results.entries)
                self._runs.clear()
                self._runs.addItems([""] * len(self._entries))
            for place, entry in enumerate(self._entries):
                item, ticked = self._runs.item(place), entry in results.side_by_side
                elsewhere = "" if results.of_this_table(entry) else f"\n{entry.run.data_name}"
                item.setText(_describe(entry) + elsewhere)
                item.setToolTip(tooltip(item.text()))
                item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
                font = item.font()
                font.setBold(entry is results.current)
                item.setFont(font)
        self._offer_recall()

    def _selected(self) -> Entry | None:
        place, results = self._runs.currentRow(), self.state.results
        entry = self._entries[place] if 0 <= place < len(self._entries) else None
        return (
            entry if entry in results.entries and entry and results.of_this_table(entry) else None
        )

    def _offer_recall(self) -> None:
        self._show.setEnabled(self._selected() is not None)

    def _recall(self) -> None:
        if (entry := self._selected()) is not None:
            self.state.results.recall(entry)
            self.state.tab_wanted.emit("Selection")

    def _tick(self, _: QListWidgetItem) -> None:
        results = self.state.results
        self.state.comparer.put_side_by_side(
            [
                entry
                for place, entry in enumerate(self._entries)
                if self._runs.item(place).checkState() == Qt.CheckState.Checked
                and entry in results.entries
            ]
        )
