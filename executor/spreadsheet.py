"""A run as a spreadsheet formula: ``=(946-811)/811``, or ``=(B3-C3)/C3`` for a workbook."""

import re
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

from crossfoot.document.model import Cell
from crossfoot.executor.display import decimal_text
from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.trace import Bound, Trace, TracedStep
from crossfoot.grammar.syntax import Number, StepRef

MAX_CHARACTERS = 8_192
MAX_ARGUMENTS = 255
"""Both limits are Excel's."""


class _Level(IntEnum):
    """How tightly a formula binds.

    Excel reads -2^2 as 4, and people as -4, so a negative number binds no tighter than a sum.
    """

    COMPARISON = 0
    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


_INFIX = {
    "greater": (">", _Level.COMPARISON),
    "add": ("+", _Level.SUM),
    "subtract": ("-", _Level.SUM),
    "multiply": ("*", _Level.PRODUCT),
    "divide": ("/", _Level.PRODUCT),
    "exp": ("^", _Level.POWER),
}


@dataclass(frozen=True, slots=True)
class _Term:
    text: str
    level: _Level = _Level.ATOM

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def formula(trace: Trace, *, addresses: bool = True) -> str:
    """A formula with the trace's value.

    A workbook's cell is named by its address, with its sheet unless the workbook has only one.
    A number stored as text is written out, because SUM and MAX would pass over its cell.
    """
    tables = trace.document.tables if trace.document else ()
    writer = _Writer(addresses, len({table.place.sheet for table in tables}) > 1)
    terms: dict[int, _Term] = {}
    for step in trace.needed_steps():
        terms[step.index] = writer.step(step, terms)
        if len(terms[step.index].text) >= MAX_CHARACTERS:
            raise SymbolicError(
                f"the formula has over {MAX_CHARACTERS:,} characters, too many for a cell. "
                "Shorten the program.",
                step.index,
            )
    return f"={terms[len(trace.steps) - 1].text}"


@dataclass(frozen=True, slots=True)
class _Writer:
    addresses: bool
    name_sheets: bool

    def step(self, step: TracedStep, earlier: dict[int, _Term]) -> _Term:
        if isinstance(step.value, str | tuple) and step.operation != "lookup":
            raise SymbolicError(
                "a label has no formula. Ask for that of max or min instead.", step.index
            )
        if step.operation == "count":
            return _Term(str(len(step.operands)))
        terms = [
            earlier[bound.operand.index] if isinstance(bound.operand, StepRef) else self.leaf(bound)
            for bound in step.operands
        ]
        if step.operation == "lookup":
            return terms[0]
        if step.operation in _INFIX:
            return _infix(step.operation, *terms)
        if len(terms) > MAX_ARGUMENTS:
            raise SymbolicError(
                f"a spreadsheet function takes at most {MAX_ARGUMENTS} operands. Split the step.",
                step.index,
            )
        function = step.operation.removeprefix("table_").upper()
        return _Term(f"{function}({','.join(term.text for term in terms)})")

    def leaf(self, bound: Bound) -> _Term:
        cell = bound.source.item if bound.source else None
        if isinstance(bound.value, str):
            return _Term('"' + bound.value.replace('"', '""') + '"')
        if self.addresses and isinstance(cell, Cell) and cell.place.stored is not None:
            return self._address(cell, cell.place.stored, bound.value)
        if isinstance(bound.operand, Number) and bound.operand.text.endswith("%"):
            return _number(bound.value * 100, "%")
        return _number(bound.value)

    def _address(self, cell: Cell, stored: Fraction, value: Fraction) -> _Term:
        sheet = _sheet(cell.place.sheet or "") if self.name_sheets else ""
        if stored == value:
            return _Term(sheet + cell.address)
        # A format may show thousands, and a literal may have dropped a sign or a "%".
        factor = value / stored if stored else Fraction(0)
        if not factor:
            return _number(value)
        term = _Term(sheet + cell.address)
        if abs(factor) > 1:
            term = _infix("multiply", term, _number(abs(factor)))
        elif abs(factor) < 1:
            term = _infix("divide", term, _number(1 / abs(factor)))
        return _Term(f"-{term.text}", _Level.SUM) if factor < 0 else term


def _infix(operation: str, left: _Term, right: _Term) -> _Term:
    sign, level = _INFIX[operation]
    # Excel groups a^b^c from the left, and mathematics from the right: brackets settle it.
    left_level = level + (level is _Level.POWER)
    return _Term(f"{left.within(left_level)}{sign}{right.within(level + 1)}", level)


def _number(value: Fraction, suffix: str = "") -> _Term:
    return _Term(decimal_text(value) + suffix, _Level.SUM if value < 0 else _Level.ATOM)


def _sheet(name: str) -> str:
    """Quoted unless plainly a word: Q1 and RC would be read as cells."""
    plain = re.fullmatch(r"[A-Za-z]{4,}", name) and name.upper() not in ("TRUE", "FALSE")
    return f"{name}!" if plain else "'" + name.replace("'", "''") + "'!"
