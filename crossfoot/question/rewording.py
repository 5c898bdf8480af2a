"""Frames made from the parts of other frames, without reading any words again."""

from calendar import month_name
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from crossfoot.document.periods import When
from crossfoot.question.frame import Frame, frame_of
from crossfoot.question.periods import Kind, asked_periods
from crossfoot.question.roles import Role, Span
from crossfoot.question.task import Across, Answer, Gather, Join, Manner, Move, Task

TIMES = (Role.PERIOD, Role.BASE_PERIOD)
SCOPES = (Role.SCOPE, Role.MEMBER)
_CLINGING = tuple("?,.;:!)%'’")
_MOVES = {
    Move.CHANGE: "the change in",
    Move.GROWTH: "the percentage change in",
    Move.COMPOUND: "the compound annual growth of",
}
_GATHERS = {
    Gather.SUM: "the sum of",
    Gather.AVERAGE: "the average of",
    Gather.MEDIAN: "the median of",
}
_JOINS = {
    Join.DIFFERENCE: "minus",
    Join.SHARE: "as a percentage of",
    Join.RATIO: "divided by",
    Join.PRODUCT: "times",
}
_UNSAID = frozenset({Role.BASE_MEMBER, Role.FIGURE, Role.RANK, Role.ROWS, Role.TESTED})
_LENGTHS = {1: "month", 3: "three months", 6: "six months", 9: "nine months", 12: "twelve months"}


def reworded(frame: Frame, spans: Iterable[Span], task: Task | None = None) -> Frame:
    """With these spans in place of its own, in this order. Its definition and its doubts stay."""
    text, placed = "", []
    for span in (*spans, *frame.defining):
        if span.text:
            text += " " * (bool(text) and not span.text.startswith(_CLINGING))
            placed.append(replace(span, start=len(text)))
            text += span.text
    made = frame_of(text, placed, task or frame.task, frame.question.glossary)
    made = replace(made, certainty=frame.certainty, clarity=frame.clarity)
    return replace(made, strange=frame.strange, taught=frame.taught)


def substituted(spans: Sequence[Span], roles: Collection[Role], new: Sequence[Span]) -> list[Span]:
    """With new spans where the first of those roles stood, or else at the end."""
    if not new:
        return list(spans)
    if spans and spans[-1].text.endswith("?") and spans[-1].text != "?":
        last = replace(spans[-1], text=spans[-1].text[:-1])
        spans = [*spans[:-1], last, Span(Role.ASKING, "?")]
    end = len(spans) - (bool(spans) and not any(map(str.isalnum, spans[-1].text)))
    place = next((n for n, span in enumerate(spans) if span.role in roles), None)
    if place is None and Role.COMPANY in roles:
        new = [Span(Role.ASKING, "for"), *new]
    place = end if place is None else place
    return [*spans[:place], *new, *(span for span in spans[place:] if span.role not in roles)]


def when_words(when: When) -> str:
    """Words that are read as that same time."""
    year = f"fiscal {when.year}" if when.fiscal and when.year else str(when.year or "")
    length = _LENGTHS.get(when.months or 0, f"{when.months} months" if when.months else "")
    if when.month:
        day = " ".join(
            filter(None, (month_name[when.month], f"{when.day}," if when.day else "", year))
        )
        return f"the {length} ended {day}" if length and when.months != 1 else day.rstrip(",")
    if when.quarter or when.half:
        return f"{f'Q{when.quarter}' if when.quarter else f'H{when.half}'} {year}".strip()
    if when.to_date:
        return f"year to date {year}".strip()
    return f"the first {length} of {year}" if length and when.months != 12 else year


def plainly(frame: Frame, spans: Sequence[Span], task: Task) -> Frame:
    """The question for one figure that these constraints make, in plain words."""

    def of(*roles: Role) -> list[Span]:
        return [span for span in spans if span.role in roles]

    def after(words: str, own: Sequence[Span]) -> list[Span]:
        return [Span(Role.ASKING, words), *own] if own else []

    opening = " ".join(filter(None, ("What was", _GATHERS.get(task.gather), _MOVES.get(task.move))))
    measures = [part for span in of(Role.MEASURE) for part in after("and", [span])][1:]
    is_of_the_total = task.join is Join.SHARE and not of(Role.BASE, Role.BASE_MEMBER)
    parts = [
        Span(Role.ASKING, opening),
        *of(Role.COMPANY),
        *of(Role.SCOPE, Role.MEMBER),
        *(measures if task.join is Join.SUM else of(Role.MEASURE)),
        *after(_JOINS.get(task.join, "against"), of(Role.BASE, Role.BASE_MEMBER)),
        Span(Role.ASKING, "as a share of the total" * is_of_the_total),
        *after("excluding", of(Role.EXCLUDED)),
        *(replace(span, text=with_preposition(span.text)) for span in of(*TIMES)),
        *after("in the", of(Role.STATEMENT)),
        *after("in", of(Role.UNIT)),
        Span(Role.ASKING, "?"),
    ]
    return reworded(frame, parts, task)


def is_plain(task: Task, spans: Sequence[Span]) -> bool:
    """Whether `plainly` can say all of it."""
    roles = [span.role for span in spans]
    is_gathered = task.across is Across.PERIODS and task.gather in _GATHERS
    is_one = task.answer is Answer.NUMBER and (is_gathered or not task.across)
    is_said = task.manner is not Manner.FREE and task.join in (Join.ONE, Join.SUM, *_JOINS)
    return is_one and is_said and roles.count(Role.MEMBER) < 2 and _UNSAID.isdisjoint(roles)


def in_brief(frame: Frame) -> str:
    """As a part of a longer question: "revenue in 2024"."""
    if frame.defining or not (frame.subjects and is_plain(frame.task, frame.spans)):
        return f'"{frame.text}"'
    return plainly(frame, frame.spans, frame.task).text.removeprefix("What was ").rstrip("?")


def with_preposition(period: str) -> str:
    first = next(iter(asked_periods(period)), None)
    is_bare = first and first.kind is Kind.NAMED and period[: first.start].lower() in ("", "the ")
    return f"in {period}" if is_bare else period
