"""Rewrites of a table's columns: into a 10-Q's, into groups, reversed, transposed."""

import re
from calendar import month_abbr, month_name, monthrange
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from fractions import Fraction
from random import Random

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.frames import choose
from crossfoot.datasets.synthetic.lines import duration, schedule
from crossfoot.datasets.synthetic.times import COUNTS
from crossfoot.document.calendar import Calendar
from crossfoot.document.model import Cell, Column, HeaderPath, Period, Row, Table
from crossfoot.document.periods import UNSAID, find_periods

_DIGITS = re.compile(r"\d[\d,]*(?:\.(\d+))?|\.(\d+)")
_BALANCE = re.compile(r"assets|liabilities|payable|receivable|inventor|equity|debt|goodwill", re.I)
_YEARLY = re.compile(r"(?:of|during|for) (?:the )?year|january|december|annual", re.IGNORECASE)
_GROUPS = (
    ("U.S.", "Non-U.S."),
    ("U.S.", "Non-U.S."),
    ("U.S. Plans", "International Plans"),
    ("Pension Benefits", "Other Benefits"),
    ("Domestic", "International"),
    ("Americas", "Europe", "Asia Pacific"),
    ("Consumer", "Commercial"),
    ("Group", "Parent Company"),
)


@dataclass(frozen=True)
class Dated:
    """A column of one whole year, or of a balance in it."""

    index: int
    period: Period
    rest: HeaderPath
    """What its path says besides the period."""


@dataclass(frozen=True)
class Copy:
    """A new column, made of an old one's figures."""

    source: int
    path: HeaderPath
    period: Period | None
    factor: float = 1


@dataclass(frozen=True)
class Quarter:
    """The quarter that a 10-Q reports."""

    year: int
    """The fiscal year."""
    number: int
    year_end: int
    saturdays: bool
    """Whether periods end on the last Saturday of the month."""
    style: str
    drifts: tuple[float, ...]
    """How far four columns stray from their share of the year, the same in every table."""

    def end(self, years_back: int, number: int) -> date:
        year, month = divmod((self.year - years_back - 1) * 12 + self.year_end + 3 * number - 1, 12)
        last = date(year, month + 1, monthrange(year, month + 1)[1])
        return last - timedelta((last.weekday() - 5) % 7) if self.saturdays else last


def dated_columns(table: Table) -> list[Dated]:
    """Empty unless the table has two or more years across it, and none down the side."""
    periods = {cell.column: cell.period for cell in table.cells}
    if schedule(table) or any(labels.YEAR.search(name) for row in table.rows for name in row.path):
        return []
    found = []
    for column in table.columns:
        years = {year for name in column.path for year in labels.YEAR.findall(name)}
        period = periods.get(column.index)
        if period and years == {str(period.year)} and not any(map(labels.computed, column.path)):
            rest = tuple(filter(None, map(labels.timeless, column.path)))
            found.append(Dated(column.index, period, rest))
    distinct = len({(each.period.year, each.rest) for each in found}) == len(found)
    annual = all(duration(each.period) == 12 for each in found)
    return found if distinct and annual and len({each.period.year for each in found}) > 1 else []


def with_columns(table: Table, copies: Sequence[Copy]) -> Table:
    first = min(column.index for column in table.columns)
    cells = [
        _scaled(cell, index, copy)
        for row in table.rows
        for index, copy in enumerate(copies, first)
        if (cell := table.at(row.index, copy.source))
    ]
    columns = tuple(Column(index, copy.path) for index, copy in enumerate(copies, first))
    return replace(table, columns=columns, cells=tuple(cells))


def _scaled(cell: Cell, column: int, copy: Copy) -> Cell:
    raw, value = cell.raw, cell.value
    if value and copy.factor != 1 and (match := _DIGITS.search(raw)):
        places, printed = len(match[1] or match[2] or ""), float(match[0].replace(",", ""))
        level = cell.unit == "percent" or any(map(labels.rate, cell.row_path))
        factor = 0.9 + copy.factor * 37 % 0.2 if level else copy.factor
        units = max(1, round(printed * factor * 10**places))
        raw = f"{raw[: match.start()]}{units / 10**places:,.{places}f}{raw[match.end() :]}"
        hundredths = 100 if abs(value) * 50 < printed else 1
        value = Fraction(units if value > 0 else -units, 10**places * hundredths)
    return replace(
        cell, column=column, raw=raw, value=value, column_path=copy.path, period=copy.period
    )


def period_of(path: HeaderPath, calendar: Calendar) -> Period | None:
    when = UNSAID
    for name in path:
        for mention in find_periods(name):
            when = mention.when.within(when)
    return calendar.period(when)


def _unchanged(table: Table) -> list[Copy]:
    periods = {cell.column: cell.period for cell in table.cells}
    return [Copy(column.index, column.path, periods.get(column.index)) for column in table.columns]


def reversed_columns(table: Table) -> Table:
    return with_columns(table, _unchanged(table)[::-1]) if dated_columns(table) else table


def with_other_figures(table: Table, rng: Random) -> Table:
    share = rng.uniform(0.15, 0.5)
    copies = [replace(copy, factor=share * rng.uniform(0.93, 1.07)) for copy in _unchanged(table)]
    return with_columns(table, copies)


