"""One typed line: what kind it is, running it, and saying what was wrong with it."""

import argparse
import re
from collections.abc import Iterator
from difflib import get_close_matches

from rich.text import Text

from crossfoot.cli.repl.commands import COMMANDS, QUIT, Commands, Lines
from crossfoot.cli.repl.state import UsageError
from crossfoot.cli.screen import Screen
from crossfoot.explain.grid import text
from crossfoot.explain.words import error_line
from crossfoot.grammar.errors import ProgramError, ProgramSyntaxError
from crossfoot.grammar.operations import OPERATIONS
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import step_text

_CALL = re.compile(r"\s*(\w{1,40})(\s*)\(\s*([-+−$€£#.\d]|[TS]\d|const_|\w+\(|$)?", re.IGNORECASE)
_REFERENCE = re.compile(r"T\d+![A-Z]+\d+|S\d+\.\d+", re.IGNORECASE)
_RANGE = re.compile(r"T\d+!\w+:\w+", re.IGNORECASE)


def is_program(line: str) -> bool:
    """A mistyped program is still one, but "revenue (2024)" and "EPS(diluted)" are questions."""
    call = _CALL.match(line)
    if call is None or line.rstrip().endswith("?"):
        return False
    name, spaced, opens_with_operand = call[1].lower(), bool(call[2]), call[3] is not None
    if spaced and name not in OPERATIONS and "," not in line:
        return False  # "Media (2024)" is no mistyped median.
    if get_close_matches(name, OPERATIONS, cutoff=0.75):
        return opens_with_operand or not spaced or name.startswith("table_")
    return opens_with_operand and not spaced


class Shell:
    def __init__(self, args: argparse.Namespace) -> None:
        self.screen, self._errors = Screen(), Screen(stderr=True)
        self.commands = Commands(args, self.screen)
        self.faults = 0

    def enter(self, line: str, where: str = "") -> bool:
        """Runs a line, and says whether to go on. `where` goes before an error's message."""
        line = line.strip()
        if line.lower() in (QUIT, ":q", ":exit"):
            return False
        try:
            self.screen.show(self._output(line))
        except BrokenPipeError:
            raise
        except Exception as error:  # Not even a fault of ours may cost the user their work.
            self.faults += 1
            self._errors.show([text(where + error_line(error), "red"), *_pointer(error, line)])
        return True

    def _output(self, line: str) -> Lines:
        if not line or line.startswith("#"):
            return iter(())
        if line.startswith(":"):
            return self._command(*line.split(maxsplit=1))
        if _REFERENCE.fullmatch(line):
            return self.commands.program(f"lookup({line})")
        if _RANGE.fullmatch(line):
            return self.commands.program(f"set({line})")
        return self.commands.program(line) if is_program(line) else self.commands.ask(line)

    def _command(self, name: str, rest: str = "") -> Lines:
        command = COMMANDS.get(name.lower())
        if command is None:
            close = get_close_matches(name[:40], [*COMMANDS, QUIT], n=1)
            remedy = f"Did you mean {close[0]}?" if close else "Type :help."
            raise UsageError(f"There is no command {name}. {remedy}")
        if bool(rest) != bool(command.arguments) and not command.arguments.startswith("["):
            raise UsageError(f"Usage: {name} {command.arguments}".rstrip())
        return command.run(self.commands, rest)


def _pointer(error: Exception, line: str) -> Iterator[Text]:
    """The part of a program that is at fault, with carets under it."""
    if isinstance(error, ProgramSyntaxError):
        yield from (text(f"  {part}") for part in error.excerpt.split("\n"))
    elif isinstance(error, ProgramError) and error.step is not None and is_program(line):
        steps = [step_text(step) for step in parse(line).steps[: error.step + 1]]
        before = "".join(f"{step}, " for step in steps[:-1])[-40:]
        yield text(f"  {before}{steps[-1]}")
        yield text(f"  {' ' * len(before)}{'^' * len(steps[-1])}")
