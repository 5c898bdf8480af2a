"""What `ask` and `run` do with their answer."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from crossfoot.cli.exits import Exit
from crossfoot.cli.options import add_overwrite_option
from crossfoot.destination import Destination
from crossfoot.pipeline.result import Answer


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.add_argument(
        "--html", type=Path, metavar="OUT", help="also write the workings as a web page"
    )
    add_overwrite_option(parser)


def check_output(args: argparse.Namespace, inputs: Iterable[Path | None]) -> None:
    if args.html:
        _page(args).check(inputs)


def deliver(answer: Answer, args: argparse.Namespace) -> int:
    if args.html:
        from crossfoot.explain.page import render_page

        _page(args).write_text(render_page(answer))
    if args.json:
        print(json.dumps(answer.to_dict()))
    else:
        from crossfoot.cli.screen import Screen
        from crossfoot.explain.workings import answer_lines

        screen = Screen()
        screen.show(answer_lines(answer, screen.width))
    return Exit.OK if answer.status == "answered" else Exit.NOT_ANSWERED


def _page(args: argparse.Namespace) -> Destination:
    return Destination(args.html, "page", args.overwrite)
