"""crossfoot batch"""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path

from crossfoot.cli.exits import Exit
from crossfoot.cli.options import (
    add_file_options,
    add_overwrite_option,
    add_question_options,
    positive_integer,
    question_options,
)
from crossfoot.cli.progress import progress_bar
from crossfoot.cli.workers import worker_pool
from crossfoot.explain.words import printable

_STATUSES = ("answered", "unsure", "not_found", "error")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", type=Path, metavar="QUESTIONS", help="rows with a file and a question")
    add("--out", type=Path, required=True, help="a .jsonl, .csv or .xlsx file to write")
    add("--jobs", type=positive_integer, metavar="N", help="processes, with one thread each")
    add_overwrite_option(parser)
    add_question_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    from crossfoot.batch import run_batch

    pool = worker_pool(args.jobs) if args.jobs else nullcontext()
    with pool as executor, progress_bar("Answering") as progress:
        statuses = run_batch(
            args.questions,
            args.out,
            executor=executor,
            overwrite=args.overwrite,
            progress=progress,
            encoding=args.encoding,
            decimal=args.decimal,
            **question_options(args),
        )
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in _STATUSES)
    print(printable(f"Wrote {args.out}: {counts}."), file=sys.stderr)
    return Exit.NOT_ANSWERED if statuses["error"] else Exit.OK
