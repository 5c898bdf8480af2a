"""Giving each operand of a step its value, its unit and its place."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from crossfoot.document.model import Cell, Document, Figure, Table
from crossfoot.document.scales import ONE
from crossfoot.executor.errors import MissingFigureError, UnboundLiteralError
from crossfoot.executor.places import (
    locate,
    mentions_year,
    places_of,
    printed,
    quantity_of,
    row_cells,
)
from crossfoot.executor.ranges import bind_range
from crossfoot.executor.trace import Bound, Source, TracedStep
from crossfoot.executor.units import CONVERSIONS, RANKS, Quantity
from crossfoot.grammar.errors import ProgramError, WrongKindError
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Constant, Number, RangeRef, RowName, Step, StepRef, Text

STRICT_CONSTANTS = frozenset(
    {*range(-1, 17), 24, 52, 60, 360, 365, 366} | {10**power for power in range(2, 13)}
)
"""In strict mode any other ``const_`` is held to the document, or it would be a way round."""


@dataclass(frozen=True, slots=True)
class Binder:
    document: Document | None
    strict: bool = False
    given: Sequence[Figure] | None = None
    """If not None, literals stand for these figures (a question's), not for the document's."""
    _placed: dict[Number, Bound] = field(default_factory=dict)

    def bind(self, step: Step, earlier: Sequence[TracedStep]) -> tuple[Bound, ...]:
        index = len(earlier)
        if isinstance(row := step.operands[0], RowName):
            return _row_figures(row_cells(row.name, self.document, index), step.operation, index)
        operands = tuple(self._operand(n, step, earlier) for n in range(len(step.operands)))
        for position, bound in enumerate(operands):
            if bound.source and bound.quantity is None:
                _check_text(bound, step.operation, position, index)
        return operands

    def _operand(self, position: int, step: Step, earlier: Sequence[TracedStep]) -> Bound:
        operand = step.operands[position]
        assert not isinstance(operand, RowName)
        if isinstance(operand, Text):
            return Bound(operand, None, constant=True)
        if isinstance(operand, RangeRef):
            return bind_range(operand, self.document, len(earlier))
        if isinstance(operand, Number | Constant) and position and _states(step.operation):
            return self._stated(operand, step.operation)
        if isinstance(operand, StepRef):
            if (members := earlier[operand.index].members) is not None:
                return Bound(operand, None, members=members)
            result = earlier[operand.index].quantity
            if result is None:
                raise WrongKindError(f"#{operand.index} is text, not a number.", len(earlier))
            return Bound(operand, result)
        if isinstance(operand, Constant):
            if self.strict and operand.value not in STRICT_CONSTANTS:
                self._require(Number(operand.name.replace("m", "-")), len(earlier))
            return Bound(operand, Quantity(operand.value, pure=True), constant=True)
        if isinstance(operand, Number):
            if self.strict:
                self._require(operand, len(earlier))
            return self._literal(operand, step, earlier)
        source = locate(operand, self.document, len(earlier))
        return Bound(operand, quantity_of(source), source)

    def _stated(self, number: Number | Constant, operation: str) -> Bound:
        """A claim, a threshold or a rank is the asker's own, so the document need not print it."""
        value = number.value
        percent = isinstance(number, Number) and number.text.endswith("%")
        given = [figure for figure in self.given or () if figure.value == value]
        if given and operation not in RANKS:
            figure = max(given, key=lambda each: bool(each.unit or each.scale))
            return Bound(number, printed(value, figure), constant=True, stated=figure.raw)
        quantity = Quantity(value, "percent", ONE) if percent else Quantity(value, pure=True)
        return Bound(number, quantity, constant=True)

    def _literal(self, literal: Number, step: Step, earlier: Sequence[TracedStep]) -> Bound:
        value, percent = literal.value, literal.text.endswith("%")
        for figure in self.given or ():
            if figure.value == value and (figure.unit or figure.scale):
                return Bound(literal, printed(value, figure))
        unbound = Quantity(value, "percent", ONE) if percent else Quantity(value, pure=True)
        if not percent and _acts_as_a_constant(literal, step, earlier):
            return Bound(literal, unbound, constant=True)
        if self.document is None or self.given is not None:
            return Bound(literal, unbound)
        if literal not in self._placed:
            self._placed[literal] = _placed(literal, unbound, self.document)
        return self._placed[literal]

    def _require(self, literal: Number, index: int) -> None:
        document = self.document
        if document and (places_of(literal, document) or mentions_year(document, literal)):
            return
        if any(figure.value == literal.value for figure in self.given or ()):
            return
        remedy = "Use a figure as it is printed, or a reference such as T1!B3."
        if literal.value in STRICT_CONSTANTS:
            remedy = f"For the constant, write const_{str(literal.value).replace('-', 'm')}."
        raise UnboundLiteralError(f"{literal.text} is nowhere in the document. {remedy}", index)


def remarks(step: Step, operands: Sequence[Bound]) -> list[str]:
    """What a reader should know of how the operands were bound."""
    notes = [note for bound in operands for note in bound.notes]
    if not isinstance(step.operands[0], RowName):
        return list(dict.fromkeys(notes + [n for bound in operands for n in _on_a_literal(bound)]))
    cells = [bound.source for bound in operands if bound.source]
    table = cells[0].within
    assert isinstance(table, Table)
    totals = {column.index for column in table.columns if column.subtotal}
    return notes + [
        f"The row includes {cell.name}, which is a total of its other cells."
        for cell in cells
        if isinstance(cell.item, Cell) and cell.item.column in totals
    ]


def no_figure(bound: Bound, taker: str, index: int) -> ProgramError:
    """The error for a cell without a figure, where one is needed."""
    said = repr(str(bound.value)[:40])
    if bound.missing:
        why = bound.unreadable or f"it says {said}"
        return MissingFigureError(f"{bound.name} has no figure: {why}.", index)
    return WrongKindError(f"{bound.name} is the text {said}, and {taker} takes numbers.", index)


def _states(operation: str) -> bool:
    """Whether the operands after the first say what is asked, and are no part of the result."""
    return operation == "equal" or OPERATIONS[operation].takes is Kind.SET


def _row_figures(cells: Sequence[Source], operation: str, index: int) -> tuple[Bound, ...]:
    """As FinQA's operations do, this passes over text and "n/a", but it says so."""
    row = [Bound(cell.reference, quantity_of(cell), cell) for cell in cells]
    for bound in row:
        if bound.unreadable:
            raise no_figure(bound, operation, index)
    first, *others = (bound for bound in row if bound.quantity)
    notes = tuple(
        f"{bound.name} says {str(bound.value)[:40]!r}, and is left out."
        for bound in row
        if bound.quantity is None
    )
    return (replace(first, notes=notes), *others)


def _on_a_literal(bound: Bound) -> list[str]:
    if bound.candidates:
        names = [candidate.name for candidate in bound.candidates[:5]]
        listed = ", ".join(names + ["..."] * (len(bound.candidates) > 5))
        return [
            f"{operand_text(bound.operand)} is printed in {len(bound.candidates)} places "
            f"({listed}). Write a reference to say which is meant."
        ]
    if bound.source and bound.quantity and bound.source.item.value != bound.value:
        source = bound.source
        return [f"{operand_text(bound.operand)} is printed as {source.item.raw} at {source.name}."]
    return []


def _placed(literal: Number, unbound: Quantity, document: Document) -> Bound:
    """A literal that is printed in several places keeps the unit and scale that all agree on."""
    places = places_of(literal, document)
    readings = {_reading(unbound.value, source) for source in places}
    if len(places) == 1:
        return Bound(literal, readings.pop(), places[0])
    if len(readings) > 1:
        unbound = replace(unbound, pure=False)
    quantity = readings.pop() if len(readings) == 1 else unbound
    return Bound(literal, quantity, candidates=tuple(places))


def _reading(value: Fraction, source: Source) -> Quantity:
    quantity = quantity_of(source)
    return printed(value, source.item, each=quantity is not None and quantity.each)


def _check_text(bound: Bound, operation: str, position: int, index: int) -> None:
    """A set may hold a gap for a later step to drop, and a gap can be counted and named."""
    if operation in ("count", "labels", "set"):
        return
    kind = OPERATIONS[operation].kind_at(position)
    if kind is not Kind.MATCH and (bound.missing or kind not in (Kind.PLACE, Kind.PERIOD)):
        raise no_figure(bound, operation, index)


def _acts_as_a_constant(literal: Number, step: Step, earlier: Sequence[TracedStep]) -> bool:
    """The 2 of an average is not the 2 that some cell happens to print."""
    value = literal.value
    results = [
        quantity
        for operand in step.operands
        if isinstance(operand, StepRef) and (quantity := earlier[operand.index].quantity)
    ]
    if any(value in result.compared and not result.ratio for result in results):
        return False
    if step.operation in ("add", "subtract"):
        return value == 1 and any(each.ratio or each.unit == "percent" for each in results)
    if step.operation == "divide" and step.operands[0] == literal:
        return value == 1
    if step.operation == "divide" and results and value == results[0].terms:
        return True
    if step.operation in ("multiply", "divide"):
        return value in CONVERSIONS or (value == 100 and bool(results))
    return step.operation == "exp" and step.operands[1] == literal
