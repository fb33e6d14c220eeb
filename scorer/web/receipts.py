"""Arranges a payout for templates/parts/receipt.html."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from scorer.rules import Payout, receipt_text
from scorer.web.language import gettext, ngettext

Lines = list[Mapping[str, Any]]


@dataclass(frozen=True)
class Share:
    """One amount at the foot of the receipt, with the lines that lead to it from the score."""

    title: str
    lines: Lines
    who: str
    amount: int
    unit: str


@dataclass(frozen=True)
class ReceiptView:
    payout: Mapping[str, Any]
    headline: str
    shares: list[Share]
    cautions: list[str]
    text: str


def receipt_view(payout: Payout, cautions: Iterable[str] = ()) -> ReceiptView:
    """`cautions` are further reasons to doubt the amounts. Any of them, or any warning, marks the receipt."""
    worded = payout.to_json(gettext)
    cautions = list(cautions)
    text = receipt_text(payout, gettext)
    if cautions:
        text = "\n".join([gettext("Not sure yet"), *cautions, "", text])
    cautions += [warning["message"] for warning in worded["warnings"]]
    return ReceiptView(worded, _headline(worded), _shares(worded), cautions, text)


def _headline(payout: Mapping[str, Any]) -> str:
    if payout["winner"]:
        return gettext("{name} wins").format(name=payout["winner"])
    return gettext("Nagari: no winner") if payout["ending"] == "nagari" else gettext("Redeal")


def _shares(payout: Mapping[str, Any]) -> list[Share]:
    shown = len(payout["lines"])  # every share starts with the lines that lead to the score
    if logged := payout["logged"]:
        who = gettext("{name} logs").format(name=payout["winner"])
        unit = ngettext("point", "points", logged["points"])
        return [Share(gettext("Points to log"), logged["lines"][shown:], who, logged["points"], unit)]
    return [
        Share(
            gettext("{name}'s share").format(name=payment["from"]),
            payment["lines"][shown:],
            gettext("{payer} pays {payee}").format(payer=payment["from"], payee=payment["to"]),
            payment["chips"],
            ngettext("chip", "chips", payment["chips"]),
        )
        for payment in payout["payments"]
    ]
