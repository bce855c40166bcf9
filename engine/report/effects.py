"""The leading effects of the final model, in the data's own units."""

import math

from ..analysis.run import Run
from ..core.steps import Derive
from ..core.text import count, listing, number
from ..models.fit import Coefficient
from ..prepare.encodings import Number
from ..prepare.terms import Term

_FEW_ROWS = 10
_LARGEST_EXPONENT = 20.0  # a ratio past e^20 says only that the groups do not overlap


def outcome(run: Run) -> str:
    """The target as it reads in a sentence."""
    if run.settings.model == "logistic":
        return f"whether {run.settings.target} is {run.settings.event}"
    return run.settings.target


def effects(run: Run, most: int = 5) -> list[str]:
    """A sentence for each of the first terms in the ranking, unless it could be luck."""
    if run.fit is None:
        return []
    terms = [run.recipe.terms[run.recipe.find(name)] for name in run.selected]
    lucky = run.assessment.within_chance if run.assessment else ()
    leading = [term for term in terms if not term.parents and term.name not in lucky]
    sentences = []
    for term in leading[:most]:
        own = [each for each in run.fit.coefficients if each.term == term.name]
        products = [t for t in terms if term in (run.recipe.terms[p] for p in t.parents)]
        if products:
            sentences.append(_no_single_figure(run, term, products))
        elif own:
            sentences.append(_effect(run, term, own))
    return sentences


def _no_single_figure(run: Run, term: Term, products: list[Term]) -> str:
    partners = [run.name(p) for each in products for p in each.parents if run.name(p) != term.name]
    ways = ["follows a curve"] if any(each.kind == "square" for each in products) else []
    ways += [f"depends on {listing(partners, 3)}"] if partners else []
    return f"The link with {term.name} {' and '.join(ways)}, so no single figure describes it."


def _effect(run: Run, term: Term, own: list[Coefficient]) -> str:
    column = term.columns[0]
    encoding = run.recipe.encodings[column]
    if isinstance(encoding, Number):
        return _number_effect(run, column, own[0])
    shares = [encoding.shares[place] for place in encoding.coded()]
    rows = {
        each: round(shares[run.recipe.columns[each.column].place] * run.rows_used)
        for each in own
        if each.column is not None
    }
    # Of a category's levels, the one that moves the predictions most, and a common one if possible.
    level = max(own, key=lambda c: (rows[c] >= _FEW_ROWS, abs(c.estimate) * c.spread))
    few = f" (only {count(rows[level], 'row')})" if rows[level] < _FEW_ROWS else ""
    split = encoding.reference is None
    others = "the levels left out" if split else f'"{encoding.reference}"'
    name, change = level.name.removeprefix(f"{column}="), _change(run, level.estimate)
    return f'In {column}, "{name}"{few} goes with {change}, compared with {others}.'


def _number_effect(run: Run, column: str, slope: Coefficient) -> str:
    if slope.column is not None and run.recipe.columns[slope.column].place:
        return f"A gap in {column} goes with {_change(run, slope.estimate)}."
    if source := _logged(run, column):
        return f"10% more {source} goes with {_change(run, slope.estimate * math.log(1.1))}."
    # The power of ten at or below two standard deviations is a step that the data often takes.
    step = 10.0 ** math.floor(math.log10(2 * slope.spread)) if slope.spread > 0 else 1.0
    ends = run.fit.ranges.get(column, ()) if run.fit else ()
    if step < 1 and all(float(end).is_integer() for end in ends):
        step = 1.0  # most likely a count or a yes/no, which has no tenths
    return f"{number(step)} more in {column} goes with {_change(run, slope.estimate * step)}."


def _change(run: Run, amount: float) -> str:
    """Such as "6,200 more in price" or "12% lower odds that chd is 1"."""
    settings = run.settings
    source = _logged(run, settings.target) if settings.model == "linear" else None
    direction = "more" if amount >= 0 else "less"
    if settings.model == "linear" and source is None:
        rounded = float(f"{abs(amount):.3g}")
        return f"{number(rounded, 3)} {direction} in {settings.target}"
    if abs(amount) > _LARGEST_EXPONENT:
        size = "far"
    elif (percent := abs(math.expm1(amount)) * 100) > 99 and amount < 0:
        size = "over 99%"
    else:
        size = f"{number(float(f'{percent:.2g}'), 2)}%"
    if settings.model == "logistic":
        side = "higher" if amount >= 0 else "lower"
        return f"{size} {side} odds that {settings.target} is {settings.event}"
    return f"{size} {direction} in {source or settings.target}"


def _logged(run: Run, column: str) -> str | None:
    """The column that this one is the logarithm of."""
    derived = (step for step in run.settings.steps if isinstance(step, Derive))
    return next((s.column for s in derived if s.function == "log" and s.name == column), None)
