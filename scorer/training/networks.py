"""The two networks, and the loss of each on a fresh batch."""

import os
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from scorer.cards import JOKERS
from scorer.training.examples import TILE, Sources, finder_tiles, namer_crops
from scorer.training.loop import as_batch, fast_precision
from scorer.vision.boxes import rectangle_of
from scorer.vision.namer import CLASSES

FINDER_BATCH, NAMER_BATCH = 12, 64
NAMER_INNER_WIDTHS = {64: 32, 128: 80, 256: 160}  # by the width of the stage


def new_finder() -> nn.Module:
    # Ultralytics reads these on import, and otherwise tries the network.
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    from ultralytics.cfg import get_cfg
    from ultralytics.nn.tasks import OBBModel

    model = OBBModel(str(Path(__file__).with_name("finder.yaml")), verbose=False)
    # A missed or doubled card costs more than a loose box.
    model.args = get_cfg(overrides={"cls": 1.5})
    return model


def finder_loss(model: nn.Module, sources: Sources, rng: Generator) -> torch.Tensor:
    tiles = finder_tiles(rng, sources, FINDER_BATCH)
    rows = [(index, *rectangle_of(box)) for index, (_, boxes) in enumerate(tiles) for box in boxes]
    targets = torch.tensor(rows).reshape(-1, 6)
    targets[:, 1:5] /= TILE
    with fast_precision():
        raw = model(as_batch([pixels for pixels, _ in tiles]))
    predictions = {key: [value[0].float()] if key == "feats" else value.float() for key, value in raw.items()}
    batch = {"batch_idx": targets[:, 0], "cls": torch.zeros(len(targets)), "bboxes": targets[:, 1:]}
    return model.loss(batch, predictions)[0].sum() / FINDER_BATCH  # type: ignore[operator]


class Namer(nn.Module):
    """ResNet-18 without its last stage."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        import timm

        resnet = timm.create_model("resnet18.a1_in1k", pretrained=pretrained)
        self.early = nn.Sequential(
            resnet.conv1, resnet.bn1, resnet.act1, resnet.maxpool, resnet.layer1, resnet.layer2
        )
        self.early[:2].requires_grad_(False)  # the first filters are good as they are, and slow to train
        self.late = resnet.layer3
        self.head = nn.Linear(256, len(CLASSES))

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        # Each crop is levelled, so that dim light and a veil of glare matter less.
        centred = crops - crops.mean((1, 2, 3), keepdim=True)
        early = self.early(centred / ((centred * centred).mean((1, 2, 3), keepdim=True).sqrt() + 0.02))
        return self.head(self.late(early).mean((2, 3)))


def namer_loss(model: nn.Module, sources: Sources, rng: Generator) -> torch.Tensor:
    crops = namer_crops(rng, sources, NAMER_BATCH)
    targets = np.zeros((len(crops), len(CLASSES)), np.float32)
    for target, (_, code) in zip(targets, crops, strict=True):
        # A joker's art does not tell its value, so both values are taught alike.
        for name in JOKERS if code in JOKERS else (code,):
            target[CLASSES.index(name)] = 1
    with fast_precision():
        logits = model(as_batch([pixels for pixels, _ in crops]))
    shares = torch.from_numpy(targets / targets.sum(axis=1, keepdims=True))
    return nn.functional.cross_entropy(logits.float(), shares, label_smoothing=0.02)
