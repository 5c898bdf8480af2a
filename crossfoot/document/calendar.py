"""A report's one calendar: when its years and quarters end, and what it calls them.

>>> calendar = find_calendar(["Fiscal 2024 ended February 1, 2025.", "52 weeks ended Feb 1, 2025",
...                           "53 weeks ended February 3, 2024"])
>>> calendar.year(2023).end, calendar.quarter(2024, 1).end
(datetime.date(2024, 2, 3), datetime.date(2024, 5, 4))
>>> calendar.year_of(date(2025, 1, 20)), calendar.quarter_of(date(2025, 1, 20))
(2024, 4)

A *point* is a month counted from year 0, so that March 2025 less 12 is March 2024.
"""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property

from crossfoot.document.date_order import DateOrder
from crossfoot.document.model import Document, Period
from crossfoot.document.periods import When, find_periods

SPILL_DAYS = 7
"""A year of 52 or 53 weeks may end this far into the next month."""
DAY = timedelta(1)
_YEARS = range(3, 9998)
_QUARTER_DAYS = 91
_LAST_MONTH_NAMED_BY_START = 3
"""No year that ends later than March is named after the calendar year before."""
_ENDS_ON = re.compile(
    r"[\s,(\"“”)]*(?:which |that |is the |was the |(?:will )?end(?:ed|s|ing)? ?(?:on )?"
    r"|or )*[\s\"“(]*",
    re.IGNORECASE,
)


def point_of(year: int, month: int, day: int | None = None) -> int:
    return year * 12 + month - (1 if day and day <= SPILL_DAYS else 0)


def end_point(period: Period) -> int | None:
    return _point(period.end) if period.end else None


def _point(day: date) -> int:
    return point_of(day.year, day.month, day.day)


def month_end(point: int) -> date:
    year, month = (point - 1) // 12, (point - 1) % 12 + 1
    return date(year, month, monthrange(year, month)[1])


def period_to(point: int, months: int) -> Period:
    """The period of that many months which ends with the month at `point`."""
    end = month_end(point)
    return Period(end.year, end, months)


