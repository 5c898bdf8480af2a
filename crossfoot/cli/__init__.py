"""The command line. A command is a module with `add_arguments(parser)` and `run(args) -> int`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from crossfoot.cli.exits import Exit
from crossfoot.errors import CrossfootError
from crossfoot.explain.words import error_line, printable

COMMANDS = {
    "ask": ("ask", "answer a question about a report, and show the workings"),
    "check": ("check", "foot a report, and see that its figures agree"),
    "run": ("run", "execute a program, with no model"),
    "show": ("show", "draw a report's tables as they were understood"),
    "repl": ("repl", "step through, correct and export programs"),
    "batch": ("batch", "answer many questions over many files"),
    "grid": ("grid", "set reports against measures, as a comparables sheet"),
    "mcp": ("mcp", "serve reports to an agent, by the Model Context Protocol"),
    "eval": ("evaluate", "score a public data set by its official metrics"),
    "train": ("train", "train or fine-tune a model, and export it"),
}
"""Each command's module and summary."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(Exit.ERROR, printable(f"{self.prog}: {message}. See {self.prog} --help.") + "\n")


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    """Imports only the command that is named, so that each starts as fast as it can."""
    parser = _Parser(
        prog="crossfoot",
        description="Answers numerical questions about reports, and shows its workings.",
        epilog="Exit status: 0 answered, 1 not answered, 2 error.",
    )
    version = _version() if "--version" in arguments else ""
    parser.add_argument("--version", action="version", version=f"crossfoot {version}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in arguments[:1]:
            module = import_module(f"crossfoot.cli.{module_name}")
            module.add_arguments(command)
            command.set_defaults(run_command=module.run)
    return parser.parse_args(arguments or ["--help"])


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # A report is millions of objects, and nearly none is garbage.
    atexit.register(gc.freeze)  # Nor are they worth collecting on the way out.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        args = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        status = int(args.run_command(args))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on its way out, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.BROKEN_PIPE
    except KeyboardInterrupt:
        print("crossfoot: interrupted", file=sys.stderr)
        return Exit.INTERRUPTED
    except Exception as error:  # Left alone it would exit with 1, which means "not answered".
        if os.environ.get("CROSSFOOT_DEBUG"):
            raise
        _report(error)
        return Exit.ERROR
    return status


def _report(error: Exception) -> None:
    expected = isinstance(error, CrossfootError | OSError)
    hint = "" if expected else " Set CROSSFOOT_DEBUG=1 for a traceback."
    print(f"crossfoot: {printable(error_line(error))}{hint}", file=sys.stderr)


def _version() -> str:
    from importlib.metadata import version

    return version("crossfoot")
