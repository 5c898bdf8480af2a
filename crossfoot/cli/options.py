"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import Any


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file")
    group.add_argument(
        "--encoding",
        metavar="NAME",
        help="the encoding of a text file that is not UTF-8, UTF-16 or Windows-1252",
    )
    group.add_argument(
        "--decimal",
        choices=[".", ","],
        metavar="MARK",
        help='the decimal mark, "." or ",", where the figures leave it open',
    )


def add_question_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("answering")
    group.add_argument(
        "--min-confidence",
        type=_probability,
        metavar="P",
        help="give no answer below this confidence; 0 takes the best guess (default: the model's)",
    )
    group.add_argument(
        "--model", type=Path, metavar="FOLDER", help="a model that `crossfoot train` exported"
    )
    group.add_argument(
        "--glossary", type=Path, metavar="FILE", help="your own synonyms and formulas"
    )


def add_overwrite_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace OUT whatever it holds")


def question_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"min_confidence": args.min_confidence, "model": args.model, "glossary": args.glossary}


def positive_integer(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from 1 up")
    return int(value)


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{value!r} is not a number from 0 to 1, such as 0.8")
