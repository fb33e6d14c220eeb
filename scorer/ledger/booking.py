"""Reads an entry, checks it against the table as it stood, and prices it."""

from collections.abc import Iterable, Mapping
from typing import Any

from scorer.inputs.fields import keyword, name_key, validate
from scorer.ledger import rounds
from scorer.ledger.entries import (
    KINDS,
    BuyIn,
    Dokbak,
    End,
    Entry,
    FreeTransfer,
    GwangSale,
    Join,
    Leave,
    Opening,
    PlayedRound,
    named_in,
)
from scorer.ledger.evening import Evening
from scorer.ledger.records import Booking, Pricing
from scorer.ledger.settling import Transfer
from scorer.ledger.side_payments import price_opening, price_sale
from scorer.ledger.terms import read_new_terms
from scorer.problems import N_, Problem, Refusal
from scorer.rules import parse_round
from scorer.rules.engine import all_problems
from scorer.rules.parsing import examine_round

_UNKNOWN_KIND = N_("An entry is an object whose kind is one of: {kinds}.")
_OTHER_KIND = N_("A correction cannot turn an entry into another kind. Undo it, and add the other.")
_ONLY_CHIPS = N_("This game is for points, so nobody buys chips or makes side payments.")
_STRANGER = N_("{name} is not at the table. These are: {players}.")
_TWICE = N_("{name} is named twice.")
_SEATED = N_("{name} is already at the table.")
_NO_DOKBAK = N_("Dokbak is paid by one of the two losers of a round of three, under rules that allow it.")
_OVER = N_("The game is over. To play on, undo the ending or change when the game ends.")


class Clerk:
    """Books one entry. `table` is the evening just before it, and `old` the booking that it corrects."""

    def __init__(self, table: Evening, buy_in: int, old: Booking | None = None) -> None:
        self.table = table
        self.buy_in = buy_in
        self.old = old
        terms = table.terms
        now = Pricing(rules=terms.rules, chips_per_point=terms.chips_per_point)
        self.pricing = old.pricing if old and old.pricing else now
        self.seated = list(dict.fromkeys([*table.seated, *(named_in(old.entry) if old else ())]))
        self.people = list(dict.fromkeys([*table.totals, *self.seated]))

    def book(self, data: Any) -> dict[str, Any]:
        """The fields of a Booking that follow from the entry. A round is scored afterwards."""
        entry = self._read(data)
        if self.table.mode == "points" and _needs_chips(entry):
            raise Refusal(Problem("chips-only", _ONLY_CHIPS))
        if not self.old and self.table.over and _needs_play(entry, self.table.over):
            raise Refusal(Problem("game-over", _OVER))
        entry = self._completed(entry)
        fields: dict[str, Any] = {"entry": entry, "pricing": None, "scoring": None, "owed": ()}
        if isinstance(entry, PlayedRound | Opening | GwangSale):
            fields["pricing"] = self.pricing
        if isinstance(entry, Opening | GwangSale | FreeTransfer):
            fields["owed"] = owed_for(entry, self.pricing)
        return fields

    def _read(self, data: Any) -> Any:
        kind = data.get("kind") if isinstance(data, Mapping) else None
        if not isinstance(kind, str) or (kind := keyword(kind[:40])) not in KINDS:
            raise Refusal(Problem("unknown-kind", _UNKNOWN_KIND, {"kinds": ", ".join(KINDS)}))
        if self.old and kind != self.old.entry.kind:
            raise Refusal(Problem("other-kind", _OTHER_KIND))
        data = {**data, "kind": kind}
        if kind == "terms":
            return read_new_terms(data, self.table.terms, self.table.mode, any(self.table.bought.values()))
        if kind == "round":
            return validate(PlayedRound, {**data, "round": self._read_round(data.get("round"))})
        return validate(KINDS[kind], data)

    def _read_round(self, data: Any) -> dict[str, Any]:
        examined = examine_round(rounds.in_game(data, self.pricing, self.table.mode, self.table.nagari))
        unnamed = any(problem.details.get("field", "").endswith(".name") for problem in examined.problems)
        names = [player.name for player in examined.round.players] if examined.round and not unnamed else []
        strangers = _strangers(names, self.seated)
        if examined.round is None or examined.problems or strangers:
            raise Refusal(*all_problems(examined), *strangers)
        round = examined.round.to_json()
        if (spelt := _spelt(names, self.seated)) != tuple(names):
            round["players"] = [{**each, "name": n} for each, n in zip(round["players"], spelt, strict=True)]
            round = parse_round(round).to_json()  # which spells the winner to match
        return rounds.without_supplied(round)

    def _completed(self, entry: Entry) -> Entry:
        """With names spelt as the game spells them, and defaults filled in, so that it stands alone."""
        update: dict[str, Any] = {}
        match entry:
            case Opening() | GwangSale():
                update = self._around_a_deal(entry)
            case FreeTransfer():
                update["player"], update["to"] = _spelt([entry.player, entry.to], self.people)
            case BuyIn() | Leave():
                [update["player"]] = _spelt([entry.player], self.seated)
            case Dokbak():
                update = self._dokbak(entry)
            case Join():
                update = self._joining(entry)
        return entry.model_copy(update=update)

    def _around_a_deal(self, entry: Opening | GwangSale) -> dict[str, Any]:
        [player] = _spelt([entry.player], self.seated)
        sells = isinstance(entry, GwangSale)
        everyone = [name for name in self.table.seated if name != player or not sells]
        update: dict[str, Any] = {"player": player, "players": _spelt(entry.players or everyone, self.seated)}
        if isinstance(entry, GwangSale):
            update["dealer"] = _spelt([entry.dealer], self.seated)[0] if entry.dealer else self.table.dealer
        return update

    def _dokbak(self, entry: Dokbak) -> dict[str, Any]:
        [player] = _spelt([entry.player], self.people)
        played = {row.booking.number: row.booking for row in self.table.played_rounds()}
        number = entry.entry or max(played, default=0)
        if number not in played or player not in rounds.may_pay_dokbak(played[number]):
            raise Refusal(Problem("bad-dokbak", _NO_DOKBAK))
        return {"player": player, "entry": number}

    def _joining(self, entry: Join) -> dict[str, Any]:
        known = {name_key(name): name for name in self.table.totals}.get(name_key(entry.player))
        if known in self.table.seated:
            raise Refusal(Problem("duplicate-player", _SEATED, {"name": known}))
        usual = 0 if known else self.buy_in
        return {"player": known or entry.player, "chips": usual if entry.chips is None else entry.chips}


