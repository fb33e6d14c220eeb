"""`scorer compose`: writes validation scenes."""

import argparse
from pathlib import Path

from scorer.training.options import add_material_options, positive

_EXAMPLES = """examples:
  scorer compose my-data --hold-out matgo
  scorer evaluate datasets/generated"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    about = "compose labelled validation scenes: fans, glare, dim light and more"
    parser = subparsers.add_parser("compose", help=about, description=about, epilog=_EXAMPLES)
    add_material_options(parser)
    parser.add_argument("--out", type=Path, default=Path("datasets/generated"), help="default: %(default)s")
    parser.add_argument(
        "--count", type=positive, default=40, help="scenes of each kind (default: %(default)s)"
    )
    parser.add_argument("--only", nargs="+", default=(), metavar="SET", help="such as stacks (default: all)")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from scorer.training.data import read_material
    from scorer.training.validation import write_validation_sets

    material = read_material(args.folder, args.hold_out, validation=True)
    write_validation_sets(material, args.out, args.count, args.seed, args.only)
    print(f"The scenes are in {args.out}")
    return 0
