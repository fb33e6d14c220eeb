"""Command-line options that training and composing share. Imports nothing heavy."""

import argparse
from pathlib import Path


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def natural(text: str) -> int:
    return 0 if text == "0" else positive(text)


def add_material_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the data folder, laid out as datasets/README.md says")
    parser.add_argument(
        "--hold-out", metavar="DECK", help="a deck that is kept from training, for validation"
    )
    parser.add_argument("--seed", type=natural, default=0, help="default: %(default)s")
