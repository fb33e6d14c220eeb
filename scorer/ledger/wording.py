"""Puts entries, changes and the settlement into words, for pages, exports and refusals alike."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from scorer.ledger.entries import (
    Entry,
    GameRound,
    GwangSale,
    Join,
    Lineup,
    NewTerms,
    Opening,
    PlayedRound,
    Seats,
    Terms,
)
from scorer.ledger.evening import Row
from scorer.ledger.game import Game
from scorer.ledger.records import Change, Result
from scorer.problems import N_, Problem, Translate
from scorer.rules import BAK_TITLES, PRESETS, HouseRules
from scorer.rules.house import PRESET_TITLES
from scorer.rules.presets import RULES

KIND_NAMES = {
    "round": N_("Round"),
    "lineup": N_("Who plays?"),
    "opening-ppeok": N_("Opening ppeok"),
    "opening-ttadak": N_("Opening ttadak"),
    "ttadak": N_("Ttadak"),
    "gwang-sale": N_("Sell gwang"),
    "dokbak": N_("Dokbak"),
    "transfer": N_("Free transfer"),
    "paid": N_("Paid"),
    "buy-in": N_("Re-buy"),
    "starting-chips": N_("Correct the buy-in"),
    "join": N_("Someone joins"),
    "leave": N_("Someone leaves"),
    "rename": N_("Rename someone"),
    "seats": N_("Seats and dealer"),
    "terms": N_("Rules and stakes"),
    "end": N_("End the game"),
}
BAK_NAMES = dict([*BAK_TITLES.items(), ("go-bak", N_("Go bak")), ("dokbak", N_("Dokbak"))])
ACTIONS = {"add": N_("Added"), "correct": N_("Corrected"), "undo": N_("Undone"), "redo": N_("Restored")}
SAVED_UNSURE = N_("Saved before the payout was sure.")

# Each catalog gives its own code for this. A refusal is handed only a translator, and may hold money.
_LANGUAGE = N_("en")
_ROUNDS = {
    "stop": N_("{winner} won"),
    "president": N_("{winner} won with a president"),
    "three-ppeok": N_("{winner} won with three ppeok"),
    "nagari": N_("Nagari: no winner"),
    "shodang": N_("Shodang: no winner"),
    "void": N_("Redeal"),
}
_PPEOK = {
    1: N_("{player}: opening ppeok"),
    2: N_("{player}: second ppeok in a row"),
    3: N_("{player}: third ppeok in a row"),
}
_ENTRIES = {
    "lineup": N_("{players} play"),
    "opening-ttadak": N_("{player}: opening ttadak"),
    "ttadak": N_("{player}: ttadak"),
    "gwang-sale": N_("{player} sold {gwang} gwang"),
    "dokbak": N_("Dokbak: {player} pays both shares"),
    "transfer": N_("Transfer from {player} to {to}"),
    "paid": N_("{player} paid {to} {amount}"),
    "buy-in": N_("{player} re-bought {chips}"),
    "starting-chips": N_("The buy-in was corrected to {chips}"),
    "join": N_("{player} joined"),
    "leave": N_("{player} left"),
    "rename": N_("{player} is now called {to}"),
    "seats": N_("New seat order: {players}"),
    "terms": N_("Rules or stakes changed"),
    "end": N_("The table ended the game"),
}
_SOLD_MORE = N_("{player} sold {gwang} gwang and {extras} more")
_JOINED_WITH = N_("{player} joined and bought {chips}")
_DEALS = N_("{dealer} deals")
_CARRY = N_("Nagari carry ×{carry}")
_ENDS = {
    "table": N_("Ends when the table says so"),
    "rounds": N_("Ends after round {count:,}"),
    "total": N_("Ends when someone's total reaches {total}"),
    "out-of-chips": N_("Ends when someone is out of chips"),
}


def local_time(time: datetime) -> datetime:
    """Return the time by the host's clock. One that the system cannot convert stays as it is."""
    with suppress(OSError, OverflowError, ValueError):
        return time.astimezone()
    return time


