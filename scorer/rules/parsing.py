"""From JSON as people type it to a Round, with all of its problems at once."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from scorer.cards import COPIES, sort_cards
from scorer.cards.parsing import parse_card, split_cards
from scorer.inputs.fields import BadValue, InputReader, inside, invisible_name, missing, name_key
from scorer.inputs.typed_text import UNPRINTABLE, is_invisible
from scorer.limits import PHOTOS_IN_ROUND
from scorer.problems import N_, Problem, Refusal
from scorer.rules.deck_checks import deck_problems
from scorer.rules.hands import SETS
from scorer.rules.presets import RULES, read_rules
from scorer.rules.round import BAK_TITLES, Answers, Counts, Player, Round
from scorer.rules.round_checks import (
    call_problems,
    ending_problems,
    order_problems,
    player_problems,
    seat_problems,
    typed_problems,
)

_MOST_PLAYERS_READ = 6
_MOST_CARDS_READ = 100
_MOST_CALLS_READ = 60
_LONGEST_PILE_TEXT = 2000
_LONGEST_PATH = 1000

_NOT_A_CARD = N_("{field} must be a card's name, such as 8-gwang, not {value}.")
_PILE_TOO_LONG = N_("{field} is longer than {most} characters.")
_NOT_A_PATH = N_("{field} must be the path of a photo, not {value}.")
_NO_PHOTOS = N_("{field}: paths of photos are read only from a round's file. Give the cards here.")
_TOO_MANY_PHOTOS = N_("A round can have at most {most} photos.")
_TWO_PILES = N_("{field}: give a pile as cards and photos, or as counts, or as answers, not in two ways.")
_POINTS_AND_PILE = N_("{field}: give the typed points or the pile, not both.")


@dataclass(frozen=True)
class Examined:
    """As much of a round as could be read.

    `payable` says that its players, winner, ending and rules are sound, whatever else is wrong.
    `faulty` names the players whose own entries are not. `lacks` is a missing order of the calls, which
    is no fault in a round that is still being entered.
    """

    round: Round | None
    problems: tuple[Problem, ...]
    payable: bool = False
    faulty: frozenset[str] = frozenset()
    lacks: tuple[Problem, ...] = ()


def parse_round(data: Any) -> Round:
    """The round that `data` describes. It may still lack facts, which `questions` names."""
    examined = examine_round(data)
    if examined.round is None or examined.problems:
        raise Refusal(*examined.problems)
    return examined.round


def examine_round(data: Any, allow_photos: bool = False) -> Examined:
    reader = InputReader()
    fields = reader.fields(Round, data.to_json() if isinstance(data, Round) else data, "")
    if fields is None:
        return Examined(None, tuple(reader.problems))
    fields["rules"] = read_rules(reader, fields.get("rules"))
    players = _read_players(reader, fields.get("players"), allow_photos)
    fields["players"] = tuple(players.values())
    if "go_order" in fields:
        fields["go_order"] = reader.items(fields["go_order"], "go_order", _MOST_CALLS_READ) or ()
    round = reader.build(Round, fields, "")
    assert round is not None  # every field but `players` has a default
    return _check(reader, _with_names_as_seated(round), players)


def _check(reader: InputReader, round: Round, players: dict[str, Player]) -> Examined:
    """Run each check whose facts were read, so that one mistake is not reported as several."""
    wrong = {problem.details["field"] for problem in reader.problems}
    faulty = frozenset(player.name for place, player in players.items() if reader.found_fault_in(place))
    seated = not any(field == "players" or field.endswith(".name") or _is_player(field) for field in wrong)
    ended = not wrong & {"ending", "winner", "mode"}
    unread = _unread_rules(wrong)

    table = list(seat_problems(round)) if seated else []
    if seated and ended:
        table += ending_problems(round, unread)
    known = seated and ended and not table
    lacks: list[Problem] = []
    if known and not any(field.endswith(".go") or field.startswith("go_order") for field in wrong):
        miscounted = list(call_problems(round))
        table += miscounted
        lacks += () if miscounted else order_problems(round, unread)
    for place, player in players.items():
        reader.note(player_problems(round, player, unread), place)
        if known and round.ending == "stop" and not any(field.endswith(".points") for field in wrong):
            reader.note(typed_problems(round, player, unread), place)
    problems = (*reader.problems, *table, *deck_problems(round))
    return Examined(round, problems, known and not unread, faulty, tuple(lacks))


def _unread_rules(wrong: set[str]) -> Collection[str]:
    """The rules whose values are not known. A wrong preset or a misspelt key may be about any of them."""
    keys = {field.removeprefix("rules.") for field in wrong if field.startswith("rules")}
    return keys if all(key in RULES for key in keys) else RULES


def _is_player(field: str) -> bool:
    return field.startswith("players[") and "." not in field


def _with_names_as_seated(round: Round) -> Round:
    """Spell the winner and the callers as the list of players does."""
    names = [player.name for player in round.players]
    if {round.winner, round.dokbak, *round.go_order} <= {None, *names}:
        return round
    spelling = {name_key(name): name for name in names}

    def spelt(name: str | None) -> str | None:
        return name and spelling.get(name_key(name), name)

    return round.model_copy(
        update={
            "winner": spelt(round.winner),
            "dokbak": spelt(round.dokbak),
            "go_order": tuple(map(spelt, round.go_order)),
        }
    )


def _read_players(reader: InputReader, data: Any, allow_photos: bool) -> dict[str, Player]:
    """The players by their places in the input."""
    if data is None:
        reader.problems.append(missing().at("players", None))
        return {}
    players = {}
    for seat, entry in enumerate(reader.items(data, "players", _MOST_PLAYERS_READ) or ()):
        place = inside("players", seat)
        if player := _read_player(reader, entry, place, allow_photos):
            players[place] = player
    if sum(len(player.photos) for player in players.values()) > PHOTOS_IN_ROUND:
        reader.note([Problem("too-many-photos", _TOO_MANY_PHOTOS, {"most": PHOTOS_IN_ROUND})], "photos")
        return {place: player.model_copy(update={"photos": ()}) for place, player in players.items()}
    return players


def _read_player(reader: InputReader, data: Any, place: str, allow_photos: bool) -> Player | None:
    fields = reader.fields(Player, data, place)
    if fields is None:
        return None
    if "cards" in fields:
        fields["cards"] = _read_cards(reader, fields["cards"], f"{place}.cards")
    if "photos" in fields:
        fields["photos"] = tuple(_read_photos(reader, fields["photos"], f"{place}.photos", allow_photos))
    if "counts" in fields:
        fields["counts"] = _read_counts(reader, fields["counts"], f"{place}.counts")
    if "answers" in fields:
        answers = reader.record(Answers, fields["answers"], f"{place}.answers")
        fields["answers"] = answers if answers and answers.model_fields_set else None
    if "baks" in fields:
        fields["baks"] = _read_words(reader, fields["baks"], f"{place}.baks", 2 * len(BAK_TITLES))
    has_cards = fields.get("cards") is not None or bool(fields.get("photos"))
    if has_cards + bool(fields.get("counts")) + bool(fields.get("answers")) > 1:
        reader.problems.append(BadValue("pile-given-twice", _TWO_PILES).at(f"{place}.counts", None))
        fields |= {"counts": None, "answers": None}
    elif "points" in fields and (has_cards or fields.get("counts")):
        reader.problems.append(BadValue("pile-given-twice", _POINTS_AND_PILE).at(f"{place}.points", None))
        del fields["points"]
    player = reader.build(Player, fields, place, name=place)
    if player and is_invisible(player.name):
        reader.problems.append(invisible_name().at(f"{place}.name", player.name))
    return player


def _read_words(reader: InputReader, data: Any, place: str, most: int) -> Sequence[Any]:
    """A list, which may also be typed as one text with commas or spaces."""
    words = data.replace(",", " ").split() if isinstance(data, str) else data
    return reader.items(words, place, most) or ()


def _read_counts(reader: InputReader, data: Any, place: str) -> Counts | None:
    fields = reader.fields(Counts, data, place)
    if fields is None:
        return None
    if "sets" in fields:
        fields["sets"] = _read_words(reader, fields["sets"], f"{place}.sets", len(SETS))
    counts = reader.build(Counts, fields, place)
    return None if reader.found_fault_in(place) else counts


def _read_cards(reader: InputReader, data: Any, place: str) -> tuple[str, ...] | None:
    if isinstance(data, str):
        data = _split_pile(reader, data, place)
        if not data:
            return None  # a blank is a pile that nobody filled in; an empty pile is []
    cards = []
    for index, name in enumerate(reader.items(data, place, _MOST_CARDS_READ) or ()):
        if not isinstance(name, str):
            reader.problems.append(BadValue("unknown-card", _NOT_A_CARD).at(inside(place, index), name))
            continue
        try:
            cards.append(name if name in COPIES else parse_card(name))
        except Refusal as refusal:
            reader.note(refusal.problems, inside(place, index))
    return sort_cards(cards)


def _split_pile(reader: InputReader, text: str, place: str) -> list[str]:
    if len(text) > _LONGEST_PILE_TEXT:
        reader.problems.append(BadValue("bad-value", _PILE_TOO_LONG, most=_LONGEST_PILE_TEXT).at(place, text))
        return []
    try:
        return split_cards(text)
    except Refusal as refusal:
        reader.note(refusal.problems, place)
        return []


def _is_path(value: Any) -> bool:
    return hasattr(value, "__fspath__")


def _read_photos(reader: InputReader, data: Any, place: str, allowed: bool) -> Iterator[str]:
    if data != [] and not allowed:
        reader.problems.append(BadValue("photos-not-allowed", _NO_PHOTOS).at(place, data))
        return
    paths = [data] if isinstance(data, str) or _is_path(data) else data
    for index, given in enumerate(reader.items(paths, place, PHOTOS_IN_ROUND) or ()):
        path = given.__fspath__() if _is_path(given) else given
        if (
            isinstance(path, str)
            and 0 < len(path.strip()) <= _LONGEST_PATH
            and not UNPRINTABLE.search(path.strip())
        ):
            yield path.strip()
        else:
            reader.problems.append(BadValue("bad-value", _NOT_A_PATH).at(inside(place, index), path))
