"""Everything that the scoring screen, templates/round/screen.html, is drawn from."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from scorer import limits
from scorer.problems import N_
from scorer.rules import endings_played, outlook
from scorer.web.language import gettext, ngettext
from scorer.web.receipts import ReceiptView, receipt_view
from scorer.web.rules_form import rules_summary
from scorer.web.scoring.facts import MOST
from scorer.web.scoring.seats import Ask, seat_views
from scorer.web.scoring.sitting import Sitting
from scorer.web.scoring.verdict import Verdict, judge, may_be_dokbak

_ENDINGS = {
    "stop": (N_("Stop"), N_("Stop: the winner called it")),
    "nagari": (N_("Nagari"), N_("Nagari: the deck ran out")),
    "president": (N_("President"), N_("President: four of a month dealt")),
    "three-ppeok": (N_("Three ppeok"), N_("Three ppeok in one round")),
    "void": (N_("Redeal"), N_("Redeal: nothing counts")),
}
_SHORT_QUESTIONS = {
    "has_cards": N_("any card at all?"),
    "has_gwang": N_("any gwang?"),
    "has_yul": N_("any yul?"),
    "pi": N_("how many pi?"),
}
_CALLERS = {"first": N_("Who called Go first?"), "last": N_("Who called Go last?")}


class NextStep(NamedTuple):
    """The one thing that stands between a draft and its payout, and where on the screen to do it."""

    text: str
    anchor: str
    label: str | None = None


@dataclass(frozen=True)
class Choices:
    winners: list[tuple[int, str]]
    endings: list[tuple[str, str]]
    ending: str
    share_asks: list[Ask]
    rules: str
    stake: str


def screen_context(sitting: Sitting) -> dict[str, Any]:
    verdict = judge(sitting)
    return {
        "sitting": sitting,
        "verdict": verdict,
        "seats": seat_views(sitting, verdict),
        "choices": _choices(sitting, verdict),
        "outlook": _outlook(verdict),
        "receipt": receipt_of(verdict),
        "next_step": None if verdict.payout else _next_step(sitting, verdict),
        "most": MOST,
        "name_length": limits.NAME_LENGTH,
    }


def receipt_of(verdict: Verdict) -> ReceiptView | None:
    cautions = [check.text for check in verdict.checks if check.kind == "warning"]
    if cards := len(verdict.checks) - len(cautions):
        text = ngettext(
            "{count} unsure card could change the payout.",
            "{count} unsure cards could change the payout.",
            cards,
        )
        cautions.insert(0, text.format(count=cards))
    return receipt_view(verdict.payout, cautions) if verdict.payout else None


def _outlook(verdict: Verdict) -> dict[str, Any] | None:
    round = verdict.round
    if round is None or round.ending != "stop" or round.player(round.winner).tally() is None:
        return None
    if verdict.caller_needed:
        return None  # the amounts wait for the answer about who called Go when
    return outlook(round).to_json(gettext)


def _choices(sitting: Sitting, verdict: Verdict) -> Choices:
    draft = sitting.draft
    table_size = 2 if len(draft.playing) == 2 else 3
    played = endings_played(sitting.rules, table_size)
    return Choices(
        winners=[(seat, sitting.names[seat]) for seat in draft.playing],
        endings=[
            (end, gettext(text))
            for end, (_, text) in _ENDINGS.items()
            if end in played or end == draft.ending
        ],
        ending=gettext(_ENDINGS[draft.ending][0]),
        share_asks=_share_asks(sitting, verdict),
        rules=rules_summary(draft.rules),
        stake=_stake(sitting),
    )


def _share_asks(sitting: Sitting, verdict: Verdict) -> list[Ask]:
    draft = sitting.draft
    losers = [(seat, sitting.names[seat]) for seat in draft.losers]
    asks = []
    if which := verdict.caller:
        why = gettext("Both losers called Go, and one of them pays for both.")
        asks.append(Ask(f"caller-{which}", gettext(_CALLERS[which]), losers, draft.callers.get(which), why))
    if may_be_dokbak(sitting):
        chosen = draft.dokbak if draft.dokbak in draft.losers else ""
        asks.append(
            Ask(
                "dokbak", gettext("Dokbak: who pays both shares?"), [("", gettext("Nobody")), *losers], chosen
            )
        )
    return asks


def _stake(sitting: Sitting) -> str:
    draft = sitting.draft
    stake = ngettext("{chips} chip a point", "{chips} chips a point", draft.chips_per_point)
    parts = [
        stake.format(chips=f"{draft.chips_per_point:,}") if draft.mode == "chips" else gettext("Points only")
    ]
    if (carry := sitting.rules.carry(draft.nagari)) > 1:
        parts.append(gettext("nagari ×{carry}").format(carry=carry))
    return " · ".join(parts)


def _next_step(sitting: Sitting, verdict: Verdict) -> NextStep:
    if verdict.problems:
        return NextStep(gettext("Something does not add up."), "problems", gettext("See why"))
    if verdict.round is None:
        return NextStep(gettext("Choose who won."), "outcome")
    if verdict.checks:
        return NextStep(gettext("Some cards need a look first."), "checks", gettext("Check"))
    if not verdict.open:
        return NextStep(gettext(_CALLERS[verdict.caller or "last"]), "shares", gettext("Answer"))
    first = verdict.open[0]
    anchor = f"seat-{sitting.names.index(first.player)}"
    if first.ask == "pile":
        return NextStep(gettext("Start with {name}'s pile.").format(name=first.player), anchor)
    asks: dict[str, list[str]] = {}
    for question in verdict.open:
        asks.setdefault(question.player, []).append(gettext(_SHORT_QUESTIONS[question.ask]))
    return NextStep(
        "\n".join(f"{name}: {' '.join(own)}" for name, own in asks.items()), anchor, gettext("Answer")
    )
