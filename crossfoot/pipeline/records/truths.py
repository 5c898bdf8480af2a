"""Questions about records that take a yes or a no."""

from collections.abc import Sequence
from dataclasses import replace

from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Constant
from crossfoot.pipeline.records import cues
from crossfoot.pipeline.records.filters import Refusal, column, whole
from crossfoot.pipeline.records.request import Bound, Request
from crossfoot.pipeline.records.sides import Side

_ZERO, _ONE = Constant("0"), Constant("1")
_EXISTING = frozenset({"any", "there", "anyon", "ever"})
_EVERY = frozenset({"all", "every", "everyon"})


def of_rows(request: Request, side: Side) -> Term | None:
    """Whether any row passes, or all do, or the one that ranks first. Otherwise None."""
    is_ranked = request.has(cues.HIGH | cues.LOW)
    if is_ranked and not request.bounds and side.filters:
        return _is_first(request, side)
    if is_ranked or request.has(cues.AVERAGING | cues.MEDIAN | cues.DISTINCT | {"than", "total"}):
        return None
    passing = side.bounded(request)
    if request.has(_EVERY) and (request.bounds or len(side.filters) == 1):
        every = side if request.bounds else replace(side, filters=())
        return node("equal", passing.count(request), every.count(request))
    return node("greater", passing.count(request), _ZERO) if request.has(_EXISTING) else None


def _is_first(request: Request, side: Side) -> Term:
    """As in "is Leeds the most common city?" and "is the oldest employee in Leeds?"."""
    if len(side.filters) > 1 or side.filters[0].operation != "keep":
        raise Refusal("Ask which comes first, and compare the answer.")
    (claim,), end = side.filters, "top" if request.has(cues.HIGH) else "bottom"
    named = [m for m in request.cover if not m.values and m.field is claim.field]
    if request.has(cues.COMMON) or not side.measure.fields:
        first = node(end, node("count_by", whole(claim.field)), _ONE)
    elif request.has(cues.AVERAGING) or (side.measure.adds and named and not request.row_names):
        operation = "average_by" if request.has(cues.AVERAGING) else "sum_by"
        first = node(end, node(operation, side.measure.members(()), whole(claim.field)), _ONE)
    else:
        first = node("where", column(claim.field, ()), node(end, side.measure.members(()), _ONE))
    return node("greater", node("count", node("keep", first, *claim.operands)), _ZERO)


def tested(value: Term, bounds: Sequence[Bound]) -> Term:
    if not bounds:
        raise Refusal("A yes or a no needs two things to compare, or a figure.")
    operation, figure = bounds[0].operation, bounds[0].figure
    if len(bounds) == 1 and operation in ("keep", "above", "below"):
        pair = (figure, value) if operation == "below" else (value, figure)
        return node("equal" if operation == "keep" else "greater", *pair)
    if len({bound.tested for bound in bounds}) > 1:
        raise Refusal("Ask for the figure, with its conditions, and compare the answer.")
    passing = node("set", value)
    for bound in bounds:
        passing = node(bound.operation, passing, bound.figure)
    return node("greater", node("count", passing), _ZERO)
