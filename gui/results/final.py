"""The Final model tab: what a reviewer asks for."""

from PySide6.QtWidgets import QCheckBox, QWidget

from engine.analysis.run import Run
from engine.report import charts, grids, sentences

from ..picker.fields import explain
from ..widgets.basics import Card, column, label, row, scrolling
from ..widgets.grid import ChartCard, GridCard
from ..widgets.later import Later
from .tab import RunTab

_CHARTS = {
    "Standardised coefficients": charts.coefficients,
    "Actual against predicted": charts.actual_against_predicted,
    "Residuals against fitted": charts.residuals,
    "Normal Q-Q": charts.qq,
    "ROC curve": charts.roc,
    "Calibration": charts.calibration,
}
_GRIDS = {
    "Coefficients": grids.coefficients,
    "Fit statistics": grids.fit_statistics,
    "Tests of whole terms": grids.term_tests,
    "Influential rows": grids.influential_rows,
    "Confusion table": grids.confusion,
}
_OF_ROWS = ("Actual against predicted", "Residuals against fitted", "Normal Q-Q")


class FinalTab(RunTab):
    promise = "You will see the final model's coefficients, tests and diagnostic charts."
    needs_fit = True

    def build(self) -> QWidget:
        self._later = Later(self.state.worker, self)
        self._fit: object = None
        self._effects = label(wrap=True)
        caution = label(sentences.EFFECTS_CAUTION, "muted", wrap=True)
        self._words = Card(label("In plain words", "title"), self._effects, caution)
        self._robust = QCheckBox("Robust standard errors")
        explain(self._robust, "robust")
        self._robust.clicked.connect(self._set_robust)
        self.charts = {name: ChartCard(name) for name in _CHARTS}
        self.grids = {
            name: GridCard(
                name, self.state.worker, *[self._robust] * (name == "Coefficients"), most_rows=16
            )
            for name in _GRIDS
        }
        # Under a long table, the warning about p-values would be out of sight while they are read.
        coefficients = self.grids["Coefficients"]
        coefficients.body.insertWidget(1, coefficients.caption)
        self._references = label(role="muted", wrap=True)
        coefficients.body.insertWidget(coefficients.body.count() - 1, self._references)
        for name in _OF_ROWS:
            self.charts[name].clicked.connect(self.state.row_wanted)
        self.grids["Influential rows"].view.picked.connect(self.state.row_wanted)
        cards: dict[str, QWidget] = {**self.charts, **self.grids}
        lines = (
            ("Coefficients",),
            ("Standardised coefficients", "Tests of whole terms"),
            ("Fit statistics",),
            ("ROC curve", "Calibration"),
            ("Confusion table",),
            ("Actual against predicted", "Residuals against fitted"),
            ("Normal Q-Q", "Influential rows"),
        )
        rows = (row(*((cards[name], 1) for name in line)) for line in lines)
        return scrolling(column(self._words, *rows, None))

    def draw(self, run: Run) -> None:
        if run.fit is self._fit:
            return
        self._fit = run.fit
        effects = sentences.effects(run)
        self._effects.setText("\n".join(f"•  {effect}" for effect in effects))
        self._words.setVisible(bool(effects))
        self._references.setText(sentences.references_sentence(run))
        self._references.setVisible(bool(self._references.text()))
        # The first table is in view at once. Nothing else may show the last run meanwhile.
        first, *others = self.grids
        self.grids[first].show_grid(_GRIDS[first](run))
        for name in others:
            self.grids[name].clear()
        for card in self.charts.values():
            card.clear()
        tables = [(_GRIDS[name], self.grids[name].show_grid) for name in others]
        plots = [(chart, self.charts[name].show_chart) for name, chart in _CHARTS.items()]
        self._later.draw(run, [*tables, *plots])

    def follow(self, run: Run) -> None:
        self._robust.setChecked(run.settings.robust)

    def _set_robust(self, on: bool) -> None:
        self.state.finisher.refit(on)
