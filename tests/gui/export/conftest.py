import numpy as np
import pandas as pd
import pytest

from engine import assess, select


@pytest.fixture(scope="session")
def awkward():
    """A checked run whose names are markup, formulas, twins and control characters."""
    names = ["Pay (£)", "a:b", "age<65", "R&D", "=1+1", "x", "x", "<b>bell\x07</b>", "<r>&</r>"]
    rng = np.random.default_rng(3)
    values = rng.normal(size=(120, len(names)))
    frame = pd.DataFrame(values, columns=names)
    frame["@kind"] = rng.choice(["-a", "<i>"], 120)
    frame["y"] = values @ np.arange(9, 0, -1) + 2 * (frame["@kind"] == "-a") + rng.normal(size=120)
    result = select(frame, "y")
    assess(result)
    return result
