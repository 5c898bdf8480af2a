"""A cell says where a number is printed. A fact says what it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from crossfoot.document.model import Cell, Figure, HeaderPath, Period, Sentence, Spot, Table


class TableKind(StrEnum):
    """In the order in which a fact's printings are cited."""

    INCOME = "income statement"
    BALANCE_SHEET = "balance sheet"
    CASH_FLOWS = "cash flow statement"
    COMPREHENSIVE_INCOME = "comprehensive income statement"
    EQUITY = "equity statement"
    SEGMENTS = "segments"
    NOTE = "note"
    DISCUSSION = "management's discussion"
    PARENT_ONLY = "parent only"
    NONE = "none"

    @property
    def order(self) -> int:
        return _ORDER[self]

    @property
    def is_statement(self) -> bool:
        return _ORDER[self] <= _ORDER[TableKind.EQUITY]


_ORDER = {kind: order for order, kind in enumerate(TableKind)}


class Quantity(StrEnum):
    MONEY = "money"
    PER_SHARE = "per share"
    SHARES = "shares"
    RATIO = "ratio"
    COUNT = "count"


@dataclass(frozen=True, slots=True)
class Kind:
    """What a table is."""

    kind: TableKind = TableKind.NONE
    probability: float = 1.0


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a line or a figure measures. The defaults say that nothing is known."""

    concept: str | None = None
    probability: float = 0.0
    """That it is `concept`, or one that print does not tell apart from it."""
    concepts: Mapping[str, float] = field(default_factory=dict)
    """The probability of each concept that has any to speak of."""
    company_wide: float = 0.5
    """The probability that it is the whole company's, and no part's."""
    balance: float = 0.5
    """The probability that it is a balance at a date, and no flow over a span."""
    quantity: Quantity | None = None
    quantity_probability: float = 0.0
    sign: int = 1
    """Turns the printed value into the natural one: -1 for "Net loss 1,832" and "Capex (40)"."""
    forecast: float = 0.0
    """The probability that a figure in prose is about what is still to come, as guidance is."""
    primary: float = 0.0
    """The probability that a line is the one to cite: the first to print its latest figure."""
    dimensions: tuple[tuple[str, str], ...] = ()
    tagged: bool = False
    """Whether the filer says all this, here or of the same figures elsewhere."""


UNKNOWN = Meaning()


@dataclass(frozen=True, eq=False, slots=True)
class Line:
    """A series: the figures of one table that differ only in period.

    Most often it is a row. Where segments go across, each row holds a line for each segment, and
    where years go down the side, a column is one.
    """

    number: int
    """Its position in `Facts.lines`."""
    table: Table = field(repr=False)
    cells: tuple[Cell, ...] = field(repr=False)
    row_path: HeaderPath
    column_path: HeaderPath
    """Both paths are without their mentions of time."""

    @property
    def label(self) -> str:
        return (self.row_path or self.column_path or (self.table.title,))[-1]


@dataclass(frozen=True, slots=True)
class Printing:
    """One place that prints a fact."""

    item: Cell | Figure
    within: Table | Sentence = field(repr=False)
    sign: int = 1
    """As `Meaning.sign`. One fact may be printed with both signs."""

    @property
    def spot(self) -> Spot:
        if isinstance(self.item, Cell):
            return self.item.spot
        assert isinstance(self.within, Sentence)
        return self.within.spot(self.item)

    @property
    def amount(self) -> Fraction:
        """With its scale and its natural sign."""
        return self.sign * (self.item.value or Fraction(0)) * (self.item.scale or 1)


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    """One measure of one scope for one period. All its printings share this one object."""

    printings: tuple[Printing, ...]
    """The statement first, and rounded prose last. All else here is that of the first."""
    meaning: Meaning
    members: tuple[str, ...]
    """The words for the part of the company that it is about. Empty if it is about the whole."""
    line: Line | None
    """None if only prose prints it."""

    @property
    def amount(self) -> Fraction:
        return self.printings[0].amount

    @property
    def period(self) -> Period | None:
        return next((each.item.period for each in self.printings if each.item.period), None)


@dataclass(frozen=True, slots=True)
class Total:
    """A row that sums other rows, or a column that sums other columns."""

    whole: int
    parts: tuple[tuple[int, int], ...]
    """The sign and the index of each."""
    across: bool
    """Whether the indexes are of columns."""
    adds_up: bool = True
    """False for one that is known only from its label and its place."""
