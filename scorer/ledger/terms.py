"""Reads a new game, and a change to its terms."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from scorer.inputs.fields import InputReader, invisible_name, keyword, name_key
from scorer.inputs.typed_text import is_invisible
from scorer.ledger.entries import MOST_SEATED, NewTerms, Setup, Terms
from scorer.problems import N_, Problem, Refusal
from scorer.rules.presets import read_rules
from scorer.rules.round_checks import SAME_NAME

_PEOPLE_COUNT = N_("A game has two to seven people, not {count}.")
_UNKNOWN_DEALER = N_("The dealer, {name}, is not among the players: {players}.")
_NO_TARGET = N_("Say after how many rounds, or at what total, the game ends (ends_at).")
_UNUSED_TARGET = N_("ends_at is only for a game that ends after some rounds or at a total. Set ends too.")
_NO_CHIPS = N_("Nobody can run out of chips without a buy-in. Set a buy-in, or end the game another way.")
_NO_LAST_CHIP = N_("Payments can stop at the last chip only with a buy-in. Set one, or turn that rule off.")
_ONLY_POINTS = N_("A game for points has no buy-in, and no money value.")
NO_CHANGE = Problem("no-change", N_("Nothing was changed."))


def read_setup(data: Any, is_new: bool = True) -> Setup:
    reader = InputReader()
    fields = reader.fields(Setup, data, "")
    if fields is None:
        raise Refusal(*reader.problems)
    fields["rules"] = read_rules(reader, fields.get("rules"))
    if "players" in fields:
        fields["players"] = reader.items(fields["players"], "players", MOST_SEATED * 4) or ()
    setup = reader.build(Setup, fields, "", players=())
    assert setup is not None  # every other field has a default
    problems = [] if reader.found_fault_in("players") else list(_seat_problems(setup))
    if is_new:
        problems += invisible_names(setup.players, "players")
    if not reader.found_fault_in("ends", "mode", "buy_in"):
        problems += term_problems(setup, setup.mode, has_chips=setup.buy_in > 0)
    if reader.problems or problems:
        raise Refusal(*reader.problems, *problems)
    spelling = {name_key(name): name for name in setup.players}
    return setup.model_copy(update={"dealer": spelling[name_key(setup.dealer or setup.players[0])]})


def read_new_terms(data: Any, terms: Terms, mode: str, has_chips: bool) -> NewTerms:
    """Read what differs from `terms`. Rules that name no preset change those in force."""
    reader = InputReader()
    fields = reader.fields(NewTerms, data, "") or {}
    if (rules := fields.get("rules")) is not None:
        if isinstance(rules, Mapping):
            typed = {keyword(str(key), "_") for key in rules}
            if "preset" not in typed:
                rules = {**terms.rules.model_dump(exclude=typed), **rules}
        fields["rules"] = read_rules(reader, rules)
    wanted = reader.build(NewTerms, fields, "")
    if wanted is None or reader.problems:
        raise Refusal(*reader.problems)
    changes = wanted.changes()
    if changes.get("ends", terms.ends) != terms.ends:
        changes.setdefault("ends_at", 0)  # a number of rounds is no total
    if problems := list(term_problems(terms.model_copy(update=changes), mode, has_chips)):
        raise Refusal(*problems)
    changes = {key: value for key, value in changes.items() if value != getattr(terms, key)}
    if wanted.whole_game:  # earlier rounds may have had another stake than the present one
        changes = {"chips_per_point": terms.chips_per_point, "whole_game": True} | changes
    if not changes:
        raise Refusal(NO_CHANGE)
    if changes.keys() & {"ends", "ends_at"}:  # they stay a pair, whichever earlier change is undone
        changes = {"ends": terms.ends, "ends_at": terms.ends_at} | changes
    return NewTerms(kind="terms", **changes)


def invisible_names(names: Iterable[str], field: str) -> list[Problem]:
    """A name that is being given must show, though one that was stored need not."""
    return [invisible_name().at(field, name) for name in names if is_invisible(name)]


def _seat_problems(setup: Setup) -> Iterator[Problem]:
    if not 2 <= len(setup.players) <= MOST_SEATED:
        yield Problem("player-count", _PEOPLE_COUNT, {"count": len(setup.players)})
    keys = [name_key(name) for name in setup.players]
    for seat, name in enumerate(setup.players):
        if keys[seat] in keys[:seat]:
            yield Problem("duplicate-player", SAME_NAME, {"name": name})
    if setup.dealer and name_key(setup.dealer) not in keys:
        values = {"name": setup.dealer, "players": ", ".join(setup.players)}
        yield Problem("unknown-player", _UNKNOWN_DEALER, values)


def term_problems(terms: Terms, mode: str, has_chips: bool) -> Iterator[Problem]:
    if (terms.ends in ("rounds", "total")) != (terms.ends_at > 0):
        yield Problem("bad-end", _UNUSED_TARGET if terms.ends_at else _NO_TARGET)
    if terms.ends == "out-of-chips" and not has_chips:
        yield Problem("buy-in-needed", _NO_CHIPS)
    if mode == "chips" and terms.rules.stop_at_last_chip and not has_chips:
        yield Problem("buy-in-needed", _NO_LAST_CHIP)
    if mode == "points" and (has_chips or terms.chip_value != "0"):
        yield Problem("chips-only", _ONLY_POINTS)
