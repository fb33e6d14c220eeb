"""Builds both models from a data folder. Each stage resumes from what the work folder holds."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from scorer.training import networks
from scorer.training.data import Material, read_deck, read_material
from scorer.training.examples import Sources, finder_tiles, namer_crops
from scorer.training.export import export_finder, export_namer
from scorer.training.loop import Schedule, as_batch, fit, load_averaged
from scorer.training.pruning import narrow
from scorer.training.real import cut_faces, oriented_boxes, real_scene
from scorer.training.scenes.paint import shrunk
from scorer.training.warm_start import start_from
from scorer.vision.finder import Finder
from scorer.vision.installed import load_reader
from scorer.vision.runtime import OnnxNetwork

_NEW_FINDER_RATE, _FINDER_RATE, _NAMER_RATE = 3e-3, 1.2e-3, 1.5e-3
_COMPOSED_ONLY = 0.1  # the share of the finder's steps before it orients the real photos' boxes
_FEWEST_CUT_CODES = 20


@dataclass(frozen=True)
class Recipe:
    data: Path
    work: Path
    out: Path
    finder_steps: int
    namer_steps: int
    seed: int
    held_out_deck: str | None
    more_decks: Sequence[Path]
    pretrained: bool
    threads: int
    start: Path | None = None  # a folder of exported models to go on from

    @property
    def first_finder(self) -> Path:
        """Orients the real photos' boxes, and makes the mistakes that the namer learns to reject."""
        return (self.start or self.work) / "finder.onnx"


def train(recipe: Recipe, stages: Sequence[str]) -> None:
    if recipe.start:
        load_reader(recipe.start)  # refuses a missing or damaged model now, not hours later
    material = read_material(recipe.data, recipe.held_out_deck)
    decks = [*material.decks.values(), *map(read_deck, recipe.more_decks)]
    sources = Sources(
        [[(code, shrunk(face, (120, 186))) for code, face in deck] for deck in decks], material.tabletops
    )
    torch.set_num_threads(recipe.threads)
    cv2.setNumThreads(1)
    for folder in (recipe.work, recipe.out):
        folder.mkdir(parents=True, exist_ok=True)
    sources = _with_real_photos(recipe, material, sources)
    if "finder" in stages:
        _train_finder(recipe, sources, recipe.finder_steps, recipe.out)
    if "namer" in stages:
        _train_namer(recipe, sources)


def _with_real_photos(recipe: Recipe, material: Material, sources: Sources) -> Sources:
    file = recipe.work / "oriented-boxes.json"
    known = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    labels = {label.path.relative_to(recipe.data).as_posix(): label for label in material.photos}
    if new := [name for name in labels if name not in known]:
        if not recipe.start:
            _train_finder(recipe, sources, max(1, round(recipe.finder_steps * _COMPOSED_ONLY)), recipe.work)
        finder = Finder(OnnxNetwork(recipe.first_finder))
        known |= {
            name: oriented_boxes(labels[name], finder) for name in tqdm(new, "real photos", disable=None)
        }
        file.write_text(json.dumps(known), encoding="utf-8")
    real = [scene for name, label in labels.items() if (scene := real_scene(label, known[name]))]
    faces = cut_faces(real)
    return replace(
        sources,
        real=real,
        decks=[*sources.decks, *([faces] if len(dict(faces)) >= _FEWEST_CUT_CODES else [])],
    )


def _train_finder(recipe: Recipe, sources: Sources, until: int, out: Path) -> None:
    torch.manual_seed(recipe.seed)
    finder, checkpoint = networks.new_finder(), recipe.work / "finder.pt"
    tiles = [pixels for pixels, _ in finder_tiles(np.random.default_rng(recipe.seed), sources, 64)]
    if recipe.start:
        start_from(finder, recipe.start / "finder.onnx", as_batch(tiles))
    schedule = Schedule(recipe.finder_steps, _FINDER_RATE if recipe.start else _NEW_FINDER_RATE, recipe.seed)
    fit(finder, partial(networks.finder_loss, finder, sources), schedule, checkpoint, until)
    load_averaged(finder, checkpoint)
    export_finder(finder, [pixels[None] for pixels in tiles], out / "finder.onnx")


def _train_namer(recipe: Recipe, sources: Sources) -> None:
    torch.manual_seed(recipe.seed)
    checkpoint = recipe.work / "namer.pt"
    if recipe.first_finder.exists():
        sources = replace(sources, finder=Finder(OnnxNetwork(recipe.first_finder)))
    namer = networks.Namer(recipe.pretrained and not recipe.start and not checkpoint.exists())
    crops = [pixels for pixels, _ in namer_crops(np.random.default_rng(recipe.seed), sources, 256)]
    if recipe.start:
        start_from(namer, recipe.start / "namer.onnx", as_batch(crops))
    narrow(namer, networks.NAMER_INNER_WIDTHS, as_batch(crops))
    schedule = Schedule(recipe.namer_steps, _NAMER_RATE, recipe.seed)
    fit(namer, partial(networks.namer_loss, namer, sources), schedule, checkpoint)
    load_averaged(namer, checkpoint)
    export_namer(namer, np.split(np.array(crops), 16), recipe.out / "namer.onnx")
