"""The commands that start with a colon. Each takes the rest of its line, and yields its output."""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rich.text import Text

import crossfoot
from crossfoot.cli.options import question_options
from crossfoot.cli.reading import read_files
from crossfoot.cli.repl.editing import swapped, typed_operand, typed_target
from crossfoot.cli.repl.state import State, UsageError
from crossfoot.cli.screen import Screen
from crossfoot.destination import check_destination
from crossfoot.executor.display import decimal_text
from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.places import locate
from crossfoot.executor.solving import solve
from crossfoot.executor.spreadsheet import formula
from crossfoot.executor.symbolic import equivalent, symbolic_form
from crossfoot.executor.trace import Trace
from crossfoot.explain.document import (
    contents_lines,
    file_lines,
    selection_lines,
    summary_line,
    table_numbered,
)
from crossfoot.explain.excerpt import Excerpt
from crossfoot.explain.grid import text
from crossfoot.explain.review import review_lines
from crossfoot.explain.search import find_rows, find_sentences
from crossfoot.explain.uses import readings
from crossfoot.explain.workings import answer_lines, reading_line, source_line, step_lines
from crossfoot.grammar.operations import OPERATIONS
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.result import Answer, execute

Lines = Iterator[Text]

_EVIDENCE_SHOWN = 15


class Commands:
    def __init__(self, args: argparse.Namespace, screen: Screen) -> None:
        self.state = State()
        self._args, self._screen = args, screen
        self._earlier: list[State] = []
        self._inputs: list[Path | None] = [args.glossary]
        self._steps_taken = 0

    def open(self, *paths: Path) -> None:
        self._become(State(read_files(paths, self._args)))
        self._inputs += paths

    def program(self, line: str) -> Lines:
        trace = execute(line, self.state.document).trace
        assert trace is not None
        return self._adopt(trace)

    def ask(self, question: str) -> Lines:
        from crossfoot.pipeline.following import corrected

        document = self.state.need_document()
        last, trace = self.state.answer, self.state.trace
        if trace and not (last and trace is readings(last)[0]):
            last = corrected(last, trace)
        answer = crossfoot.ask(document, question, after=last, **question_options(self._args))
        self._become(State(document, answer.question, answer, readings(answer)[0]))
        return answer_lines(answer, self._screen.width)

    def load(self, files: str) -> Lines:
        # One name may have spaces in it, and needs no quotes.
        each = [_path(word) for word in _words(files)]
        is_several = len(each) > 1 and not os.path.exists(_path(files)) and each[0].is_file()
        self.open(*(each if is_several else [_path(files)]))
        yield summary_line(self.state.need_document())

    def tables(self, _: str) -> Lines:
        yield summary_line(self.state.need_document())
        yield from file_lines(self.state.need_document())
        yield from contents_lines(self.state.need_document())

    def show(self, name: str) -> Lines:
        document, trace = self.state.need_document(), self.state.trace
        used = [source.within for source in trace.sources] if trace else []
        tables = [table for table in document.tables if table in used] or document.tables[:1]
        if name or not tables:
            tables = [table_numbered(document, name or "1")]
        excerpts = [Excerpt(table, table.rows, table.columns) for table in tables]
        return selection_lines(excerpts, [], self._screen.width, document.facts)

    def find(self, words: str) -> Lines:
        document, words = self.state.need_document(), words.replace('"', "")
        rows = find_rows(document.tables, words)
        sentences = find_sentences(document.sentences, words)
        if not (rows or sentences):
            yield text(f"No row or sentence has the words: {words}")
        yield from selection_lines(rows, sentences, self._screen.width, document.facts)

    def check(self, _: str) -> Lines:
        return review_lines(crossfoot.check(self.state.need_document()), self._screen.width)

    def step(self, _: str) -> Lines:
        trace = self.state.need_trace()
        if self._steps_taken < len(trace.steps):
            self._steps_taken += 1
            return self._last_step(trace)
        return iter([text(f"That was the last step. The result is {trace.display}.")])

    def back(self, _: str) -> Lines:
        trace = self.state.need_trace()
        self._steps_taken = max(self._steps_taken - 1, 0)
        return self._last_step(trace) if self._steps_taken else iter([text("At the start.")])

    def trace(self, _: str) -> Lines:
        trace = self.state.need_trace()
        yield text(trace.reference_text)
        yield from step_lines(trace.steps, operands=True)

    def evidence(self, count: str) -> Lines:
        answer = self.state.need_answer()
        shown = answer.evidence[: _number(count, "a count") if count else _EVIDENCE_SHOWN]
        for reference, score in shown:
            yield text(f"{score:7.2f}  ", "dim") + source_line(locate(reference, answer.document))
        yield text(f"({len(shown)} of {len(answer.evidence)} retrieved)", "dim")

    def beams(self, _: str) -> Lines:
        beams = self.state.beams()
        if not beams:
            yield text("The question has no reading.")
        for number, beam in enumerate(beams, 1):
            mark = "*" if beam.trace is self.state.trace else " "
            yield text(f"{mark}{number:2}  ", "cyan") + reading_line(beam.trace, beam.confidence)

    def pick(self, typed: str) -> Lines:
        beams, number = self.state.beams(), _number(typed, "the number of a reading")
        if number > len(beams):
            raise UsageError(f"There is no reading {number}: :beams lists {len(beams)}.")
        return self._adopt(beams[number - 1].trace)

    def swap(self, operands: str) -> Lines:
        words = _words(operands)
        if len(words) != 2:
            raise UsageError("Give two operands: :swap T1!C6 T1!D6. Put a name in quotes.")
        return self._adopt(swapped(self.state.need_trace(), *words))

    def undo(self, _: str) -> Lines:
        if not self._earlier:
            raise UsageError("There is nothing to undo.")
        self.state, self._steps_taken = self._earlier.pop(), 0
        if self.state.trace:
            return answer_lines(Answer.answered(self.state.trace), self._screen.width)
        return iter([text("Undone. There is no current program.")])

    def formula(self, _: str) -> Lines:
        trace = self.state.need_trace()
        yield text(with_addresses := formula(trace), "bold")
        try:
            if (with_figures := formula(trace, addresses=False)) != with_addresses:
                yield text(with_figures, "bold")
            yield text(symbolic_form(trace))
        except SymbolicError as error:
            yield text(str(error), "yellow")

    def equal(self, other: str) -> Lines:
        same = equivalent(self.state.need_trace().program, parse(other), self.state.document)
        yield text("Equivalent." if same else "Not equivalent.", "bold")

    def solve(self, equation: str) -> Lines:
        name, _, target = (part.strip() for part in equation.partition("="))
        if not (name and target):
            raise UsageError("Give a cell and a result: :solve T1!B6 = 20%.")
        trace = self.state.need_trace()
        for value in solve(trace, typed_operand(name), typed_target(target, trace)):
            yield text(f"{name} = {decimal_text(value, 12)}", "bold")

    def question(self, question: str) -> Lines:
        if question:
            self._become(replace(self.state, question=question, answer=None))
        yield text(self.state.question or "There is no question.")

    def save(self, file: str) -> Lines:
        from crossfoot.datasets.saved import append

        state, path = self.state, _path(file)
        trace = state.need_trace()
        if not state.question:
            raise UsageError("The program has no question. Give one with :question TEXT.")
        check_destination(path, self._inputs)
        append(path, state.need_document(), state.question, trace.program)
        yield text(f"Saved to {path}: {state.question}  {trace.reference_text}")

    def help(self, _: str) -> Lines:
        yield text("Type a question, a program such as subtract(T1!B6, T1!C6), or a command.")
        usages = {f"{name} {each.arguments}": each.help for name, each in COMMANDS.items()}
        signatures = {operation.signature: operation.help for operation in OPERATIONS.values()}
        for entries in (usages | {QUIT: "Leave. So does Ctrl-D."}, signatures):
            yield Text()
            room = max(map(len, entries))
            yield from (text(f"{key:{room}}  ", "cyan") + text(entries[key]) for key in entries)

    def _become(self, state: State) -> None:
        self._earlier.append(self.state)
        self.state, self._steps_taken = state, 0

    def _adopt(self, trace: Trace) -> Lines:
        self._become(replace(self.state, trace=trace))
        return answer_lines(Answer.answered(trace), self._screen.width)

    def _last_step(self, trace: Trace) -> Lines:
        return step_lines([trace.steps[self._steps_taken - 1]], operands=True)


