"""Steering by hand. Each action makes new settings and runs them, so Undo takes it back."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from engine.analysis.run import Run
from engine.analysis.steering import steer, take
from engine.core.settings import Move
from engine.core.text import quoted

from ..state.application import State
from ..state.edits import unsteered
from ..widgets.basics import Slot, add_action
from ..widgets.notices import Notice

_DONE = {"add": "Entered", "remove": "Removed", "lock": "Locked", "ban": "Banned"}


def can_steer(state: State) -> bool:
    """Best subset has no iterations to steer."""
    run = state.results.done
    return run is not None and run.settings.method != "best"


def _moves_made(run: Run, number: int) -> int:
    """An iteration that stops makes no move."""
    return number - 1 if run.at(number).action == "stop" else number


def _move(state: State, run: Run, after: int, move: Move | None) -> None:
    state.results.start(steer(run, after, move))


def take_step(state: State) -> None:
    """From the iteration on show, or from the start when no result goes with the settings."""
    results = state.results
    if (run := results.done) is not None and can_steer(state) and not results.stale:
        _move(state, run, _moves_made(run, results.iteration), Move("step"))
    else:
        start_by_hand(state)


def start_by_hand(state: State) -> None:
    setup = state.setup
    setup.once_chosen(lambda: state.results.start(replace(unsteered(setup.settings), pause=True)))


def take_as_final(state: State, number: int) -> None:
    if (run := state.results.done) is not None:
        state.results.start(take(run, _moves_made(run, number)))


def can_take(run: Run, number: int) -> bool:
    return run.settings.method != "best" and _moves_made(run, number) != run.final.number


def replacement(state: State, term: str | None) -> tuple[str, Slot] | None:
    """The words and the action for moving `term` in place of what the iteration on show did."""
    run, number = state.results.done, state.results.iteration
    if run is None or term is None or not can_steer(state):
        return None
    iteration, after = run.at(number), max(number - 1, 0)
    if iteration.term is not None and run.name(iteration.term) == term:
        return None
    inside = term in run.model_at(after)
    verb = "Remove" if inside else "Enter"
    text = f"{verb} it instead" if iteration.term is not None else f"{verb} it"
    return text, partial(_move, state, run, after, Move("remove" if inside else "add", term))


def add_term_actions(menu: QMenu, state: State, term: str, *, tried: bool = False) -> None:
    """With `tried`, the term is a candidate of the iteration on show, and moves in its place."""
    run, number = state.results.done, state.results.iteration
    if run is None or not can_steer(state) or all(t.name != term for t in run.recipe.terms):
        return
    after = max(number - 1, 0) if tried else _moves_made(run, number)
    inside = term in run.model_at(after)
    offers = (
        [(Move("remove", term), "Remove {}"), (Move("lock", term), "Lock {} in the model")]
        if inside
        else [(Move("add", term), "Enter {}"), (Move("lock", term), "Enter {} and lock it")]
    )
    for move, text in [*offers, (Move("ban", term), "Ban {} from here on")]:
        add_action(menu, text.format(quoted([term])), partial(_move, state, run, after, move))


def add_path_actions(menu: QMenu, state: State) -> None:
    run, number = state.results.done, state.results.iteration
    if run is None or not can_steer(state):
        return
    add_action(menu, "Take one step from here", partial(take_step, state))
    onward = partial(_move, state, run, _moves_made(run, number), None)
    add_action(menu, "Let the search go on from here", onward)
    add_action(menu, "Start again, one step at a time", partial(start_by_hand, state))


def steering_notice(state: State, run: Run) -> Notice | None:
    settings, parts = run.settings, []
    for action, verb in _DONE.items():
        if terms := [m.term for m in settings.moves if m.action == action and m.term]:
            parts.append(f"{verb} by hand: {quoted(dict.fromkeys(terms))}.")
    if settings.final_iteration is not None:
        parts.append(f"You took the model of iteration {run.final.number} as final.")
    actions: list[tuple[str, Slot]] = []
    if run.ending == "paused":
        parts.append("The next step is yours.")
        last = _moves_made(run, len(run.iterations))
        actions += [
            ("Take one step", partial(_move, state, run, last, Move("step"))),
            ("Let it go on", partial(_move, state, run, last, None)),
        ]
    elif parts:
        actions.append(("Back to automatic", partial(state.results.start, unsteered(settings))))
    if parts and state.setup.can_undo:
        actions.append(("Undo", state.setup.undo))
    return Notice(" ".join(parts), "info", tuple(actions)) if parts else None
