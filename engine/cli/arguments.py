"""The command line's grammar. Options for the analysis come from the fields of `Settings`."""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import Field, fields
from typing import Any, NoReturn, get_args

from ..core.errors import StepforwardError
from ..core.settings import Method, Missing, Model, Move, Names, Settings
from ..core.steps import Derive, DropRows, Function, KeepLevels, KeepRange, MergeLevels, MissingCode
from ..core.version import VERSION
from ..models.criteria import CRITERIA


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StepforwardError(f'{message[:1].upper()}{message[1:]}. See "{self.prog} --help".')


def _pair(convert: Callable[[str], object]) -> Callable[[str], tuple[str, object]]:
    def pair(text: str) -> tuple[str, object]:
        column, sign, value = text.partition("=")
        if not sign:
            raise ValueError
        return column, convert(value)

    return pair


def _move(text: str) -> Move:
    action, _, term = text.partition(":")
    if action not in ("step", "add", "remove", "lock", "ban") or bool(term) == (action == "step"):
        raise argparse.ArgumentTypeError(
            f'"{text}" is not step, or add:, remove:, lock: or ban:TERM'
        )
    return Move(action, term or None)  # type: ignore[arg-type]


def _shape(field: Field[Any]) -> dict[str, Any]:
    """How a setting of this type is typed."""
    kind: Any = field.type
    if field.name == "criterion":
        return {"choices": list(CRITERIA), "metavar": "NAME"}
    if kind is bool:
        return {"action": "store_true"}
    if kind in (Method, Model, Missing):
        return {"choices": get_args(kind)}
    if kind in (Names, Names | None):
        return {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    if kind in (str, str | None):
        return {"metavar": "VALUE" if field.name == "event" else "COLUMN"}
    if kind in (float, int, int | None):
        return {"type": float if kind is float else int, "metavar": "N"}
    value = get_args(get_args(kind)[0])[1]
    name = "COLUMN=LEVEL" if value is str else "COLUMN=N"
    return {"nargs": "+", "action": "extend", "type": _pair(value), "metavar": name}


def _bound(text: str) -> float | str | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None if text == "any" else text


def _derive(function: str, column: str) -> Derive:
    if function not in get_args(Function):
        raise ValueError
    return Derive(column, function)  # type: ignore[arg-type]


# Option -> its arguments, its help, and the step that it makes
_STEPS: dict[str, tuple[str, str, Callable[..., object]]] = {
    "--keep": (
        "COLUMN LEVEL ...",
        "Keep the rows with these levels.",
        lambda column, first, *rest: KeepLevels(column, (first, *rest)),
    ),
    "--range": (
        "COLUMN LOW HIGH",
        'Keep the rows in this range; "any" leaves an end open.',
        lambda column, low, high: KeepRange(column, _bound(low), _bound(high)),
    ),
    "--drop-rows": (
        "ROW ...",
        "Leave out these rows, counted from 1.",
        lambda *rows: DropRows(tuple(map(int, rows))),
    ),
    "--missing-code": (
        "CODE [COLUMN ...]",
        "Treat this value as missing, in these columns or in all.",
        lambda code, *columns: MissingCode(code, columns),
    ),
    "--merge": (
        "COLUMN INTO LEVEL ...",
        "Read these levels as INTO.",
        lambda column, into, first, *rest: MergeLevels(column, (first, *rest), into),
    ),
    "--derive": (
        "FUNCTION COLUMN",
        f"Add the column FUNCTION(COLUMN), with one of {', '.join(get_args(Function))}.",
        _derive,
    ),
}


class _AddStep(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        usage, _, make = _STEPS[option]
        try:
            namespace.steps = [*getattr(namespace, "steps", ()), make(*values)]
        except (TypeError, ValueError):
            parser.error(f"{option} takes {usage}")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (all worked out unless given)").add_argument
    add("--sheet", metavar="NAME")
    add("--header-row", type=int, metavar="N", help="Counted from 1; 0 for no header.")
    add("--separator", type=lambda text: "\t" if text in ("tab", r"\t") else text, metavar="CHAR")
    add("--decimal", choices=[".", ","], metavar="MARK")
    add("--encoding", metavar="NAME")
    add("--missing-markers", nargs="*", metavar="TEXT")
    add("--day-first", action=argparse.BooleanOptionalAction, help="Whether 01/02 is 1 February.")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """An option that was not given is absent from the result."""
    parser = _Parser(
        prog="stepforward",
        description="Find which columns of a table explain another. "
        '"stepforward [FILE]" opens the window.',
    )
    parser.add_argument("--version", action="version", version=f"Stepforward {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True)
    quiet: dict[str, Any] = {"argument_default": argparse.SUPPRESS, "allow_abbrev": False}

    run = commands.add_parser("run", help="select variables, with no window", **quiet)
    run.add_argument("file", metavar="FILE", help="A data file, or a project.")
    add = run.add_argument_group("the analysis").add_argument
    for field in fields(Settings):
        if text := field.metadata.get("help"):
            add(f"--{field.name.replace('_', '-')}", help=text.replace("%", "%%"), **_shape(field))
    add("--moves", nargs="+", type=_move, metavar="MOVE", help="By hand: step, add:X, ban:X, …")
    add("--pause", action="store_true", help="Stop after the moves by hand.")
    add = run.add_argument_group("preparation, carried out in the order given").add_argument
    for option, (usage, text, _) in _STEPS.items():
        add(option, nargs="+", action=_AddStep, dest="steps", metavar="…", help=f"{usage}: {text}")
    _add_reading(run)
    add = run.add_argument_group("output").add_argument
    add("--assess", action="store_true", help="Work out how far to trust the result.")
    add("--compare", action="store_true", help="Run every method on the same rows.")
    add("--json", action="store_true", help="Print JSON.")
    add("--report", action="append", metavar="OUT", help="Write .html, .pdf, .docx, .xlsx or .py.")
    add("--save", metavar="OUT.stepforward", help="Save a project.")
    add("--data", metavar="NEW_FILE", help="Apply a project's settings to this file.")

    predict = commands.add_parser("predict", help="score new rows with a project's model", **quiet)
    predict.add_argument("project", metavar="PROJECT.stepforward")
    predict.add_argument("file", metavar="NEW_FILE")
    predict.add_argument("--out", required=True, metavar="OUT", help="A .csv or .xlsx file.")
    _add_reading(predict)
    return parser.parse_args(arguments)
