"""crossfoot show"""

import argparse
import json
import sys
from pathlib import Path

from crossfoot.cli.exits import Exit
from crossfoot.cli.options import add_file_options
from crossfoot.cli.reading import read_files
from crossfoot.cli.screen import Screen
from crossfoot.errors import CrossfootError
from crossfoot.explain.document import file_lines, selection_lines, summary_line, table_numbered
from crossfoot.explain.excerpt import Excerpt
from crossfoot.explain.records import document_record
from crossfoot.explain.search import find_rows, find_sentences
from crossfoot.explain.words import printable

_OVERVIEW_ROWS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="the report, or several"
    )
    parser.add_argument("--json", action="store_true", help="print every cell and sentence as JSON")
    parser.add_argument(
        "--about", nargs="+", metavar="QUESTION", help="only what bears on it, to put in a prompt"
    )
    parser.add_argument("--table", metavar="N", help="only this table, with all its rows")
    parser.add_argument(
        "--find", nargs="+", metavar="WORDS", help="only rows and sentences with all these words"
    )
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.about and (args.table or args.find):
        raise CrossfootError("--about chooses its own rows; leave out --table and --find")
    document = read_files(args.files, args)
    tables, sentences = list(document.tables), list(document.sentences)
    if args.table:
        tables, sentences = [table_numbered(document, args.table)], []
    overview = not (args.json or args.table or args.find or args.about)
    if args.about:
        from crossfoot.pipeline.context import about

        excerpts, sentences = about(document, " ".join(args.about))
    elif args.find:
        words = " ".join(args.find)
        excerpts, sentences = find_rows(tables, words), find_sentences(sentences, words)
    else:
        limit = _OVERVIEW_ROWS if overview else None
        excerpts = [Excerpt(table, table.rows[:limit], table.columns) for table in tables]
    if overview:
        sentences = [sentence for sentence in sentences if sentence.figures]

    if args.json:
        print(json.dumps(document_record(document, excerpts, sentences)))
    else:
        screen = Screen()
        screen.show(file_lines(document))
        if overview:
            screen.show([summary_line(document)])
            screen.line()
        facts = None if args.about else document.facts
        screen.show(selection_lines(excerpts, sentences, screen.width, facts))
    if args.find and not (excerpts or sentences):
        print(printable(f"crossfoot: No row or sentence has the words: {words}"), file=sys.stderr)
        return Exit.NOT_ANSWERED
    return Exit.OK
