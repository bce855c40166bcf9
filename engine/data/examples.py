"""The tables that ship with the app, each with the settings that give a first result."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..core.notes import Note
from ..core.settings import Settings
from .reading import read_table
from .table import Table

FOLDER = Path(__file__).resolve().parents[2] / "resources" / "examples"
_SIMULATED = "Simulated data, made for Stepforward."


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    description: str
    credit: str
    settings: Settings


EXAMPLES = (
    Example(
        "duncan.csv",
        "Occupations and income",
        "What goes with the income of 45 occupations in 1950? Each type is a candidate.",
        "Duncan (1961), from R's carData package.",
        Settings("income", split_levels=True),
    ),
    Example(
        "listings.csv",
        "Rental listings",
        "What explains the nightly price of a rental: its size, its kind or its place?",
        _SIMULATED,
        Settings("price"),
    ),
    Example(
        "shop.csv",
        "A shop's revenue",
        "Two years of daily takings, with some columns that matter and some that do not.",
        _SIMULATED,
        Settings("revenue"),
    ),
    Example(
        "vote.csv",
        "The 1996 US election",
        "A yes/no target: what tells Dole's voters from Clinton's? A logistic model.",
        "American National Election Studies, from statsmodels. Public domain.",
        Settings("vote", model="logistic"),
    ),
    Example(
        "visits.csv",
        "Visits to the doctor",
        "A count: what goes with a person's visits in a year? A Poisson model.",
        "RAND Health Insurance Experiment, from statsmodels. Public domain.",
        Settings("visits", model="poisson"),
    ),
)


def load_example(example: Example) -> Table:
    table = read_table(FOLDER / example.file)
    return replace(table, notes=(Note("credit", example.credit), *table.notes), source=None)
