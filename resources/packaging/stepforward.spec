"""What PyInstaller puts in the self-contained folder."""

import sys
from pathlib import Path

ROOT = Path(SPECPATH).parents[1]
# Some modules are imported by name, on first use, where PyInstaller cannot see it.
OWN = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("engine", "gui")
    for file in (ROOT / package).rglob("*.py")
]
NEVER_USED = ["IPython", "matplotlib", "mypy", "openpyxl", "pydantic", "pytest", "tkinter"]

found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / folder), folder) for folder in ("resources", "docs")],
    hiddenimports=OWN,
    excludes=NEVER_USED,
    module_collection_mode={"docx": "pyz+py"},  # it finds its templates through its own folders
)
code = PYZ(found.pure)
# On Windows a program either has a console or has none, so the command line is a second one.
consoles = {"stepforward": False, "stepforward-cli": True}
consoles = consoles if sys.platform == "win32" else {"stepforward": True}
icon = None if sys.platform == "linux" else str(ROOT / "resources" / "icons" / "stepforward.png")
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
COLLECT(*programs, found.binaries, found.datas, name="stepforward")
