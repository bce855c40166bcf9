"""What a run did, in words. All of it is plain text."""

import math

from ..analysis.run import Run
from ..core.settings import METHODS
from ..core.text import count, listing, percent
from ..prepare.encodings import Category
from ..search.iteration import Iteration
from .effects import effects, outcome
from .scores import capital, explained_name, iteration_format, share, telling_apart

__all__ = [
    "EFFECTS_CAUTION",
    "P_VALUE_CAUTION",
    "effects",
    "finding",
    "formula",
    "headline",
    "headline_help",
    "iteration_sentence",
    "iteration_title",
    "noun",
    "references_sentence",
    "rows_sentence",
    "shortest_sentence",
    "stand_ins_sentence",
    "steering_sentence",
    "unfinished",
]

EFFECTS_CAUTION = (
    "Each holds the model's other variables fixed. They are links in the data, "
    "and do not show cause."
)
P_VALUE_CAUTION = (
    "These variables were picked because they fit these rows, so their p-values look smaller, "
    "and their intervals narrower, than they should."
)
_LONGEST_FORMULA = 40


def noun(run: Run) -> str:
    """Products and squares are not variables of the table."""
    settings = run.settings
    return "term" if settings.interactions or settings.squares or settings.curved else "variable"


def unfinished(run: Run) -> bool:
    return run.ending in (None, "stopped", "paused", "unproven")


def headline(run: Run) -> str:
    """Such as "11 of 19 variables selected. Adjusted R² 0.523. R² on unseen rows 0.312." """
    size, total = len(run.final.model), count(len(run.recipe.terms), noun(run))
    so_far = " so far" if unfinished(run) else ""
    parts = [f"{size:,} of {total} selected{so_far}."]
    if run.criterion.tests_moves:
        fitted = share(run.explained_at(run.final.number))
        parts.append(f"{capital(explained_name(run))} {fitted}.")
    elif run.criterion.larger_is_better:
        parts.append(f"{run.criterion.label} {share(run.score)}.")
    elif not math.isnan(run.score):
        score = telling_apart(run.criterion, [run.final.loss]).score(run.score)
        parts.append(f"{run.criterion.label} {score}.")
    if run.assessment and (unseen := run.assessment.unseen):
        parts.append(f"{capital(unseen.measure)} on unseen rows {share(unseen.score)}.")
    return " ".join(parts)


def headline_help(run: Run) -> str:
    """What the headline's figures mean, one to a line."""
    lines = [f"{run.criterion.label}: {run.criterion.help}"]
    if run.assessment and (unseen := run.assessment.unseen):
        lines.append("On unseen rows: scored on rows that had no part in choosing the model.")
        if unseen.measure == "AUC":
            lines.append("AUC: how well it tells events from the rest. 0.5 is guessing, 1 perfect.")
    return "\n".join(lines)


def rows_sentence(run: Run) -> str:
    if run.rows_used == len(run.used):
        return f"All {count(run.rows_used, 'row')} were used."
    return f"{run.rows_used:,} of {count(len(run.used), 'row')} were used."


def formula(run: Run, number: int) -> str:
    terms = run.model_at(number)
    if len(terms) > _LONGEST_FORMULA:
        terms[_LONGEST_FORMULA:] = [f"{len(terms) - _LONGEST_FORMULA:,} more"]
    return f"{run.settings.target} ~ {' + '.join(terms) or 'intercept only'}"


def iteration_title(run: Run, number: int) -> str:
    if number:
        return f"Iteration {number}"
    return "Best model" if run.settings.method == "best" else "Start"


def iteration_sentence(run: Run, number: int) -> str:
    iteration = run.at(number)
    if iteration.action == "start":
        return _start(run)
    if iteration.term is None:
        return _stop(run, iteration)
    parts = [_move(run, iteration, run.name(iteration.term))]
    if ties := [run.name(term) for term in iteration.ties if term != iteration.term]:
        rule = "" if iteration.manual else ": the smaller model wins, then the earlier candidate"
        parts.append(f"It ties with {listing(ties, 3)}{rule}.")
    if iteration.past_stop:
        parts.append("This is past the stop, and is shown only to complete the path.")
    return " ".join(parts)


def _start(run: Run) -> str:
    start, criterion = run.start, run.criterion
    size = count(len(start.model), noun(run))
    score = "" if criterion.tests_moves else iteration_format(run, 0).loss(start.loss)
    scored = f", with {criterion.phrase} {score}" if score else ""
    if run.settings.method == "best":
        best = "best possible model" if run.ending == "proven" else "best model found so far"
        return f"The {best} has {size}{scored}."
    if not len(start.model):
        return f"The search starts from the intercept alone{scored}."
    if run.settings.method == "backward":
        return f"The search starts from the full model of {size}{scored}."
    return f"The search starts from the intercept and {listing(run.model_at(0))} (forced){scored}."


