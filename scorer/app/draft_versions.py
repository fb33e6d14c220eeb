"""Reads a stored draft of any version up to this one, and refuses one that is damaged or newer."""

import json
from typing import Any

from scorer.app.draft import VERSION, Draft, Pile, TablePhoto
from scorer.cards import COPIES
from scorer.problems import N_, Problem, Refusal
from scorer.rules import parse_rules

DAMAGED = Problem("unreadable-draft", N_("This round's file is damaged. Enter the round again."))
_NEWER = Problem(
    "newer-draft", N_("This round is from a newer version of the scorer. Update the scorer to open it.")
)


def read_draft(stored: bytes) -> Draft:
    try:
        data = json.loads(stored)
        newer = data["version"] > VERSION
        if not newer:
            draft = Draft.model_validate(_from_version_1(data) if data["version"] == 1 else data)
            if _hangs_together(draft):
                return draft
    except (Refusal, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Refusal(DAMAGED) from None
    raise Refusal(_NEWER if newer else DAMAGED)


def _hangs_together(draft: Draft) -> bool:
    """Say whether every seat, photo and card that the draft names exists."""
    parse_rules(draft.rules)
    piles = [seat.pile for seat in draft.seats] + [seat.undo.pile for seat in draft.seats if seat.undo]
    read = [code for photo in draft.photos.values() for card in photo.cards for code in card.chances]
    return (
        (all(seat.name for seat in draft.seats) if draft.game else len(draft.seats) == 3)
        and draft.winner in (None, *range(len(draft.seats)))
        and set(draft.calls_saw.piles if draft.calls_saw else ()) <= set(range(len(draft.seats)))
        and all(code in COPIES for code in read)
        and all(_pile_hangs_together(pile, draft) for pile in piles)
        and _table_hangs_together(draft.table, draft)
    )


def _table_hangs_together(table: TablePhoto | None, draft: Draft) -> bool:
    return table is None or (
        bool(draft.photos[table.photo].cards)
        and len({*table.owners} & {*range(len(draft.seats))}) == len(table.owners)
        and table.only_said in (None, *range(len(table.owners)))
        and all(_pile_hangs_together(pile, draft) for pile in table.loose)
        and _table_hangs_together(table.replaced, draft)
    )


def _pile_hangs_together(pile: Pile, draft: Draft) -> bool:
    named = [*pile.tapped, *(seen.confirmed for seen in pile.sightings if seen.confirmed)]
    sizes = {photo: len(draft.photos[photo].cards) for photo in pile.photos}
    return (
        all(code in COPIES for code in named)
        and all(0 <= seen.index < sizes[seen.photo] for seen in pile.sightings)
        and set(pile.maybe_retakes) <= set(pile.photos)
    )


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """In version 1 each pile held its own photos and answers, and there was one undo for all piles."""
    kept = ("winner", "ending", "rules", "nagari", "deck", "sample", "revision", "keys")
    new: dict[str, Any] = {key: old[key] for key in kept}
    new |= {"photos": {}, "accepted": [], "answers": {}}
    new["wager"] = {"mode": old["mode"], "chips_per_point": old["chips_per_point"]}
    new["seats"] = [{**seat, "pile": _pile_from_1(seat["pile"], new)} for seat in old["seats"]]
    if old["undo"]:
        new["seats"][old["undo"][0]]["undo"] = {"pile": _pile_from_1(old["undo"][1], new)}

    chosen = {f"caller-{which}": seat for which, seat in old["callers"].items()} | {"dokbak": old["dokbak"]}
    new["answers"] = {key: str(seat) for key, seat in chosen.items() if seat is not None}
    for number, seat in enumerate(old["seats"]):
        new["answers"] |= {f"{ask}-{number}": answer for ask, answer in _answers_from_1(seat["pile"]).items()}
    # That version never asked for the calls. Whoever entered one has seen where they are.
    new["calls_asked"] = any(seat["go"] or seat["shakes"] or seat["bombs"] for seat in old["seats"])

    if link := old["game"]:
        purpose, *numbers = link["slot"].split(":")
        corrected = {"entry": numbers[0], "version": numbers[1]} if purpose == "edit" else {}
        new["game"] = {"game": link["game"], **corrected}
        new["saved"] = {"game": link["game"]} if old["saved_url"] else None
    return new


def _pile_from_1(old: dict[str, Any], draft: dict[str, Any]) -> dict[str, Any]:
    """This also adds the pile's photos and accepted warnings to the draft."""
    sightings = []
    for shot in old["shots"]:
        draft["photos"][shot["id"]] = _photo_from_1(shot)
        sightings += [
            {**card, "photo": shot["id"], "index": index}
            for index, card in enumerate(shot["cards"])
            if not card["removed"]
        ]
    draft["accepted"] += old["accepted"]
    unchecked = old.get("unchecked", False) and "unchecked" not in old["accepted"]
    photos = [shot["id"] for shot in old["shots"]]
    return {**old, "photos": photos, "sightings": sightings, "unchecked": unchecked}


def _photo_from_1(shot: dict[str, Any]) -> dict[str, Any]:
    cards = [
        {**card, "alternatives": [{"card": k, "confidence": v} for k, v in card["alternatives"].items()]}
        for card in shot["cards"]
    ]
    # Warnings were stored as finished sentences. The English one is its own template in the catalogs.
    warnings = [
        {
            "code": warning["code"],
            "template": warning["messages"]["en"].replace("{", "{{").replace("}", "}}"),
            "details": {"corners": warning["corners"], "messages": warning["messages"]},
        }
        for warning in shot["warnings"]
    ]
    return {**shot, "photo": shot["id"], "cards": cards, "warnings": warnings}


def _answers_from_1(pile: dict[str, Any]) -> dict[str, str]:
    answers = {ask: "yes" if answer else "no" for ask, answer in pile["answers"].items()}
    if "pi" in answers:
        answers["pi"] = f"{pile['answers']['pi']}{'+' if pile['pi_or_more'] else ''}"
    return answers | pile["readings"]
