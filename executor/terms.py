"""A program as a tree, which is easier to rewrite than a list of steps.

``subtract(946, 811), divide(#0, 811)`` is ``divide(subtract(946, 811), 811)``. Going back to
steps leaves out what the answer does not use, and computes a repeated part once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from crossfoot.document.model import Cell, Document, Figure
from crossfoot.grammar.errors import WrongKindError
from crossfoot.grammar.operations import OPERATIONS
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import (
    CellRef,
    Constant,
    Number,
    Operand,
    Program,
    RangeRef,
    Reference,
    RowName,
    Step,
    StepRef,
    Text,
    TextRef,
)


@dataclass(frozen=True, slots=True)
class Literal:
    """A number of a gold program whose place is not yet known."""

    value: Fraction
    percent: bool = False
    constant: bool = False
    """Whether gold wrote ``const_5``, which it does for a 5 on the page too."""
    copy: int = 0
    """Tells apart equal operands of one step, such as a figure that is the same in two years."""


@dataclass(frozen=True, slots=True)
class Node:
    operation: str
    operands: tuple["Term", ...]


Leaf = Literal | Number | Constant | CellRef | TextRef | RangeRef | Text
Term = Node | Leaf
RowCells = Callable[[str], list[Cell]]
"""The cells that ``table_sum(name, none)`` reads."""


def node(operation: str, *operands: Term) -> Node:
    return Node(operation, operands)


def reference(cell: Cell) -> CellRef:
    return CellRef(cell.table, cell.row, cell.column)


def referent(document: Document, place: Reference) -> Cell | Figure | None:
    if isinstance(place, CellRef):
        return document.tables[place.table - 1].at(place.row, place.column)
    return document.sentences[place.sentence - 1].figures[place.figure - 1]


def number(value: Fraction, percent: bool = False) -> Number:
    shown = value * 100 if percent else value
    return Number(f"{Decimal(shown.numerator) / shown.denominator:f}" + "%" * percent)


def leaves(term: Term) -> Iterator[Leaf]:
    if isinstance(term, Node):
        for operand in term.operands:
            yield from leaves(operand)
    else:
        yield term


def parts(term: Term) -> Iterator[Node]:
    if isinstance(term, Node):
        yield term
        for operand in term.operands:
            yield from parts(operand)


def value_of(term: Term, document: Document) -> Fraction:
    """A comparison is 1 or 0, and a label is the position of the operand that it names."""
    if isinstance(term, Node):
        result = OPERATIONS[term.operation].function([value_of(o, document) for o in term.operands])
        return Fraction(result[0] if isinstance(result, tuple) else result)
    assert not isinstance(term, RangeRef | Text)
    figure = referent(document, term) if isinstance(term, CellRef | TextRef) else term
    assert figure is not None and figure.value is not None
    return figure.value


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Applies the rule to every part, innermost first."""
    if isinstance(term, Node):
        term = Node(term.operation, tuple(rewrite(operand, rule) for operand in term.operands))
    return rule(term)


def term_of(program: Program, row_cells: RowCells = lambda _: []) -> Node:
    """`row_cells` serves the ``table_`` operations, which the generator never writes."""
    results: list[Node] = []

    def operands(operand: Operand) -> list[Term]:
        match operand:
            case StepRef(index):
                return [results[index]]
            case RowName(name):
                return [reference(cell) for cell in row_cells(name)]
            case Number(text):
                return [Literal(operand.value, percent=text.endswith("%"))]
            case Constant():
                return [Literal(operand.value, constant=True)]
            case RangeRef() | Text():
                raise WrongKindError(f"{operand_text(operand)} is no single place. List its cells.")
        return [operand]

    for step in program.steps:
        terms = [term for operand in step.operands for term in operands(operand)]
        results.append(node(step.operation.removeprefix("table_"), *terms))
    return results[-1]


def program_of(term: Term) -> Program:
    steps: dict[Step, StepRef] = {}

    def operand(part: Term) -> Operand:
        if isinstance(part, Node):
            step = Step(part.operation, tuple(map(operand, part.operands)))
            return steps.setdefault(step, StepRef(len(steps)))
        return number(part.value, part.percent) if isinstance(part, Literal) else part

    operand(term if isinstance(term, Node) else node("lookup", term))
    return Program(tuple(steps))
