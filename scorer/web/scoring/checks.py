"""What a person should look at before trusting a payout: unsure cards, and warnings about photos."""

from collections.abc import Iterator
from dataclasses import dataclass

from scorer.cards.names import with_card_named
from scorer.photo_rounds import likely_alternatives
from scorer.rules import Doubt, Round, questions, stakes
from scorer.vision.fitting import SURE, chances_of
from scorer.web.language import gettext, ngettext, page_language
from scorer.web.scoring.holdings import Held, Place
from scorer.web.scoring.sitting import Sitting, fingerprint

OPTIONS_SHOWN = 3


@dataclass(frozen=True)
class Check:
    """`kind` is "card" (which is it?), "twice" (one card or two?) or "warning"."""

    kind: str
    seat: int
    key: str
    text: str
    places: tuple[Place, ...] = ()
    stake: str | None = None
    options: tuple[str, ...] = ()
    code: str | None = None


@dataclass(frozen=True)
class _Unsure:
    kind: str
    seat: int
    held: Held
    alternatives: tuple[str | None, ...]
    open_ended: bool = False  # it may well be none of its alternatives


def checks_of(sitting: Sitting, round: Round | None) -> tuple[list[Check], int]:
    """The checks, largest stake first, and how many more unsure cards cannot change the payout."""
    seats = [seat for seat in sitting.draft.playing if _pile_matters(sitting, seat, round)]
    unsure = [each for seat in sitting.draft.playing for each in _unsure_cards(sitting, seat)]
    warnings = [check for seat in seats for check in warnings_of(sitting, seat)]
    if round is None or round.player(round.winner).tally() is None:
        return [_check(sitting, each) for each in unsure] + warnings, 0

    checks = []
    doubts = [Doubt(sitting.names[each.seat], each.held.code, each.alternatives) for each in unsure]
    for stake in stakes(round, doubts):
        each = unsure[stake.index]
        if stake.amount or (each.open_ended and each.seat in seats):
            deciding = [code for code in stake.changes if code]
            checks.append(_check(sitting, each, _at_stake(stake.amount, round.mode), deciding))
    return checks + warnings, len(unsure) - len(checks)


def warnings_of(sitting: Sitting, seat: int) -> Iterator[Check]:
    """Those that nobody has looked into yet."""
    pile, name = sitting.draft.seats[seat].pile, sitting.names[seat]
    if pile.unchecked and "unchecked" not in pile.accepted:
        text = gettext("{name}: this round was saved before it was sure. Is this pile right?")
        yield Check("warning", seat, "unchecked", text.format(name=name))
    for shot in pile.shots:
        for number, warning in enumerate(shot.warnings):
            if (key := shot.warning_key(number)) not in pile.accepted:
                message = warning.messages.get(page_language(), warning.messages["en"])
                places = (Place(shot, warning.corners),) if warning.corners else ()
                yield Check("warning", seat, key, f"{name}: {message}", places, code=warning.code)
    for problem in sitting.holdings[seat].warnings:
        key = fingerprint(problem.code, problem.values.get("card"), [shot.id for shot in pile.shots])
        if key not in pile.accepted:
            yield Check(
                "warning", seat, key, with_card_named(problem, gettext).message(gettext), code=problem.code
            )


def _pile_matters(sitting: Sitting, seat: int, round: Round | None) -> bool:
    name = sitting.names[seat]
    if round is None or name == round.winner:
        return True
    unseen = round.with_player(name, cards=None, counts=None)
    return any(question.player in (name, round.winner) for question in questions(unseen))


def _unsure_cards(sitting: Sitting, seat: int) -> Iterator[_Unsure]:
    for held in sitting.holdings[seat].cards:
        if held.may_repeat:
            yield _Unsure("twice", seat, held, (None,))
        if held.found and held.unsure:
            likely = likely_alternatives(held.found)
            open_ended = sum(chances_of(held.found).values()) < SURE or not any(likely)
            yield _Unsure("card", seat, held, likely, open_ended)


def _check(
    sitting: Sitting, unsure: _Unsure, stake: str | None = None, deciding: list[str] | None = None
) -> Check:
    held, name = unsure.held, sitting.names[unsure.seat]
    place = held.sightings[0].place
    if unsure.kind == "twice" and held.may_repeat:
        text = gettext("{name}: is this one card in two photos, or two cards?").format(name=name)
        return Check("twice", unsure.seat, held.key, text, (held.may_repeat.place, place), stake)
    likely = [code for code in unsure.alternatives if code]
    options = tuple(dict.fromkeys([held.code, *likely[:1], *(deciding or ()), *likely]))[:OPTIONS_SHOWN]
    text = gettext("{name}: which card is this?").format(name=name)
    return Check("card", unsure.seat, held.key, text, (place,), stake, options)


def _at_stake(amount: int, mode: str) -> str | None:
    if not amount:
        return None
    if mode == "points":
        text = ngettext("{amount} point at stake", "{amount} points at stake", amount)
    else:
        text = ngettext("{amount} chip at stake", "{amount} chips at stake", amount)
    return text.format(amount=f"{amount:,}")
