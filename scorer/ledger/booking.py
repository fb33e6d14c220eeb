"""Reads an entry, checks it against the table as it stood, and prices it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scorer.inputs.fields import keyword, name_key, validate
from scorer.ledger import rounds
from scorer.ledger.entries import (
    KINDS,
    BuyIn,
    DealEntry,
    Dokbak,
    End,
    Entry,
    FreeTransfer,
    GameRound,
    GwangSale,
    Handover,
    Join,
    Leave,
    Lineup,
    Opening,
    PlayedRound,
    Pricing,
    Rename,
    Seats,
    StartingChips,
    named_in,
    playing_in,
)
from scorer.ledger.evening import MOST_PLAYING, Evening
from scorer.ledger.records import Booking
from scorer.ledger.side_payments import owed_for
from scorer.ledger.terms import NO_CHANGE, invisible_names, read_new_terms, term_problems
from scorer.problems import N_, Problem, Refusal
from scorer.rules import parse_round
from scorer.rules.engine import all_problems
from scorer.rules.money import Wager
from scorer.rules.parsing import examine_round

_UNKNOWN_KIND = N_("An entry is an object whose kind is one of: {kinds}.")
_OTHER_KIND = N_("A correction cannot turn an entry into another kind. Undo it, and add the other.")
_ONLY_CHIPS = N_("This game is for points, so nobody buys chips or makes side payments.")
_STRANGER = N_("{name} is not at the table. These are: {players}.")
_TWICE = N_("{name} is named twice.")
_SEATED = N_("{name} is already at the table.")
_NO_DOKBAK = N_("Dokbak is paid by one of the two losers of a round of three, under rules that allow it.")
_OVER = N_("The game is over. To play on, undo the ending or change when the game ends.")
_LINEUP_SIZE = N_("Two or three people play a round.")
_DROPPED_TWICE = N_("{name} dropped out of the last round, and under these house rules may not again.")
_SEAT_EVERYONE = N_("Give everyone at the table one seat: {players}.")


class Clerk:
    """A clerk books one entry. `table` is the evening just before it, and `old` the booking to correct."""

    def __init__(self, table: Evening, wager: Wager, old: Booking | None = None) -> None:
        self.table = table
        self.old = old
        self.dokbak = old.scoring.dokbak if old and old.scoring else None  # by an entry of its own, too
        terms = table.terms
        now = Pricing(rules=terms.rules, chips_per_point=terms.chips_per_point)
        self.pricing = old.pricing if old and old.pricing else now
        self.seated = list(dict.fromkeys([*table.seated, *(named_in(old.entry) if old else ())]))
        self.people = list(dict.fromkeys([*table.totals, *self.seated]))
        self.playing = list(playing_in(old.entry)) if old else table.playing()
        self.wager = wager.model_copy(update={"chips_per_point": self.pricing.chips_per_point})

    def book(self, data: Any) -> dict[str, Any]:
        """Return the fields of a Booking that follow from the entry. A round is scored afterwards."""
        entry = self._read(data)
        if self.table.mode == "points" and _needs_chips(entry):
            raise Refusal(Problem("chips-only", _ONLY_CHIPS))
        if not self.old and self.table.over and _needs_play(entry, self.table.over):
            raise Refusal(Problem("game-over", _OVER))
        entry = entry.model_copy(update=self._completion(entry))
        fields: dict[str, Any] = {"entry": entry, "pricing": None, "scoring": None, "owed": ()}
        if isinstance(entry, PlayedRound | Opening | GwangSale):
            fields["pricing"] = self.pricing
        if isinstance(entry, Opening | GwangSale | FreeTransfer):
            fields["owed"] = owed_for(entry, self.pricing)
        return fields

    def _read(self, data: Any) -> Any:
        kind = kind_of(data)
        if kind not in KINDS:
            raise Refusal(Problem("unknown-kind", _UNKNOWN_KIND, {"kinds": ", ".join(KINDS)}))
        if self.old and kind != self.old.entry.kind:
            raise Refusal(Problem("other-kind", _OTHER_KIND))
        data = {**data, "kind": kind}
        if kind == "terms":
            return read_new_terms(data, self.table.terms, self.table.mode, self.table.has_chips)
        if kind == "round":
            data["round"] = self._read_round(data.get("round"))
        return validate(KINDS[kind], data)

    def _read_round(self, data: Any) -> GameRound:
        examined = examine_round(rounds.with_supplied(data, self.pricing, self.table.mode, self.table.nagari))
        unnamed = any(problem.details.get("field", "").endswith(".name") for problem in examined.problems)
        names = [player.name for player in examined.round.players] if examined.round and not unnamed else []
        strangers = _strangers(names, self.seated)
        if examined.round is None or examined.problems or strangers:
            raise Refusal(*all_problems(examined), *strangers)
        round = examined.round
        if (spelt := _spelt(names, self.seated)) != tuple(names):
            typed = round.to_json()
            typed["players"] = [{**each, "name": n} for each, n in zip(typed["players"], spelt, strict=True)]
            round = parse_round(typed)  # which spells the winner to match
        return GameRound.of(round)

    def _completion(self, entry: Entry) -> dict[str, Any]:
        """Return the names as the game spells them, and the defaults, so that the entry stands alone."""
        match entry:
            case Lineup():
                return self._lineup(entry)
            case Opening() | GwangSale():
                return self._side_payment(entry)
            case FreeTransfer() | Handover():
                return dict(zip(("player", "to"), _spelt([entry.player, entry.to], self.people), strict=True))
            case BuyIn() | Leave():
                return {"player": _spelt([entry.player], self.seated)[0]}
            case Rename():
                _refuse(invisible_names([entry.to], "to"))
                return {"player": _spelt([entry.player], self.people)[0]}
            case Dokbak():
                return self._dokbak(entry)
            case Join():
                return self._joining(entry)
            case Seats():
                return self._seats(entry)
            case StartingChips():
                self._check_starting_chips(entry)
        return {}

    def _lineup(self, entry: Lineup) -> dict[str, Any]:
        names, count = _spelt([*entry.players, *entry.dropped], self.seated), len(entry.players)
        if not 2 <= count <= MOST_PLAYING:
            raise Refusal(Problem("bad-players", _LINEUP_SIZE))
        again = [name for name in names[count:] if name in self.table.dropped_last]
        if again and self.pricing.rules.no_dropping_twice:
            raise Refusal(*(Problem("dropped-twice", _DROPPED_TWICE, {"name": name}) for name in again))
        return {"players": names[:count], "dropped": names[count:]}

    def _side_payment(self, entry: Opening | GwangSale) -> dict[str, Any]:
        [player], table = _spelt([entry.player], self.seated), self.table
        sells = isinstance(entry, GwangSale)
        others = [name for name in table.seated if name != player or not sells]
        lineup_fits = table.has_lineup and (player in table.playing()) != sells
        players = _spelt(entry.players or (table.playing() if lineup_fits else others), self.seated)
        update: dict[str, Any] = {"player": player, "players": players}
        if isinstance(entry, GwangSale):
            update["dealer"] = (
                _spelt([entry.dealer], self.seated)[0] if entry.dealer else table.dealer_of_sale()
            )
        return update

    def _dokbak(self, entry: Dokbak) -> dict[str, Any]:
        [player] = _spelt([entry.player], self.people)
        played = {row.booking.number: row.booking for row in self.table.played_rounds()}
        number = entry.entry or max(played, default=0)
        if number not in played or player not in rounds.may_pay_dokbak(played[number], self.table.mode):
            raise Refusal(Problem("bad-dokbak", _NO_DOKBAK))
        return {"player": player, "entry": number}

    def _joining(self, entry: Join) -> dict[str, Any]:
        known = {name_key(name): name for name in self.table.totals}.get(name_key(entry.player))
        if known in self.table.seated:
            raise Refusal(Problem("duplicate-player", _SEATED, {"name": known}))
        _refuse([] if known else invisible_names([entry.player], "player"))
        usual = 0 if known else self.table.buy_in
        return {"player": known or entry.player, "chips": usual if entry.chips is None else entry.chips}

    def _seats(self, entry: Seats) -> dict[str, Any]:
        """Only what differs is kept, so that after a new order the dealer still follows corrections."""
        seated = self.table.seated
        order = _spelt(entry.players or seated, seated)
        if len(order) != len(seated):
            raise Refusal(Problem("bad-players", _SEAT_EVERYONE, {"players": ", ".join(seated)}))
        dealer = _spelt([entry.dealer], seated)[0] if entry.dealer else self.table.dealer
        players, dealer = (
            () if list(order) == seated else order,
            None if dealer == self.table.dealer else dealer,
        )
        if not players and not dealer:
            raise Refusal(NO_CHANGE)
        return {"players": players, "dealer": dealer}

    def _check_starting_chips(self, entry: StartingChips) -> None:
        if entry.chips == self.table.buy_in:
            raise Refusal(NO_CHANGE)
        _refuse(list(term_problems(self.table.terms, self.table.mode, has_chips=entry.chips > 0)))


def kind_of(data: Any) -> str:
    """Return the kind that an unread entry claims to be, spelt tidily."""
    kind = data.get("kind") if isinstance(data, Mapping) else None
    return keyword(kind[:40]) if isinstance(kind, str) else ""


def _refuse(problems: Sequence[Problem]) -> None:
    if problems:
        raise Refusal(*problems)


def _needs_chips(entry: Entry) -> bool:
    if isinstance(entry, Join):
        return bool(entry.chips)
    return isinstance(entry, Opening | GwangSale | Dokbak | BuyIn | StartingChips | Handover)


def _needs_play(entry: Entry, over: str) -> bool:
    return isinstance(entry, PlayedRound | DealEntry) or (isinstance(entry, End) and over == "table")


def _strangers(names: Iterable[str], among: Sequence[str]) -> list[Problem]:
    keys, players = {name_key(name) for name in among}, ", ".join(among)
    unknown = [name for name in names if name_key(name) not in keys][: len(among) + 1]
    return [Problem("unknown-player", _STRANGER, {"name": name, "players": players}) for name in unknown]


def _spelt(names: Sequence[str], among: Sequence[str]) -> tuple[str, ...]:
    """Return the names as `among` spells them. Each must be there, and be given once."""
    _refuse(_strangers(names, among))
    spelling = {name_key(name): name for name in among}
    spelt = tuple(spelling[name_key(name)] for name in names)
    for name in spelt:
        if spelt.count(name) > 1:
            raise Refusal(Problem("duplicate-player", _TWICE, {"name": name}))
    return spelt
