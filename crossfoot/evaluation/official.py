"""Our programs in FinQA's ten operations, and FinQA's test of whether two programs are equal."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from crossfoot.document.figures import parse_figure
from crossfoot.document.model import Cell
from crossfoot.executor.trace import Bound, Trace, TracedStep
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import StepRef

OfficialStep = tuple[str, str, str]
"""An operation and its two operands."""
Rows = Sequence[Sequence[str]]

_BINARY = ("add", "subtract", "multiply", "divide", "exp", "greater")
_OVER_A_ROW = ("sum", "average", "min", "max")
_STEP = re.compile(r"\s*,?\s*(\w+)\((.*?),\s*([^,()]*)\)(?=\s*,\s*\w+\(|\s*$)")


def rewritten(trace: Trace | None, rows: Rows = ()) -> list[OfficialStep]:
    """Empty for a label, which they cannot express. `rows` is the table that `table_sum` reads."""
    if trace is None or not isinstance(trace.value, Fraction | bool):
        return []
    steps: list[OfficialStep] = []
    results: dict[int, str] = {}

    def push(operation: str, first: str, second: str) -> str:
        steps.append((operation, first, second))
        return f"#{len(steps) - 1}"

    for step in trace.needed_steps():
        names = [
            results[bound.operand.index] if isinstance(bound.operand, StepRef) else _text(bound)
            for bound in step.operands
        ]
        values = [bound.value for bound in step.operands]
        operation = step.operation.removeprefix("table_")
        if operation in _BINARY:
            result = push(operation, *names)
        elif operation in _OVER_A_ROW and (row := _whole_row(step, rows)):
            result = push(f"table_{operation}", row, "none")
        elif operation in ("sum", "average"):
            result = names[0]
            for name in names[1:]:
                result = push("add", result, name)
            if operation == "average":
                result = push("divide", result, f"const_{len(names)}")
        elif operation == "count":
            result = f"const_{len(names)}"
        elif isinstance(step.value, Fraction | str) and step.value in values:
            result = names[values.index(step.value)]
        elif names[0].startswith("-"):
            result = names[0].removeprefix("-")
        else:
            result = push("multiply", names[0], "const_m1")
        results[step.index] = result
    if not steps or result != f"#{len(steps) - 1}":
        push("add", result, "const_0")
    return steps


def tokens(steps: Sequence[OfficialStep]) -> list[str]:
    """As a prediction file has them."""
    written = [(f"{operation}(", first, second, ")") for operation, first, second in steps]
    return [token for step in written for token in step] + ["EOF"]


def steps_of(program: str) -> list[OfficialStep]:
    """A gold program with its operands as written, since the metric compares their spelling."""
    return [(name, first.strip(), second.strip()) for name, first, second in _STEP.findall(program)]


def same_program(gold: Sequence[OfficialStep], predicted: Sequence[OfficialStep]) -> bool:
    """Whether the two are one expression when each distinct operand is a symbol."""
    if not gold or not predicted or list(gold) == list(predicted):
        return bool(gold) and bool(predicted)
    import sympy

    (one, compares), (other, also_compares) = _expression(gold), _expression(predicted)
    if compares != also_compares or not other.free_symbols <= one.free_symbols:
        return False
    return bool(sympy.cancel(one - other) == 0)


def _expression(steps: Sequence[OfficialStep]) -> tuple[Any, bool]:
    """The last step under SymPy, and whether it is a comparison of that expression with zero."""
    import sympy

    results: list[Any] = []
    for operation, *names in steps:
        if operation.startswith("table_"):
            results.append(sympy.Symbol(f"{operation} {names[0]}"))
            continue
        a, b = (results[int(n[1:])] if n.startswith("#") else sympy.Symbol(n) for n in names)
        match operation:
            case "add":
                results.append(a + b)
            case "subtract" | "greater":
                results.append(a - b)
            case "multiply":
                results.append(a * b)
            case "divide":
                results.append(a / b)
            case _:
                results.append(a**b)
    return results[-1], steps[-1][0] == "greater"


def _text(bound: Bound) -> str:
    """A figure with the digits that the page prints: "24.0" is not "24" to the metric."""
    if bound.source is None or not isinstance(bound.value, Fraction):
        return operand_text(bound.operand)
    if bound.value == 100:  # The base of a stock index, which gold mostly writes as a constant.
        return "const_100"
    sign, size = "-" * (bound.value < 0), abs(bound.value)
    digits = re.search(r"\d*\.?\d+", bound.source.item.raw.replace(",", ""))
    if digits and size in (Fraction(digits[0]), Fraction(digits[0]) / 100):
        return sign + digits[0] + "%" * (size != Fraction(digits[0]))
    return f"{float(bound.value):f}".rstrip("0").rstrip(".")


def _whole_row(step: TracedStep, rows: Rows) -> str | None:
    """The name of the row, if the official scorer would read just these operands from it."""
    cells = [bound.source.item if bound.source else None for bound in step.operands]
    indexes = {cell.row if isinstance(cell, Cell) else len(rows) for cell in cells}
    if len(indexes) != 1 or (index := indexes.pop()) >= len(rows):
        return None
    name, *texts = rows[index]
    read = [figure.value if (figure := parse_figure(text)) else None for text in texts]
    values = [bound.value for bound in step.operands]
    is_last = all(row[0] != name for row in rows[index + 1 :])
    return name if is_last and Counter(read) == Counter(values) else None
