"""The periods of an earlier question, moved in time and put into words again."""

from collections.abc import Sequence
from dataclasses import replace

from crossfoot.document.calendar import end_point, month_end
from crossfoot.document.model import Period
from crossfoot.document.periods import When
from crossfoot.pipeline.turns import Turn
from crossfoot.question.frame import Frame
from crossfoot.question.periods import Kind
from crossfoot.question.rewording import (
    TIMES,
    when_words,
)
from crossfoot.question.roles import Role, Span
from crossfoot.question.task import Task


def times_in(frame: Frame) -> list[Span]:
    """Its words for time, whichever role they were given."""
    spans, periods = frame.said(*TIMES), frame.question.periods
    if all(any(span.start <= p.start and p.end <= span.end for span in spans) for p in periods):
        return [span for span in spans if any(span.start <= p.start < span.end for p in periods)]
    return [Span(Role.PERIOD, " and ".join(map(frame.question.said, periods)))]


def whens_of(turn: Turn) -> list[When]:
    """The periods that it named, or else those that its answer was for; the latest last."""
    periods = turn.frame.question.periods
    is_named = all(p.when.year and p.kind in (Kind.NAMED, Kind.YEAR_END) for p in periods)
    whens = [p.when for p in periods] if periods and is_named else list(map(_when, turn.periods))
    return sorted(whens, key=lambda when: (when.year, when.month or 0, when.quarter or 0))


def _when(period: Period) -> When:
    point = end_point(period)
    if period.quarter or not point or (period.months == 12 and period.fiscal_year):
        fiscal = period.fiscal_year not in (None, period.year)
        months = 3 if period.quarter else None
        return When(
            period.fiscal_year or period.year, None, None, months, period.quarter, None, fiscal
        )
    return When(month_end(point).year, month_end(point).month, months=period.months)


def moved_by(when: When, months: int) -> When | None:
    """None for the quarter before a year."""
    year = when.year or 0
    if not months % 12:
        return replace(when, year=year + months // 12, day=None)
    if when.quarter:
        year, quarter = divmod(4 * year + when.quarter - 1 + months // 3, 4)
        return replace(when, year=year, quarter=quarter + 1)
    if when.month and when.months in (None, 3):
        end = month_end(12 * year + when.month + months)
        return replace(when, year=end.year, month=end.month, day=None)
    return None


def spanning(whens: Sequence[When | None], task: Task) -> list[Span]:
    said = [when_words(when) for when in whens if when]
    if len(said) == 2 and task.move:
        return [Span(Role.PERIOD, f"from {said[0]} to {said[1]}")]
    return [Span(Role.PERIOD, f"in {' and '.join(said)}")] if said else []
