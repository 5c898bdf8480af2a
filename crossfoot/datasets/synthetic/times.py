"""The ways of saying a period, a pair of periods and a run of them."""

from calendar import month_abbr, month_name
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from crossfoot.datasets.synthetic.marking import choose
from crossfoot.document.model import Period

COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth")

# Each form is a preposition and a name. Those of the second list are an analyst's shorthand.
_FORMS = {
    "year": (
        ["in:{Y}"] * 7
        + ["for:{Y}", "[in|for]:fiscal {Y}", "[in|for]:[FY{y}|FY{Y}|FY{Y}|fiscal year {Y}]"] * 2
        + ["during:{Y}", "[in|for]:[the year {Y}|the {Y} fiscal year|full-year {Y}]"],
        ["in:{Y}", "in:{Y}", "in:FY{y}", "in:[FY{y}|FY{Y}|FY {Y}|fiscal {Y}]"],
    ),
    "fiscal year": (
        ["[in|for]:[fiscal {Y}|fiscal {Y}|FY{y}|FY{Y}|fiscal year {Y}]"],
        ["in:[FY{y}|FY{Y}|fiscal {Y}]"],
    ),
    "year to": (["[in|for]:the [|fiscal ]year ended {date}"], []),
    "year end": (
        [
            "at:[the end of|year-end|year end] {Y}",
            "[at|as of]:the end of [fiscal {Y}|FY{y}|FY{Y}|{Y}]",
        ],
        ["at:[year-end {Y}|YE{y}|end of {Y}|FY{y}]"],
    ),
    "date": (
        ["[at|as of|as of|on]:{date}", "[at|as of]:[{date}|the end of {month} {E}|{month} {E}]"],
        ["at:[{date}|{mon} {E}|{month} {E}]"],
    ),
    "month": (["[in|for]:{month} {E}"], ["in:[{mon} {E}|{month} {E}|{mon}-{y}]"]),
    "quarter end": (
        ["at:the end of [Q{q} {Y}|the {nth} quarter of {Y}|Q{q} FY{y}]"],
        ["at:[Q{q} {Y}|end of Q{q} {Y}|Q{q} FY{y}]"],
    ),
    "quarter": (
        [
            "[in|for]:Q{q} [{Y}|{Y}|FY{y}|FY{Y}|of {Y}|fiscal {Y}]",
            "[in|for|during]:the {nth} quarter of [{Y}|{Y}|fiscal {Y}]",
            "in:[Q{q} {Y}|the {nth} quarter {Y}|{nth}-quarter {Y}|the {Y} {nth} quarter]",
        ],
        ["in:Q{q} [{Y}|{Y}|FY{y}|'{y}]", "in:[{q}Q{y}|Q{q} {Y}|Q{q} FY{y}|{Y} Q{q}|Q{q}'{y}]"],
    ),
    "quarter to": (
        [
            "[in|for]:the [three months|three months|quarter] [ended|ended|ending|to] {date}",
            "in:the [{month} {E} quarter|quarter ended {month} {E}|three months to {month} {E}]",
        ],
        ["in:[{mon} {E} quarter|3 months ended {date}|{month} {E} qtr]"],
    ),
    "half": (
        ["[in|for]:the first [half|half|six months] of [{Y}|{Y}|fiscal {Y}]", "in:H1 [{Y}|FY{y}]"],
        ["in:[H1 {Y}|1H{y}|H1 FY{y}|6M {Y}|first half {Y}]"],
    ),
    "nine months": (
        ["[in|for]:the first [nine months|nine months|three quarters] of [{Y}|{Y}|fiscal {Y}]"],
        ["in:[9M {Y}|9M{y}|9M FY{y}|nine months {Y}|YTD Q3 {Y}]"],
    ),
    "to date": ([":year[ to |-to-]date [in |]{Y}", "for:[{Y} year to date|YTD {Y}]"], []),
    "months to": (
        ["[in|for|over]:the [{n}|{n}|{m}] months [ended|ended|ending|to] [{date}|{month} {E}]"] * 2,
        ["in:{m} months [ended|to] {mon} {E}"],
    ),
    # Without a year, these mean the latest.
    "this year": (
        [
            "in:the [latest|most recent] [|fiscal ]year",
            ":this year",
            "over:the [trailing|last] twelve months",
        ],
        [":[latest year|TTM|LTM]"],
    ),
    "this quarter": (
        ["[in|for]:the [|latest |most recent |current ]quarter", ":this quarter"],
        [":[this quarter|latest quarter|for the quarter]"],
    ),
    "this numbered quarter": (["in:[Q{q}|the {nth} quarter]"], ["in:Q{q}"]),
    "this to date": (
        [":[year to date|year-to-date|so far this year]", "[in|for]:the [first |]{n} months"],
        [":[YTD|ytd|year to date|{m}M]"],
    ),
    "this half": (["in:the first half"], ["in:[H1|1H|first half]"]),
}


