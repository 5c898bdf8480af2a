"""A quantity with a term for each period, and arithmetic on such quantities.

A line of the report is a series, and so is a sum of lines or a formula over them. A question's
periods are picked from the finished series, so every quantity treats time in the one way.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from crossfoot.document.calendar import Calendar, end_point, period_to
from crossfoot.document.model import Period
from crossfoot.executor.terms import Term, node
from crossfoot.facts.model import Printing
from crossfoot.question.expressions import Way
from crossfoot.question.frame import Subject


@dataclass(frozen=True)
class Link:
    """The claim that some words mean the line that a figure is in."""

    subject: Subject
    printing: Printing
    probability: float


@dataclass(frozen=True)
class Series:
    terms: Mapping[Period | None, Term]
    """A table that says nothing of time has its figure under None."""
    links: tuple[Link, ...] = ()
    derived: frozenset[Period | None] = frozenset()
    """The periods that are not printed, but worked out from others."""
    marks: frozenset[str] = frozenset()
    """How it was arrived at, for the judge to weigh."""
    notes: tuple[str, ...] = ()
    unit: str | None = None
    """"times" or "days", for a quotient that is no percentage."""

    @property
    def probability(self) -> float:
        return min((link.probability for link in self.links), default=1.0)

    def key_for(self, period: Period | None) -> Period | None:
        """Its own name for a period; or that period, if it has no such figure."""
        if period is None or period in self.terms:
            return period
        return next((own for own in self.terms if own and same_period(own, period)), period)

    def at(self, period: Period | None) -> Term | None:
        return self.terms.get(self.key_for(period))

    def marked(self, *marks: str) -> "Series":
        return replace(self, marks=self.marks.union(marks))


def same_period(one: Period, other: Period) -> bool:
    """A balance is of the same period as any flow that ends on its date."""
    if one.months and other.months and one.months != other.months:
        return False
    if one.end and other.end:
        return one.end == other.end or (
            end_point(one) == end_point(other) and abs((one.end - other.end).days) <= 7
        )
    if one.quarter != other.quarter or (one.months or other.months or 12) != 12:
        return (one.year, one.quarter, one.months) == (other.year, other.quarter, other.months)
    return (one.fiscal_year or one.year) == (other.fiscal_year or other.year)


def combined(operation: str, operands: Sequence[Series | Term]) -> Series:
    """For the periods in which every operand has a figure."""
    lines = [each for each in operands if isinstance(each, Series)]
    periods = dict.fromkeys(period for line in lines for period in line.terms)
    # A flow's period says more than the balance or the bare year that goes with it.
    spans = [period for period in periods if period and period.months]
    terms: dict[Period | None, Term] = {}
    for period in spans or periods:
        found = [each.at(period) if isinstance(each, Series) else each for each in operands]
        if all(found):
            terms[period] = node(operation, *filter(None, found))
    return Series(
        terms,
        tuple(dict.fromkeys(link for line in lines for link in line.links)),
        frozenset(p for p in terms if any(line.key_for(p) in line.derived for line in lines)),
        frozenset().union(*(line.marks for line in lines)),
        tuple(dict.fromkeys(note for line in lines for note in line.notes)),
    )


def total_of(lines: Sequence[Series]) -> Series:
    return lines[0] if len(lines) == 1 else combined("add" if len(lines) == 2 else "sum", lines)


def before(
    period: Period | None, periods: Iterable[Period | None], months: int = 12
) -> Period | None:
    """The like period that many months earlier."""
    if period is None:
        return None
    alike = (each for each in periods if each and (each.months or 12) == (period.months or 12))
    return next((each for each in alike if _months_apart(each, period) == months), None)


def previous(period: Period | None, periods: Iterable[Period | None]) -> Period | None:
    """The like period a year earlier, or else for a balance, a month or a quarter, the last one."""
    periods = list(periods)
    steps = (12, period.months) if period and period.months else (12, 3, 6, 9)
    return next(filter(None, (before(period, periods, months) for months in steps)), None)


def shifted(line: Series, way: Way) -> Series:
    if way is Way.AT:
        return line
    terms: dict[Period | None, Term] = {}
    for period, term in line.terms.items():
        if earlier := previous(period, line.terms):
            operation = "average" if way is Way.AVERAGE else "subtract"
            old = line.terms[earlier]
            terms[period] = old if way is Way.PRIOR else node(operation, term, old)
    return replace(line, terms=terms)


def with_derived(flow: Series, calendar: Calendar) -> Series:
    """With the spans that its own add up to, or leave. Only a flow may be given."""
    spans = {
        (point, period.months): term
        for period, term in flow.terms.items()
        if period and period.months and (point := _end(period, calendar))
    }
    if all(months == 12 for _, months in spans):
        return flow
    found: dict[tuple[int, int], Term] = {}
    for span, term in _derivations(spans, calendar):
        if span not in spans:
            found.setdefault(span, term)
    derived: dict[Period | None, Term] = {period_to(*span): term for span, term in found.items()}
    return replace(flow, terms={**flow.terms, **derived}, derived=frozenset(derived))


def _derivations(
    spans: Mapping[tuple[int, int], Term], calendar: Calendar
) -> Iterator[tuple[tuple[int, int], Term]]:
    year_end = calendar.last_month or 12
    for (end, months), term in spans.items():
        into_year = (end - year_end - 1) % 12 + 1
        for length in (3, 6, 9, 12):
            # A quarter, the year so far, a half, or the last twelve months.
            is_usual = length in (into_year, 12) or (length < 9 and not into_year % length)
            parts = [spans.get((p, months)) for p in range(end - length + months, end + 1, months)]
            if is_usual and length > months and not length % months and all(parts):
                yield (end, length), node("sum", *filter(None, parts))
        for shorter in range(3, months, 3):
            if last := spans.get((end, shorter)):
                yield (end - shorter, months - shorter), node("subtract", term, last)
            if first := spans.get((end - months + shorter, shorter)):
                yield (end, months - shorter), node("subtract", term, first)
        year, then = spans.get((end - months, 12)), spans.get((end - 12, months))
        if year and then and months < 12:
            yield (end, 12), node("subtract", node("add", year, term), then)


def _end(period: Period, calendar: Calendar) -> int | None:
    if period.quarter and not period.end:
        return calendar.point(period.fiscal_year or period.year, period.quarter)
    return end_point(period)


def _months_apart(earlier: Period, later: Period) -> int:
    if (first := end_point(earlier)) and (last := end_point(later)):
        return last - first
    years = (later.fiscal_year or later.year) - (earlier.fiscal_year or earlier.year)
    return 12 * years + 3 * ((later.quarter or 4) - (earlier.quarter or 4))
