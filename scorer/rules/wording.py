"""The sentences of a receipt. A payout holds only their codes and values, so it reads in any language.

Stored payouts name these codes: reword a sentence freely, but keep its code and its fields.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from scorer.problems import N_, Translate

_SENTENCES = {
    "hand-points": N_("Hand points"),
    "president": N_("President: four cards of one month"),
    "three-ppeok": N_("Three ppeok in one round"),
    "go": N_("{name} called {count} Go"),
    "go-doubles": N_("{count} Go: each from the third doubles"),
    "shakes": N_("Shakes (Heudeum): {name} made {shakes}"),
    "bombs": N_("Bombs: {name} made {bombs}"),
    "shakes-and-bombs": N_("Shakes (Heudeum) and bombs: {name} made {shakes} and {bombs}"),
    "nagari": N_("Carry: {count} nagari before this round"),
    "seven-yul": N_("Yul bak: {name} has {count} yul, 7 or more"),
    "gwang-bak": N_("Gwang bak: {name} has no gwang"),
    "pi-bak": N_("Pi bak: {name} has {count} pi, under {safe}"),
    "pi-bak-certain": N_("Pi bak: too few pi are left for {name} to have {safe}"),
    "yul-bak": N_("Yul bak: {name} has no yul"),
    "gwang-bak-all": N_("Gwang bak: neither loser has a gwang"),
    "pi-bak-all": N_("Pi bak: both losers have under {safe} pi"),
    "yul-bak-all": N_("Yul bak: neither loser has a yul"),
    "go-bak": N_("Go bak: {name} called Go and lost"),
    "cover": N_("Go bak: {name} also pays {other}'s share"),
    "dokbak": N_("Dokbak: {name} also pays {other}'s share"),
    "exempt": N_("{name} captured nothing"),
    "cap": N_("The table's limit"),
    "stake": N_("Chips for each point"),
    "cup-yul": N_("{name}'s cup counts as a yul."),
    "cup-pi": N_("{name}'s cup counts as 2 pi."),
    "bridge-yul": N_("{name}'s bridge counts as a yul."),
    "bridge-pi": N_("{name}'s bridge counts as 2 pi."),
    "no-pi": N_("{name} has no pi at all, and so escapes pi bak."),
    "empty-pile": N_("{name} captured nothing, and so owes no share."),
    "ended-nagari": N_("Nagari: nobody won, and nobody pays. The next win counts ×{carry}."),
    "ended-void": N_("Redeal: nobody pays. The next win counts ×{carry}."),
    "below-goal": N_("{name} needs {goal} points to stop, but has {points}. Is a card missing?"),
    "reading-unused": N_("{name} chose how {card} counts, but it is not among their cards."),
    "set-missing": N_("{name} has so many yul or tti that they must hold a set that is not listed."),
}


@dataclass(frozen=True)
class Phrase:
    """One sentence that is not worded yet. It reads like a Problem."""

    code: str
    values: Mapping[str, int | str] = field(default_factory=dict)

    def message(self, translate: Translate = N_) -> str:
        return translate(_SENTENCES[self.code]).format(**self.values)

    def to_json(self, translate: Translate = N_) -> dict[str, Any]:
        return {"code": self.code, "message": self.message(translate)}
