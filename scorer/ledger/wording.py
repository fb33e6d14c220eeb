"""Entries, changes and the settlement in words, for pages, exports and refusals alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from scorer.ledger.entries import Entry, GwangSale, NewTerms, Opening, PlayedRound, Terms
from scorer.ledger.evening import Row
from scorer.ledger.game import Game
from scorer.ledger.records import Change, Result
from scorer.ledger.settling import Transfer
from scorer.problems import N_, Problem, Translate
from scorer.rules import HouseRules
from scorer.rules.house import PRESET_TITLES
from scorer.rules.money import money_text, worth
from scorer.rules.presets import RULES

KIND_NAMES = {
    "round": N_("Round"),
    "opening-ppeok": N_("Opening ppeok"),
    "opening-ttadak": N_("Opening ttadak"),
    "gwang-sale": N_("Sell gwang"),
    "dokbak": N_("Dokbak"),
    "transfer": N_("Free transfer"),
    "buy-in": N_("Re-buy"),
    "join": N_("Someone joins"),
    "leave": N_("Someone leaves"),
    "terms": N_("Rules and stakes"),
    "end": N_("End the game"),
}
BAK_NAMES = {
    "pi-bak": N_("Pi bak"),
    "gwang-bak": N_("Gwang bak"),
    "yul-bak": N_("Yul bak"),
    "go-bak": N_("Go bak"),
    "dokbak": N_("Dokbak"),
}
ACTIONS = {"add": N_("Added"), "correct": N_("Corrected"), "undo": N_("Undone"), "redo": N_("Restored")}
SAVED_UNSURE = N_("Saved before the payout was sure.")

_ROUNDS = {
    "stop": N_("{winner} won"),
    "president": N_("{winner} won with a president"),
    "three-ppeok": N_("{winner} won with three ppeok"),
    "nagari": N_("Nagari: no winner"),
    "void": N_("Redeal"),
}
_PPEOK = {
    1: N_("{player}: opening ppeok"),
    2: N_("{player}: second ppeok in a row"),
    3: N_("{player}: third ppeok in a row"),
}
_ENTRIES = {
    "opening-ttadak": N_("{player}: opening ttadak"),
    "gwang-sale": N_("{player} sold {gwang} gwang"),
    "dokbak": N_("Dokbak: {player} pays both shares"),
    "transfer": N_("Transfer from {player} to {to}"),
    "buy-in": N_("{player} re-bought {chips:,}"),
    "join": N_("{player} joined"),
    "leave": N_("{player} left"),
    "terms": N_("Rules or stakes changed"),
    "end": N_("The table ended the game"),
}
_SOLD_MORE = N_("{player} sold {gwang} gwang and {extras} more")
_JOINED_WITH = N_("{player} joined and bought {chips:,}")
_BEFORE_AND_AFTER = N_("Before: {before}. After: {after}.")
_CARRY = N_("Nagari carry ×{carry}")
_ENDS = {
    "table": N_("Ends when the table says so"),
    "rounds": N_("Ends after round {count:,}"),
    "total": N_("Ends when someone's total reaches {count:,}"),
    "out-of-chips": N_("Ends when someone is out of chips"),
}


def signed(amount: int) -> str:
    return f"{amount:+,}".replace("-", "−") if amount else "0"


def amounts_text(amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {signed(amount)}" for name, amount in amounts.items())


def entry_text(entry: Entry, _: Translate = N_) -> str:
    if isinstance(entry, PlayedRound):
        return _(_ROUNDS[entry.round["ending"]]).format(winner=entry.round.get("winner"))
    if isinstance(entry, Opening) and entry.kind == "opening-ppeok":
        template = _PPEOK[entry.turn]
    elif isinstance(entry, GwangSale) and entry.extras:
        template = _SOLD_MORE
    elif entry.kind == "join" and entry.chips:
        template = _JOINED_WITH
    else:
        template = _ENTRIES[entry.kind]
    return _(template).format_map(vars(entry))


def row_title(row: Row, _: Translate = N_) -> str:
    text = entry_text(row.booking.entry, _)
    return (
        _("Round {number}: {what}").format(number=row.round_number, what=text) if row.round_number else text
    )


def row_notes(row: Row, _: Translate = N_, with_carry: bool = True) -> list[str]:
    """What the title and the amounts leave unsaid."""
    entry, scoring = row.booking.entry, row.booking.scoring
    notes = [entry.note] if entry.kind == "transfer" and entry.note else []
    if isinstance(entry, NewTerms):
        notes += terms_changed(row.terms, entry, _)
    if row.booking.undone:
        return notes
    if row.unsure:
        notes.append(_(SAVED_UNSURE))
    if with_carry and row.winner and row.carry > 1:
        notes.append(_(_CARRY).format(carry=row.carry))
    if scoring and scoring.dokbak:
        notes.append(_(_ENTRIES["dokbak"]).format(player=scoring.dokbak))
    if entry.kind == "dokbak" and row.lapsed:
        notes.append(_("This no longer applies, because its round has changed."))
    return notes + stopped_short(row, _)


def unsure_rounds_text(game: Game, _: Translate = N_) -> str | None:
    """For wherever the totals are shown, while they rest on a payout that is in doubt."""
    numbers = ", ".join(str(row.round_number) for row in game.evening.rows if row.unsure)
    return (
        _("The totals include the unsure payout of round {numbers}.").format(numbers=numbers)
        if numbers
        else None
    )


def stopped_short(row: Row, _: Translate = N_) -> list[str]:
    template = N_("{name} owed {owed:,} and paid {paid:,}, stopping at the last chip.")
    return [
        _(template).format(name=owed.payer, owed=owed.chips, paid=paid.chips)
        for owed, paid in zip(row.booking.owed, row.paid, strict=False)  # an undone entry pays nothing
        if owed != paid
    ]


def terms_changed(old: Terms, entry: NewTerms, _: Translate = N_) -> list[str]:
    new = old.model_copy(update=entry.changes())
    lines = _rules_changed(old.rules, new.rules, _) if entry.rules else []
    if entry.chips_per_point:
        lines.append(_("Chips for each point") + f": {old.chips_per_point:,} → {new.chips_per_point:,}")
    if entry.chip_value is not None or entry.currency is not None:
        values = (f"{terms.chip_value} {terms.currency}".strip() for terms in (old, new))
        lines.append(_("Value of one chip") + f": {' → '.join(values)}")
    if entry.ends:
        lines.append(ending_text(new, _))
    return lines


def _rules_changed(old: HouseRules, new: HouseRules, _: Translate) -> list[str]:
    if old.preset != new.preset:
        return [f"{_(PRESET_TITLES[old.preset])} → {_(PRESET_TITLES[new.preset])}"]

    def shown(key: str, value: Any) -> str:
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        return _(RULES[key].labels[value]) if isinstance(value, str) else str(value)

    pairs = {key: (getattr(old, key), getattr(new, key)) for key in RULES}
    return [f"{_(RULES[k].title)}: {shown(k, a)} → {shown(k, b)}" for k, (a, b) in pairs.items() if a != b]


def ending_text(terms: Terms, _: Translate = N_) -> str:
    return _(_ENDS[terms.ends]).format(count=terms.ends_at)


def payments_text(transfers: Iterable[Transfer]) -> list[str]:
    return [f"{transfer.payer} → {transfer.payee} {transfer.chips:,}" for transfer in transfers]


def result_text(result: Result | None, _: Translate = N_) -> str:
    if result is None:
        return _("Not counted")
    text = ", ".join(payments_text(result.paid)) or amounts_text(result.logged) or _("Nobody pays")
    return f"{text} ({_(_CARRY).format(carry=result.carry)})" if result.carry > 1 else text


class _ChangeMade(Problem):
    """Tells of a change, among the problems of a refusal."""

    def message(self, translate: Translate = N_) -> str:
        change: Change = self.values["change"]
        text = f"{translate(ACTIONS[change.action])}: {entry_text(change.entry, translate)}"
        own = change.effects[0]
        if isinstance(change.entry, NewTerms):
            return f"{text}. {'; '.join(terms_changed(self.values['terms'], change.entry, translate))}."
        if change.totals_before == change.totals_after:
            return f"{text}."
        if change.action == "add":
            return f"{text}. {result_text(own.after, translate)}."
        before, after = (result_text(result, translate) for result in (own.before, own.after))
        return f"{text}. {translate(_BEFORE_AND_AFTER).format(before=before, after=after)}"


def what_changed(game: Game, change: Change) -> Problem:
    values = {"change": change, "terms": game.row(change.number).terms}
    return _ChangeMade("changed", "", values, {"entry": change.number, "action": change.action})


def money_of(chips: int, terms: Terms, language: str) -> str | None:
    """None in a game whose chips have no value."""
    if terms.chip_value == "0":
        return None
    return money_text(worth(chips, terms.chip_value), terms.currency, language)


def settlement_text(game: Game, language: str, _: Translate = N_) -> str:
    """For pasting into a chat. It holds no link, as the chat may be wider than the table."""
    evening = game.evening
    day = game.started.astimezone().date().isoformat()
    lines = [_("Go-Stop, {day}. Rounds played: {count}").format(day=day, count=evening.rounds), ""]
    lines += [f"{name} {signed(evening.totals[name])}" for name in evening.ranking()]
    if doubt := unsure_rounds_text(game, _):
        lines += ["", doubt]
    if game.setup.mode == "chips":
        lines += ["", _("To settle up") if game.transfers else _("Everyone is even. Nobody pays.")]
    for transfer in game.transfers:
        chips = (_("1 chip") if transfer.chips == 1 else _("{count:,} chips")).format(count=transfer.chips)
        money = money_of(transfer.chips, evening.terms, language)
        lines.append(f"{transfer.payer} → {transfer.payee}: {f'{money} ({chips})' if money else chips}")
    return "\n".join(lines)
