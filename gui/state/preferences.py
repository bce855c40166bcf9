"""What is remembered between launches."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, QStandardPaths

_RECENT = 8


def home() -> Path:
    """The folder for preferences, unsaved work and the error log."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("STEPFORWARD_HOME") or Path(standard) / "Stepforward")


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, key: str) -> Any:
        return self._store.value(key)

    def put(self, key: str, value: object) -> None:
        self._store.setValue(key, value)

    def close(self) -> None:
        self._store.sync()

    def folder(self, purpose: str) -> Path:
        """The folder last used for this purpose, or else for opening."""
        known = (Path(name) for key in (purpose, "open") if (name := self.get(f"folders/{key}")))
        return next((folder for folder in known if folder.is_dir()), Path.home())

    def remember_folder(self, purpose: str, file: Path) -> None:
        self.put(f"folders/{purpose}", str(file.absolute().parent))

    @property
    def recent(self) -> list[Path]:
        names: Any = self._store.value("recent", [], list)
        return [Path(name) for name in names]

    def remember_recent(self, file: Path) -> None:
        files = dict.fromkeys([file.absolute(), *self.recent])
        self.put("recent", [str(each) for each in files][:_RECENT])
