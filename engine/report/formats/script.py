"""A short Python script that repeats the preparation and refits the final model."""

import itertools
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ...analysis.run import Run
from ...core.files import atomic_write
from ...data.script import reading_lines
from ...data.table import Table
from ...models.fit import Fit
from ...prepare.script import preparation_lines, source_columns
from ..grids.model import RATIOS
from ..safe import one_line
from ..sentences import P_VALUE_CAUTION, formula, headline, rows_sentence

# Past this rough condition number, statsmodels would lose printed digits on the raw columns.
_ILL_CONDITIONED = 1e9
_FAMILIES = {"logistic": "Binomial", "poisson": "Poisson"}
_STATISTICS = {
    "Rows used": "fit.nobs",
    "R-squared": "fit.rsquared",
    "Adjusted R-squared": "fit.rsquared_adj",
    "AIC": "fit.aic",
    "BIC": "fit.bic",
}
_GLM_STATISTICS = {
    "Rows used": "fit.nobs",
    "Deviance": "fit.deviance",
    "AIC": "fit.aic",
    "BIC": "fit.bic_llf",
}


def write_script(path: Path, table: Table, run: Run) -> None:
    """Data that has no file to read again is saved beside the script, under a free name."""
    columns = source_columns(run.settings, run.recipe, _design_columns(run))
    data_file, content = path, None
    if (reading := reading_lines(table, columns)) is None:
        content = _parquet(table, columns)
        data_file = next(file for file in _data_files(path) if _can_hold(file, content))
    with atomic_write(path) as script:
        script.write(_text(run, reading, data_file.name).encode())
        if content is not None and not data_file.exists():
            with atomic_write(data_file) as data:
                data.write(content)


def _parquet(table: Table, columns: list[str]) -> memoryview:
    """Arrow's own buffer grows without holding up other threads, as Python's would."""
    import pyarrow as pa
    from pyarrow import parquet

    buffer = pa.BufferOutputStream()
    parquet.write_table(pa.Table.from_pandas(table.frame[columns]), buffer)
    return memoryview(buffer.getvalue()).cast("B")


def _data_files(script: Path) -> Iterator[Path]:
    yield script.with_name(f"{script.stem}_data.parquet")
    for number in itertools.count(2):
        yield script.with_name(f"{script.stem}_data_{number}.parquet")


def _can_hold(file: Path, content: memoryview) -> bool:
    """Whether the name is free, or is that of the same data from an earlier export."""
    if file.is_file():
        return file.stat().st_size == len(content) and file.read_bytes().startswith(content)
    return not (file.exists() or file.is_symlink())


def _fit(run: Run) -> Fit:
    assert run.fit is not None, "a script repeats a fitted model"
    return run.fit


def _design_columns(run: Run) -> list[int]:
    return [each.column for each in _fit(run).coefficients if each.column is not None]


def script_text(table: Table, run: Run, data_file: str) -> str:
    """`data_file` is read if the table has no file of its own."""
    columns = source_columns(run.settings, run.recipe, _design_columns(run))
    return _text(run, reading_lines(table, columns), data_file)


def _text(run: Run, reading: list[str] | None, data_file: str) -> str:
    columns = _design_columns(run)
    reading = reading or [
        "from pathlib import Path",
        f"data = pd.read_parquet(Path(__file__).with_name({data_file!r}))",
    ]
    imports = {"import numpy as np", "import pandas as pd", "import statsmodels.api as sm"}
    imports |= {line for line in reading if line.startswith(("import ", "from "))}
    about = (formula(run, run.final.number), headline(run), rows_sentence(run), P_VALUE_CAUTION)
    lines = [
        # Python looks for an encoding in the first two lines, so no user's text may be there.
        '"""Refits the final model that Stepforward selected."""',
        "",
        *(f"# {line}" for text in about for line in textwrap.wrap(one_line(text), 96)),
        "",
        *sorted(imports),
        "",
        "# Read the data",
        *(line for line in reading if line and line not in imports),
        "",
        "# Prepare it",
        *preparation_lines(run.settings, run.recipe, columns),
        "",
        "# Fit the model",
        *_fitting(run),
        "",
        *_printing(run),
    ]
    return "\n".join(lines) + "\n"


def _fitting(run: Run) -> list[str]:
    settings = run.settings
    options = [f'cov_type="{_fit(run).errors}"'] if settings.robust else []
    if family := _FAMILIES.get(settings.model):
        weights = ", var_weights=weights" if settings.weights else ""
        model = f"sm.GLM(y, design, family=sm.families.{family}(){weights})"
        options.append("tol=1e-12")
    else:
        model = "sm.WLS(y, design, weights=weights)" if settings.weights else "sm.OLS(y, design)"
        options += ["use_t=True"] if settings.robust else []
    if _condition(run) < _ILL_CONDITIONED:
        before, after = ["design = X.copy()"], ["effects = fit.t_test(np.eye(design.shape[1]))"]
    else:
        before = [
            "# These columns would lose digits as they are, so they are standardised for the fit.",
            "centre, scale = X.mean(), X.std()",
            "design = (X - centre) / scale",
        ]
        after = [
            "to_own_units = np.diag([1, *(1 / scale)])",
            "to_own_units[0, 1:] = -centre / scale",
            "effects = fit.t_test(to_own_units)",
        ]
    fitting = ['design.insert(0, "Intercept", 1.0)', f"fit = {model}.fit({', '.join(options)})"]
    return [*before, *fitting, *after]


def _condition(run: Run) -> float:
    """The ratio of the columns' sizes, times how nearly they repeat the intercept or each other."""
    fit, columns = _fit(run), run.recipe.columns
    sizes, overlap = [1.0], 1.0
    for each in fit.coefficients:
        if each.column is not None and each.spread > 0:
            centre = abs(columns[each.column].centre)
            sizes.append(centre + each.spread)
            overlap = max(overlap, centre / each.spread)
    overlap = max([overlap, *(test.vif**0.5 for test in fit.tests)])
    products = any(columns[column].factors for column in _design_columns(run))
    return float((max(sizes) / min(sizes) * overlap) ** (2 if products else 1))


def _printing(run: Run) -> list[str]:
    ratio = RATIOS.get(run.settings.model)
    statistics = _GLM_STATISTICS if ratio else _STATISTICS
    return [
        "coefficients = pd.DataFrame({",
        '    "Estimate": effects.effect.ravel(),',
        '    "Std. error": effects.sd.ravel(),',
        '    "p-value": np.ravel(effects.pvalue),',
        *([f'    "{ratio}": np.exp(effects.effect.ravel()),'] if ratio else []),
        "}, index=design.columns)",
        'print(coefficients.to_string(float_format="{:.10g}".format))',
        *(f'print(f"{label}: {{{value}:.10g}}")' for label, value in statistics.items()),
    ]