class Unfit(Exception):
    """What was drawn makes no clear question of this kind. The message says why."""


def duration(period: Period) -> int:
    """In months. A balance and a bare year count as a year."""
    return period.months or (3 if period.quarter else 12)


def chronology(period: Period) -> tuple[int, int, int]:
    if period.end:
        return period.end.year, period.end.month, -duration(period)
    return period.year, 3 * (period.quarter or 0) or duration(period), -duration(period)


@dataclass(frozen=True)
class Clock:
    """Says periods so that each picks out one of a line's."""

    rng: Random
    year_end: int | None
    """The month in which the fiscal year ends, where the document is known to be a 10-Q."""
    terse: bool
    periods: Sequence[Period]
    """All that the line and its namesakes have."""
    current: bool
    """Whether the last of them is the report's own, rather than a year long past or to come."""

    def one(self) -> Period:
        """The latest, more often than not."""
        latest = max(self.periods, key=chronology)
        return latest if self.rng.random() < 0.4 else self.rng.choice(self.periods)

    def pair(self, far: bool = False) -> list[Period]:
        """An older period and a newer one."""
        run, rng = self._alike(3 if far else 2), self.rng
        lag = {"quarter": 4, "month": 12}.get(self.unit(run), len(run))
        if lag < len(run) and rng.random() < 0.4:
            new = rng.randrange(lag, len(run))
            return [run[new - lag], run[new]]
        if far or rng.random() < 0.15:
            return [run[0], run[-1]]
        new = len(run) - 1 if rng.random() < 0.65 else rng.randrange(1, len(run))
        return run[new - 1 : new + 1]

    def stretch(self, least: int, size: int | None = None, *, whole: bool = False) -> list[Period]:
        """Consecutive periods, the oldest first."""
        run, rng = self._alike(least), self.rng
        if whole or (not size and len(run) <= 12 and rng.random() < 0.6):
            return run
        size = max(size or rng.randint(least, min(len(run), 8)), least)
        start = rng.choice((len(run) - size, rng.randint(0, len(run) - size)))
        return run[start : start + size]

    def missing(self, years_off: int) -> "Clock":
        """For periods that many years away, or with 0, for quarters."""
        if years_off:
            return replace(
                self, periods=[years_later(p, years_off) for p in self.periods], current=False
            )
        years = sorted({period.fiscal_year or period.year for period in self.periods})[-2:]
        quarter = self.rng.randint(1, 4)
        return Clock(
            self.rng, None, self.terse, [Period(y, None, 3, quarter) for y in years], False
        )

    def _alike(self, least: int) -> list[Period]:
        months = duration(self.one())
        run = sorted((p for p in self.periods if duration(p) == months), key=chronology)
        if len(run) < least:
            raise Unfit("too few periods")
        return run

    def when(self, period: Period | None, *, implicit: bool = False) -> tuple[str, str]:
        """A preposition and a name. `implicit` lets the latest period go unnamed."""
        if period is None:
            return "", ""
        if implicit and period == self._latest(duration(period)):
            roll = self.rng.random()
            if roll < 0.13 and period == max(self.periods, key=chronology):
                return "", ""
            if roll < (0.17 if duration(period) == 12 else 0.33):
                styles = self._latest_styles(period)
                return self._say(self._form(styles), period) if styles else self.when(period)
        return self._say(self._form(self._styles(period)), period)

    def names(self, periods: Sequence[Period]) -> list[str]:
        """Several periods, in one style where one fits them all."""
        styles = [self._styles(period) for period in periods]
        shared = [style for style in styles[0] if all(style in other for other in styles)]
        if not shared:
            return [self.when(period)[1] for period in periods]
        form = self._form(shared)
        return [self._say(form, period)[1] for period in periods]

    def span(self, old: Period, new: Period) -> str:
        """ "from 2019 to 2020"; for consecutive years also "yoy in 2020", or just "in 2020"."""
        before, after = self.names([old, new])
        between = any(
            duration(each) == duration(new) and chronology(old) < chronology(each) < chronology(new)
            for each in self.periods
        )
        if self.a_quarter_apart(old, new) and self.rng.random() < 0.3:
            frame = "[{w} [from|compared with|vs] the [previous|prior] quarter|{w} qoq]"
            return choose(frame, self.rng).format(w=" ".join(self.when(new)))
        if new == self._latest(duration(new)) and self.rng.random() < 0.08:
            at_year_end = self.year_end and duration(old) == 12 and self._quarter(old) == 4
            return "since " + (
                choose("[year-end|the start of the year]", self.rng) if at_year_end else before
            )
        if self.a_year_apart(old, new) and self.rng.random() < 0.5:
            preposition, name = self.when(new, implicit=True)
            if between:
                frame = (
                    "[{w} yoy|{w} [compared with|vs] [a year earlier|the same period last year]]"
                )
                return choose(frame, self.rng).format(w=f"{preposition} {name}")
            frame = (
                "[yoy {p}|{p} yoy|{p} y/y|YoY {p}|{p} vs [prior year|PY|last year]|{p}|{p}]"
                if self.terse
                else "[{w}|{w}|{w}|{w} [compared with|versus|from|vs] [a year earlier|the prior "
                "year|the previous year|the year before]|year[ over | on |-over-]year {w}|{w} yoy]"
            )
            return choose(frame, self.rng).format(p=name, w=f"{preposition} {name}")
        frame = (
            "[{b} vs {a}|{b} vs {a}|{b} vs. {a}|{a} to {b}|{a} to {b}|from {a} to {b}|{b} v {a}]"
            if self.terse
            else "[from {a} to {b}|from {a} to {b}|from {a} to {b}|between {a} and {b}|between {a} "
            "and {b}|in {b} [compared with|compared to|versus|vs|from|relative to|over] {a}]"
        )
        return choose(frame, self.rng).format(a=before, b=after)

    def run(self, periods: Sequence[Period], *, ranged: bool = False) -> str:
        """Periods in a row: "from 2018 to 2020", or unless `ranged`, "in the last three years"."""
        if not ranged and (year := self.whole_year(periods)):
            return choose(
                f"[in|in|during|for|across the {self.unit(periods)}s of] {year}", self.rng
            )
        names = self.names(periods)
        frames = ["[in|for|over|across] {all}"] if len(names) <= 3 and not ranged else []
        if len(names) > 2:
            frames += ["[from {a} to {b}|from {a} through {b}|over {a} to {b}|between {a} and {b}]"]
        if len(names) > 2 and self.unit(periods) == "year":
            frames += [
                "[for|over|in|during] {first}[-|–| to ]{last}",
                "[for|over] FY{first} [-|to] FY{last}",
            ]
        if (
            not ranged
            and len(names) < len(COUNTS)
            and periods[-1] == self._latest(duration(periods[-1]))
        ):
            frames += ["[over|for|in|across] the [last|past|latest] [{n}|{n}|{m}] {unit}s"]
            if len(periods) == len(self.periods):
                frames += ["[over|across|for] [the|all] {n} {unit}s[| shown| presented]"]
        return choose(self.rng.choice(frames), self.rng).format(
            all=listing(names, self.rng),
            a=names[0],
            b=names[-1],
            first=periods[0].fiscal_year or periods[0].year,
            last=periods[-1].fiscal_year or periods[-1].year,
            n=COUNTS[min(len(names), 10)],
            m=len(names),
            unit=self.unit(periods),
        )

    def whole_year(self, periods: Sequence[Period]) -> int | None:
        """The year, if these are all its quarters or months and no figure is printed for it."""
        years = {period.fiscal_year or period.year for period in periods}
        count = {"quarter": 4, "month": 12}.get(self.unit(periods))
        annual = any(
            p.year in years and (p.months == 12 or not (p.end or p.months)) for p in self.periods
        )
        return years.pop() if len(years) == 1 and len(periods) == count and not annual else None

    @staticmethod
    def unit(periods: Sequence[Period]) -> str:
        if duration(periods[0]) == 12 and all(map(Clock.a_year_apart, periods, periods[1:])):
            return "year"
        if monthly(periods):
            return "month"
        return "quarter" if duration(periods[0]) == 3 and len(periods) > 2 else "period"

    @staticmethod
    def a_quarter_apart(old: Period, new: Period) -> bool:
        return duration(old) == 3 and _months_apart(old, new) == 3

    @staticmethod
    def a_year_apart(old: Period, new: Period) -> bool:
        slack = 0 if old.end and new.end and old.end.day > 27 and new.end.day > 27 else 1
        return abs(_months_apart(old, new) - 12) <= slack

    def _latest(self, months: int) -> Period | None:
        alike = (period for period in self.periods if duration(period) == months)
        return max(alike, key=chronology, default=None) if self.current else None

    def _latest_styles(self, period: Period) -> list[str]:
        months = duration(period)
        if months == 3:
            return ["this quarter"] + ["this numbered quarter"] * bool(self._quarter(period))
        if months in (1, 12):
            return [] if self.year_end or monthly(self.periods) else ["this year"]
        return ["this to date"] + ["this half"] * (months == 6) if self.year_end else []

    def _styles(self, period: Period) -> list[str]:
        months, dated = duration(period), period.end is not None
        if months == 1:
            return ["month"]
        if months == 3:
            return ["quarter"] * 2 * bool(self._quarter(period)) + ["quarter to"] * dated or [
                "year"
            ]
        if months != 12:
            named = {6: ["half"], 9: ["nine months"]}.get(months, []) * 2
            return (named + ["to date"] * bool(self.year_end) + ["months to"] * dated) or ["year"]
        balance = dated and period.months is None
        if balance and monthly(self.periods):
            return ["month"]
        if balance and self.year_end:
            return ["date", "year end" if self._quarter(period) == 4 else "quarter end"]
        exact = ["date" if balance else "year to"] * dated
        same_year = [p for p in self.periods if p.year == period.year and duration(p) == 12]
        # A year that ends in January goes by either of two numbers.
        early = period.end is not None and period.end.month <= 2 and not period.fiscal_year
        if exact and (len(same_year) > 1 or early):
            return exact
        if period.fiscal_year not in (None, period.year):
            return exact if balance else ["fiscal year"] * 4 + exact
        return ["year"] * 2 + ["year end"] + exact if balance else ["year"] * 7 + exact

    def _quarter(self, period: Period) -> int | None:
        if period.quarter or not (period.end and self.year_end):
            return period.quarter
        return (period.end.month - self.year_end - 1) % 12 // 3 + 1

    def _form(self, styles: Sequence[str]) -> str:
        full, short = _FORMS[self.rng.choice(styles)]
        return choose(self.rng.choice(short if self.terse and short else full), self.rng)

    def _say(self, form: str, period: Period) -> tuple[str, str]:
        end, months = period.end, duration(period)
        year = period.year + bool(end and self.year_end and end.month > self.year_end)
        year = period.fiscal_year or year
        quarter = self._quarter(period) or 4
        slots = {"Y": year, "y": f"{year % 100:02}", "q": quarter, "nth": _ORDINALS[quarter - 1]}
        slots |= {"m": months, "n": COUNTS[min(months, 10)]}
        if end:
            month, mon = month_name[end.month], month_abbr[end.month]
            dates = [f"{month} {end.day}, {end.year}"] * 6
            dates += [f"{end.day} {month} {end.year}", f"{mon} {end.day} {end.year}", str(end)]
            slots |= {"date": self.rng.choice(dates), "month": month, "mon": mon, "E": end.year}
        preposition, name = form.format_map(slots).split(":")
        return preposition, name


def _months_apart(old: Period, new: Period) -> int:
    (old_year, old_month, _), (new_year, new_month, _) = chronology(old), chronology(new)
    return 12 * (new_year - old_year) + new_month - old_month


def monthly(periods: Sequence[Period]) -> bool:
    return len(periods) > 1 and abs(_months_apart(periods[0], periods[1])) == 1


def listing(names: Sequence[str], rng: Random, last: str = "and") -> str:
    """ "a, b and c"."""
    comma = "," if len(names) > 2 and rng.random() < 0.25 else ""
    return f"{', '.join(names[:-1])}{comma} {last} {names[-1]}" if len(names) > 1 else names[0]


def years_later(period: Period, years: int) -> Period:
    end = period.end
    if end:
        day = min(end.day, 28) if end.month == 2 else end.day
        end = end.replace(year=end.year + years, day=day)
    fiscal_year = period.fiscal_year and period.fiscal_year + years
    return replace(period, year=period.year + years, end=end, fiscal_year=fiscal_year)
