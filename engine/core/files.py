"""Writes that leave either the old file or the whole new one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import StepforwardError


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces `path` only if the block ends without an error."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.stepforward-draft")
    try:
        with draft.open("x+b") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise StepforwardError(
            f'Could not write "{path}": {error.strerror or error}. Any earlier file is unchanged. '
            "Close it in other programs, or choose another folder."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
