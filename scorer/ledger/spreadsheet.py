"""A game as CSV: a row for each entry, a column for each player, and the sums below."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from scorer.ledger.game import Game
from scorer.ledger.wording import entry_text, row_notes
from scorer.problems import N_, Translate
from scorer.rules.money import worth

Cell = str | int | Decimal | datetime | None

# Where Excel splits on semicolons, one inside a cell starts another cell.
_AFTER_SEMICOLON = re.compile(r""";(?=[\s"]*[=+\-@＝＋－＠])""")


def game_csv(game: Game, translate: Translate = N_) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in _rows(game, translate))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel takes Korean for another encoding


def _as_text(cell: Cell) -> Cell:
    """Text that starts with anything but a letter could be read as a formula, a number or a date."""
    if not isinstance(cell, str) or not cell:
        return f"{cell:f}" if isinstance(cell, Decimal) else cell
    return ("" if cell[0].isalpha() else "'") + _AFTER_SEMICOLON.sub(";'", cell)


def _rows(game: Game, _: Translate) -> Iterator[list[Cell]]:
    evening, terms = game.evening, game.evening.terms
    names = list(evening.totals)

    def line(label: str, cells: list[Cell], note: str | None = None) -> list[Cell]:
        return [None, None, None, label, *cells, note]

    yield [_("Entry"), _("Time"), _("Round"), _("What happened"), *names, _("Notes")]
    for row in evening.rows:
        booking, change = row.booking, row.change()
        notes = [_("Undone")] * booking.undone + row_notes(row, _)
        time = booking.at.astimezone().replace(tzinfo=None)
        what = entry_text(booking.entry, _)
        yield [booking.number, time, row.round_number, what, *map(change.get, names), " / ".join(notes)]
    yield line(_("Total"), [*evening.totals.values()])
    if any(evening.bought.values()):
        yield line(_("Chips bought"), [*evening.bought.values()])
        yield line(_("Chips held"), [*map(evening.chips, names)])
    if terms.chip_value != "0":
        money: list[Cell] = [worth(total, terms.chip_value) for total in evening.totals.values()]
        yield line(_("Total in money"), money, terms.currency)
    for transfer in game.transfers:
        moved = {transfer.payer: -transfer.chips, transfer.payee: transfer.chips}
        yield line(_("To settle up"), [*map(moved.get, names)], f"{transfer.payer} → {transfer.payee}")