def grouped(table: Table, rng: Random) -> Table:
    """The last two years under each of some headers, as a pension note has them."""
    dated = dated_columns(table)
    if not dated or any(each.rest for each in dated):
        return table
    latest = sorted(dated, key=lambda each: -each.period.year)[: rng.choice((2, 2, 3))]
    names, mark = rng.choice(_GROUPS), choose("[|||| (a)]", rng)
    top: HeaderPath = ()
    if "U.S." in names[0] and any("plan" in " ".join(row.path).lower() for row in table.rows):
        top = (choose("[Defined benefit pension plans|Retirement plans|Pension plans]", rng),)
    shares = {name: rng.uniform(0.2, 0.9) for name in names}
    pairs = [(name, each) for name in names for each in latest]
    years_first = not top and rng.random() < 0.3
    if years_first:
        pairs.sort(key=lambda pair: -pair[1].period.year)
    copies = []
    for name, each in pairs:
        path = (name, f"{each.period.year}{mark}")
        factor = shares[name] * rng.uniform(0.9, 1.1)
        copies.append(
            Copy(each.index, top + path[:: -1 if years_first else 1], each.period, factor)
        )
    return with_columns(table, copies)


def restyled(table: Table, style: str) -> Table:
    """Year headers as "FY2024", "Fiscal 2024" or an ISO date."""
    copies = []
    for each in dated_columns(table):
        year, end = each.period.year, each.period.end or date(each.period.year, 12, 31)
        if each.period.fiscal_year not in (None, year) or end.month < 3:
            return table
        path = (style.format(Y=year, y=f"{year % 100:02}", iso=end), *each.rest)
        copies.append(Copy(each.index, path, period_of(path, Calendar())))
    return with_columns(table, copies) if copies else table


def transposed(table: Table) -> Table:
    """Years down the side, as a spreadsheet often has them."""
    dated = dated_columns(table)
    if len(dated) != len(table.columns) or any(e.rest for e in dated) or len(table.rows) > 12:
        return table
    depth = max((len(row.path) for row in table.rows), default=1)
    down = {column.index: index for index, column in enumerate(table.columns, depth)}
    across = {row.index: index for index, row in enumerate(table.rows, 1)}
    paths = {column.index: column.path[-1:] for column in table.columns}
    cells = (
        replace(
            cell,
            row=down[cell.column],
            column=across[cell.row],
            row_path=paths[cell.column],
            column_path=cell.row_path,
        )
        for cell in table.cells
    )
    return replace(
        table,
        corner="Year",
        rows=tuple(Row(down[index], path) for index, path in paths.items()),
        columns=tuple(Column(across[row.index], row.path, row.subtotal) for row in table.rows),
        cells=tuple(sorted(cells, key=lambda cell: (cell.row, cell.column))),
    )


def quarterly(table: Table, quarter: Quarter, rng: Random) -> list[Table]:
    """The table as a 10-Q would print it, perhaps as twins that differ only in duration."""
    dated = dated_columns(table)
    years = sorted({each.period.year for each in dated}, reverse=True)[:2]
    if not years or any(_YEARLY.search(name) for row in table.rows for name in row.path):
        return []
    columns = [(years.index(e.period.year), e) for e in dated if e.period.year in years]
    calendar = Calendar(quarter.year_end)

    def copies(months: int | None) -> list[Copy]:
        made = []
        for back, each in columns:
            path = (*_header(quarter, back, months), *each.rest)
            factor = months / 12 * quarter.drifts[2 * back + (months > 3)] if months else 1
            made.append(Copy(each.index, path, period_of(path, calendar), factor))
        return made

    bare = replace(table, lead=_undated(table.lead), title=_undated(table.title), corner="")
    if _balances(table, dated[0].period):
        return [with_columns(bare, copies(None))]
    short, long = copies(3), copies(3 * quarter.number)
    if quarter.number == 1 or any("activities" in row.path[-1] for row in table.rows if row.path):
        return [with_columns(bare, long)]
    if rng.random() < 0.25:
        return [with_columns(bare, short), with_columns(bare, long)]
    return [with_columns(bare, short + long)]


def _undated(text: str) -> str:
    return "" if find_periods(text) else text


def _balances(table: Table, period: Period) -> bool:
    if period.end or period.months:
        return not period.months
    named = sum(bool(_BALANCE.search(" ".join(row.path))) for row in table.rows)
    return 3 * named > len(table.rows)


def _header(quarter: Quarter, years_back: int, months: int | None) -> HeaderPath:
    end = quarter.end(years_back, 4 if years_back and not months else quarter.number)
    day = f"{month_name[end.month]} {end.day}"
    if quarter.style == "short":
        day = f"{month_abbr[end.month]}. {end.day}".replace("May.", "May")
    written = str(end) if quarter.style == "iso" else f"{day}, {end.year}"
    if not months:
        return (written,)
    if quarter.style == "numbered":
        name = f"Q{quarter.number}" if months == 3 else {6: "H1", 9: "9M"}[months]
        return (f"{name} {quarter.year - years_back}",)
    ended = f"{COUNTS[months].title()} Months Ended"
    if quarter.style == "short":
        ended = f"{months} Months Ended"
    elif quarter.style == "quarter" and months == 3:
        ended = "Quarter Ended"
    if quarter.saturdays or quarter.style in ("iso", "short"):
        return ended, written
    return f"{ended} {day}", str(end.year)
