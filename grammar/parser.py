"""Text to programs. Lark's trees and exceptions stay in this module.

>>> parse("abs(-5)")
Program(steps=(Step(operation='abs', operands=(Number(text='-5'),)),))
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from string import digits
from typing import TYPE_CHECKING, Any

from crossfoot.grammar.check import MAX_STEPS
from crossfoot.grammar.errors import ProgramLengthError, ProgramSyntaxError
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.syntax import (
    CellRef,
    Constant,
    Number,
    Operand,
    Program,
    RangeRef,
    RowName,
    Step,
    StepRef,
    Text,
    TextRef,
)

if TYPE_CHECKING:
    from lark import Lark, Token

MAX_CHARACTERS = 100_000

_DESCRIPTIONS = {
    "OPERATION": "an operation",
    "ROW_OPERATION": "an operation",
    "NUMBER": "a number",
    "CONSTANT": "a constant such as const_100",
    "STEP": "a step such as #0",
    "CELL": "a cell such as T1!B3",
    "FIGURE": "a figure such as S4.2",
    "RANGE": "a range such as T1!B3:D3",
    "TEXT": "text in double quotes",
    "ROW": "a row name followed by ', none)'",
    "NONE": "'none'",
    "OPEN": "'('",
    "COMMA": "','",
    "CLOSE": "')'",
    "$END": "the end",
}
_FENCED = re.compile(
    r"[\s\ufeff]*+(?P<fence>`++|~{3,}+)(?:[ \t]*+[\w+-]*+[ \t\r]*+\n)?(?P<program>.*)(?P=fence)",
    re.DOTALL,
)
_PLAIN_NUMBER = str.maketrans("−–", "--", "+$€£ ")


def parse(text: str) -> Program:
    """Raises `ProgramSyntaxError` or `ProgramLengthError`. `check` finds the other faults."""
    from lark import UnexpectedInput

    if len(text) > MAX_CHARACTERS:
        raise ProgramLengthError(
            f"The program has over {MAX_CHARACTERS:,} characters. "
            f"Split it into programs of at most {MAX_STEPS:,} steps."
        )
    text = _unfenced(text)
    try:
        tree: Any = _lark().parse(text)
    except UnexpectedInput:
        raise _unexpected(text) from None
    steps = (child.children for child in tree.children if not isinstance(child, str))
    return Program(tuple(_step(tokens, text) for tokens in steps))


def _unfenced(text: str) -> str:
    """A language model's code fence becomes spaces, so that a fault keeps its position."""
    fenced = _FENCED.fullmatch(text.rstrip())
    return " " * fenced.start("program") + fenced["program"] if fenced else text


def parse_operand(text: str) -> Operand:
    """One operand by itself: ``T1!B3``, ``5%``, ``#0``."""
    try:
        (step,) = parse(f"abs({text})").steps
        (operand,) = step.operands
    except (ProgramSyntaxError, ValueError):
        raise ProgramSyntaxError(
            f"{text[:40]!r} is not an operand. Write one such as 946, 5%, T1!B3, S4.2 or #0.", text
        ) from None
    return operand


@dataclass(frozen=True, slots=True)
class Expected:
    """What may be typed next in a partial program."""

    start: int
    """Where the word being typed begins: a completion replaces the text from here on."""
    terminals: frozenset[str]
    """Names from program.lark (OPERATION, CELL, FIGURE, STEP, CONSTANT, ROW, ...), and $END."""
    operation: str | None
    """The operation of the step that is open."""
    step: int
    """The number of this step: every ``#n`` below it may be used."""


def expected(text: str) -> Expected:
    """For completion. After a syntax error, nothing is expected."""
    row = re.search(r'\btable_\w+\s*\(\s*+((?:[^(),"]|\([^()]*\)|\([^()]*$)*)$', text, re.I)
    start = row.start(1) if row else len(re.sub(r"[^\s(),]{0,200}\Z", "", text, count=1))
    tokens, terminals, stop = _scan(text[:start])
    names = [token.lower() for token in tokens if token.type.endswith("OPERATION")]
    closed = sum(token.type == "CLOSE" for token in tokens)
    return Expected(
        start,
        terminals if stop == start else frozenset(),
        names[-1] if len(names) > closed else None,
        closed,
    )


