"""A program as a function of its figures: what equivalence, symbolic form and solving share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.executor.trace import Bound, Trace
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.power import bounded
from crossfoot.grammar.printer import operand_text, step_text
from crossfoot.grammar.syntax import Constant, Number, Operand, Program, RowName, Step, StepRef

Leaf = Fraction | str | StepRef
"""A fixed number, the name of a variable, or an earlier node."""


@dataclass(frozen=True, slots=True)
class Node:
    operation: str
    """Never a ``table_*`` one: its row has become operands."""
    operands: tuple[Leaf, ...]


Expression = dict[int, Node]
"""By step number, in order. The last is the result."""


def variable(bound: Bound) -> str:
    """A place is a variable, and so is each distinct literal that has no place."""
    return bound.source.name if bound.source else str(bound.value)


def of_trace(trace: Trace) -> Expression:
    def leaf(bound: Bound) -> Leaf:
        if isinstance(bound.operand, StepRef):
            return bound.operand
        return bound.quantity.value if bound.constant and bound.quantity else variable(bound)

    return {
        step.index: _node(step.operation.removeprefix("table_"), map(leaf, step.operands))
        for step in trace.needed_steps()
    }


def of_syntax(program: Program) -> Expression:
    """For a program that names places when there is no document to look them up in."""

    def leaf(operand: Operand) -> Leaf:
        if isinstance(operand, Number | Constant):
            return operand.value
        return operand if isinstance(operand, StepRef) else operand_text(operand)

    def node(step: Step) -> Node:
        if isinstance(step.operands[0], RowName):
            return Node("lookup", (step_text(step).casefold(),))
        return _node(step.operation, map(leaf, step.operands))

    return dict(enumerate(map(node, program.steps)))


def variables(expression: Expression) -> set[str]:
    return {leaf for node in expression.values() for leaf in node.operands if isinstance(leaf, str)}


def evaluate(expression: Expression, point: Mapping[str, Fraction]) -> list[Fraction] | None:
    """The result at a point, or None if it has none there.

    A comparison gives its margin, and a label the values among which it chooses.
    """
    results: dict[int, Fraction] = {}
    numbers: list[Fraction] = []
    for index, node in expression.items():
        numbers = [_number(leaf, point, results) for leaf in node.operands]
        operation = OPERATIONS["subtract" if node.operation == "greater" else node.operation]
        if operation.gives is Kind.NUMBER:
            try:
                result = operation.function(numbers)
                assert isinstance(result, Fraction)
                numbers = [bounded(result)]
            except (ArithmeticError, ValueError):
                return None
        elif not operation.ordered:
            numbers.sort()
        results[index] = numbers[0]
    return numbers


def _node(operation: str, leaves: Iterable[Leaf]) -> Node:
    operands = tuple(leaves)
    if operation == "count":
        return Node("lookup", (Fraction(len(operands)),))
    return Node(operation, operands)


def _number(leaf: Leaf, point: Mapping[str, Fraction], results: dict[int, Fraction]) -> Fraction:
    if isinstance(leaf, StepRef):
        return results[leaf.index]
    return point[leaf] if isinstance(leaf, str) else leaf
