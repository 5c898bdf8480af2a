"""The periods for which a formula is to be worked out."""

from collections.abc import Collection, Sequence

from crossfoot.document.model import Period
from crossfoot.question.analysis import Question
from crossfoot.question.fiscal import FiscalCalendar, end_point
from crossfoot.question.request import Want
from crossfoot.question.timing import Date, Duration, Timing

_OVER_SEVERAL = (Want.AVERAGE, Want.HIGHEST, Want.LOWEST)


def same_period(one: Period, other: Period) -> bool:
    """A balance is of the same period as any flow that ends on its date."""
    if one.months and other.months and one.months != other.months:
        return False
    if one.end and other.end:
        return end_point(one) == end_point(other)
    if one.quarter != other.quarter or (one.months or other.months or 12) != 12:
        return (one.year, one.quarter, one.months) == (other.year, other.quarter, other.months)
    return (one.fiscal_year or one.year) == (other.fiscal_year or other.year)


def shared_periods(terms: Sequence[Collection[Period]]) -> list[Period]:
    """The periods for which every term has a figure."""
    shared = [
        period
        for period in set().union(*terms)
        if all(any(same_period(period, other) for other in term) for term in terms)
    ]
    # A ratio of balances is at a date, even if a statement of flows repeats one of them.
    balances = [each for each in shared if each.end and each.months is None]
    only_balances = any(all(each in term for term in terms) for each in balances)
    return balances if only_balances else shared


def asked_of(
    want: Want, question: Question, printed: Collection[Period], calendar: FiscalCalendar | None
) -> list[Period]:
    """Those of `printed` that the question means, or none if one that it needs is lacking.

    Of two, the one asked about comes first, and the one that it is set against second.
    """
    timing = Timing(question, printed, calendar)
    periods = _of_one_length(timing, printed)
    asked = [period for period in periods if _is_asked(timing, period, want in _OVER_SEVERAL)]
    years = {timing.year_of(period) for period in asked}
    ends = {timing.end_of(period) for period in asked}
    if not asked or len(timing.durations) > 1 or not question.years <= years:
        return []
    if len(ends) < len(timing.ends):
        return []
    if want in _OVER_SEVERAL:
        return asked[::-1] if len(asked) > 1 and timing.years <= years else []
    if want is Want.VALUE:
        return asked[:1] if len(timing.years) < 2 and len(timing.ends) < 2 else []
    if len(timing.years) > 2 or len(timing.ends) > 2:
        return []
    if len(timing.ends) == 2:
        pair = [asked[0], asked[-1]]
    elif len(question.years) == 2 and not timing.ends:
        pair = [asked[0], next(each for each in asked if timing.year_of(each) == min(years))]
    else:
        pair = [asked[0], *_before(asked[0], periods, timing)]
    if len(pair) < 2:
        return []
    return (
        pair[::-1] if want in (Want.IS_HIGHER, Want.IS_LOWER) and _earlier_first(question) else pair
    )


def _of_one_length(timing: Timing, printed: Collection[Period]) -> list[Period]:
    """The latest first, each once. Unless a length is asked, years, or else quarters."""
    fitting = [each for each in printed if timing.relate(each).duration is not Duration.DIFFERS]
    lengths = {each.months for each in fitting if each.months}
    if any(each.months for each in printed) and not lengths:
        return []
    if timing.ends and not timing.durations:
        dated = {each.months for each in fitting if timing.relate(each).date is Date.MATCHES}
        lengths = lengths & dated or lengths
    length = 12 if 12 in lengths else min(lengths, default=None)
    # A flow's period says more than the balance or the bare year that goes with it.
    kept = [each for each in fitting if each.months == length]
    kept.sort(key=lambda each: (timing.order(each), each.end is not None, repr(each)), reverse=True)
    distinct: list[Period] = []
    for period in kept:
        if not any(same_period(period, other) for other in distinct[-2:]):
            distinct.append(period)
    return distinct


def _is_asked(timing: Timing, period: Period, with_range: bool) -> bool:
    year, relation = timing.year_of(period), timing.relate(period)
    in_range = (
        with_range and len(timing.years) == 2 and min(timing.years) < year < max(timing.years)
    )
    if timing.years and year not in timing.years and not in_range:
        return False
    if min(timing.durations, default=12) < 12 and not (period.end or period.months):
        return False
    return relation.date not in (Date.DIFFERS, Date.YEAR_EARLIER)


def _before(period: Period, periods: list[Period], timing: Timing) -> list[Period]:
    """The same period a year earlier; for a balance with no year asked, the one before it."""
    earlier = [each for each in periods if timing.order(each) < timing.order(period)]
    a_year = [each for each in earlier if timing.order(period) - timing.order(each) == 12]
    return a_year[:1] or (earlier[:1] if period.months is None and len(timing.years) < 2 else [])


def _earlier_first(question: Question) -> bool:
    """ "Was it higher in 2023 than in 2024", but not "did it rise from 2023 to 2024"."""
    named = [each for each in question.periods if each.when.year or each.when.quarter]
    if len(named) != 2:
        return False
    first, second = (
        (each.when.year or 0, each.when.quarter or each.when.month or 0) for each in named
    )
    between = question.text[named[0].end : named[1].start].lower()
    return first < second and any(word in between for word in ("than", "vs", "versus", "compared"))
