"""A program over records, set against its question: what bars it, and what the judge is told."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crossfoot.document.model import Document
from crossfoot.executor.rows import Rows
from crossfoot.executor.trace import Trace
from crossfoot.pipeline.company import for_report
from crossfoot.pipeline.measuring import not_spent
from crossfoot.pipeline.objections import Review
from crossfoot.pipeline.records import adding, cues
from crossfoot.pipeline.records.measures import Measure
from crossfoot.pipeline.records.nature import ADDING, nature_of, spelled
from crossfoot.pipeline.records.request import ORDERING, Request
from crossfoot.question.frame import Frame
from crossfoot.question.roles import Role
from crossfoot.question.task import Answer, Gather, Manner
from crossfoot.question.words import stems
from crossfoot.records.model import Field, Type

_RELATING = stems("same other consecutive only than different alphabetically longer again")


@dataclass(frozen=True)
class Plan:
    request: Request
    measures: tuple[Measure, ...]
    marks: tuple[str, ...]
    unused: int
    """How many columns the question names that the program has no part for."""
    covers: int
    keys: frozenset[Field]
    """The columns that it groups or answers by."""


class RecordsReview(Review):
    """Its cells are whole columns, so what is asked of single figures is asked of none."""

    def __init__(self, document: Document, frame: Frame, trace: Trace, plan: Plan) -> None:
        super().__init__(document, frame, replace(trace, steps=()), None)
        self.trace, self.plan = trace, plan

    @property
    def doubt(self) -> str | None:
        request = self.plan.request
        if not request.foreign:
            return None
        return f'No row or column has "{request.phrase(request.foreign)}".'

    @property
    def unproven(self) -> str | None:
        request, concept = self.plan.request, self.frame.question.glossary.concept
        asked = {concept(subject.name) for subject in self.frame.subjects} - {None}
        for measure in self.plan.measures:
            known = {concept(spelled(field)) for field in measure.fields} - {None}
            is_another = asked and known and asked.isdisjoint(known) and request.unlinked
            if is_another or "guessed" in measure.marks:
                return f'No column is named for "{request.phrase(request.unlinked)}".'
        # "Online sales" are not all the sales.
        starts = {min(mention.words) for mention in request.measured}
        if before := {request.said.words[n].stem for n in request.foreign if n + 1 in starts}:
            scopes = for_report(self.frame, self.document).texts(Role.SCOPE)
            if before & stems(" ".join(scopes)):
                return self.doubt
        return not_spent(self.frame, (spelled(f) for own in self.plan.measures for f in own.fields))

    @property
    def is_sound(self) -> bool:
        """Whether every word that names something was linked, and to just that."""
        request = self.plan.request
        is_linked = not request.foreign and request.is_exact
        is_plain = not (self.plan.unused or self.objection or self._left(ORDERING | _RELATING))
        is_chosen = any(measure.marks.get("among") for measure in self.plan.measures)
        is_chosen = is_chosen or "key guessed" in request.marks
        is_chosen = is_chosen or bool(request.periods and request.clock.is_chosen)
        is_chosen = is_chosen or self._is_unranked
        is_about = request.cover or request.has(stems("rows records entries"))
        return is_linked and is_plain and not is_chosen and bool(is_about)

    @property
    def _is_unranked(self) -> bool:
        """Whether it ranks, though no word says which end is wanted."""
        done = {step.operation.removeprefix("arg") for step in self.trace.steps}
        ends = (
            cues.HIGH | cues.LOW | stems("top bottom more less higher lower fewer peak best worst")
        )
        return bool(done & {"max", "min", "top", "bottom"}) and not self.plan.request.has(ends)

    @cached_property
    def gathered(self) -> adding.Gathered:
        return adding.gathered_in(self.trace)

    def _objections(self) -> Iterator[str | None]:
        frame, request = self.frame, self.plan.request
        if request.task.answer is Answer.PROSE or frame.defining:
            yield "The question asks for more than rows can be kept and added for."
        if frame.rank and not any(
            step.operation.endswith(("est", "top", "bottom")) for step in self.trace.steps
        ):
            yield f'No reading makes use of "{frame.texts(Role.RANK)[0]}".'
        if self.trace.value == ():
            yield "No row matches."
        if "latest" in request.marks and "end" not in self.plan.marks:
            yield "No reading keeps only the latest rows. Name a date."
        done = {step.operation for step in self.trace.steps}
        for word in cues.undone(request.free, done, request.task):
            yield f'No reading makes use of "{word}".'
        is_grouped = (
            "periods" in done or request.task.move or self.plan.keys & {*request.clock.fields}
        )
        if request.unit and request.clock.fields and not (is_grouped or request.periods):
            yield f"No reading goes by {request.unit}."
        if request.task.manner is Manner.COUNTED and request.task.gather is Gather.EXTREME:
            yield "The question asks how many, and this reading gives the highest or the lowest."
        if request.task.gather is Gather.EACH and self.plan.unused:
            yield "Rows can be grouped by one column at a time."
        yield self._wrong_unit()
        yield self.mixture
        called = frozenset(request.said.words[n].stem for n in request.unlinked)
        for operation, rows in self.gathered:
            if operation == "sum":
                yield adding.overlap(rows, request.clock)
            if operation == "sum" and not rows.make:
                adds = all(each.adds for each in self.plan.measures)
                nature = nature_of(rows.column, called)
                yield adding.unaddable(rows, nature, request.clock, adds=adds)
            if operation == "sum" and is_a_series(request) and _is_one_a_period(rows, request):
                yield "The rows are a series over time. Name a period, or ask for their total."

    @cached_property
    def mixture(self) -> str | None:
        """Why the rows are of unlike things, which no other reading may gather either."""
        return adding.mixture(self.gathered, self.plan.keys if self.trace.labels else ())

    def _left(self, wanted: frozenset[str]) -> int:
        """How many such words of the question have no part in the program."""
        request, task = self.plan.request, self.plan.request.task
        taken = {"abov", "below", "than"} if task.join or task.move else set()
        taken |= (
            {"top", "bottom"} if task.gather and (request.numbers or self.frame.rank) else set()
        )
        taken |= {"different"} if task.gather is Gather.DISTINCT else set()
        taken |= {"other", "than"} if request.dropped else set()
        taken |= ORDERING if {"end", "beside"} & set(self.plan.marks) else set()
        return sum(stem in wanted - taken for stem, _ in request.free)

    def features(self) -> Iterator[tuple[str, float]]:
        plan, request, task = self.plan, self.plan.request, self.plan.request.task
        said, values = request.said, request.values
        roles = [said.roles[n] for n in request.foreign]
        columns = [
            mention
            for mention in request.cover
            if not (mention.values or mention in request.row_names)
        ]
        is_counted = not plan.measures[0].fields
        measuring = sum(role in (Role.MEASURE, Role.BASE, Role.TESTED) for role in roles)
        is_named = not plan.measures[0].marks.keys() - {"budgeted"}
        yield "program", 1
        yield "sound", self.is_sound
        yield "words beside the column", min(measuring, 2) * is_named
        yield "words for no column", min(measuring, 3) * (not is_named)
        yield "several words for a count", is_counted and measuring + roles.count(Role.ROWS) > 1
        yield "unlinked noun", Role.NOUN in roles
        yield "unlinked rows", Role.ROWS in roles
        yield "strange words", math.log1p(roles.count(Role.ASKING))
        yield "words known elsewhere", len(request.unlinked) > len(request.foreign)
        yield "part of a name", 1 - min((m.coverage for m in columns), default=1)
        yield "part of a value", 1 - min((m.coverage for m in values), default=1)
        yield "loose name", any(m.loose for m in columns)
        yield "loose value", any(m.loose for m in values)
        yield "several values", any(len(m.values) > 1 for m in values)
        yield "asking value", any(not any(map(said.names, m.words)) for m in values)
        yield "other links", math.log(plan.covers)
        is_based = any(said.plays(m, Role.BASE, Role.BASE_MEMBER) for m in values)
        yield "base unused", is_based and not task.join
        starts = {min(mention.words) for mention in columns}
        yield "word before the column", any(n + 1 in starts for n in request.foreign)
        yield "unused columns", min(plan.unused, 2)
        yield "unkept", not (values or request.periods or request.conditions or request.bounds)
        yield "tested", bool(request.bounds)
        yield "bare count", is_counted and bool(request.foreign) and len(self.trace.steps) == 1
        yield "test without a figure", bool(task.test) and not request.bounds and not task.join
        yield "dated", bool(request.periods)
        yield "date chosen", bool(request.periods) and request.clock.is_chosen
        yield "order words", min(self._left(ORDERING), 1)
        yield "relating words", min(self._left(_RELATING), 2)
        yield "free", task.manner is Manner.FREE
        yield "unranked", self._is_unranked
        yield "compared", bool(task.join or task.move)
        yield "chooses", task.gather in (Gather.WHICH, Gather.EXTREME)
        yield "certainty", self.frame.certainty
        yield "clarity", self.frame.clarity
        adds = any(operation == "sum" for operation, _ in self.gathered)
        yield "adds unasked", adds and not (said.has(ADDING) or task.gather is Gather.SUM)
        yield "by row, though a total is asked", "by row" in plan.marks and said.has(ADDING)
        yield "nil", self.trace.value == 0 and not isinstance(self.trace.value, bool)
        yield "tie", task.gather is Gather.WHICH and isinstance(self.trace.value, tuple)
        yield (
            "echo",
            isinstance(self.trace.value, str)
            and stems(self.trace.value) <= self.frame.question.stems
            and task.gather is not Gather.WHICH,
        )
        yield "unlisted", task.answer is Answer.LIST and "key assumed" in request.marks
        is_text = isinstance(self.trace.value, str)
        yield "text for a number", is_text and task.answer is Answer.NUMBER
        yield "among prose", bool(self.document.sentences)
        yield from ((mark, 1) for mark in (*plan.marks, *request.marks))
        for measure in plan.measures:
            yield from ((name.replace("_", " "), value) for name, value in measure.marks.items())


def is_a_series(request: Request) -> bool:
    """Whether a question with no period may mean the latest, as it would of a report."""
    clock, task = request.clock, request.task
    is_bare = not (request.periods or request.bounds or task.gather or request.has(ADDING))
    is_coarse = clock.dates is None or not request.records.of_type(Type.TEXT)
    days = (when and when.day for field in clock.fields for when in clock.whens_of(field))
    is_coarse = is_coarse or not any(days)
    return is_bare and bool(clock.fields) and is_coarse


def _is_one_a_period(rows: Rows, request: Request) -> bool:
    codes = np.stack([field.codes[rows.positions] for field in request.clock.fields])
    return bool(np.unique(codes, axis=1).shape[1] == len(rows))
