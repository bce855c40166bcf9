"""Builds dist/stepforward, a folder that runs with no Python and no network."""

import shutil
import sys
from pathlib import Path

import PyInstaller.__main__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

if __name__ == "__main__":
    folders = ["--distpath", str(ROOT / "dist"), "--workpath", str(ROOT / "build" / "bundle")]
    PyInstaller.__main__.run([str(HERE / "stepforward.spec"), "--noconfirm", *folders])
    extras = [ROOT / "LICENSE", ROOT / "resources" / "icons" / "stepforward.png"]
    if sys.platform == "linux":
        extras += [HERE / "stepforward.desktop", HERE / "add-to-menu.sh"]
    for file in extras:
        shutil.copy(file, ROOT / "dist" / "stepforward")
