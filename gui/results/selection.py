"""The Selection tab: the path, any iteration of it, and the ranking."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from engine.analysis.run import Run
from engine.report import charts, grids, sentences

from ..charts.view import ChartView
from ..state.application import State
from ..widgets.basics import Card, Line, add_action, button, refill, row, tooltip
from ..widgets.grid import GridCard
from ..widgets.panel import Splitter
from . import steering
from .replay import Replay
from .tab import RunTab

_MANY_TERMS = 500


class SelectionTab(RunTab):
    promise = (
        "You will see each variable enter, every candidate that it beat, and the final ranking."
    )

    def __init__(self, state: State) -> None:
        super().__init__(state, state.results.moved)
        self._tabled: tuple[Run | None, int] = None, 0
        # For a live or large run the chart and the tables take turns, which keeps each pause short.
        self._next_turn = QTimer(self, singleShot=True, interval=30)
        self._next_turn.timeout.connect(self._fill_tables)

    def build(self) -> QWidget:
        state = self.state
        self._title = Line(role="title")
        self.chart = ChartView()
        self.chart.setAccessibleName("Selection path")
        self.chart.setMinimumHeight(110)
        self.chart.clicked.connect(state.results.go_to)
        self._take = button(
            "Take as final",
            self._take_as_final,
            "link",
            tip="Make this iteration's model the result",
        )
        self._by_hand = button("By hand", role="menu", tip="Steer the search yourself")
        self._by_hand.setMenu(refill(QMenu(self._by_hand), self._fill_menu))
        self._path = Card(
            row((self._title, 1), self._take, self._by_hand), (self.chart, 1), Replay(state)
        )

        self._instead = button("", self._move_instead, "link")
        self.candidates = GridCard("Candidate scores", self.state.worker, self._instead)
        self.model = GridCard("Current model", self.state.worker)
        self._formula = Line()
        self.model.body.insertWidget(1, self._formula)
        self.ranking = GridCard("Ranking", self.state.worker)
        self.candidates.view.extend_menu = lambda menu, term: steering.add_term_actions(
            menu, state, term, tried=True
        )
        for card in (self.model, self.ranking):
            card.view.extend_menu = lambda menu, term: steering.add_term_actions(menu, state, term)
        self.ranking.view.picked.connect(self._go_to_entry)
        self.candidates.view.selectionModel().selectionChanged.connect(self._offer_instead)

        left = Splitter(state, "path", (self._path, 5800), (self.candidates, 4200), stacked=True)
        right = Splitter(state, "ranking", (self.ranking, 5800), (self.model, 4200), stacked=True)
        return Splitter(state, "selection", (left, 4700), (right, 5300))

    def draw(self, run: Run) -> None:
        chart = charts.path(run)
        self.chart.show_chart(chart)
        self._title.setText(chart.title)
        self._title.setToolTip(tooltip(chart.caption))

    def follow(self, run: Run) -> None:
        number = self.state.results.iteration
        self.chart.highlight(number)
        large = run is not self._tabled[0] and len(run.recipe.terms) > _MANY_TERMS
        if large or self.state.results.running:
            self._next_turn.start()
        else:
            self._fill_tables()
        steerable = steering.can_steer(self.state)
        self._by_hand.setEnabled(steerable)
        self._take.setVisible(steerable and steering.can_take(run, number))
        self._offer_instead()

    def _fill_tables(self) -> None:
        run, number = self.drawn, self.state.results.iteration
        if run is None or run is not self.state.results.run:
            return
        if run is not self._tabled[0]:
            self.ranking.show_grid(grids.ranking(run))
        if self._tabled != (run, number):
            story = sentences.iteration_sentence(run, number)
            self.candidates.show_grid(grids.candidates(run, number), story)
            self.model.show_grid(grids.current_model(run, number))
            self._formula.setText(sentences.formula(run, number))
        self._tabled = run, number

    def _offer_instead(self) -> None:
        offer = steering.replacement(self.state, self.candidates.view.key)
        self._instead.setVisible(offer is not None)
        self._instead.setText(offer[0] if offer else "")

    def _move_instead(self) -> None:
        if offer := steering.replacement(self.state, self.candidates.view.key):
            offer[1]()

    def _take_as_final(self) -> None:
        steering.take_as_final(self.state, self.state.results.iteration)

    def _go_to_entry(self, term: str) -> None:
        if (run := self.drawn) is not None:
            entered = next((each.iteration for each in run.ranking if each.term == term), None)
            self.state.results.go_to(len(run.iterations) if entered is None else entered)

    def _fill_menu(self, menu: QMenu) -> None:
        steering.add_path_actions(menu, self.state)
        menu.addSeparator()
        if (term := self.candidates.view.key) is not None:
            steering.add_term_actions(menu, self.state, term, tried=True)
        elif (term := self.model.view.key or self.ranking.view.key) is not None:
            steering.add_term_actions(menu, self.state, term)
        else:
            text = "Select a term below to enter, remove, lock or ban it"
            add_action(menu, text, lambda: None, enabled=False)
