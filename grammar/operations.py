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
from operator import ge, gt, le, lt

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
    SET = "set"
    """Labelled members: a range, or a step that gave a set."""
    MATCH = "match"
    """What a member may be or have: text, a number, a place or a step."""
    PERIOD = "period"
    """A year, text that names a day, a month or a quarter, or a place that has a period."""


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
    """Of the operands' values, a set's members first. Text and periods are the executor's."""
    help: str
    ordered: bool = False
    """Whether the order of the operands matters."""
    then: Kind | None = None
    """What the operands after the first are, where that is not `takes`."""
    memberwise: bool = False
    """Whether, given a set, it works on each member and gives a set."""

    @property
    def spreads(self) -> bool:
        """Whether a set among its operands stands for all its members."""
        return self.variadic and self.takes is not Kind.SET

    def kind_at(self, position: int) -> Kind:
        return self.then if position and self.then else self.takes

    def takes_set_at(self, position: int) -> bool:
        return self.spreads or self.memberwise or self.kind_at(position) is Kind.SET

    def result(self, any_set: bool) -> Kind:
        """What a step gives, which may depend on whether any of its operands is a set."""
        return Kind.SET if any_set and self.memberwise else self.gives

    @property
    def signature(self) -> str:
        operands = [self.kind_at(n).value for n in range(self.count)] + ["..."] * self.variadic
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


