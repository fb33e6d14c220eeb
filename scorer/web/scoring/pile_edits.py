"""What a person can do to a pile."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scorer import limits
from scorer.cards import COPIES
from scorer.cards.names import with_card_named
from scorer.problems import N_, Problem, Refusal, Translate
from scorer.rules import count_pile
from scorer.rules.round import Counts
from scorer.translation import LANGUAGES, translator
from scorer.vision.detections import Detection
from scorer.web.scoring.draft import Pile, Shot, ShotCard, ShotWarning
from scorer.web.scoring.holdings import Held
from scorer.web.scoring.sitting import Sitting, fingerprint

UNKNOWN_ACTION = Problem("unknown-action", N_("The scorer does not know that button. Reload the page."))

_PILE_CHANGED = Problem("pile-changed", N_("This pile has just changed. Look at it again."))
_NO_CARDS = Problem(
    "no-cards", N_("No cards were found. Photograph the pile from above, face up, and closer.")
)
_TOO_MANY_PHOTOS = N_("A round can have {most} photos. Remove one first.")
_ALSO_TAPPED = N_(
    "{card} is in this photo and was also added by hand. If it is one card, remove one of them."
)


class PileEditor:
    """Edits one seat's pile. Whatever throws cards away first keeps the pile for an undo."""

    def __init__(self, sitting: Sitting, seat: int) -> None:
        sitting.check_playing(seat)
        self._sitting, self._draft, self._seat = sitting, sitting.draft, seat
        self._undo = self._draft.undo
        if self._undo and self._undo[0] == seat:
            self._draft.undo = None  # putting it back would now lose this edit

    @property
    def _pile(self) -> Pile:
        return self._draft.seats[self._seat].pile

    def press(self, button: str, *words: str) -> None:
        """Do what a button's value says, such as `confirm KEY 3-gwang`."""
        match button, words:
            case "add", [code] if code in COPIES:
                self._add(code)
            case "confirm", [key, code] if code in COPIES:
                self._confirm(self._held(key), code)
            case "approve", [seen]:
                self._approve(seen)
            case "remove", [key]:
                held = self._held(key)
                self._draft.keep_for_undo(self._seat)
                self._remove(held)
            case (("same" | "different"), [key]):
                for sighting in self._held(key).sightings:
                    sighting.card.seen_twice = button == "same"
            case "accept", [key] if len(key) <= 64:
                self._pile.accepted = [*self._pile.accepted, key][-200:]
            case "drop", [shot_id]:
                self._drop(shot_id)
            case (("clear" | "empty"), []):
                self._replace(Pile(empty=button == "empty"))
            case "undo", []:
                if self._undo and self._undo[0] == self._seat:
                    self._draft.seats[self._seat].pile = self._undo[1]
            case _:
                raise Refusal(UNKNOWN_ACTION)

    def pick(self, ticked: Mapping[str, Sequence[int]]) -> None:
        """Make the pile hold as many of each of these cards as are ticked."""
        cards = self._sitting.holdings[self._seat].cards
        for code, copies in ticked.items():
            mine = sorted((held for held in cards if held.code == code), key=lambda held: held.unsure)
            for held in mine[len(copies) :]:
                self._remove(held)
            for _ in copies[len(mine) :]:
                self._add(code)
            self._pile.ticked.pop(code, None)
            if copies and COPIES[code] > 1:
                self._pile.ticked[code] = list(copies)

    def count(self, counted: Counts) -> None:
        codes = self._sitting.holdings[self._seat].codes
        if codes and counted.tally() == count_pile(codes):
            return  # the counts were only looked at, so the cards and their doubts stay
        counts = counted.model_dump(mode="json", exclude_none=True)
        if self._pile.shots or self._pile.tapped:
            self._replace(Pile(counts=counts))
        else:
            self._draft.seats[self._seat].pile = Pile(counts=counts)
            self._draft.undo = self._undo  # the cards that the first count replaced can still come back

    def add_photo(self, detection: Detection, replacing: bool = False) -> Shot:
        if not detection.cards:  # it must not pass for an empty pile
            raise Refusal(*(detection.warnings or [_NO_CARDS]))
        if replacing:
            self._replace(Pile())
        if sum(len(seat.pile.shots) for seat in self._draft.seats) >= limits.PHOTOS_IN_ROUND:
            raise Refusal(Problem("too-many-photos", _TOO_MANY_PHOTOS, {"most": limits.PHOTOS_IN_ROUND}))
        self._make_room_for_cards()
        shot = _shot(replace(detection, warnings=(*detection.warnings, *self._meet_tapped(detection))))
        self._pile.shots.append(shot)
        return shot

    def _meet_tapped(self, detection: Detection) -> list[Problem]:
        """A tapped card that a new photo shows counts once. A plain pi may be its twin, so that is asked."""
        warnings = []
        for code, card in {card.card: card for card in detection.cards}.items():
            if code in self._pile.tapped and COPIES[code] == 1 and card.sure:
                self._pile.tapped.remove(code)
            elif code in self._pile.tapped:
                warnings.append(
                    Problem("also-tapped", _ALSO_TAPPED, {"card": code}, {"corners": card.corners})
                )
        return warnings

    def _held(self, key: str) -> Held:
        held = self._sitting.holdings[self._seat].find(key)
        if held is None:
            raise Refusal(_PILE_CHANGED)
        return held

    def _add(self, code: str) -> None:
        self._make_room_for_cards()
        if self._pile.tapped.count(code) < COPIES[code]:
            self._pile.tapped.append(code)

    def _confirm(self, held: Held, code: str) -> None:
        for sighting in held.sightings:
            sighting.card.confirmed = code
        if not held.sightings:
            self._remove(held)
            self._add(code)

    def _approve(self, seen: str) -> None:
        holding = self._sitting.holdings[self._seat]
        if seen != fingerprint(holding.codes):
            raise Refusal(_PILE_CHANGED)
        for held in holding.cards:
            if held.unsure:
                self._confirm(held, held.code)

    def _remove(self, held: Held) -> None:
        for sighting in held.sightings:
            sighting.card.removed = True
        if not held.sightings:
            self._pile.tapped.remove(held.code)

    def _drop(self, shot_id: str) -> None:
        self._draft.keep_for_undo(self._seat)
        self._pile.shots = [shot for shot in self._pile.shots if shot.id != shot_id]
        for shot in self._pile.shots:
            for card in shot.cards:
                card.seen_twice = None  # its other sighting may have gone with the photo

    def _make_room_for_cards(self) -> None:
        if self._pile.counts is not None:
            self._replace(Pile())
        self._pile.empty = False

    def _replace(self, pile: Pile) -> None:
        if self._pile.touched:
            self._draft.keep_for_undo(self._seat)
        self._draft.seats[self._seat].pile = pile


def _worded(problem: Problem, translate: Translate) -> str:
    return with_card_named(problem, translate).message(translate)


def _shot(detection: Detection) -> Shot:
    cards = [
        ShotCard(
            card=found.card,
            confidence=found.confidence,
            sure=found.sure,
            corners=found.corners,
            alternatives={other.card: other.confidence for other in found.alternatives},
        )
        for found in detection.cards
    ]
    warnings = [
        ShotWarning(
            code=problem.code,
            messages={language: _worded(problem, translator(language)) for language in LANGUAGES},
            corners=problem.details.get("corners"),
        )
        for problem in detection.warnings
    ]
    return Shot(width=detection.width, height=detection.height, cards=cards, warnings=warnings)
