"""A round given wholly by flags. Values stay text here: they are checked as a file's are."""

import argparse
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from scorer.problems import N_, Problem, Refusal

_ROUND_FLAGS = {
    "winner": ("NAME", "who won"),
    "ending": ("ENDING", "stop (the default), president, three-ppeok, nagari, shodang or void"),
    "rules": ("PRESET", "moon-rabbit (the default) or korean"),
    "rule": ("KEY=VALUE", "change one house rule; may be repeated (see: scorer rules)"),
    "mode": ("MODE", "chips (the default) or points"),
    "chips-per-point": ("N", "the stake (default: 1)"),
    "nagari": ("N", "nagari endings since the last win"),
    "multiplier": ("N", "what the table agreed to multiply this round by (default: 1)"),
    "go-order": ("NAME,...", "who called each Go, in order"),
    "dokbak": ("NAME", "the loser who pays both shares"),
}
_PLAYER_FLAGS = {
    "player": ("NAME", "a player; the flags below describe the last one named"),
    "cards": ("CARDS", 'the pile, as in "1-gwang 3-gwang moon"; may be repeated'),
    "photo": ("FILE", "a photo of the pile; may be repeated"),
    "counts": ("KEY=N,...", "the pile as counted, as in gwang=3,rain,yul=5,godori; the rest is 0"),
    "answers": ("KEY=VALUE,...", "what is known of a loser, as in has_gwang=no,pi=6; the rest is unknown"),
    "points": ("N", "the winner's hand points before Go, in place of a pile"),
    "baks": ("BAK,...", "with --points, a loser's gwang-bak, pi-bak, yul-bak or tti-bak; may be repeated"),
    "go": ("N", "times they called Go"),
    "shakes": ("N", "shakes (Heudeum)"),
    "bombs": ("N", "bombs"),
    "cup": ("yul|pi", "how the cup counts (default: whichever is better for them)"),
    "bridge": ("yul|pi", "likewise, where the rules allow it"),
}
_EMPTY_WITH_CARDS = N_("A player cannot have both --empty and --cards.")
_NO_PLAYER_YET = N_("--{flag} describes a player, so it must come after a --player.")


class _InOrder(argparse.Action):
    def __call__(self, parser: Any, args: argparse.Namespace, value: Any, option: str | None = None) -> None:
        args.flags = [*args.flags, (self.option_strings[0].removeprefix("--"), value)]


def add_round_flags(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(flags=[])
    for title, flags in (("a round by flags, with no file", _ROUND_FLAGS), ("each player", _PLAYER_FLAGS)):
        group = parser.add_argument_group(title)
        for flag, (metavar, meaning) in flags.items():
            group.add_argument(f"--{flag}", action=_InOrder, metavar=metavar, help=meaning)
    group.add_argument("--empty", action=_InOrder, nargs=0, help="they captured nothing")
    group.add_argument("--seven-yul", action=_InOrder, nargs=0, help="with --points, the winner has 7 yul")


def round_from_flags(flags: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    round: dict[str, Any] = {"players": []}
    for flag, value in flags:
        if flag == "player":
            round["players"].append({"name": value})
        elif flag in _ROUND_FLAGS:
            _describe_round(round, flag, value)
        elif round["players"]:
            _describe_player(round["players"][-1], flag, value)
        else:
            raise Refusal(Problem("bad-flags", _NO_PLAYER_YET, {"flag": flag}))
    return round


def _describe_round(round: dict[str, Any], flag: str, value: str) -> None:
    if flag in ("rules", "rule"):
        for key, setting in _pairs(value) if flag == "rule" else [("preset", value)]:
            _set_once(round.setdefault("rules", {}), key, setting)
    else:
        _set_once(round, flag, value.split(",") if flag == "go-order" else value)


def _describe_player(player: dict[str, Any], flag: str, value: str) -> None:
    from scorer.cards.parsing import split_cards
    from scorer.rules.hands import SETS

    if flag == "empty":
        _set_once(player, "cards", ())
    elif flag == "cards":
        if player.get("cards") == ():
            raise Refusal(Problem("bad-flags", _EMPTY_WITH_CARDS))
        if names := split_cards(value):
            player.setdefault("cards", []).extend(names)
    elif flag == "seven-yul":
        _set_once(player, flag, True)
    elif flag == "baks":
        player.setdefault("baks", []).extend(value.replace(",", " ").split())
    elif flag == "photo":
        player.setdefault("photos", []).append(value)
    elif flag in ("counts", "answers"):
        for key, setting in _pairs(value):
            pile = player.setdefault(flag, {})
            if key.lower() in SETS and setting is True:
                pile.setdefault("sets", []).append(key)
            elif key.lower() == "sets":
                pile.setdefault("sets", []).append(setting)
            else:
                _set_once(pile, key, setting)
    else:
        _set_once(player, flag, value)


def _pairs(text: str) -> Iterator[tuple[str, str | bool]]:
    """`gwang=3,rain` is gwang at 3 and rain switched on."""
    for item in re.sub(r"\s*=\s*", "=", unicodedata.normalize("NFKC", text)).replace(",", " ").split():
        key, equals, value = item.partition("=")
        yield key, value if equals else True


def _set_once(fields: dict[str, Any], key: str, value: Any) -> None:
    from scorer.inputs.json_text import duplicate_key

    if key in fields:
        raise Refusal(duplicate_key(key))
    fields[key] = value
