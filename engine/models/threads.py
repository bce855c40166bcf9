"""Shares passes over the rows among the processor's cores.

BLAS has threads of its own, but they leave the copying between its calls to one core, and NumPy's
and SciPy's pools fight each other and the window for the cores. So a job holds BLAS to one thread.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from threading import Event, RLock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from ..core.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 4)
_lock = RLock()
_limits: list[Any] = []


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401 - SciPy's BLAS must be loaded to be found

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so jobs that overlap lift it when the last one ends."""
    with _lock:
        _limits.append(_libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()


def in_shares(
    work: Callable[[Sequence[T], Progress], R], items: Sequence[T], progress: Progress
) -> list[R]:
    """Cut `items` into a run for each core and work on them at once. The first reports progress."""
    shares = min(CORES, len(items))
    if shares < 2:
        return [work(items, progress)]
    runs = [items[len(items) * i // shares : len(items) * (i + 1) // shares] for i in range(shares)]
    others = Progress(stop=Event())
    with ThreadPoolExecutor(shares - 1) as pool:
        try:
            futures = [pool.submit(work, run, others) for run in runs[1:]]
            first = work(runs[0], progress)
            while wait(futures, 0.02).not_done:
                progress.check()
            progress.check()
            return [first, *(future.result() for future in futures)]
        finally:
            others.stop.set()
