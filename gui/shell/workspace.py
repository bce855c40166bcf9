"""The page for an open table: the picker on the left, and the tabs."""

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

TABS = ("Data", "Selection", "Final model", "Trust", "Compare", "Predict")
_WITH_HEADLINE = ("Selection", "Final model", "Trust", "Predict")


class Workspace(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.results.changed)
        self.picker = Picker(state)
        self.data = DataTab(state)
        self.selection = SelectionTab(state)
        self.final = FinalTab(state)
        self.trust = TrustTab(state)
        self.compare = CompareTab(state)
        self.predict = PredictTab(state)
        self.headline = Headline(state)
        self._pages = QStackedWidget()
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Views")
        self.tabs.setDrawBase(False)
        self.tabs.setExpanding(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        pages = (self.data, self.selection, self.final, self.trust, self.compare, self.predict)
        for name, page in zip(TABS, pages, strict=True):
            self.tabs.addTab(name)
            self._pages.addWidget(page)
        self.tabs.currentChanged.connect(self.refresh)
        self._export = button("Export report…", state.export_wanted.emit, picture="export")
        right = column(row((self.tabs, 1), self._export), self.headline, (self._pages, 1))
        halves = Splitter(self.state, "workspace", (self.picker, 310), (holding(right), 900))
        halves.setStretchFactor(1, 1)
        self.setLayout(column(halves))

        state.results.started.connect(self._watch_run)
        state.results.compared.connect(lambda: self.show_tab("Compare"))
        state.tab_wanted.connect(self.show_tab)
        state.search_wanted.connect(self.picker.search.setFocus)
        state.row_wanted.connect(self._find_row)

    @property
    def tab(self) -> str:
        return TABS[self.tabs.currentIndex()]

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(name))

    def refresh(self) -> None:
        results = self.state.results
        self.headline.setVisible(results.run is not None and self.tab in _WITH_HEADLINE)
        self._pages.setCurrentIndex(self.tabs.currentIndex())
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
        self.data.view.find_row(row)
        self.data.view.setFocus()
