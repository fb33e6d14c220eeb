"""One module for each command, with `add_parser(subparsers)` and `run(args)`; and what they share.

`scorer --help` imports every module here, so heavy imports belong inside `run`.
"""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from scorer.inputs.typed_text import printable
from scorer.problems import N_, Problem, Refusal, Translate


def say(args: argparse.Namespace, template: str, **values: object) -> None:
    """Print one line in the terminal's language."""
    print(printable(args.translate(template).format(**values)), flush=True)


def print_json(value: Any) -> None:
    print(printable(json.dumps(value, ensure_ascii=False)), flush=True)


def print_problems(refusal: Refusal, translate: Translate) -> None:
    for problem in refusal.problems:
        print(printable(f"{problem.code}: {problem.message(translate)}"), file=sys.stderr)


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=lambda text: Path(text).expanduser(),
        default=os.environ.get("SCORER_DATA") or user_data_path("gostop-scorer", appauthor=False),
        help="the folder for games and taught decks (default: %(default)s)",
    )


def data_folder(path: Path) -> Path:
    """Create the data folder if need be, and make sure that it can be written."""
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        probe = path / f".writable-{os.getpid()}"
        probe.touch()
        probe.unlink()
    except OSError as error:
        template = N_("The data folder {folder} cannot be written ({reason}). Name another with --data DIR.")
        values = {"folder": path, "reason": error.strerror}
        raise Refusal(Problem("data-folder-unwritable", template, values)) from error
    return path.resolve()


def new_file(path: Path, private: bool = False) -> Path:
    """Claim a new file, so that no other is ever written over."""
    try:
        path.touch(mode=0o600 if private else 0o666, exist_ok=False)
    except FileExistsError:
        template = N_("{file} already exists, and was left as it is. Name another file.")
        raise Refusal(Problem("file-exists", template, {"file": path})) from None
    return path
