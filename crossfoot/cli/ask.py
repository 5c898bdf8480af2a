"""crossfoot ask"""

import argparse
from pathlib import Path

import crossfoot
from crossfoot.cli.options import add_file_options, add_question_options, question_options
from crossfoot.cli.output import add_output_options, check_output, deliver
from crossfoot.cli.reading import read_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the report")
    parser.add_argument("question", nargs="+", metavar="QUESTION", help="in English")
    add_output_options(parser)
    add_question_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    check_output(args, [args.file, args.glossary])
    document = read_file(args.file, args)
    return deliver(crossfoot.ask(document, " ".join(args.question), **question_options(args)), args)
