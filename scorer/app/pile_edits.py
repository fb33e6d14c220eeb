"""What a person can do to a pile: add a photo, pick or count its cards, correct one, and undo."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scorer import limits
from scorer.app.calls import pile_seen
from scorer.app.draft import Draft, Pile, Sighting, Undo, fingerprint
from scorer.app.holdings import Held, Holding, holdings_of, photos_of
from scorer.app.review import SAME_PHOTO
from scorer.cards import COPIES, RAIN_GWANG, kind_of
from scorer.problems import N_, Problem, Refusal
from scorer.rules import count_pile, parse_rules
from scorer.rules.hands import SETS
from scorer.rules.piles import standing_of
from scorer.rules.round import Counts
from scorer.vision.detections import Detection

UNKNOWN_ACTION = Problem("unknown-action", N_("The scorer does not know that button. Reload the page."))
NOT_PLAYING = Problem("unknown-seat", N_("That player is not in this round."))

_PILE_CHANGED = Problem("pile-changed", N_("This pile has just changed. Look at it again."))
_NO_CARDS = Problem(
    "no-cards", N_("No cards were found. Photograph the pile from above, face up, and closer.")
)
_TOO_MANY_PHOTOS = N_("A round can have {most} photos. Remove one first.")
_ALREADY_HELD = N_("This pile already has {card}. Choose another card, or remove this one.")
_ALSO_TAPPED = N_(
    "{card} is in this photo and was also added by hand. If it is one card, remove one of them."
)


class PileEditor:
    """An editor makes one change to one seat's pile. What throws cards away first keeps them for an undo."""

    def __init__(self, draft: Draft, seat: int, names: Sequence[str]) -> None:
        if seat not in draft.playing:
            raise Refusal(NOT_PLAYING)
        self._draft, self._number, self._seat, self._names = draft, seat, draft.seats[seat], names
        # Putting the old pile back would lose this change.
        self._undo, self._seat.undo = self._seat.undo, None

    def press(self, button: str, *words: str) -> None:
        """Do what a button's value says, such as `confirm KEY 3-gwang`."""
        self._score_by_piles()
        match button, words:
            case "add", [code] if code in COPIES:
                self._add(code)
            case "confirm", [key, code] if code in COPIES:
                self._confirm(self._held(key), code)
            case "approve", [seen]:
                self._approve(seen)
            case "remove", [key]:
                held = self._held(key)
                self._keep_for_undo()
                self._remove(held)
            case (("same" | "different"), [key]):
                for sighting in self._held(key).sightings:
                    sighting.seen_twice = button == "same"
            case (("retake" | "more"), [photo]):
                self._decide(photo, is_retake=button == "retake")
            case "drop", [photo]:
                self._keep_for_undo()
                self._drop([photo])
            case (("clear" | "empty"), []):
                self._replace(Pile(empty=button == "empty"))
            case "undo", []:
                self._seat.pile = self._undo.pile if self._undo else self._seat.pile
            case _:
                raise Refusal(UNKNOWN_ACTION)

    def pick(self, ticked: Mapping[str, Sequence[int]]) -> None:
        """Make the pile hold as many of each of these cards as are ticked."""
        self._score_by_piles()
        self._seat.pile.before_go = False
        cards = self._holding().cards
        for code, copies in ticked.items():
            mine = sorted((held for held in cards if held.code == code), key=lambda held: held.unsure)
            for held in mine[len(copies) :]:
                self._remove(held)
            for _ in copies[len(mine) :]:
                self._add(code)
            self._seat.pile.ticked.pop(code, None)
            if copies and COPIES[code] > 1:
                self._seat.pile.ticked[code] = list(copies)

    def count(self, counted: Counts) -> None:
        self._score_by_piles()
        counted, codes = _covering_its_sets(counted), [held.code for held in self._holding().cards]
        self._seat.undo = self._undo  # the cards that the first count replaced can still come back
        if codes and counted.tally() == count_pile(codes, parse_rules(self._draft.rules)):
            self._seat.pile.before_go = False
            return  # the counts were only looked at, so the cards and their doubts stay
        if not (self._seat.pile.given or standing_of(counted.tally()).has_cards):
            return  # the page was left untouched, which must not pass for an empty pile
        if codes:
            self._keep_for_undo()
        self._seat.pile = Pile(counts=counted)

    def add_photo(self, photo: str, indices: Sequence[int] | None = None, replacing: bool = False) -> None:
        """Take these cards of one of the draft's photos, or all of them.

        A retake replaces the pile's earlier photos. Where it may be one, the photo waits for an answer.
        """
        from scorer.vision.retakes import second_picture

        whole, before = self._draft.photos[photo], self._seat.pile.model_copy(deep=True)
        if not whole.cards:  # it must not pass for an empty pile
            raise Refusal(*(whole.warnings or [_NO_CARDS]))
        indices = range(len(whole.cards)) if indices is None else indices
        part = whole.part(indices)
        if not replacing:
            self._refuse_anothers_pile(part)
        earlier = photos_of(self._draft, before)
        relation = second_picture(earlier, part) if earlier and not replacing else "more"
        if replacing or before.counts:
            self._seat.pile = Pile()
        elif relation == "retake":
            self._drop(before.photos)

        self._score_by_piles()
        pile = self._seat.pile
        pile.empty, pile.before_go = not indices and not pile.given, False
        pile.photos.append(photo)
        pile.sightings += [Sighting(photo=photo, index=index) for index in indices]
        pile.maybe_retakes += [photo] if relation == "unsure" else []
        in_use = {each for seat in self._draft.seats for each in seat.pile.photos}
        if len(in_use) > limits.PHOTOS_IN_ROUND:
            raise Refusal(Problem("too-many-photos", _TOO_MANY_PHOTOS, {"most": limits.PHOTOS_IN_ROUND}))
        self._draft.photos[photo] = replace(whole, warnings=(*whole.warnings, *self._meet_tapped(part)))
        lost = before.given and (replacing or relation == "retake" or before.counts is not None)
        self._seat.undo = Undo(pile=before, photo=photo, lost=lost)

    def swap_photo(self, old: str, new: str, sightings: Sequence[Sighting]) -> None:
        """Put another reading of the same picture in the place of the first."""
        pile, whole = self._seat.pile, self._draft.photos[new]
        pile.photos = [new if photo == old else photo for photo in pile.photos]
        pile.maybe_retakes = [new if photo == old else photo for photo in pile.maybe_retakes]
        pile.sightings = [*(seen for seen in pile.sightings if seen.photo != old), *sightings]
        tapped_too = self._meet_tapped(whole.part([seen.index for seen in sightings if not seen.confirmed]))
        self._draft.photos[new] = replace(whole, warnings=(*whole.warnings, *tapped_too))
        saw = self._draft.calls_saw
        if saw and self._number in saw.piles and old in saw.piles[self._number].photos:
            saw.piles[self._number] = pile_seen(self._draft, self._number)

    def take_back(self, photo: str) -> None:
        """Leave the pile as if this photo had never arrived."""
        if self._undo and self._undo.photo == photo:
            self._seat.pile = self._undo.pile
        else:
            self._drop([photo])

    def _score_by_piles(self) -> None:
        """Whoever gives cards means them to count, whatever way or ending was tapped before."""
        draft = self._draft
        draft.way, draft.ending = "table" if draft.table and draft.table.owners else "piles", "stop"

    def _refuse_anothers_pile(self, part: Detection) -> None:
        from scorer.vision.retakes import same_pile

        for other in self._draft.playing:
            theirs = photos_of(self._draft, self._draft.seats[other].pile)
            if other != self._number and any(same_pile(each, part) for each in theirs):
                values = {"other": self._names[other], "player": self._names[self._number]}
                raise Refusal(Problem("same-photo", SAME_PHOTO, values))

    def _meet_tapped(self, part: Detection) -> list[Problem]:
        """A tapped card that a new photo shows counts once. A plain pi may be its twin, so that is asked."""
        tapped, warnings = self._seat.pile.tapped, []
        for code, card in {card.card: card for card in part.cards}.items():
            if code in tapped and COPIES[code] == 1 and card.sure:
                tapped.remove(code)
            elif code in tapped:
                place = {"corners": card.corners}
                warnings.append(Problem("also-tapped", _ALSO_TAPPED, {"card": code}, place))
        return warnings

    def _decide(self, photo: str, is_retake: bool) -> None:
        pile = self._seat.pile
        if photo not in pile.maybe_retakes:
            raise Refusal(_PILE_CHANGED)
        if is_retake:
            self._keep_for_undo()
            self._drop(pile.photos[: pile.photos.index(photo)])
        pile.maybe_retakes = [each for each in pile.maybe_retakes if each != photo]

    def _holding(self) -> Holding:
        return holdings_of(self._draft, self._names)[self._number]

    def _held(self, key: str) -> Held:
        held = self._holding().find(key)
        if held is None:
            raise Refusal(_PILE_CHANGED)
        return held

    def _add(self, code: str) -> None:
        if self._seat.pile.counts:
            self._replace(Pile())
        pile = self._seat.pile
        pile.empty = False
        if pile.tapped.count(code) < COPIES[code]:
            pile.tapped.append(code)

    def _confirm(self, held: Held, code: str) -> None:
        if code != held.code and not self._holding().has_room_for(code):
            raise Refusal(Problem("already-held", _ALREADY_HELD, {"card": code}))
        for sighting in held.sightings:
            sighting.confirmed = code
        if not held.sightings:
            self._remove(held)
            self._add(code)

    def _approve(self, seen: str) -> None:
        cards = self._holding().cards
        if seen != fingerprint(sorted(held.code for held in cards)):
            raise Refusal(_PILE_CHANGED)
        for held in cards:
            for sighting in held.sightings if held.unsure else ():
                sighting.confirmed = held.code

    def _remove(self, held: Held) -> None:
        pile = self._seat.pile
        pile.sightings = [seen for seen in pile.sightings if seen not in held.sightings]
        if not held.sightings:
            pile.tapped.remove(held.code)

    def _drop(self, photos: Sequence[str]) -> None:
        pile = self._seat.pile
        pile.sightings = [seen for seen in pile.sightings if seen.photo not in photos]
        pile.photos = [photo for photo in pile.photos if photo not in photos]
        pile.maybe_retakes = [photo for photo in pile.maybe_retakes if photo in pile.photos[1:]]
        for sighting in pile.sightings:
            sighting.seen_twice = None  # its other sighting may have gone with the photo

    def _keep_for_undo(self) -> None:
        self._seat.undo = Undo(pile=self._seat.pile.model_copy(deep=True))

    def _replace(self, pile: Pile) -> None:
        if self._seat.pile.given:
            self._keep_for_undo()
        self._seat.pile = pile


def _covering_its_sets(counted: Counts) -> Counts:
    """Raise each count to what its ticked sets take, so that hongdan alone is three tti."""
    ticked = [code for name in counted.sets for code in SETS[name]] + [RAIN_GWANG] * bool(counted.rain)
    kinds = [kind_of(code) for code in ticked]
    return counted.model_copy(update={kind: max(getattr(counted, kind), kinds.count(kind)) for kind in kinds})
