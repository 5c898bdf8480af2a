"""A run as a spreadsheet formula: ``=(946-811)/811``, or ``=(B3-C3)/C3`` for a workbook."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction

from crossfoot.document.model import Cell
from crossfoot.executor.claims import last_place
from crossfoot.executor.display import decimal_text
from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.expression import calculations
from crossfoot.executor.trace import Bound, Source, Trace, TracedStep
from crossfoot.grammar.power import magnitude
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
_RANKED = {"largest": "LARGE", "smallest": "SMALL"}


@dataclass(frozen=True, slots=True)
class _Term:
    text: str
    level: _Level = _Level.ATOM
    cell: Cell | None = None
    """The workbook cell, if the term is no more than its address."""

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def formula(
    trace: Trace, *, addresses: bool = True, named: Callable[[Source], str] | None = None
) -> str:
    """A formula with the trace's value.

    A workbook's cell is named by its address, with its sheet unless the workbook has only one.
    A number stored as text is written out, because SUM and MAX would pass over its cell.
    A set is written as the members that it had in the run, and a list as an array.
    `named` gives the text that stands for each place, for a sheet that has its own copy of them.
    """
    tables = trace.document.tables if trace.document else ()
    writer = _Writer(trace.steps, addresses, len({t.place.sheet for t in tables}) > 1, named)
    if addresses and not named:
        writer.write_conditionals()
    for step, _ in calculations(trace, frozenset(writer.written)):
        if id(step) in writer.written:
            term = writer.written[id(step)]
            continue
        term = writer.written[id(step)] = writer.step(step)
        if len(term.text) >= MAX_CHARACTERS:
            raise SymbolicError(
                f"the formula has over {MAX_CHARACTERS:,} characters, too many for a cell. "
                "Shorten the program.",
                step.index,
            )
    return f"={term.text}"


@dataclass(frozen=True, slots=True)
class _Writer:
    steps: tuple[TracedStep, ...]
    addresses: bool
    name_sheets: bool
    named: Callable[[Source], str] | None
    written: dict[int, _Term] = field(default_factory=dict)
    """By the identity of the step."""

    def write_conditionals(self) -> None:
        for step in self.steps:
            if not isinstance(step.taken, tuple | None) and (source := step.taken[:1]):
                from crossfoot.executor.criteria import conditional

                sheet = source[0].origin and source[0].origin.within.place.sheet
                prefix = _sheet(sheet) if sheet and self.name_sheets else ""
                if text := conditional(step, self.steps, prefix):
                    self.written[id(step)] = _Term(text)

    def step(self, step: TracedStep) -> _Term:
        if (
            step.members is None
            and isinstance(step.value, str | tuple)
            and step.operation not in ("lookup", "only")
        ):
            raise SymbolicError(
                "a label has no formula. Ask for that of max or min instead.", step.index
            )
        if step.operation == "count":
            return _Term(str(len(step.inputs)))
        terms = [self.operand(bound) for bound in step.inputs]
        if step.operation in _RANKED and not isinstance(step.taken, tuple | None):
            terms.append(self.operand(step.operands[1]))
        if step.members is not None:
            return _array(terms, step.index)
        if step.operation in ("lookup", "only"):
            return terms[0]
        if step.operation in _INFIX:
            return _infix(step.operation, *terms)
        if step.operation == "equal":
            return _equal(terms[0], terms[1], last_place(step.operands[1], self.steps))
        if step.operation in _RANKED:
            members = _array(terms[:-1], step.index)
            return _Term(f"{_RANKED[step.operation]}({members.text},{terms[-1].text})")
        # An operand that the program spells out stays spelled out.
        of_a_set = step.taken is not None or step is not self.steps[step.index]
        texts = _ranges(terms) if of_a_set else [term.text for term in terms]
        return _call(step.operation.removeprefix("table_").upper(), texts, step.index)

    def operand(self, bound: Bound) -> _Term:
        if bound.working:
            return self.written[id(bound.working)]
        if isinstance(bound.operand, StepRef):
            return self.written[id(self.steps[bound.operand.index])]
        return self.leaf(bound)

    def leaf(self, bound: Bound) -> _Term:
        cell = bound.source.item if bound.source else None
        if bound.quantity is None:
            return _Term('"' + str(bound.value).replace('"', '""') + '"')
        if self.named and bound.source and bound.source.item.value == bound.quantity.value:
            return _Term(self.named(bound.source))
        if self.addresses and isinstance(cell, Cell) and cell.place.stored is not None:
            return self._address(cell, cell.place.stored, bound.quantity.value)
        if isinstance(bound.operand, Number) and bound.operand.text.endswith("%"):
            return _number(bound.quantity.value * 100, "%")
        return _number(bound.quantity.value)

    def _address(self, cell: Cell, stored: Fraction, value: Fraction) -> _Term:
        sheet = _sheet(cell.place.sheet or "") if self.name_sheets else ""
        if stored == value:
            return _Term(sheet + cell.address, cell=cell)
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


def _call(function: str, arguments: list[str], index: int) -> _Term:
    if len(arguments) > MAX_ARGUMENTS:
        raise SymbolicError(
            f"a spreadsheet function takes at most {MAX_ARGUMENTS} operands. Split the step.", index
        )
    return _Term(f"{function}({','.join(arguments)})")


def _array(terms: list[_Term], index: int) -> _Term:
    if not terms:
        raise SymbolicError("an empty list has no formula. Keep some members.", index)
    texts = _ranges(terms)
    if len(texts) == 1:
        return _Term(texts[0], terms[0].level)
    texts = [term.text for term in terms]
    if all(re.fullmatch(r'-?[\d.]+|"([^"]|"")*"', text) for text in texts):
        return _Term(f"{{{','.join(texts)}}}")
    # An array in braces holds only constants.
    positions = ",".join(str(n + 1) for n in range(len(texts)))
    return _call("CHOOSE", [f"{{{positions}}}", *texts], index)


def _ranges(terms: list[_Term]) -> list[str]:
    """Cells that follow each other along a row or down a column become one range."""
    runs: list[list[_Term]] = []
    for term in terms:
        if runs and _continues(runs[-1], term.cell):
            runs[-1].append(term)
        else:
            runs.append([term])
    return [
        f"{run[0].text}:{last.address}" if run[1:] and (last := run[-1].cell) else run[0].text
        for run in runs
    ]


def _continues(run: list[_Term], cell: Cell | None) -> bool:
    first, last = run[0].cell, run[-1].cell
    if not (first and last and cell) or first.table != cell.table:
        return False
    across = first.row == cell.row and cell.column == last.column + 1
    return across or (first.column == cell.column and cell.row == last.row + 1)


def _equal(figure: _Term, claim: _Term, unit: Fraction) -> _Term:
    if unit:
        figure = _Term(f"ROUND({figure.text},{-round(magnitude(unit))})")
    return _Term(f"{figure.within(_Level.SUM)}={claim.within(_Level.SUM)}", _Level.COMPARISON)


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
