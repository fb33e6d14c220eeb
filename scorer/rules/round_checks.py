"""Whether the players, the ending and the calls of a round agree with each other and with its rules."""

from collections.abc import Collection, Iterator
from typing import Any

from scorer.inputs.fields import name_key
from scorer.problems import N_, Problem
from scorer.rules.round import ENDINGS_WITHOUT_WINNER, Player, Round

_PLAYER_COUNT = N_("A round has two or three players, not {count}.")
SAME_NAME = N_("Two players are called {name}. Give each a name of their own.")
_NO_WINNER = N_("Say who won.")
_UNKNOWN_WINNER = N_("The winner, {name}, is not among the players: {players}.")
_UNKNOWN_PLAYER = N_("{field} names {name}, who is not among the players: {players}.")
_NOBODY_WINS = N_("Nobody wins a round that ends in nagari or a redeal. Leave the winner out.")
_ENDING_OFF = N_("These house rules do not play this ending: {rule} is 0.")
_DOKBAK_OFF = N_("These house rules do not play dokbak.")
_BAD_DOKBAK = N_("Dokbak needs three players who play for chips, and one of the two losers to pay.")
_ORDER_NEEDED = N_("{first} and {second} both called Go, so the order of the calls is needed (go_order).")
_ORDER_DIFFERS = N_("{name} has {go} Go, but {listed} in the order of the calls (go_order).")
_CUP_IS_YUL = N_("{name} cannot count the cup as pi: these house rules keep it a yul.")
_BRIDGE_IS_YUL = N_("{name} cannot count the bridge as pi: these house rules keep it a yul.")


def _problem(code: str, template: str, field: str, **values: Any) -> Problem:
    return Problem(code, template, {"field": field, **values}, {"field": field})


def seat_problems(round: Round) -> Iterator[Problem]:
    if len(round.players) not in (2, 3):
        yield _problem("player-count", _PLAYER_COUNT, "players", count=len(round.players))
    seen = set()
    for player in round.players:
        if name_key(player.name) in seen:
            yield _problem("duplicate-player", SAME_NAME, "players", name=player.name)
        seen.add(name_key(player.name))


def ending_problems(round: Round, unread_rules: Collection[str]) -> Iterator[Problem]:
    names = [player.name for player in round.players]
    players = ", ".join(names)
    if round.ending in ENDINGS_WITHOUT_WINNER:
        if round.winner is not None:
            yield _problem("unexpected-winner", _NOBODY_WINS, "winner")
    elif round.winner is None:
        yield _problem("winner-needed", _NO_WINNER, "winner")
    elif round.winner not in names:
        yield _problem("unknown-winner", _UNKNOWN_WINNER, "winner", name=round.winner, players=players)

    for field, named in (("go_order", round.go_order), ("dokbak", [round.dokbak])):
        for name in dict.fromkeys(named):
            if name is not None and name not in names:
                yield _problem("unknown-player", _UNKNOWN_PLAYER, field, name=name, players=players)

    if round.ending in ("president", "three-ppeok"):
        rule = round.ending.replace("-", "_") + ("_two" if len(names) == 2 else "_three")
        if rule not in unread_rules and not getattr(round.rules, rule):
            yield _problem("ending-off", _ENDING_OFF, "ending", rule=rule)
    if round.dokbak is not None:
        if "dokbak" not in unread_rules and not round.rules.dokbak:
            yield _problem("dokbak-off", _DOKBAK_OFF, "dokbak")
        if len(names) != 3 or round.mode != "chips" or round.winner in (None, round.dokbak):
            yield _problem("bad-dokbak", _BAD_DOKBAK, "dokbak")


def needs_go_order(round: Round) -> bool:
    """Whether both losers called Go and the rules ask who was first."""
    rules = round.rules
    return (
        sum(loser.go > 0 for loser in round.losers) == 2
        and (round.ending, round.mode) == ("stop", "chips")
        and rules.two_callers != "split"
        and rules.go_bak_three != "off"
    )


def call_problems(round: Round, unread_rules: Collection[str] = ()) -> Iterator[Problem]:
    if not round.go_order:
        if needs_go_order(round) and {"two_callers", "go_bak_three"}.isdisjoint(unread_rules):
            first, second = (loser.name for loser in round.losers)
            yield _problem("go-order-needed", _ORDER_NEEDED, "go_order", first=first, second=second)
        return
    for player in round.players:
        listed = round.go_order.count(player.name)
        # The winner's own calls decide nothing, so they may be left out.
        if listed != player.go and (listed or player.name != round.winner):
            yield _problem(
                "bad-go-order", _ORDER_DIFFERS, "go_order", name=player.name, go=player.go, listed=listed
            )


def player_problems(round: Round, player: Player, unread_rules: Collection[str]) -> Iterator[Problem]:
    name = {"name": player.name}
    if player.cup == "pi" and round.rules.cup == "yul" and "cup" not in unread_rules:
        yield Problem("reading-forbidden", _CUP_IS_YUL, name)
    if player.bridge == "pi" and round.rules.bridge == "yul" and "bridge" not in unread_rules:
        yield Problem("reading-forbidden", _BRIDGE_IS_YUL, name)