def _move(run: Run, iteration: Iteration, name: str) -> str:
    criterion, form = run.criterion, iteration_format(run, iteration.number)
    adds = iteration.action == "add"
    verb = "enters" if adds else "leaves"
    after = form.loss(iteration.loss)
    if criterion.tests_moves:
        if iteration.manual:
            return f"{name} {verb} by hand" + (f", with a p-value of {after}." if after else ".")
        found = f"{name} has the {'smallest' if adds else 'largest'} p-value, {after}"
        if iteration.past_stop:
            return f"{found}."
        settings = run.settings
        limit = f"below {settings.p_enter:g}" if adds else f"above {settings.p_remove:g}"
        return f"{found}, which is {limit}, so it {verb}."
    loss_before = run.at(iteration.number - 1).loss
    before = form.loss(loss_before)
    span = f"from {before} to {after}" if before and after else f"to {after or 'no score'}"
    if iteration.manual:
        return f"{name} {verb} by hand, which takes {criterion.phrase} {span}."
    subject = name if adds else f"Removing {name}"
    if not iteration.loss < loss_before:
        return f"{subject} is the best move left, and takes {criterion.phrase} {span}."
    improves = "raises" if criterion.larger_is_better else "lowers"
    return f"{subject} {improves} {criterion.phrase} the most, {span}, so it {verb}."


def _stop(run: Run, iteration: Iteration) -> str:
    reason = run.stop_reason or "The search stops here."
    best = next(iter(run.candidates_at(iteration.number, 1)), None)
    if best is None or math.isnan(best.loss):
        return reason
    form = iteration_format(run, iteration.number)
    move = f"The best move left, {'removing' if best.removal else 'adding'} {best.term},"
    if run.criterion.tests_moves:
        return f"{reason} {move} has a p-value of {form.loss(best.loss)}."
    now = form.loss(run.at(iteration.number - 1).loss)
    return (
        f"{reason} {move} would take {run.criterion.phrase} from {now} to {form.loss(best.loss)}."
    )


def finding(run: Run) -> str:
    """The result for a reader who knows no statistics."""
    settings, selected = run.settings, run.selected
    candidates = count(len(run.recipe.terms), f"candidate {noun(run)}")
    method = METHODS[settings.method]
    if not selected:
        return (
            f"{method} kept none of {candidates} to explain {outcome(run)}, "
            "so the model is the overall average."
        )
    names = listing(selected, 5) if len(selected) <= 5 else f"led by {listing(selected[:3])}"
    kept = f"{len(selected):,} of {candidates} to explain {outcome(run)}"
    amount = percent(run.explained_at(run.final.number))
    what = "its variation" if settings.model == "linear" else "the deviance (the lack of fit)"
    subject = "It accounts" if len(selected) == 1 else "Together they account"
    return (
        f"{method} kept {kept}{':' if len(selected) <= 5 else ','} {names}. "
        f"{subject} for {amount} of {what} in the {count(run.rows_used, 'row')} used."
    )


def shortest_sentence(run: Run) -> str:
    assessment = run.assessment
    if not (assessment and assessment.shortest and assessment.unseen):
        return ""
    shortest, unseen = assessment.shortest, assessment.unseen
    model = count(shortest.terms, noun(run)) if shortest.terms else "the intercept alone"
    return (
        f"A model of {model} (iteration {shortest.iteration}) does about as well on unseen rows: "
        f"{unseen.measure} {share(shortest.score)}, against {share(unseen.score)}."
    )


def stand_ins_sentence(run: Run) -> str:
    if not (run.assessment and run.assessment.stand_ins):
        return ""
    pairs = "; ".join(f"{first} and {second}" for first, second in run.assessment.stand_ins)
    return f"These stand in for each other, so which one is selected is partly luck: {pairs}."


def steering_sentence(run: Run) -> str:
    """What a person decided, and not the search."""
    manual = [str(each.number) for each in run.iterations if each.manual]
    parts = []
    if manual:
        which = "Iteration {} was" if len(manual) == 1 else "Iterations {} were"
        parts.append(f"{which.format(listing(manual, 12))} made by hand.")
    for action, done in (("lock", "Locked in"), ("ban", "Banned")):
        if terms := [m.term for m in run.settings.moves if m.action == action and m.term]:
            parts.append(f"{done} by hand: {listing(terms, 12)}.")
    return " ".join(parts)


def references_sentence(run: Run) -> str:
    encodings = (run.recipe.encodings[name] for name in run.recipe.sources(run.final.model))
    references = [
        f"{each.column}={each.reference}"
        for each in encodings
        if isinstance(each, Category) and each.reference is not None
    ]
    return f"Levels are compared with {listing(references, 100)}." if references else ""
