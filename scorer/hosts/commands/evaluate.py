"""`scorer evaluate`: measures the models on labelled folders."""

import argparse
from dataclasses import asdict
from pathlib import Path

from scorer.hosts.commands import print_json
from scorer.hosts.commands._deck_option import add_deck_option, chosen_deck
from scorer.inputs.typed_text import printable

_ROW = "{:<22}{:>9}{:>14}{:>8}{:>9}{:>8}{:>15}"
_EXAMPLES = """examples:
  scorer evaluate my-photos
  scorer evaluate my-photos --deck cats
  scorer evaluate datasets/generated --models runs/train/models"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    about = "measure the models on folders of labelled photos"
    parser = subparsers.add_parser("evaluate", help=about, description=about, epilog=_EXAMPLES)
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="has a labels.jsonl, or subfolders that do")
    add("--models", type=Path, metavar="DIR", help="other models than the shipped ones")
    add(
        "--failures",
        type=Path,
        default=Path("runs/failures"),
        metavar="DIR",
        help="for contact sheets (default: %(default)s)",
    )
    add("--json", action="store_true", help="print one JSON object for each set")
    add_deck_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from scorer.training.contact_sheet import write_contact_sheet
    from scorer.training.evaluation import labelled_folders, read_folder
    from scorer.training.figures import figures_of
    from scorer.vision.installed import load_reader, shipped_reader

    deck = chosen_deck(args)
    reader = load_reader(args.models) if args.models else shipped_reader()
    if not args.json:
        print(_ROW.format("set", "cards", "piles right", "silent", "unsure", "warned", "payouts right"))
    sheets = 0
    for folder in labelled_folders(args.folders):
        name = folder.resolve().name
        readings = read_folder(folder, reader, deck)
        figures, sheet = figures_of(readings), args.failures / f"{name}.jpg"
        failures = [reading for reading in readings if not reading.right]
        if failures:
            write_contact_sheet(failures, sheet)
            sheets += 1
        else:
            sheet.unlink(missing_ok=True)
        if args.json:
            print_json({"set": name, **asdict(figures), "contact_sheet": str(sheet) if failures else None})
            continue
        piles = f"{figures.piles_right} of {figures.photos}"
        payouts = f"{figures.payouts_right} of {figures.rounds}" if figures.rounds else "-"
        cells = (
            f"{figures.cards:.2%}",
            piles,
            figures.silent,
            f"{figures.unsure:.1%}",
            figures.warned,
            payouts,
        )
        print(_ROW.format(printable(name), *cells), flush=True)
    if sheets and not args.json:
        print(printable(f"Contact sheets of the wrong piles are in {args.failures}"))
    return 0
