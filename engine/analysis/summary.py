"""A run as strict JSON."""

import math
from typing import Any

import numpy as np

from .comparing import Comparison
from .run import Run

_COEFFICIENT = ("estimate", "std_error", "statistic", "p_value", "low", "high")


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def as_dict(run: Run) -> dict[str, Any]:
    settings, fit = run.settings, run.fit
    names = np.array([term.name for term in run.recipe.terms], dtype=object)
    iterations = []
    for iteration in run.iterations:
        scores = run.criterion.score(iteration.losses).astype(object)
        scores[~np.isfinite(iteration.losses)] = None
        iterations.append(
            {
                "action": iteration.action,
                "term": None if iteration.term is None else names[iteration.term],
                "score": _finite(run.score_at(iteration.number)),
                "candidates": dict(zip(names[iteration.tried], scores.tolist(), strict=True)),
                "ties": [names[term] for term in iteration.ties],
                "reasons": {names[term]: text for term, text in iteration.reasons.items()},
                "manual": iteration.manual,
                "past_stop": iteration.past_stop,
            }
        )
    result = {
        "target": settings.target,
        "model": settings.model,
        "method": settings.method,
        "criterion": settings.criterion,
        "rows_used": run.rows_used,
        "start_score": None if settings.method == "best" else _finite(run.score_at(0)),
        "score": _finite(run.score),
        "stop_reason": run.stop_reason,
        "selected": run.selected,
        "ranking": [each.term for each in run.ranking],
        "iterations": iterations,
        "coefficients": [
            {"name": each.name} | {key: _finite(getattr(each, key)) for key in _COEFFICIENT}
            for each in (fit.coefficients if fit else ())
        ],
        "statistics": {key: _finite(v) for key, v in (fit.statistics if fit else {}).items()},
        "contributions": {t.term: _finite(t.contribution) for t in (fit.tests if fit else ())},
        "notes": [
            {"code": n.code, "text": n.text, "columns": list(n.columns), "caution": n.caution}
            for n in run.notes
        ],
    }
    return result | {"assessment": run.assessment.to_dict()} if run.assessment else result


def comparison_as_dict(comparison: Comparison) -> dict[str, Any]:
    return {
        "sentence": comparison.sentence,
        "runs": [
            {"label": label, "selected": run.selected, "score": _finite(run.score)}
            for label, run in zip(comparison.labels, comparison.runs, strict=True)
        ],
        "skipped": list(comparison.skipped),
    }
