"""Makes a follow-up a whole question, with what it leaves unsaid taken from earlier ones.

What was revenue in 2024?  +  and the year before?  ->  What was revenue in 2023?
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from crossfoot.document.model import Document
from crossfoot.document.periods import When
from crossfoot.pipeline.shifting import moved_by, spanning, times_in, whens_of
from crossfoot.pipeline.turns import Turn
from crossfoot.question.frame import SURE, Frame
from crossfoot.question.periods import Kind
from crossfoot.question.rewording import (
    SCOPES,
    TIMES,
    is_plain,
    plainly,
    reworded,
    substituted,
    when_words,
    with_preposition,
)
from crossfoot.question.roles import NAMING, Role, Span
from crossfoot.question.task import Across, Join, Move, Task
from crossfoot.question.words import stems, words

# Three closed classes of English, which the frame gives no role: they only ask.
_FRAGMENT_WORDS = "and but so now then what how about same thing question that for in of the"
_ELLIPTICAL = frozenset(_FRAGMENT_WORDS.split())
_POINTING = frozenset(["this", "that", "these", "those", "it", "they", "them", "same"])
_LATER = stems("next following after later subsequent")

_STEPS_BACK = {Kind.YEAR_BEFORE: -12, Kind.QUARTER_BEFORE: -3}


class FollowUp:
    def __init__(self, frame: Frame, turns: Sequence[Turn], common: Collection[str]) -> None:
        """`common` has the stems with which questions ask, such as those of "value" and "total"."""
        spans = tuple(replace(span, role=_role(span, frame)) for span in frame.spans)
        frame = frame if spans == frame.spans else replace(frame, spans=spans)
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

    def wholes(self, document: Document) -> Iterator[Frame]:
        """The questions that it may stand for, the most literal first."""
        frame, last = self.frame, self.turns[-1].frame
        company = frame.said(Role.COMPANY) or last.said(Role.COMPANY)
        if self.is_fragment:
            yield from self._fragments(document)
            return
        if not self.stands_alone:
            referent = self._referent()
            if referent and (referent.frame.said(*NAMING) or referent.frame.defining):
                yield self._on(referent, company)
            if not frame.question.periods and (when := self._periods(frame.task, self.turns[-1])):
                kept = [span for span in frame.spans if span.role not in TIMES]
                when = [replace(span, text=with_preposition(span.text)) for span in when]
                yield reworded(
                    frame, substituted(substituted(kept, TIMES, when), (Role.COMPANY,), company)
                )
        same = company == frame.said(Role.COMPANY)
        yield frame if same else reworded(frame, substituted(frame.spans, (Role.COMPANY,), company))

    def looked_up(self) -> Frame | None:
        """The one figure that it brings to a step on the last result: "and that over sales?"."""
        frame, last = self.frame, self.turns[-1]
        known = last.frame.question.stems
        new = [span for span in self.named if not self.own_stems(span) <= known]
        if not (new or self.points_back):  # "Revenue" is not the "Europe revenue" just given.
            new = [span for span in self.named if last.frame.said(*SCOPES)]
        alike = [turn.frame for turn in self.turns if turn.frame.subjects == last.frame.subjects]
        years = frame.question.years.difference(*(each.question.years for each in alike))
        if not (new or years) or len(years) > 1:
            return None
        spans = [replace(s, role=Role.SCOPE if s.role in SCOPES else Role.MEASURE) for s in new]
        if not any(span.role is Role.MEASURE for span in spans):
            spans += last.frame.said(Role.MEASURE) + ([] if spans else last.frame.said(*SCOPES))
        named = [period.when for period in frame.question.periods if period.when.year]
        own = [when for when in named if when.year in years] or named
        when = [Span(Role.PERIOD, when_words(own[0]))] if own else self._inherited(Task(), last)
        company = frame.said(Role.COMPANY) or last.frame.said(Role.COMPANY)
        return plainly(frame, [*company, *spans, *when], Task())

    def _fragments(self, document: Document) -> Iterator[Frame]:
        frame, last = self.frame, self.turns[-1]
        spans: Sequence[Span] = last.frame.spans
        if frame.question.periods or frame.said(*TIMES):
            spans = substituted(spans, TIMES, self._periods(last.frame.task, last))
        for role in (Role.COMPANY, Role.UNIT, Role.STATEMENT, Role.EXCLUDED, Role.NOUN):
            spans = substituted(spans, (role,), frame.said(role))
        measures, scopes = frame.said(Role.MEASURE), frame.said(*SCOPES)
        scoped = substituted(spans, SCOPES, scopes)
        options = [substituted(scoped, (Role.MEASURE,), measures)]
        if swapped := self._swapped(spans, document):
            options, measures = [swapped], []
        elif measures and not scopes and not any(subject.sense for subject in frame.subjects):
            # "What about Asia?" may name a part of the same measure, or another line.
            as_scope = substituted(spans, SCOPES, [replace(s, role=Role.SCOPE) for s in measures])
            options = [as_scope, *options] if last.frame.said(Role.MEASURE) else options
            if last.frame.said(*SCOPES):
                options.append([span for span in options[-1] if span.role not in SCOPES])
        elif len(scopes) == 1 and not measures:
            as_measure = [Span(Role.MEASURE, scopes[0].text)]  # without guessed senses
            options.append(substituted(spans, (Role.MEASURE,), as_measure))
        for own in options:
            base = replace(last.frame, defining=()) if measures else last.frame
            task = base.task._replace(manner=frame.task.manner) if measures else base.task
            is_known = last.is_answered and is_plain(task, own) and not base.defining
            yield (plainly if is_known else reworded)(base, own, task)

    def _swapped(self, spans: Sequence[Span], document: Document) -> list[Span] | None:
        """ "And York?" takes the place of "Leeds", whatever their roles, if one list has both."""
        new = self.frame.said(*NAMING)
        if len(new) != 1 or any(subject.sense for subject in self.frame.subjects):
            return None
        said = stems(new[0].text)
        kin = frozenset().union(*(each for each in _lists(document) if said in each))
        old = [span for span in spans if span.role in NAMING and stems(span.text) in kin]
        old = [span for span in old if max(span.senses.values(), default=0) <= SURE]
        if len(old) != 1:
            return None
        return [replace(new[0], role=span.role) if span is old[0] else span for span in spans]

    def _referent(self) -> Turn | None:
        """The turn whose subject is meant by "it", by "the value", or by a few of its words."""
        frame = self.frame
        said = frozenset().union(*map(self.own_stems, self.named))
        is_new = frame.question.periods or frame.task != Task() or self._shift
        is_narrowed = frame.said(*SCOPES, Role.COMPANY, Role.UNIT) and not frame.said(Role.MEASURE)
        if not (is_new or is_narrowed):
            return None  # It would be the same question again, so its own words must matter.
        if not any(span.role is Role.MEASURE for span in self.named):
            return self.turns[-1]
        senses = {subject.sense for subject in frame.subjects} - {None}
        for turn in reversed(self.turns):
            theirs = {subject.sense for subject in turn.frame.subjects}
            is_same = not senses or (self.points_back and not frame.bases)
            if said <= stems(" ".join(turn.frame.texts(*NAMING))) and (is_same or senses == theirs):
                return turn if is_same or not turn.frame.said(*SCOPES) else None
        return None

    def _on(self, referent: Turn, company: Sequence[Span]) -> Frame:
        frame, old, task = self.frame, referent.frame, self.frame.task
        known = stems(" ".join(old.texts(*NAMING)))
        new = [span for span in self.named if not self.own_stems(span) <= known]
        new += [s for s in frame.said(Role.SCOPE) if s not in new and not stems(s.text) <= known]
        subject = old.said(Role.MEASURE, Role.EXCLUDED, Role.STATEMENT)
        subject += [] if any(span.role in SCOPES for span in new) else old.said(*SCOPES)
        if not task.join and old.task.join and not new:
            # What grew, or was so in another year, is the whole ratio.
            subject += old.said(Role.BASE, Role.BASE_MEMBER)
            task = task._replace(join=old.task.join)
        task = task._replace(manner=task.manner or old.task.manner)
        rest = [*company, *new, *self._periods(task, referent), *frame.said(Role.UNIT)]
        base = replace(frame, defining=old.defining)
        if is_plain(task, [*subject, *rest]):
            return plainly(base, [*subject, *rest], task)
        asking = [
            s for s in frame.spans if s.role not in (*NAMING, *TIMES, Role.COMPANY, Role.UNIT)
        ]
        return reworded(
            base, substituted(asking, (), [Span(Role.ASKING, "for"), *subject, *rest]), task
        )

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
        own, old = frame.question.periods, whens_of(turn)
        if self._shift and (old or self.is_fragment):
            moved = [
                moved_by(when, self._shift) for when in old[-1 - bool(task.move or task.across) :]
            ]
            unknown = [Span(Role.PERIOD, "in the period beside that")]
            return spanning(moved, task) if moved and all(moved) else unknown
        if len(own) == 1 and own[0].kind is Kind.NAMED and old and (when := own[0].when):
            # "And Q1?" keeps the year, and "and 2023?" the quarter.
            if not when.year and (when.quarter or when.half or when.month):
                return spanning([replace(when, year=old[-1].year, fiscal=old[-1].fiscal)], task)
            if when == When(when.year) and turn.frame.question.years and self.is_fragment:
                day = None if old[-1].months else old[-1].day
                return spanning([replace(old[-1], year=when.year, day=day)], task)
        if own:
            return times_in(frame)
        unread = [
            span for span in frame.said(*TIMES) if self.own_stems(span) - stems("period time")
        ]
        return unread or self._inherited(task, turn)

    def _inherited(self, task: Task, turn: Turn) -> list[Span]:
        years = turn.frame.question.years
        if not (task.move or task.across is Across.PERIODS):
            return spanning(whens_of(turn)[-1:], task) if len(years) > 1 else times_in(turn.frame)
        alike = [each for each in self.turns if each.frame.subjects == turn.frame.subjects]
        whens = {when.year: when for each in alike for when in whens_of(each)}
        if len(years) == 1 and len(whens) > 1:
            latest = list(whens.values())[-2:] if task.move else list(whens.values())
            return spanning(sorted(latest, key=lambda when: when.year or 0), task)
        return times_in(turn.frame)


def _role(span: Span, frame: Frame) -> Role:
    """A few words do not show their roles: "by 4" is no measure, and "and capex?" no segment."""
    if span.role in NAMING and any(span.text == each.raw for each in frame.question.figures):
        return Role.FIGURE
    glossary = frame.question.glossary
    is_alone = span.role in SCOPES and len(frame.said(*NAMING)) == 1
    if is_alone and (glossary.concept(span.text) or glossary.formula(span.text)):
        return Role.MEASURE
    return span.role


def _lists(document: Document) -> Iterator[set[frozenset[str]]]:
    """The names in each column of text, and those of each table's rows."""
    for table in document.tables:
        yield {stems(row.path[-1]) for row in table.rows if row.path}
        for cells in table.survey.columns.values() if table.records else ():
            yield {stems(cell.raw) for cell in cells if cell.value is None}
