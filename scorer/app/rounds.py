"""Begins a round, opens it, and changes it. Every change to a draft passes through `change`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from scorer.app import pictures, table_photo
from scorer.app.clients import Client
from scorer.app.draft import Draft, fingerprint, new_id
from scorer.app.game_memory import named_cards
from scorer.app.game_rounds import follow_game, has_late_correction, open_late_correction
from scorer.app.holdings import Holding, holdings_of
from scorer.app.pile_edits import PileEditor
from scorer.app.review import Review, review
from scorer.app.services import Services
from scorer.app.steps import Step, step_due, step_missing
from scorer.problems import N_, Translate
from scorer.rules import HouseRules, nagari_after, parse_rules
from scorer.vision.detections import Detection

if TYPE_CHECKING:
    import numpy as np


class OpenDraft:
    """This is a draft as one person sees it now, with its game's people and terms brought up to date."""

    def __init__(self, services: Services, draft_id: str, draft: Draft, translate: Translate = N_) -> None:
        self.id, self.draft, self._translate = draft_id, draft, translate
        self.number = follow_game(services.ledger, draft)  # which round of its game it is

    @cached_property
    def names(self) -> list[str]:
        return self.draft.names(self._translate)

    @cached_property
    def rules(self) -> HouseRules:
        return parse_rules(self.draft.rules)

    @cached_property
    def holdings(self) -> dict[int, Holding]:
        return holdings_of(self.draft, self.names)

    @cached_property
    def review(self) -> Review:
        return review(self.draft, self._translate)

    @property
    def step(self) -> Step:
        return step_due(self.draft, self.review)

    @property
    def finished(self) -> bool:
        """A draft is finished when it has a payout, and nothing is left that must be asked."""
        return step_missing(self.draft, self.review) is None

    @property
    def terms(self) -> str:
        """This changes with whatever decides the payout besides the cards, the points and the calls."""
        draft = self.draft
        return fingerprint(
            draft.rules, draft.wager, draft.nagari, draft.multiplier, draft.playing, draft.answers
        )

    @property
    def pulse(self) -> str:
        """This changes whenever an open page should be fetched again."""
        return "saved" if self.draft.saved else fingerprint(self.draft.revision, self.terms, self.names)

    def pile(self, seat: int) -> PileEditor:
        return PileEditor(self.draft, seat, self.names)


Edit = Callable[[OpenDraft], None]


def open_draft(services: Services, draft_id: str, translate: Translate = N_) -> OpenDraft:
    return OpenDraft(services, draft_id, services.drafts.load(draft_id), translate)


def change(
    services: Services, draft_id: str, edit: Edit, client: Client, key: str | None, translate: Translate = N_
) -> OpenDraft:
    """Apply an edit, once for each key, and return the draft as it then is.

    An edit that comes too late for a saved round is not lost. It goes to this client's own correction of
    that round, which is then returned in its place.
    """
    with services.drafts.editing(draft_id) as draft:
        edited, photos = draft.model_copy(deep=True) if draft.saved else draft, list(draft.photos)
        late = draft.saved is not None and has_late_correction(services, draft_id, draft, client)
        if not late and not edited.is_repeat(key):
            named = named_cards(edited)
            edit(OpenDraft(services, draft_id, edited, translate))
            services.memories.learn_cards(edited, named)
            late = draft.saved is not None and _facts(edited) != _facts(draft)
        if not late:
            draft.keys = edited.keys
    if late:
        correction = open_late_correction(services, draft_id, draft, client)
        return change(services, correction, edit, client, key, translate)
    opened = OpenDraft(services, draft_id, draft, translate)
    services.kept_photos.follow_draft(opened, photos)
    return opened


def keep_photos(services: Services, opened: OpenDraft) -> None:
    """Keep the checked photos of a round that was shown or saved, if the host has asked for that."""
    draft, kept = opened.draft, services.kept_photos
    if services.settings.keep_corrections and draft.photos and opened.finished:
        kept.keep(opened, services.pictures, services.decks.find(draft.deck))
    if draft.saved:
        kept.follow_draft(opened, draft.photos)
        kept.follow_game(services.ledger.game(draft.saved.game))


def _facts(draft: Draft) -> object:
    return draft.model_dump(exclude={"keys": True, "seats": {"__all__": {"undo"}}})


