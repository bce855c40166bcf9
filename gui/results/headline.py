"""The result in one line, and under it whatever casts doubt on it."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from engine.analysis.run import Run
from engine.core.text import count
from engine.report import sentences

from ..state.application import State
from ..widgets.basics import Card, Line, button, column, label, row, tooltip
from ..widgets.guard import guarded
from ..widgets.notices import NotesDialog, Notice, Notices, notice_of
from ..widgets.panel import Panel
from .steering import steering_notice
from .trust import time_to_check

# A taller window shows more cautions at once. The smallest has two, or the remedy of the second
# would stay hidden for as long as the first keeps coming back.
_HEIGHT_FOR_THE_REST, _HEIGHT_FOR_A_CAUTION, _FEWEST_NOTICES = 560, 150, 2


class Headline(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.results.changed, state.setup.changed)
        self._headline = label(role="headline", wrap=True)
        self._reason = Line(role="muted")
        self._all = button(
            "", self._show_notes, "link", tip="Everything assumed, dropped or doubtful"
        )
        self._check = button("", partial(state.finisher.finish, assess=True), "link")
        self._notices = Notices()
        card = Card(
            column(row((self._headline, 1), self._check), row((self._reason, 1), self._all), gap=0),
            self._notices,
        )
        self.setLayout(column(card))

    def refresh(self) -> None:
        results = self.state.results
        if (run := results.run) is None:
            return
        self._headline.setText(sentences.headline(run))
        self._headline.setToolTip(tooltip(sentences.headline_help(run)))
        self._reason.setText(f"{run.stop_reason} {sentences.rows_sentence(run)}".strip())
        self._check.setVisible(not (run.assessment or results.running or self.state.finisher.busy))
        self._check.setText(f"Check the trust figures ({time_to_check(run)})")
        cautions = sorted((n for n in run.notes if n.caution), key=lambda note: not note.remedies)
        status = self._status(run)
        room = (self.window().height() - _HEIGHT_FOR_THE_REST) // _HEIGHT_FOR_A_CAUTION
        shown = [] if results.running else cautions[: max(room, _FEWEST_NOTICES) - len(status)]
        self._notices.show_notices(
            [*status, *(notice_of(note, self.state.apply_and_rerun) for note in shown)]
        )
        unseen, others = len(cautions) - len(shown), len(run.notes) - len(cautions)
        parts = [count(n, noun) for n, noun in ((unseen, "more caution"), (others, "note")) if n]
        self._all.setText(f"{', '.join(parts)}…")
        self._all.setVisible(bool(parts))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def _status(self, run: Run) -> list[Notice]:
        results = self.state.results
        if results.stale and (entry := results.current) is not None:
            actions = ("Run again", results.start), ("Put them back", lambda: results.recall(entry))
            return [Notice("The settings have changed since this result.", "info", actions)]
        notice = None if results.running else steering_notice(self.state, run)
        return [notice] if notice else []

    def _show_notes(self) -> None:
        if (run := self.state.results.run) is not None:
            dialog = NotesDialog(self, run.notes, self.state.apply_and_rerun)
            self.state.setup.opened.connect(dialog.reject)
            dialog.open()
