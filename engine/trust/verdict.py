"""Two or three plain sentences made from the trust figures. They never claim a cause."""

from collections.abc import Sequence

from ..core.text import count, percent, quoted
from .assessment import Assessment, Unseen

_STEADY = 0.8
_NOTABLE = 0.05  # a fall in the score worth a mention
_CHANCE_AUC = 0.5


def _predicts(unseen: Unseen) -> bool:
    return unseen.score > (_CHANCE_AUC if unseen.measure == "AUC" else 0.0)


def verdict(figures: Assessment, target: str, selected: Sequence[str], forced: bool) -> str:
    """`selected` leaves out the forced terms, which chance had no part in choosing."""
    real, unseen = figures.beats_chance, figures.unseen
    beyond = " beyond the forced terms" if forced else ""
    # Each late iteration has its own one-in-twenty chance, so a lone pass there is not a finding.
    fluke = len(real) == 1 and figures.cut_at == 0 and unseen is not None and not _predicts(unseen)
    if not selected:
        found = (
            f'Nothing was found{beyond}: no candidate goes with "{target}" enough to be selected.'
        )
    elif not real or fluke:
        found = (
            f"Nothing was found{beyond} that stands out from chance: candidates with no link to "
            f'"{target}" could have given this selection.'
        )
    else:
        verb = "goes" if len(real) == 1 else "go"
        found = f'{quoted(real, 5)} {verb} with "{target}" more strongly than chance would explain'
        rest = len(selected) - len(real)
        others = f"; the {'other one' if rest == 1 else f'other {rest:,}'} selected could be luck."
        found += others if rest else "."
    sentences = [found, _on_unseen_rows(figures), "" if fluke else _on_stability(figures)]
    return " ".join(filter(None, sentences))


def _on_unseen_rows(figures: Assessment) -> str:
    unseen, later = figures.unseen, figures.in_time_order
    if unseen is None:
        return "There is no score on unseen rows for this model."
    scores = f"{unseen.measure} {unseen.score:.2f}, against {unseen.fitted:.2f} on its own rows"
    if not _predicts(unseen):
        return f"On unseen rows the model does no better than a guess ({scores})."
    guess = _CHANCE_AUC if unseen.measure == "AUC" else 0.0
    holds = unseen.fitted - unseen.score < min(_NOTABLE, (unseen.fitted - guess) / 5)
    text = f"On unseen rows the model {'does about as well' if holds else 'does worse'} ({scores})"
    if later is not None and unseen.score - later.score >= _NOTABLE:
        text += f", but predicting later rows from earlier ones gives only {later.score:.2f}"
    return text + "."


def _on_stability(figures: Assessment) -> str:
    if figures.stand_ins:
        term, rival = figures.stand_ins[0]
        return (
            f'"{rival}" would do nearly as well as "{term}", so either may be the one that counts.'
        )
    rates = {s.term: s.inclusion for s in figures.stability if s.term in figures.beats_chance}
    if not rates:
        return ""
    shaky = [term for term, rate in rates.items() if rate < _STEADY]
    if shaky:
        return (
            f"The choice of {quoted(shaky, 3)} depends on the rows: "
            f"{'it' if len(shaky) == 1 else 'each'} is selected on "
            f"under {percent(_STEADY)} of random halves."
        )
    which = "That variable is" if len(rates) == 1 else f"Those {count(len(rates), 'variable')} are"
    lowest = min(rates.values())
    often = "every one" if lowest == 1 else f"at least {int(lowest * 100)}%"
    return f"{which} selected again on {often} of the random halves of the rows."
