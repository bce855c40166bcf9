"""Every chart of a run, as data. One that does not apply, or lacks its figures yet, is None."""

from .column import distribution
from .model import actual_against_predicted, calibration, coefficients, qq, residuals, roc
from .search import path
from .trust import stability, unseen_by_iteration

__all__ = [
    "actual_against_predicted",
    "calibration",
    "coefficients",
    "distribution",
    "path",
    "qq",
    "residuals",
    "roc",
    "stability",
    "unseen_by_iteration",
]
