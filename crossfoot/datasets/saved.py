"""A user's own examples: JSON Lines, one question with its program to a line.

A line that `append` writes holds the tables and sentences that the program uses, as they were
understood, so it stays whole when the report moves or is later read differently. A line written
by hand gives a `file`, or a `table` and `text`, in their place.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from crossfoot.datasets import snapshot
from crossfoot.datasets.binding import bind
from crossfoot.datasets.example import Example, Examples, UnusableError
from crossfoot.datasets.files import DatasetError, Record
from crossfoot.document.model import Cell, Document
from crossfoot.errors import CrossfootError
from crossfoot.executor.interpreter import run
from crossfoot.executor.places import row_cells
from crossfoot.executor.terms import Literal, Term, rewrite, term_of
from crossfoot.generator.symbols import CONSTANTS
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import to_text
from crossfoot.grammar.syntax import CellRef, Constant, Operand, Program, Step, TextRef
from crossfoot.readers import read
from crossfoot.readers.inputs import to_document

VERSION = 1


def append(path: Path, document: Document, question: str, program: Program | str) -> None:
    """Adds one example to the file, or raises and leaves the file as it was."""
    if not question.strip():
        raise DatasetError("there is no question to save with the program; ask one first")
    try:
        bound = _example("", document, question, program).program
    except UnusableError as reason:
        raise DatasetError(f"a model cannot learn this program: {reason}; change it") from None
    assert bound is not None
    excerpt, renumbered = _excerpt(document, bound)
    record = {
        "version": VERSION,
        "question": question,
        "program": to_text(renumbered),
        "document": snapshot.to_record(excerpt),
    }
    lines = _lines(path) if path.is_file() else [""]
    for number, line in enumerate(lines, 1):
        if line.strip():
            _at_line(path, number, partial(_check_is_example, line))
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write("\n" * bool(lines[-1]) + json.dumps(record) + "\n")
    except OSError as error:
        raise DatasetError(f"cannot write {path}: {error.strerror}; name another file") from None


def examples(path: Path, limit: int | None = None) -> Examples:
    """A line that is wrong raises. One that is right but cannot be learned is counted."""
    found = Examples(path.name)
    open_report = cache(lambda name: read(path.parent / name))

    def add(number: int, line: str) -> None:
        record = _record(line)
        document = _document(record, open_report)
        name = f"{path.name}:{number}"
        found.attempt(_example, name, document, record["question"], record["program"])

    numbered = [entry for entry in enumerate(_lines(path), 1) if entry[1].strip()]
    for number, line in numbered[:limit]:
        _at_line(path, number, partial(add, number, line))
    return found


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise DatasetError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError:
        raise DatasetError(f"{path} is not UTF-8 text; name a file of saved examples") from None


def _at_line(path: Path, number: int, action: Callable[[], object]) -> None:
    try:
        action()
    except CrossfootError as error:
        raise DatasetError(f"{path}, line {number}: {error}") from None


def _record(line: str) -> Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or "version" not in record:
        raise DatasetError(
            f'not a saved example; each line is a JSON object with "version": {VERSION}'
        )
    if record["version"] != VERSION:
        raise DatasetError(f"version {record['version']!r} is not {VERSION}; upgrade Crossfoot")
    question, program = record.get("question"), record.get("program", 0)
    if not isinstance(question, str) or not isinstance(program, str | None):
        raise DatasetError('give a "question" and a "program", which is null if there is no answer')
    return record


def _check_is_example(line: str) -> None:
    """A batch's answers have a version, a question and a program too."""
    record = _record(line)
    if "status" in record and "row" in record:
        raise DatasetError("this is a batch's answer; name a file of saved examples")
    if record.keys().isdisjoint(("document", "file", "table", "text")):
        raise DatasetError("not a saved example, since it has no report; name another file")


def _document(record: Record, open_report: Callable[[str], Document]) -> Document:
    if "document" in record:
        return snapshot.from_record(record["document"])
    if isinstance(record.get("file"), str):
        return open_report(record["file"])
    if "table" in record or "text" in record:
        return to_document(record.get("table"), record.get("text"))
    raise DatasetError('there is no report; give a "file", or a "table" and "text"')


def _example(
    identifier: str, document: Document, question: str, program: Program | str | None
) -> Example:
    if program is None:
        return Example(identifier, document, question, None, kind="unanswerable")
    tree = parse(program) if isinstance(program, str) else program
    run(tree, document)  # A wrong reference gets the interpreter's own message.

    def cells(name: str) -> list[Cell]:
        items = (source.item for source in row_cells(name, document, 0))
        return [item for item in items if isinstance(item, Cell)]

    return bind(identifier, document, question, rewrite(term_of(tree, cells), _as_written))


def _as_written(term: Term) -> Term:
    """Unlike FinQA's, a user's ``const_5`` never means a 5 on the page."""
    if isinstance(term, Literal) and term.constant:
        constant = Constant(str(term.value).replace("-", "m"))
        return constant if constant in CONSTANTS else term
    return term


def _excerpt(document: Document, program: Program) -> tuple[Document, Program]:
    """The tables and sentences that the program uses, and the program in their new numbers."""
    operands = [operand for step in program.steps for operand in step.operands]
    tables = sorted({o.table for o in operands if isinstance(o, CellRef)})
    sentences = sorted({o.sentence for o in operands if isinstance(o, TextRef)})

    def moved(operand: Operand) -> Operand:
        if isinstance(operand, CellRef):
            return replace(operand, table=tables.index(operand.table) + 1)
        if isinstance(operand, TextRef):
            return replace(operand, sentence=sentences.index(operand.sentence) + 1)
        return operand

    excerpt = Document(
        tuple(document.tables[number - 1] for number in tables),
        tuple(document.sentences[number - 1] for number in sentences),
        Path(document.name).name,
    )
    steps = (Step(step.operation, tuple(map(moved, step.operands))) for step in program.steps)
    return excerpt, Program(tuple(steps))
