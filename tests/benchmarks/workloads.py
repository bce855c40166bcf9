"""The seeded tables that the benchmarks run on."""

import numpy as np
import pandas as pd


def correlated(rows, columns, real=20, seed=0, model="linear"):
    """Candidates that share five factors, of which the first `real` matter."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((columns, rows))
    factors, loadings = random.standard_normal((5, rows)), random.normal(size=(columns, 5)) * 0.4
    for column, loading in zip(x, loadings, strict=True):
        column += loading @ factors
    real = min(real, columns // 2)
    signal = (random.uniform(0.2, 1, real) * random.choice([-1, 1], real)) @ x[:real]
    if model == "logistic":
        y = 1.0 * (random.random(rows) < 1 / (1 + np.exp(-1.5 * signal / signal.std())))
    elif model == "poisson":
        y = 1.0 * random.poisson(np.exp(0.5 + 0.5 * signal / signal.std()))
    else:
        y = signal + signal.std() * random.standard_normal(rows)
    frame = pd.DataFrame(x.T, columns=[f"x{i + 1}" for i in range(columns)], copy=False)
    return frame.assign(y=y)


def with_categories(rows, numbers, sizes, seed=0):
    """Text columns of these numbers of levels. Every other one matters."""
    frame, random = correlated(rows, numbers, seed=seed), np.random.default_rng(seed + 1)
    y = frame.pop("y")
    for place, size in enumerate(sizes):
        codes = random.integers(size, size=rows)
        labels = pd.array([f"level {i}" for i in range(size)], dtype="str")
        frame[f"c{place + 1}"] = labels.take(codes)
        y = y + (place % 2 == 0) * random.normal(size=size)[codes] / 2
    return frame.assign(y=y)
