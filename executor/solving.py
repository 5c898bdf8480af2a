"""The value that one figure would need for a program to give a chosen result."""

from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.expression import (
    Expression,
    Leaf,
    Node,
    evaluate,
    figures,
    of_trace,
    require_fixed_members,
    variable,
)
from crossfoot.executor.trace import Trace
from crossfoot.grammar.power import PRECISION, bounded, power
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Number, Operand, StepRef

_MAX_DEGREE = 12
_MAX_COEFFICIENT_BITS = 1_000
_MAX_CANDIDATES = 16
_TOLERANCE = Fraction(1, 10**25)


def solve(trace: Trace, operand: Operand, target: Fraction) -> tuple[Fraction, ...]:
    """The values of `operand` that give `target`, the nearest to its present value first.

    `target` is in the scale of the trace's value. Raises `SymbolicError` if none is found.
    """
    if not isinstance(trace.value, Fraction):
        raise SymbolicError("Only a program that gives a number can be solved.")
    require_fixed_members(trace)
    problem = _Problem(trace, _unknown(trace, operand))
    found = [x for x in dict.fromkeys(problem.candidates(target)) if problem.gives(x, target)]
    if not found:
        raise SymbolicError(f"Found no value of {operand_text(operand)} that gives that result.")
    return tuple(sorted(found, key=lambda x: abs(x - problem.point[problem.unknown])))


def _unknown(trace: Trace, operand: Operand) -> str:
    names = {
        variable(bound)
        for bound in figures(trace)
        if (bound.source and bound.source.reference == operand)
        or (isinstance(operand, Number) and bound.value == operand.value)
    }
    if len(names) == 1:
        return names.pop()
    name = operand_text(operand)
    if names:
        raise SymbolicError(f"{name} stands for {' and '.join(sorted(names))}. Name one of them.")
    raise SymbolicError(f"The result does not depend on {name}. Name a figure of the program.")


class _Problem:
    def __init__(self, trace: Trace, unknown: str) -> None:
        self.unknown = unknown
        self.expression: Expression = of_trace(trace)
        self.point = {
            variable(each): each.quantity.value for each in figures(trace) if each.quantity
        }
        self.results: dict[int, Fraction] = {}
        evaluate(self.expression, self.point, self.results)
        self.varying: set[Leaf] = {unknown}
        for index, node in self.expression.items():
            if self.varying.intersection(node.operands):
                self.varying.add(StepRef(index))

    def present(self, leaf: Leaf) -> Fraction:
        if isinstance(leaf, StepRef):
            return self.results[leaf.index]
        return self.point[leaf] if isinstance(leaf, str) else leaf

    def gives(self, value: Fraction, target: Fraction) -> bool:
        result = evaluate(self.expression, self.point | {self.unknown: value})
        return result is not None and abs(result[0] - target) <= _TOLERANCE * (abs(target) or 1)

    def candidates(self, target: Fraction) -> list[Fraction]:
        """Undo the steps from the last, for as long as the unknown is in just one operand."""
        leaf: Leaf = StepRef(max(self.expression))
        targets = [target]
        while isinstance(leaf, StepRef):
            node = self.expression[leaf.index]
            varying = [n for n, operand in enumerate(node.operands) if operand in self.varying]
            if len(varying) > 1:
                function = self._rational_function(leaf.index)
                return [root for target in targets for root in _roots(function, target)]
            numbers = [self.present(operand) for operand in node.operands]
            undone = (x for t in targets for x in _undo(node.operation, numbers, varying[0], t))
            targets = list(dict.fromkeys(undone))[:_MAX_CANDIDATES]
            leaf = node.operands[varying[0]]
        return targets

    def _rational_function(self, last: int) -> Any:
        import sympy

        field, unknown = sympy.field("x", sympy.QQ)
        built: dict[Leaf, Any] = {self.unknown: unknown}
        for index, node in self.expression.items():
            if StepRef(last) not in built and StepRef(index) in self.varying:
                numbers = [self.present(leaf) for leaf in node.operands]
                terms = [
                    built[leaf] if leaf in built else field(sympy.S(number))
                    for leaf, number in zip(node.operands, numbers, strict=True)
                ]
                if node.operation == "exp" and node.operands[1] in built:
                    raise _too_hard(index)
                built[StepRef(index)] = _apply(node, terms, numbers, index)
        return built[StepRef(last)]


