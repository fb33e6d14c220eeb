"""What an opening ppeok, an opening ttadak and a gwang sale cost."""

from scorer.ledger.entries import HAND_SIZE, GwangSale, Opening
from scorer.ledger.records import Pricing
from scorer.ledger.settling import Transfer
from scorer.problems import N_, Problem, Refusal
from scorer.rules import HouseRules

_OFF = N_("These house rules do not play that side payment. Give it a price, or enter a transfer.")
_OPENING_PLAYERS = N_("Choose the two or three who play this round, with {name} among them.")
_ONE_TTADAK = N_("Only a ttadak on the first turn is paid for.")
_SALE_PLAYERS = N_("Choose the three who play this round. {name}, who sells, is not one of them.")
_SALE_DEALER = N_("The dealer must be one of the three who play.")
_NO_EXTRAS = N_("Under these house rules only gwang can be sold, not ssangpi or jokers.")
_OVER_A_HAND = N_("A dealt hand has only {most} cards to sell.")


def side_payments_played(rules: HouseRules) -> list[str]:
    """The kinds of entry that these rules allow."""
    prices = {
        "opening-ppeok": any(rules.ppeok_price(turn, size) for turn in (1, 2, 3) for size in (2, 3)),
        "opening-ttadak": rules.opening_ttadak_two or rules.opening_ttadak_three,
        "gwang-sale": rules.gwang_sale_price,
        "dokbak": rules.dokbak,
    }
    return [kind for kind, price in prices.items() if price]


def price_opening(entry: Opening, pricing: Pricing) -> tuple[Transfer, ...]:
    if len(entry.players) not in (2, 3) or entry.player not in entry.players:
        raise Refusal(Problem("bad-players", _OPENING_PLAYERS, {"name": entry.player}))
    if entry.kind == "opening-ttadak" and entry.turn > 1:
        raise Refusal(Problem("bad-value", _ONE_TTADAK))
    rules, size = pricing.rules, len(entry.players)
    points = (
        rules.ppeok_price(entry.turn, size) if entry.kind == "opening-ppeok" else rules.ttadak_price(size)
    )
    if not points:
        raise Refusal(Problem("side-payment-off", _OFF))
    chips = points * pricing.chips_per_point
    return tuple(Transfer(name, entry.player, chips) for name in entry.players if name != entry.player)


def price_sale(entry: GwangSale, pricing: Pricing) -> tuple[Transfer, ...]:
    rules, problems = pricing.rules, []
    if not rules.gwang_sale_price:
        problems.append(Problem("side-payment-off", _OFF))
    if len(entry.players) != 3 or entry.player in entry.players:
        problems.append(Problem("bad-players", _SALE_PLAYERS, {"name": entry.player}))
    elif entry.dealer not in entry.players:
        problems.append(Problem("bad-dealer", _SALE_DEALER))
    if entry.extras and not rules.gwang_sale_extras:
        problems.append(Problem("extras-off", _NO_EXTRAS))
    if entry.gwang + entry.extras > HAND_SIZE:
        problems.append(Problem("out-of-range", _OVER_A_HAND, {"most": HAND_SIZE}))
    if problems:
        raise Refusal(*problems)
    chips = (entry.gwang + entry.extras) * rules.gwang_sale_price * pricing.chips_per_point
    payers = [name for name in entry.players if name != entry.dealer or rules.gwang_sale_payers == "all"]
    return tuple(Transfer(name, entry.player, chips) for name in payers if chips)
