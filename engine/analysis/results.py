"""The Python interface: plain calls, and a result that fits its final model on first use."""

from typing import Any

import pandas as pd

from ..core.errors import StepforwardError
from ..core.options import make_settings
from ..data.frames import as_table
from ..data.table import Table
from ..trust.assessment import Assessment
from . import comparing
from .assessing import add_assessment
from .finishing import add_advice
from .predicting import Prediction, predict
from .run import Run
from .selection import finished
from .summary import as_dict


class Result:
    def __init__(self, table: Table, run: Run) -> None:
        self.table, self._run = table, run

    @property
    def selected(self) -> list[str]:
        return self._run.selected

    @property
    def ranking(self) -> list[str]:
        return [each.term for each in self._run.ranking]

    @property
    def score(self) -> float:
        return self._run.score

    @property
    def run(self) -> Run:
        """Everything that was found, with the final model and the cautions."""
        if self._run.fit is None:
            self._run = add_advice(self.table, self._run)
        return self._run

    def assess(self) -> Assessment:
        if self._run.assessment is None:
            self._run = add_assessment(self.table, self.run)
        assert self._run.assessment is not None
        return self._run.assessment

    def predict(self, data: Table | pd.DataFrame) -> Prediction:
        return predict(self.run, _table(data))

    def to_dict(self) -> dict[str, Any]:
        return as_dict(self.run)

    def __repr__(self) -> str:
        return f"Result(target={self._run.settings.target!r}, selected={self.selected!r})"


def _table(data: Table | pd.DataFrame) -> Table:
    if isinstance(data, Table | pd.DataFrame):
        return data if isinstance(data, Table) else as_table(data)
    raise StepforwardError(
        f"The data must be a DataFrame or what read_table returns, not {type(data).__name__}."
    )


def select(data: Table | pd.DataFrame, target: str, **options: Any) -> Result:
    """Search for the columns that explain `target`. The keywords are the fields of `Settings`."""
    table = _table(data)
    return Result(table, finished(table, make_settings({"target": target, **options})))


def assess(result: Result) -> Assessment:
    """How far to trust the result: its score on unseen rows, the chance line and its stability."""
    return result.assess()


def compare(data: Table | pd.DataFrame, target: str, **options: Any) -> comparing.Comparison:
    """Run every method on the same rows."""
    return comparing.compare(_table(data), make_settings({"target": target, **options}))
