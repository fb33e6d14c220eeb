"""What a table plays for, and amounts written as money. Money is decimal, and is never rounded."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal, localcontext
from typing import Annotated, Any, Literal

from babel.core import get_global
from babel.numbers import format_currency, get_currency_precision, get_territory_currencies, is_currency

from scorer.inputs.fields import BadValue, Checked, Record, choice, whole
from scorer.inputs.typed_text import UNPRINTABLE, folded
from scorer.problems import N_, Problem, Refusal, Translate

CURRENCY_LENGTH = 12
MOST_CHIPS_PER_POINT = 1_000_000
KOREAN_STAKE = "100"

_EXACT = Context(prec=80)
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,9}(\.[0-9]{1,8})?|\.[0-9]{1,8}")
# In some countries 1.000 is a thousand, and in others 1,000 is one.
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{2}0|,[0-9]{3})")
_NOT_A_VALUE = N_("{field} must be an amount such as 100 or 0.05, with no thousands separator, not {value}.")
_UNIT = r"(?:[a-z]{0,2}[$€£¥₩]|원|won|krw|usd)?"
_AROUND_A_NUMBER = re.compile(rf"{_UNIT}\s*([0-9][0-9.,]*|\.[0-9]+)\s*{_UNIT}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,][0-9]{3})+")

_CHIPS = (N_("{amount} chip"), N_("{amount} chips"))
_POINTS = (N_("{amount} point"), N_("{amount} points"))
_STAKE_TOO_HIGH = N_("A point can be worth at most {most}.")
_NOT_A_CURRENCY = N_("{field} must be a code such as KRW, or a word of at most {most} letters, not {value}.")


def _read_value(value: Any) -> str:
    text = f"{Decimal(str(value)):f}" if type(value) in (int, float, Decimal) else value
    if isinstance(text, str) and len(text) < 40:
        text = folded(text).strip()
        if _PLAIN_DECIMAL.fullmatch(number := text.replace(",", ".")) and not _AMBIGUOUS.fullmatch(text):
            return f"{Decimal(number).normalize():f}"
    raise BadValue("bad-value", _NOT_A_VALUE)


def _read_currency(value: Any) -> str:
    if (
        not isinstance(value, str)
        or len(value.strip()) > CURRENCY_LENGTH
        or UNPRINTABLE.search(value.strip())
    ):
        raise BadValue("bad-value", _NOT_A_CURRENCY, most=CURRENCY_LENGTH)
    code = folded(value).strip().upper()
    return code if is_currency(code) else value.strip()


ChipValue = Annotated[str, Checked(_read_value, {"type": ["string", "number"], "examples": ["100", "0.01"]})]
Currency = Annotated[str, Checked(_read_currency, {"type": "string", "maxLength": CURRENCY_LENGTH})]


class Wager(Record):
    """A wager is what a table plays for: money, chips that may have a value, or plain points.

    All sums are worked out in whole chips. At a table that plays for money, a chip is the smallest coin, so
    100 won a point is 100 chips a point at 1 won each. The stake can then change in the middle of a game.
    """

    mode: Annotated[str, choice("chips", "points")] = "chips"
    chips_per_point: Annotated[int, whole(1, MOST_CHIPS_PER_POINT)] = 1
    chip_value: ChipValue = "0"
    currency: Currency = ""

    @staticmethod
    def for_money(point_value: Decimal, currency: str) -> "Wager":
        """Return the wager at which a point is worth this much. A value of 0 gives chips without money."""
        if not point_value:
            return Wager()
        places = max(_places(currency), -int(point_value.normalize().as_tuple().exponent))
        coin = Decimal(1).scaleb(-places)
        if point_value > (most := coin * MOST_CHIPS_PER_POINT):
            raise Refusal(Problem("out-of-range", _STAKE_TOO_HIGH, {"most": f"{most:,f} {currency}"}))
        return Wager(chips_per_point=int(point_value / coin), chip_value=f"{coin:f}", currency=currency)

    @property
    def has_money(self) -> bool:
        return self.mode == "chips" and self.chip_value != "0"

    @property
    def plays_for(self) -> Literal["money", "chips", "points"]:
        """This is "money" where a chip is only a coin, so that people need never hear of chips."""
        if self.mode == "points":
            return "points"
        value = Decimal(self.chip_value)
        is_coin = value.as_tuple().digits == (1,) and value.scaleb(_places(self.currency)) <= 1
        return "money" if is_coin else "chips"

    @property
    def point_value(self) -> Decimal:
        return self.worth(self.chips_per_point)

    def worth(self, chips: int) -> Decimal:
        return _EXACT.multiply(Decimal(chips), Decimal(self.chip_value))

    def chips_for(self, money: Decimal) -> int | None:
        """Return how many chips are worth this money, or None if no whole number is."""
        chips, left_over = _EXACT.divmod(money, Decimal(self.chip_value))
        return None if left_over else int(chips)

    def text(self, chips: int, language: str, translate: Translate = N_, signed: bool = False) -> str:
        """Write an amount as people at this table say it: 2,400원, $0.56, 24 chips or 24 points."""
        sign = "−" if chips < 0 else "+" if signed and chips else ""
        if self.has_money:
            return sign + money_text(self.worth(abs(chips)), self.currency, language)
        one, many = _POINTS if self.mode == "points" else _CHIPS
        return translate(one if abs(chips) == 1 else many).format(amount=f"{sign}{abs(chips):,}")


def money_text(amount: Decimal, currency: str, language: str) -> str:
    """Write 2,400원 or $0.56. A currency that is not an ISO code follows the number as it was typed."""
    if (currency, language) == ("KRW", "ko"):
        return f"{amount.normalize(_EXACT):,f}원"
    if not is_currency(currency):
        return f"{amount:,f} {currency}".strip()
    with localcontext(_EXACT):
        is_whole_coins = amount.scaleb(_places(currency)) % 1 == 0
        return format_currency(amount, currency, locale=language, decimal_quantization=is_whole_coins)


def read_money(text: str, currency: str, field: str) -> Decimal:
    """Read an amount as people type it: 100, 100원, $0.05, or 1,000 in a currency without cents."""
    number = text
    if found := _AROUND_A_NUMBER.fullmatch(folded(text).strip()):
        number = found[1]
        if is_currency(currency) and not _places(currency) and _GROUPED.fullmatch(number):
            number = re.sub("[.,]", "", number)
    try:
        return Decimal(_read_value(number))
    except BadValue as fault:
        raise Refusal(fault.at(field, text)) from None


def usual_currency(language: str, browser_tags: Iterable[str]) -> str:
    """Return won for Korean, and otherwise the currency of the first region that the browser implies."""
    if language == "ko":
        return "KRW"
    for tag in browser_tags:
        spoken, *rest = tag.replace("_", "-").split("-")
        likely = get_global("likely_subtags").get(spoken.lower(), "").split("_")[-1]
        region = next((part.upper() for part in rest if len(part) == 2), likely)
        if currencies := get_territory_currencies(region):
            return currencies[0]
    return "USD"


def usual_wager(language: str, browser_tags: Iterable[str]) -> Wager:
    """Return 100 won a point for Korean. Other tables start without money, in their own currency."""
    currency = usual_currency(language, browser_tags)
    return Wager.for_money(Decimal(KOREAN_STAKE), currency) if language == "ko" else Wager(currency=currency)


def _places(currency: str) -> int:
    return get_currency_precision(currency) if is_currency(currency) else 0
