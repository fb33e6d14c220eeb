"""Each player's part of the scoring screen, templates/round/seat.html."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scorer.cards import KINDS, kind_of, sort_cards
from scorer.cards.names import KIND_TITLES
from scorer.problems import N_
from scorer.rules import Question, count_pile
from scorer.rules.hands import HANDS
from scorer.rules.piles import FLEXIBLE_CARDS
from scorer.rules.round import Counts
from scorer.web.language import gettext
from scorer.web.scoring.draft import Seat
from scorer.web.scoring.marks import MarkedPhoto, marked_photo
from scorer.web.scoring.sitting import Sitting, fingerprint
from scorer.web.scoring.verdict import Verdict, flexible_cards, usable_answers

_READING_LEGENDS = {"cup": N_("Count the cup as"), "bridge": N_("Count the bridge as")}


class Ask(NamedTuple):
    """A question that is answered with one tap."""

    name: str
    legend: str
    options: Sequence[tuple[Any, str]]
    chosen: Any
    why: str | None = None


class ShownCard(NamedTuple):
    code: str
    key: str
    unsure: bool
    second: bool


class Group(NamedTuple):
    kind: str
    title: str
    number: int
    cards: Sequence[ShownCard] = ()


@dataclass(frozen=True)
class SeatView:
    number: int
    name: str
    seat: Seat
    is_winner: bool
    photos: list[MarkedPhoto]
    groups: list[Group]  # empty until the pile is given
    sets: list[str]
    asks: list[Ask]
    readings: list[Ask]
    hint: str | None
    wanted: bool  # false once it is known that the pile cannot change the payout
    approval: str | None  # the value of the button that confirms all its unsure cards


def seat_views(sitting: Sitting, verdict: Verdict) -> list[SeatView]:
    """The winner's first. Only a Stop needs any pile."""
    draft = sitting.draft
    order = sorted(draft.playing, key=lambda seat: seat != draft.winner) if draft.ending == "stop" else []
    return [_seat_view(sitting, verdict, seat) for seat in order]


def groups_of(sitting: Sitting, seat: int, as_pi: Sequence[str] = ()) -> list[Group]:
    """The pile sorted into its four kinds. `as_pi` are yul that count among the pi."""
    holding, counts = sitting.holdings[seat], sitting.draft.seats[seat].pile.counts
    tally = (
        count_pile(holding.codes).with_yul_as_pi(len(as_pi)) if counts is None else Counts(**counts).tally()
    )
    rows: dict[str, list[ShownCard]] = {kind: [] for kind in KINDS}
    for code in sort_cards(set(holding.codes)):
        copies = [held for held in holding.cards if held.code == code]
        row = rows["pi" if code in as_pi else kind_of(code)]
        row += [ShownCard(code, held.key, held.unsure, copy == 1) for copy, held in enumerate(copies)]
    return [Group(kind, gettext(KIND_TITLES[kind]), getattr(tally, kind), rows[kind]) for kind in KINDS]


def _seat_view(sitting: Sitting, verdict: Verdict, number: int) -> SeatView:
    seat, name = sitting.draft.seats[number], sitting.names[number]
    pile, holding = seat.pile, sitting.holdings[number]
    wanted = verdict.round is None or any(each.player == name or each.ask == "pile" for each in verdict.asked)
    given = bool(holding.cards) or pile.empty or pile.counts is not None
    flexible = flexible_cards(sitting, number)
    used = verdict.payout.readings.get(name, {}) if verdict.payout else pile.readings
    as_pi = [FLEXIBLE_CARDS[card] for card in flexible if used.get(card) == "pi"]
    return SeatView(
        number=number,
        name=name,
        seat=seat,
        is_winner=number == sitting.draft.winner,
        photos=[marked_photo(sitting, number, shot) for shot in pile.shots],
        groups=groups_of(sitting, number, as_pi) if given else [],
        sets=_counted_sets(pile.counts or {}),
        asks=_asks(sitting, number, verdict.asked),
        readings=[_reading(card, number, pile.readings.get(card, "")) for card in flexible],
        hint=_hint(sitting, verdict, number, wanted),
        wanted=wanted,
        approval=fingerprint(holding.codes) if sum(held.unsure for held in holding.cards) > 1 else None,
    )


def _counted_sets(counts: dict[str, Any]) -> list[str]:
    rain = [gettext("Rain gwang among them")] if counts.get("rain") else []
    return rain + [gettext(HANDS[hand].name) for hand in counts.get("sets", ())]


def _asks(sitting: Sitting, seat: int, asked: tuple[Question, ...]) -> list[Ask]:
    answers = usable_answers(sitting, seat, asked)
    asks = []
    for question in asked:
        if question.player != sitting.names[seat] or question.ask == "pile":
            continue
        if answers.get("has_cards") is False and question.ask != "has_cards":
            continue
        worded, answer = question.to_json(gettext), answers.get(question.ask)
        if question.ask == "pi":
            safe = question.values["safe"]
            options = [(str(pi), str(pi)) for pi in range(safe)]
            options.append((f"{safe}+", gettext("{count} or more").format(count=safe)))
            chosen = None if answer is None else options[min(answer, safe)][0]
        else:
            options = [("no", gettext("None")), ("yes", gettext("Has some"))]
            chosen = None if answer is None else options[answer][0]
        asks.append(Ask(f"{question.ask}-{seat}", worded["text"], options, chosen, worded["why"]))
    return asks


def _reading(card: str, seat: int, chosen: str) -> Ask:
    options = [("", gettext("The better")), ("yul", gettext("Yul")), ("pi", gettext("2 pi"))]
    return Ask(f"{card}-{seat}", gettext(_READING_LEGENDS[card]), options, chosen)


def _hint(sitting: Sitting, verdict: Verdict, seat: int, wanted: bool) -> str | None:
    if seat == sitting.draft.winner:
        return gettext("Lay the captured cards face up, and photograph them from above.")
    if verdict.round is None:
        return None
    if wanted:
        return gettext("Often not needed. The winner's pile will tell.")
    return gettext("Not needed: this pile cannot change the payout.")