class Wording:
    """A wording speaks of one game in one language. Amounts are in money wherever the game has any."""

    def __init__(self, game: Game, translate: Translate = N_) -> None:
        self.game, self.translate = game, translate
        self._language = translate(_LANGUAGE)

    def amount(self, chips: int, signed: bool = False) -> str:
        """Write money, or else a bare number, for places where the unit goes without saying."""
        return self.sum(chips, signed) if self.game.wager.has_money else _number(chips, signed)

    def sum(self, chips: int, signed: bool = False) -> str:
        """Write money, or else a number with its unit."""
        return self.game.wager.text(chips, self._language, self.translate, signed)

    def held(self, chips: int) -> str:
        """Write what someone buys or holds, which is counted in chips where the table has real ones."""
        return self.sum(chips) if self.game.in_money else _number(chips)

    def in_chips(self, chips: int, signed: bool = False) -> str | None:
        """Write the chips behind a sum of money, where the table has real ones."""
        if self.game.in_money or not self.game.wager.has_money:
            return None
        plain = self.game.wager.model_copy(update={"chip_value": "0"})
        return plain.text(chips, self._language, self.translate, signed)

    def amounts(self, amounts: Mapping[str, int]) -> list[str]:
        return [f"{name} {self.amount(chips, signed=True)}" for name, chips in amounts.items()]

    def entry(self, entry: Entry) -> str:
        _ = self.translate
        if isinstance(entry, PlayedRound):
            return _(_ROUNDS[entry.round.ending]).format(winner=entry.round.winner)
        values = dict(entry)
        chips, players = values.get("chips") or 0, ", ".join(values.get("players", ()))
        values |= {"chips": self.held(chips), "amount": self.sum(chips), "players": players}
        return _(_entry_template(entry)).format_map(values)

    def title(self, row: Row) -> str:
        text = self.entry(row.booking.entry)
        if not row.round_number:
            return text
        return self.translate(N_("Round {number}: {what}")).format(number=row.round_number, what=text)

    def details(self, entry: Entry, terms: Terms) -> list[str]:
        """Return what the entry says beyond its title. `terms` are those that stood before it."""
        _ = self.translate
        match entry:
            case PlayedRound():
                return self._round_details(entry.round)
            case NewTerms():
                return self._terms_changed(terms, entry)
            case Lineup() if entry.dropped:
                return [_("Dropped out: {names}").format(names=", ".join(entry.dropped))]
            case GwangSale() if entry.shake:
                return [_("Doubled for three of a month")]
            case Seats() if entry.players and entry.dealer:
                return [_(_DEALS).format(dealer=entry.dealer)]
        return [entry.note] if entry.kind == "transfer" and entry.note else []

    def notes(self, row: Row) -> list[str]:
        """Return all that the title and the amounts leave unsaid."""
        return self.details(row.booking.entry, row.terms) + self.consequences(row)

    def consequences(self, row: Row, with_carry: bool = True) -> list[str]:
        """Return how the rest of the game bears on this entry."""
        if row.booking.undone:
            return []
        _, scoring, notes = self.translate, row.booking.scoring, []
        if row.unsure:
            notes.append(_(SAVED_UNSURE))
        if with_carry and row.winner and row.carry > 1:
            notes.append(_(_CARRY).format(carry=row.carry))
        if scoring and scoring.dokbak:
            notes.append(_(_ENTRIES["dokbak"]).format(player=scoring.dokbak))
        if row.lapsed:
            notes.append(_("This no longer applies, because its round has changed."))
        return notes + self.stopped_short(row)

    def stopped_short(self, row: Row) -> list[str]:
        template = self.translate(N_("{name} owed {owed} and paid {paid}, stopping at the last chip."))
        return [
            template.format(name=owed.payer, owed=self.held(owed.chips), paid=self.held(paid.chips))
            for owed, paid in zip(row.booking.owed, row.paid, strict=False)  # an undone entry pays nothing
            if owed != paid
        ]

    def result(self, result: Result | None) -> list[str]:
        """Return what an entry came to, in parts that each belong on one line."""
        _ = self.translate
        if result is None:
            return [_("Not counted")]
        payments = [f"{each.payer} → {each.payee} {self.amount(each.chips)}" for each in result.paid]
        parts = payments or self.amounts(result.logged) or [_("Nobody pays")]
        return [*parts, _(_CARRY).format(carry=result.carry)] if result.carry > 1 else parts

    def change(self, change: Change) -> str:
        _, own = self.translate, change.effects[0]
        text = f"{_(ACTIONS[change.action])}: {self.entry(change.entry)}."
        if isinstance(change.entry, NewTerms):
            return f"{text} {'; '.join(self.details(change.entry, self.game.row(change.number).terms))}."
        if change.totals_before == change.totals_after:
            return text
        before, after = (", ".join(self.result(each)) for each in (own.before, own.after))
        if change.action == "add":
            return f"{text} {after}."
        return f"{text} " + _("Before: {before}. After: {after}.").format(before=before, after=after)

    def ending(self, terms: Terms) -> str:
        return self.translate(_ENDS[terms.ends]).format(count=terms.ends_at, total=self.held(terms.ends_at))

    def stake(self) -> str | None:
        """Say what a point is worth, unless it is one plain chip or point."""
        wager = self.game.wager
        if not wager.has_money and wager.chips_per_point == 1:
            return None
        return self.translate(N_("{amount} a point")).format(amount=self.sum(wager.chips_per_point))

    def cap(self) -> str | None:
        _, wager, points = self.translate, self.game.wager, self.game.evening.terms.rules.round_cap
        money = f" ({self.sum(points * wager.chips_per_point)})" if wager.has_money else ""
        return _("Cap {points} points").format(points=points) + money if points else None

    def winners(self) -> str | None:
        _, names = self.translate, self.game.evening.winners()
        if not names:
            return None
        template = _("{names} wins the game") if len(names) == 1 else _("{names} share the win")
        return template.format(names=", ".join(names))

    def unsure_rounds(self) -> str | None:
        """This goes wherever the totals are shown, while they rest on a payout that is in doubt."""
        numbers = ", ".join(str(row.round_number) for row in self.game.evening.rows if row.unsure)
        template = N_("The totals include the unsure payout of round {numbers}.")
        return self.translate(template).format(numbers=numbers) if numbers else None

    def settlement(self) -> str:
        """Return the text for a chat. It holds no link, as the chat may be wider than the table."""
        _, game, evening = self.translate, self.game, self.game.evening
        day = local_time(game.started).date().isoformat()
        heading = _("Go-Stop, {day}. Rounds played: {count}").format(day=day, count=evening.rounds)
        totals = self.amounts({name: evening.totals[name] for name in evening.ranking()})
        paid = [f"{each.payer} → {each.payee}: {self.sum(each.chips)}" for each in evening.handovers]
        paragraphs: list[Sequence[str | None]] = [
            [heading, self.winners()],
            self._to_settle() if game.setup.mode == "chips" else [],
            [_("Already paid"), *paid] if paid else [],
            [_("Standings"), *totals],
            [self.unsure_rounds()],
        ]
        return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in paragraphs)))

    def nothing_owed(self) -> str:
        _ = self.translate
        return (
            _("Everything has been paid.")
            if self.game.evening.handovers
            else _("Everyone is even. Nobody pays.")
        )

    def _to_settle(self) -> list[str]:
        lines = [self.translate(N_("To settle up")) if self.game.transfers else self.nothing_owed()]
        for each in self.game.transfers:
            chips = self.in_chips(each.chips)
            lines.append(
                f"{each.payer} → {each.payee}: {self.sum(each.chips)}" + (f" ({chips})" if chips else "")
            )
        return lines

    def _round_details(self, round: GameRound) -> list[str]:
        _, details = self.translate, []
        if round.typed_points is not None:
            details.append(_("Points typed: {points}").format(points=round.typed_points))
        if round.multiplier and round.winner:
            details.append(_("Agreed multiplier ×{multiplier}").format(multiplier=round.multiplier))
        return details

    def _terms_changed(self, old: Terms, entry: NewTerms) -> list[str]:
        _, new = self.translate, old.model_copy(update=entry.changes())
        lines = _rules_changed(old.rules, new.rules, _)
        wagers = was, now = old.wager("chips"), new.wager("chips")
        values = _from_to(
            each.text(each.chips_per_point, self._language) if each.has_money else _("No money")
            for each in wagers
        )
        in_money = self.game.in_money and now.has_money
        if not in_money and (entry.whole_game or was.chips_per_point != now.chips_per_point):
            label = (
                _("Chips for each point, for the whole game")
                if entry.whole_game
                else _("Chips for each point")
            )
            lines.append(f"{label}: " + _from_to(f"{each.chips_per_point:,}" for each in wagers))
        if (was.chip_value, was.currency) != (now.chip_value, now.currency) or (
            entry.whole_game and in_money
        ):
            lines.append(_("Money for a point, for the whole game") + f": {values}")
        elif was.point_value != now.point_value and self.game.in_money:
            lines.append(_("Money for a point, from then on") + f": {values}")
        if entry.ends:
            lines.append(self.ending(new))
        return lines


