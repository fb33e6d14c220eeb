"""A chip's worth in money. Amounts are decimals, and are never rounded."""

import re
from decimal import Context, Decimal, localcontext
from typing import Annotated, Any

from babel.numbers import format_currency, get_currency_precision, is_currency

from scorer.inputs.fields import BadValue, Checked
from scorer.inputs.typed_text import UNPRINTABLE, folded
from scorer.problems import N_

CURRENCY_LENGTH = 12

_EXACT = Context(prec=80)
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,9}(\.[0-9]{1,8})?|\.[0-9]{1,8}")
# In some countries 1.000 is a thousand, and in others 1,000 is one.
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{2}0|,[0-9]{3})")
_NOT_A_VALUE = N_("{field} must be an amount such as 100 or 0.05, with no thousands separator, not {value}.")
_NOT_A_CURRENCY = N_("{field} must be a code such as KRW, or a word of at most {most} letters, not {value}.")


def _read_value(value: Any) -> str:
    text = f"{Decimal(repr(value)):f}" if type(value) in (int, float) else value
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


def worth(chips: int, chip_value: str) -> Decimal:
    return _EXACT.multiply(Decimal(chips), Decimal(chip_value))


def money_text(amount: Decimal, currency: str, language: str) -> str:
    """₩1,200 or $0.56. A currency that is not an ISO code follows the number as it was typed."""
    if not is_currency(currency):
        return f"{amount:,f} {currency}".strip()
    with localcontext(_EXACT):
        is_whole_coins = amount.scaleb(get_currency_precision(currency)) % 1 == 0
        return format_currency(amount, currency, locale=language, decimal_quantization=is_whole_coins)
