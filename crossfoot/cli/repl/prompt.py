"""The REPL at a terminal: line editing, history and highlighting."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.document import Document as Typed
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.lexers import Lexer

from crossfoot.cli.repl.completion import ReplCompleter
from crossfoot.cli.repl.shell import Shell, is_program
from crossfoot.destination import state_folder
from crossfoot.explain.grid import text
from crossfoot.grammar.operations import OPERATIONS

_STYLES = {
    "bold": r"^\s*:\w*",
    "ansimagenta": rf"\b(?:{'|'.join(OPERATIONS)})(?=\s*\()",
    "ansicyan": r"\bT\d+!(?:\w+:\w+|[A-Z]+\d+)|\bS\d+\.\d+|#\d+",
    "ansigreen": r'"[^"]*"|\bconst_\w+|-?\b\d[\d.]*%?',
}
_TOKEN = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _STYLES.items()), re.I)


def converse(shell: Shell, files: list[Path]) -> None:
    session: PromptSession[str] = PromptSession(
        [("bold", "crossfoot> ")],
        history=_history(),
        lexer=_Highlighter(),
        completer=ReplCompleter(lambda: shell.commands.state),
        complete_while_typing=False,
    )
    shell.screen.show([text("Type a question, a program, or :help. Ctrl-D leaves.", "dim")])
    lines = [" ".join([":load", *(f'"{file}"' for file in files)])] if files else []
    while True:
        try:
            # What was pasted may be several lines.
            if not all(shell.enter(line) for line in lines):
                return
        except KeyboardInterrupt:
            shell.screen.show([text("Interrupted.", "yellow")])
        lines = []
        try:
            with suppress(KeyboardInterrupt):
                lines = session.prompt().splitlines()
        except EOFError:
            return


def highlighted(line: str) -> StyleAndTextTuples:
    """A question stays plain, which shows that it will be taken as one."""
    if not (line.lstrip().startswith(":") or is_program(line)):
        return [("", line)]
    fragments: StyleAndTextTuples = []
    start = 0
    for token in _TOKEN.finditer(line):
        fragments += [("", line[start : token.start()]), (token.lastgroup or "", token[0])]
        start = token.end()
    return [*fragments, ("", line[start:])]


class _Highlighter(Lexer):
    def lex_document(self, document: Typed) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: highlighted(document.lines[number])


def _history() -> History:
    """In a file that only its owner can read; where none can be written, for this run alone."""
    path = state_folder() / "history"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
