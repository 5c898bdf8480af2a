"""What a filing's own tags settle: scales and periods, meanings, and the kinds of its tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import TypeVar

from crossfoot.document.calendar import DAY, Calendar
from crossfoot.document.figures import parse_figure
from crossfoot.document.model import Cell, Document, Figure, Period, Table, Tag
from crossfoot.document.periods import When
from crossfoot.document.scales import MONEY
from crossfoot.facts.model import Line, Meaning, Quantity, TableKind
from crossfoot.facts.periods import opens

Item = TypeVar("Item", Cell, Figure)

_WEEK = 7
_HUNDREDTH = Fraction(1, 100)
_PARENT = {"srt:ParentCompanyMember", "ParentCompanyMember"}
_SEGMENT_AXES = {"StatementBusinessSegmentsAxis", "srt:ConsolidationItemsAxis"}
_SIGNATURES = {
    TableKind.CASH_FLOWS: (
        ("NetCashProvidedByUsedIn",),
        ("IncreaseDecreaseIn", "Payments", "Proceeds"),
    ),
    TableKind.BALANCE_SHEET: (
        ("LiabilitiesAndStockholdersEquity",),
        ("Liabilities", "Stockholders"),
    ),
    TableKind.INCOME: (
        ("NetIncomeLoss", "ProfitLoss", "IncomeLossFromContinuingOperations"),
        (
            "Revenue",
            "CostOf",
            "CostsAnd",
            "Operating",
            "GeneralAnd",
            "InterestAndDividendIncome",
            "SellingGeneral",
            "ProfessionalFees",
            "NoninterestExpense",
            "BenefitsLosses",
        ),
    ),
    TableKind.COMPREHENSIVE_INCOME: (("ComprehensiveIncomeNetOfTax",), ("OtherComprehensive",)),
}
"""A statement is the first table with a company-wide concept that starts so, from each group."""


def as_tagged(document: Document) -> Document:
    """The document with the scale, unit and period of each tagged figure as its tag has them."""
    if not (tags := document.tags):
        return document
    closing = Counter(each[0].end for each in tags.values()).most_common(3)
    last, calendar = max(end for end, _ in closing), document.calendar or Calendar()
    tables = []
    for table in document.tables:
        cells = tuple(_amended(cell, tags.get(cell.spot), last, calendar) for cell in table.cells)
        same = all(new is old for new, old in zip(cells, table.cells, strict=True))
        tables.append(table if same else replace(table, cells=cells))
    sentences = []
    for sentence in document.sentences:
        if not sentence.figures:
            sentences.append(sentence)
            continue
        figures = tuple(
            _amended(f, tags.get(sentence.spot(f)), last, calendar) for f in sentence.figures
        )
        same = figures == sentence.figures
        sentences.append(sentence if same else replace(sentence, figures=figures))
    return replace(document, tables=tuple(tables), sentences=tuple(sentences))


def _amended(item: Item, tags: tuple[Tag, ...] | None, last: date, calendar: Calendar) -> Item:
    if not tags or item.value is None:
        return item
    tag = tags[0]
    if (period := _period(item, tag, last, calendar)) is not item.period:
        item = replace(item, period=period)
    if item.unit in ("percent", "points") or item.value is None:
        return item
    if tag.unit == "pure":
        if tag.scale == _HUNDREDTH:
            return replace(item, value=item.value / 100, unit="percent", scale=None)
    elif item.unit is None and quantity_of(tag) is Quantity.MONEY:
        item = replace(item, unit=tag.unit)
    elif item.unit in MONEY and quantity_of(tag) is Quantity.SHARES and not _printed(item).unit:
        item = replace(item, unit="shares")  # under a "$" that heads its whole column
    if (item.scale or 1) == tag.scale or (_printed(item).scale or 1) > 1:
        return item  # "$5.2 million" is that, whatever its tag says
    return replace(item, scale=tag.scale)


def _printed(item: Cell | Figure) -> Cell | Figure:
    """With only the unit and the scale that stand beside its digits."""
    return parse_figure(item.raw) or replace(item, unit=None, scale=None)


def _period(item: Cell | Figure, tag: Tag, last: date, calendar: Calendar) -> Period | None:
    """A schedule of future years is tagged at the report's date, but is about the years printed."""
    read, months = item.period, tag.months or None
    if read and tag.end >= last and tag.months is None and read.year > tag.end.year:
        return read
    if read and read.end and abs((read.end - tag.end).days) <= _WEEK and read.months == months:
        return read
    opening = read and not months and isinstance(item, Cell) and opens(item)
    end = tag.end + DAY if opening and calendar.closing(tag.end + DAY) == tag.end else tag.end
    period = calendar.period(When(end.year, end.month, end.day, months)) or Period(end.year)
    if read and (read.year == period.fiscal_year or (opening and read.year == end.year + 1)):
        period = replace(period, year=read.year)
    if read and not read.end and not period.fiscal_year and abs(read.year - end.year) <= 1:
        named = read.fiscal_year or (read.year if read.year != end.year and months else None)
        period = replace(period, fiscal_year=named)
    return (
        replace(period, quarter=read.quarter) if read and read.quarter and months == 3 else period
    )


