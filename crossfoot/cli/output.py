"""What `ask` and `run` do with their answer."""

import argparse
import json
from pathlib import Path

from crossfoot.cli.exits import Exit
from crossfoot.pipeline.result import Answer


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.add_argument(
        "--html", type=Path, metavar="OUT", help="also write the workings as a web page"
    )


def deliver(answer: Answer, args: argparse.Namespace) -> int:
    if args.html:
        from crossfoot.explain.page import render_page

        args.html.write_text(render_page(answer), encoding="utf-8")
    if args.json:
        print(json.dumps(answer.to_dict()))
    else:
        from crossfoot.cli.screen import Screen
        from crossfoot.explain.workings import answer_lines

        screen = Screen()
        screen.show(answer_lines(answer, screen.width))
    return Exit.OK if answer.status == "answered" else Exit.NOT_ANSWERED
