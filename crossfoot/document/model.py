"""A report as Crossfoot understands it: tables, sentences, and the figures in both.

Tables, sentences and a sentence's figures are numbered from 1, as programs name them:
``T2!C5`` is cell C5 of the second table, and ``S7.1`` the first figure of the seventh sentence.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from crossfoot.document.survey import Survey

if TYPE_CHECKING:
    from crossfoot.document.calendar import Calendar
    from crossfoot.facts.report import Facts
    from crossfoot.records.model import Records
    from crossfoot.records.store import Store

HeaderPath = tuple[str, ...]
"""Header names, outermost first."""
Spot = tuple[int, int, int]
"""A cell's table, row and column; or 0, a sentence's number and where a figure starts in it."""


@dataclass(frozen=True, slots=True)
class Period:
    """The time that a figure is about."""

    year: int
    """The year printed for it, which is that of its end date where the whole date is printed."""
    end: date | None = None
    months: int | None = None
    """The duration. None for a balance at a date, and where nothing says."""
    quarter: int | None = None
    """Where one is named ("Q3"), or three months end a quarter of the report's fiscal year."""
    fiscal_year: int | None = None
    """Only where the report names or implies one: fiscal 2024 may end in 2023."""


@dataclass(frozen=True, slots=True)
class Place:
    """Where something stands in the original file. Each format fills what it has."""

    sheet: str | None = None
    page: int | str | None = None
    """As printed, in HTML: a page of the statements may be "F-5"."""
    line: int | None = None
    span: tuple[int, int] | None = None
    """Character offsets, the end excluded."""
    stored: Fraction | None = None
    """The number that a workbook cell holds, whatever its format shows. None if it holds text."""


NOWHERE = Place()


@dataclass(frozen=True, slots=True)
class Figure:
    """A number in running text."""

    raw: str
    value: Fraction
    """As printed, with its sign: 3.1 for "$3.1 million", but 0.05 for "5%"."""
    start: int
    end: int
    """With `start`, the offsets of `raw` in its sentence."""
    unit: str | None = None
    """"percent", "points", a currency code such as "USD", or another unit such as "shares"."""
    scale: Fraction | None = None
    """`value * scale` is the true amount. None where nothing says."""
    period: Period | None = None
    place: Place = NOWHERE


@dataclass(frozen=True, slots=True)
class Sentence:
    number: int
    text: str
    figures: tuple[Figure, ...] = ()
    """Amounts only: the years and days of dates are not figures."""
    headings: HeaderPath = ()
    place: Place = NOWHERE

    def spot(self, figure: Figure) -> Spot:
        return 0, self.number, figure.start


@dataclass(frozen=True, slots=True)
class Cell:
    """A data cell that is not blank: a figure, a mark such as "n/a", or text."""

    table: int
    row: int
    column: int
    """With `row`, the position in the grid that the table came from, counted from 0."""
    raw: str
    value: Fraction | None
    """As `Figure.value`. 0 for a dash among amounts; None for text and for a missing figure."""
    row_path: HeaderPath = ()
    column_path: HeaderPath = ()
    unit: str | None = None
    scale: Fraction | None = None
    period: Period | None = None
    missing: bool = False
    """Whether `raw` says that there is no figure ("n/a", ".."), as opposed to being text."""
    place: Place = NOWHERE
    unreadable: str = ""
    """Why a figure that belongs here cannot be had. No sum or maximum may pass over it."""

    @property
    def spot(self) -> Spot:
        return self.table, self.row, self.column

    @property
    def address(self) -> str:
        """The A1 address in the grid; for a workbook, the real one."""
        return f"{column_letters(self.column)}{self.row + 1}"


@dataclass(frozen=True, slots=True)
class Row:
    index: int
    path: HeaderPath
    subtotal: bool = False
    is_range_end: bool = False
    """Whether it holds the low or the high ends of the ranges that another row prints."""


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    path: HeaderPath
    subtotal: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    number: int
    title: str
    rows: tuple[Row, ...]
    """Data rows only: a section row lives in the paths of the rows under it."""
    columns: tuple[Column, ...]
    cells: tuple[Cell, ...]
    """Row by row."""
    corner: str = ""
    """The header over the row labels."""
    headings: HeaderPath = ()
    lead: str = ""
    """The sentence above, which introduces the table."""
    place: Place = NOWHERE
    blanket_scale: bool = False
    """Whether its scale is only that of a note over a whole part of the report."""
    store: "Store | None" = field(default=None, repr=False)
    """Its columns, if it has one row for each event or thing."""

    def at(self, row: int, column: int) -> Cell | None:
        cell = self._by_position.get((row, column))
        if cell is None and self.is_long and self.records and row > self.rows[-1].index:
            return self.records.at(row, column)
        return cell

    @property
    def is_long(self) -> bool:
        """Whether `rows` and `cells` are only the first of its `records`."""
        return self.store is not None and self.store.is_long

    @property
    def height(self) -> int:
        """How many data rows it has, with those that are only among its `records`."""
        return len(self.store.rows if self.store and self.store.is_long else self.rows)

    @cached_property
    def records(self) -> "Records | None":
        if self.store is None:
            return None
        from crossfoot.records.model import Records

        return Records(self, self.store)

    @property
    def paths(self) -> list[HeaderPath]:
        """Of the rows, then of the columns."""
        return [row.path for row in self.rows] + [column.path for column in self.columns]

    @cached_property
    def survey(self) -> Survey:
        return Survey(self)

    @cached_property
    def _by_position(self) -> dict[tuple[int, int], Cell]:
        return {(cell.row, cell.column): cell for cell in self.cells}


@dataclass(frozen=True, slots=True)
class Tag:
    """What a filer says of one figure, in inline XBRL."""

    concept: str
    """"Assets" for us-gaap:Assets. Any other taxonomy's keeps its prefix."""
    value: Fraction
    """The digits with their natural sign. `value * scale` is the true amount."""
    scale: Fraction
    unit: str
    """Such as "USD", "shares", "USD/shares" or "pure"."""
    end: date
    months: int | None
    """None for a balance."""
    dimensions: tuple[tuple[str, str], ...] = ()
    """Axes and their members. A company-wide figure has none."""


@dataclass(frozen=True, slots=True)
class Company:
    names: tuple[str, ...] = ()
    tickers: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Document:
    """Compared and hashed by identity, so that an index can be kept for each one."""

    tables: tuple[Table, ...] = field(default=(), repr=False)
    sentences: tuple[Sentence, ...] = field(default=(), repr=False)
    name: str = ""
    """The file that it was read from, if any."""
    tags: Mapping[Spot, tuple[Tag, ...]] = field(default_factory=dict, repr=False)
    """One figure may have several, as earnings per share do when "basic and diluted"."""
    filer: Company | None = field(default=None, repr=False)
    """As the tags name it."""
    calendar: "Calendar | None" = field(default=None, repr=False)
    """The one that it was read with. `facts.calendar` also serves a document made by hand."""
    reports: tuple["Document", ...] = field(default=(), repr=False)
    """Where several files were read as one, each of them. They share its tables and sentences."""

    @cached_property
    def facts(self) -> "Facts":
        from crossfoot.facts.report import Facts

        return Facts(self)

    @property
    def searched(self) -> "Document":
        """Itself; or of several files, the one report that is being searched."""
        return self.facts.document if self.reports else self

    def report_of(self, within: Table | Sentence) -> "Document":
        """The file that holds a table or a sentence."""
        for report in self.reports:
            own = report.tables if isinstance(within, Table) else report.sentences
            if own and within.number <= own[-1].number:
                return report
        return self


def column_letters(column: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    higher, letter = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + letter)
