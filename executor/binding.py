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
from crossfoot.executor.trace import Bound, Source, TracedStep
from crossfoot.executor.units import CONVERSIONS, Quantity
from crossfoot.grammar.errors import WrongKindError
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Constant, Number, Operand, RowName, Step, StepRef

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
            cells = row_cells(row.name, self.document, index)
            return tuple(Bound(cell.reference, quantity_of(cell), cell) for cell in cells)
        operands = tuple(self._operand(operand, step, earlier) for operand in step.operands)
        for bound in operands:
            if bound.quantity is None:
                _check_text(bound, step.operation, index)
        return operands

    def _operand(self, operand: Operand, step: Step, earlier: Sequence[TracedStep]) -> Bound:
        assert not isinstance(operand, RowName)
        if isinstance(operand, StepRef):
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
    if not isinstance(step.operands[0], RowName):
        return list(dict.fromkeys(note for bound in operands for note in _on_a_literal(bound)))
    cells = [bound.source for bound in operands if bound.source]
    table = cells[0].within
    assert isinstance(table, Table)
    totals = {column.index for column in table.columns if column.subtotal}
    return [
        f"The row includes {cell.name}, which is a total of its other cells."
        for cell in cells
        if isinstance(cell.item, Cell) and cell.item.column in totals
    ]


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


def _check_text(bound: Bound, operation: str, index: int) -> None:
    assert bound.source is not None and isinstance(bound.source.item, Cell)
    name, cell = bound.source.name, bound.source.item
    if cell.missing and operation not in ("count", "labels"):
        raise MissingFigureError(f"{name} has no figure: it says {cell.raw[:40]!r}.", index)
    if OPERATIONS[operation].takes is not Kind.PLACE:
        raise WrongKindError(
            f"{name} is the text {cell.raw[:40]!r}, and {operation} takes numbers.", index
        )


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
