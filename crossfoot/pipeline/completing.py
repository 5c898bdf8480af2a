"""Makes a follow-up a whole question, with what it leaves unsaid taken from earlier ones.

What was revenue in 2024?  +  and the year before?  ->  What was revenue in 2023?
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from crossfoot.document.calendar import end_point, month_end
from crossfoot.document.model import Period
from crossfoot.document.periods import When
from crossfoot.pipeline.turns import Turn
from crossfoot.question.frame import SURE, Frame
from crossfoot.question.periods import Kind
from crossfoot.question.rewording import (
    TIMES,
    is_plain,
    plainly,
    reworded,
    when_words,
    with_preposition,
)
from crossfoot.question.roles import NAMING, Role, Span
from crossfoot.question.task import Across, Join, Move, Task
from crossfoot.question.words import stems, words

# Three closed classes of English, which the frame gives no role: they only ask.
_ELLIPTICAL = frozenset(
    [
        "and",
        "but",
        "so",
        "now",
        "then",
        "what",
        "how",
        "about",
        "same",
        "thing",
        "question",
        "for",
        "in",
        "of",
        "the",
    ]
)
_POINTING = frozenset(["this", "that", "these", "those", "it", "they", "them", "same"])
_LATER = stems("next following after later subsequent")

_SCOPES = (Role.SCOPE, Role.MEMBER)
_MOVES = {"subtract": Move.CHANGE, "growth": Move.GROWTH}
_JOINS = {"add": Join.SUM, "subtract": Join.DIFFERENCE, "divide": Join.SHARE}
_STEPS_BACK = {Kind.YEAR_BEFORE: -12, Kind.QUARTER_BEFORE: -3}


class FollowUp:
    def __init__(self, frame: Frame, turns: Sequence[Turn], common: Collection[str]) -> None:
        """`common` has the stems with which questions ask, such as those of "value" and "total"."""
        figures = {figure.raw for figure in frame.question.figures}
        if any(span.text in figures for span in frame.said(*NAMING)):  # "divide that by 4"
            spans = (replace(s, role=Role.FIGURE) if s.text in figures else s for s in frame.spans)
            frame = replace(frame, spans=tuple(spans))
        self.frame, self.turns, self._common = frame, turns, common
        self._words = [frame.question.said(word).lower() for word in frame.question.words]

    @cached_property
    def is_fragment(self) -> bool:
        """As "and in 2023?" is: the last question again, with one part changed."""
        frame = self.frame
        asking = [
            text[w.start : w.end].lower() for text in frame.texts(Role.ASKING) for w in words(text)
        ]
        has_part = any(span.role is not Role.ASKING for span in frame.spans)
        is_elliptical = set(asking) - {"s"} <= _ELLIPTICAL and not frame.defining
        opens = not frame.said(Role.MEASURE) or bool({"and", "about", "same", "now"} & {*asking})
        is_bare = frame.task._replace(manner=Task().manner) == Task() and not frame.figures
        is_bare = is_bare and bool(frame.unit.scale or not frame.said(Role.UNIT))
        return has_part and is_elliptical and opens and is_bare and not frame.said(Role.BASE)

    @cached_property
    def points_back(self) -> bool:
        return not _POINTING.isdisjoint(self._words) or any(
            not self.own_stems(span) for span in self.frame.said(Role.MEASURE, Role.BASE)
        )

    @cached_property
    def stands_alone(self) -> bool:
        """It has a measure and a period of its own, and refers to nothing."""
        frame = self.frame
        is_whole = bool(self.named and frame.question.periods)
        is_whole = is_whole and not (self._shift or frame.question.figures)
        return bool(frame.defining) or (is_whole and not (self.points_back or self.is_fragment))

    @cached_property
    def lacks_a_side(self) -> bool:
        """As "as a share of sales?" does: it sets one thing against another, and names just one."""
        return self.frame.task.join is not Join.ONE and len(self.named) < 2

    @cached_property
    def named(self) -> list[Span]:
        """The spans that name something, and are more than "the value"."""
        return [span for span in self.frame.said(*NAMING) if self.own_stems(span)]

    def own_stems(self, span: Span) -> frozenset[str]:
        glossary, said = self.frame.question.glossary, stems(span.text)
        own = frozenset(stem for stem in said if stem not in self._common)
        is_known = glossary.concept(span.text) or glossary.formula(span.text)
        return said if is_known or (own and max(span.senses.values(), default=0) > SURE) else own

    def wholes(self) -> Iterator[Frame]:
        """The questions that it may stand for, the most literal first."""
        frame, last = self.frame, self.turns[-1].frame
        company = frame.said(Role.COMPANY) or last.said(Role.COMPANY)
        if self.is_fragment:
            yield from self._fragments()
            return
        if not self.stands_alone:
            referent = self._referent()
            if referent and (referent.frame.said(*NAMING) or referent.frame.defining):
                yield self._on(referent, company)
            if not frame.question.periods and (when := self._periods(frame.task, self.turns[-1])):
                kept = [span for span in frame.spans if span.role not in TIMES]
                when = [replace(span, text=with_preposition(span.text)) for span in when]
                yield reworded(frame, _with(_with(kept, TIMES, when), (Role.COMPANY,), company))
        same = company == frame.said(Role.COMPANY)
        yield frame if same else reworded(frame, _with(frame.spans, (Role.COMPANY,), company))

    def looked_up(self) -> Frame | None:
        """The one figure that it brings to a step on the last result: "and that over sales?"."""
        frame, last = self.frame, self.turns[-1]
        known = last.frame.question.stems
        new = [span for span in self.named if not self.own_stems(span) <= known]
        if not (new or self.points_back):  # "Revenue" is not the "Europe revenue" just given.
            new = [span for span in self.named if last.frame.said(*_SCOPES)]
        alike = [turn.frame for turn in self.turns if turn.frame.subjects == last.frame.subjects]
        years = frame.question.years.difference(*(each.question.years for each in alike))
        if not (new or years) or len(years) > 1:
            return None
        spans = [replace(s, role=Role.SCOPE if s.role in _SCOPES else Role.MEASURE) for s in new]
        if not any(span.role is Role.MEASURE for span in spans):
            spans += last.frame.said(Role.MEASURE) + ([] if spans else last.frame.said(*_SCOPES))
        named = [period.when for period in frame.question.periods if period.when.year]
        own = [when for when in named if when.year in years] or named
        when = [Span(Role.PERIOD, when_words(own[0]))] if own else self._inherited(Task(), last)
        company = frame.said(Role.COMPANY) or last.frame.said(Role.COMPANY)
        return plainly(frame, [*company, *spans, *when], Task())

    def _fragments(self) -> Iterator[Frame]:
        frame, last = self.frame, self.turns[-1]
        spans: Sequence[Span] = last.frame.spans
        if frame.question.periods or frame.said(*TIMES):
            spans = _with(spans, TIMES, self._periods(last.frame.task, last))
        for role in (Role.COMPANY, Role.UNIT, Role.STATEMENT, Role.EXCLUDED, Role.NOUN):
            spans = _with(spans, (role,), frame.said(role))
        measures, scopes = frame.said(Role.MEASURE), frame.said(*_SCOPES)
        scoped = _with(spans, _SCOPES, scopes)
        options = [_with(scoped, (Role.MEASURE,), measures)]
        if measures and not scopes and not any(subject.sense for subject in frame.subjects):
            # "What about Asia?" may name a part of the same measure, or another line.
            as_scope = _with(spans, _SCOPES, [replace(s, role=Role.SCOPE) for s in measures])
            options = [as_scope, *options] if last.frame.said(Role.MEASURE) else options
            if last.frame.said(*_SCOPES):
                options.append([span for span in options[-1] if span.role not in _SCOPES])
        for own in options:
            base = replace(last.frame, defining=()) if measures else last.frame
            task = base.task._replace(manner=frame.task.manner) if measures else base.task
            yield (plainly if is_plain(task, own) and not base.defining else reworded)(
                base, own, task
            )

    def _referent(self) -> Turn | None:
        """The turn whose subject is meant by "it", by "the value", or by a few of its words."""
        frame = self.frame
        said = frozenset().union(*map(self.own_stems, self.named))
        is_new = frame.question.periods or frame.task != Task() or self._shift
        if frame.said(Role.MEASURE) and not is_new:
            return None  # It would be the same question again, so its own words must matter.
        if not any(span.role is Role.MEASURE for span in self.named):
            return self.turns[-1]
        senses = {subject.sense for subject in frame.subjects} - {None}
        for turn in reversed(self.turns):
            theirs = {subject.sense for subject in turn.frame.subjects}
            is_same = not senses or (self.points_back and not frame.bases)
            if said <= stems(" ".join(turn.frame.texts(*NAMING))) and (is_same or senses == theirs):
                return turn if is_same or not turn.frame.said(*_SCOPES) else None
        return None

    def _on(self, referent: Turn, company: Sequence[Span]) -> Frame:
        frame, old, task = self.frame, referent.frame, self.frame.task
        known = stems(" ".join(old.texts(*NAMING)))
        new = [span for span in self.named if not self.own_stems(span) <= known]
        new += [s for s in frame.said(Role.SCOPE) if s not in new and not stems(s.text) <= known]
        subject = old.said(Role.MEASURE, Role.EXCLUDED, Role.STATEMENT)
        subject += [] if any(span.role in _SCOPES for span in new) else old.said(*_SCOPES)
        if not task.join and old.task.join and not new:
            # What grew, or was so in another year, is the whole ratio.
            subject += old.said(Role.BASE, Role.BASE_MEMBER)
            task = task._replace(join=old.task.join)
        task = task._replace(manner=task.manner or old.task.manner)
        rest = [*company, *new, *self._periods(task, referent), *frame.said(Role.UNIT)]
        base = replace(frame, defining=old.defining, strange=frozenset())
        if is_plain(task, [*subject, *rest]):
            return plainly(base, [*subject, *rest], task)
        asking = [
            s for s in frame.spans if s.role not in (*NAMING, *TIMES, Role.COMPANY, Role.UNIT)
        ]
        return reworded(base, _with(asking, (), [Span(Role.ASKING, "for"), *subject, *rest]), task)

    @cached_property
    def _shift(self) -> int:
        """By how many months it moves the last period, if that is all that it says of time."""
        periods, said = self.frame.question.periods, stems(" ".join(self.frame.texts(*TIMES)))
        if len(periods) == 1 and periods[0].kind in _STEPS_BACK:
            is_level = self.frame.task.move is Move.LEVEL
            return _STEPS_BACK[periods[0].kind] if is_level else 0
        if said & _LATER and not self.frame.question.years:
            return 3 if "quarter" in said else 12
        return 0

    def _periods(self, task: Task, turn: Turn) -> list[Span]:
        frame = self.frame
        own, old = frame.question.periods, _whens(turn)
        if self._shift and (old or self.is_fragment):
            moved = [
                _moved(when, self._shift) for when in old[-1 - bool(task.move or task.across) :]
            ]
            unknown = [Span(Role.PERIOD, "in the period beside that")]
            return _spanning(moved, task) if moved and all(moved) else unknown
        if len(own) == 1 and own[0].kind is Kind.NAMED and old and (when := own[0].when):
            # "And Q1?" keeps the year, and "and 2023?" the quarter.
            if not when.year and (when.quarter or when.half or when.month):
                return _spanning([replace(when, year=old[-1].year, fiscal=old[-1].fiscal)], task)
            if when == When(when.year) and turn.frame.question.years and self.is_fragment:
                day = None if old[-1].months else old[-1].day
                return _spanning([replace(old[-1], year=when.year, day=day)], task)
        if own:
            return _times(frame)
        unread = [
            span for span in frame.said(*TIMES) if self.own_stems(span) - stems("period time")
        ]
        return unread or self._inherited(task, turn)

    def _inherited(self, task: Task, turn: Turn) -> list[Span]:
        years = turn.frame.question.years
        if not (task.move or task.across is Across.PERIODS):
            return _spanning(_whens(turn)[-1:], task) if len(years) > 1 else _times(turn.frame)
        alike = [each for each in self.turns if each.frame.subjects == turn.frame.subjects]
        whens = {when.year: when for each in alike for when in _whens(each)}
        if len(years) == 1 and len(whens) > 1:
            latest = list(whens.values())[-2:] if task.move else list(whens.values())
            return _spanning(sorted(latest, key=lambda when: when.year or 0), task)
        return _times(turn.frame)


def stepped(operation: str, used: Sequence[Turn]) -> Frame:
    """The question that a step on earlier results amounts to, where it amounts to one."""
    first, last = used[0], used[-1]
    frame, whens = first.frame, [*_whens(last)[-1:], *_whens(first)[-1:]]
    if first is last:
        is_growth = operation == "divide" and frame.task.move is Move.CHANGE
        task, spans = frame.task._replace(move=Move.GROWTH), frame.spans
        return plainly(frame, spans, task) if is_growth and is_plain(task, spans) else frame
    if frame.subjects != last.frame.subjects:
        return _joined(operation, frame, last.frame) if len(set(whens)) < 2 else frame
    if len(set(whens)) < 2:
        return frame
    is_change = frame.task.move is Move.CHANGE and operation == "divide"
    move = Move.GROWTH if is_change else _MOVES.get(operation, Move.LEVEL)
    task = frame.task._replace(move=move)
    if not (move and is_plain(task, frame.spans)):
        return frame
    spans = frame.spans if is_change else _with(frame.spans, TIMES, _spanning(whens, task))
    return plainly(frame, spans, task)


def _joined(operation: str, first: Frame, second: Frame) -> Frame:
    """Two plain look-ups as one question, if the same scope holds for both."""
    is_alike = all(first.texts(role) == second.texts(role) for role in (*_SCOPES, Role.COMPANY))
    is_bare = all(not (f.task.join or f.task.move or f.task.across) for f in (first, second))
    if not (is_alike and is_bare and operation in _JOINS):
        return first
    role = Role.MEASURE if operation == "add" else Role.BASE
    other = [replace(span, role=role) for span in second.said(Role.MEASURE)]
    return plainly(first, [*first.spans, *other], first.task._replace(join=_JOINS[operation]))


def _with(spans: Sequence[Span], roles: Collection[Role], new: Sequence[Span]) -> list[Span]:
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


def _times(frame: Frame) -> list[Span]:
    """Its words for time, whichever role they were given."""
    spans, periods = frame.said(*TIMES), frame.question.periods
    if all(any(span.start <= p.start and p.end <= span.end for span in spans) for p in periods):
        return [span for span in spans if any(span.start <= p.start < span.end for p in periods)]
    return [Span(Role.PERIOD, " and ".join(map(frame.question.said, periods)))]


def _whens(turn: Turn) -> list[When]:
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


def _moved(when: When, months: int) -> When | None:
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


def _spanning(whens: Sequence[When | None], task: Task) -> list[Span]:
    said = [when_words(when) for when in whens if when]
    if len(said) == 2 and task.move:
        return [Span(Role.PERIOD, f"from {said[0]} to {said[1]}")]
    return [Span(Role.PERIOD, f"in {' and '.join(said)}")] if said else []
