"""The kinds of report. Each has a writer here, apart from PDF, which needs Qt."""

from dataclasses import dataclass
from pathlib import Path

from ...core.errors import StepforwardError
from ...core.text import listing


@dataclass(frozen=True)
class Format:
    name: str
    use: str


FORMATS = {
    ".pdf": Format("PDF", "To send or print as it is."),
    ".docx": Format("Word", "To edit, or to paste into another document."),
    ".html": Format("Web page", "One file that opens in any browser, with no network."),
    ".xlsx": Format("Excel", "A sheet for each table, with every candidate and every digit."),
    ".py": Format("Python script", "Refits the final model with pandas and statsmodels."),
}


def format_of(path: str | Path) -> str:
    """The key in FORMATS that the file's name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise StepforwardError(
            f'"{Path(path).name}" does not end like a report. '
            f"The endings are {listing(list(FORMATS))}."
        )
    return suffix
