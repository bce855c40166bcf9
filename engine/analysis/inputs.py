"""The table's own columns that a prediction needs, each with a typical value."""

import math

import numpy as np
import pandas as pd

from ..data.columns import label_of
from ..models.fit import Fit, Input
from ..prepare.encodings import MISSING, Category
from ..prepare.source import Source
from ..prepare.steps import origin_of
from .run import Run

_SAMPLE = 5_000


def describe_inputs(source: Source, run: Run, fit: Fit) -> tuple[Input, ...]:
    rows, inputs = np.flatnonzero(run.used), dict[str, Input]()
    rows = rows[:: len(rows) // _SAMPLE + 1]
    for name in run.recipe.sources(run.final.model.tolist()):
        origin, encoding = origin_of(name, run.settings.steps), run.recipe.encodings[name]
        if origin == name and isinstance(encoding, Category):
            typical = encoding.levels[int(np.argmax(encoding.shares))]
            inputs[name] = Input(name, "category", typical, encoding.levels)
            continue
        values = source.numbers(origin).values[rows]
        values = values[np.isfinite(values)]
        if not len(values):
            inputs[origin] = Input(origin, "number", MISSING)
            continue
        middle = float(np.quantile(values, 0.5, method="lower"))
        if source.kind(origin) == "date":
            day = pd.Timestamp(math.floor(middle), unit="D")
            inputs[origin] = Input(origin, "date", label_of(day))
        else:
            low, high = fit.ranges.get(origin, (float(values.min()), float(values.max())))
            inputs[origin] = Input(
                origin, "number", label_of(float(f"{middle:.6g}")), (), low, high
            )
    return tuple(inputs.values())
