"""Programs as text. `parse(to_text(program)) == program`."""

import re
from collections.abc import Mapping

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

# What would end a bare row name early, or be trimmed from it.
_NEEDS_QUOTES = re.compile(r'^$|^["\s]|\s$|\n|,\s*none\s*\)|\)\s*,|^[^(]*\)|.{300}', re.IGNORECASE)


def to_text(program: Program, values: Mapping[Operand, Number] | None = None) -> str:
    """With `values`, each reference that it holds is printed as its value."""
    return ", ".join(step_text(step, values) for step in program.steps)


def step_text(step: Step, values: Mapping[Operand, Number] | None = None) -> str:
    operands = [operand_text((values or {}).get(operand, operand)) for operand in step.operands]
    if step.operands and isinstance(step.operands[0], RowName):
        operands.append("none")
    return f"{step.operation}({', '.join(operands)})"


def operand_text(operand: Operand) -> str:
    match operand:
        case Number(text):
            return text
        case Constant(name):
            return f"const_{name}"
        case StepRef(index):
            return f"#{index}"
        case CellRef(table, row, column):
            return f"T{table}!{_letters(column)}{row + 1}"
        case TextRef(sentence, figure):
            return f"S{sentence}.{figure}"
        case RowName(name):
            return _quoted(name) if _NEEDS_QUOTES.search(name) else name
        case Text(text):
            return _quoted(text)
        case RangeRef(table, rows, columns):
            first, last = (
                (_letters(columns[end]) if columns else "") + (str(rows[end] + 1) if rows else "")
                for end in (0, 1)
            )
            return f"T{table}!{first}:{last}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
