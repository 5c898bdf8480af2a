"""crossfoot repl"""

import argparse
import io
import sys
from pathlib import Path

from crossfoot.cli.exits import Exit
from crossfoot.cli.options import add_file_options, add_question_options
from crossfoot.cli.repl.shell import Shell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="*", metavar="FILE", help="the reports to load")
    add_question_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    shell = Shell(args)
    if not sys.stdin.isatty():
        return _run_script(shell, args.files)
    from crossfoot.cli.repl.prompt import converse

    converse(shell, args.files)
    return Exit.OK


def _run_script(shell: Shell, files: list[Path]) -> int:
    """A faulty line does not stop the rest, but shows in the exit status."""
    if files:
        shell.commands.open(*files)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(sys.stdin, 1):
        if not shell.enter(line, f"line {number}: "):
            break
    return Exit.ERROR if shell.faults else Exit.OK
