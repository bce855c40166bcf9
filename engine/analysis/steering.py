"""The settings that follow from steering a run by hand."""

from dataclasses import replace

from ..core.errors import StepforwardError
from ..core.settings import Move, Settings
from .run import Run


def take(run: Run, iteration: int) -> Settings:
    """Make the model after this iteration the final one."""
    return replace(run.settings, final_iteration=iteration)


def steer(run: Run, after: int, move: Move | None) -> Settings:
    """Keep the first `after` iterations, then make `move` and pause; without one, search on.

    "add" and "remove" also lift a ban or a lock on their term.
    """
    if run.settings.method == "best":
        raise StepforwardError("Best subset has no steps to steer. Choose another method.")
    kept = [it for it in run.iterations[:after] if it.term is not None]
    moves, done = list[Move](), 0
    for earlier in run.settings.moves:
        if earlier.action == "step":
            has_iteration = done < len(run.iterations) and _is_own(run, done + 1)
        else:
            inside = earlier.term in run.model_at(done)
            has_iteration = inside != (earlier.action in ("add", "lock"))
        if has_iteration and done == len(kept):
            break
        if has_iteration or earlier.action != "step":
            moves.append(earlier)
        done += has_iteration
    for iteration in kept[done:]:
        if _is_own(run, iteration.number) or iteration.term is None:
            moves.append(Move("step"))
        else:
            action = "add" if iteration.action == "add" else "remove"
            moves.append(Move(action, run.name(iteration.term)))  # type: ignore[arg-type]
    moves += [move] if move else []
    return replace(run.settings, moves=tuple(moves), pause=move is not None, final_iteration=None)


def _is_own(run: Run, number: int) -> bool:
    """Whether the search made this move because it was an improvement."""
    iteration = run.at(number)
    return iteration.term is not None and not (iteration.manual or iteration.past_stop)
