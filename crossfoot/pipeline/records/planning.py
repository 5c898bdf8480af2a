"""Programs over columns, built from a request: keep some rows, then add, count, group or choose.

highest salary in Leeds  ->  keep(T1!C:C, "Leeds"), where(T1!E:E, #0), max(#1)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Constant
from crossfoot.pipeline.records.filters import Filters, Refusal, column, keeping, whole
from crossfoot.pipeline.records.measures import Measure
from crossfoot.pipeline.records.mentions import Mention
from crossfoot.pipeline.records.nature import (
    ACTUAL,
    ADDING,
    LEFT,
    PLANS,
    name_of,
    scenario_column,
)
from crossfoot.pipeline.records.request import Request
from crossfoot.pipeline.records.timing import shifted
from crossfoot.question.periods import Kind
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Manner, Move, Test, Within
from crossfoot.question.words import stems
from crossfoot.records.model import Field, Type

_ZERO, _ONE = Constant("0"), Constant("1")
_STATISTICS = {Gather.SUM: "sum", Gather.AVERAGE: "average", Gather.MEDIAN: "median"}
_AVERAGING = stems("average avg mean")
_BASES = (Role.BASE, Role.BASE_MEMBER)
_EXISTING = frozenset({"any", "there", "anyon", "ever"})

Built = tuple[Term, tuple[str, ...]]
"""A term, and the choices that were made on the way, for the judge to weigh."""


@dataclass(frozen=True)
class Side:
    measure: Measure
    filters: Filters


@dataclass(frozen=True)
class Key:
    """What rows are grouped by: a column, or a unit of time."""

    field: Field | None = None
    unit: str = ""


class Planner:
    def __init__(self, request: Request, measures: Sequence[Measure]) -> None:
        self._request, self._measures, self._said = request, measures, request.said
        self._task, self._rank = request.task, request.said.frame.rank
        self._high = self._task.lean is Lean.HIGH
        named = {stem for each in measures for field in each.fields for stem in name_of(field)}
        is_mean = self._said.has(_AVERAGING - named) or self._task.within is Within.AVERAGE
        self._within = "average" if is_mean and measures[0].fields else "sum"
        self.used: set[Field] = set()

    def terms(self) -> Iterator[Built]:
        request, task = self._request, self._task
        sides = self._sides()
        is_rows = len(sides) == 1 and not task.move
        is_listed = task.answer in (Answer.LABEL, Answer.LIST)
        if task.answer is Answer.TRUTH and is_rows and self._said.has(_EXISTING):
            yield node("greater", self._count(self._bounded(sides[0])), _ZERO), ("exists",)
        elif task.answer is Answer.TRUTH:
            yield self._truth(sides), ()
        elif task.gather or is_listed or (task.manner is Manner.COUNTED and request.nouns):
            if is_rows:
                yield from self._of_rows(sides[0])
            else:
                yield from self._of_groups(sides, self._key())
        else:
            yield self._joined([self._amount(each) for each in self._all_bounded(sides)]), ()

    def _sides(self) -> list[Side]:
        """One, or the two that are set against each other, the base last."""
        request, task, measures = self._request, self._task, self._measures
        clock, said, values = request.clock, self._said, list(request.values)
        is_paired = task.join in (Join.VERSUS, Join.DIFFERENCE, Join.RATIO, Join.VARIANCE)
        is_paired = is_paired or task.join is Join.SHARE
        pair = self._pair() if is_paired and len(measures) == 1 else []
        is_timed = bool(task.move) or (is_paired and len(measures) == 1 and not pair)
        is_timed = is_timed and (bool(task.move) or len(request.periods) == 2)
        spans = clock.spans(said, request.periods, ranges=not is_timed)
        shared = request.conditions + request.filters(m for m in values if m not in pair)
        if not any(m.field is scenario_column(request.records) for m in values):
            shared += self._actual()
        if is_timed:
            if len(measures) > 1 or pair:
                raise Refusal("Ask for the comparison in each period by itself.")
            return [Side(measures[0], shared + span) for span in self._new_and_old(spans)]
        if len(spans) > 1:
            spans = [self._either(spans)]
        timed = spans[0] if spans else ()
        if pair:
            own = [request.filters([m]) for m in pair]
            return [Side(measures[0], shared + timed + f) for f in (*[self._actual()], *own)[-2:]]
        if task.join is Join.SHARE and len(measures) == 1:
            base = Side(measures[0], self._actual() + self._whole() + timed)
            return [Side(measures[0], shared + timed), base]
        if is_paired and len(measures) == 1 and not (task.gather and task.across):
            raise Refusal("The two things to compare could not be told apart.")
        return [Side(measure, shared + timed) for measure in measures]

    def _pair(self) -> list[Mention]:
        """Two values of one column, or the plan that actuals are set against."""
        request, said = self._request, self._said
        kept = [mention for mention in request.values if mention not in request.dropped]
        for field in dict.fromkeys(mention.field for mention in kept):
            own = [mention for mention in kept if mention.field is field]
            if field is scenario_column(request.records):
                return [m for m in own if stems(m.values[0]) & PLANS][:1]
            if len(own) == 2 and (self._task.join is not Join.SHARE):
                return sorted(own, key=lambda mention: said.plays(mention, *_BASES))
        return []

    def _actual(self) -> Filters:
        field = scenario_column(self._request.records)
        texts = [text for text in field.texts if stems(text) == ACTUAL] if field else []
        return (keeping(field, texts),) if field else ()

    def _whole(self) -> Filters:
        """What a share is of."""
        request, said = self._request, self._said
        parts = [m for m in request.values if said.plays(m, Role.MEASURE, Role.MEMBER)]
        if request.figures or request.conditions:
            parts = []
        elif not parts or len({mention.field for mention in parts}) > 1:
            parts = [m for m in request.values if not said.plays(m, *_BASES)] or request.values
            if not parts:
                raise Refusal("The part whose share is wanted is in no row.")
            if len({mention.field for mention in parts}) > 1:
                request.marks.add("part assumed")
            parts = [mention for mention in parts if mention.field is parts[-1].field]
        fields = {mention.field for mention in parts}
        return request.filters(m for m in request.values if m.field not in fields)

    def _either(self, spans: Sequence[Filters]) -> Filters:
        """Several periods at once can be kept only by their own texts."""
        firsts = [span[-1] for span in spans]
        if all(f.operation == "keep" for f in firsts) and len({s[:-1] for s in spans}) == 1:
            operands = tuple(operand for each in firsts for operand in each.operands)
            return (*spans[0][:-1], replace(firsts[0], operands=operands))
        raise Refusal("Ask for one period or one range of dates at a time.")

    def _new_and_old(self, spans: Sequence[Filters]) -> list[Filters]:
        request = self._request
        whens = request.clock.settled(self._said, request.periods)
        if len(spans) == 2:
            order = [(w.year or 0, w.month or 3 * (w.quarter or 0), w.day or 0) for w in whens]
            base = self._said.frame.base_period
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

    def _bounded(self, side: Side) -> Side:
        """With the question's figures as a condition on each row."""
        request = self._request
        if not request.figures:
            return side
        field = request.tested.field if request.tested else next(iter(side.measure.fields), None)
        if field is None:
            raise Refusal(f'No column was named for "{request.figures[0].raw}" to be tested on.')
        bounds = request.bounds(field)
        drops = tuple(each for each in bounds if each.operation == "drop")
        return replace(side, filters=drops + side.filters + bounds[len(drops) :])

    def _all_bounded(self, sides: Sequence[Side]) -> list[Side]:
        is_share = self._task.join is Join.SHARE and len(self._measures) == 1
        return [s if n and is_share else self._bounded(s) for n, s in enumerate(sides)]

    def _count(self, side: Side) -> Term:
        filters, fields = side.filters, self._request.records.fields
        if filters and filters[-1].operation != "drop":
            return node("count", column(filters[-1].field, filters))
        fullest = min(fields, key=lambda field: int(field.blank[field.codes].sum()))
        return node("count", column(fullest, filters))

    def _amount(self, side: Side) -> Term:
        if not side.measure.fields:
            return self._count(side)
        operation = self._within if side.measure.adds or self._within != "sum" else "only"
        return node(operation, side.measure.members(side.filters, adding=operation != "average"))

    def _joined(self, values: Sequence[Term]) -> Term:
        task = self._task
        if len(values) == 1:
            return values[0]
        if task.join in (Join.SHARE, Join.RATIO) and not task.move:
            return node("divide", *values)
        if task.move is Move.COMPOUND:
            raise Refusal("Ask for the growth between the two periods.")
        is_fall = not (self._high or task.gather or task.test or task.join is Join.VERSUS)
        is_fall = is_fall or self._said.has(LEFT)
        change = node("subtract", *(values[::-1] if is_fall else values))
        if (
            task.move is Move.GROWTH
            or task.join is Join.VARIANCE
            or self._said.has(frozenset({"percent"}))
        ):
            return node("divide", change, node("abs", values[1]))
        is_apart = self._said.has(stems("difference")) and not task.move and not task.gather
        is_apart = is_apart and not self._said.has(PLANS)
        return node("abs", change) if is_apart else change

    def _truth(self, sides: Sequence[Side]) -> Term:
        request, task = self._request, self._task
        if task.gather or task.manner is Manner.FREE:
            raise Refusal("A yes or a no to this could be taken either way. Ask for the figure.")
        values = [self._amount(side) for side in sides]
        if not request.figures and len(values) == 2:
            return node("greater", *(values if self._high else values[::-1]))
        tests, value = request.tests(), self._joined(values)
        if len(tests) != 1 or task.test not in (Test.EQUAL, Test.BEYOND):
            raise Refusal("A yes or a no needs two things to compare, or a figure.")
        pair = [value, tests[0][1]]
        if task.test is Test.EQUAL:
            return node("equal", *pair)
        return node("greater", *(pair if self._high else pair[::-1]))

    def _key(self) -> Key | None:
        request, task = self._request, self._task
        nouns = [mention.field for mention in request.nouns]
        is_timed = request.unit and request.clock.fields
        if is_timed and (not nouns or nouns[0] in request.clock.fields):
            self.used.update(request.clock.fields)
            return Key(unit=request.unit or "")
        if nouns:
            self.used.add(nouns[0])
            return Key(nouns[0])
        fields = [m.field for m in request.values if m not in request.dropped]
        asked = [m.field for m in request.cover if not m.values and self._said.plays(m, Role.NOUN)]
        listed = [field for field in fields if fields.count(field) > 1 or field in asked]
        if listed and task.answer in (Answer.LABEL, Answer.LIST):
            return Key(listed[0])
        return None

    def _row_name(self) -> Key:
        """The column that says which row is which."""
        request = self._request
        kept = {mention.field for mention in request.values}
        texts = [field for field in request.records.of_type(Type.TEXT) if field not in kept]
        if self._task.across is Across.PERIODS or self._said.has(frozenset({"when"})):
            texts = request.clock.fields
        if not texts:
            raise Refusal("No column says which row is which. Name one.")
        field = min(texts, key=lambda field: ("nam" not in name_of(field), field.repeats))
        is_clear = len(texts) == 1 or "nam" in name_of(field) or not field.repeats
        request.marks.add("key assumed" if is_clear else "key guessed")
        return Key(field)

    def _keys(self, key: Key, filters: Filters) -> Term:
        if key.field is None:
            return self._request.clock.grouping(key.unit, filters)
        return column(key.field, filters)

    def _grouped(self, side: Side, key: Key) -> Term:
        filters, measure, field = side.filters, side.measure, key.field
        if field and field.blank[field.used].any() and self._task.gather is not Gather.EACH:
            filters = (keeping(field, [""], "drop"), *filters)
        if not measure.fields:
            return node("count_by", self._keys(key, filters))
        members = measure.members(filters, adding=self._within == "sum")
        return node(
            f"{self._within}_by", members, whole(field) if field else self._keys(key, filters)
        )

    def _of_groups(self, sides: Sequence[Side], key: Key | None) -> Iterator[Built]:
        request, task = self._request, self._task
        if task.gather in _STATISTICS and key is None:
            yield self._joined([self._amount(each) for each in self._all_bounded(sides)]), ()
            return
        key = key or self._row_name()
        is_of_groups = not request.tested or request.tested.field in sides[0].measure.fields
        if not is_of_groups:
            sides = self._all_bounded(sides)
        members = self._joined([self._grouped(side, key) for side in sides])
        tests: Sequence[tuple[str, Term]] = request.tests() if is_of_groups else []
        if task.test is Test.BEYOND and not request.figures and len(sides) == 2:
            tests = [("above" if self._high else "below", _ZERO)]
        for operation, figure in tests:
            members = node(operation, members, figure)
        gather, rank = task.gather, Constant(str(self._rank or 1))
        if gather in _STATISTICS and task.answer is not Answer.NUMBER:
            return
        if gather in _STATISTICS:
            term = node(_STATISTICS[gather], members)
        elif gather in (Gather.EXTREME, Gather.WHICH):
            prefix = "arg" * (gather is Gather.WHICH)
            names = ("largest", "smallest") if self._rank else ("max", "min")
            term = node(prefix + names[not self._high], members, *[rank] * bool(self._rank))
        elif gather in (Gather.TOP, Gather.TOP_SUM):
            term = self._leading(node("top" if self._high else "bottom", members, rank))
        elif gather in (Gather.COUNT, Gather.LABELS) and tests:
            term = node("count" if gather is Gather.COUNT else "labels", members)
        elif gather is Gather.EACH:
            term = members
        else:
            return
        yield term, ("by total",)

    def _leading(self, leading: Term) -> Term:
        if self._task.gather is Gather.TOP:
            return node("labels", leading)
        return node("sum", leading) if self._said.has(ADDING) else leading

    def _of_rows(self, side: Side) -> Iterator[Built]:
        task, measure, key = self._task, side.measure, self._key()
        gather, kept = task.gather, self._bounded(side)
        is_labelled = task.answer is Answer.LABEL
        if gather in (Gather.NONE, Gather.COUNT, Gather.DISTINCT) and not is_labelled:
            yield from self._counts(side, key)
            return
        if is_labelled or gather is Gather.EACH:
            key = key or self._row_name()
        is_unnamed = not (measure.marks.keys().isdisjoint({"assumed", "counted"}))
        if key and is_labelled and (not gather or (gather is Gather.LABELS and is_unnamed)):
            yield from self.texts(kept, key)
            return
        may_group = measure.adds or self._within == "average"
        if key and (may_group or gather is Gather.EACH):
            # "Average sales by month" averages the months, but "highest average" each group's rows.
            within = self._within
            self._within = "sum" if gather is Gather.AVERAGE else within
            if measure.adds or self._within == "average" or gather is Gather.EACH:
                yield from self._of_groups([side], key)
            self._within = within
        is_rowwise = gather in _STATISTICS or self._within == "sum"
        is_rowwise = is_rowwise and not (key and measure.adds and self._is_total_asked(measure))
        if measure.fields and is_rowwise and not (key and key.unit and measure.adds):
            yield from ((term, ("by row",) * bool(key)) for term in self._by_row(kept, key))

    def _is_total_asked(self, measure: Measure) -> bool:
        named = frozenset().union(*map(name_of, measure.fields))
        is_ranked = self._task.gather in (Gather.WHICH, Gather.TOP)
        return is_ranked and self._said.has(ADDING - named)

    def texts(self, side: Side | None = None, key: Key | None = None) -> Iterator[Built]:
        """What a column says in the rows that are kept."""
        side, key = side or self._bounded(self._sides()[0]), key or self._key() or self._row_name()
        if side.filters:
            members = self._keys(key, side.filters)
            yield node("only", members), ("text",)
            yield node("distinct", members), ("text", "listed")

    def _counts(self, side: Side, key: Key | None) -> Iterator[Built]:
        request, kept = self._request, self._bounded(side)
        is_amount = side.measure.fields and not request.figures
        if is_amount and self._task.gather is not Gather.DISTINCT:
            self.used.clear()
            yield self._amount(kept), ()
            return
        if key and request.figures and side.measure.fields and side.measure.adds:
            yield from self._of_groups([side], key)
        if key is None and is_amount:
            key = Key(side.measure.fields[0])
        if key:
            yield node("count", node("distinct", self._keys(key, kept.filters))), ("distinct",)
        if self._task.gather is not Gather.DISTINCT:
            yield self._count(kept), ("by row",) * bool(key)

    def _by_row(self, side: Side, key: Key | None) -> Iterator[Term]:
        request, gather, rank = self._request, self._task.gather, self._rank
        picks = request.tested and not request.figures
        ranked = Measure((request.tested.field,)) if request.tested and picks else side.measure
        members = ranked.members(side.filters, adding=gather is Gather.SUM)
        ends = ("top", "bottom") if self._high else ("bottom", "top")
        leading = node(ends[0], members, Constant(str(rank or 1)))
        winner = node(ends[1], leading, _ONE) if rank else leading
        names = self._keys(key, ()) if key else None
        if gather in _STATISTICS:
            yield node(_STATISTICS[gather], members)
        elif gather is Gather.EXTREME and picks:
            yield node("only", node("where", side.measure.members(()), winner))
        elif gather is Gather.EXTREME and rank:
            yield node("largest" if self._high else "smallest", members, Constant(str(rank)))
        elif gather is Gather.EXTREME:
            yield node("max" if self._high else "min", members)
        elif gather is Gather.TOP_SUM:
            yield self._leading(leading)
        elif names and gather is Gather.WHICH:
            yield node("only", node("where", names, winner))
        elif names and gather is Gather.TOP:
            yield node("where", names, leading)
        elif key and gather is Gather.LABELS:
            yield node("distinct", self._keys(key, side.filters))
