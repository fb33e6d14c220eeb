"""`scorer decks`: lists, renames, deletes, exports and imports taught decks."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from scorer import limits
from scorer.hosts.commands import add_data_option, data_folder, new_file, print_json, say
from scorer.inputs.typed_text import printable
from scorer.problems import N_

if TYPE_CHECKING:
    from scorer.vision.taught.shelf import Shelf

_EXAMPLES = """examples:
  scorer decks
  scorer decks rename cats "Cat deck"
  scorer decks export "Cat deck" cats.json
  scorer decks import cats.json --name spare
  scorer decks delete spare"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    about = "list, rename, delete, export and import taught decks"
    parser = subparsers.add_parser("decks", help=about, description=about, epilog=_EXAMPLES)
    actions = parser.add_subparsers(metavar="ACTION")
    listing = actions.add_parser("list", help="list the decks (the default)")
    rename = actions.add_parser("rename", help="give a deck another name, in its games too")
    delete = actions.add_parser("delete", help="forget a deck")
    export = actions.add_parser("export", help="write a deck to a file")
    take_in = actions.add_parser("import", help="add a deck from a file")
    for action in (rename, delete, export):
        action.add_argument("name", metavar="NAME")
    rename.add_argument("new_name", metavar="NEW_NAME")
    export.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard output")
    take_in.add_argument("file", metavar="FILE", help="- is standard input")
    take_in.add_argument("--name", help="another name than the one in the file")
    add_data_option(parser)
    parser.add_argument("--json", action="store_true", help="list as JSON")
    # These two are taken after the action as well, where a default would undo what came before it.
    listing.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="list as JSON")
    steps = {listing: _list, rename: _rename, delete: _delete, export: _export, take_in: _import}
    for action, step in steps.items():
        action.add_argument(
            "--data", type=Path, default=argparse.SUPPRESS, metavar="DIR", help="the data folder"
        )
        action.set_defaults(step=step)
    parser.set_defaults(run=run, step=_list)


def run(args: argparse.Namespace) -> int:
    from scorer.vision.taught.shelf import Shelf

    args.data = args.data.expanduser()
    args.step(Shelf(args.data), args)
    return 0


def _list(shelf: "Shelf", args: argparse.Namespace) -> None:
    from scorer.vision.taught.faces import joker_values

    entries = shelf.entries()
    if args.json:
        print_json({"decks": [entry.to_json(args.translate) for entry in entries]})
        return
    if not entries:
        say(args, N_("No deck has been taught yet. See: scorer teach --help"))
    for entry in entries:
        if entry.problems:
            print(
                printable(" ".join([entry.name, *(each.message(args.translate) for each in entry.problems)]))
            )
        elif entry.jokers:
            say(args, N_("{name} (jokers: {values})"), name=entry.name, values=joker_values(entry.jokers))
        else:
            print(printable(entry.name))


def _rename(shelf: "Shelf", args: argparse.Namespace) -> None:
    from scorer.game_decks import rename_deck

    say(args, N_("The deck is now named “{name}”."), name=rename_deck(args.data, args.name, args.new_name))


def _delete(shelf: "Shelf", args: argparse.Namespace) -> None:
    from scorer.game_decks import delete_deck

    say(args, N_("Deleted the deck “{name}”."), name=delete_deck(args.data, args.name))


def _export(shelf: "Shelf", args: argparse.Namespace) -> None:
    data = shelf.load(args.name).to_bytes()
    if args.file == "-":
        sys.stdout.buffer.write(data)
    else:
        new_file(Path(args.file)).write_bytes(data)


def _import(shelf: "Shelf", args: argparse.Namespace) -> None:
    with sys.stdin.buffer if args.file == "-" else Path(args.file).open("rb") as file:
        data = file.read(limits.DECK_BYTES + 1)
    data_folder(args.data)
    say(args, N_("Imported the deck “{name}”."), name=shelf.take_in(data, args.name).name)
