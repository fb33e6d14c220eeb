"""Reads a data folder: decks of card faces, and labelled photos. See datasets/README.md."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from scorer.cards import COPIES
from scorer.problems import Problem, Refusal
from scorer.vision.photo import open_photo

Faces = list[tuple[str, np.ndarray]]
LABELS = "labels.jsonl"
_MOST_PILES = 3


@dataclass(frozen=True)
class Label:
    """The cards that show in one photo. Boxes are optional: upright (`xywh`), or oriented (`corners`)."""

    path: Path
    cards: tuple[str, ...]
    boxes: tuple[dict, ...] = ()
    paulownia_pi_merged: bool = False
    deck: str | None = None  # the taught deck that the cards are of
    deck_key: str | None = None  # finds that deck after its name has passed to another
    hidden: tuple[str, ...] = ()  # cards of the pile that do not show
    piles: tuple[tuple[str, ...], ...] = ()  # on a whole table, the cards that are not the field's

    def pixels(self, longest: int = 1600) -> np.ndarray:
        return open_photo(self.path, self.path.name, longest).pixels


def bad_data(template: str, **values: object) -> Refusal:
    return Refusal(Problem("bad-dataset", template, values))


def read_labels(folder: Path) -> list[Label]:
    file = folder / LABELS
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise bad_data("{file} cannot be read as UTF-8 text: {why}", file=file, why=error) from None
    labels = [_label(file, number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not labels:
        raise bad_data("{file} names no photo.", file=file)
    return labels


def _label(file: Path, number: int, line: str) -> Label:
    try:
        row = json.loads(line)
        boxes = tuple(row.get("boxes", ()))
        for box in boxes:
            np.array(box["corners"] if "corners" in box else box["xywh"], float).reshape(
                8 if "corners" in box else 4
            )
        piles = tuple(map(tuple, row.get("piles", ())))
        if len(piles) > _MOST_PILES or not isinstance(row.get("deck"), str | None):
            raise ValueError(f'"piles" holds at most {_MOST_PILES} lists, and "deck" is a name')
        label = Label(
            path=file.parent / row["photo"],
            cards=tuple(chain(*piles, row.get("field", ())) if piles else row["cards"]),
            boxes=boxes,
            paulownia_pi_merged=row.get("paulownia_pi_merged") is True,
            deck=row.get("deck"),
            deck_key=str(row.get("deck_key") or "") or None,
            hidden=tuple(row.get("hidden", ())),
            piles=piles,
        )
        codes = {*label.cards, *label.hidden, *(box["card"] for box in boxes)}
        unknown = sorted(codes - set(COPIES), key=str)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        template = (
            'Line {number} of {file} is not a label with "photo", "cards" and optional "boxes": {why!r}'
        )
        raise bad_data(template, number=number, file=file, why=error) from None
    if unknown:
        raise bad_data(
            "Line {number} of {file} has unknown card codes: {codes}", number=number, file=file, codes=unknown
        )
    return label


def read_deck(folder: Path) -> Faces:
    """RGB faces with their codes. Backs are left out."""
    faces = []
    for file in sorted(folder.glob("*.png")):
        code = file.name.split(".")[0]
        if code == "back":
            continue
        if code not in COPIES:
            raise bad_data("{file} is not named after a card, as 3-gwang.png or 3-pi.a.png are.", file=file)
        try:
            with Image.open(file) as image:
                rgba = np.array(image.convert("RGBA").resize((240, 372)))
        except OSError as error:
            raise bad_data("{file} is not a readable picture: {why}", file=file, why=error) from None
        face = np.ascontiguousarray(rgba[..., :3])
        face[rgba[..., 3] < 128] = face[186, 3]  # rounded corners take the rim's colour
        faces.append((code, face))
    if not faces:
        raise bad_data("{folder} holds no card faces (PNG files).", folder=folder)
    return faces


def upright_boxes(label: Label, width: int, height: int) -> Iterator[np.ndarray]:
    """Each labelled box as (left, top, right, bottom) in pixels."""
    for box in label.boxes:
        if "corners" in box:
            corners = np.array(box["corners"]) * (width, height)
            yield np.concatenate([corners.min(axis=0), corners.max(axis=0)])
        else:
            x, y, across, down = np.array(box["xywh"]) * (width, height, width, height)
            yield np.array([x - across / 2, y - down / 2, x + across / 2, y + down / 2])


def tabletop(label: Label) -> np.ndarray:
    """The photo with its cards painted out by other parts of its table."""
    pixels = label.pixels(800).copy()
    height, width = pixels.shape[:2]
    covered = np.zeros((height, width), np.uint8)
    for left, top, right, bottom in upright_boxes(label, width, height):
        cv2.rectangle(covered, (int(left) - 12, int(top) - 12), (int(right) + 12, int(bottom) + 12), 1, -1)
    holes = covered > 0
    for down, across in (
        (2, 0),
        (0, 2),
        (2, 2),
        (1, 0),
        (3, 0),
        (0, 1),
        (0, 3),
        (1, 1),
        (3, 3),
        (1, 3),
        (3, 1),
    ):
        shift = (height * down // 4, width * across // 4)
        patch = holes & ~np.roll(holes, shift, (0, 1))
        pixels[patch] = np.roll(pixels, shift, (0, 1))[patch]
        holes &= ~patch
    pixels[holes] = 114
    return pixels


@dataclass(frozen=True)
class Material:
    """What scenes are made from."""

    decks: dict[str, Faces]
    photos: list[Label]
    tabletops: list[np.ndarray]


def read_material(folder: Path, held_out_deck: str | None, validation: bool = False) -> Material:
    """The training or the validation part of a data folder. Every seventh photo is kept for validation."""
    names = sorted(deck.name for deck in (folder / "decks").glob("*") if deck.is_dir())
    if not names:
        raise bad_data("{folder} has no decks/<name>/ folders of card faces.", folder=folder)
    if held_out_deck is not None and (held_out_deck not in names or len(names) == 1):
        template = (
            "The held-out deck must be one of two or more decks. {deck!r} was asked for; there are: {names}"
        )
        raise bad_data(template, deck=held_out_deck, names=", ".join(names))
    if held_out_deck is not None:
        names = [name for name in names if (name == held_out_deck) == validation]
    labels = [label for file in sorted(folder.glob(f"*/{LABELS}")) for label in read_labels(file.parent)]
    photos = [label for index, label in enumerate(labels) if (index % 7 == 3) == validation and label.boxes]
    decks = {name: read_deck(folder / "decks" / name) for name in names}
    return Material(decks, photos, [tabletop(label) for label in photos])
