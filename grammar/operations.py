"""The one table of operations.

The checker, the interpreter, the decoder's mask, the REPL's help and the docs all read it.

>>> OPERATIONS["subtract"].signature
'subtract(number, number)'
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import reduce

from crossfoot.grammar.power import bounded, power


class Kind(StrEnum):
    """What an operation takes or gives."""

    NUMBER = "number"
    """A literal, a constant, a figure of the document, or a step that gave a number."""
    ROW = "row name"
    PLACE = "place"
    """A cell, of a figure or of text, or a figure in a sentence. A literal may stand for one."""
    SERIES = "place or step"
    """A number that headers can name: a figure, or a step computed from figures."""
    CONTENT = "number or text"
    TRUTH = "yes or no"
    LABEL = "label"
    LABELS = "list of labels"


Numbers = Sequence[Fraction]
Positions = tuple[int, ...]
"""The operands that an operation picks. The interpreter gives their content or their labels."""


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    takes: Kind
    count: int
    """How many operands it takes, or the fewest if it is `variadic`."""
    variadic: bool
    gives: Kind
    function: Callable[[Numbers], Fraction | bool | Positions]
    help: str
    ordered: bool = False
    """Whether the order of the operands matters."""

    @property
    def signature(self) -> str:
        operands = [self.takes.value] * self.count + ["..."] * self.variadic
        return f"{self.name}({', '.join(operands + ['none'] * (self.takes is Kind.ROW))})"


def _total(numbers: Numbers) -> Fraction:
    # Each term can lengthen the denominator, so the limit applies on the way.
    return reduce(lambda total, number: bounded(total + number), numbers)


def _mean(numbers: Numbers) -> Fraction:
    return _total(numbers) / len(numbers)


def _every(numbers: Numbers) -> Positions:
    return tuple(range(len(numbers)))


def _where(numbers: Numbers, best: Fraction) -> Positions:
    return tuple(position for position, number in enumerate(numbers) if number == best)


_NUMBER, _ROW, _PLACE, _SERIES = Kind.NUMBER, Kind.ROW, Kind.PLACE, Kind.SERIES

# fmt: off
_TABLE = (
    Operation("add", _NUMBER, 2, False, _NUMBER, _total,
              "The first plus the second."),
    Operation("subtract", _NUMBER, 2, False, _NUMBER, lambda x: x[0] - x[1],
              "The first minus the second.", ordered=True),
    Operation("multiply", _NUMBER, 2, False, _NUMBER, lambda x: x[0] * x[1],
              "The first times the second."),
    Operation("divide", _NUMBER, 2, False, _NUMBER, lambda x: x[0] / x[1],
              "The first divided by the second.", ordered=True),
    Operation("exp", _NUMBER, 2, False, _NUMBER, lambda x: power(x[0], x[1]),
              "The first to the power of the second.", ordered=True),
    Operation("greater", _NUMBER, 2, False, Kind.TRUTH, lambda x: x[0] > x[1],
              "Whether the first is greater than the second.", ordered=True),
    Operation("table_sum", _ROW, 1, False, _NUMBER, _total,
              "The sum of the figures in a row."),
    Operation("table_average", _ROW, 1, False, _NUMBER, _mean,
              "The mean of the figures in a row."),
    Operation("table_max", _ROW, 1, False, _NUMBER, max,
              "The largest figure in a row."),
    Operation("table_min", _ROW, 1, False, _NUMBER, min,
              "The smallest figure in a row."),
    Operation("lookup", _PLACE, 1, False, Kind.CONTENT, _every,
              "The figure or the text at a place."),
    Operation("abs", _NUMBER, 1, False, _NUMBER, lambda x: abs(x[0]),
              "The number without its sign."),
    Operation("sum", _NUMBER, 2, True, _NUMBER, _total,
              "The sum of the operands."),
    Operation("average", _NUMBER, 2, True, _NUMBER, _mean,
              "The mean of the operands."),
    Operation("min", _NUMBER, 2, True, _NUMBER, min,
              "The smallest operand."),
    Operation("max", _NUMBER, 2, True, _NUMBER, max,
              "The largest operand."),
    Operation("count", _PLACE, 1, True, _NUMBER, lambda x: Fraction(len(x)),
              "How many operands there are."),
    Operation("argmax", _SERIES, 2, True, Kind.LABEL, lambda x: _where(x, max(x)),
              "The header that names the largest operand."),
    Operation("argmin", _SERIES, 2, True, Kind.LABEL, lambda x: _where(x, min(x)),
              "The header that names the smallest operand."),
    Operation("labels", _PLACE, 1, True, Kind.LABELS, _every,
              "The headers that name the operands, in their order.", ordered=True),
)
# fmt: on

OPERATIONS: dict[str, Operation] = {operation.name: operation for operation in _TABLE}
