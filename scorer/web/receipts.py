"""Arranges a payout for templates/parts/receipt.html, in the money that its table plays for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from scorer.rules import ENDING_TITLES, Money, Payout, shared_text
from scorer.rules.money import Wager
from scorer.web.language import gettext
from scorer.web.wagers import amount_text


@dataclass(frozen=True)
class Share:
    """This is one amount that is due, with the lines that lead to it from the score."""

    title: str
    lines: list[Mapping[str, Any]]
    who: str
    amount: str


@dataclass(frozen=True)
class ReceiptView:
    payout: Mapping[str, Any]
    headline: str
    shares: list[Share]
    total: str
    cautions: list[str]
    text: str


def money_of(wager: Wager) -> Money | None:
    """The rules have their own words for chips and points, and need a way to write only money."""
    return partial(amount_text, wager=wager) if wager.has_money else None


def receipt_view(payout: Payout, cautions: Iterable[str] = (), wager: Wager | None = None) -> ReceiptView:
    """`cautions` are further reasons to doubt the amounts. Any of them, or any warning, marks the receipt."""
    wager = wager or Wager(mode=payout.mode)
    worded = payout.to_json(gettext, money_of(wager))
    cautions = list(cautions)
    text = shared_text(payout, gettext, money_of(wager))
    if cautions:
        text = "\n".join([gettext("Not sure yet"), *cautions, "", text])
    cautions += [warning["message"] for warning in worded["warnings"]]
    won = gettext("{name} won").format(name=payout.winner)
    headline = won if payout.winner else gettext(ENDING_TITLES[payout.ending].long)
    total = amount_text(max(payout.totals.values()), wager)
    return ReceiptView(worded, headline, _shares(worded, wager), total, cautions, text)


def _shares(payout: Mapping[str, Any], wager: Wager) -> list[Share]:
    shown = len(payout["lines"])  # every share starts with the lines that lead to the score
    if logged := payout["logged"]:
        who = gettext("{name} logs").format(name=payout["winner"])
        return [
            Share(
                gettext("Points to log"), logged["lines"][shown:], who, amount_text(logged["points"], wager)
            )
        ]
    return [
        Share(
            gettext("{name}'s share").format(name=payment["from"]),
            payment["lines"][shown:],
            gettext("{payer} pays {payee}").format(payer=payment["from"], payee=payment["to"]),
            amount_text(payment["chips"], wager),
        )
        for payment in payout["payments"]
    ]
