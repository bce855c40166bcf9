"""Runs a command, prints its answer and gives the exit status."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..core.errors import StepforwardError
from .arguments import parse

if TYPE_CHECKING:
    from .commands import Exporter

_BAD_INPUT, _INTERRUPTED = 2, 130


def execute(arguments: Sequence[str], export: "Exporter") -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for consoles that lack a character
    # The cycle collector would spend a tenth of the process going through imported modules.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    try:
        options = vars(parse(arguments))
        from .commands import predict_command, run_command

        is_run = options["command"] == "run"
        print(run_command(options, export) if is_run else predict_command(options), flush=True)
    except StepforwardError as error:
        print(error, file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
