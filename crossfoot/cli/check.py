"""crossfoot check"""

import argparse
import json
from contextlib import nullcontext
from pathlib import Path

from crossfoot.checking import check
from crossfoot.cli.exits import Exit
from crossfoot.cli.options import (
    add_file_options,
    add_overwrite_option,
    add_question_options,
    positive_integer,
    question_options,
)
from crossfoot.cli.progress import progress_bar
from crossfoot.cli.reading import read_file, read_files
from crossfoot.destination import Destination
from crossfoot.errors import CrossfootError
from crossfoot.explain.review_words import headline
from crossfoot.explain.words import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="a report; each is checked by itself")
    add("--against", type=Path, nargs="+", metavar="REPORT", help="work its figures out from these")
    add("--json", action="store_true", help="print JSON, a line for each file")
    add("--html", type=Path, metavar="OUT", help="also write the findings as a web page")
    add("--jobs", type=positive_integer, metavar="N", help="processes, for many files")
    add_overwrite_option(parser)
    add_question_options(parser)
    add_file_options(parser)
    parser.epilog = "Exit status: 0 nothing found, 1 something found, 2 error."


def run(args: argparse.Namespace) -> int:
    if len(args.files) > 1:
        return _run_many(args)
    page = Destination(args.html, "page of findings", args.overwrite) if args.html else None
    if page:
        page.check([*args.files, *(args.against or ()), args.glossary])
    document = read_file(args.files[0], args)
    against = read_files(args.against, args) if args.against else None
    review = check(document, against=against, **question_options(args))
    if page:
        from crossfoot.explain.review_page import render_page

        page.write_text(render_page(review))
    if args.json:
        print(json.dumps(review.to_dict()))
    else:
        from crossfoot.cli.screen import Screen
        from crossfoot.explain.review import review_lines

        screen = Screen()
        screen.show(review_lines(review, screen.width))
    return Exit.FOUND if review.found_something else Exit.OK


def _run_many(args: argparse.Namespace) -> int:
    from crossfoot.batch.checks import check_many
    from crossfoot.cli.workers import worker_pool

    if args.against:
        raise CrossfootError("--against takes one memo at a time. Name it before the option.")
    if args.html:
        raise CrossfootError("--html writes the page of one file. Name one, or use --json.")
    pool = worker_pool(args.jobs) if args.jobs else nullcontext()
    with pool as executor, progress_bar("Checking") as progress:
        records = check_many(
            args.files,
            executor=executor,
            progress=progress,
            encoding=args.encoding,
            decimal=args.decimal,
        )
    for file, record in zip(args.files, records, strict=True):
        if args.json:
            print(json.dumps(record))
            continue
        summary = record["error"] or f"{headline(len(record['findings']), record['checked'])}."
        print(printable(f"{file}: {summary}"))
        for number, finding in enumerate(record["findings"], 1):
            print(printable(f"  {number}. {finding['message']}"))
    if any(record["error"] for record in records):
        return Exit.ERROR
    return Exit.FOUND if any(record["findings"] for record in records) else Exit.OK
