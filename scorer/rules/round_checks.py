"""Whether the players, the ending and the calls of a round agree with each other and with its rules."""

from collections.abc import Collection, Iterator
from typing import Any

from scorer.inputs.fields import name_key
from scorer.problems import N_, Problem
from scorer.rules.piles import typed_baks
from scorer.rules.round import ENDINGS_WITHOUT_WINNER, Bak, Player, Round, dokbak_payers, endings_played

_PLAYER_COUNT = N_("A round has two or three players, not {count}.")
SAME_NAME = N_("Two players are called {name}. Give each a name of their own.")
_NO_WINNER = N_("Say who won.")
_UNKNOWN_WINNER = N_("The winner, {name}, is not among the players: {players}.")
_UNKNOWN_PLAYER = N_("{field} names {name}, who is not among the players: {players}.")
_NOBODY_WINS = N_("Nobody wins a round that ends in nagari, a shodang or a redeal. Leave the winner out.")
_ENDING_OFF = N_("These house rules do not play this ending. Give it a price there first.")
_SHODANG_OF_TWO = N_("A shodang takes three players.")
_DOKBAK_OFF = N_("These house rules do not play dokbak.")
_BAD_DOKBAK = N_("Dokbak needs three players who play for chips, and one of the two losers to pay.")
_ORDER_NEEDED = N_("{first} and {second} both called Go, so the order of the calls is needed (go_order).")
_REVERSE_NEEDED = N_(
    "{name} and a loser both called Go, so reverse Go needs the order of all the calls (go_order)."
)
_ORDER_DIFFERS = N_("{name} has {go} Go, but {listed} in the order of the calls (go_order).")
_CUP_IS_YUL = N_("{name} cannot count the cup as pi: these house rules keep it a yul.")
_BRIDGE_IS_YUL = N_("{name} cannot count the bridge as pi: these house rules keep it a yul.")
_LOSERS_POINTS = N_("{name} did not win, so they have no points or seven yul to type.")
_WINNERS_BAKS = N_("{name} won, so they suffer no bak.")
_ONLY_WITH_POINTS = N_(
    "Baks and seven yul are typed only with the winner's points. Otherwise the piles tell."
)
_BAK_OFF: dict[Bak, str] = {
    "gwang-bak": N_("These house rules do not play gwang bak."),
    "pi-bak": N_("These house rules do not play pi bak."),
    "yul-bak": N_("Under these house rules a loser with no yul suffers no yul bak of their own."),
    "tti-bak": N_("These house rules do not play tti bak."),
}
_ENDING_RULES = {"president_two", "president_three", "three_ppeok_two", "three_ppeok_three"}
_ORDER_RULES = {"two_callers", "go_bak_three", "reverse_go"}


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

    if round.ending not in endings_played(round.rules, len(names)):
        if round.ending == "shodang":
            yield _problem("ending-off", _SHODANG_OF_TWO, "ending")
        elif _ENDING_RULES.isdisjoint(unread_rules):
            yield _problem("ending-off", _ENDING_OFF, "ending")
    if round.dokbak is not None:
        if "dokbak" not in unread_rules and not round.rules.dokbak:
            yield _problem("dokbak-off", _DOKBAK_OFF, "dokbak")
        # What is wrong besides the house rule is a problem of its own.
        allowed = round.model_copy(update={"rules": round.rules.model_copy(update={"dokbak": True})})
        if not dokbak_payers(allowed) or round.dokbak == round.winner:
            yield _problem("bad-dokbak", _BAD_DOKBAK, "dokbak")


def needs_go_order(round: Round) -> bool:
    """Whether both losers called Go, and the rules ask which of them was first or last."""
    rules = round.rules
    return (
        rules.two_callers != "split"
        and rules.go_bak_three != "off"
        and (round.ending, round.mode) == ("stop", "chips")
        and sum(loser.go > 0 for loser in round.losers) == 2
    )


def may_be_reverse_go(round: Round) -> bool:
    """Whether the winner and a loser both called Go, and the rules ask in which order."""
    return (
        round.rules.reverse_go > 1
        and round.ending == "stop"
        and round.player(round.winner).go > 0
        and any(loser.go for loser in round.losers)
    )


def order_problems(round: Round, unread_rules: Collection[str] = ()) -> Iterator[Problem]:
    """The refusal for an order of calls that is needed and was not given."""
    if not _ORDER_RULES.isdisjoint(unread_rules):
        return
    if not round.go_order and needs_go_order(round):
        first, second = (loser.name for loser in round.losers)
        yield _problem("go-order-needed", _ORDER_NEEDED, "go_order", first=first, second=second)
    elif round.winner not in round.go_order and may_be_reverse_go(round):
        yield _problem("go-order-needed", _REVERSE_NEEDED, "go_order", name=round.winner)


def call_problems(round: Round) -> Iterator[Problem]:
    """Where the order of the calls disagrees with their numbers. The winner's may be left out of it."""
    for player in round.players if round.go_order else ():
        listed = round.go_order.count(player.name)
        if listed != player.go and (listed or player.name != round.winner):
            yield _problem(
                "bad-go-order", _ORDER_DIFFERS, "go_order", name=player.name, go=player.go, listed=listed
            )


def typed_problems(round: Round, player: Player, unread_rules: Collection[str]) -> Iterator[Problem]:
    """What is wrong with the points, the seven yul and the baks that were typed for a player of a Stop."""
    name, won = {"name": player.name}, player.name == round.winner
    if not won and (player.points is not None or player.seven_yul):
        yield Problem("misplaced-points", _LOSERS_POINTS, name)
    if won and player.baks:
        yield Problem("misplaced-baks", _WINNERS_BAKS, name)
    elif not round.is_typed and (player.seven_yul if won else player.baks):
        yield Problem("points-needed", _ONLY_WITH_POINTS)
    elif not unread_rules:
        for bak in dict.fromkeys(player.baks or ()):
            if bak not in typed_baks(round.rules):
                yield Problem("bak-off", _BAK_OFF[bak], details={"player": player.name, "bak": bak})


def player_problems(round: Round, player: Player, unread_rules: Collection[str]) -> Iterator[Problem]:
    name = {"name": player.name}
    if player.cup == "pi" and round.rules.cup == "yul" and "cup" not in unread_rules:
        yield Problem("reading-forbidden", _CUP_IS_YUL, name)
    if player.bridge == "pi" and round.rules.bridge == "yul" and "bridge" not in unread_rules:
        yield Problem("reading-forbidden", _BRIDGE_IS_YUL, name)
