"""How many rows a run would use, what happens to gaps, and what is wrong with the choice so far."""

from engine.core.notes import Note
from engine.core.text import count, quoted

from ..state.application import State
from ..widgets.basics import Card, button, column, label, row, tooltip
from ..widgets.notices import NotesDialog, Notice, Notices, notice_of
from ..widgets.panel import Panel

_LONGEST_SUMMARY = 110
_MOST_GROUPS = 40


class RowsLine(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.setup.changed)
        self._problem = Notices(narrow=True)
        self._summary = label(wrap=True)
        self._switch = button("", self._switch_gaps, "link")
        self._details = button("Details…", self._show_details, "link")
        self._card = Card(self._summary, row(self._switch, None, self._details), role="inset")
        self._card.body.setContentsMargins(8, 5, 6, 4)
        self._card.body.setSpacing(1)
        self.setLayout(column(self._problem, self._card, gap=4))

    def refresh(self) -> None:
        setup = self.state.setup
        survey = setup.survey
        plan = survey.plan if survey else None
        if survey is not None and survey.problem:
            undo = (("Undo", setup.undo),) if setup.can_undo else ()
            self._problem.show_notices([Notice(survey.problem, "error", undo)])
        else:
            first = self._cautions()[:1]
            self._problem.show_notices([notice_of(note, self.state.apply) for note in first])
        self._card.setVisible(plan is not None)
        if plan is None:
            return
        summary = plan.summary
        cut = len(summary) > _LONGEST_SUMMARY
        lines = [f"{summary[:_LONGEST_SUMMARY].rpartition(' ')[0]} …" if cut else summary]
        if plan.gap_rows and plan.keeps_gaps:
            names = [name for group in plan.gap_groups for name in group.columns]
            lines.append(f"Kept {plan.gap_rows:,} with gaps, in {quoted(names, 2)}.")
        self._summary.setText(" ".join(lines))
        self._summary.setToolTip(tooltip(summary))
        self._switch.setVisible(plan.gap_rows > 0)
        verb = "Drop" if plan.keeps_gaps else "Keep"
        self._switch.setText(f"{verb} {count(plan.gap_rows, 'row')} with gaps")
        self._details.setVisible(cut or plan.gap_rows > 0 or len(self._cautions()) > 1)

    def _cautions(self) -> list[Note]:
        setup = self.state.setup
        plan = setup.survey.plan if setup.survey else None
        return [*setup.leaks, *(note for note in (plan.notes if plan else ()) if note.caution)]

    def _switch_gaps(self) -> None:
        setup = self.state.setup
        if setup.survey and setup.survey.plan:
            setup.change(missing="drop" if setup.survey.plan.keeps_gaps else "keep")

    def _show_details(self) -> None:
        setup = self.state.setup
        if not (setup.survey and (plan := setup.survey.plan)):
            return
        lines = [
            f"{count(group.rows, 'row')}: {quoted(group.columns, 12)}"
            for group in plan.gap_groups[:_MOST_GROUPS]
        ]
        if (more := len(plan.gap_groups) - _MOST_GROUPS) > 0:
            lines.append(f"and {count(more, 'more group')}")
        heading = "Where the gaps are. Columns that are empty in the same rows are listed together."
        gaps = [Note("gaps", "\n".join([heading, *lines]))] if lines else []
        notes = [Note("rows", plan.summary), *gaps, *setup.leaks, *plan.notes]
        NotesDialog(self, list({n.text: n for n in notes}.values()), self.state.apply).open()
