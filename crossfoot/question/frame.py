"""The frame: what a question asks, with each constraint tied to its words.

A question is read into a frame once. Everything after that, from retrieval to the judge, sees only
the frame.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from crossfoot.document.model import Figure
from crossfoot.document.scales import Note, read_note
from crossfoot.facts.model import TableKind
from crossfoot.question.analysis import Question, analyse
from crossfoot.question.definitions import defined
from crossfoot.question.expressions import Expression
from crossfoot.question.glossary import Glossary, load_glossary
from crossfoot.question.periods import AskedPeriod, asked_periods, rank_in
from crossfoot.question.roles import NAMING, Role, Span
from crossfoot.question.task import Across, Join, Task

LISTS = re.compile(r"\s*(?:\b(?:and|or|plus)\b|[&+,])\s*", re.IGNORECASE)
SURE = 0.5
"""A sense with this probability is taken to be the one meant."""


@dataclass(frozen=True, slots=True)
class Subject:
    """One series to be found in the report: "revenue", in the scope "Europe"."""

    name: str
    scope: tuple[str, ...] = ()
    senses: Mapping[str, float] = field(default_factory=dict, compare=False)

    @property
    def text(self) -> str:
        return " ".join((*self.scope, self.name)).strip()

    @property
    def sense(self) -> str | None:
        return next((name for name, chance in self.senses.items() if chance > SURE), None)

    def within(self, *scope: str) -> "Subject":
        return replace(self, scope=tuple(dict.fromkeys((*scope, *self.scope))))


@dataclass(frozen=True, eq=False)
class Frame:
    text: str
    """As it was typed."""
    question: Question
    """The same without its asides and its definition: what the retriever and generator read."""
    task: Task
    spans: tuple[Span, ...]
    """Placed in `question.text`."""
    certainty: float = 1.0
    """The probability of the least sure of the choices in `task`."""
    clarity: float = 1.0
    """The same for the roles of its words."""
    rivals: tuple[tuple[Task, float], ...] = ()
    """The next likeliest tasks, each with its certainty."""
    strange: frozenset[str] = frozenset()
    """The stems taken as mere asking, or as part of a concept's name, as none in training was."""
    taught: frozenset[str] = frozenset()
    """The stems of the user's corrections, which mean what they were taught to."""
    defining: tuple[Span, ...] = ()
    is_look_up: bool = False
    """Whether it is only one subject of a question, asked for by itself."""

    def said(self, *roles: Role) -> list[Span]:
        return [span for span in self.spans if span.role in roles]

    def texts(self, *roles: Role) -> tuple[str, ...]:
        return tuple(span.text for span in self.said(*roles))

    @cached_property
    def definition(self) -> Expression | None:
        """None where there is none, or it cannot be read."""
        year = max(self.question.years, default=None)
        return defined(self.defining, year) if self.defining else None

    @cached_property
    def subjects(self) -> list[Subject]:
        """What is asked about, but for the bases."""
        measures, members = self.said(Role.MEASURE), self.texts(Role.MEMBER)
        several = self.task.join in (Join.SUM, Join.PRODUCT) or self.task.across is Across.NAMED
        several = several or (self.task.join is Join.SHARE and len(measures) > 1)
        if not several:
            return [self._subject(measures).within(*members)] if measures or self._scoped else []
        if len(measures) == len(members) == len(scopes := self.texts(Role.SCOPE)) == 1:
            alone = replace(self._subject(measures), scope=())
            return [alone.within(member) for member in (*members, *scopes)]
        if len(members) > 1:
            return [self._subject(measures).within(member) for member in members]
        return [self._subject([span]).within(*members) for span in measures]

    @cached_property
    def bases(self) -> list[Subject]:
        spans, members = self.said(Role.BASE), self.texts(Role.BASE_MEMBER)
        if not spans:
            whole = self._subject(self.said(Role.MEASURE))
            return [whole.within(*members)] if members else []
        # "Of investments at fair value" is one base, though a small word parts its name.
        gaps = (self.question.text[a.end : b.start] for a, b in pairwise(spans))
        is_one = self.task.join and not any(map(LISTS.search, gaps))
        bases = [self._subject(own).within(*members) for own in ([spans] if is_one else zip(spans))]
        if not members and self.subjects and bases[0].sense == self.subjects[0].sense is not None:
            # "Europe revenue as a share of revenue": the scope cannot be on both sides.
            return [replace(base, scope=()) for base in bases]
        return bases

    @cached_property
    def concepts(self) -> dict[str, float]:
        """Those that its words may name, or that its formulas need, with their probabilities."""
        found: dict[str, float] = {}
        for span in (*self.said(*NAMING), *self.defining):
            for concept, chance in self.question.glossary.concepts_for(span.text, span.senses):
                found[concept] = max(chance, found.get(concept, 0.0))
        return found

    @cached_property
    def tested(self) -> Subject | None:
        spans = self.said(Role.TESTED)
        return replace(self._subject(spans), scope=()) if spans else None

    @cached_property
    def excluded(self) -> list[Subject]:
        spans = (span for span in self.said(Role.EXCLUDED) if not _is_a_year(span))
        return [Subject(span.text, (), span.senses) for span in spans]

    @cached_property
    def excluded_years(self) -> frozenset[int]:
        periods = (
            p for s in self.said(Role.EXCLUDED) if _is_a_year(s) for p in asked_periods(s.text)
        )
        return frozenset(period.when.year for period in periods if period.when.year)

    @cached_property
    def figures(self) -> list[Figure]:
        """Those that it claims or tests against."""
        spans = self.said(Role.FIGURE)
        return [figure for figure in self.question.figures if _touches(figure, spans)]

    @cached_property
    def rank(self) -> int | None:
        """The 2 of "second highest", or the 3 of "top three"."""
        return next(filter(None, map(rank_in, self.texts(Role.RANK))), None)

    @cached_property
    def base_period(self) -> AskedPeriod | None:
        spans = self.said(Role.BASE_PERIOD)
        return next((each for each in self.question.periods if _touches(each, spans)), None)

    @cached_property
    def unread_periods(self) -> list[str]:
        """Words about time that name no period which can be worked out."""
        spans, periods = self.said(Role.PERIOD, Role.BASE_PERIOD), self.question.periods
        return [] if periods else [span.text for span in spans]

    @cached_property
    def statements(self) -> frozenset[TableKind]:
        senses = (Subject("", (), span.senses).sense for span in self.said(Role.STATEMENT))
        return frozenset(kind for sense in senses for kind in TableKind if kind == sense)

    @cached_property
    def unit(self) -> Note:
        """The scale to show the answer in, and the currency that it must have."""
        return read_note(f"(in {' '.join(self.texts(Role.UNIT))})")

    @property
    def scale(self) -> Fraction | None:
        return self.unit.scale

    def about(self, subject: Subject, *, by: str | None = None) -> "Frame":
        """The look-up of one subject in the same periods, or `by` a noun, of all its members."""
        parts: list[tuple[Role, str, Mapping[str, float]]]
        parts = [(Role.SCOPE, text, {}) for text in subject.scope]
        spans = _placed([*parts, (Role.MEASURE, subject.name, subject.senses)])
        if by is not None:
            spans = _placed([(Role.ASKING, "by", {}), (Role.NOUN, by, {})], spans)
        periods = [self.question.said(period) for period in self.question.periods]
        spans = _placed([(Role.PERIOD, ", ".join(periods), {})], spans)
        spans = _placed([(s.role, s.text, s.senses) for s in self.said(Role.STATEMENT)], spans)
        text = " ".join(span.text for span in spans)
        task = Task(across=Across.NOTHING if by is None else Across.MEMBERS)
        task = task._replace(manner=self.task.manner)
        return replace(frame_of(text, spans, task, self.question.glossary), is_look_up=True)

    @property
    def _scoped(self) -> bool:
        return bool(self.said(Role.SCOPE, Role.MEMBER))

    def _subject(self, spans: Sequence[Span]) -> Subject:
        spans = list({span.text.lower(): span for span in spans}.values())
        shared = set.intersection(*(set(span.senses) for span in spans)) if spans else ()
        senses = {name: min(span.senses[name] for span in spans) for name in sorted(shared)}
        return Subject(" ".join(span.text for span in spans), self.texts(Role.SCOPE), senses)


