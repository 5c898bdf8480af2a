"""Programs as algebra: the symbolic form of a run, and whether two programs are one function.

SymPy is imported on first use. It cannot be interrupted, so the size of an expression is worked
out before SymPy sees it.
"""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from crossfoot.document.model import Cell, Document
from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.expression import (
    Expression,
    Leaf,
    Node,
    evaluate,
    figures,
    of_syntax,
    of_trace,
    require_fixed_members,
    variable,
    variables,
)
from crossfoot.executor.interpreter import run
from crossfoot.executor.trace import Bound, Trace
from crossfoot.grammar.check import check
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Program, RangeRef, Reference, RowName, StepRef

_MAX_LEAVES = 300
_MAX_DEPTH = 40
_MAX_TERMS = 48
_MAX_EXPONENT = 12
_POINTS = 48
_RATIONAL = {"add", "subtract", "multiply", "divide", "sum", "average", "greater", "lookup"}


def equivalent(first: Program, second: Program, document: Document | None = None) -> bool:
    """Whether the programs agree whatever their figures are: (a - b) / b and a / b - 1 do.

    SymPy decides for rational functions. Those with abs, min, max or a root, and those too large
    to multiply out, are compared at seeded random points.
    """
    one, other = _expressions((first, second), document)
    if _result_kind(one) != _result_kind(other):
        return False
    if one == other:
        return True
    if all(size.fits and size.expandable for size in (_size(one), _size(other))):
        top, bottom = _sympy(one, {}).as_numer_denom()
        other_top, other_bottom = _sympy(other, {}).as_numer_denom()
        return bool((top * other_bottom - other_top * bottom).expand() == 0)
    return _agree_at_points(one, other)


def symbolic_form(trace: Trace) -> str:
    """With row names as symbols: ``(-Net_sales_2023 + Net_sales_2024)/Net_sales_2023``."""
    expression = of_trace(trace)
    if not _size(expression).fits:
        raise SymbolicError("The program is too long for a symbolic form. Shorten it.")
    return str(_sympy(expression, _symbol_names(trace), compare=True))


def _expressions(programs: Sequence[Program], document: Document | None) -> list[Expression]:
    for program in programs:
        check(program)
    operands = (o for program in programs for step in program.steps for o in step.operands)
    if document is None and any(isinstance(o, Reference | RowName | RangeRef) for o in operands):
        return [of_syntax(program) for program in programs]
    traces = [run(program, document) for program in programs]
    for trace in traces if programs[0] != programs[1] else ():
        require_fixed_members(trace)
    # A literal that is printed in several places means the one that either program names.
    named = {source.name for trace in traces for source in trace.sources}
    meant: dict[Leaf, Leaf] = {}
    for bound in (bound for trace in traces for bound in figures(trace)):
        if len(places := named.intersection(c.name for c in bound.candidates)) == 1:
            meant[variable(bound)] = places.pop()
    return [
        {
            index: Node(node.operation, tuple(meant.get(leaf, leaf) for leaf in node.operands))
            for index, node in of_trace(trace).items()
        }
        for trace in traces
    ]


def _result_kind(expression: Expression) -> str:
    last = OPERATIONS[expression[max(expression)].operation]
    return Kind.NUMBER if last.gives in (Kind.NUMBER, Kind.CONTENT) else last.name


