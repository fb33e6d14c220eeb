"""Builds what a camera page shows after each picture: marks to draw, and each pile's counts and points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flask import render_template

from scorer.app.rounds import OpenDraft
from scorer.cards import KINDS, month_of, pi_value, sort_cards
from scorer.cards.names import KIND_TITLES, kind_name, with_card_named
from scorer.problems import Problem
from scorer.rules import count_pile, hand_points
from scorer.vision.detections import Corners, Detection, FoundCard
from scorer.web.language import gettext

if TYPE_CHECKING:
    from scorer.vision.areas import Area
    from scorer.vision.feed import Glance


@dataclass(frozen=True)
class PilePanel:
    seat: int
    name: str
    cards: list[FoundCard]
    counts: dict[str, int]  # by the kind's title
    points: int
    warnings: list[str]
    has_area: bool = True


def pile_panel(
    opened: OpenDraft, seat: int, cards: Sequence[FoundCard] | None, warnings: Sequence[Problem] = ()
) -> PilePanel:
    """`cards` is None for a player who has no area yet."""
    codes = sort_cards(card.card for card in cards or ())
    tally = count_pile(codes)
    messages = (with_card_named(warning, gettext).message(gettext) for warning in warnings if codes)
    return PilePanel(
        seat,
        opened.names[seat],
        sorted(cards or (), key=lambda card: codes.index(card.card)),
        {gettext(KIND_TITLES[kind]): getattr(tally, kind) for kind in KINDS},
        hand_points(codes, opened.rules),
        list(dict.fromkeys(messages)),
        has_area=cards is not None,
    )


def one_pile(opened: OpenDraft, seat: int, glance: "Glance", size: tuple[int, int]) -> dict[str, Any]:
    return {
        "size": size,
        "marks": [_mark(box.corners, box.card) for box in glance.boxes],
        "piles": render_template("live/pile_panel.html", pile=pile_panel(opened, seat, glance.cards)),
        "advice": glance.advice.message(gettext),
        "progress": glance.progress,
        "locked": glance.locked,
        "usable": bool(glance.cards),
    }


def whole_table(opened: OpenDraft, table: Detection, areas: "Mapping[int, Area]") -> dict[str, Any]:
    from scorer.vision.areas import split_by_areas

    piles = split_by_areas(table, areas)
    owned = [card for pile in piles.values() for card in pile.cards]
    views = [
        pile_panel(opened, seat, piles[seat].cards, piles[seat].warnings)
        if seat in piles
        else pile_panel(opened, seat, None)
        for seat in opened.draft.playing
    ]
    return {
        "size": (table.width, table.height),
        "marks": [_mark(card.corners, card if card in owned else None) for card in table.cards],
        "piles": render_template("live/table_panels.html", piles=views, bare=not table.cards),
        "usable": bool(owned),
    }


def _mark(corners: Corners, card: FoundCard | None) -> dict[str, Any]:
    """`tag` has the month, and below it the kind."""
    mark = {"corners": [[round(x), round(y)] for x, y in corners]}
    if card is None:
        return {**mark, "state": "open", "tag": ["", ""]}
    month = month_of(card.card)
    first = str(month) if month else f"+{pi_value(card.card)}"
    kind = kind_name(card.card, gettext)
    return {**mark, "state": "sure" if card.sure else "unsure", "tag": [first + "?" * (not card.sure), kind]}
