"""Words that several parts of the scoring screen share."""

from dataclasses import replace

from scorer.card_names import card_name
from scorer.cards import COPIES
from scorer.problems import N_, Problem, Translate

KIND_TITLES = {"gwang": N_("Gwang"), "yul": N_("Yul"), "tti": N_("Tti"), "pi": N_("Pi")}


def with_card_named(problem: Problem, translate: Translate) -> Problem:
    """At the table a card goes by its name, not by its code."""
    code = problem.values.get("card")
    if code not in COPIES:
        return problem
    return replace(problem, values={**problem.values, "card": card_name(code, translate)})
