import numpy as np
import pandas as pd
import pytest

from engine import assess, select


@pytest.fixture(scope="session")
def homes():
    """Price is 62 a square foot, 9,000 for a garage and 30,000 for the coast."""
    rng = np.random.default_rng(1)
    rows = 300
    frame = pd.DataFrame(
        {
            "area": rng.normal(1500, 400, rows).round(),
            "garage": rng.integers(0, 2, rows),
            "region": rng.choice(["inland", "coast", "hills"], rows, p=[0.5, 0.3, 0.2]),
            "age": rng.uniform(0, 80, rows),
            "noise": rng.normal(size=rows),
        }
    )
    signal = 62 * frame.area + 9000 * frame.garage + 30000 * (frame.region == "coast")
    frame["price"] = 50000 + signal + rng.normal(0, 3000, rows)
    odds = np.exp((frame.area - 1500) / 300 - frame.garage)
    frame["sold"] = np.where(rng.random(rows) < odds / (1 + odds), "yes", "no")
    frame["visits"] = rng.poisson(np.exp(1 + 0.5 * frame.garage))
    return frame


@pytest.fixture(scope="session")
def run_on(homes):
    def run_on(target="price", frame=homes, **options):
        if frame is homes:
            options.setdefault("candidates", ["area", "garage", "region", "age", "noise"])
        return select(frame, target, **options).run

    return run_on


@pytest.fixture(scope="session")
def column():
    """The cells under one head of a grid, by the key of their row."""

    def column(grid, title):
        place = [head.title for head in grid.heads].index(title)
        keys = (row.cells[0].text if row.key is None else row.key for row in grid.rows)
        return {key: row.cells[place] for key, row in zip(keys, grid.rows, strict=True)}

    return column


@pytest.fixture(scope="session")
def assessed():
    def assessed(result):
        assess(result)
        return result.run

    return assessed
