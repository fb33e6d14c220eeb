"""The help page, which teaches a round under the house rules of the reader's table."""

from typing import Any

from flask import Blueprint, render_template, request

from scorer.cards import CODES, kind_of
from scorer.cards.names import KIND_TITLES
from scorer.rules import HouseRules, describe_hands, parse_rules, score_round
from scorer.web.context import services
from scorer.web.game import game_url
from scorer.web.game.showing import recent_games
from scorer.web.language import gettext
from scorer.web.round.opening import first_draft, last_round
from scorer.web.rules_form import rules_form, rules_summary

EXAMPLE_POINTS = 7
EXAMPLE_WINNER = {"counts": {"gwang": 4, "rain": True, "pi": 12}, "go": 1, "shakes": 1}
EXAMPLE_LOSER = {"counts": {"tti": 3, "pi": 3}}

blueprint = Blueprint("help", __name__)


@blueprint.get("/rules")
def page() -> str:
    rules, back = _rules_and_way_back()
    return render_template(
        "help/page.html",
        rules=rules,
        back=back,
        summary=rules_summary(rules),
        kinds={kind: gettext(title) for kind, title in KIND_TITLES.items()},
        deck={kind: [code for code in CODES if kind_of(code) == kind] for kind in KIND_TITLES},
        hands=describe_hands(gettext, rules),
        go_scores={go: _scored(rules, {"points": EXAMPLE_POINTS, "go": go}, {})["score"] for go in range(5)},
        example=_scored(rules, EXAMPLE_WINNER, EXAMPLE_LOSER)["payments"][0]["lines"],
        form=rules_form(rules),
    )


def _rules_and_way_back() -> tuple[HouseRules, str | None]:
    """A game's page may send the reader here. Otherwise the browser's last rules hold."""
    if game_id := request.args.get("game"):
        return services().ledger.game(game_id).evening.terms.rules, game_url(game_id)
    if setup := services().evenings.last_setup([game.id for game in recent_games()]):
        return setup.rules, None
    return parse_rules((last_round() or first_draft()).rules), None


def _scored(rules: HouseRules, winner: dict[str, Any], loser: dict[str, Any]) -> dict[str, Any]:
    """The engine works out the page's examples, so they hold under any house rule."""
    players = [{"name": gettext("The winner"), **winner}, {"name": gettext("The loser"), **loser}]
    round = {"rules": rules.to_json(), "winner": players[0]["name"], "players": players}
    return score_round(round).to_json(gettext)
