"""Which of a series' periods a question asks for, and periods in words."""

from calendar import month_name
from collections.abc import Collection, Iterable
from datetime import date

from crossfoot.document.calendar import Calendar, end_point
from crossfoot.document.model import Period
from crossfoot.pipeline.series import Series, before, previous, same_period
from crossfoot.question.frame import Frame
from crossfoot.question.periods import Kind
from crossfoot.question.task import Across, Move
from crossfoot.question.timing import Date, Duration, Timing

Pair = tuple[Period, Period]
"""The period asked about, and the one that it is set against."""


class Asked:
    """What the report prints goes before what can be worked out from it."""

    def __init__(self, frame: Frame, series: Series, calendar: Calendar) -> None:
        self._frame, self._calendar = frame, calendar
        self._kinds = {period.kind for period in frame.question.periods}
        self._all = [period for period in series.terms if period]
        printed = [period for period in self._all if period not in series.derived]
        self._timing = Timing(frame.question, printed, calendar)
        if Kind.TRAILING in self._kinds:
            last = max(self._timing.ends or map(self._timing.order, printed), default=0)
            self._all = [p for p in self._all if (last - self._timing.order(p)) % 12 == 0]
            printed = []
        elif frame.task.across is not Across.PERIODS or self._timing.durations != {12}:
            self._all = [p for p in self._all if p in printed or self._is_named(p)]
        self._choices = [printed, self._all] if len(printed) < len(self._all) else [printed]
        self.undated = not self._all

    def one(self) -> Period | None:
        timing = self._timing
        if len(timing.years) > 1 or len(timing.ends) > 1:
            return None
        return next((asked[0] for asked, _ in self._found() if asked), None)

    def pair(self) -> Pair | None:
        timing = self._timing
        if len(timing.years) > 2 or len(timing.ends) > 2:
            return None
        for asked, alike in self._found():
            new, old = asked[0], self._base(asked, alike)
            if old and old != new:
                base = self._frame.base_period
                turned = base and base.when.year == timing.year_of(new) != timing.year_of(old)
                return (old, new) if turned else (new, old)
        return None

    def run(self) -> list[Period]:
        """The earliest first. Empty unless every period of it has a figure."""
        timing, asked_periods = self._timing, self._frame.question.periods
        through = any(p.ends_a_range or p.kind is Kind.LAST_YEARS for p in asked_periods)
        count = max((p.count for p in asked_periods if p.kind is Kind.NAMED), default=0)
        for asked, _ in self._found(through=through, several=True):
            years = {timing.year_of(period) for period in asked}
            wanted = range(min(years), max(years) + 1) if through else ()
            if timing.years.union(wanted) <= years and len(asked) >= max(count, 2):
                return (asked[:count] if count else asked)[::-1]
        return []

    def pairs(self) -> list[Pair]:
        """Each period of the run with the one before it. "From 2021" starts at 2021's figure."""
        run = self.run()
        through = any(period.ends_a_range for period in self._frame.question.periods)
        if through or not self._frame.question.periods:
            return list(zip(run[1:], run, strict=False))
        earlier = [previous(period, self._all) for period in run]
        return [(new, old) for new, old in zip(run, earlier, strict=True) if old]

    def _is_named(self, period: Period) -> bool:
        """Twelve months are "2024" only if they end with the year."""
        ends_year = ((end_point(period) or 0) - (self._calendar.last_month or 12)) % 12 == 0
        return period.months != 12 or ends_year or bool(self._timing.ends)

    def _found(
        self, *, through: bool = False, several: bool = False
    ) -> Iterable[tuple[list[Period], list[Period]]]:
        """The periods asked, and all those of their length; both with the latest first."""
        timing = self._timing
        for periods in self._choices if len(timing.durations) < 2 else ():
            alike = self._of_one_length(periods, several)
            asked = [period for period in alike if self._is_asked(period, through)]
            years, ends = ({get(p) for p in asked} for get in (timing.year_of, timing.end_of))
            if asked and self._frame.question.years <= years and len(ends) >= len(timing.ends):
                yield asked, alike

    def _of_one_length(self, periods: Collection[Period], several: bool) -> list[Period]:
        """Each once. Unless a length is asked: years, or else the shortest."""
        timing = self._timing
        fitting = [p for p in periods if timing.relate(p).duration is not Duration.DIFFERS]
        lengths = {period.months for period in fitting if period.months}
        if any(period.months for period in periods) and not lengths:
            return []
        if timing.ends and not timing.durations:
            dated = {p.months for p in fitting if timing.relate(p).date is Date.MATCHES}
            lengths = lengths & dated or lengths
        elif several and len(timing.years) == 1 and not timing.durations:
            lengths = lengths - {12} or lengths
        elif timing.years and not (timing.durations or several or self._calendar.interim):
            is_yearly = len({p.year for p in fitting}) == len(fitting)
            newest = max(fitting, key=timing.order, default=None)
            is_under_way = (
                newest and newest.end and newest.end.month < 12 and timing.years == {newest.year}
            )
            is_meant = is_yearly and (self._frame.task.move or is_under_way)
            if lengths and 12 not in lengths and not is_meant:
                return []  # A month or a quarter is not its year.
        elif not timing.years and not timing.durations and len(lengths) > 1:
            last = max(map(timing.order, fitting))
            lengths = {p.months for p in fitting if p.months and timing.order(p) == last} or lengths
        length = 12 if 12 in lengths else min(lengths, default=None)
        if length and timing.ends and not timing.durations and self._kinds == {Kind.NAMED}:
            length = min(lengths) if 1 in lengths else length
        kept = [p for p in fitting if p.months == length or (length == 12 and not p.months)]
        kept.sort(key=lambda p: (timing.order(p), p.end or date.min, bool(p.months)), reverse=True)
        distinct: list[Period] = []
        for period in kept:
            if not any(same_period(period, other) for other in distinct[-2:]):
                distinct.append(period)
        return distinct

    def _is_asked(self, period: Period, through: bool) -> bool:
        timing = self._timing
        year, relation, ends = timing.year_of(period), timing.relate(period), timing.ends
        if through and len(ends) > 1:
            # "June, 2016 to 2018" is three Junes.
            months = [p for p in self._frame.question.periods if p.when.month or p.when.quarter]
            step = 12 if len(months) == 1 else 1
            return timing.order(period) in range(min(ends), max(ends) + 1, step)
        months = [p for p in self._frame.question.periods if p.when.month and not p.when.day]
        if (
            months
            and len(ends) == 1
            and not timing.years
            and self._frame.task.across is Across.PERIODS
        ):
            # "In which year was June highest" is of every June.
            return (timing.order(period) - min(ends)) % 12 == 0
        inside = through and timing.years and min(timing.years) < year < max(timing.years)
        if timing.years and year not in timing.years and not inside:
            return False
        if min(timing.durations, default=12) < 12 and not (period.end or period.months):
            return False
        return relation.date not in (Date.DIFFERS, Date.YEAR_EARLIER) or (
            relation.date is Date.YEAR_EARLIER and Kind.YEAR_BEFORE in self._kinds
        )

    def _base(self, asked: list[Period], alike: list[Period]) -> Period | None:
        timing, years = self._timing, self._frame.question.years
        if len(timing.ends) == 2:
            return asked[-1]
        if len(timing.years) == 2 and (len(years) == 2 or Kind.LAST_YEARS in self._kinds):
            apart = 12 * (max(timing.years) - min(timing.years))
            oldest = (p for p in asked if timing.year_of(p) == min(timing.years))
            return before(asked[0], alike, apart) or (
                None if asked[0].months else next(oldest, None)
            )
        if Kind.YEAR_BEFORE in self._kinds:
            return before(asked[0], alike)
        if self._frame.task.move is Move.COMPOUND:  # One year does not say how far back to go.
            return None if years else alike[-1]
        return previous(asked[0], alike)


def in_words(period: Period) -> str:
    """For example "the 3 months ended June 30, 2025", "Q2 2025" or "fiscal 2024"."""
    if period.end:
        day = f"{month_name[period.end.month]} {period.end.day}, {period.end.year}"
        lengths = {1: "month", 12: "year"}
        length = period.months and lengths.get(period.months, f"{period.months} months")
        return f"the {length} ended {day}" if length else day
    year = f"fiscal {period.fiscal_year}" if period.fiscal_year else str(period.year)
    if period.quarter:
        return f"Q{period.quarter} {year}"
    return year if period.months in (None, 12) else f"{period.months} months of {year}"


def listed(periods: Iterable[Period]) -> str:
    """One or two periods in words, or the first and the last of more."""
    names = list(dict.fromkeys(map(in_words, periods)))
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} to {names[-1]}"
