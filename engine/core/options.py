"""Turns loose keywords into `Settings`, and checks the values that need no table to judge."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, get_args

from .errors import StepforwardError
from .settings import METHODS, MODELS, Missing, Settings
from .text import quoted, suggestion

_NAME_LISTS = ("candidates", "categorical", "numeric", "curved", "force")
_NAMES = ("target", "weights", "event", "holdout_column", "fold_group", "fold_time")


def make_settings(options: Mapping[str, Any]) -> Settings:
    """Lists may be any iterable or one name, and pairs may be a dict."""
    known = [field.name for field in fields(Settings)]
    values = {}
    for key, value in options.items():
        if key not in known:
            raise StepforwardError(f'There is no setting "{key}". {suggestion(key, known)}')
        if value is None:
            continue
        if key in _NAME_LISTS:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            value = tuple(map(str, value if several else [value]))
        elif key in _NAMES:
            value = str(value)
        elif key in ("references", "group_rare"):
            kind = str if key == "references" else int
            value = tuple((str(name), kind(each)) for name, each in dict(value).items())
        elif key in ("steps", "moves"):
            value = tuple(value)
        values[key] = value
    if "target" not in values:
        raise StepforwardError("Name the target: the column to explain.")
    return Settings(**values)


def check_settings(settings: Settings) -> None:
    choices: dict[str, Any] = {"method": METHODS, "model": MODELS, "missing": get_args(Missing)}
    for key, allowed in choices.items():
        if (value := getattr(settings, key)) not in allowed:
            raise StepforwardError(f'{key} is "{value}"; the choices are {quoted(allowed)}.')
    for key in ("p_enter", "p_remove", "holdout_share"):
        if not (isinstance(value := getattr(settings, key), Real) and 0 < float(value) < 1):
            raise StepforwardError(f"{key} must be between 0 and 1, not {value!r}.")
    for key, least in (("folds", 2), ("seed", 0), ("max_terms", 0), ("final_iteration", 0)):
        value = getattr(settings, key)
        if value is not None and not (isinstance(value, Integral) and int(value) >= least):
            raise StepforwardError(f"{key} must be a whole number from {least} up, not {value!r}.")
    if not (isinstance(gain := settings.min_gain, Real) and float(gain) >= 0):
        raise StepforwardError(f"min_gain must be 0 or more, not {gain!r}.")
    by_p_value = settings.method == "stepwise" and settings.criterion == "pvalue"
    if by_p_value and settings.p_enter > settings.p_remove:
        raise StepforwardError(
            f"p_enter ({settings.p_enter}) is above p_remove ({settings.p_remove}), so a term "
            "could enter only to leave again. Lower the first or raise the second."
        )
