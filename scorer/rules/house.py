"""The house rules. The presets, the form, `scorer rules` and the manual's table all come from this record."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from scorer.inputs.fields import SWITCH, Checked, Record, choice, whole
from scorer.problems import N_

DEFAULT_PRESET = "moon-rabbit"
PRESET_TITLES = {"moon-rabbit": N_("Moon Rabbit guide"), "korean": N_("Korean table")}
GROUPS = {
    "scoring": N_("Goal and hands"),
    "doubling": N_("Go and doublings"),
    "baks": N_("Baks"),
    "endings": N_("Other endings"),
    "side-payments": N_("Side payments"),
    "game": N_("The game"),
}


@dataclass(frozen=True)
class Rule:
    """`presets` holds the rule's value under each preset, in the order of PRESET_TITLES."""

    group: str
    title: str
    explanation: str
    accepts: Checked
    presets: tuple[Any, ...]
    labels: dict[str, str]


def _rule(group: str, presets: tuple[Any, ...], title: str, explanation: str, values: Any = SWITCH) -> Any:
    """`values` is SWITCH, a range from `whole`, or each choice with its label."""
    labels = values if isinstance(values, dict) else {}
    accepts = choice(*labels) if labels else values
    field: Any = Field(presets[0], title=title, description=explanation)
    field.metadata += [accepts, Rule(group, title, explanation, accepts, presets, labels)]
    return field


_GOAL = whole(1, 50)
_PRICE = whole(0, 1000)
_PI = whole(0, 20)
_YUL_OR_PI = {"either": N_("A yul or 2 pi"), "yul": N_("Always a yul")}


