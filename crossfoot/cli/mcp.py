"""crossfoot mcp"""

import argparse
from importlib.util import find_spec
from pathlib import Path

from crossfoot.cli.exits import Exit
from crossfoot.cli.options import add_file_options, add_question_options, question_options
from crossfoot.errors import CrossfootError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="FOLDER", help="the only ones that it may read"
    )
    add_question_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise CrossfootError("the server needs an extra; run: pip install 'crossfoot[mcp]'")
    from crossfoot.server import make_server
    from crossfoot.server.library import Library

    library = Library(args.folders, args.encoding, args.decimal)
    make_server(library, **question_options(args)).run("stdio")
    return Exit.OK
