"""The form fields of what a table plays for (templates/parts/wager.html), and a browser's defaults."""

from collections.abc import Mapping
from dataclasses import replace

from flask import Flask, request

from scorer.inputs.fields import validate
from scorer.problems import N_, Refusal
from scorer.rules.house import DEFAULT_PRESET
from scorer.rules.money import Wager, read_money, usual_currency, usual_wager
from scorer.web.language import gettext, page_language

LABELS = {
    "point_value": N_("Money for a point"),
    "chips_per_point": N_("Chips for each point"),
    "chip_value": N_("Value of one chip"),
    "currency": N_("Currency"),
}


def install(app: Flask) -> None:
    app.jinja_env.filters["money"] = amount_text
    app.jinja_env.globals.update(cap_money=_cap_money, currency_name=_currency_name)


def amount_text(chips: int, wager: Wager, signed: bool = False) -> str:
    """Write an amount in the request's language."""
    return wager.text(chips, page_language(), gettext, signed)


def browser_wager() -> Wager:
    return usual_wager(page_language(), request.accept_languages.values())


def browser_preset() -> str:
    return "korean" if page_language() == "ko" else DEFAULT_PRESET


def wager_values(wager: Wager, in_money: bool = False) -> dict[str, str]:
    """Return what the fields show for this wager. `in_money` hides chips that nobody at the table holds."""
    has_chips = not in_money and wager.plays_for == "chips" and (wager.has_money or wager.chips_per_point > 1)
    return {
        "plays_for": "points" if wager.mode == "points" else "chips" if has_chips else "money",
        "point_value": f"{wager.point_value.normalize():f}" if wager.has_money else "",
        "currency": wager.currency or _browser_currency(),
        "chips_per_point": str(wager.chips_per_point if has_chips else 1),
        "chip_value": wager.chip_value if has_chips and wager.has_money else "",
    }


def read_wager(form: Mapping[str, str]) -> Wager:
    """Read the fields. Only those of the chosen way to play count, as the others are hidden."""
    try:
        return _read_wager(form)
    except Refusal as refusal:
        raise with_labels(refusal, LABELS) from None


def chosen_play(form: Mapping[str, str]) -> str:
    """Return money, chips or points. A form that does not say is told by the fields that it has."""
    return form.get("plays_for") or form.get("mode") or ("money" if "point_value" in form else "chips")


def with_labels(refusal: Refusal, labels: Mapping[str, str]) -> Refusal:
    """Return the refusal with each field called what the form calls it."""
    problems = []
    for problem in refusal.problems:
        if label := labels.get(str(problem.values.get("field")).partition("[")[0]):
            problem = replace(problem, values={**problem.values, "field": f"“{gettext(label)}”"})
        problems.append(problem)
    return Refusal(*problems)


def _cap_money(values: Mapping[str, str], cap: str) -> str:
    """Say what the cap comes to at the stake in these fields, if both can be read."""
    try:
        wager, points = _read_wager(values), int(cap)
    except (Refusal, ValueError):
        return ""
    if not wager.has_money or points <= 0:
        return ""
    amount = amount_text(points * wager.chips_per_point, wager)
    return gettext("Nobody pays more than %(amount)s in a round.", amount=amount)


def _currency_name(currency: str) -> str:
    return gettext("won") if currency == "KRW" else currency


def _read_wager(form: Mapping[str, str]) -> Wager:
    plays_for = chosen_play(form)
    if plays_for == "points":
        return Wager(mode="points")
    currency = validate(Wager, {"currency": form.get("currency", "").strip() or _browser_currency()}).currency
    field = "chip_value" if plays_for == "chips" else "point_value"
    value = read_money(form.get(field, "").strip() or "0", currency, field)
    if plays_for != "chips":
        return Wager.for_money(value, currency)
    chips = {"chips_per_point": form.get("chips_per_point", "").strip() or 1}
    money = {"chip_value": value.normalize(), "currency": currency} if value else {}
    return validate(Wager, chips | money)


def _browser_currency() -> str:
    return usual_currency(page_language(), request.accept_languages.values())
