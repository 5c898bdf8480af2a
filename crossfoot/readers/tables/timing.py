"""The period that is printed for each cell: in its headers first, then above the table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from crossfoot.document.calendar import Calendar
from crossfoot.document.date_order import DateOrder
from crossfoot.document.model import HeaderPath, Period
from crossfoot.document.periods import UNSAID, When
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.draft import Draft
from crossfoot.readers.tables.labels import clean, is_time
from crossfoot.readers.tables.layout import Header
from crossfoot.readers.tables.sections import Placed
from crossfoot.readers.tables.whens import (
    SEVERAL,
    agreed,
    completed,
    months_between,
    said_above,
    when_in,
    when_of,
)

_BALANCE = re.compile(
    r"balance|outstanding|vested|exercisable|beginning|ending|\bas of\b"
    r"|\bat (?:the )?(?:[a-z]{3,9}\.? ?\d|\d\d?(?:[/.-]\d|\w{0,2} ?[a-z]{3})|end\b)",
    re.IGNORECASE,
)
_AT_A_DATE = re.compile(r"\bas (?:of|at)\b(?! and| or)|^at\b(?! and| or)", re.IGNORECASE)
_AT_AN_END = re.compile(r"\b(?:balances?|end of|as of|at)\b", re.IGNORECASE)
_COMPARES = re.compile(r"change|increase|decrease|varian|growth|\bvs\b|^\W*[$%]\W*$", re.I)
_DEADLINES = re.compile(r"^(?:\w+ )?(?:expir\w+|maturity)(?: dates?)?$", re.IGNORECASE)
_VINTAGES = re.compile(r"origination year|year of origination|vintage", re.IGNORECASE)
_SAMPLE = 50


def column_whens(draft: Draft, context: Context, order: DateOrder) -> list[When]:
    """What a table says of time before the calendar is known, which is worked out from it."""
    whens = []
    for header, names in draft.names.items():
        above = (" ".join(header.corner), *context.about_time)
        own = dict.fromkeys(when_of(path, order.day_first) for path in names.values())
        whens += [completed(when, above, order) for when in own if when.year]
        whens += [when for when in own if when.month and when.months and not when.year]
    labels = (when_in(clean(row.text), order.day_first) for row in draft.layout.rows[:_SAMPLE])
    return whens + [when for when in labels if when.month and when.months]


class Timer:
    """Works out the periods of a row once for all the rows that say the same about time."""

    def __init__(
        self, draft: Draft, placed: list[Placed], context: Context, calendar: Calendar
    ) -> None:
        self._placed, self._calendar, self._above = placed, calendar, context.about_time
        paths = [item.names for item in placed]
        if any(map(_DEADLINES.match, draft.layout.header.corner[-1:])):
            paths = [path[:-1] for path in paths]
        self._rows, self._balances = self._along(paths)
        self._drawn_up = _drawn_up(self._above, calendar.order)
        for index, path in enumerate(paths if self._drawn_up is not UNSAID else ()):
            # In a list of loans as of a date, "Loan of May 2021" is a name.
            when = self._rows[index]
            if when.month and not (
                when.months or index in self._balances or any(map(is_time, path))
            ):
                self._rows[index] = UNSAID
        dated = [when for when in self._rows[:_SAMPLE] if when.year]
        self._rows_are_dated = sum(not when.day for when in dated) > 1
        # The total of what falls due in the years to come is a balance at the date above it.
        years, year = [when.year or 0 for when in dated], self._drawn_up.year or 0
        self._of_totals = self._drawn_up if years and year <= min(years) < max(years) else UNSAID
        self._names = draft.names
        self._lead = context.lead
        self._columns = {header: self._across(names) for header, names in draft.names.items()}
        self._known: dict[tuple[When, bool, Header], dict[int, Period | None]] = {}

    def periods(self, position: int) -> dict[int, Period | None]:
        """By column, the periods of a row."""
        key = (self._rows[position], position in self._balances, self._placed[position].row.header)
        if key not in self._known:
            self._known[key] = self._work_out(*key)
        return self._known[key]

    def _along(self, paths: Sequence[HeaderPath]) -> tuple[list[When], set[int]]:
        """What each row or column says, and which of them are dated balances."""
        day_first = self._calendar.order.day_first
        whens = [when_of(path, day_first) for path in paths]
        balances = set()
        for index, (path, when) in enumerate(zip(paths, whens, strict=True)):
            if when is UNSAID or not (when.year or when.month):
                continue
            label = clean(path[-1])
            own = when_in(label, day_first)
            if own.month and not own.months and (_BALANCE.search(label) or is_time(label)):
                balances.add(index)
            elif own.year and _ends_a_year(own, label) and self._calendar.is_over(own.year):
                end = self._calendar.end_of(own.year)
                whens[index] = When(end.year, end.month, end.day)
                balances.add(index)
        months = _months(whens, paths, balances)
        for index in months:
            whens[index] = replace(whens[index], months=1)
        return _rolled_forward(whens, balances - months), balances - months

    def _across(self, names: dict[int, HeaderPath]) -> dict[int, When]:
        columns = sorted(names)
        paths = [names[column] for column in columns]
        if _VINTAGES.search(" ".join((self._lead, *(name for path in paths[:9] for name in path)))):
            # Loans are listed by the year in which they were made, at one date.
            paths = [tuple(name for name in path if not _is_a_year(name)) for path in paths]
        whens, _ = self._along(paths)
        printed = [when_of(path, self._calendar.order.day_first) for path in paths]
        for index, path in enumerate(paths):
            # A percentage between two dates is a share of one of them, and no movement.
            if printed[index] is UNSAID and (
                not path or _COMPARES.search(path[-1]) or "%" in path[-1]
            ):
                whens[index] = UNSAID
        return dict(zip(columns, whens, strict=True))

    def _work_out(self, row: When, balance: bool, header: Header) -> dict[int, Period | None]:
        names, whens = self._names[header], self._columns[header]
        dated = {when for when in whens.values() if when.year}
        above = (" ".join(header.corner), *self._above)
        periods: dict[int, Period | None] = {}
        for column, own in whens.items():
            if own is UNSAID and len(dated) == 1 and not row.year:
                # "December 31, 2024 | Level 1 | Level 2": the one date stands for all.
                own = own if any(map(_COMPARES.search, names[column])) else next(iter(dated))
            when = self._balance(row, own) if balance else _combine(row, own)
            undated = not when.year and (dated or self._rows_are_dated)
            if undated and not dated and when is UNSAID:
                when = self._of_totals
            elif not (when is SEVERAL or undated or (balance and when.year)):
                instant = balance or any(map(_AT_A_DATE.search, names[column]))
                when = self._completed(when, above, instant, [*whens.values()])
            periods[column] = self._calendar.period(when) if when.year else None
        return periods

    def _balance(self, row: When, column: When) -> When:
        """A dated balance keeps its own date. One with no year falls within its column's period."""
        if column is SEVERAL:
            return SEVERAL
        if row.year and column.year and column.day and row.year > column.year:
            return column  # The row names a maturity.
        year = row.year or column.year
        if year and not row.year and row.month:
            if not column.month and self._calendar.is_over(year):
                end = self._calendar.end_of(year)
                year, column = end.year, When(end.year, end.month, end.day)
            year -= row.month > (column.month or 12)
        return When(year, row.month, row.day)

    def _completed(
        self, when: When, above: tuple[str, ...], instant: bool, columns: list[When]
    ) -> When:
        if when.either_way and not when.month:
            return when
        whole = completed(when, above, self._calendar.order, instant)
        latest, period = self._calendar.reports_to, whole.period()
        end = period.end if period and when.year and not when.month else None
        if end and latest and end > latest and not self._calendar.quarter_ended(end):
            # A statement may follow the date on which the auditor signed it.
            return replace(whole, month=None, day=None)
        if when.months == 1 and when.month and not when.year and whole.year and whole.fiscal:
            # Under "FY2024", the July of a run from July to June is in 2023.
            run = [each.month for each in (*columns, *self._rows[:12]) if each.months == 1]
            last = self._calendar.last_month or (run[11] if len(run) > 11 else None) or 12
            year = whole.year + bool(self._calendar.named_by_start) - (when.month > last)
            return replace(whole, year=year)
        return whole


