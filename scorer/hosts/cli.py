"""The `scorer` command: runs a subcommand, and words what went wrong."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from functools import partial

from scorer.hosts import commands
from scorer.hosts.commands import (
    compose,
    decks,
    detect,
    evaluate,
    games,
    rules,
    score,
    serve,
    teach,
    train,
    watch,
)
from scorer.problems import N_, Problem, Refusal
from scorer.translation import terminal_language, translator
from scorer.version import VERSION

COMMANDS = (serve, score, detect, watch, teach, decks, games, rules, train, compose, evaluate)

REFUSED = 2
INTERRUPTED = 130

EXAMPLES = """\
examples:
  scorer serve                 start the app, with a QR code for the phones at the table
  scorer score round.json      print the receipt of a round
  scorer detect pile.jpg       list the cards in a photo
  scorer rules                 list the presets and house rules
  scorer serve --help          more about one command
"""


def build_parser() -> argparse.ArgumentParser:
    new_parser = partial(argparse.ArgumentParser, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser = new_parser(prog="scorer", description="Scores Go-Stop played with real cards.", epilog=EXAMPLES)
    parser.add_argument("--version", action="version", version=f"scorer {VERSION}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", parser_class=new_parser)  # type: ignore[call-overload]
    for command in COMMANDS:
        command.add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    _write_utf8()
    parser = build_parser()
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help(sys.stderr)
        return REFUSED
    args.translate = translator(terminal_language())
    try:
        status = _run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def _run(args: argparse.Namespace) -> int:
    try:
        return args.run(args)
    except Refusal as refusal:
        return _report(refusal, args)
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        problem = Problem("system-error", N_("The system reported an error: {reason}"), {"reason": reason})
        return _report(Refusal(problem), args)


def _report(refusal: Refusal, args: argparse.Namespace) -> int:
    if getattr(args, "json", False):
        commands.print_json(refusal.to_json(args.translate))
    else:
        commands.print_problems(refusal, args.translate)
    return REFUSED


def _write_utf8() -> None:
    """Pipes on Windows default to a code page that cannot hold every name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
