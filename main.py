"""The launcher: it opens the window, or hands a command to the command line."""

import sys
from pathlib import Path
from typing import Any


def _export(*report: Any) -> None:
    """Qt is loaded only when a report is asked for."""
    from gui.export.headless import export_report

    export_report(*report)


def main() -> int:
    # Installed, this folder is the package `stepforward`; the code inside spells it `engine`.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else ""
    if first in ("run", "predict") or first.startswith("-") or len(arguments) > 1:
        from engine.cli.shell import execute

        return execute(arguments, _export)
    from gui.app import open_window

    return open_window(first or None)


if __name__ == "__main__":
    sys.exit(main())
