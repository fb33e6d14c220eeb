"""A game as the HTTP API shows it."""

from typing import Any

from scorer.ledger.evening import Row
from scorer.ledger.game import Game
from scorer.ledger.highlights import highlights
from scorer.ledger.records import Change, Result
from scorer.ledger.wording import entry_text
from scorer.problems import Translate
from scorer.rules.money import worth

Json = dict[str, Any]


def game_json(game: Game, translate: Translate) -> Json:
    evening, terms = game.evening, game.evening.terms
    entries = [row_json(row, translate) for row in evening.rows]
    return {
        "id": game.id,
        "version": game.version,
        "started": game.started.isoformat(),
        "players": evening.seated,
        "mode": game.setup.mode,
        "buy_in": game.setup.buy_in,
        **terms.model_dump(),
        "deck": game.deck,
        "dealer": evening.dealer,
        "nagari": evening.nagari,
        "carry": evening.carry,
        "over": evening.over,
        "rematch": game.rematch,
        "totals": evening.totals,
        "bought": evening.bought,
        "chips": {name: evening.chips(name) for name in evening.totals} if evening.mode == "chips" else {},
        "transfers": [
            {**transfer.to_json(), "money": f"{worth(transfer.chips, terms.chip_value):f}"}
            for transfer in game.transfers
        ],
        "highlights": {
            name: {
                "played": each.played,
                "wins": each.wins,
                "best": each.best and {"round": each.best.round_number, "amount": each.best_gain},
                "baks": each.baks,
            }
            for name, each in highlights(evening).items()
        },
        "rounds": [entry for entry in entries if entry["kind"] == "round" and not entry["undone"]],
        "entries": entries,
    }


def row_json(row: Row, translate: Translate) -> Json:
    """An entry in brief. `payments` and `totals` are what really moved."""
    booking, change = row.booking, row.change()
    brief: Json = {
        "entry": booking.number,
        "kind": booking.entry.kind,
        "at": booking.at.isoformat(),
        "undone": booking.undone,
        "text": entry_text(booking.entry, translate),
        "payments": [transfer.to_json() for transfer in row.paid],
        "totals": change,
    }
    if (scoring := booking.scoring) and booking.entry.kind == "round":
        brief |= {
            "number": row.round_number,
            "ending": booking.entry.round["ending"],
            "winner": row.winner,
            "unsure": row.unsure,
            "hand_points": scoring.hand_points,
            "score": scoring.score,
            "nagari": scoring.nagari,
            "carry": row.carry,
            "totals": {name: change.get(name, 0) for name in scoring.totals},
        }
    return brief


def entry_json(game: Game, number: int, translate: Translate) -> Json:
    """An entry in full: its input, the terms that it keeps, and a round's itemised payout."""
    row = game.row(number)
    booking = row.booking
    full = {**row_json(row, translate), "version": game.version}
    full["input"] = booking.entry.model_dump(mode="json", exclude_none=True)
    if booking.pricing:
        full |= booking.pricing.model_dump()
    if booking.scoring:
        full["payout"] = booking.scoring.itemised().to_json(translate)
    return full


def change_json(change: Change, translate: Translate) -> Json:
    return {
        "version": change.version,
        "at": change.at.isoformat(),
        "action": change.action,
        "entry": change.number,
        "text": entry_text(change.entry, translate),
        "replaced": change.replaced and change.replaced.model_dump(mode="json", exclude_none=True),
        "effects": [
            {"entry": effect.number, "before": _result(effect.before), "after": _result(effect.after)}
            for effect in change.effects
        ],
        "totals_before": change.totals_before,
        "totals_after": change.totals_after,
    }


def _result(result: Result | None) -> Json | None:
    if result is None:
        return None
    return {
        "payments": [each.to_json() for each in result.paid],
        "logged": result.logged,
        "carry": result.carry,
    }