class HouseRules(Record):
    """A preset, and the rules in which this table differs from it."""

    preset: Annotated[str, choice(*PRESET_TITLES, code="unknown-preset")] = DEFAULT_PRESET

    goal_two: int = _rule(
        "scoring",
        (7, 7),
        N_("Goal, two players"),
        N_("The points needed to stop. At 7, godori alone (5 points) is not enough."),
        _GOAL,
    )
    goal_three: int = _rule(
        "scoring",
        (3, 3),
        N_("Goal, three players"),
        N_("The points needed to stop. At 3, hongdan alone is enough."),
        _GOAL,
    )
    four_gwang_without_rain: int = _rule(
        "scoring",
        (4, 4),
        N_("Four gwang without rain"),
        N_("Points for four gwang without the rain man. At 5, they beat four gwang with him (4)."),
        whole(1, 15),
    )
    cup: str = _rule(
        "scoring",
        ("either", "either"),
        N_("The cup"),
        N_("Whether September's cup may count as 2 pi. If so, 8 pi and the cup make 10 pi."),
        _YUL_OR_PI,
    )
    bridge: str = _rule(
        "scoring",
        ("yul", "yul"),
        N_("The bridge"),
        N_("Whether May's bridge may count as 2 pi. If so, 8 pi and the bridge make 10 pi."),
        _YUL_OR_PI,
    )
    go_bonus: str = _rule(
        "doubling",
        ("keep-two", "add-each"),
        N_("Three Go and more"),
        N_(
            "Each Go from the third doubles. 7 points with 3 Go make 18 by adding 2 first, 20 by adding 1 "
            "for each Go, 14 by only doubling, and 10 by only adding."
        ),
        {
            "keep-two": N_("Add 2, then double"),
            "add-each": N_("Add 1 for each Go, then double"),
            "double-only": N_("Only double"),
            "flat": N_("Only add 1 for each Go"),
        },
    )
    shakes: str = _rule(
        "doubling",
        ("once", "each"),
        N_("Shakes and bombs"),
        N_(
            "The winner's shakes (Heudeum) and bombs double the score. With one of each, 7 points make 14, "
            "or 28 if each one doubles."
        ),
        {
            "once": N_("Double once in all"),
            "each": N_("Each one doubles"),
            "shakes-only": N_("Each shake doubles, bombs do not"),
        },
    )
    nagari: str = _rule(
        "doubling",
        ("once", "stack"),
        N_("After nagari"),
        N_(
            "A round with no winner doubles the next win. After two in a row, 7 points make 14, or 28 if "
            "each one doubles."
        ),
        {"once": N_("Double once in all"), "stack": N_("Each one doubles"), "off": N_("Off")},
    )
    nagari_cap: int = _rule(
        "doubling",
        (8, 8),
        N_("Largest nagari carry"),
        N_(
            "The most that nagari can multiply by, or 0 for no limit. At 8, a fourth nagari in a row adds "
            "nothing."
        ),
        whole(0, 1024),
    )
    share_cap: int = _rule(
        "doubling",
        (0, 0),
        N_("Largest share"),
        N_(
            "The most points that one loser's share can reach, or 0 for no limit. At 50, a share of 56 "
            "becomes 50."
        ),
        whole(0, 1_000_000),
    )
    gwang_bak: bool = _rule(
        "baks",
        (True, True),
        N_("Gwang bak"),
        N_("When the winner scores with gwang, a loser with no gwang pays double: 14 for 7 points."),
    )
    pi_bak: bool = _rule(
        "baks",
        (True, True),
        N_("Pi bak"),
        N_("When the winner scores with pi, a loser with few pi pays double: 14 for 7 points."),
    )
    pi_bak_max_two: int = _rule(
        "baks",
        (4, 7),
        N_("Pi bak up to, two players"),
        N_("The most pi that still suffers pi bak. At 7, a loser needs 8 pi to be safe."),
        _PI,
    )
    pi_bak_max_three: int = _rule(
        "baks",
        (4, 5),
        N_("Pi bak up to, three players"),
        N_("The most pi that still suffers pi bak. At 5, a loser needs 6 pi to be safe."),
        _PI,
    )
    pi_bak_zero_exempt: bool = _rule(
        "baks",
        (False, True),
        N_("No pi, no pi bak"),
        N_("A loser with no pi at all escapes pi bak: for 7 points, 0 pi pays 7 and 1 pi pays 14."),
    )
    empty_pile_exempt: bool = _rule(
        "baks",
        (False, False),
        N_("No cards, no payment"),
        N_(
            "After a stop for chips, a loser who captured nothing pays 0 instead of 7, and nobody covers "
            "that share."
        ),
    )
    yul_bak: str = _rule(
        "baks",
        ("winner-seven", "winner-seven"),
        N_("Yul bak"),
        N_("Who pays double when the winner has 7 or more yul: 16 for 8 points."),
        {
            "winner-seven": N_("Every loser pays double"),
            "loser-none": N_("Only a loser with no yul"),
            "off": N_("Off"),
        },
    )
    go_bak_two: str = _rule(
        "baks",
        ("double", "double"),
        N_("Go bak, two players"),
        N_("A player who called Go and then lost pays double: 14 for 7 points."),
        {"double": N_("The caller pays double"), "off": N_("Off")},
    )
    go_bak_three: str = _rule(
        "baks",
        ("double-all", "cover"),
        N_("Go bak, three players"),
        N_(
            "A player who called Go and then lost pays both shares. For 3 points that is 6, or 9 with their"
            " own doubled, or 12 with both doubled."
        ),
        {
            "cover": N_("Pays both shares"),
            "double-own": N_("Pays both, their own doubled"),
            "double-all": N_("Pays both, both doubled"),
            "off": N_("Off"),
        },
    )
    two_callers: str = _rule(
        "baks",
        ("split", "last"),
        N_("Both losers called Go"),
        N_(
            "Who suffers go bak. If South called and then West, the last to call is West. Where each pays "
            "their own, a go bak that doubles does so for both."
        ),
        {
            "first": N_("The first to call pays both"),
            "last": N_("The last to call pays both"),
            "split": N_("Each pays their own"),
        },
    )
    president_two: int = _rule(
        "endings",
        (5, 7),
        N_("President, two players"),
        N_("Points for being dealt all four cards of a month, or 0 for off. At 7, the loser pays 7 at once."),
        _PRICE,
    )
    president_three: int = _rule(
        "endings",
        (5, 5),
        N_("President, three players"),
        N_(
            "Points for being dealt all four cards of a month, or 0 for off. At 5, each loser pays 5 at once."
        ),
        _PRICE,
    )
    three_ppeok_two: int = _rule(
        "endings",
        (0, 7),
        N_("Three ppeok, two players"),
        N_("Points for a third ppeok in one round, or 0 for off. At 7, the round ends and the loser pays 7."),
        _PRICE,
    )
    three_ppeok_three: int = _rule(
        "endings",
        (0, 3),
        N_("Three ppeok, three players"),
        N_(
            "Points for a third ppeok in one round, or 0 for off. At 3, the round ends and each loser pays 3."
        ),
        _PRICE,
    )
    opening_ppeok_two: int = _rule(
        "side-payments",
        (0, 7),
        N_("Opening ppeok, two players"),
        N_("Points for a ppeok on a player's first turn, or 0 for off. At 7, the other player pays 7."),
        _PRICE,
    )
    opening_ppeok_three: int = _rule(
        "side-payments",
        (0, 3),
        N_("Opening ppeok, three players"),
        N_("Points for a ppeok on a player's first turn, or 0 for off. At 3, both others pay 3."),
        _PRICE,
    )
    second_ppeok_two: int = _rule(
        "side-payments",
        (0, 14),
        N_("Second ppeok in a row, two players"),
        N_("Points for a ppeok on the second turn too, or 0 for off. At 14, the other player pays 14."),
        _PRICE,
    )
    second_ppeok_three: int = _rule(
        "side-payments",
        (0, 6),
        N_("Second ppeok in a row, three players"),
        N_("Points for a ppeok on the second turn too, or 0 for off. At 6, both others pay 6."),
        _PRICE,
    )
    third_ppeok_two: int = _rule(
        "side-payments",
        (0, 21),
        N_("Third ppeok in a row, two players"),
        N_("Points for a ppeok on the third turn too, or 0 for off. At 21, the other player pays 21."),
        _PRICE,
    )
    third_ppeok_three: int = _rule(
        "side-payments",
        (0, 9),
        N_("Third ppeok in a row, three players"),
        N_("Points for a ppeok on the third turn too, or 0 for off. At 9, both others pay 9."),
        _PRICE,
    )
    opening_ttadak_two: int = _rule(
        "side-payments",
        (0, 7),
        N_("Opening ttadak, two players"),
        N_("Points for a ttadak on a player's first turn, or 0 for off. At 7, the other player pays 7."),
        _PRICE,
    )
    opening_ttadak_three: int = _rule(
        "side-payments",
        (0, 3),
        N_("Opening ttadak, three players"),
        N_("Points for a ttadak on a player's first turn, or 0 for off. At 3, both others pay 3."),
        _PRICE,
    )
    gwang_sale_price: int = _rule(
        "side-payments",
        (0, 1),
        N_("Price of a sold gwang"),
        N_(
            "Points for each gwang of a player who must sit out, or 0 for off. At 1, two gwang bring 2 from"
            " each payer."
        ),
        _PRICE,
    )
    gwang_sale_extras: bool = _rule(
        "side-payments",
        (False, False),
        N_("Ssangpi and jokers sell too"),
        N_("Ssangpi and jokers sell like gwang: one gwang and one joker are two cards sold."),
    )
    gwang_sale_payers: str = _rule(
        "side-payments",
        ("non-dealers", "non-dealers"),
        N_("Who pays for sold gwang"),
        N_("Whether the dealer pays too. A sale worth 2 points brings 4 without the dealer, and 6 with."),
        {"non-dealers": N_("The two who do not deal"), "all": N_("All three players")},
    )
    dokbak: bool = _rule(
        "side-payments",
        (False, True),
        N_("Dokbak"),
        N_("By agreement, a loser who fed the winner or refused a shodang pays both shares: 6 for 3 points."),
    )
    next_dealer: str = _rule(
        "game",
        ("leader", "winner"),
        N_("Next dealer"),
        N_(
            "Who deals next. If South wins a round while North is still ahead, the leader is North and the "
            "winner South."
        ),
        {"leader": N_("Whoever leads the game"), "winner": N_("The round's winner")},
    )
    stop_at_last_chip: bool = _rule(
        "game",
        (False, False),
        N_("Stop at the last chip"),
        N_("Nobody pays more than they have: a loser with 20 chips who owes 56 pays 20."),
    )

    def at_table(self, rule: str, players: int) -> Any:
        """The value of a rule that comes in a pair: `at_table("goal", 2)` is `goal_two`."""
        return getattr(self, f"{rule}_two" if players == 2 else f"{rule}_three")

    def carry(self, nagari: int) -> int:
        """What a win is multiplied by after that many nagari in a row."""
        doublings = {"off": 0, "once": min(nagari, 1), "stack": nagari}[self.nagari]
        return min(2**doublings, self.nagari_cap) if self.nagari_cap else 2**doublings

    def to_json(self) -> dict[str, Any]:
        return self.model_dump()
