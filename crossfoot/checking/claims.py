"""What a memo claims: for each of its figures, the question whose answer it should be.

Each clause is read into a frame. One that names no subject, or no period, takes the last named.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from textwrap import shorten

from crossfoot.checking.clauses import CAUSE, Clause, clauses_of
from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Printed
from crossfoot.checking.wording import Role as Part
from crossfoot.checking.wording import move_in, names_nothing, role_after
from crossfoot.document.model import Cell, Sentence
from crossfoot.document.periods import When, find_periods, without_periods
from crossfoot.pipeline.periods import in_words
from crossfoot.question.frame import SURE, Frame
from crossfoot.question.periods import Kind, asked_periods
from crossfoot.question.rewording import TIMES, plainly, when_words
from crossfoot.question.roles import Role, Span
from crossfoot.question.task import Answer, Join, Lean, Manner, Move, Task, Test
from crossfoot.question.words import stems

_LONGEST = 400
"""Of a clause, in characters. The nearest words to its figure are the ones kept."""
_CLEAR = 0.8
_UNREAL = re.compile(
    r"\b(?:will|would|could|should|might|if|not|never|expect\w*|guidance|target\w*|forecast\w*)\b"
    r"|n['’]t\b",
    re.IGNORECASE,
)
_BASE = re.compile(
    r"\b(?:from|over|than|versus|vs\.?|against|compared \w+) (?:the )?"
    r"(?:(?:\w+ period|end) (?:in|of) )?$",
    re.I,
)
_SUBJECT = (Role.SCOPE, Role.MEMBER, Role.MEASURE)


@dataclass(frozen=True, slots=True)
class Assertion:
    within: Sentence | Cell
    figure: Printed | None
    """None for a bare "rose" or "fell"."""
    question: Frame | None
    """Asks for the figure. None where the memo states nothing that a report could settle."""
    task: Task = field(default_factory=Task)
    """As it was stated, with its test and its lean."""
    is_firm: bool = True
    """False where something was assumed, so that it may agree but cannot be said to differ."""
    moved: "Assertion | None" = None
    """The "rose" of "rose to $4.7 billion"."""
    narrowed: Frame | None = None
    """The same question about the part of the company that the heading may name."""


class Memo:
    def __init__(self, figures: Figures, read: Callable[[str], Frame]) -> None:
        self._figures, self._read = figures, read
        self._subject = self._verb = ""
        self._is_whole = True
        """Whether `_subject` is surely all that its clause was about."""
        self._when: When | None = None
        self._latest = 0
        """The latest year that has been named under these headings."""
        self._headings: tuple[str, ...] = ()
        self._lead: Frame | None = None
        """The first clause of the sentence in hand."""

    def assertions(self) -> Iterator[Assertion]:
        document = self._figures.document
        for sentence in document.sentences:
            if sentence.headings != self._headings:
                self._headings, self._subject, self._latest = sentence.headings, "", 0
                self._when = _named(" ".join(sentence.headings)) or self._when
            yield from self._in_sentence(sentence)
        for table in document.tables:
            yield from (self._in_cell(cell) for cell in table.cells if cell.value)

    def _in_sentence(self, sentence: Sentence) -> Iterator[Assertion]:
        text, is_real = sentence.text, not _UNREAL.search(sentence.text)
        figures = self._figures.in_sentence(sentence)
        if not (is_real and any(map(str.isalpha, text))):
            yield from (Assertion(sentence, figure, None) for figure in figures)
            return
        if not figures:
            if move_in(text) and (moved := self._movement(sentence, text)):
                yield moved
            elif not text.endswith("."):  # A title, in a format that has no headings.
                self._when = _named(text) or self._when
            return
        clauses, part = list(clauses_of(sentence)), None
        parts = [part := _part(clause, part) for clause in clauses]
        main = CAUSE.split(text)[0]
        current = (c for c, own in zip(clauses, parts, strict=True) if own is not Part.EARLIER)
        whens = (_named(f"{c.before} {c.after}") for c in current if c.start < len(main))
        rest = _named(clauses[0].before if Part.EARLIER in parts else main)
        said = next(filter(None, whens), None) or rest
        self._when = said or self._when
        years = {mention.when.year or 0 for mention in find_periods(text)} - {0}
        self._latest = max(self._latest, *years, 0)
        # Prose returns to its latest year without saying so.
        is_dated = bool(said) or not self._when or (self._when.year or 0) >= self._latest
        periods = {figure.item.period for figure in figures} - {None}
        is_listed = "respectively" in text or len(periods) == len(figures) > 1
        self._lead, asked = None, set()
        for at, (clause, figure, part) in enumerate(zip(clauses, figures, parts, strict=True)):
            if self._figures.facts.meaning(figure.item, sentence).forecast > SURE:
                yield Assertion(sentence, figure, None)
                continue
            if is_listed and (period := figure.item.period):
                before = " ".join(without_periods(clause.before).split())
                kept = "" if names_nothing(clause.after) else without_periods(clause.after).rstrip()
                clause = replace(clause, before=f"{before} ", after=f"{kept} in {in_words(period)}")
            found = self._in_clause(sentence, clause, figure, part)
            if question := found.question:
                # A sentence does not give one thing two values: one of them is something else.
                is_firm = question.text not in asked and _is_in_period(question, figure, part)
                found = replace(found, is_firm=found.is_firm and is_firm and is_dated)
                asked.add(question.text)
            if part is Part.LEVEL and not at and move_in(clause.before):
                words = clause.before.rstrip().rpartition(" ")[0]
                found = replace(found, moved=self._movement(sentence, words))
            yield found

    def _in_clause(
        self, sentence: Sentence, clause: Clause, figure: Printed, part: Part | None
    ) -> Assertion:
        before, after = clause.before[-_LONGEST:], clause.after[:_LONGEST]
        self._verb = move_in(before) or move_in(after) or self._verb
        is_firm = clause.is_whole and not CAUSE.search(sentence.text, 0, clause.start)
        if names_nothing(before) and self._subject and not _names_after(clause):
            verb = self._verb if part is Part.CHANGE else "was"
            frame = self._read(f"{self._subject} {verb} {clause.figure}{after}.")
        else:
            frame = self._read(f"{before}{clause.figure}{after}.")
            self._subject = " ".join(frame.texts(*_SUBJECT))
            if part is Part.CHANGE and not frame.task.move:
                is_firm = False
            leans = self._lead and (names_nothing(before) or _leans_on(self._lead, frame))
            self._is_whole = _is_clear(frame, clause) and not leans and not frame.excluded
        self._lead, task = self._lead or frame, frame.task
        is_firm = is_firm and self._is_whole and _is_clear(frame, clause)
        is_firm = is_firm and task.join in (Join.ONE, Join.SHARE, Join.RATIO)
        if not task.move or part is Part.EARLIER or before.split()[-1:] == ["to"]:
            task = task._replace(move=Move.LEVEL)
        elif task.move is not Move.COMPOUND:
            task = task._replace(move=Move.GROWTH if figure.item.unit == "percent" else Move.CHANGE)
        # A period that opens the sentence is that of its subject, and not of "from $4 million".
        is_opening = part is Part.EARLIER and _named(before) == self._when
        period, is_said = self._period(after if is_opening else f"{before} {after}", task, part)
        question = _question(frame, task, period)
        scope = Span(Role.SCOPE, without_periods("".join(self._headings[-1:])).strip())
        narrowed = _question(frame, task, period, scope) if scope.text else None
        return Assertion(sentence, figure, question, task, is_firm and is_said, None, narrowed)

    def _movement(self, sentence: Sentence, words: str) -> Assertion | None:
        words = shorten(words, _LONGEST, placeholder="")
        words = f"{self._subject} {move_in(words)}" if names_nothing(words) else words
        frame = self._read(f"Is it true that {words.rstrip('.')}?")
        task = frame.task
        if not (task.move and task.test is Test.BEYOND and frame.subjects):
            return None
        self._subject = " ".join(frame.texts(*_SUBJECT))
        self._is_whole = self._is_whole or not sentence.figures
        task = task._replace(move=Move.CHANGE)
        period, is_said = self._period(sentence.text if not sentence.figures else words, task, None)
        return Assertion(sentence, None, _question(frame, task, period), task, is_said)

    def _period(self, words: str, task: Task, part: Part | None) -> tuple[str, bool]:
        """Its period in words, and whether that is more than a guess."""
        periods = asked_periods(words)
        own, base = _named(words), _named(words, base=True)
        if part is Part.EARLIER:
            said = own or base
            is_year_before = any(period.kind is Kind.YEAR_BEFORE for period in periods)
            if said and (said != When(said.year, fiscal=said.fiscal) or not self._when):
                return when_words(said), True
            if self._when is None:
                return "the prior year", False
            year = said.year if said else (self._when.year or 0) - 1
            return when_words(_in_year(self._when, year)), bool(said or is_year_before)
        when = own or self._when
        relative = [p for p in periods if p.kind is not Kind.NAMED or not p.when.year]
        extra = [words[p.start : p.end] for p in relative if task.move or not when]
        is_plain = all(p.kind is Kind.YEAR_BEFORE and task.move for p in relative) or not when
        if task.move and base:
            when = when or _in_year(base, (base.year or 0) + 1)
            if base == When(base.year, fiscal=base.fiscal):
                base = _in_year(when, base.year)
            return f"from {when_words(base)} to {when_words(when)}", bool(own or self._when)
        named = [words[p.start : p.end] for p in periods if p.when.year]
        if len(named) > 1 or "since" in words:
            return " and ".join(named), False
        return " ".join([when_words(when) if when else "", *extra]).strip(), is_plain

    def _in_cell(self, cell: Cell) -> Assertion:
        figure = self._figures[cell]
        heads = (without_periods(name).strip(" ,") for name in cell.column_path)
        if not (cell.row_path and cell.period):
            return Assertion(cell, figure, None)
        name = shorten(" ".join((*heads, *cell.row_path[-2:])), _LONGEST, placeholder="")
        frame = self._read(f"What was {name} in {in_words(cell.period)}?")
        # Among a row's amounts, a percentage is their change or their share, under any header.
        is_firm = cell.unit != "percent" or not frame.task.move
        question = _question(frame, frame.task, in_words(cell.period))
        return Assertion(cell, figure, question, frame.task._replace(lean=Lean.HIGH), is_firm)


def _question(frame: Frame, task: Task, period: str, *more: Span) -> Frame | None:
    is_one = not task.across and task.join is not Join.VERSUS and task.test is not Test.BETWEEN
    if not (frame.subjects and is_one) or task.manner is Manner.FREE or frame.defining:
        return None
    spans = [*more, *(span for span in frame.spans if span.role not in TIMES)]
    spans += [Span(Role.PERIOD, period)] * bool(period)
    return plainly(
        frame, spans, task._replace(answer=Answer.NUMBER, test=Test.NONE, lean=Lean.HIGH)
    )


def _is_clear(frame: Frame, clause: Clause) -> bool:
    """Whether it was read as one name, in one piece, which the figure is no part of."""
    is_within = clause.figure.strip("$()") in " ".join(frame.texts(*_SUBJECT))
    return frame.clarity > _CLEAR and len(frame.said(Role.MEASURE)) < 2 and not is_within


def _leans_on(lead: Frame, later: Frame) -> bool:
    """Whether a later clause may be about the first one's scope, or be short for its subject."""
    first, own = (stems(" ".join(each.texts(*_SUBJECT))) for each in (lead, later))
    narrowing = (Role.SCOPE, Role.MEMBER, Role.EXCLUDED)
    return own < first or bool(lead.said(*narrowing) and not later.said(*narrowing))