@dataclass(frozen=True, eq=False)
class Calendar:
    """Years are given and returned by the company's names for them.

    Where `last_month` is None, the methods count in calendar years, and `period` invents no date.
    """

    last_month: int | None = None
    """The month in which the fiscal year ends. None where the report does not show it."""
    named_by_start: bool | None = None
    """Whether the year that ends in January 2025 is fiscal 2024. None where nothing says."""
    printed: tuple[date, ...] = ()
    """The ends of years and quarters that the report prints, where they are not ends of months."""
    weekly: bool = False
    """Whether a year has 52 or 53 weeks."""
    reports_to: date | None = None
    """The end of the latest period reported. What lies after it is plans and maturities."""
    order: DateOrder = field(default_factory=DateOrder)

    @property
    def latest(self) -> Period | None:
        """The year, or the year to date, that the report is about."""
        if not (self.last_month and self.reports_to):
            return None
        return self.to_date(*self._ended(self.reports_to))

    @property
    def interim(self) -> bool:
        return self.latest is not None and self.latest.months != 12

    def year(self, name: int) -> Period:
        return self.to_date(name, 4)

    def half(self, name: int, half: int) -> Period:
        return replace(self.to_date(name, 2 * half), months=6)

    def quarter(self, name: int, quarter: int) -> Period:
        return replace(self.to_date(name, quarter), months=3, quarter=quarter)

    def to_date(self, name: int, quarters: int) -> Period:
        """The first so many quarters of a year."""
        end = self.end_of(name, quarters)
        return Period(end.year, end, 3 * quarters, 1 if quarters == 1 else None, name)

    def end_of(self, name: int, quarter: int = 4) -> date:
        key = (min(max(name, _YEARS[0]), _YEARS[-1]), quarter)
        if key not in self._ends:
            self._ends[key] = self._end_of(*key)
        return self._ends[key]

    def point(self, name: int, quarter: int = 4) -> int:
        """The month with which a quarter nominally ends."""
        last = (name + bool(self.named_by_start)) * 12 + (self.last_month or 12)
        return last - 3 * (4 - quarter)

    def year_at(self, point: int) -> int:
        return (point - (self.last_month or 12) + 11) // 12 - bool(self.named_by_start)

    def year_of(self, day: date) -> int:
        name = self.year_at(_point(day))
        return name + (day > self.end_of(name)) - (day <= self.end_of(name - 1))

    def quarter_of(self, day: date) -> int:
        name = self.year_of(day)
        return next((quarter for quarter in (1, 2, 3) if day <= self.end_of(name, quarter)), 4)

    def quarter_ended(self, day: date) -> int | None:
        """Which quarter ends on that day, or within a week of it."""
        name, quarter = self._ended(day)
        return quarter if abs((self.end_of(name, quarter) - day).days) <= SPILL_DAYS else None

    def closing(self, day: date) -> date:
        """A balance on a period's first day is that of the day before, on which one ended."""
        before = day - DAY
        return before if before == self.end_of(*self._ended(day)) else day

    def start_of(self, period: Period) -> date | None:
        """The first day of a span."""
        if not (period.end and period.months):
            return None
        if self.last_month and not period.months % 3 and self.quarter_ended(period.end):
            name, quarter = self._ended(period.end)
            name, before = divmod(4 * name + quarter - period.months // 3 - 1, 4)
            return self.end_of(name, before + 1) + DAY
        point = _point(period.end)
        return month_end(max(point - period.months, 13)) + (period.end - month_end(point)) + DAY

    def parts(self, period: Period, months: int = 1) -> tuple[Period, ...]:
        """The months, or with `months=3` the quarters, that roll up to a span. Earliest first."""
        if not (period.end and period.months) or period.months % months:
            return ()
        if months == 3 and self.quarter_ended(period.end):
            name, quarter = self._ended(period.end)
            stop = 4 * name + quarter
            counts = range(stop - period.months // 3, stop)
            return tuple(self.quarter(count // 4, count % 4 + 1) for count in counts)
        last = _point(period.end)
        points = range(last - period.months + months, last + 1, months)
        return tuple(period_to(point, months) for point in points)

    def period(self, when: When) -> Period | None:
        """What some words mean in this report.

        A date gets its fiscal year and quarter, and a quarter or a half that is over gets its date.
        A year gets none here: only its figure can say if it is the year or the year's end.
        """
        if when not in self._periods:
            self._periods[when] = self._period(self.order.settle(when))
        return self._periods[when]

    def is_over(self, name: int, quarter: int = 4) -> bool:
        """Whether the report shows when that year or quarter ended, and that it has."""
        latest = self.latest
        return bool(latest and latest.end and self.end_of(name, quarter) <= latest.end)

    def _period(self, when: When) -> Period | None:
        period = when.period()
        if not (period and self.last_month and period.year in _YEARS):
            return period
        if not period.end:
            quarter = 2 * when.half if when.half else when.quarter
            if not quarter and when.months in (6, 9) and (when.fiscal or self.last_month == 12):
                quarter = when.months // 3
            if when.either_way or not (quarter and self.is_over(period.year, quarter)):
                return period
            return replace(period, end=self.end_of(period.year, quarter), fiscal_year=period.year)
        quarter = self.quarter_ended(period.end) if when.months else None
        name = self._ended(period.end)[0] if quarter else self.year_of(period.end)
        quarter = period.quarter or (quarter if period.months == 3 else None)
        return replace(period, fiscal_year=name, quarter=quarter)

    def _ended(self, day: date) -> tuple[int, int]:
        """The year and the quarter whose nominal end is nearest."""
        name = self.year_at(_point(day))
        days = (day - month_end(max(self.point(name - 1), 13))).days
        name, before = divmod(4 * name + round(days / _QUARTER_DAYS) - 1, 4)
        return name, before + 1

    def _end_of(self, name: int, quarter: int) -> date:
        nominal = month_end(self.point(name, quarter))
        known = {self._ended(day): day for day in self.printed}
        if not known or (name, quarter) in known:
            return known.get((name, quarter), nominal)
        if not self.weekly:
            day = self.printed[-1].day
            month = month_end(self.point(name, quarter) + (day <= SPILL_DAYS))
            return month.replace(day=min(day, month.day))
        if quarter < 4:
            # Some companies have three quarters of 12 weeks, and one of 16.
            into = (day - self.end_of(n - 1) for (n, q), day in known.items() if q == quarter)
            return self.end_of(name - 1) + next(into, quarter * _QUARTER_DAYS * DAY)
        # The last such weekday of the month, or the one nearest to the month's end.
        past = [(day - month_end(self.point(n))).days for (n, q), day in known.items() if q == 4]
        latest = nominal + max([3 if min(past, default=0) >= -3 else 0, *past]) * DAY
        return latest - (latest.weekday() - self.printed[-1].weekday()) % 7 * DAY

    @cached_property
    def _ends(self) -> dict[tuple[int, int], date]:
        return {}

    @cached_property
    def _periods(self) -> dict[When, Period | None]:
        return {}


def find_calendar(
    texts: Iterable[str], tables: Sequence[Sequence[When]] = (), order: DateOrder | None = None
) -> Calendar:
    """From a report's sentences and labels, and what each table's columns say of time."""
    order = order or DateOrder()
    texts = list(texts)
    headers = [when for whens in tables for when in whens]
    said = [order.settle(mention.when) for text in texts for mention in find_periods(text)]
    calendar = replace(_from_dates(said, headers), order=order)
    if not calendar.last_month or calendar.last_month > _LAST_MONTH_NAMED_BY_START:
        return calendar
    votes = Counter(_names_in(texts, calendar)) or Counter(_names_over(tables, calendar))
    return replace(calendar, named_by_start=votes[True] > votes[False] if votes else None)


def calendar_of(document: Document) -> Calendar:
    """The reader's, or for a document that was put together by hand, what its cells imply."""
    if document.calendar and document.calendar.last_month:
        return document.calendar
    periods = (cell.period for table in document.tables for cell in table.cells if cell.period)
    calendar = implied_calendar(periods)
    return replace(calendar, order=document.calendar.order) if document.calendar else calendar


def implied_calendar(periods: Iterable[Period]) -> Calendar:
    dated = [(period, period.end) for period in set(periods) if period.end]
    whens = [When(end.year, end.month, end.day, p.months, p.quarter) for p, end in dated]
    calendar = _from_dates([], sorted(whens, key=lambda when: (when.year, when.month, when.day)))
    balances = sorted({end for period, end in dated if not period.months})
    if not calendar.last_month and len(balances) == 2:
        # An interim balance sheet is set against the last year's end.
        first, last = map(_point, balances)
        calendar = Calendar(first % 12 or 12) if last - first in (3, 6, 9) else calendar
    votes = Counter(
        period.fiscal_year < calendar.year_at(_point(end))
        for period, end in dated
        if period.fiscal_year and calendar.last_month
    )
    return replace(calendar, named_by_start=votes[True] > votes[False] if votes else None)


def _from_dates(said: list[When], headers: list[When]) -> Calendar:
    """Years, and six and nine months to date, all start when the fiscal year does."""
    starts = Counter(
        (point_of(0, when.month, when.day) - (3 * (when.quarter or 0) or when.months or 0)) % 12
        for when in (*headers, *said)
        if when.month and (when.quarter or when.months in (6, 9, 12))
    )
    if not starts:
        return Calendar()
    calendar = Calendar(_changed_to(headers) or starts.most_common(1)[0][0] or 12)
    spans = _ends(when for when in (*headers, *said) if when.months and when.months >= 3)
    weekdays = Counter(day.weekday() for day in spans.elements())
    dates = spans + _ends(when for when in headers if not when.months)
    if not dates:
        return calendar
    weekday, votes = (weekdays or Counter(d.weekday() for d in dates.elements())).most_common(1)[0]
    alike = [day for day, _ in dates.most_common() if day.weekday() == weekday]
    odd = [day for day in spans or dates if day.weekday() == weekday and (day + DAY).day != 1]
    weekly = bool(odd) and len(alike) > 1 and 2 * votes > spans.total()
    if weekly:
        printed = {calendar._ended(day): day for day in reversed(alike) if _is_near(calendar, day)}
        calendar = replace(calendar, printed=tuple(sorted(printed.values())), weekly=bool(printed))
    elif spans and ((usual := spans.most_common(1)[0][0]) + DAY).day != 1:
        # February's last day is often given as the 28th in a leap year too.
        calendar = replace(calendar, printed=(usual,) * (usual.day < 28))
    # A forecast is named now and then, and the period reported again and again.
    ends = Counter({day: n for day, n in dates.items() if calendar.quarter_ended(day)})
    often = [day for day, count in ends.items() if 4 * count >= max(ends.values())]
    return replace(calendar, reports_to=max(often, default=None))


def _changed_to(headers: list[When]) -> int | None:
    """The new last month, where a short period bridges an old year and the years since.

    Trailing years follow a year to date in the same way, but have their own beside them.
    """
    spans = {(point_of(w.year, w.month, w.day), w.months) for w in headers if w.year and w.month}
    years = {end for end, months in spans if months == 12}
    for end, months in sorted((end, months) for end, months in spans if months and months < 12):
        bridges = end - months in years and end + 12 in years and (end + 12, months) not in spans
        if bridges and (max(years) - end) % 12 == 0:
            return end % 12 or 12
    return None


def _ends(whens: Iterable[When]) -> Counter[date]:
    periods = ((when.period(), n) for when, n in Counter(whens).items() if when.month)
    ends: Counter[date] = Counter()
    for period, count in periods:
        if period and period.end and period.year in _YEARS:
            ends[period.end] += count
    return ends


def _is_near(calendar: Calendar, day: date) -> bool:
    """Whether a day can end a quarter. Three of 12 weeks end a month before the ninth month."""
    name, quarter = calendar._ended(day)
    slack = SPILL_DAYS if quarter == 4 else 31
    return abs((day - calendar.end_of(name, quarter)).days) <= slack


def _names_in(texts: list[str], calendar: Calendar) -> Iterator[bool]:
    """For each "fiscal 2024 (ended February 1, 2025)", whether it names the year by its start."""
    for text in texts:
        mentions = find_periods(text)
        for index, mention in enumerate(mentions):
            when = mention.when
            if not (when.year and when.month and when.day):
                continue
            by_end = calendar.year_at(point_of(when.year, when.month, when.day))
            for other in mentions[max(0, index - 1) : index + 2]:
                gap = text[min(other.end, mention.end) : max(other.start, mention.start)]
                named = other.when.fiscal and not other.when.month and _ENDS_ON.fullmatch(gap)
                if named and other.when.year in (by_end, by_end - 1):
                    yield other.when.year != by_end


def _names_over(tables: Sequence[Sequence[When]], calendar: Calendar) -> Iterator[bool]:
    """Of columns headed by years alone, the last is the year reported."""
    latest = calendar.latest
    for whens in tables if latest and latest.fiscal_year else ():
        years = {when.year for when in whens if when.year and not when.month}
        if latest and len(years) > 1 and (latest.fiscal_year or 0) - max(years) in (0, 1):
            yield max(years) != latest.fiscal_year
