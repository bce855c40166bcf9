"""The templates, which escape everything that is put into them."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..safe import printable

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[3] / "resources" / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
