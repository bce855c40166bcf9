"""Reading beside the plain library call, and how soon it answers Stop.

Run as `python -m tests.benchmarks.reading [NAME…]`. The tables are written once, to the system's
folder for temporary files.
"""

import statistics
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat

from engine.core.errors import Cancelled
from engine.core.progress import Progress
from engine.data.reading import read_table

from .workloads import correlated, with_categories

FOLDER = Path(tempfile.gettempdir()) / "stepforward-reading"


def text_heavy():
    frame = with_categories(500_000, 4, (3, 5, 12, 40, 200, 2000)).round(4)
    rows = pd.Series(np.arange(len(frame))).astype("str")
    return frame.assign(id="id" + rows, remark="seen, then filed under number " + rows)


def mixed(rows):
    return with_categories(rows, 15, (3, 5, 12, 40)).round(4)


def to_csv(frame, path):
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame), path)


CSV = (to_csv, pd.read_csv)
CASES = {
    "400x12.csv": (lambda: with_categories(400, 8, (2, 3, 5)).round(3), *CSV),
    "3000x80.csv": (lambda: with_categories(3000, 39, (5,) * 40).round(2), *CSV),
    "100000x20.csv": (partial(mixed, 100_000), *CSV),
    "1000000x50.csv": (lambda: correlated(1_000_000, 50).round(4), *CSV),
    "text-500000x13.csv": (text_heavy, *CSV),
    "200x20000.csv": (lambda: correlated(200, 20_000).round(4), *CSV),
    "50000x20.xlsx": (
        partial(mixed, 50_000),
        partial(pd.DataFrame.to_excel, index=False),
        partial(pd.read_excel, engine="calamine"),
    ),
    "200000x20.sav": (partial(mixed, 200_000), pyreadstat.write_sav, pyreadstat.read_sav),
    "200000x20.dta": (partial(mixed, 200_000), pyreadstat.write_dta, pyreadstat.read_dta),
    "1000000x20.parquet": (partial(mixed, 1_000_000), pd.DataFrame.to_parquet, pd.read_parquet),
}


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def longest_stall(path):
    """The longest that another thread, such as the window's, is kept waiting."""
    reader = threading.Thread(target=read_table, args=(path,))
    reader.start()
    longest = 0.0
    while reader.is_alive():
        longest = max(longest, seconds(partial(time.sleep, 0.001)))
    return longest


def stop_delay(path, after):
    progress = Progress()
    threading.Timer(after, progress.stop.set).start()
    start = time.perf_counter()
    with suppress(Cancelled):
        read_table(path, progress=progress)
    return max(time.perf_counter() - start - after, 0)


def main(names):
    FOLDER.mkdir(exist_ok=True)
    print(f"{'table':20}{'MB':>7}{'ours ms':>9}{'plain ms':>10}{'ratio':>7}{'Stop':>6}{'stall':>7}")
    for name in names or CASES:
        make, write, plain = CASES[name]
        path = FOLDER / name
        if not path.exists():
            write(make(), path)
        size = path.stat().st_size / 1e6
        works = partial(read_table, path), partial(plain, path)
        pairs = [tuple(map(seconds, works)) for _ in range(21 if size < 3 else 3)]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        stall = longest_stall(path)
        stop = max(stop_delay(path, ours * share) for share in (0.1, 0.5, 0.8))
        print(
            f"{name:20}{size:7.2f}{ours * 1e3:9.1f}{theirs * 1e3:10.1f}{ours / theirs:7.2f}"
            f"{stop * 1e3:6.0f}{stall * 1e3:7.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
