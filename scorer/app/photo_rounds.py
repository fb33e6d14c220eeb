"""Scores a round whose piles are photo files. The payout carries every doubt of the review as a warning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorer.app.draft import Draft, Sighting, draft_of, new_id
from scorer.app.review import CardCheck, PileCheck, Review, review
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.rules import Payout, Round, score_round
from scorer.rules.engine import all_problems
from scorer.rules.parsing import examine_round
from scorer.vision.detections import Detection
from scorer.vision.installed import installed_vision

if TYPE_CHECKING:
    from scorer.vision.reader import Deck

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
    """This opens any path that the round names, from `folder`. Never give it a round from the network."""
    examined = examine_round(data, allow_photos=True)
    if examined.round is None:
        raise Refusal(*examined.problems)
    detections, unreadable = _read_photos(examined.round, folder, deck)
    if examined.problems or unreadable:
        raise Refusal(*all_problems(examined), *unreadable)
    return score_detections(examined.round, detections) if detections else score_round(examined.round)


def score_detections(round: Round, detections: Mapping[str, Sequence[Detection]]) -> Payout:
    """Add what each player's photos show to the cards that were typed, and review that."""
    draft = draft_of(round)
    # A player may have said how the cup counts, before any photo showed it.
    chosen = [player.model_dump(include={"cup", "bridge"}, exclude_none=True) for player in round.players]
    for number, seat in enumerate(draft.seats):
        draft.answers |= {f"{card}-{number}": kind for card, kind in chosen[number].items()}
        for detection in detections.get(seat.name, ()):
            draft.photos[photo := new_id()] = detection
            seat.pile.photos.append(photo)
            seat.pile.sightings += [Sighting(photo=photo, index=i) for i in range(len(detection.cards))]
            seat.pile.empty = True  # a photo that shows no card is an empty pile, with a warning
    reviewed = review(draft)
    if reviewed.problems or reviewed.round is None:
        raise Refusal(*reviewed.problems)
    round = reviewed.round
    for player, choices in zip(round.players, chosen, strict=True):
        round = round.with_player(player.name, **choices)
    payout = score_round(round)  # this names what is still needed, and warns of a cup that no photo shows
    warnings = (
        *payout.warnings,
        *(_about_card(check, draft, reviewed) for check in reviewed.cards),
        *(_about_pile(check, draft, reviewed) for check in reviewed.warnings),
    )
    return replace(payout, warnings=warnings)


def _read_photos(
    round: Round, folder: Path | str, deck: "Deck | None"
) -> tuple[dict[str, list[Detection]], list[Problem]]:
    detections: dict[str, list[Detection]] = {}
    problems: list[Problem] = []
    for player in round.players:
        for path in dict.fromkeys(player.photos):
            vision = installed_vision()
            try:
                photo = vision.open_photo(Path(folder, path.replace("\\", "/")), path)
                detections.setdefault(player.name, []).append(vision.reader.read(photo, deck))
            except Refusal as refusal:
                place = {"player": player.name, "photo": path}
                problems += [replace(each, details={**each.details, **place}) for each in refusal.problems]
    return detections, problems


def _about_card(check: CardCheck, draft: Draft, reviewed: Review) -> Problem:
    held, stake = check.held, check.stake
    assert held.found and stake  # it was read from a photo, and the round has a payout
    other = max(stake.changes, key=stake.changes.__getitem__, default=None)
    if held.found.sure:
        template = _MAYBE_TWICE
    elif not stake.amount:
        template = _UNSURE
    else:
        template = _UNSURE_TOGETHER if stake.together else _UNSURE_AT_STAKE if other else _MAYBE_NO_CARD
    place = {"player": reviewed.names[check.seat], "photo": draft.photos[held.sightings[0].photo].photo}
    return PhotoProblem(
        "maybe-seen-twice" if held.found.sure else "unsure-card",
        template,
        {"card": held.code, "other": other, "amount": stake.amount},
        {**place, **held.found.to_json(), "at_stake": stake.amount},
    )


def _about_pile(check: PileCheck, draft: Draft, reviewed: Review) -> Problem:
    problem = check.problem
    if check.seat is None or check.photo is None:
        return problem
    place = {"player": reviewed.names[check.seat], "photo": draft.photos[check.photo].photo}
    return PhotoProblem(problem.code, problem.template, problem.values, {**problem.details, **place})
