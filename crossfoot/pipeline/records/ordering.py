"""Questions that pick a row by its place: the first, the latest, the one after another."""

from collections.abc import Iterator

from crossfoot.executor.terms import Term, node
from crossfoot.pipeline.records.filters import Filters, column, whole
from crossfoot.pipeline.records.mentions import Said
from crossfoot.pipeline.records.request import Request
from crossfoot.question.task import Answer, Gather, Manner
from crossfoot.records.model import Field, Type

_ENDS = {"first": "first", "earliest": "first", "last": "last", "latest": "last"}
_ENDS |= {"recent": "last", "recently": "last", "clos": "last"}
_LISTED_ENDS = {"top": "first", "bottom": "last"}
_BESIDE = {"next": "next", "after": "next", "below": "next", "follow": "next"}
_BESIDE |= {"previous": "previous", "befor": "previous", "abov": "previous", "prior": "previous"}


def in_order(request: Request) -> Iterator[tuple[Term, Field, tuple[str, ...]]]:
    """Each with the column that answers, and what the judge is to know of it."""
    task, said = request.task, request.said
    is_gathered = task.gather not in (Gather.NONE, Gather.WHICH, Gather.LABELS, Gather.EXTREME)
    is_plain = task.answer in (Answer.LABEL, Answer.NUMBER) and task.manner is not Manner.COUNTED
    if is_gathered or not is_plain or task.move or request.bounds or said.frame.rank:
        return
    words = [stem for stem, _ in request.free]
    ends = _ENDS | ({} if request.numbers else _LISTED_ENDS)
    beside = {_BESIDE[stem] for stem in words if stem in _BESIDE} if not request.periods else set()
    operations = beside or {ends[stem] for stem in words if stem in ends}
    spans = request.clock.spans(said, request.periods, ranges=True) if operations else []
    filters: Filters = request.conditions + request.filters() + (spans[0] if spans else ())
    if len(operations) != 1 or len(spans) > 1 or (beside and not filters):
        return
    (operation,) = operations
    if (answering := _answering(request, said, is_beside=bool(beside))) is None:
        return
    field, marks = answering
    clock = request.clock.dates or request.clock.years
    lead = filters[-1].field if beside else clock or field
    chosen = node(operation, column(lead, filters))
    members = chosen if lead is field else node("where", whole(field), chosen)
    yield node("only", members), field, ("beside" if beside else "end", *marks)


def _answering(
    request: Request, said: Said, *, is_beside: bool
) -> tuple[Field, tuple[str, ...]] | None:
    kept = [mention.field for mention in request.values]
    asked = [m.field for m in request.cover if not m.values and (is_beside or m.field not in kept)]
    if said.has(frozenset({"when"})) and request.clock.fields:
        return request.clock.fields[0], ()
    if asked:
        return asked[0], ()
    texts = [field for field in request.records.of_type(Type.TEXT) if field not in kept]
    fields = kept if is_beside else sorted(texts, key=lambda field: field.repeats)
    return (fields[0], ("key assumed",)) if fields and request.task.answer is Answer.LABEL else None
