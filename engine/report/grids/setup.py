"""The settings of a run, as a table."""

from ...analysis.run import Run
from ...core.settings import METHODS, MODELS
from ...core.text import listing
from ...prepare.steps import describe
from ..blocks import Cell, Grid, Head, Row

_MOST_NAMES = 100


def settings(run: Run) -> Grid:
    """Options that were left alone and played no part are not listed."""
    s, name = run.settings, run.criterion.name
    holdout = f"marked by {s.holdout_column}" if s.holdout_column else f"{s.holdout_share:.0%}"
    moves = [f"{move.action} {move.term}" for move in s.moves if move.action != "step"]
    lines = [
        ("Data", run.data_name),
        ("Rows used", f"{run.rows_used:,} of {len(run.used):,}"),
        ("Target", s.target),
        ("Event", s.event if s.model == "logistic" else ""),
        ("Model", MODELS[s.model]),
        ("Method", METHODS[s.method]),
        ("Criterion", run.criterion.label),
        ("Enter below p", f"{s.p_enter:g}" if run.criterion.tests_moves else ""),
        ("Remove above p", f"{s.p_remove:g}" if run.criterion.tests_moves else ""),
        ("Folds", str(s.folds) if name.startswith("cv") else ""),
        ("Holdout", holdout if name.startswith("holdout") else ""),
        ("Candidates", listing(s.candidates or (), _MOST_NAMES)),
        ("Forced", listing(s.force, _MOST_NAMES)),
        ("Weights", s.weights),
        *(("Preparation", describe(step)) for step in s.steps),
        ("Treated as categories", listing(s.categorical, _MOST_NAMES)),
        ("Treated as numbers", listing(s.numeric, _MOST_NAMES)),
        *(("Reference level", f"{column}: {level}") for column, level in s.references),
        *(("Rare levels", f"{c}: grouped below {rows:,} rows") for c, rows in s.group_rare),
        ("Levels", "Each is a candidate of its own" if s.split_levels else ""),
        ("Rows with gaps", {"auto": "Automatic", "drop": "Left out", "keep": "Kept"}[s.missing]),
        ("Interactions", "Tried" if s.interactions else ""),
        ("Squares", "Tried" if s.squares else listing(s.curved, _MOST_NAMES)),
        ("Largest number of terms", "" if s.max_terms is None else str(s.max_terms)),
        ("Smallest gain", f"{s.min_gain:g}" if s.min_gain else ""),
        ("Path", "Continued past the stop" if s.full_path else ""),
        ("Steps by hand", "; ".join(moves)),
        ("Final model", "" if s.final_iteration is None else f"Iteration {run.final.number}"),
        ("Standard errors", "Robust" if s.robust else ""),
        ("Folds keep together", s.fold_group),
        ("Folds follow the order of", s.fold_time),
        ("Seed", str(s.seed)),
    ]
    rows = tuple(Row((Cell(label), Cell(value))) for label, value in lines if value)
    return Grid("Settings", (Head("Setting"), Head("Value")), rows)
