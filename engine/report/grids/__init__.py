"""Every table about a run. One that needs figures the run does not have yet is None."""

from .compared import comparison
from .model import coefficients, confusion, fit_statistics, influential_rows, term_tests
from .search import candidates, current_model, every_move, path, ranking
from .setup import settings
from .trust import legend, stability, unseen_scores

__all__ = [
    "candidates",
    "coefficients",
    "comparison",
    "confusion",
    "current_model",
    "every_move",
    "fit_statistics",
    "influential_rows",
    "legend",
    "path",
    "ranking",
    "settings",
    "stability",
    "term_tests",
    "unseen_scores",
]
