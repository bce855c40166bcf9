"""More options: every setting that the plain case does not need."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from engine.core.settings import Settings

from ..state import edits
from ..state.application import State
from ..widgets.basics import Card, button, label
from ..widgets.choice import Choice
from ..widgets.dialogs import Dialog, form
from ..widgets.ticks import TickDialog
from .fields import HELP, Amount, ColumnRole, Switch, explain

_GAPS = {"auto": "Decide for me", "drop": "Leave those rows out", "keep": "Keep those rows"}
_KEYS = (
    *("force", "weights", "missing", "interactions", "squares", "curved"),
    *("max_terms", "min_gain", "full_path", "p_enter", "p_remove", "folds"),
    *("holdout_share", "holdout_column", "robust", "fold_group", "fold_time", "seed"),
)


def changed_options(settings: Settings) -> int:
    return sum(getattr(settings, key) != getattr(edits.NOTHING_CHOSEN, key) for key in _KEYS)


class OptionsDialog(Dialog):
    """Each change takes effect at once, and can be undone."""

    def __init__(self, parent: QWidget, state: State) -> None:
        setup = self._setup = state.setup
        self._gaps = Choice("Rows with gaps")
        explain(self._gaps, "missing")
        self._gaps.chosen.connect(lambda missing: setup.change(missing=missing))
        self._lists = {
            key: button("", partial(self._pick, key, title), tip=HELP[key])
            for key, title in (("force", "Forced columns"), ("curved", "Squares of"))
        }
        self._lists["force"].setAccessibleName("Forced columns")
        self._lists["curved"].setAccessibleName("Squares of")
        groups: dict[str, list[tuple[str, QWidget]]] = {
            "Terms": [
                ("Forced columns", self._lists["force"]),
                ("", Switch(setup, "interactions", "Try two-way interactions")),
                ("", Switch(setup, "squares", "Try squares of all numbers")),
                ("Squares of", self._lists["curved"]),
            ],
            "Rows": [
                ("Rows with gaps", self._gaps),
                ("Weights", ColumnRole(setup, "weights", "Weights", "All rows alike")),
            ],
            "Where to stop": [
                ("Most terms", Amount(setup, "max_terms", 0, 100_000, unset="No limit")),
                ("Smallest gain", Amount(setup, "min_gain", 0, 1e12, 0.001)),
                ("", Switch(setup, "full_path", "Show the whole path, past the stop")),
            ],
            "The criterion's own options": [
                ("p to enter", Amount(setup, "p_enter", 1e-8, 0.999, 0.01)),
                ("p to remove", Amount(setup, "p_remove", 1e-8, 0.999, 0.01)),
                ("Folds", Amount(setup, "folds", 2, 1000)),
                ("Holdout share", Amount(setup, "holdout_share", 0.01, 0.99, 0.05)),
                ("Holdout column", ColumnRole(setup, "holdout_column", "Holdout column", "Random")),
            ],
            "Judging the result": [
                ("Folds by group", ColumnRole(setup, "fold_group", "Folds by group", "None")),
                ("Folds by time", ColumnRole(setup, "fold_time", "Folds by time", "None")),
                ("", Switch(setup, "robust", "Robust standard errors")),
            ],
            "Randomness": [("Seed", Amount(setup, "seed", 0, 2**32 - 1))],
        }
        grid = QGridLayout()
        for place, (title, entries) in enumerate(groups.items()):
            card = Card(label(title, "title"), form(*entries), None, role="inset")
            grid.addWidget(card, *divmod(place, 2))
        self._editors = [
            editor
            for entries in groups.values()
            for _, editor in entries
            if isinstance(editor, Switch | Amount | ColumnRole)
        ]
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        super().__init__(parent, "More options", grid)
        self.add_button("Restore defaults", self._restore)
        self.setMinimumWidth(680)
        setup.changed.connect(self._refresh)
        setup.opened.connect(self.reject)
        self._refresh()

    def _refresh(self) -> None:
        settings = self._setup.settings
        criterion = settings.criterion_name
        holdout = criterion.startswith("holdout")
        applies = {
            "p_enter": criterion == "pvalue",
            "p_remove": criterion == "pvalue",
            "folds": criterion.startswith("cv"),
            "holdout_column": holdout,
            "holdout_share": holdout and settings.holdout_column is None,
        }
        for editor in self._editors:
            editor.refresh()
            editor.setEnabled(applies.get(editor.key, True))
        self._gaps.offer(_GAPS, settings.missing)
        for key, opener in self._lists.items():
            size = len(getattr(settings, key))
            opener.setText(f"{size:,} chosen…" if size else "Choose…")

    def _pick(self, key: str, title: str) -> None:
        setup = self._setup
        chosen = getattr(setup.settings, key)
        names = [name for name in setup.names if name in setup.ticked]
        if key == "curved":
            names = [name for name in names if setup.kind(name) == "number"]
        names = list(dict.fromkeys((*names, *chosen)))
        TickDialog(self, title, HELP[key], names, chosen, lambda t: setup.change(**{key: t})).open()

    def _restore(self) -> None:
        defaults = {key: getattr(edits.NOTHING_CHOSEN, key) for key in _KEYS}
        self._setup.edit(replace(self._setup.settings, **defaults))
