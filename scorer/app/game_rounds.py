"""Joins drafts to games. A game sets the table, and takes the finished round or a correction of one."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime

from scorer.app.clients import Client
from scorer.app.draft import Draft, GameLink, Seat, draft_of, fingerprint
from scorer.app.review import review
from scorer.app.services import Services
from scorer.app.steps import step_missing
from scorer.ledger import Game, Ledger
from scorer.ledger.entries import PlayedRound
from scorer.ledger.evening import Row
from scorer.ledger.rounds import round_entry
from scorer.problems import N_, Problem, Refusal
from scorer.rules import Round

_ALREADY_SAVED = Problem(
    "already-saved", N_("This round was saved before your change arrived. Correct it from the game's page.")
)
_CHANGED = Problem(
    "round-changed", N_("The round has changed since you looked. Check the result, and save again.")
)
_NOT_A_ROUND = Problem("unknown-entry", N_("That entry is not a round."))


def open_next_round(services: Services, game: Game, client: Client) -> str:
    """Return the id of the one draft that every phone shares for the game's next round."""
    # Undone rounds count too, so that a slot is never used twice.
    slot = f"new:{sum(isinstance(booking.entry, PlayedRound) for booking in game.bookings)}"
    # A game that was restored from a backup comes again to slots whose drafts were saved long ago. But if
    # the game has just moved on, another phone made that save, and this one must not make it again.
    while (used := services.drafts.find(_id_of(game, slot))) and used.saved:
        if services.ledger.game(game.id).version != game.version:
            break
        slot += ":again"
    draft = Draft(seats=[], game=GameLink(game=game.id), game_version=game.version)
    follow_game(services.ledger, draft)
    return services.drafts.create(draft, client, _id_of(game, slot))


def open_correction(services: Services, game: Game, entry: int, client: Client) -> str:
    """Each correction starts afresh from the saved round, so an abandoned one never comes back."""
    return services.drafts.create(_correction(game, entry), client)


def has_late_correction(services: Services, draft_id: str, draft: Draft, client: Client) -> bool:
    if draft.saved is None or draft.saved.entry is None:
        return False
    version = services.ledger.game(draft.saved.game).row(draft.saved.entry).booking.version
    return services.drafts.find(fingerprint(draft_id, client.browser, version)) is not None


def open_late_correction(services: Services, draft_id: str, draft: Draft, client: Client) -> str:
    """Return the id of the correction that gathers what this client sent after the draft was saved."""
    if draft.saved is None or draft.saved.entry is None:
        raise Refusal(_ALREADY_SAVED)
    game = services.ledger.game(draft.saved.game)
    people = services.ledger.current_names(game.id, draft.names(), draft.game_version)
    correction, version = (
        _correction(game, draft.saved.entry, people),
        game.row(draft.saved.entry).booking.version,
    )
    if version == draft.saved.version:  # nobody has corrected it, so its photos still hold
        kept = ("seats", "photos", "table", "close_ups", "accepted", "way", "game_version")
        correction = correction.model_copy(update={field: getattr(draft, field) for field in kept})
    correction.keys = draft.keys
    return services.drafts.create(correction, client, fingerprint(draft_id, client.browser, version))


def follow_game(ledger: Ledger, draft: Draft) -> int | None:
    """Bring a game's draft up to date with the game's people and terms, and return its round's number."""
    if draft.game is None or draft.saved:
        return None
    game = ledger.game(draft.game.game)
    clerk = game.clerk(draft.game.entry)
    draft.choose_rules(clerk.pricing.rules.to_json())
    draft.wager, draft.nagari, draft.deck = clerk.wager, clerk.table.nagari, game.deck
    names = ledger.current_names(game.id, draft.names(), draft.game_version)
    draft.game_version = game.version
    for seat, name in zip(draft.seats, names, strict=True):
        seat.name = name
    draft.seats += [Seat(name=name, playing=False) for name in clerk.seated if name not in names]
    if draft.game.entry is None:
        names = draft.names()
        draft.choose_players([names.index(name) for name in clerk.playing])
    return clerk.table.rounds + 1


def save(services: Services, draft_id: str, seen: str, client: Client) -> str:
    """Book the round once, provided that it is still the one whose review had the fingerprint `seen`.

    Return `draft_id`, or that of a late correction if another phone has saved the round differently.
    """
    with services.drafts.editing(draft_id) as draft:
        follow_game(services.ledger, draft)
        reviewed, link = review(draft), draft.game
        if draft.saved:
            alike = seen == reviewed.fingerprint and not has_late_correction(
                services, draft_id, draft, client
            )
            return draft_id if alike else open_late_correction(services, draft_id, draft, client)
        if seen != reviewed.fingerprint or step_missing(draft, reviewed) or not (reviewed.round and link):
            raise Refusal(_CHANGED)
        if link.entry and (renewed := _against_latest(services, draft, link.game, link.entry)):
            return services.drafts.create(renewed, client)
        entry = {**round_entry(reviewed.round.to_json()), "unsure": reviewed.unsure}
        if link.entry is None:
            saved = services.ledger.add(link.game, entry, draft_id)
        else:
            saved = services.ledger.correct(link.game, link.entry, entry, link.version, draft_id, whole=True)
        booking = saved.game.row(link.entry or saved.change.number).booking
        draft.saved = GameLink(game=link.game, entry=booking.number, version=booking.version)
    return draft_id


def _against_latest(services: Services, draft: Draft, game: str, entry: int) -> Draft | None:
    """Return a correction anew, if somebody else has corrected its round since it was begun."""
    booking = services.ledger.game(game).row(entry).booking
    latest = GameLink(game=game, entry=entry, version=booking.version)
    return None if booking.undone or latest == draft.game else draft.model_copy(update={"game": latest})


def if_saved(ledger: Ledger, link: GameLink, round: Round) -> tuple[Game, Row] | None:
    """Return the game and the round's row as saving would leave them, if the game would take the round."""
    game, entry, now = ledger.game(link.game), round_entry(round.to_json()), datetime.now(UTC)
    try:
        steps = (
            [game.add(entry, now)] if link.entry is None else game.correct_whole_round(link.entry, entry, now)
        )
    except Refusal:
        return None
    return steps[-1].game, steps[-1].game.row(link.entry or len(game.bookings) + 1)


def _id_of(game: Game, slot: str) -> str:
    return hashlib.sha256(json.dumps([game.id, slot]).encode()).hexdigest()[:32]


def _correction(game: Game, entry: int, people: Sequence[str] = ()) -> Draft:
    booking, clerk = game.row(entry).booking, game.clerk(entry)
    if not isinstance(booking.entry, PlayedRound):
        raise Refusal(_NOT_A_ROUND)
    round = booking.entry.round.in_game(clerk.pricing, game.setup.mode, clerk.table.nagari)
    # A dokbak that was entered apart is part of what the round paid.
    draft = draft_of(round.model_copy(update={"dokbak": round.dokbak or clerk.dokbak}), people)
    draft.game, draft.game_version = (
        GameLink(game=game.id, entry=entry, version=booking.version),
        game.version,
    )
    for seat in draft.seats:
        seat.pile.unchecked = booking.entry.unsure and bool(seat.pile.tapped or seat.pile.counts)
    return draft
