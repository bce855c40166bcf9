"""The preparation of a run as lines of Python that need only NumPy and pandas."""

from collections.abc import Iterable

from ..core.settings import Settings
from .recipe import Recipe
from .steps import script_line, steps_for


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
        *(f"    {recipe.columns[c].name!r}: {_expression(recipe, c)}," for c in columns),
        "}, index=data.index).astype(float)",
    ]
