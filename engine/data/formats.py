"""Tells the kind of a file from its first bytes, since names often mislead."""

import re
from pathlib import Path

from ..core.errors import StepforwardError
from .options import Format

FILE_TYPES = {
    "Text tables": (".csv", ".tsv", ".tab", ".txt", ".dat"),
    "Spreadsheets": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "SPSS, Stata and SAS": (".sav", ".zsav", ".dta", ".sas7bdat", ".xpt"),
    "Parquet": (".parquet",),
}
FORMAT_NAMES: dict[Format, str] = {
    "text": "text table",
    "sheet": "workbook",
    "spss": "SPSS file",
    "stata": "Stata file",
    "sas": "SAS file",
    "xport": "SAS transport file",
    "parquet": "Parquet file",
}
_SIGNATURES: dict[Format, bytes] = {
    "sheet": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "spss": rb"\$FL[23]@",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}",
    "parquet": rb"PAR1\x15",
}
_FOREIGN = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:',
    "a database": rb"SQLite format 3",
}


def stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def format_of(path: Path) -> Format:
    if path.is_dir():
        raise StepforwardError("It is a folder. Choose a file inside it.")
    if path.exists() and not path.is_file():
        raise StepforwardError("It is not an ordinary file. Save the data to a file first.")
    with path.open("rb") as stream:
        start = stream.read(512)
    if not start:
        raise StepforwardError("The file is empty.")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, start):
            return kind
    for what, signature in _FOREIGN.items():
        if re.match(signature, start):
            raise StepforwardError(
                f"It is {what}, not a table. Get the data out as CSV or as an Excel workbook."
            )
    return "text"
