"""The page for an open table: the picker on the left, and the tabs."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from ..picker.picker import Picker
from ..results.compare import CompareTab
from ..results.final import FinalTab
from ..results.headline import Headline
from ..results.predict import PredictTab
from ..results.selection import SelectionTab
from ..results.trust import TrustTab
from ..state.application import State
from ..table.tab import DataTab
from ..widgets.basics import button, column, holding, row
from ..widgets.panel import Panel, Splitter

_PAGES = {
    "Data": DataTab,
    "Selection": SelectionTab,
    "Final model": FinalTab,
    "Trust": TrustTab,
    "Compare": CompareTab,
    "Predict": PredictTab,
}
TABS = tuple(_PAGES)
_WITH_HEADLINE = ("Selection", "Final model", "Trust", "Predict")


class Workspace(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.results.changed)
        self.picker = Picker(state)
        self._made: dict[str, Any] = {}
        self.headline = Headline(state)
        self._pages = QStackedWidget()
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Views")
        self.tabs.setDrawBase(False)
        self.tabs.setExpanding(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in TABS:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(self.refresh)
        self._export = button("Export report…", state.export_wanted.emit, picture="export")
        right = column(row((self.tabs, 1), self._export), self.headline, (self._pages, 1))
        halves = Splitter(self.state, "workspace", (self.picker, 325), (holding(right), 900))
        halves.setStretchFactor(0, 3)
        halves.setStretchFactor(1, 4)
        self.setLayout(column(halves))

        state.results.started.connect(self._watch_run)
        state.comparer.wanted.connect(lambda: self.show_tab("Compare"))
        state.tab_wanted.connect(self.show_tab)
        state.search_wanted.connect(self.picker.search.setFocus)
        state.row_wanted.connect(self._find_row)

    @property
    def tab(self) -> str:
        return TABS[self.tabs.currentIndex()]

    def page(self, name: str) -> Any:
        """Each is made on first use, since all at once would take a visible pause."""
        if name not in self._made:
            self._made[name] = _PAGES[name](self.state)
            self._pages.addWidget(self._made[name])
        return self._made[name]

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(name))

    def refresh(self) -> None:
        results = self.state.results
        self.headline.setVisible(results.run is not None and self.tab in _WITH_HEADLINE)
        self._pages.setCurrentWidget(self.page(self.tab))
        self._export.setEnabled(results.done is not None)

    def greet(self) -> None:
        """For a table that was just opened."""
        self.picker.start_afresh()
        self.show_tab("Data" if self.state.results.run is None else "Selection")

    def _watch_run(self) -> None:
        """A rerun from a tab about the result stays on that tab."""
        if self.tab not in _WITH_HEADLINE or self.state.results.current is None:
            self.show_tab("Selection")

    def _find_row(self, row: int) -> None:
        self.show_tab("Data")
        self.page("Data").view.find_row(row)
        self.page("Data").view.setFocus()
