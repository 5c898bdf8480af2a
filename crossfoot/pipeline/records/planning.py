"""Programs over columns, built from a request: keep some rows, then add, count, group or choose.

highest salary in Leeds  ->  keep(T1!C:C, "Leeds"), where(T1!E:E, #0), max(#1)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Constant
from crossfoot.pipeline.records import cues, truths
from crossfoot.pipeline.records.filters import Filters, Refusal, column, keeping, whole
from crossfoot.pipeline.records.measures import Measure
from crossfoot.pipeline.records.nature import ADDING, LEFT, PLANS, name_of
from crossfoot.pipeline.records.request import Request
from crossfoot.pipeline.records.sides import Side, sides_of
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Manner, Move, Test, Within
from crossfoot.question.words import stems
from crossfoot.records.model import Field, Type

_ZERO, _ONE = Constant("0"), Constant("1")
_STATISTICS = {Gather.SUM: "sum", Gather.AVERAGE: "average", Gather.MEDIAN: "median"}
_SINGLE = stems("single individual")

Built = tuple[Term, tuple[str, ...]]
"""A term, and the choices that were made on the way, for the judge to weigh."""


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
        is_mean = request.has(cues.AVERAGING) or self._task.within is Within.AVERAGE
        self._within = "average" if is_mean and measures[0].fields else "sum"
        self.used: set[Field] = set()

    def terms(self) -> Iterator[Built]:
        request, task = self._request, self._task
        sides = sides_of(request, self._measures)
        is_listed = task.answer in (Answer.LABEL, Answer.LIST)
        if sides[0].is_added:
            yield self._added(sides), ()
        elif task.answer is Answer.TRUTH:
            yield self._truth(sides), ()
        elif not (task.gather or is_listed or (task.manner is Manner.COUNTED and request.nouns)):
            yield self._joined([self._amount(each) for each in self._bounded(sides)]), ()
        elif len(sides) == 1:
            yield from self._of_rows(sides[0])
        else:
            yield from self._of_groups(sides, self._key(), self._within)

    def texts(self) -> Iterator[Built]:
        """What a column says in the rows that are kept."""
        side, *others = sides_of(self._request, self._measures)
        side, key = side.bounded(self._request), self._key() or self._row_name()
        if side.filters and not others:
            members = self._keys(key, side.filters)
            yield node("only", members), ("text",)
            yield node("distinct", members), ("text", "listed")

    def _bounded(self, sides: Sequence[Side]) -> list[Side]:
        is_share = self._task.join is Join.SHARE and len(self._measures) == 1
        return [s if n and is_share else s.bounded(self._request) for n, s in enumerate(sides)]

    def _amount(self, side: Side, operation: str = "") -> Term:
        if not side.measure.fields:
            return side.count(self._request)
        is_single = self._within == "sum" and not side.measure.adds
        operation = operation or ("only" if is_single else self._within)
        adding = operation in ("sum", "only")
        return node(operation, side.measure.members(side.filters, adding=adding))

    def _added(self, sides: Sequence[Side]) -> Term:
        task = self._task
        is_plain = task.answer is Answer.NUMBER and task.gather in (Gather.NONE, Gather.SUM)
        if not (is_plain and self._within == "sum" and sides[0].measure.adds and sides[1:]):
            raise Refusal("Ask for one period or one range of dates at a time.")
        return node("sum", *map(self._amount, self._bounded(sides)))

    def _joined(self, values: Sequence[Term]) -> Term:
        task, said = self._task, self._said
        if len(values) == 1:
            return values[0]
        if task.join in (Join.SHARE, Join.RATIO) and not task.move:
            return node("divide", *values)
        if task.move is Move.COMPOUND:
            raise Refusal("Ask for the growth between the two periods.")
        is_fall = not (self._high or task.gather or task.join is Join.VERSUS)
        is_fall = (is_fall and task.test in (Test.NONE, Test.EQUAL)) or said.has(LEFT)
        change = node("subtract", *(values[::-1] if is_fall else values))
        is_relative = task.move is Move.GROWTH or task.join is Join.VARIANCE
        if is_relative or self._request.has(frozenset({"percent"})):
            return node("divide", change, node("abs", values[1]))
        is_apart = said.has(stems("difference")) and not (task.move or task.gather)
        return node("abs", change) if is_apart and not said.has(PLANS) else change

    def _truth(self, sides: Sequence[Side]) -> Term:
        request = self._request
        if self._task.manner is Manner.FREE:
            raise Refusal("A yes or a no to this could be taken either way. Ask for the figure.")
        if len(sides) == 1 and (term := truths.of_rows(request, sides[0])):
            return term
        named = ((cues.MEDIAN, "median"), (cues.HIGH, "max"), (cues.LOW, "min"))
        operation = next((name for words, name in named if request.has(words)), "")
        values = [self._amount(side, operation) for side in sides]
        if request.has(cues.DISTINCT) and len(sides) == 1 and (key := self._key()):
            values = [node("count", node("distinct", self._keys(key, sides[0].filters)))]
        if not request.bounds and len(values) == 2:
            return node("greater", *(values if self._high else values[::-1]))
        if any(b.tested and b.tested.field not in sides[0].measure.fields for b in request.bounds):
            raise Refusal("Ask for the figure, with its conditions, and compare the answer.")
        return truths.tested(self._joined(values), request.bounds)

    def _key(self) -> Key | None:
        request, task = self._request, self._task
        nouns = [mention.field for mention in request.nouns]
        is_timed = request.unit and request.clock.fields and not task.move
        if is_timed and (not nouns or nouns[0] in request.clock.fields):
            self.used.update(request.clock.fields)
            return Key(unit=request.unit or "")
        if request.has(cues.COMMON) and not nouns:
            nouns = [mention.field for mention in request.numbers]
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
        numbered = [m.field for m in request.row_names if m.field.type is Type.NUMBER]
        if self._task.across is Across.PERIODS or self._said.has(frozenset({"when"})):
            texts, numbered = request.clock.fields, []
        if not (texts or numbered):
            raise Refusal("No column says which row is which. Name one.")
        field = min(texts + numbered, key=lambda own: ("nam" not in name_of(own), own.repeats))
        is_clear = len(texts) == 1 or "nam" in name_of(field) or not field.repeats
        request.marks.add("key assumed" if is_clear else "key guessed")
        return Key(field)

    def _keys(self, key: Key, filters: Filters) -> Term:
        if key.field is None:
            return self._request.clock.grouping(key.unit, filters)
        return column(key.field, filters)

    def _grouped(self, side: Side, key: Key, within: str) -> Term:
        filters, measure, field = side.filters, side.measure, key.field
        if field and field.blank[field.used].any() and self._task.gather is not Gather.EACH:
            filters = (keeping(field, [""], "drop"), *filters)
        if not measure.fields:
            return node("count_by", self._keys(key, filters))
        members = measure.members(filters, adding=within == "sum")
        keys = whole(field) if field else self._keys(key, measure.filled(filters, within == "sum"))
        return node(f"{within}_by", members, keys)

    def _of_groups(self, sides: Sequence[Side], key: Key | None, within: str) -> Iterator[Built]:
        request, task = self._request, self._task
        if task.gather in _STATISTICS and key is None:
            yield self._joined([self._amount(each) for each in self._bounded(sides)]), ()
            return
        key, own = key or self._row_name(), sides[0].measure.fields
        is_of_groups = all(not b.tested or b.tested.field in own for b in request.bounds)
        is_of_groups = is_of_groups and task.gather in (Gather.COUNT, Gather.LABELS, Gather.NONE)
        sides = sides if is_of_groups else self._bounded(sides)
        members = self._joined([self._grouped(side, key, within) for side in sides])
        tests: list[tuple[str, Term]] = [(b.operation, b.figure) for b in request.bounds]
        tests = tests if is_of_groups else []
        if task.test is Test.BEYOND and not request.bounds and len(sides) == 2:
            tests = [("above" if self._high else "below", _ZERO)]
        for operation, figure in tests:
            members = node(operation, members, figure)
        if term := self._gathered(members, is_tested=bool(tests)):
            yield term, ("by total",)

    def _gathered(self, members: Term, *, is_tested: bool) -> Term | None:
        gather, rank = self._task.gather, Constant(str(self._rank or 1))
        is_number = self._task.answer is Answer.NUMBER
        if gather in _STATISTICS:
            return node(_STATISTICS[gather], members) if is_number else None
        if gather in (Gather.EXTREME, Gather.WHICH):
            prefix = "arg" * (gather is Gather.WHICH)
            names = ("largest", "smallest") if self._rank else ("max", "min")
            return node(prefix + names[not self._high], members, *[rank] * bool(self._rank))
        if gather in (Gather.TOP, Gather.TOP_SUM):
            return self._leading(node("top" if self._high else "bottom", members, rank))
        if gather is Gather.EACH:
            return members
        return node("count" if is_number else "labels", members) if is_tested else None

    def _leading(self, leading: Term) -> Term:
        if self._task.gather is Gather.TOP:
            return node("labels", leading)
        return node("sum", leading) if self._request.has(ADDING) else leading

    def _of_rows(self, side: Side) -> Iterator[Built]:
        request, measure, key = self._request, side.measure, self._key()
        gather, is_labelled = self._task.gather, self._task.answer is Answer.LABEL
        if gather in (Gather.NONE, Gather.COUNT, Gather.DISTINCT) and not is_labelled:
            yield from self._counts(side, key)
            return
        if gather is Gather.EACH and key is None and request.has(cues.AVERAGING):
            yield self._amount(side.bounded(request)), ()  # "Per order" is no grouping.
            return
        if is_labelled or gather is Gather.EACH:
            key = key or self._row_name()
        if is_labelled and gather in (Gather.NONE, Gather.LABELS) and not request.bounds:
            yield from self.texts()
            return
        # "Average sales by month" averages the months, but "highest average" each group's rows.
        within = "sum" if gather is Gather.AVERAGE else self._within
        is_of_a_row = request.is_of_a_row or request.picking or request.has(_SINGLE)
        may_group = measure.adds or within == "average" or gather is Gather.EACH
        if key and key.field and request.records.store.is_long and not key.field.repeats:
            may_group = gather is Gather.EACH or not measure.fields  # Each group is one row.
            is_of_a_row, within = True, "sum"
        if key and may_group and not (is_of_a_row and measure.fields and within == "sum"):
            yield from self._of_groups([side], key, within)
            is_total = gather in (Gather.WHICH, Gather.TOP) and request.has(ADDING)
            if is_total or key.unit or within == "average":
                return
        if measure.fields and (term := self._by_row(side.bounded(request), key)):
            yield term, ("by row",) * bool(key and not is_of_a_row)

    def _counts(self, side: Side, key: Key | None) -> Iterator[Built]:
        request, is_distinct = self._request, self._task.gather is Gather.DISTINCT
        kept, fields = side.bounded(request), side.measure.fields
        is_tested = any(not b.tested or b.tested.field in fields for b in request.bounds)
        if fields and not (is_tested or is_distinct):
            self.used.clear()
            yield self._amount(kept), ()
            return
        is_grouped = key and (key.unit or (key.field and key.field.repeats))
        if is_grouped and request.bounds and side.measure.adds and (fields or not request.numbers):
            yield from self._of_groups([side], key, self._within)
        if key is None and is_distinct and fields:
            key = Key(fields[0])
        if key:
            yield node("count", node("distinct", self._keys(key, kept.filters))), ("distinct",)
        if not is_distinct and not (key and key.unit):
            yield kept.count(request), ("by row",) * bool(key)

    def _by_row(self, side: Side, key: Key | None) -> Term | None:
        gather, rank, picking = self._task.gather, self._rank, self._request.picking
        ranked = Measure((picking.field,)) if picking else side.measure
        members = ranked.members(side.filters, adding=gather is Gather.SUM)
        ends = ("top", "bottom") if self._high else ("bottom", "top")
        leading = node(ends[0], members, Constant(str(rank or 1)))
        winner = node(ends[1], leading, _ONE) if rank else leading
        if gather in _STATISTICS:
            return node(_STATISTICS[gather], members)
        if picking and gather is Gather.TOP_SUM:
            return self._leading(node("where", side.measure.members(()), leading))
        if picking and not (key and self._request.nouns):
            return node("only", node("where", side.measure.members(()), winner))
        if gather is Gather.EXTREME and rank:
            return node("largest" if self._high else "smallest", members, Constant(str(rank)))
        if gather is Gather.EXTREME:
            return node("max" if self._high else "min", members)
        if gather is Gather.TOP_SUM:
            return self._leading(leading)
        if key is None or gather is Gather.EACH:
            return None
        if gather is Gather.WHICH and (
            self._request.has(cues.HIGH | cues.LOW) or not self._request.bounds
        ):
            return node("only", node("where", self._keys(key, ()), winner))
        if gather is Gather.TOP:
            return node("where", self._keys(key, ()), leading)
        return node("distinct", self._keys(key, side.filters))
