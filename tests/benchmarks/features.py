"""How each feature's time grows with the rows. Run: python -m tests.benchmarks.features

Each is timed in Python at two sizes, and as a whole command at the smaller.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from engine import assess, compare, select

from .peers import HERE, timed
from .workloads import correlated, with_categories

ROWS = (5_000, 50_000)


def mixed(rows):
    return with_categories(rows, 24, (3, 8, 25), seed=7)


FEATURES = {
    "Forward": (mixed, {}),
    "Backward": (mixed, {"method": "backward"}),
    "Stepwise by p-value": (mixed, {"method": "stepwise", "criterion": "pvalue"}),
    "Best subset": (mixed, {"method": "best"}),
    "PRESS": (mixed, {"criterion": "press"}),
    "Cross-validated": (mixed, {"criterion": "cv"}),
    "Robust errors": (mixed, {"robust": True}),
    "Interactions": (partial(correlated, columns=27, seed=7), {"interactions": True}),
    "Poisson": (partial(correlated, columns=27, seed=7, model="poisson"), {"model": "poisson"}),
    "Logistic, CV AUC": (
        partial(correlated, columns=27, seed=7, model="logistic"),
        {"model": "logistic", "criterion": "cv_auc"},
    ),
    "A category of 2,000 levels": (partial(with_categories, numbers=10, sizes=[2000]), {}),
    "Trust figures": (mixed, {"assess": True}),
    "Compare": (mixed, {"compare": True}),
}


def in_python(frame, options):
    if "compare" in options:
        return compare(frame, "y")
    return assess(select(frame, "y")) if "assess" in options else select(frame, "y", **options).run


def as_a_command(frame, options):
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "table.csv"), index=False)
        flags = [f"--{key}" + ("" if v is True else f"={v}") for key, v in options.items()]
        command = [sys.executable, HERE.parents[1] / "main.py", "run", path, "--target=y", *flags]
        return timed(lambda: subprocess.check_output(command), 1)[0]


if __name__ == "__main__":
    in_python(mixed(500), {})
    print(f"| Feature | {ROWS[0]:,} rows | {ROWS[1]:,} rows | Command, {ROWS[0]:,} rows |")
    for name, (make, options) in FEATURES.items():
        frames = [make(rows) for rows in ROWS]
        times = [timed(partial(in_python, frame, options), 1)[0] for frame in frames]
        times.append(as_a_command(frames[0], options))
        print(f"| {name} | " + " | ".join(f"{each:.2f} s" for each in times) + " |", flush=True)
