"""The syntax tree. ``subtract(T1!B3, 811), divide(#0, const_100)`` is::

Program((Step("subtract", (CellRef(1, 2, 1), Number("811"))),
         Step("divide", (StepRef(0), Constant("100")))))
"""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Number:
    """A literal as written: ``-5``, ``.5``, ``5%``."""

    text: str

    @property
    def value(self) -> Fraction:
        return Fraction(self.text.removesuffix("%")) / (100 if self.text.endswith("%") else 1)


@dataclass(frozen=True, slots=True)
class Constant:
    """``const_100`` has the name "100"; ``const_m1``, minus one, has the name "m1"."""

    name: str

    @property
    def value(self) -> Fraction:
        return Fraction(self.name.replace("m", "-"))


@dataclass(frozen=True, slots=True)
class StepRef:
    """``#0``: the result of an earlier step."""

    index: int


@dataclass(frozen=True, slots=True)
class CellRef:
    """``T1!B3``: table 1, row 2, column 1. Rows and columns count from 0."""

    table: int
    row: int
    column: int


@dataclass(frozen=True, slots=True)
class TextRef:
    """``S4.2``: the second figure of the fourth sentence."""

    sentence: int
    figure: int


@dataclass(frozen=True, slots=True)
class RowName:
    """The row of ``table_sum(net sales, none)``, and that step's only operand."""

    name: str


@dataclass(frozen=True, slots=True)
class RangeRef:
    """``T1!B3:D3``, the column ``T1!B:B`` or the row ``T1!3:3``: a set of cells."""

    table: int
    rows: tuple[int, int] | None
    """The first and the last, counted from 0. None for all."""
    columns: tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class Text:
    """``"Leeds"``, ``"2024-Q2"``: what members are kept or dropped by."""

    text: str


Reference = CellRef | TextRef
Operand = Number | Constant | StepRef | CellRef | TextRef | RowName | RangeRef | Text


@dataclass(frozen=True, slots=True)
class Step:
    operation: str
    operands: tuple[Operand, ...]


@dataclass(frozen=True, slots=True)
class Program:
    steps: tuple[Step, ...]