def quantity_of(tag: Tag) -> Quantity:
    measure, _, per = tag.unit.partition("/")
    if per:
        return Quantity.PER_SHARE if per.lower() == "shares" else Quantity.RATIO
    if len(measure) == 3 and measure.isupper():
        return Quantity.MONEY
    return {"shares": Quantity.SHARES, "pure": Quantity.RATIO}.get(measure.lower(), Quantity.COUNT)


def meaning_of(item: Cell | Figure, tags: tuple[Tag, ...]) -> Meaning:
    tag = min(tags, key=lambda each: len(each.dimensions))
    return Meaning(
        tag.concept,
        1.0,
        {each.concept: 1.0 for each in tags if each.dimensions == tag.dimensions},
        float(not tag.dimensions),
        float(tag.months is None),
        quantity_of(tag),
        1.0,
        -1 if tag.value.numerator * (item.value or 0).numerator < 0 else 1,
        float(any("Forecast" in member for _, member in tag.dimensions)),
        dimensions=tag.dimensions,
        tagged=True,
    )


def tagged_lines(document: Document, lines: Sequence[Line]) -> dict[int, Meaning]:
    """The meaning of each line that has tags, by its number. A nil shows no sign."""
    tags, meanings = document.tags, {}
    for line in lines if tags else ():
        if cells := [cell for cell in line.cells if cell.spot in tags]:
            cell = next((cell for cell in cells if cell.value), cells[0])
            meanings[line.number] = meaning_of(cell, tags[cell.spot])
    return meanings


def kinds_of(document: Document) -> dict[int, TableKind]:
    """The kind of each table that has tags, by its number."""
    kinds: dict[int, TableKind] = {}
    tagged = {table.number: list(_tags_in(document, table)) for table in document.tables}
    before = None
    for number, tags in tagged.items():
        if tags:
            # A statement may go on in the next table, but does not come again.
            kinds[number] = before = _kind(tags, {k for k in kinds.values() if k is not before})
    _join_halves(kinds, tagged)
    return kinds


def _tags_in(document: Document, table: Table) -> Iterator[Tag]:
    for cell in table.cells:
        yield from document.tags.get(cell.spot, ())


def _kind(tags: list[Tag], past: set[TableKind]) -> TableKind:
    members = [pair for tag in tags for pair in tag.dimensions]
    if 2 * sum(member in _PARENT for _, member in members) > len(tags):
        return TableKind.PARENT_ONLY
    by_component = [tag for tag in tags if "StatementEquityComponentsAxis" in dict(tag.dimensions)]
    if TableKind.EQUITY not in past and any(
        tag.concept.startswith("StockholdersEquity") for tag in by_component
    ):
        return TableKind.EQUITY
    whole = {tag.concept for tag in tags if not tag.dimensions}
    for kind, groups in _SIGNATURES.items():
        signed = all(any(name.startswith(group) for name in whole) for group in groups)
        if signed and kind not in past:
            return kind
    if 3 * sum(axis in _SEGMENT_AXES for axis, _ in members) > len(tags):
        return TableKind.SEGMENTS
    return TableKind.NOTE


def _join_halves(kinds: dict[int, TableKind], tagged: dict[int, list[Tag]]) -> None:
    """Assets may stand in a table before the liabilities, and cash flows go on over the page."""
    for number, kind in list(kinds.items()):
        names = {tag.concept for tag in tagged[number] if not tag.dimensions}
        if kind is not TableKind.NOTE:
            continue
        if "Assets" in names and kinds.get(number + 1) is TableKind.BALANCE_SHEET:
            kinds[number] = TableKind.BALANCE_SHEET
        elif kinds.get(number - 1) is TableKind.CASH_FLOWS and any(
            name.startswith(("InterestPaid", "IncomeTaxesPaid")) for name in names
        ):
            kinds[number] = TableKind.CASH_FLOWS
