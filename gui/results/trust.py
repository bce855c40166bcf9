"""The Trust tab: how much of the result would hold on other rows."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.analysis.assessing import estimate_seconds
from engine.analysis.run import Run
from engine.core.text import count
from engine.report import charts, grids, sentences

from ..picker.fields import explain
from ..widgets.basics import Card, column, label, row, scrolling
from ..widgets.choice import Choice
from ..widgets.grid import ChartCard, GridCard
from ..widgets.later import Later
from ..widgets.notices import Notice, Notices
from . import steering
from .tab import RunTab

_FOLDS = {"fold_group": "Keep together", "fold_time": "In order of"}


def time_to_check(run: Run) -> str:
    seconds = estimate_seconds(run)
    if seconds < 90:
        return f"about {count(max(round(seconds / 5) * 5, 5), 'second')}"
    minutes = round(seconds / 60)
    return f"about {count(minutes, 'minute') if minutes < 120 else count(minutes // 60, 'hour')}"


class TrustTab(RunTab):
    promise = (
        "The whole selection is repeated hundreds of times, to show its score on unseen rows, "
        "which variables beat chance, and how stable they are."
    )

    def ready(self, run: Run) -> bool:
        results = self.state.results
        if run.assessment is not None:
            return True
        if results.running or self.state.finisher.busy:
            self.placeholder.say("Checking how far to trust it", self.promise)
        else:
            problem = results.current.problem if results.current else ""
            self.placeholder.say(
                "Not checked yet",
                problem or f"{self.promise} It takes {time_to_check(run)}.",
                "Check it",
                partial(self.state.finisher.finish, assess=True),
            )
        return False

    def build(self) -> QWidget:
        self._later = Later(self.state.worker, self)
        self._verdict = label(role="lead", wrap=True)
        self._offers = Notices()
        self._folds = {key: Choice(name) for key, name in _FOLDS.items()}
        for key, choice in self._folds.items():
            explain(choice, key)
            choice.chosen.connect(partial(self._refold, key))
        self.scores = GridCard("Scores on unseen rows", self.state.worker, most_rows=6)
        folds = Card(
            row(
                label("Folds keep together"),
                (self._folds["fold_group"], 1),
                label("or follow the order of"),
                (self._folds["fold_time"], 1),
            )
        )
        self.stability = GridCard("Stability", self.state.worker, most_rows=16)
        self._by_iteration = ChartCard("Score on unseen rows by iteration")
        self._inclusion = ChartCard("Inclusion rates")
        verdict = Card(label("How far to trust it", "title"), self._verdict, self._offers)
        pair = row((self._by_iteration, 1), (self._inclusion, 1))
        return scrolling(column(verdict, pair, self.scores, folds, self.stability, None))

    def draw(self, run: Run) -> None:
        assert run.assessment is not None
        self._verdict.setText(run.assessment.verdict)
        self.scores.show_grid(grids.unseen_scores(run))
        self.stability.show_grid(grids.stability(run))
        cards = {charts.unseen_by_iteration: self._by_iteration, charts.stability: self._inclusion}
        for card in cards.values():
            card.clear()
        self._later.draw(run, [(chart, card.show_chart) for chart, card in cards.items()])

    def follow(self, run: Run) -> None:
        names = [name for name in self.state.setup.names if name != run.settings.target]
        for key, choice in self._folds.items():
            choice.offer_names(names, getattr(run.settings, key), "Nothing")
        self._offers.show_notices(self._notices(run))

    def _notices(self, run: Run) -> list[Notice]:
        found, notices = run.assessment, []
        assert found is not None

        def offer(text: str, action: str, number: int) -> None:
            take = ((action, partial(steering.take_as_final, self.state, number)),)
            notices.append(Notice(text, "info", take if steering.can_take(run, number) else ()))

        if found.shortest is not None and (text := sentences.shortest_sentence(run)):
            offer(text, "Take the shorter model", found.shortest.iteration)
        if found.cut_at is not None and found.cut_at < run.final.number:
            first = run.at(found.cut_at + 1).term
            name = "" if first is None else f', where "{run.name(first)}" enters'
            text = f"Chance could explain the gain of iteration {found.cut_at + 1}{name}."
            offer(text, "Cut the model there", found.cut_at)
        plain = (sentences.stand_ins_sentence(run), *found.unavailable)
        return [*notices, *(Notice(text) for text in plain if text)]

    def _refold(self, key: str, name: str | None) -> None:
        """Folds follow a group or time, not both."""
        if (run := self.state.results.done) is not None and name != getattr(run.settings, key):
            folds: dict[str, Any] = dict.fromkeys(_FOLDS) | {key: name}
            self.state.results.start(replace(run.settings, **folds))