def frame_of(text: str, spans: Sequence[Span], task: Task, glossary: Glossary) -> Frame:
    """`spans` cover all the words of `text`."""
    kept: list[Span] = []
    core, previous = "", None
    for span in spans:
        if span.role is not Role.ASIDE and not span.role.defines:
            core += " " * (bool(core) and previous != span.start)
            kept.append(replace(span, start=len(core)))
            core, previous = core + span.text, span.end
    defining = tuple(span for span in spans if span.role.defines)
    if not any(span.role is not Role.ASKING for span in kept) and not defining:
        core, kept = text, [replace(span, role=Role.ASKING) for span in spans]
    question = analyse(core, glossary)
    if dated := [span.text for span in defining if span.role is Role.TERM_PERIOD]:
        years = analyse(", ".join(dated), glossary).years
        if years and not question.periods:
            question = analyse(f"{core} {max(years)}", glossary)
    # The 2030 of "notes due 2030" names the notes, and the 2022 of "excluding 2022" is not asked.
    names = [span for span in kept if span.role in NAMING]
    periods = (
        period
        for period in question.periods
        if not any(span.start <= period.start and period.end <= span.end for span in names)
        or (period.when.month and not period.when.year)
    )
    question = replace(question, periods=tuple(periods))
    return Frame(text, question, task, tuple(kept), defining=defining)


def plain_frame(text: str) -> Frame:
    """Of a question that no network has read: all its words only ask."""
    return frame_of(text, [Span(Role.ASKING, text)], Task(), load_glossary())


def _placed(
    parts: Iterable[tuple[Role, str, Mapping[str, float]]], before: Sequence[Span] = ()
) -> list[Span]:
    spans = list(before)
    for role, text, senses in parts:
        if text:
            spans.append(Span(role, text, spans[-1].end + 1 if spans else 0, senses))
    return spans


def _touches(part: Figure | AskedPeriod, spans: Sequence[Span]) -> bool:
    return any(span.start < part.end and part.start < span.end for span in spans)


def _is_a_year(span: Span) -> bool:
    question = analyse(span.text)
    return bool(question.years) and not question.subject
