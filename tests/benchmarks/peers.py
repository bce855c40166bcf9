"""Stepforward beside its peers, in one run. Run: python -m tests.benchmarks.peers [NAME ...]

Needs R with leaps and data.table: on Debian, r-cran-leaps r-cran-data.table libopenblas0-pthread.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from engine import assess, select
from engine.analysis.finishing import add_fit
from engine.analysis.selection import finished
from engine.core.settings import Settings
from engine.data.frames import as_table

from .workloads import correlated, with_categories

HERE = Path(__file__).resolve().parent
REPEATS = 3


def timed(work, repeats=REPEATS):
    """The best time, and the result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


def rscript(*arguments):
    command = ["Rscript", HERE / "peers.R", *map(str, arguments)]
    seconds, *chosen = subprocess.check_output(command, text=True).splitlines()
    return float(seconds), chosen


def in_r(job, frame, size=0):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        if job == "dummies":
            frame.to_csv(path, index=False)
            return rscript(job, path, size, REPEATS)
        with path.open("wb") as stream:
            for name in frame:
                frame[name].to_numpy().tofile(stream)
        return rscript(job, path, size, REPEATS, *frame)


def report(work, ours, theirs, target, same):
    ratio = theirs / ours
    met = same and ratio >= target
    verdict = "met" if met else "MISSED" if same else "DIFFERENT VARIABLES"
    print(f"{work}: {ours:.3f} s against {theirs:.3f} s, {ratio:.1f}× (target {target}×) {verdict}")
    return met


def at_most(work, ratio, limit, detail):
    print(
        f"{work}: {detail}, {ratio:.2f}× (at most {limit}×) {'met' if ratio <= limit else 'MISSED'}"
    )
    return ratio <= limit


def against_leaps(work, frame, target, copies=None):
    ours, result = timed(lambda: select(frame, "y"))
    theirs, chosen = in_r("forward", frame, len(result.selected))
    same = {(copies or {}).get(name, name) for name in chosen} == set(result.selected)
    return report(work, ours, theirs, target, same)


def medium():
    return against_leaps("100,000 × 200", correlated(100_000, 200), 20)


def tall():
    return against_leaps("1,000,000 × 100", correlated(1_000_000, 100), 20)


def wide():
    return against_leaps("5,000 × 1,000", correlated(5_000, 1_000), 10)


def redundant():
    frame = correlated(1_000_000, 100)
    frame["x100"] = 2 * frame["x1"] + 1
    return against_leaps("1,000,000 × 100, one redundant", frame, 8, {"x100": "x1"})


def categories():
    """leaps enters dummies one by one, so only its first 25 moves must lie in our selection."""
    frame = with_categories(200_000, 10, [5, 10, 20, 30, 40, 60, 90, 120])
    ours, result = timed(lambda: select(frame, "y"))
    theirs, _ = in_r("dummies", frame, result.run.final.size - 1)
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "table"), index=False)
        _, chosen = rscript("dummies", path, 25, 1)
    same = {re.sub("level.*", "", name) for name in chosen} <= set(result.selected)
    return report("200,000 rows, 10 numbers, 375 levels", ours, theirs, 100, same)


def refitting():
    import statsmodels.formula.api as smf

    frame = correlated(10_000, 30)

    def by_refitting():
        model, best = [], 0.0
        while rest := [name for name in frame if name != "y" and name not in model]:
            fits = (smf.ols(f"y ~ {' + '.join([*model, name])}", frame).fit() for name in rest)
            scores = [fit.rsquared_adj for fit in fits]
            if max(scores) <= best:
                break
            model, best = [*model, rest[int(np.argmax(scores))]], max(scores)
        return model

    ours, result = timed(lambda: select(frame, "y"))
    theirs, chosen = timed(by_refitting)
    return report("10,000 × 30, against refitting", ours, theirs, 500, chosen == result.selected)


def logistic():
    frame = correlated(20_000, 40, model="logistic")
    ours, result = timed(lambda: select(frame, "y", model="logistic"))
    theirs, chosen = in_r("logistic", frame)
    return report("Logistic, 20,000 × 40", ours, theirs, 25, chosen == result.selected)


def best_subset():
    frame = correlated(1_000, 40)
    ours, result = timed(lambda: select(frame, "y", method="best"))
    theirs, chosen = in_r("exhaustive", frame)
    return report("Best subset, 1,000 × 40", ours, theirs, 20, set(chosen) == set(result.selected))


def command_line():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        correlated(1_000_000, 50).round(4).to_csv(path, index=False)
        command = [sys.executable, HERE.parents[1] / "main.py", "run", path, "--target=y", "--json"]
        ours, output = timed(lambda: subprocess.check_output(command))
        selected = json.loads(output)["selected"]
        theirs, (_, chosen) = timed(lambda: rscript("forward", path, len(selected), 1))
        work = f"Whole process on a {path.stat().st_size / 1e6:.0f} MB CSV"
    return report(work, ours, theirs, 2, set(chosen) == set(selected))


def assessment():
    frame = correlated(100_000, 50)
    results = [select(frame, "y") for _ in range(REPEATS)]
    theirs, _ = in_r("forward", frame, len(results[0].selected))
    ours, _ = timed(lambda: assess(results.pop()))
    return at_most("assess, 100,000 × 50", ours / theirs, 6, f"{ours:.3f} s, leaps {theirs:.3f} s")


def final_model():
    table = as_table(correlated(1_000_000, 100))
    search, run = timed(lambda: finished(table, Settings("y")))
    fit, _ = timed(lambda: add_fit(table, run))
    return at_most(
        "Final model, 1,000,000 × 100", fit / search, 4, f"{fit:.3f} s, select {search:.3f} s"
    )


def memory():
    frame = correlated(1_000_000, 100)
    select(frame[:1000], "y")
    tracemalloc.start()
    select(frame, "y")
    peak, size = tracemalloc.get_traced_memory()[1], frame.memory_usage().sum()
    tracemalloc.stop()
    return at_most("Extra memory", peak / size, 0.25, f"{peak / 1e6:.0f} MB on {size / 1e6:.0f} MB")


JOBS = [medium, tall, wide, redundant, categories, refitting, logistic, best_subset]
JOBS += [command_line, assessment, final_model, memory]

if __name__ == "__main__":
    outcomes = [job() for job in JOBS if job.__name__ in (sys.argv[1:] or [job.__name__])]
    sys.exit(not all(outcomes))