@cache
def _lark() -> "Lark":
    # Built on first use, since answering a question never parses.
    from lark import Lark

    grammar = Path(__file__).with_name("program.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="program", parser="lalr")


def _scan(text: str) -> tuple[list["Token"], frozenset[str], int]:
    """The tokens before the first fault, the terminals that may follow them, and its position."""
    from lark import UnexpectedInput

    parser = _lark().parse_interactive(text)
    tokens = []
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            parser.feed_token(token)
            tokens.append(token)
        stop = len(text)
    except UnexpectedInput as error:
        stop = error.pos_in_stream or 0
    return tokens, frozenset(name for name in parser.choices() if name.isupper()), stop


def _unexpected(text: str) -> ProgramSyntaxError:
    _, terminals, position = _scan(text)
    wanted = tuple(dict.fromkeys(say for name, say in _DESCRIPTIONS.items() if name in terminals))
    word = re.match(r"[^\s(),]{1,20}|.", text[position:], re.DOTALL)
    message = f"expected {_either(wanted)}, found {repr(word[0]) if word else 'the end'}."
    if word and word[0].lower() in OPERATIONS and "NUMBER" in terminals:
        message += " Steps do not nest: write this one first, and refer to it as #0."
    return _error(message, text, position, wanted)


def _either(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def _error(
    message: str, text: str, position: int | None, wanted: tuple[str, ...] = ()
) -> ProgramSyntaxError:
    position = position or 0
    return ProgramSyntaxError(
        f"Syntax error at character {position + 1}: {message}", text, position, wanted
    )


def _step(tokens: list["Token"], text: str) -> Step:
    name = tokens[0].lower()
    if name not in OPERATIONS:
        close = get_close_matches(name[:40], OPERATIONS, n=1)
        remedy = f"Did you mean {close[0]}?" if close else f"Use {_either(OPERATIONS)}."
        message = f"there is no operation {name[:40]!r}. {remedy}"
        raise _error(message, text, tokens[0].start_pos, ("an operation",))
    operands = [token for token in tokens[2:-1] if token.type not in ("COMMA", "NONE")]
    if OPERATIONS[name].takes is Kind.ROW:
        del operands[1:]
    elif OPERATIONS[name].variadic:
        _refuse_grouped_digits(text, tokens[1].start_pos or 0, tokens[-1].start_pos or 0)
    return Step(name, tuple(_operand(token) for token in operands))


def _refuse_grouped_digits(text: str, start: int, end: int) -> None:
    """``sum(1,200, 3,400)`` is well formed, but its writer did not mean four operands."""
    operands = re.sub(r'"[^"]*"', lambda quoted: "_" * len(quoted[0]), text[start:end])
    grouped = re.search(r"(?<![\w.#])\d{1,3}(,)\d{3}(?!\d)", operands)
    if grouped and (re.search(r",\s", operands) or re.search(r",0\d\d", operands)):
        message = f"{grouped[0]!r} may be one number or two. Drop the comma, or add a space."
        raise _error(message, text, start + grouped.start(1))


def _operand(token: "Token") -> Operand:
    text = str(token)
    match token.type:
        case "NUMBER":
            return Number(text.translate(_PLAIN_NUMBER))
        case "CONSTANT":
            return Constant(text.lower().partition("_")[2])
        case "STEP":
            return StepRef(int(text[1:]))
        case "FIGURE":
            return TextRef(*map(int, text[1:].split(".")))
        case "CELL":
            return _cell(text.upper())
        case "RANGE":
            return _range(text.upper())
        case "TEXT":
            return Text(text[1:-1].replace('""', '"'))
        case "QUOTED_ROW":
            return RowName(text[1:-1].replace('""', '"'))
    return RowName(text.strip())


def _cell(text: str) -> CellRef:
    table, address = text[1:].split("!")
    letters = address.rstrip(digits)
    return CellRef(int(table), int(address[len(letters) :]) - 1, _column(letters))


def _range(text: str) -> RangeRef:
    """Its corners may come in any order, as in a spreadsheet."""
    table, corners = text[1:].split("!")
    rows = [int(row) - 1 for row in re.findall("[0-9]+", corners)]
    columns = [_column(letters) for letters in re.findall("[A-Z]+", corners)]
    return RangeRef(
        int(table),
        (min(rows), max(rows)) if rows else None,
        (min(columns), max(columns)) if columns else None,
    )


def _column(letters: str) -> int:
    column = 0
    for letter in letters:
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1