def _undo(operation: str, numbers: list[Fraction], position: int, goal: Fraction) -> list[Fraction]:
    """What the operand at `position` might be for the step to give `goal`."""
    others = numbers[:position] + numbers[position + 1 :]
    try:
        match operation:
            case "add" | "sum":
                found = [goal - sum(others)]
            case "average":
                found = [goal * len(numbers) - sum(others)]
            case "subtract":
                found = [others[0] - goal if position else goal + others[0]]
            case "multiply":
                found = [goal / others[0]]
            case "divide":
                found = [others[0] / goal if position else goal * others[0]]
            case "exp" if position:
                found = [_logarithm(goal) / _logarithm(others[0])]
            case "exp":
                root = power(abs(goal), 1 / others[0])
                found = [Fraction(root), -root]
            case "abs":
                found = [goal, -goal]
            case "median":
                # It is the middle one, or else one of the middle two.
                ranked = sorted(others)
                middle = ranked[max(0, len(ranked) // 2 - 1) : len(ranked) // 2 + 2]
                found = [goal, *(2 * goal - other for other in middle)]
            case _:
                found = [goal]
        return [bounded(value) for value in found]
    except ArithmeticError:
        return []


def _logarithm(number: Fraction) -> Fraction:
    context = Context(prec=PRECISION)
    return Fraction(context.divide(Decimal(number.numerator), number.denominator).ln(context))


def _apply(node: Node, terms: list[Any], numbers: list[Fraction], index: int) -> Any:
    """The step as a function of the unknown. abs, min and max keep the branch that they are on."""
    match node.operation:
        case "add" | "sum" | "average":
            total = terms[0]
            for term in terms[1:]:
                total = _small(total + term, index)
            return total / len(terms) if node.operation == "average" else total
        case "subtract":
            return _small(terms[0] - terms[1], index)
        case "multiply":
            return _small(terms[0] * terms[1], index)
        case "divide":
            return _small(terms[0] / terms[1], index)
        case "exp" if numbers[1] in range(-_MAX_DEGREE, _MAX_DEGREE + 1):
            return _small(terms[0] ** int(numbers[1]), index) if numbers[1] else terms[0].field.one
        case "abs":
            return -terms[0] if numbers[0] < 0 else terms[0]
        case "min" | "max" | "lookup":
            return terms[numbers.index(min(numbers) if node.operation == "min" else max(numbers))]
        case "largest" | "smallest" | "median":
            ranked = sorted(
                range(len(terms) - (node.operation != "median")), key=numbers.__getitem__
            )
            if node.operation == "median":
                middle = terms[ranked[(len(ranked) - 1) // 2]] + terms[ranked[len(ranked) // 2]]
                return _small(middle / 2, index)
            rank = int(numbers[-1])
            return terms[ranked[-rank if node.operation == "largest" else rank - 1]]
    raise _too_hard(index)


def _small(function: Any, index: int) -> Any:
    for polynomial in (function.numer, function.denom):
        bits = max((int(c.numerator).bit_length() for c in polynomial.coeffs()), default=0)
        if polynomial.degree() > _MAX_DEGREE or bits > _MAX_COEFFICIENT_BITS:
            raise _too_hard(index)
    return function


def _too_hard(index: int) -> SymbolicError:
    return SymbolicError(
        "this is too hard to solve for. Try another figure.", index if index >= 0 else None
    )


def _roots(function: Any, target: Fraction) -> list[Fraction]:
    import sympy

    equation = (function - function.field(sympy.S(target))).numer
    if equation.degree() < 1:
        return []
    polynomial = sympy.Poly(equation.as_expr())
    roots = (r if r.is_Rational else r.evalf(PRECISION) for r in polynomial.real_roots())
    return [Fraction(str(root)) for root in roots]
