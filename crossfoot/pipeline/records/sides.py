"""The rows that a request keeps: one lot, or the two that it sets against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crossfoot.executor.terms import Term, node
from crossfoot.pipeline.records.filters import Filter, Filters, Refusal, column, keeping
from crossfoot.pipeline.records.measures import Measure
from crossfoot.pipeline.records.mentions import Mention
from crossfoot.pipeline.records.nature import ACTUAL, PLANS, gaps_in, scenario_column
from crossfoot.pipeline.records.request import Request
from crossfoot.pipeline.records.timing import shifted
from crossfoot.question.periods import Kind
from crossfoot.question.roles import Role
from crossfoot.question.task import Join
from crossfoot.question.words import stems

_BASES = (Role.BASE, Role.BASE_MEMBER)
_PAIRED = (Join.VERSUS, Join.DIFFERENCE, Join.RATIO, Join.VARIANCE, Join.SHARE)


@dataclass(frozen=True)
class Side:
    measure: Measure
    filters: Filters
    is_added: bool = False
    """Whether it is one of several periods that are added up, and not compared."""

    def bounded(self, request: Request) -> "Side":
        """With the question's figures as conditions on each row."""
        drops, tests = [], []
        for bound in request.bounds:
            field = bound.tested.field if bound.tested else next(iter(self.measure.fields), None)
            if field is None:
                raise Refusal(f"No column was named for {bound.figure.text} to be tested on.")
            if gaps := gaps_in(field, adding=False):
                drops.append(keeping(field, gaps, "drop"))
            tests.append(Filter(field, bound.operation, (bound.figure,)))
        return replace(self, filters=(*dict.fromkeys(drops), *self.filters, *tests))

    def count(self, request: Request) -> Term:
        filters = self.filters
        if filters and filters[-1].operation != "drop":
            return node("count", column(filters[-1].field, filters))
        fullest = min(request.records.fields, key=lambda field: int(field.blank[field.codes].sum()))
        return node("count", column(fullest, filters))


def sides_of(request: Request, measures: Sequence[Measure]) -> list[Side]:
    """The base comes last."""
    task, is_single = request.task, len(measures) == 1
    is_paired = task.join in _PAIRED and is_single
    pair = _pair(request) if is_paired else []
    is_timed = bool(task.move) or (is_paired and not pair and len(request.periods) == 2)
    is_timed = is_timed and (bool(task.move) or task.join is not Join.SHARE)
    spans = request.clock.spans(request.said, request.periods, ranges=not is_timed)
    shared = request.conditions + request.filters(m for m in request.values if m not in pair)
    if not any(m.field is scenario_column(request.records) for m in request.values):
        shared += _actual(request)
    if is_timed:
        if pair or not is_single:
            raise Refusal("Ask for the comparison in each period by itself.")
        return [Side(measures[0], shared + span) for span in _new_and_old(request, spans)]
    if spans[1:]:
        if task.join in _PAIRED or not is_single:
            raise Refusal("Ask for one period or one range of dates at a time.")
        return [Side(measures[0], shared + span, True) for span in dict.fromkeys(spans)]
    timed = spans[0] if spans else ()
    if pair:
        own = [_actual(request), *(request.filters([mention]) for mention in pair)][-2:]
        return [Side(measures[0], shared + timed + filters) for filters in own]
    if task.join is Join.SHARE and is_single:
        base = Side(measures[0], _actual(request) + _whole(request) + timed)
        return [Side(measures[0], shared + timed), base]
    if is_paired and not (task.gather and task.across):
        raise Refusal("The two things to compare could not be told apart.")
    return [Side(measure, shared + timed) for measure in measures]


def _pair(request: Request) -> list[Mention]:
    """Two values of one column, or the plan that actuals are set against."""
    kept = [mention for mention in request.values if mention not in request.dropped]
    for field in dict.fromkeys(mention.field for mention in kept):
        own = [mention for mention in kept if mention.field is field]
        if field is scenario_column(request.records):
            return [m for m in own if stems(m.values[0]) & PLANS][:1]
        if len(own) == 2 and request.task.join is not Join.SHARE:
            return sorted(own, key=lambda mention: request.said.plays(mention, *_BASES))
    return []


def _actual(request: Request) -> Filters:
    field = scenario_column(request.records)
    return (keeping(field, [t for t in field.texts if stems(t) == ACTUAL]),) if field else ()


def _whole(request: Request) -> Filters:
    """What a share is of."""
    said = request.said
    parts = [m for m in request.values if said.plays(m, Role.MEASURE, Role.MEMBER)]
    if request.bounds or request.conditions:
        parts = []
        request.marks |= {"part assumed"} if request.values else set()
    elif not parts or len({mention.field for mention in parts}) > 1:
        parts = [m for m in request.values if not said.plays(m, *_BASES)] or request.values
        if not parts:
            raise Refusal("The part whose share is wanted is in no row.")
        if len({mention.field for mention in parts}) > 1:
            request.marks.add("part assumed")
        parts = [mention for mention in parts if mention.field is parts[-1].field]
    fields = {mention.field for mention in parts}
    return request.filters(m for m in request.values if m.field not in fields)


def _new_and_old(request: Request, spans: Sequence[Filters]) -> list[Filters]:
    whens = request.clock.settled(request.said, request.periods)
    if len(spans) == 2:
        order = [(w.year or 0, w.month or 3 * (w.quarter or 0), w.day or 0) for w in whens]
        base = request.said.frame.base_period
        is_turned = base == request.periods[0] if base else order[0] < order[1]
        return list(spans[::-1] if is_turned else spans)
    if len(spans) != 1:
        raise Refusal("Say which periods to compare.")
    (when,) = whens
    is_yearly = request.step is Kind.YEAR_BEFORE and when.year
    old = replace(when, year=(when.year or 0) - 1) if is_yearly else shifted(when, -1)
    if not request.step and not request.unit and (when.month or when.quarter):
        request.marks.add("base assumed")
    return [spans[0], request.clock.passing(old)]
