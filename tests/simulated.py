"""Seeded tables whose truth is known, for the tests and the slow simulations alike."""

import numpy as np
import pandas as pd

NOISE_KINDS = ("independent", "correlated", "skewed", "categorical")


def table_of(x, y):
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def noise(seed, kind="independent", target="normal", rows=100, columns=50):
    random = np.random.default_rng([seed, NOISE_KINDS.index(kind)])
    x = random.normal(size=(rows, columns))
    y = random.normal(size=rows)
    y = {"normal": y, "skewed": np.exp(y), "yes/no": y > 0.5}[target]
    if kind == "correlated":
        x += 1.5 * random.normal(size=(rows, 1))
    frame = table_of(np.exp(x) if kind == "skewed" else x, y)
    for column in range(0, columns, 2) if kind == "categorical" else ():
        frame[f"x{column}"] = random.integers(2 + column % 7, size=rows).astype(str)
    return frame


def five_of_fifty(seed, rows=500):
    random = np.random.default_rng([seed, rows])
    x = random.normal(size=(rows, 50))
    return table_of(x, x[:, :5].sum(axis=1) + random.normal(size=rows))