def _from_to(values: Iterable[str]) -> str:
    return " → ".join(dict.fromkeys(values))


def _number(amount: int, signed: bool = False) -> str:
    return (f"{amount:+,}" if signed and amount else f"{amount:,}").replace("-", "−")


def _entry_template(entry: Entry) -> str:
    match entry:
        case Opening(kind="opening-ppeok"):
            return _PPEOK[entry.turn]
        case GwangSale() if entry.extras:
            return _SOLD_MORE
        case Join() if entry.chips:
            return _JOINED_WITH
        case Seats() if not entry.players:
            return _DEALS
    return _ENTRIES[entry.kind]


def _rules_changed(old: HouseRules, new: HouseRules, _: Translate) -> list[str]:
    """A new preset is one line, and each rule that then differs from it is another."""

    def shown(key: str, value: Any) -> str:
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        return _(RULES[key].labels[value]) if isinstance(value, str) else str(value)

    lines = []
    if old.preset != new.preset:
        lines.append(f"{_(PRESET_TITLES[old.preset])} → {_(PRESET_TITLES[new.preset])}")
        old = PRESETS[new.preset]
    for key, rule in RULES.items():
        if (was := getattr(old, key)) != (now := getattr(new, key)):
            lines.append(f"{_(rule.title)}: {shown(key, was)} → {shown(key, now)}")
    return lines


class GameProblem(Problem):
    """The `{what}` of this problem's template is an entry or a change, which is worded with the rest."""

    def message(self, translate: Translate = N_) -> str:
        wording, subject = Wording(self.values["game"], translate), self.values["what"]
        what = wording.change(subject) if isinstance(subject, Change) else wording.entry(subject)
        return translate(self.template).format(what=what)


def what_changed(game: Game, change: Change) -> Problem:
    details = {"entry": change.number, "action": change.action}
    return GameProblem("changed", "{what}", {"game": game, "what": change}, details)
