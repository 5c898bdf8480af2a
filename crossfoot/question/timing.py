"""How the period of a figure relates to the periods that a question asks about.

The models embed each part of a `Relation` as a feature, so the values of these enumerations are
part of a trained model: add to their ends only.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from crossfoot.document.calendar import Calendar, end_point, implied_calendar, point_of
from crossfoot.document.model import Period
from crossfoot.question.analysis import Question
from crossfoot.question.periods import AskedPeriod, Kind


class Year(IntEnum):
    NOT_ASKED = 0
    UNKNOWN = 1
    ONLY = 2
    LATEST = 3
    EARLIEST = 4
    ANOTHER = 5
    """Named, but neither the first nor the last."""
    BEFORE = 6
    """The year before the earliest named."""
    INSIDE = 7
    AFTER = 8
    """The year after the latest named."""
    OTHER = 9


class Duration(IntEnum):
    NOT_ASKED = 0
    UNKNOWN = 1
    MATCHES = 2
    DIFFERS = 3


class Date(IntEnum):
    NOT_ASKED = 0
    UNKNOWN = 1
    MATCHES = 2
    YEAR_EARLIER = 3
    DIFFERS = 4


class Recency(IntEnum):
    UNKNOWN = 0
    LATEST = 1
    SECOND = 2
    THIRD = 3
    OLDER = 4


class Length(IntEnum):
    NONE = 0
    THREE = 1
    SIX = 2
    NINE = 3
    TWELVE = 4
    OTHER = 5


class Relation(NamedTuple):
    year: Year
    duration: Duration
    date: Date
    recency: Recency
    length: Length


SIZES = tuple(len(kind) for kind in (Year, Duration, Date, Recency, Length))
"""How many values each part of a `Relation` takes."""

_LENGTHS = {None: Length.NONE, 3: Length.THREE, 6: Length.SIX, 9: Length.NINE, 12: Length.TWELVE}


class Timing:
    """A question's periods, resolved against those of one table, or of the sentences.

    `calendar` is the whole document's, where the caller has it. Otherwise it is worked out from
    `periods`.
    """

    def __init__(
        self,
        question: Question,
        periods: Iterable[Period | None],
        calendar: Calendar | None = None,
    ) -> None:
        self._asked = question.periods
        self._kinds = {asked.kind for asked in self._asked}
        self._periods = [period for period in periods if period]
        calendar = calendar or implied_calendar(self._periods)
        known = self._has_calendar = calendar.last_month is not None
        self._calendar = self._named_as_asked(calendar)
        self._asks_fiscal_years = any(map(_counts_in_fiscal_years, self._asked))
        ends = sorted({self.order(period) for period in self._periods}, reverse=True)
        self._ranks = {end: rank for rank, end in enumerate(ends[:3], 1)}
        self._points = {point for period in self._periods if (point := self.end_of(period))}
        self._latest = self._latest_reported()
        self.years = self._years(question.years)
        """The years asked about, with "yoy" and the like resolved."""
        self.durations = self._durations()
        """The durations asked about, in months."""
        self.ends = self._asked_points()
        """The months with which the periods asked about end."""
        self._days = self._printed_days()
        # Without a calendar, a quarter that fits no column may just be a fiscal one.
        self.guessing = not (
            known
            or any(asked.when.month for asked in self._asked)
            or {point % 12 for point in self._points} & {point % 12 for point in self.ends}
        )
        self._relations: dict[Period | None, Relation] = {}

    def relate(self, period: Period | None) -> Relation:
        if period not in self._relations:
            self._relations[period] = Relation(
                self._year(period),
                self._duration(period),
                self._date(period),
                Recency(self._ranks.get(self.order(period), 4) if period else 0),
                _LENGTHS.get(period.months if period else None, Length.OTHER),
            )
        return self._relations[period]

    def year_of(self, period: Period) -> int:
        """The year of a period as the question counts years: fiscal or calendar."""
        if any(asked.when.year and asked.when.month for asked in self._asked):
            return period.year
        point = end_point(period)
        if point is None:
            return period.fiscal_year or period.year
        ends_year = period.months == 12 or point % 12 == (self._calendar.last_month or 12) % 12
        if period.fiscal_year and (ends_year or self._asks_fiscal_years):
            return period.fiscal_year
        if self._asks_fiscal_years and self._has_calendar:
            return self._calendar.year_at(point)
        # The year that ended on January 2, 2016 is 2015; a balance at January 1 opens 2016.
        return (point - 1) // 12 if period.months else period.year

    def _year(self, period: Period | None) -> Year:
        if not self.years or not period:
            return Year.UNKNOWN if self.years else Year.NOT_ASKED
        year, first, last = self.year_of(period), min(self.years), max(self.years)
        if year in self.years:
            ends = {first: Year.EARLIEST, last: Year.LATEST}
            return Year.ONLY if first == last else ends.get(year, Year.ANOTHER)
        if first < year < last:
            return Year.INSIDE
        return {first - 1: Year.BEFORE, last + 1: Year.AFTER}.get(year, Year.OTHER)

    def _duration(self, period: Period | None) -> Duration:
        if not self.durations:
            return Duration.NOT_ASKED
        if not period or not period.months:
            return Duration.UNKNOWN
        return Duration.MATCHES if period.months in self.durations else Duration.DIFFERS

    def _date(self, period: Period | None) -> Date:
        if not self.ends:
            return Date.NOT_ASKED
        point = self.end_of(period) if period else None
        if not period or not point or self.guessing:
            return Date.UNKNOWN
        if point in self._days:
            return Date.MATCHES if period.end in self._days[point] else Date.DIFFERS
        if self._is_another_day(period, point):
            return Date.DIFFERS
        points = {point}
        if period.end and any(asked.when.month and not asked.when.day for asked in self._asked):
            points.add(point_of(period.end.year, period.end.month))
        if points & self.ends:
            return Date.MATCHES
        return Date.YEAR_EARLIER if {each + 12 for each in points} & self.ends else Date.DIFFERS

    def _is_another_day(self, period: Period, point: int) -> bool:
        """A day asked may miss a quarter's end by a few days, but not a day's own figure."""
        whens = [asked.when for asked in self._asked if asked.when.month]
        if not (period.end and whens and all(when.day for when in whens) and point in self.ends):
            return False
        ends_a_quarter = self._has_calendar and self._calendar.quarter_ended(period.end)
        days = {(when.month, when.day) for when in whens}
        is_loose = ends_a_quarter or period.months or period.end.day > 27
        return not is_loose and (period.end.month, period.end.day) not in days

    def _named_as_asked(self, calendar: Calendar) -> Calendar:
        """With a January year-end, "Q2 2024" falls in 2024, but "Q2 FY24" in 2023."""
        if calendar.named_by_start is not None or (calendar.last_month or 12) > 2:
            return calendar
        return replace(calendar, named_by_start=not any(asked.when.fiscal for asked in self._asked))

    def end_of(self, period: Period) -> int | None:
        """The month with which a period ends, as a point, if it says."""
        if period.end:
            return end_point(period)
        if period.quarter:
            return self._calendar.point(period.fiscal_year or period.year, period.quarter)
        return None

    def order(self, period: Period) -> int:
        """A key that puts later periods last."""
        return self.end_of(period) or self._calendar.point(period.year)

    def _latest_reported(self) -> Period | None:
        """Maturities and plans lie in the future; a period that has ended has a date and length."""
        ended = [period for period in self._periods if period.end and period.months]
        return max(ended or self._periods, key=self.order, default=None)

    def _years(self, named: frozenset[int]) -> frozenset[int]:
        years = set(named)
        if len(years) > 1:
            return frozenset(years)
        back = [asked.count - 1 for asked in self._asked if asked.kind is Kind.LAST_YEARS]
        back += [1] if Kind.YEAR_BEFORE in self._kinds else []
        # "Since year-end" and "since September" may start in another year, which is not named.
        open_start = not years and any(_quarter(asked) or asked.when.month for asked in self._asked)
        wants_latest = Kind.LATEST in self._kinds and not open_start
        if self._latest and (wants_latest or (back and not years)):
            years.add(self.year_of(self._latest))
        return frozenset(years | {max(years) - count for count in back if years})

    def _durations(self) -> frozenset[int]:
        whens = [asked.when for asked in self._asked]
        months = {when.months for when in whens if when.months}
        if any(when.to_date for when in whens):
            lengths = {period.months for period in self._periods if period.months}
            interim = {length for length in lengths if length < 12}
            months.add(max(interim or lengths, default=12))
        if not months and not any(when.month for when in whens):
            return frozenset(12 for when in whens if when.fiscal)
        return frozenset(months)

    def _asked_points(self) -> set[int]:
        targets = {point for asked in self._asked for point in self._points_of(asked)}
        latest = self.end_of(self._latest) if self._latest else None
        sequential = Kind.QUARTER_BEFORE in self._kinds
        if latest and (Kind.LATEST in self._kinds if targets else sequential):
            targets.add(latest)
        return targets | {min(targets) - 3} if sequential and len(targets) == 1 else targets

    def _points_of(self, asked: AskedPeriod) -> list[int]:
        when, quarter = asked.when, _quarter(asked)
        if not (when.month or quarter):
            return []

        def point(year: int) -> int:
            if when.month and when.fiscal and not when.day:
                end = self._calendar.point(year)
                return end - (end - when.month) % 12
            if when.month:
                return point_of(year, when.month, when.day)
            return self._calendar.point(year, quarter or 4)

        if when.year:
            return [point(when.year)]
        # "Q3 sales in 2024" has its year elsewhere; "Q3 sales" means the last such quarter.
        others = [other.when for other in self._asked if not (other.when.month or _quarter(other))]
        if years := [other.year for other in others if other.year]:
            return [point(year) for year in years]
        same = [each for each in self._points if (each - point(1)) % 12 == 0]
        last = self.order(self._latest) if self._latest else point(1)
        return [max(same, default=last - (last - point(1)) % 12)]

    def _printed_days(self) -> dict[int, set[date]]:
        """Where the very day asked is printed, its neighbours in the same month do not match."""
        asked = {(each.when.month, each.when.day) for each in self._asked}
        days: dict[int, set[date]] = {}
        for period in self._periods:
            point = self.end_of(period)
            if period.end and (period.end.month, period.end.day) in asked and point in self.ends:
                days.setdefault(point, set()).add(period.end)
        return days


def _counts_in_fiscal_years(asked: AskedPeriod) -> bool:
    """A quarter, "the first nine months" and "year to date" are parts of the company's year."""
    when = asked.when
    return bool(
        when.fiscal or _quarter(asked) or when.to_date or (when.months in (6, 9) and not when.month)
    )


def _quarter(asked: AskedPeriod) -> int | None:
    """The fiscal quarter with which the period ends, if it says."""
    if asked.when.half:
        return 2 * asked.when.half
    return asked.when.quarter or (4 if asked.kind is Kind.YEAR_END else None)
