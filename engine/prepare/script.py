"""The preparation of a run as lines of Python that need only NumPy and pandas."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pprint import pformat
from textwrap import indent

from ..core.settings import Settings
from .encodings import MISSING, OTHER, Category
from .recipe import Recipe
from .steps import script_line, steps_for

_SPELT_OUT = 2


def _required(settings: Settings, recipe: Recipe) -> list[str]:
    """The columns whose gaps cost a row, whether or not they were selected."""
    roles = [settings.target, *([settings.weights] if settings.weights else [])]
    return [*roles, *recipe.complete]


def _used(settings: Settings, recipe: Recipe, columns: Iterable[int]) -> list[str]:
    in_model = recipe.sources(recipe.columns[column].term for column in columns)
    return [*_required(settings, recipe), *in_model]


def source_columns(settings: Settings, recipe: Recipe, columns: Iterable[int]) -> list[str]:
    """The table's columns that `preparation_lines` reads."""
    return steps_for(_used(settings, recipe, columns), settings.steps)[1]


def _expression(recipe: Recipe, place: int) -> str:
    column = recipe.columns[place]
    if column.factors is not None:
        first, second = (_expression(recipe, factor) for factor in column.factors)
        return f"{first} ** 2" if first == second else f"1.0 * {first} * {second}"
    assert column.source is not None
    return recipe.encodings[column.source].script(column.place)


def _plain_category(recipe: Recipe, place: int) -> str | None:
    """The category of text whose level this column marks under its ordinary name, if any."""
    column = recipe.columns[place]
    encoding = recipe.encodings.get(column.source or "")
    plain = isinstance(encoding, Category) and not encoding.of_numbers
    named = column.name == f"{column.source}={column.level}"
    return column.source if plain and named and column.level not in (MISSING, OTHER) else None


def _entries(recipe: Recipe, columns: list[int]) -> Iterator[str]:
    """A line for each column, but one loop for the many levels of a category."""
    for category, group in groupby(columns, lambda place: _plain_category(recipe, place)):
        places = list(group)
        if category is None or len(places) <= _SPELT_OUT:
            yield from (
                f"    {recipe.columns[c].name!r}: {_expression(recipe, c)}," for c in places
            )
            continue
        levels = pformat([recipe.columns[place].level for place in places], compact=True, width=88)
        yield f"    **{{{category + '='!r} + level: data[{category!r}].eq(level) for level in"
        yield from indent(f"{levels}}},", " " * 8).split("\n")


def preparation_lines(settings: Settings, recipe: Recipe, columns: Iterable[int]) -> list[str]:
    """From `data` as read to `y`, `X` (without a constant) and, if there are any, `weights`."""
    columns = list(columns)
    steps, _ = steps_for(_used(settings, recipe, columns), settings.steps)
    lines = [script_line(step) for step in steps]
    lines.append("data = data.replace([np.inf, -np.inf], np.nan)")
    lines.append(f"data = data.dropna(subset={_required(settings, recipe)!r})")
    if settings.weights is not None:
        lines.append(f"data = data[data[{settings.weights!r}].astype(float) > 0]")
        lines.append(f"weights = data[{settings.weights!r}].astype(float)")
    return [
        *lines,
        f"y = {recipe.target.script()}",
        "X = pd.DataFrame({",
        *_entries(recipe, columns),
        "}, index=data.index).astype(float)",
    ]
