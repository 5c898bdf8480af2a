"""crossfoot ask"""

import argparse
import os
import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from pathlib import Path

import crossfoot
from crossfoot.cli.options import add_file_options, add_question_options, question_options
from crossfoot.cli.output import add_output_options, check_output, deliver
from crossfoot.cli.reading import read_files
from crossfoot.errors import CrossfootError
from crossfoot.facts.tagger import load_tagger
from crossfoot.modeling.threads import default_threads, started
from crossfoot.pipeline.model import load_model

_FILE_NAME = re.compile(
    r"\S+\.(?:x?html?|pdf|xls[xm]?|ods|docx|csv|tsv|md|txt|parquet|jsonl?)", re.IGNORECASE
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the report, or several")
    parser.add_argument("question", nargs="+", metavar="QUESTION", help="in English")
    add_output_options(parser)
    add_question_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    files, question = _parted(args.file, args.question)
    check_output(args, [*files, args.glossary])
    # They load while the file is read. If one fails, whatever needs it meets the same error.
    loads: list[Callable[[], object]] = [load_tagger, partial(load_model, args.model)]
    started(lambda load: load(), loads, default_threads())
    document = read_files(files, args)
    return deliver(crossfoot.ask(document, question, **question_options(args)), args)


def _parted(first: Path, rest: list[str]) -> tuple[list[Path], str]:
    """A question need not be in quotes, so further files are known by their names.

    One that is mistyped must be reported, and not taken for a word of the question.
    """
    more = list(takewhile(_is_a_file, rest))
    if len(more) == len(rest):
        raise CrossfootError("there is no question; put one after the files")
    return [first, *map(Path, more)], " ".join(rest[len(more) :])


def _is_a_file(word: str) -> bool:
    return bool(_FILE_NAME.fullmatch(word)) or (
        os.path.isfile(word) and (os.sep in word or "." in word)
    )