@dataclass(frozen=True)
class Command:
    run: Callable[[Commands, str], Lines]
    arguments: str
    """In brackets if they may be left out."""
    help: str


QUIT = ":quit"
COMMANDS = {
    ":load": Command(Commands.load, "FILE...", "Read a report, or several as one."),
    ":tables": Command(Commands.tables, "", "List its tables."),
    ":show": Command(Commands.show, "[N]", "Draw table N, or the tables in use."),
    ":find": Command(Commands.find, "WORDS", "Find the rows and sentences with these words."),
    ":check": Command(Commands.check, "", "Foot the report, and see that its figures agree."),
    ":step": Command(Commands.step, "", "Go one step forward, and see its operands."),
    ":back": Command(Commands.back, "", "Go one step back."),
    ":trace": Command(Commands.trace, "", "See every step with its operands."),
    ":evidence": Command(Commands.evidence, "[N]", "List what was retrieved, with scores."),
    ":beams": Command(Commands.beams, "", "List the readings of the question."),
    ":pick": Command(Commands.pick, "N", "Make reading N the current program."),
    ":swap": Command(Commands.swap, "OLD NEW", "Replace an operand, and run again."),
    ":undo": Command(Commands.undo, "", "Take back the last change."),
    ":formula": Command(Commands.formula, "", "Write it for a spreadsheet, and in symbols."),
    ":equal": Command(Commands.equal, "PROGRAM", "Say whether this program is equivalent."),
    ":solve": Command(Commands.solve, "CELL = TARGET", "Find the figure that gives this result."),
    ":question": Command(Commands.question, "[TEXT]", "See or set the question to be saved."),
    ":save": Command(Commands.save, "FILE", "Append question and program, for training."),
    ":help": Command(Commands.help, "", "List the commands and operations."),
}


def _words(typed: str) -> list[str]:
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', typed)]


def _path(typed: str) -> Path:
    quoted = len(typed) > 2 and typed[0] == typed[-1] and typed[0] in "'\""
    return Path(os.path.expanduser(typed[1:-1] if quoted else typed))


def _number(typed: str, what: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", typed):
        raise UsageError(f"{typed!r} is not {what}. Give a whole number from 1 up.")
    return int(typed)
