"""Builds the answers of the games API. scorer/web/api_schemas.py gives their shapes."""

from typing import Any

from scorer.ledger import Saved
from scorer.ledger.evening import Row
from scorer.ledger.records import Change, Result
from scorer.ledger.settling import Transfer
from scorer.ledger.summary import highlights
from scorer.ledger.wording import Wording
from scorer.problems import Translate

Json = dict[str, Any]


def game_json(wording: Wording) -> Json:
    game = wording.game
    evening, terms = game.evening, game.evening.terms
    entries = [_entry_json(wording, row) for row in evening.rows]

    def with_money(transfer: Transfer) -> Json:
        return {**_transfer_json(transfer), "money": f"{game.wager.worth(transfer.chips):f}"}

    return {
        "id": game.id,
        "version": game.version,
        "started": game.started.isoformat(),
        "imported": game.imported.isoformat() if game.imported else None,
        "players": evening.seated,
        "mode": game.setup.mode,
        "buy_in": evening.buy_in,
        "rules": terms.rules.to_json(),
        "chips_per_point": terms.chips_per_point,
        "chip_value": terms.chip_value,
        "currency": terms.currency,
        "ends": terms.ends,
        "ends_at": terms.ends_at,
        "deck": game.deck,
        "dealer": evening.dealer,
        "playing": evening.playing(),
        "dropped_last": list(evening.dropped_last),
        "nagari": evening.nagari,
        "carry": evening.carry,
        "over": evening.over,
        "winners": evening.winners(),
        "rematch": game.rematch,
        "totals": evening.totals,
        "bought": evening.bought,
        "chips": {name: evening.chips(name) for name in evening.totals} if evening.mode == "chips" else {},
        "transfers": [with_money(transfer) for transfer in game.transfers],
        "paid": [with_money(handover) for handover in evening.handovers],
        "highlights": {
            name: {
                "played": each.played,
                "wins": each.wins,
                "best": {"round": each.best.round_number, "amount": each.best_gain} if each.best else None,
                "baks": each.baks,
            }
            for name, each in highlights(evening).items()
        },
        "rounds": [entry for entry in entries if entry["kind"] == "round" and not entry["undone"]],
        "entries": entries,
    }


def full_entry_json(wording: Wording, number: int) -> Json:
    row = wording.game.row(number)
    booking = row.booking
    given = booking.entry.model_dump(mode="json", exclude_none=True)
    full: Json = {**_entry_json(wording, row), "version": wording.game.version, "input": given}
    if booking.pricing:
        full["rules"], full["chips_per_point"] = (
            booking.pricing.rules.to_json(),
            booking.pricing.chips_per_point,
        )
    if booking.scoring:
        full["payout"] = booking.scoring.itemised().to_json(wording.translate)
    return full


def change_json(wording: Wording, change: Change) -> Json:
    return {
        "version": change.version,
        "at": change.at.isoformat(),
        "action": change.action,
        "entry": change.number,
        "text": wording.entry(change.entry),
        "notes": wording.details(change.entry, wording.game.row(change.number).terms),
        "replaced": change.replaced.model_dump(mode="json", exclude_none=True) if change.replaced else None,
        "effects": [
            {"entry": each.number, "before": _result_json(each.before), "after": _result_json(each.after)}
            for each in change.effects
        ],
        "totals_before": change.totals_before,
        "totals_after": change.totals_after,
    }


def saved_json(saved: Saved, translate: Translate) -> Json:
    wording = Wording(saved.game, translate)
    return {
        "entry": full_entry_json(wording, saved.change.number),
        "change": change_json(wording, saved.change),
        "repeated": saved.repeated,
        "warnings": [warning.to_json(translate) for warning in saved.warnings],
        "version": saved.game.version,
        "totals": saved.game.evening.totals,
    }


def _entry_json(wording: Wording, row: Row) -> Json:
    booking, change = row.booking, row.change()
    brief: Json = {
        "entry": booking.number,
        "kind": booking.entry.kind,
        "at": booking.at.isoformat(),
        "undone": booking.undone,
        "text": wording.entry(booking.entry),
        "notes": wording.notes(row),
        "payments": [_transfer_json(transfer) for transfer in row.paid],
        "totals": change,
    }
    if not (row.round and (scoring := booking.scoring)):
        return brief
    return {
        **brief,
        "totals": {name: change.get(name, 0) for name in scoring.totals},
        "number": row.round_number,
        "ending": row.round.ending,
        "winner": row.winner,
        "unsure": row.unsure,
        "hand_points": scoring.hand_points,
        "score": scoring.score,
        "nagari": scoring.nagari,
        "carry": row.carry,
        "multiplier": row.round.multiplier or 1,
        "typed": row.round.typed_points is not None,
    }


def _transfer_json(transfer: Transfer) -> Json:
    return {"from": transfer.payer, "to": transfer.payee, "chips": transfer.chips}


def _result_json(result: Result | None) -> Json | None:
    if result is None:
        return None
    return {"payments": [*map(_transfer_json, result.paid)], "logged": result.logged, "carry": result.carry}