def _agree_at_points(one: Expression, other: Expression) -> bool:
    names = sorted(variables(one) | variables(other))
    rounds = any(node.operation == "exp" for each in (one, other) for node in each.values())
    slack = Fraction(1, 10**30) if rounds else 0
    chance, compared = random.Random(0), 0
    for attempt in range(_POINTS):
        # Half the points are all positive, where roots exist; sizes vary, to cross any threshold.
        point = {
            name: Fraction(chance.randrange(10**6, 10**7), 10**6)
            * Fraction(10) ** chance.randint(-(attempt // 8), attempt // 4)
            * (chance.choice((-1, 1)) if attempt % 2 else 1)
            for name in names
        }
        ours, theirs = evaluate(one, point), evaluate(other, point)
        if ours is None or theirs is None:
            continue
        if len(ours) != len(theirs) or any(
            abs(x - y) > slack * (abs(x) + slack) for x, y in zip(ours, theirs, strict=True)
        ):
            return False
        compared += 1
    if not compared:
        raise SymbolicError("The programs grow too fast to be compared. Use smaller powers.")
    return True


@dataclass(frozen=True, slots=True)
class _Size:
    """Upper bounds, were the expression written out in full as one polynomial over another."""

    leaves: int = 1
    depth: int = 0
    top: int = 1
    bottom: int = 1
    rational: bool = True

    @property
    def fits(self) -> bool:
        return self.leaves <= _MAX_LEAVES and self.depth <= _MAX_DEPTH

    @property
    def expandable(self) -> bool:
        return self.rational and max(self.top, self.bottom) <= _MAX_TERMS


def _size(expression: Expression) -> _Size:
    sizes: dict[int, _Size] = {}
    for index, node in expression.items():
        parts = [sizes[o.index] if isinstance(o, StepRef) else _Size() for o in node.operands]
        sizes[index] = _node_size(node, parts)
        if not sizes[index].fits:
            break
    return sizes[next(reversed(sizes))]


def _node_size(node: Node, parts: list[_Size]) -> _Size:
    operation, exponent = node.operation, _small_exponent(node)
    if exponent is not None:
        operation, parts = "multiply", [parts[0]] * max(1, exponent)
    if not parts:
        return _Size(rational=False)
    top, bottom = parts[0].top, parts[0].bottom
    for part in parts[1:]:
        if operation == "multiply":
            top, bottom = top * part.top, bottom * part.bottom
        elif operation == "divide":
            top, bottom = top * part.bottom, bottom * part.top
        else:
            top, bottom = top * part.bottom + part.top * bottom, bottom * part.bottom
        top, bottom = min(top, _MAX_TERMS + 1), min(bottom, _MAX_TERMS + 1)
    return _Size(
        sum(part.leaves for part in parts),
        1 + max(part.depth for part in parts),
        top,
        bottom,
        operation in _RATIONAL and all(part.rational for part in parts),
    )


def _small_exponent(node: Node) -> int | None:
    if node.operation != "exp" or not isinstance(exponent := node.operands[1], Fraction):
        return None
    return int(exponent) if exponent in range(_MAX_EXPONENT + 1) else None


def _sympy(expression: Expression, names: Mapping[str, str], compare: bool = False) -> Any:
    """A comparison becomes its margin, unless `compare` asks for the relation."""
    import sympy

    built: dict[int, Any] = {}

    def term(leaf: Leaf) -> Any:
        if isinstance(leaf, StepRef):
            return built[leaf.index]
        return sympy.Symbol(names.get(leaf, leaf)) if isinstance(leaf, str) else sympy.S(leaf)

    for index, node in expression.items():
        terms = [term(leaf) for leaf in node.operands]
        match node.operation:
            case "add" | "sum" | "lookup":
                result = sympy.Add(*terms)
            case "average":
                result = sympy.Add(*terms) / len(terms)
            case "greater" if compare:
                result = sympy.Gt(*terms, evaluate=False)
            case "equal":
                result = sympy.Eq(*terms, evaluate=False)
            case "set":
                result = sympy.Tuple(*terms)
            case "subtract" | "greater":
                result = terms[0] - terms[1]
            case "multiply":
                result = terms[0] * terms[1]
            case "divide":
                result = terms[0] / terms[1]
            case "exp" if _small_exponent(node) is not None:
                result = terms[0] ** terms[1]
            case "exp":
                # Left to itself, SymPy would work out 2**1000000000.
                result = sympy.UnevaluatedExpr(sympy.Pow(*terms, evaluate=False))
            case name:
                known = name in ("abs", "min", "max")
                result = sympy.Function(name.title() if known else name)(*terms)
        built[index] = result
    return built[max(built)]


def _symbol_names(trace: Trace) -> dict[str, str]:
    """For each variable, the shortest of its names that is no other variable's."""
    choices = {variable(bound): _possible_names(bound) for bound in figures(trace)}
    counts = Counter(name for names in choices.values() for name in set(names))
    return {
        key: next((name for name in names if counts[name] == 1), names[-1])
        for key, names in choices.items()
    }


def _possible_names(bound: Bound) -> list[str]:
    if bound.source is None:
        text = operand_text(bound.operand)
        return [f"({text})" if text.startswith("-") else text]
    item, place = bound.source.item, bound.source.name
    if not isinstance(item, Cell):
        return [_identifier([place])]
    row, column = item.row_path[-1:], item.column_path[-1:]
    year = (str(item.period.year),) if item.period else column
    paths = (row, row + year, row + column, item.row_path + item.column_path, (*row, place))
    return [name for path in paths if (name := _identifier(path))]


def _identifier(words: Sequence[str]) -> str:
    name = re.sub(r"\W+", "_", " ".join(words)).strip("_")
    return f"_{name}" if name[:1].isdigit() else name
