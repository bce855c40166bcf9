"""What was learnt from the rows. Applying it is the only way to a design."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, product

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.errors import StepforwardError
from ..core.progress import SILENT, Progress
from ..core.settings import Settings
from ..core.text import suggestion, unique_names
from .design import Design, Product, Values
from .encodings import Category, Encoding, Number, learn_encoding
from .source import Source
from .target import Target
from .terms import Term

MAX_COLUMNS = 100_000


@dataclass(frozen=True)
class Column:
    """A design column: one of those that an encoding gives, or the product of two earlier ones."""

    name: str
    term: int
    centre: float = 0.0
    source: str | None = None
    place: int = 0
    factors: tuple[int, int] | None = None
    level: str | None = None  # the level that it marks; MISSING for a number's gaps


@dataclass(frozen=True, eq=False)
class Recipe:
    target: Target
    weights: str | None
    encodings: Mapping[str, Encoding]
    terms: tuple[Term, ...]
    columns: tuple[Column, ...]  # term by term
    forced: tuple[int, ...] = ()
    complete: tuple[str, ...] = ()  # the candidates whose gaps left rows out

    @cached_property
    def owners(self) -> Ints:
        """The term of each design column."""
        return np.array([column.term for column in self.columns], dtype=np.intp)

    @cached_property
    def bounds(self) -> Ints:
        """Term t has the design columns from `bounds[t]` up to `bounds[t + 1]`."""
        return np.searchsorted(self.owners, np.arange(len(self.terms) + 1))

    @cached_property
    def lineage(self) -> Ints:
        """Two rows: terms, and a parent that each needs."""
        pairs = [(child, p) for child, term in enumerate(self.terms) for p in term.parents]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2).T

    @cached_property
    def centres(self) -> Floats:
        return np.array([column.centre for column in self.columns])

    @cached_property
    def _has_wide_terms(self) -> bool:
        return bool((np.diff(self.bounds) > 1).any())

    @cached_property
    def _places(self) -> dict[str, int]:
        return {term.name: place for place, term in enumerate(self.terms)}

    def find(self, name: str) -> int:
        if name not in self._places:
            raise StepforwardError(f'There is no term "{name}". {suggestion(name, self._places)}')
        return self._places[name]

    def sources(self, terms: Iterable[int]) -> list[str]:
        """The table's columns behind these terms."""
        return list(dict.fromkeys(chain.from_iterable(self.terms[t].columns for t in terms)))

    def relearn(self, source: Source, rows: Ints) -> "Recipe":
        """The same terms and design columns, with the means and shares of these rows alone."""
        encodings = {name: each.relearn(source, rows) for name, each in self.encodings.items()}
        return replace(self, encodings=encodings)

    def values(self, source: Source, columns: Iterable[int]) -> list[Values]:
        """These design columns. Only the table's columns that they need are read."""
        applied: dict[str, list[Values]] = {}

        def build(column: Column) -> Values:
            if column.factors is not None:
                return Product(*(build(self.columns[factor]) for factor in column.factors))
            assert column.source is not None
            if column.source not in applied:
                applied[column.source] = self.encodings[column.source].apply(source)
            return applied[column.source][column.place]

        return [build(self.columns[column]) for column in columns]

    def design(self, source: Source, rows: Ints | None, columns: Ints | None = None) -> Design:
        weights = None
        if self.weights is not None:
            weights = source.numbers(self.weights).values.astype(np.float64, copy=False)
            weights = weights if rows is None else weights[rows]
        wanted = range(len(self.columns)) if columns is None else columns.tolist()
        return Design(self.values(source, wanted), rows, self.target.apply(source, rows), weights)

    def in_own_units(self, columns: Ints, parameters: Floats) -> tuple[Ints, Floats]:
        """Undo the centring of an intercept and coefficients, which run down `parameters`.

        Terms keep their order, and each one's columns come out in the recipe's.
        """
        if self._has_wide_terms:
            turns = np.cumsum(np.diff(self.owners[columns], prepend=-1) != 0)
            order = np.lexsort((columns, turns))
            columns, parameters = columns[order], parameters[np.append(0, order + 1)]
        result = np.array(parameters)
        result[0] -= self.centres[columns] @ parameters[1:]
        if not self.lineage.size:
            return columns, result
        # (a − A)(b − B) = ab − Ba − Ab + AB
        rows = dict(zip(columns.tolist(), result[1:], strict=True))
        for column, value in zip(columns.tolist(), parameters[1:], strict=True):
            if (factors := self.columns[column].factors) is not None:
                result[0] += self.centres[factors[0]] * self.centres[factors[1]] * value
                for factor, other in (factors, factors[::-1]):
                    if self.centres[other]:
                        rows[factor] = rows.get(factor, 0.0) - self.centres[other] * value
        return np.array(list(rows), dtype=np.intp), np.array([result[0], *rows.values()])