def _median(numbers: Numbers) -> Fraction:
    ranked = sorted(numbers)
    return (ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2


def _size(numbers: Numbers) -> Fraction:
    return Fraction(len(numbers))


def _nth(numbers: Numbers, largest: bool) -> Fraction:
    """Equal members each take a rank, as in a spreadsheet's LARGE."""
    *members, rank = numbers
    return sorted(members, reverse=largest)[int(rank) - 1]


def _at_rank(numbers: Numbers, largest: bool) -> Positions:
    return _where(numbers[:-1], _nth(numbers, largest))


def _leading(numbers: Numbers, largest: bool) -> Positions:
    """Whatever ties with the last of them is in, since nothing would choose between them."""
    *members, rank = numbers
    last = _nth([*members, min(rank, _size(members))], largest)
    found = _passing(ge if largest else le)([*members, last])
    return tuple(sorted(found, key=members.__getitem__, reverse=largest))


def _passing(test: Callable[[Fraction, Fraction], bool]) -> Callable[[Numbers], Positions]:
    return lambda x: tuple(n for n, member in enumerate(x[:-1]) if test(member, x[-1]))


_NUMBER, _ROW, _PLACE, _SERIES, _SET = Kind.NUMBER, Kind.ROW, Kind.PLACE, Kind.SERIES, Kind.SET


def _on_a_set(
    name: str,
    then: Kind,
    gives: Kind,
    function: Callable[[Numbers], Fraction | Positions],
    help: str,
) -> Operation:
    return Operation(name, _SET, 2, then is Kind.MATCH, gives, function, help, True, then)


# fmt: off
_TABLE = (
    Operation("add", _NUMBER, 2, False, _NUMBER, _total,
              "The first plus the second.", memberwise=True),
    Operation("subtract", _NUMBER, 2, False, _NUMBER, lambda x: x[0] - x[1],
              "The first minus the second.", ordered=True, memberwise=True),
    Operation("multiply", _NUMBER, 2, False, _NUMBER, lambda x: x[0] * x[1],
              "The first times the second.", memberwise=True),
    Operation("divide", _NUMBER, 2, False, _NUMBER, lambda x: x[0] / x[1],
              "The first divided by the second.", ordered=True, memberwise=True),
    Operation("exp", _NUMBER, 2, False, _NUMBER, lambda x: power(x[0], x[1]),
              "The first to the power of the second.", ordered=True, memberwise=True),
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
              "The number without its sign.", memberwise=True),
    Operation("sum", _NUMBER, 2, True, _NUMBER, _total,
              "The sum of the operands."),
    Operation("average", _NUMBER, 2, True, _NUMBER, _mean,
              "The mean of the operands."),
    Operation("min", _NUMBER, 2, True, _NUMBER, min,
              "The smallest operand."),
    Operation("max", _NUMBER, 2, True, _NUMBER, max,
              "The largest operand."),
    Operation("count", _PLACE, 1, True, _NUMBER, _size,
              "How many operands there are."),
    Operation("argmax", _SERIES, 2, True, Kind.LABEL, lambda x: _where(x, max(x)),
              "The header that names the largest operand."),
    Operation("argmin", _SERIES, 2, True, Kind.LABEL, lambda x: _where(x, min(x)),
              "The header that names the smallest operand."),
    Operation("labels", _PLACE, 1, True, Kind.LABELS, _every,
              "The headers that name the operands, in their order.", ordered=True),
    Operation("median", _NUMBER, 2, True, _NUMBER, _median,
              "The middle operand, or the mean of the middle two."),
    Operation("equal", _NUMBER, 2, False, Kind.TRUTH, lambda x: x[0] == x[1],
              "Whether the first, rounded as the second is written, is the second.", ordered=True),
    Operation("set", _SERIES, 1, True, _SET, _every,
              "The operands as a set, each labelled by what tells it apart.", ordered=True),
    _on_a_set("largest", _NUMBER, _NUMBER, lambda x: _nth(x, True),
              "The n-th largest member."),
    _on_a_set("smallest", _NUMBER, _NUMBER, lambda x: _nth(x, False),
              "The n-th smallest member."),
    _on_a_set("arglargest", _NUMBER, Kind.LABEL, lambda x: _at_rank(x, True),
              "The label of the n-th largest member."),
    _on_a_set("argsmallest", _NUMBER, Kind.LABEL, lambda x: _at_rank(x, False),
              "The label of the n-th smallest member."),
    _on_a_set("top", _NUMBER, _SET, lambda x: _leading(x, True),
              "The n largest members, the largest first."),
    _on_a_set("bottom", _NUMBER, _SET, lambda x: _leading(x, False),
              "The n smallest members, the smallest first."),
    _on_a_set("above", _NUMBER, _SET, _passing(gt),
              "The members greater than the number."),
    _on_a_set("below", _NUMBER, _SET, _passing(lt),
              "The members less than the number."),
    _on_a_set("at_least", _NUMBER, _SET, _passing(ge),
              "The members that are the number or more."),
    _on_a_set("at_most", _NUMBER, _SET, _passing(le),
              "The members that are the number or less."),
    _on_a_set("keep", Kind.MATCH, _SET, _every,
              "The members that have any of these texts, labels or values."),
    _on_a_set("drop", Kind.MATCH, _SET, _every,
              "The members that have none of these texts, labels or values."),
    _on_a_set("during", Kind.PERIOD, _SET, _every,
              "The members dated within the period."),
    _on_a_set("since", Kind.PERIOD, _SET, _every,
              "The members dated within the period or after it."),
    _on_a_set("until", Kind.PERIOD, _SET, _every,
              "The members dated within the period or before it."),
    _on_a_set("where", _SET, _SET, _every,
              "The members of the first in the rows, or the columns, of the second."),
    Operation("distinct", _SET, 1, False, _SET, _every,
              "The first member of each text or value."),
    Operation("only", _SET, 1, False, Kind.CONTENT, _every,
              "The one figure or text that all the members have."),
    _on_a_set("periods", Kind.PERIOD, _SET, _every,
              'Each member as the "day", "month", "quarter" or "year" that it is dated in.'),
    Operation("first", _SET, 1, False, _SET, _every,
              "The earliest of a column of dates, or else the first member."),
    Operation("last", _SET, 1, False, _SET, _every,
              "The latest of a column of dates, or else the last member."),
    Operation("next", _SET, 1, False, _SET, _every,
              "The cell under each member, in a table of records."),
    Operation("previous", _SET, 1, False, _SET, _every,
              "The cell over each member, in a table of records."),
    Operation("count_by", _SET, 1, False, _SET, _size,
              "For each text or value, how many members have it."),
    _on_a_set("sum_by", _SET, _SET, _total,
              "For each text or value in the second, the sum of the first in its rows."),
    _on_a_set("average_by", _SET, _SET, _mean,
              "For each text or value in the second, the mean of the first in its rows."),
)
# fmt: on

OPERATIONS: dict[str, Operation] = {operation.name: operation for operation in _TABLE}