def _drawn_up(above: tuple[str, ...], order: DateOrder) -> When:
    """The one date at which the text above says that a table stands."""
    said = agreed([when for text in above for when in said_above(text, order) if when.year])
    return said if said.year and said.day and not said.months else UNSAID


def _is_a_year(name: str) -> bool:
    when = when_in(name)
    return bool(when.year and not when.month)


def _ends_a_year(when: When, label: str) -> bool:
    """As "Balance at the end of fiscal 2022" does."""
    named = when.fiscal and not (when.month or when.months)
    return named and bool(_AT_AN_END.search(label)) and "begin" not in label.lower()


def _months(whens: list[When], paths: Sequence[HeaderPath], dated: set[int]) -> set[int]:
    """Months that follow one another are spans. A year or a quarter apart, they end longer ones."""
    named = [
        index
        for index, when in enumerate(whens)
        if when.month and not (when.day or when.months)
        if not any(_BALANCE.search(name) and when_in(name).month for name in paths[index])
        if index in dated or any(map(is_time, paths[index]))
    ]
    steps = (
        12 * ((whens[one].year or 0) - (whens[other].year or 0))
        + ((whens[one].month or 0) - (whens[other].month or 0))
        for one, other in pairwise(named)
    )
    return set(named) if any(abs(step) == 1 for step in steps) else set()


def _rolled_forward(whens: list[When], balances: set[int]) -> list[When]:
    """In a roll-forward, what stands between two dated balances covers the time between them."""
    for opening, closing in pairwise(sorted(index for index in balances if whens[index].year)):
        if closing > opening + 1 and (months := months_between(whens[opening], whens[closing])):
            during = replace(whens[closing], months=months, quarter=None)
            for between in range(opening + 1, closing):
                # An indented row has the opening balance in its path.
                own = whens[between]
                if not (own.month or own.either_way) or own == whens[opening]:
                    whens[between] = during
    return whens


def _combine(row: When, column: When) -> When:
    """The column's period, narrowed by the row's."""
    if column is SEVERAL or (row is SEVERAL and not column.year):
        return SEVERAL
    if row is SEVERAL or (column.year and row.year and row.year != column.year):
        return column
    return column.within(row) if column.month and not row.quarter else row.within(column)