def begin_after(services: Services, before: OpenDraft, client: Client) -> str:
    """Return the id of the next round at this table, which takes over its nagari.

    Every phone that asks gets the same round, until that one is finished too.
    """
    draft, draft_id = before.draft.at_same_table(), _id_after(before.id)
    last = _last_finished(services, before)
    if not before.draft.sample:
        draft.nagari = nagari_after(last.draft.nagari, last.draft.ending if last.finished else "void")
    if last is not before or not before.finished:
        return services.drafts.create(draft, client)
    # The round before may have been changed since the next was begun.
    if (following := services.drafts.find(draft_id)) and following.revision:
        with services.drafts.editing(draft_id) as following:
            following.nagari = draft.nagari
    elif following and following.model_copy(update={"owner": None}) != draft:
        services.drafts.remove(draft_id)
    return services.drafts.create(draft, client, draft_id)


def _id_after(draft_id: str) -> str:
    return fingerprint("after", draft_id)


def _last_finished(services: Services, opened: OpenDraft) -> OpenDraft:
    """Follow the rounds that were finished after this one. A nagari that they paid is not carried again."""
    while opened.finished and (draft := services.drafts.find(following_id := _id_after(opened.id))):
        following = OpenDraft(services, following_id, draft)
        if not following.finished:
            break
        opened = following
    return opened


def add_picture(
    services: Services,
    opened: OpenDraft,
    takers: Mapping[int, Sequence[int] | None],
    detection: Detection,
    pixels: "np.ndarray",
    key: str | None = None,
    replace: bool = False,
    as_taken: bool = True,
) -> None:
    """Give each of these seats its cards of a read picture, or all of them for None. Call it in an edit."""
    photo = _photo_id(opened, key or new_id())
    opened.draft.photos[photo] = services.memories.recall_cards(opened.draft, detection)
    for seat, indices in takers.items():
        opened.pile(seat).add_photo(photo, indices, replace)
    _keep_picture(services, opened, photo, pixels, as_taken)


def add_table_photo(
    services: Services,
    opened: OpenDraft,
    detection: Detection,
    pixels: "np.ndarray",
    client: Client,
    key: str | None = None,
) -> None:
    """Take a photo that was read as a whole table, in the place of any earlier one. Call it in an edit."""
    photo = _photo_id(opened, key or new_id())
    opened.draft.photos[photo] = services.memories.recall_cards(opened.draft, detection)
    table_photo.lay(opened.draft, photo, camera=fingerprint(client.browser)[:8])
    _keep_picture(services, opened, photo, pixels, as_taken=True)


def _keep_picture(
    services: Services, opened: OpenDraft, photo: str, pixels: "np.ndarray", as_taken: bool
) -> None:
    vision = services.photos.vision
    cut = pictures.close_ups(vision, opened.draft.photos[photo], pixels)
    opened.draft.close_ups |= {f"{photo}.{index}": jpeg for index, jpeg in cut.items()}
    services.pictures.put(photo, pictures.PhotoCopy(pictures.small_copy(vision, pixels), as_taken))


def cancel_picture(opened: OpenDraft, key: str) -> None:
    """Take back the picture that was sent with this key. If it is still being read, it will count nothing."""
    draft, photo = opened.draft, _photo_id(opened, key)
    if not draft.is_repeat(key):
        return
    table_photo.take_back(draft, photo)
    for number, seat in enumerate(draft.seats):
        if seat.playing and photo in seat.pile.photos:
            opened.pile(number).take_back(photo)
        elif seat.undo and photo in seat.undo.pile.photos:
            seat.undo = None
    if draft.way != "points" and not (draft.table or any(seat.pile.given for seat in draft.seats)):
        draft.way = None if draft.points is None else "points"


def settle_month(opened: OpenDraft, check: str, finding: str) -> None:
    """Apply one of an odd month's findings, by their keys. If the month is even by now, nothing changes."""
    draft = opened.draft
    offered = (each for asked in opened.review.warnings if asked.key == check for each in asked.findings)
    found = next((each for each in offered if each.key == finding), None)
    if found and found.index is None:
        opened.pile(found.seat).press("add", found.code)
    elif found and found.index is not None:
        owners = table_photo.table_of(draft).owners
        table_photo.move(draft, [found.index], None if found.on_field else owners.index(found.seat))


def count_jokers_as_two(services: Services, opened: OpenDraft) -> None:
    """Set the house rule, for the round's game if it has one."""
    draft = opened.draft
    if opened.rules.jokers_worth_two or draft.saved:
        return
    if draft.game:
        services.ledger.add(draft.game.game, {"kind": "terms", "rules": {"jokers_worth_two": True}})
    else:
        draft.rules = opened.rules.model_copy(update={"jokers_worth_two": True}).to_json()


def _photo_id(opened: OpenDraft, key: str) -> str:
    """A photo has the same id in a round and in its late correction."""
    return fingerprint(opened.draft.game.game if opened.draft.game else opened.id, key)
