"""crossfoot run"""

import argparse
from pathlib import Path

from crossfoot.cli.options import add_file_options
from crossfoot.cli.output import add_output_options, check_output, deliver
from crossfoot.cli.reading import read_files
from crossfoot.pipeline.result import execute


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("program", metavar="PROGRAM", help="such as 'subtract(T1!B6, T1!C6)'")
    parser.add_argument(
        "files", type=Path, nargs="*", metavar="FILE", help="the reports that it refers to"
    )
    parser.add_argument(
        "--strict", action="store_true", help="refuse a number that the report prints nowhere"
    )
    add_output_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    check_output(args, args.files)
    document = read_files(args.files, args) if args.files else None
    return deliver(execute(args.program, document, strict=args.strict), args)