def learn_recipe(
    source: Source,
    settings: Settings,
    target: Target,
    rows: Ints | None,
    progress: Progress = SILENT,
) -> Recipe:
    """`settings` are resolved. Forcing a term that these rows lack forces nothing."""
    encodings: dict[str, Encoding] = {}
    for name in settings.candidates or ():
        progress.check()
        encodings[name] = learn_encoding(source, name, rows, settings)
    terms, columns = _main_terms(encodings.values())
    progress.check()
    _add_products(terms, columns, _pairs(terms, source, settings))
    progress.check()
    for place, name in enumerate(unique_names(term.name for term in terms)):
        if name != terms[place].name:
            terms[place] = replace(terms[place], name=name)
    for place, name in enumerate(unique_names(["Intercept", *(c.name for c in columns)])[1:]):
        if name != columns[place].name:
            columns[place] = replace(columns[place], name=name)
    forced: dict[int, None] = {}
    for name in settings.force:
        for place, term in enumerate(terms):
            if term.name == name or (term.kind == "level" and term.columns == (name,)):
                forced.update(dict.fromkeys((*term.parents, place)))
    return Recipe(target, settings.weights, encodings, tuple(terms), tuple(columns), tuple(forced))


def _main_terms(encodings: Iterable[Encoding]) -> tuple[list[Term], list[Column]]:
    terms, columns = list[Term](), list[Column]()
    for encoding in encodings:
        source = encoding.column
        split = isinstance(encoding, Category) and encoding.reference is None
        if not split:
            terms.append(Term(source, encoding.kind, (source,)))
        for place, (name, centre, level) in enumerate(encoding.outputs()):
            if split:
                terms.append(Term(name, "level", (source,), level))
            columns.append(Column(name, len(terms) - 1, centre, source, place, level=level))
    return terms, columns


def _pairs(terms: list[Term], source: Source, settings: Settings) -> Iterable[tuple[int, int]]:
    """The parents of each square and interaction."""
    mains = list(terms)
    for place, term in enumerate(mains):
        name = term.columns[0]
        if term.kind == Number.kind and (settings.squares or name in settings.curved):
            values = source.numbers(name).values
            if ((values > np.fmin.reduce(values)) & (values < np.fmax.reduce(values))).any():
                yield place, place
    if settings.interactions:
        for first, second in combinations(range(len(mains)), 2):
            if mains[first].columns != mains[second].columns:
                yield first, second


def _add_products(
    terms: list[Term], columns: list[Column], pairs: Iterable[tuple[int, int]]
) -> None:
    members: dict[int, list[int]] = {}
    for place, column in enumerate(columns):
        members.setdefault(column.term, []).append(place)
    for first, second in pairs:
        a, b = terms[first], terms[second]
        left, right = members.get(first, []), members.get(second, [])
        if len(columns) + len(left) * len(right) > MAX_COLUMNS:
            raise StepforwardError(
                f"With their products, the candidates need over {MAX_COLUMNS:,} coefficients, the "
                "limit. Select without interactions first, then try them on those selected."
            )
        if first == second:
            name = f"{columns[left[0]].name}²"
            columns.append(Column(name, len(terms), factors=(left[0], left[0])))
            terms.append(Term(f"{a.name}²", "square", a.columns, parents=(first,)))
            continue
        columns += [
            Column(f"{columns[i].name} × {columns[j].name}", len(terms), factors=(i, j))
            for i, j in product(left, right)
        ]
        name = f"{a.name} × {b.name}"
        terms.append(Term(name, "interaction", a.columns + b.columns, parents=(first, second)))
