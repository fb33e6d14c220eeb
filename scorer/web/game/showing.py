"""The filters and functions that the game's templates use."""

import secrets
from datetime import datetime
from functools import partial

from flask import Flask

from scorer import limits
from scorer.ledger import Game, wording
from scorer.ledger.entries import MOST_CHIPS, MOST_SEATED
from scorer.ledger.rounds import may_pay_dokbak
from scorer.ledger.side_payments import side_payments_played
from scorer.ledger.store import pulse_of
from scorer.ledger.tables import Listing
from scorer.problems import Refusal
from scorer.web.game import game_url, ledger
from scorer.web.game.opened import opened_ids
from scorer.web.language import gettext, page_language

_WORDED = (
    wording.entry_text,
    wording.row_title,
    wording.row_notes,
    wording.result_text,
    wording.ending_text,
    wording.unsure_rounds_text,
)


def install(app: Flask) -> None:
    app.jinja_env.filters.update({each.__name__: partial(each, _=gettext) for each in _WORDED})
    app.jinja_env.filters.update(
        signed=wording.signed,
        amounts_text=wording.amounts_text,
        kind_name=lambda kind: gettext(wording.KIND_NAMES[kind]),
        bak_name=lambda bak: gettext(wording.BAK_NAMES.get(bak, bak)),
        action_name=lambda action: gettext(wording.ACTIONS[action]),
        game_money=lambda chips, game: wording.money_of(chips, game.evening.terms, page_language()),
        local_time=local_time,
        pulse=pulse_of,
    )
    app.jinja_env.globals.update(
        game_url=game_url,
        recent_games=recent_games,
        entry_kinds=entry_kinds,
        side_payments_played=side_payments_played,
        new_key=partial(secrets.token_hex, 16),
        game_limits={"name": limits.NAME_LENGTH, "note": limits.NOTE_LENGTH, "chips": MOST_CHIPS},
    )


def local_time(time: datetime, pattern: str = "%H:%M") -> str:
    """By the host's clock, which is the table's."""
    return time.astimezone().strftime(pattern)


def opened_games() -> list[Listing]:
    ids = opened_ids()
    return ledger().listings(ids) if ids else []


def recent_games() -> list[Listing]:
    """For the start page, which must open even when the games file does not."""
    try:
        return opened_games()[:2]
    except Refusal:
        return []


def entry_kinds(game: Game) -> list[str]:
    """The kinds of entry, other than a round, that make sense now."""
    evening, for_chips = game.evening, game.setup.mode == "chips"
    seated, played = len(evening.seated), evening.played_rounds()
    sides = side_payments_played(evening.terms.rules) if for_chips else []
    playing = seated > 1 and not evening.over
    possible = {
        "opening-ppeok": playing and "opening-ppeok" in sides,
        "opening-ttadak": playing and "opening-ttadak" in sides,
        "gwang-sale": playing and seated > 3 and "gwang-sale" in sides,
        "dokbak": for_chips and played and may_pay_dokbak(played[-1].booking),
        "buy-in": for_chips and seated,
        "transfer": True,
        "join": seated < MOST_SEATED,
        "leave": seated,
    }
    return [kind for kind, is_possible in possible.items() if is_possible]