def _is_in_period(question: Frame, figure: Printed, part: Part | None) -> bool:
    """Whether the reader, which dates each figure of a sentence, gave this one the same year."""
    period, years = figure.item.period, question.question.years
    if period is None or not years or part is Part.EARLIER:
        return True
    return bool(years & {period.year, period.fiscal_year})


def _part(clause: Clause, last: Part | None) -> Part | None:
    """ "Or 13%" goes on as the figure before it did, unless it is "or 13% of sales"."""
    if clause.is_comparison:
        return Part.EARLIER
    part = role_after(clause.before, last)
    if move_in(" ".join(clause.after.split()[:1])):
        return Part.CHANGE
    return Part.LEVEL if part is last is Part.CHANGE and _is_share(clause) else part


def _is_share(clause: Clause) -> bool:
    return clause.figure.endswith(("%", "percent")) and clause.after.split()[:1] == ["of"]


def _names_after(clause: Clause) -> bool:
    """As "we had $5 million of debt" does."""
    return not (names_nothing(clause.after) or _is_share(clause))


def _named(words: str, *, base: bool = False) -> When | None:
    """The last period with a year that is spoken of or, with `base`, compared against."""
    found: Sequence[When] = [
        mention.when
        for mention in find_periods(words)
        if mention.when.year and bool(_BASE.search(words[: mention.start][-60:])) == base
    ]
    return found[-1] if found else None


def _in_year(when: When, year: int | None) -> When:
    """The day may differ, where a year is 52 weeks."""
    return replace(when, year=year, day=None)
