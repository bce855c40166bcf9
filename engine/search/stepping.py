"""The one loop behind forward, backward, stepwise and manual selection."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import NO_INTS, Bools, Floats, Ints
from ..core.errors import StepforwardError
from ..core.progress import Progress
from ..core.settings import Move
from ..models.problem import Problem, with_terms
from ..models.scorer import Scorer
from .iteration import Ending, Iteration
from .moves import NOTHING_TRIED, Scored, best_of, improves, loss_of, open_moves, score_moves
from .record import Recorder


@dataclass(frozen=True, eq=False, slots=True)
class State:
    """Where a search stands. `ending` is set once it has met its stop, even if it then goes on."""

    iteration: Iteration
    model: Scorer
    inside: Bools
    frozen: Bools  # the terms that the search may not move: forced, locked or banned
    signature: int  # a bit for each term in the model
    visited: frozenset[int]  # the signatures of all models so far
    ending: Ending | None = None


def first_model(problem: Problem, everything: bool, progress: Progress) -> Scorer:
    """The forced terms and, with `everything`, each other term that adds rank to those before."""
    recipe = problem.recipe
    model = with_terms(problem.scorer, recipe.forced)
    if model.size >= problem.common.rows:
        raise StepforwardError(
            f"The forced terms need {model.size:,} coefficients, which leaves nothing of "
            f"{problem.common.rows:,} rows to judge them by. Force fewer."
        )
    inside = set(model.terms)
    for term in range(len(recipe.terms)) if everything else ():
        progress.check()
        if term not in inside and inside.issuperset(recipe.terms[term].parents):
            larger = model.move(term)
            if larger.size > model.size:
                model = larger
                inside.add(term)
    return model


def walk(problem: Problem, progress: Progress, in_full: bool = True) -> Iterator[State]:
    """The start, then the state after each iteration. The last has the ending."""
    settings, stepper = problem.settings, _Stepper(problem, Recorder(problem, in_full))
    state = stepper.start(progress)
    yield state
    for move in settings.moves:
        progress.check()
        before, state = state, stepper.follow(state, move)
        if state.iteration is not before.iteration:
            yield state
    while True:
        progress.check()
        scored = stepper.score(state)
        places, ending = stepper.choose(state, scored)
        if ending is None and settings.pause:
            ending = "paused"
        elif ending is None or (settings.full_path and len(places) and not settings.pause):
            state = stepper.take(state, scored, places, state.ending or ending)
            yield state
            continue
        yield stepper.stop(state, scored, state.ending or ending)
        return


@dataclass(frozen=True)
class _Stepper:
    problem: Problem
    recorder: Recorder

    def start(self, progress: Progress) -> State:
        problem, size = self.problem, len(self.problem.recipe.terms)
        model = first_model(problem, problem.settings.method == "backward", progress)
        inside, frozen = np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
        inside[list(model.terms)] = frozen[list(problem.recipe.forced)] = True
        signature, loss = sum(1 << term for term in model.terms), loss_of(problem, model)
        iteration = self.recorder.record(0, "start", None, model, model, loss, NOTHING_TRIED)
        return State(iteration, model, inside, frozen, signature, frozenset([signature]))

    def score(self, state: State, also: int | None = None) -> Scored:
        """The moves that the method makes, and the term `also` whichever way it would go."""
        method = self.problem.settings.method
        may_enter, may_leave = open_moves(self.problem, state.inside)
        free = ~state.frozen
        adds = method != "backward"
        removes = method == "backward" or (method == "stepwise" and state.ending is None)
        add = (may_enter & free).nonzero()[0] if adds else NO_INTS
        remove = (may_leave & free).nonzero()[0] if removes else NO_INTS
        if also is not None and may_enter[also]:
            add = np.union1d(add, [also])
        elif also is not None and may_leave[also]:
            remove = np.union1d(remove, [also])
        return score_moves(self.problem, state.model, add, remove)

    def choose(self, state: State, scored: Scored) -> tuple[Ints, Ending | None]:
        """The best move with its ties, and the reason not to make it, if there is one."""
        settings, terms = self.problem.settings, len(state.model.terms)
        most = math.inf if settings.max_terms is None else settings.max_terms
        full = terms >= most and scored.additions > 0
        crowded = terms > most and settings.method == "backward"
        if not len(scored.terms):
            return NO_INTS, "perfect_fit" if state.model.perfect else "exhausted"
        merits = scored.losses.copy()
        if full and not (settings.full_path and settings.method == "forward"):
            merits[: scored.additions] = np.nan
        if self.problem.criterion.tests_moves:
            places, better = self._by_test(state, scored, merits)
        else:
            places = self._best_unvisited(state, scored, merits)
            before = state.iteration.loss
            better = len(places) > 0 and improves(self.problem, before, merits[places[0]])
            if better and not crowded and before - merits[places[0]] < settings.min_gain:
                return places, "min_gain"
        if (crowded and len(places)) or (better and not (full and places[0] < scored.additions)):
            return places, None
        if state.model.perfect:
            return places, "perfect_fit"
        if full:
            return places, "max_terms"
        return places, "no_score" if np.isnan(scored.losses).all() else "no_gain"

    def _by_test(self, state: State, scored: Scored, log_p: Floats) -> tuple[Ints, bool]:
        settings, removal = self.problem.settings, np.arange(len(log_p)) >= scored.additions
        weakest = self._best_unvisited(state, scored, np.where(removal, -log_p, np.nan))
        leaves = len(weakest) > 0 and log_p[weakest[0]] > math.log(settings.p_remove)
        if leaves or settings.method == "backward":
            return weakest, bool(leaves)
        best = self._best_unvisited(state, scored, np.where(removal, np.nan, log_p))
        return best, bool(len(best) > 0 and log_p[best[0]] < math.log(settings.p_enter))

    def _best_unvisited(self, state: State, scored: Scored, merits: Floats) -> Ints:
        while len(places := best_of(self.problem, scored, merits)):
            if state.signature ^ (1 << int(scored.terms[places[0]])) not in state.visited:
                break
            merits[places[0]] = np.nan
        return places

    def take(
        self,
        state: State,
        scored: Scored,
        places: Ints,
        ending: Ending | None = None,
        manual: bool = False,
    ) -> State:
        term, *ties = scored.terms[places].tolist()
        model, inside = state.model.move(term), state.inside.copy()
        inside[term] = not inside[term]
        iteration = self.recorder.record(
            state.iteration.number + 1,
            "add" if inside[term] else "remove",
            term,
            state.model,
            model,
            float(scored.losses[places[0]]),
            scored,
            ties=tuple(ties),
            manual=manual,
            past_stop=ending is not None,
        )
        signature = state.signature ^ (1 << term)
        visited = state.visited | {signature}
        return State(iteration, model, inside, state.frozen, signature, visited, ending)

    def stop(self, state: State, scored: Scored, ending: Ending | None) -> State:
        iteration, model = state.iteration, state.model
        if len(scored.terms):
            loss = math.nan if self.problem.criterion.tests_moves else iteration.loss
            number, past = iteration.number + 1, iteration.past_stop
            iteration = self.recorder.record(
                number, "stop", None, model, model, loss, scored, past_stop=past
            )
        return replace(state, iteration=iteration, ending=ending)

    def follow(self, state: State, move: Move) -> State:
        """One instruction by hand. A step that the search would not take changes nothing."""
        if move.action == "step":
            scored = self.score(state)
            places, ending = self.choose(state, scored)
            return state if ending else self.take(state, scored, places)
        name, term = move.term, self.problem.recipe.find(move.term or "")
        wanted_in = move.action in ("add", "lock")
        if not wanted_in and term in self.problem.recipe.forced:
            raise StepforwardError(
                f'"{name}" is forced, so it cannot leave. Stop forcing it first.'
            )
        if state.inside[term] != wanted_in:
            scored = self.score(state, also=term)
            places = np.flatnonzero(scored.terms == term)
            if not len(places):
                rule = "enter after its parents" if wanted_in else "leave after its products"
                raise StepforwardError(f'"{name}" can only {rule}.')
            if wanted_in and np.isnan(scored.losses[places[0]]):
                reason = self.recorder.reason(state.model, scored, int(places[0]))
                raise StepforwardError(f'"{name}" cannot enter: {reason}.')
            state = self.take(state, scored, places, manual=True)
            if not self.problem.criterion.tests_moves:
                loss = loss_of(self.problem, state.model)
                state = replace(state, iteration=replace(state.iteration, loss=loss))
        frozen = state.frozen.copy()
        frozen[term] = move.action in ("lock", "ban") or term in self.problem.recipe.forced
        return replace(state, frozen=frozen)
