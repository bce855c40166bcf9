"""Refuses a job that would not fit in memory before it starts."""

import psutil

from .errors import StepforwardError

_NEVER_A_PROBLEM = 50e6


def require_memory(size: float, job: str, advice: str) -> None:
    """`size` is in bytes, `job` starts a sentence and `advice` is one."""
    if size > _NEVER_A_PROBLEM and size > (free := psutil.virtual_memory().available):
        raise StepforwardError(
            f"{job} needs about {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. "
            f"{advice}"
        )
