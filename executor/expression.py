"""A program as a function of its figures: what equivalence, symbolic form and solving share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.trace import Bound, Trace, TracedStep
from crossfoot.executor.units import RANKS, THRESHOLDS
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.power import bounded
from crossfoot.grammar.printer import operand_text, step_text
from crossfoot.grammar.syntax import (
    Constant,
    Number,
    Operand,
    Program,
    RangeRef,
    RowName,
    Step,
    StepRef,
)

_MOST_ROWS = 1_000

Leaf = Fraction | str | StepRef
"""A fixed number, the name of a variable, or an earlier node."""


@dataclass(frozen=True, slots=True)
class Node:
    operation: str
    """Never a ``table_*`` one: its row has become operands."""
    operands: tuple[Leaf, ...]


Expression = dict[int, Node]
"""By step number, each after those that it uses. The last is the result."""


def variable(bound: Bound) -> str:
    """A place is a variable, and so is each distinct literal that has no place."""
    return bound.source.name if bound.source else str(bound.value)


def of_trace(trace: Trace) -> Expression:
    """A set has the members that it had in the run, whatever the variables become."""
    expression: Expression = {}
    # A member's own working is a node too, numbered below zero.
    numbers: dict[int, StepRef] = {}

    def leaf(bound: Bound) -> Leaf:
        if bound.working:
            return numbers[id(bound.working)]
        if isinstance(bound.operand, StepRef):
            return bound.operand
        return bound.quantity.value if bound.constant and bound.quantity else variable(bound)

    for step, own in calculations(trace):
        numbers[id(step)] = StepRef(step.index if own else -1 - len(numbers))
        operation = "set" if step.members is not None else step.operation.removeprefix("table_")
        # A count does not depend on what it counts.
        leaves = [Fraction(1) if operation == "count" else leaf(bound) for bound in step.inputs]
        if operation in RANKS:
            kept = leaves[:-1] if isinstance(step.inputs, tuple) else leaves
            leaves = [*kept, Fraction(str(step.operands[-1].value))]
        operation = "lookup" if operation == "only" else operation
        expression[numbers[id(step)].index] = _node(operation, leaves)
    return expression


def calculations(
    trace: Trace, whole: frozenset[int] = frozenset()
) -> Iterator[tuple[TracedStep, bool]]:
    """What the result is made of, parts first, and whether each is a step of the program.

    The steps whose identities are in `whole` are not taken apart.
    """
    seen: set[int] = set()
    waiting = [(trace.steps[-1], False)]
    while waiting:
        step, ready = waiting.pop()
        if ready:
            yield step, step is trace.steps[step.index]
        elif id(step) not in seen:
            seen.add(id(step))
            waiting.append((step, True))
            is_whole = step.operation == "count" or id(step) in whole
            if not (is_whole or isinstance(step.inputs, tuple)) and len(step.inputs) > _MOST_ROWS:
                message = f"it takes over {_MOST_ROWS:,} rows, too many to write out. Keep fewer."
                raise SymbolicError(message, step.index)
            for bound in () if is_whole else reversed(step.inputs):
                if bound.working:
                    waiting.append((bound.working, False))
                elif isinstance(bound.operand, StepRef):
                    waiting.append((trace.steps[bound.operand.index], False))


def figures(trace: Trace) -> Iterator[Bound]:
    """The operands that are variables."""
    for step, _ in calculations(trace):
        if step.operation != "count":
            yield from (
                bound
                for bound in step.inputs
                if not (bound.constant or bound.working or isinstance(bound.operand, StepRef))
            )


def require_fixed_members(trace: Trace) -> None:
    """Where the figures decide what is in a set, the program is no one function of them."""
    for step in trace.needed_steps():
        by_value = step.operation in ("keep", "drop") and any(
            bound.quantity
            and bound.operand not in {m.operand for m in step.operands[0].members or ()}
            for bound in step.operands[1:]
        )
        if by_value or step.operation in (*THRESHOLDS, "top", "bottom"):
            raise SymbolicError(
                f"what {step.operation} keeps depends on the figures. List the members instead.",
                step.index,
            )


def of_syntax(program: Program) -> Expression:
    """For a program that names places when there is no document to look them up in."""

    def leaf(operand: Operand) -> Leaf:
        if isinstance(operand, Number | Constant):
            return operand.value
        return operand if isinstance(operand, StepRef) else operand_text(operand)

    def node(step: Step) -> Node:
        if step.operation == "set" or any(isinstance(o, RangeRef) for o in step.operands):
            raise SymbolicError("Sets of places can only be compared in a document. Give one.")
        if isinstance(step.operands[0], RowName):
            return Node("lookup", (step_text(step).casefold(),))
        return _node(step.operation, map(leaf, step.operands))

    return dict(enumerate(map(node, program.steps)))


def variables(expression: Expression) -> set[str]:
    return {leaf for node in expression.values() for leaf in node.operands if isinstance(leaf, str)}


def evaluate(
    expression: Expression,
    point: Mapping[str, Fraction],
    results: dict[int, Fraction] | None = None,
) -> list[Fraction] | None:
    """The result at a point, or None if it has none there.

    A comparison gives its margin, and a label the values among which it chooses.
    `results` is filled with that of each node.
    """
    results = {} if results is None else results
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
        elif operation.name in RANKS:
            numbers = [*sorted(numbers[:-1]), numbers[-1]]
        elif not operation.ordered:
            numbers.sort()
        if numbers:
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
