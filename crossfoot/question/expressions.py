"""A formula over measures that are still to be found: a glossary's, or a question's own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from crossfoot.grammar.syntax import Constant, Number


class Way(StrEnum):
    """Which of a measure's figures stands for a period."""

    AT = ""
    AVERAGE = "average"
    """Of the period's and the one before."""
    CHANGE = "change"
    PRIOR = "prior"


@dataclass(frozen=True, slots=True)
class Slot:
    name: str
    way: Way = Way.AT
    senses: Mapping[str, float] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return f"{self.way} {self.name}".strip()


@dataclass(frozen=True, slots=True)
class Apply:
    operation: str
    operands: tuple["Expression", ...]

    def __str__(self) -> str:
        return f"{self.operation}({', '.join(map(_text, self.operands))})"


Expression = Slot | Apply | Number | Constant


def slots(expression: Expression) -> Iterator[Slot]:
    if isinstance(expression, Slot):
        yield expression
    elif isinstance(expression, Apply):
        for operand in expression.operands:
            yield from slots(operand)


def _text(expression: Expression) -> str:
    if isinstance(expression, Number):
        return expression.text
    return expression.name if isinstance(expression, Constant) else str(expression)
