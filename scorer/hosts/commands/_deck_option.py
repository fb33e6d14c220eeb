"""`--deck`, for the commands that read photos."""

import argparse
from typing import TYPE_CHECKING

from scorer.hosts.commands import add_data_option

if TYPE_CHECKING:
    from scorer.vision.reader import Deck


def add_deck_option(parser: argparse.ArgumentParser) -> None:
    """Adds `--data` too, which is where the deck is kept."""
    parser.add_argument("--deck", metavar="NAME", help="read the cards as this deck (see: scorer teach)")
    add_data_option(parser)


def chosen_deck(args: argparse.Namespace) -> "Deck | None":
    if args.deck is None:
        return None
    from scorer.vision.taught.shelf import Shelf

    return Shelf(args.data).open(args.deck)
