"""Where vision and rules meet: a round with photos gives a payout that carries every doubt of the reading."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorer.cards import JOKERS, sort_cards
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.rules import Doubt, Payout, Round, Stake, score_round, stakes
from scorer.rules.deck_checks import cards_named, deck_problems
from scorer.rules.engine import all_problems
from scorer.rules.parsing import examine_round
from scorer.vision.detections import Detection, FoundCard

if TYPE_CHECKING:
    from scorer.vision.piles import PileCard, ReadPile
    from scorer.vision.reader import Deck

_WORTH_A_LOOK = 0.02  # a smaller chance would put large sums at stake on every unsure card

_UNSURE = N_("{card} is not sure.")
_UNSURE_AT_STAKE = N_("{card} is not sure. If it is {other}, the payout changes by {amount}.")
_MAYBE_NO_CARD = N_("{card} is not sure. Without it, the payout changes by {amount}.")
_UNSURE_TOGETHER = N_(
    "{card} is not sure. If it and another are wrong, the payout changes by up to {amount}."
)
_MAYBE_TWICE = N_("{card} was counted twice, but may be one card in two photos. At stake: {amount}.")


@dataclass(frozen=True)
class PhotoProblem(Problem):
    """Its `details` name a player and a photo, and its message starts with them."""

    def message(self, translate: Translate = N_) -> str:
        return f"{self.details['player']}, {self.details['photo']}: {super().message(translate)}"


def score_with_photos(data: Any, folder: Path | str, deck: "Deck | None" = None) -> Payout:
    """Opens whatever paths the round names, relative to `folder`. Never give it a round from the network."""
    examined = examine_round(data, allow_photos=True)
    if examined.round is None:
        raise Refusal(*examined.problems)
    detections, unreadable = _read_photos(examined.round, folder, deck)
    if examined.problems or unreadable:
        raise Refusal(*all_problems(examined), *unreadable)
    return score_detections(examined.round, detections) if detections else score_round(examined.round)


def _read_photos(
    round: Round, folder: Path | str, deck: "Deck | None"
) -> tuple[dict[str, list[Detection]], list[Problem]]:
    detections: dict[str, list[Detection]] = {}
    problems: list[Problem] = []
    for player in round.players:
        for path in dict.fromkeys(player.photos):
            try:
                detections.setdefault(player.name, []).append(_read_photo(folder, path, deck))
            except Refusal as refusal:
                place = {"player": player.name, "photo": path}
                problems += [replace(each, details={**each.details, **place}) for each in refusal.problems]
    return detections, problems


def _read_photo(folder: Path | str, path: str, deck: "Deck | None") -> Detection:
    # A round without photos never waits for NumPy and the models.
    from scorer.vision.installed import shipped_reader
    from scorer.vision.photo import open_photo

    photo = open_photo(Path(folder, path.replace("\\", "/")), path)
    return shipped_reader().read(photo, deck)


def score_detections(round: Round, detections: Mapping[str, Sequence[Detection]]) -> Payout:
    """Adds what each player's photos show to the cards that were typed, and scores that."""
    from scorer.vision.piles import fit_round

    piles = fit_round(detections, [code for player in round.players for code in cards_named(player)])
    for name, pile in piles.items():
        cards = [*(round.player(name).cards or ()), *(card.found.card for card in pile.cards)]
        round = round.with_player(name, cards=sort_cards(cards), photos=())
    if impossible := list(deck_problems(round)):
        raise Refusal(*impossible)
    payout = score_round(round)
    warnings = (
        *payout.warnings,
        *(_about_card(stake, piles, detections) for stake in stakes(round, doubts_in(piles))),
        *_about_photos(piles, detections),
    )
    return replace(payout, warnings=warnings)


def doubts_in(piles: Mapping[str, "ReadPile"]) -> list[Doubt]:
    """The cards that a person should look at."""
    return [
        Doubt(player, card.found.card, _alternatives(card), (card.photo, card.index))
        for player, pile in piles.items()
        for card in pile.cards
        if card.maybe_repeat or not card.found.sure
    ]


def _alternatives(card: "PileCard") -> tuple[str | None, ...]:
    others = () if card.found.sure else likely_alternatives(card.found)
    return (*others, None) if card.maybe_repeat and None not in others else others


def likely_alternatives(found: FoundCard) -> tuple[str | None, ...]:
    """What an unsure card may be instead. The chance that no name accounts for is that of no card at all."""
    names = [other.card for other in found.alternatives if other.confidence >= _WORTH_A_LOOK]
    if found.card in JOKERS:
        names += [joker for joker in JOKERS if joker not in (found.card, *names)]
    unnamed = 1 - found.confidence - sum(other.confidence for other in found.alternatives)
    return (*names, None) if unnamed >= _WORTH_A_LOOK else tuple(names)


def _about_card(
    stake: Stake, piles: Mapping[str, "ReadPile"], detections: Mapping[str, Sequence[Detection]]
) -> Problem:
    doubt = stake.doubt
    card = next(card for card in piles[doubt.player].cards if (card.photo, card.index) == doubt.place)
    other = max(stake.changes, key=stake.changes.__getitem__, default=None)
    if card.found.sure:
        template = _MAYBE_TWICE
    elif not stake.amount:
        template = _UNSURE
    else:
        template = _UNSURE_TOGETHER if stake.together else _UNSURE_AT_STAKE if other else _MAYBE_NO_CARD
    place = {"player": doubt.player, "photo": detections[doubt.player][card.photo].photo}
    return PhotoProblem(
        "maybe-seen-twice" if card.found.sure else "unsure-card",
        template,
        {"card": doubt.card, "other": other, "amount": stake.amount},
        {**place, **card.found.to_json(), "at_stake": stake.amount},
    )


def _about_photos(
    piles: Mapping[str, "ReadPile"], detections: Mapping[str, Sequence[Detection]]
) -> Iterator[Problem]:
    for player, photos in detections.items():
        for photo in photos:
            for each in photo.warnings:
                details = {**each.details, "player": player, "photo": photo.photo}
                yield PhotoProblem(each.code, each.template, each.values, details)
        yield from piles[player].warnings
