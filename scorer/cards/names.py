"""What each card is called on a page or a receipt."""

from dataclasses import replace

from scorer.cards import COPIES, kind_of
from scorer.problems import N_, Problem, Translate

KIND_TITLES = {"gwang": N_("Gwang"), "yul": N_("Yul"), "tti": N_("Tti"), "pi": N_("Pi")}

_NAMES = {
    "1-gwang": N_("January gwang (crane)"),
    "1-tti": N_("January tti (hongdan)"),
    "1-pi": N_("January pi (pine)"),
    "2-yul": N_("February yul (warbler)"),
    "2-tti": N_("February tti (hongdan)"),
    "2-pi": N_("February pi (plum)"),
    "3-gwang": N_("March gwang (curtain)"),
    "3-tti": N_("March tti (hongdan)"),
    "3-pi": N_("March pi (cherry)"),
    "4-yul": N_("April yul (cuckoo)"),
    "4-tti": N_("April tti (chodan)"),
    "4-pi": N_("April pi (wisteria)"),
    "5-yul": N_("May yul (bridge)"),
    "5-tti": N_("May tti (chodan)"),
    "5-pi": N_("May pi (iris)"),
    "6-yul": N_("June yul (butterflies)"),
    "6-tti": N_("June tti (cheongdan)"),
    "6-pi": N_("June pi (peony)"),
    "7-yul": N_("July yul (boar)"),
    "7-tti": N_("July tti (chodan)"),
    "7-pi": N_("July pi (bush clover)"),
    "8-gwang": N_("August gwang (moon)"),
    "8-yul": N_("August yul (geese)"),
    "8-pi": N_("August pi (pampas grass)"),
    "9-yul": N_("September yul (sake cup)"),
    "9-tti": N_("September tti (cheongdan)"),
    "9-pi": N_("September pi (chrysanthemum)"),
    "10-yul": N_("October yul (deer)"),
    "10-tti": N_("October tti (cheongdan)"),
    "10-pi": N_("October pi (maple)"),
    "11-gwang": N_("November gwang (phoenix)"),
    "11-ssangpi": N_("November ssangpi (paulownia)"),
    "11-pi": N_("November pi (paulownia)"),
    "12-gwang": N_("December gwang (rain man)"),
    "12-yul": N_("December yul (swallow)"),
    "12-tti": N_("December tti (rain)"),
    "12-ssangpi": N_("December ssangpi (lightning)"),
    "joker-2": N_("Joker (2 pi)"),
    "joker-3": N_("Joker (3 pi)"),
}


def card_name(code: str, translate: Translate = N_) -> str:
    return translate(_NAMES[code])


def kind_name(code: str, translate: Translate = N_) -> str:
    """Short enough for a tag on a photo."""
    return translate(N_("Ssangpi") if code.endswith("-ssangpi") else KIND_TITLES[kind_of(code)])


def with_card_named(problem: Problem, translate: Translate) -> Problem:
    """At the table a card goes by its name, not by its code."""
    code = problem.values.get("card")
    if code not in COPIES:
        return problem
    return replace(problem, values={**problem.values, "card": card_name(code, translate)})