def owed_for(entry: Opening | GwangSale | FreeTransfer, pricing: Pricing | None) -> tuple[Transfer, ...]:
    if isinstance(entry, FreeTransfer):
        return (Transfer(entry.player, entry.to, entry.chips),)
    assert pricing
    return price_opening(entry, pricing) if isinstance(entry, Opening) else price_sale(entry, pricing)


def _needs_chips(entry: Entry) -> bool:
    return isinstance(entry, Opening | GwangSale | Dokbak | BuyIn) or (
        isinstance(entry, Join) and bool(entry.chips)
    )


def _needs_play(entry: Entry, over: str) -> bool:
    return isinstance(entry, PlayedRound | Opening | GwangSale) or (
        isinstance(entry, End) and over == "table"
    )


def _strangers(names: Iterable[str], among: list[str]) -> list[Problem]:
    keys, players = {name_key(name) for name in among}, ", ".join(among)
    unknown = [name for name in names if name_key(name) not in keys][: len(among) + 1]
    return [Problem("unknown-player", _STRANGER, {"name": name, "players": players}) for name in unknown]


def _spelt(names: Iterable[str], among: list[str]) -> tuple[str, ...]:
    """The names as `among` spells them. Each must be there, and be given once."""
    names = list(names)
    if strangers := _strangers(names, among):
        raise Refusal(*strangers)
    spelling = {name_key(name): name for name in among}
    spelt = tuple(spelling[name_key(name)] for name in names)
    for name in set(spelt):
        if spelt.count(name) > 1:
            raise Refusal(Problem("duplicate-player", _TWICE, {"name": name}))
    return spelt
