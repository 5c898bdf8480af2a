"""Tab completion. Inside a program, the grammar says what may come next."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document as Typed

from crossfoot.cli.repl.commands import COMMANDS, QUIT
from crossfoot.cli.repl.state import State
from crossfoot.document.model import Document
from crossfoot.explain.words import path_words, printable
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.parser import expected
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import RangeRef, RowName, Text

Offers = Iterator[tuple[str, str]]
"""The text to insert, and what it stands for."""

_MOST = 200
_CONSTANTS = ("1", "2", "100", "1000", "1000000", "m1")


class ReplCompleter(Completer):
    def __init__(self, state: Callable[[], State]) -> None:
        self._state = state

    def get_completions(self, document: Typed, event: CompleteEvent) -> Iterable[Completion]:
        line = document.text_before_cursor.lstrip()
        name, space, rest = line.partition(" ")
        if not line.startswith(":"):
            return self._in_program(line)
        if not space:
            helps = {name: command.help for name, command in COMMANDS.items()} | {QUIT: "Leave."}
            return _starting(name, iter(helps.items()))
        if name in (":load", ":save"):
            return PathCompleter(expanduser=True).get_completions(Typed(rest.lstrip()), event)
        if name == ":equal":
            return self._in_program(rest)
        return self._argument(name, rest.lstrip())

    def _argument(self, name: str, rest: str) -> Iterator[Completion]:
        state, (before, _, word) = self._state(), rest.rpartition(" ")
        if name == ":show" and state.document:
            yield from _starting(word, ((f"{t.number}", t.title) for t in state.document.tables))
        elif name in (":swap", ":solve") and not before and state.trace:
            yield from _starting(word, ((s.name, s.item.raw) for s in state.trace.sources))
        elif name == ":swap":
            yield from _places(word, state.document)

    def _in_program(self, line: str) -> Iterator[Completion]:
        following, document = expected(line), self._state().document
        word = line[following.start :]
        if "OPERATION" in following.terminals:
            yield from _starting(word, ((f"{o.name}(", o.help) for o in OPERATIONS.values()))
        if "STEP" in following.terminals:
            yield from _starting(word, ((f"#{index}", "") for index in range(following.step)))
        if "CELL" in following.terminals:
            operation = OPERATIONS.get(following.operation or "")
            first = line[: following.start].rstrip().endswith("(")
            if document and operation and operation.then is Kind.MATCH and word.startswith('"'):
                yield from _starting(word, _texts(document))
                return
            if document and operation and operation.takes is Kind.SET and first:
                yield from _ranges(word, document)
                return
            yield from _places(word, document)
            if document and operation and operation.takes_set_at(0) and ":" in word:
                yield from _ranges(word, document)
        if "CONSTANT" in following.terminals and word:
            yield from _starting(word, ((f"const_{name}", "") for name in _CONSTANTS))
        if "ROW" in following.terminals and document:
            yield from _containing(word, _row_names(document))


def _places(word: str, document: Document | None) -> Iterable[Completion]:
    """By address or, failing that, by a word of the headers."""
    if document is None:
        return ()
    return list(_starting(word, _addresses(document))) or _containing(word, _addresses(document))


def _ranges(word: str, document: Document) -> Iterable[Completion]:
    return list(_starting(word, _lines(document))) or _containing(word, _lines(document))


def _lines(document: Document) -> Offers:
    """Whole columns, then whole rows."""
    for table in document.tables:
        for column in table.columns:
            whole = RangeRef(table.number, None, (column.index, column.index))
            yield operand_text(whole), path_words(column.path[-2:])
        for row in table.rows:
            whole = RangeRef(table.number, (row.index, row.index), None)
            yield operand_text(whole), path_words(row.path[-2:])


def _texts(document: Document) -> Offers:
    names = [name for table in document.tables for path in table.paths for name in path]
    names += [cell.raw for table in document.tables for cell in table.cells if cell.value is None]
    return ((operand_text(Text(name)), "") for name in dict.fromkeys(names))


def _addresses(document: Document) -> Offers:
    for table in document.tables:
        for cell in table.cells:
            headers = f"{path_words(cell.row_path[-2:])} | {path_words(cell.column_path[-2:])}"
            yield f"T{table.number}!{cell.address}", f"{cell.raw}  {headers}"
    for sentence in document.sentences:
        for number, figure in enumerate(sentence.figures, 1):
            yield f"S{sentence.number}.{number}", f"{figure.raw}  {sentence.text[:80]}"


def _row_names(document: Document) -> Offers:
    """Each by its label or, if other rows have that label too, by its table and path."""
    rows = [(table, row.path) for table in document.tables for row in table.rows if row.path]
    labels = Counter(path[-1].casefold() for _, path in rows)
    for table, path in rows:
        name = (
            path[-1] if labels[path[-1].casefold()] == 1 else f"T{table.number}!{path_words(path)}"
        )
        yield f"{operand_text(RowName(name))}, none)", table.title


def _starting(word: str, offers: Offers) -> Iterator[Completion]:
    folded = word.casefold()
    return _completions(word, (offer for offer in offers if offer[0].casefold().startswith(folded)))


def _containing(word: str, offers: Offers) -> Iterator[Completion]:
    folded = word.casefold()
    return _completions(word, (offer for offer in offers if folded in " ".join(offer).casefold()))


def _completions(word: str, offers: Offers) -> Iterator[Completion]:
    for insert, meaning in islice(offers, _MOST):
        yield Completion(printable(insert), -len(word), display_meta=printable(meaning))
