"""The periods of a question, as filters on whichever columns tell the records' time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from crossfoot.document.calendar import Calendar
from crossfoot.document.date_order import DateOrder
from crossfoot.document.periods import When
from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Number, Text
from crossfoot.pipeline.records.filters import Filter, Filters, Refusal, column, keeping
from crossfoot.pipeline.records.mentions import Said
from crossfoot.pipeline.records.nature import name_of
from crossfoot.question.periods import AskedPeriod, Kind
from crossfoot.records.model import Field, Records, Type

UNITS = {"day": "day", "daily": "day", "month": "month", "monthly": "month"}
UNITS |= {"quarter": "quarter", "quarterly": "quarter", "year": "year", "yearly": "year"}
UNITS |= {"annual": "year"}
_OPEN_ENDS = {"befor": (-1, "until"), "prior": (-1, "until"), "after": (1, "since")}
_OPEN_ENDS |= {
    "since": (0, "since"),
    "until": (0, "until"),
    "up": (0, "until"),
    "till": (0, "until"),
    "through": (0, "until"),
}
_ONWARDS = ("onward", "later")


class Clock:
    """A column of whole dates; or one of years, of months or quarters, or both."""

    def __init__(self, records: Records, calendar: Calendar, named: Sequence[Field]) -> None:
        self._calendar = calendar
        fields = sorted(records.of_type(Type.TIME, Type.YEAR), key=[*named, *records.fields].index)
        dates = [f for f in fields if f.type is Type.TIME and any(w.year for w in self._whens(f))]
        years = [field for field in fields if field.type is Type.YEAR]
        parts = [field for field in fields if field not in (*dates, *years)]
        if years and years[0] in named and not (dates and dates[0] in named):
            dates = []
        self.dates = dates[0] if dates else None
        self.years = years[0] if years and not dates else None
        self.parts = [] if dates else parts
        self.months = next(
            (f for f in records.of_type(Type.NUMBER) if name_of(f) == {"month"}), None
        )
        rivals = dates or years
        self.is_chosen = len(rivals) > 1 and sum(field in named for field in rivals) != 1

    @property
    def fields(self) -> list[Field]:
        return [field for field in (self.dates, self.years, *self.parts) if field]

    def spans(self, said: Said, asked: Sequence[AskedPeriod], *, ranges: bool) -> list[Filters]:
        """The filters for each period. With `ranges`, "2021 to 2023" is one period."""
        whens, found = self.settled(said, asked), list[Filters]()
        for n, (period, when) in enumerate(zip(asked, whens, strict=True)):
            own = said.within(period.start, period.end)
            before = [w.stem for w in said.words[max(min(own) - 3, 0) : min(own)] if w.content]
            before = [stem for stem in before if stem not in UNITS][-1:]
            after = [word.stem for word in said.words[max(own) + 1 : max(own) + 3]]
            if n and period.ends_a_range and ranges:
                found[-1] = self.passing(whens[n - 1], "since") + self.passing(when, "until")
            elif len(asked) == 1 and before and before[0] in _OPEN_ENDS and ranges:
                shift, operation = _OPEN_ENDS[before[0]]
                found.append(self.passing(shifted(when, shift), operation))
            elif len(asked) == 1 and any(stem in _ONWARDS for stem in after):
                found.append(self.passing(when, "since"))
            elif period.when.to_date and (when.month or when.quarter):
                start = self.passing(When(when.year)) if when.year else ()
                found.append(start + self.passing(when, "until"))
            else:
                self._require(when, said.frame.question.said(period))
                found.append(self.passing(when))
        return found

    def settled(self, said: Said, asked: Sequence[AskedPeriod]) -> list[When]:
        """Each with the year that it leaves to its neighbours, or to the records."""
        named, held = [period.when.year for period in asked if period.when.year], self.held
        found = []
        for period in asked:
            when, words = period.when, said.frame.question.said(period)
            is_span = when.months not in (None, 1, 12) and not (when.quarter or when.half)
            is_clear = when.year or when.month or when.quarter or when.half or when.to_date
            if period.kind is not Kind.NAMED or is_span or period.count or not is_clear:
                raise Refusal(f'"{words}" is no period that rows can be kept by. Name its dates.')
            if when.either_way:
                when = self._order().settle(when) if self._order().example else When()
                if not when.day:
                    raise Refusal(f'"{words}" could be read in two ways. Write it as YYYY-MM-DD.')
            if not when.year and (named or held):
                if not named and len(held) > 1 and not when.to_date:
                    raise Refusal(f'The rows span several years. Say which "{words}" is meant.')
                when = replace(when, year=named[-1] if named else max(held))
            found.append(when)
        return found

    @property
    def held(self) -> set[int]:
        field = self.dates or self.years
        if field and field.type is Type.YEAR:
            return {int(text[:4]) for text in field.texts if text[:4].isdigit()}
        return {when.year for when in self._whens(field) if when.year} if field else set()

    def passing(self, when: When, operation: str = "during") -> Filters:
        if self.dates:
            return (Filter(self.dates, operation, (written(when),)),)
        is_part = bool(when.month or when.quarter or when.half)
        if when.year and not self.years and not is_part:
            raise Refusal(f"The rows do not say which year they are of, so none is of {when.year}.")
        found: Filters = ()
        if when.year and self.years:
            test = {"during": "keep", "since": "at_least", "until": "at_most"}[operation]
            if is_part and operation != "during" and len(self.held) > 1:
                raise Refusal("The years and their parts are in two columns. Ask for whole years.")
            found = (Filter(self.years, test, (Number(str(when.year)),)),)
        return (*found, *self._of_part(when, operation)) if is_part else found

    def grouping(self, unit: str, filters: Filters) -> Term:
        """The day, month, quarter or year of each row."""
        if self.dates:
            return node("periods", column(self.dates, filters), Text(unit))
        if unit == "year" and self.years:
            return column(self.years, filters)
        is_one_year = len(self.held) < 2 or any(
            each.field is self.years and each.operation == "keep" for each in filters
        )
        for field in self.parts if is_one_year else ():
            if all(when.month if unit == "month" else when.quarter for when in self._whens(field)):
                return column(field, filters)
        raise Refusal(f"The rows cannot be grouped by {unit}. Name a year.")

    def _of_part(self, when: When, operation: str) -> Filters:
        wanted = months_of(when)
        if operation != "during":
            wanted = range(wanted[0], 13) if operation == "since" else range(1, wanted[-1] + 1)
        for field in self.parts if not when.day else ():
            own = zip(field.texts, self.whens_of(field), strict=True)
            texts = [text for text, each in own if each and set(months_of(each)) <= set(wanted)]
            if texts:
                return (keeping(field, texts),)
        if self.months and not when.day:
            return (Filter(self.months, "keep", tuple(Number(str(n)) for n in wanted)),)
        raise Refusal("The rows are not dated that finely, or none is of that period.")

    def _require(self, when: When, words: str) -> None:
        """A count of 0 for a year that the records do not reach would pass for a fact."""
        field = self.dates or self.years
        if field and field.type is Type.TIME and when.year and not when.fiscal:
            points = [12 * w.year + n for w in self._whens(field) if w.year for n in months_of(w)]
            own = [12 * when.year + n for n in months_of(when)]
            is_held = min(points) <= own[-1] and own[0] <= max(points)
        else:
            held = self.held
            is_held = not (held and when.year) or min(held) <= (when.year or 0) <= max(held)
        if when.fiscal and self.dates and self._calendar.last_month is None:
            raise Refusal(f'The file does not say when "{words}" starts. Name its months.')
        if not is_held:
            raise Refusal(f'The rows do not reach "{words}".')

    def _order(self) -> DateOrder:
        order = self._calendar.order
        return self.dates.times(order)[1] if self.dates else order

    def whens_of(self, field: Field) -> list[When | None]:
        """For each of its texts."""
        return field.times(self._calendar.order)[0]

    def _whens(self, field: Field) -> set[When]:
        return set(filter(None, self.whens_of(field)))


def shifted(when: When, by: int) -> When:
    """So many of its own length later."""
    year = when.year or 2000
    if when.month and when.day:
        try:
            day = date(year, when.month, when.day) + timedelta(by)
        except ValueError:
            raise Refusal("The question names a day that does not exist.") from None
        return When(day.year, day.month, day.day)
    months = months_of(when)
    year, month = divmod(12 * year + months[-1] - 1 + by * len(months), 12)
    return When(
        when.year and year,
        when.month and month + 1,
        quarter=when.quarter and month // 3 + 1,
        half=when.half and month // 6 + 1,
    )


def months_of(when: When) -> range:
    if when.month and not (when.quarter or when.half):
        return range(when.month, when.month + 1)
    if when.quarter:
        return range(3 * when.quarter - 2, 3 * when.quarter + 1)
    return range(6 * when.half - 5, 6 * when.half + 1) if when.half else range(1, 13)


def written(when: When) -> Text | Number:
    if when.quarter or when.half:
        return Text(f"Q{when.quarter} {when.year}" if when.quarter else f"H{when.half} {when.year}")
    if when.month:
        return Text(f"{when.year}-{when.month:02}" + (f"-{when.day:02}" if when.day else ""))
    return Number(str(when.year))
