"""One frozen value that describes an analysis completely."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from .steps import Step

Method = Literal["forward", "backward", "stepwise", "best"]
Model = Literal["linear", "logistic", "poisson"]
Missing = Literal["auto", "drop", "keep"]
Names = tuple[str, ...]

METHODS: dict[Method, str] = {
    "forward": "Forward selection",
    "backward": "Backward elimination",
    "stepwise": "Stepwise selection",
    "best": "Best subset",
}
MODELS: dict[Model, str] = {"linear": "Linear", "logistic": "Logistic", "poisson": "Poisson"}

T = TypeVar("T")


def _option(default: T, text: str) -> T:
    """A field with the line of help that the command line and the window both show."""
    options: dict[str, Any] = {"default": default, "metadata": {"help": text}}
    value: T = field(**options)
    return value


@dataclass(frozen=True)
class Move:
    """One instruction by hand. "step" lets the search choose; a lock or a ban lasts."""

    action: Literal["step", "add", "remove", "lock", "ban"]
    term: str | None = None


@dataclass(frozen=True)
class Settings:
    target: str = field(metadata={"help": "The column to explain."})
    candidates: Names | None = _option(None, "Columns to try. Default: the suggested ones.")

    # How columns become terms
    steps: tuple[Step, ...] = ()
    categorical: Names = _option((), "Columns of numbers to treat as categories.")
    numeric: Names = _option((), "Columns of codes to treat as numbers.")
    references: tuple[tuple[str, str], ...] = _option(
        (), "The level that the others are compared with. Default: the most frequent."
    )
    group_rare: tuple[tuple[str, int], ...] = _option(
        (), 'Levels with fewer rows than this become one level, "(other)".'
    )
    split_levels: bool = _option(False, "Make each level of a category a candidate of its own.")
    missing: Missing = _option(
        "auto", "Drop or keep rows with gaps. Auto drops them if that costs at most 5% of the rows."
    )
    interactions: bool = _option(False, "Also try the product of any two terms in the model.")
    squares: bool = _option(False, "Also try the square of any number in the model.")
    curved: Names = _option((), "Also try the squares of just these columns.")
    weights: str | None = _option(None, "A column that says how much each row counts.")

    # The search
    model: Model = _option("linear", "Linear for amounts, logistic for yes/no, Poisson for counts.")
    event: str | None = _option(None, "The value of a yes/no target whose odds are modelled.")
    method: Method = _option("forward", "How the search moves from model to model.")
    criterion: str | None = _option(
        None, "What makes a model better. Default: adj_r2 for linear models, otherwise aic."
    )
    force: Names = _option((), "Columns or terms that are in every model.")
    p_enter: float = _option(0.05, "A term enters when its p-value is below this.")
    p_remove: float = _option(0.10, "A term leaves when its p-value is above this.")
    folds: int = _option(10, "The number of folds of a cross-validated criterion.")
    holdout_share: float = _option(0.3, "The share of rows that a holdout criterion sets aside.")
    holdout_column: str | None = _option(
        None, "A two-valued column that marks the holdout rows, in place of a random share."
    )
    seed: int = _option(0, "Fixes every random choice, so that a result can be repeated.")

    # Where it ends
    max_terms: int | None = _option(None, "The largest number of terms, forced ones included.")
    min_gain: float = _option(0.0, "A move must improve the score by at least this much.")
    full_path: bool = _option(False, "Go on past the stop, to show the whole path.")
    final_iteration: int | None = _option(None, "Take the model after this iteration as final.")

    # By hand: `moves` come first; then the search goes on, unless `pause` is set.
    moves: tuple[Move, ...] = ()
    pause: bool = False

    # Judging the result
    robust: bool = _option(False, "Use standard errors that allow for uneven spread.")
    fold_group: str | None = _option(None, "Keep rows that share this column's value in one fold.")
    fold_time: str | None = _option(None, "Predict later rows from earlier ones, by this column.")

    @property
    def criterion_name(self) -> str:
        return self.criterion or ("adj_r2" if self.model == "linear" else "aic")

    def named_columns(self) -> list[str]:
        """Every column that these settings name, apart from those in steps and `force`."""
        roles = (self.target, self.weights, self.holdout_column, self.fold_group, self.fold_time)
        lists = (self.candidates or (), self.categorical, self.numeric, self.curved)
        pairs = (*self.references, *self.group_rare)
        return [
            *(name for name in roles if name is not None),
            *(name for names in lists for name in names),
            *(name for name, _ in pairs),
        ]

    @property
    def by_hand(self) -> bool:
        """Whether a person, not the search alone, shaped the path."""
        return any(move.action != "step" for move in self.moves)
