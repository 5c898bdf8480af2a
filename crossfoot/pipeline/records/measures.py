"""What is measured: the columns that a question names, or the one that it must mean."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from crossfoot.executor.terms import Term, node
from crossfoot.modeling.graph import Floats
from crossfoot.pipeline.records import cues
from crossfoot.pipeline.records.filters import Filters, Refusal, column, keeping
from crossfoot.pipeline.records.nature import (
    ACTUAL,
    ADDING,
    ADVERSE,
    AMOUNTS,
    FAVOURABLE,
    PLANS,
    PRICES,
    QUANTITIES,
    SPENDING,
    Nature,
    gaps_in,
    is_money,
    name_of,
    nature_of,
    spelled,
)
from crossfoot.pipeline.records.request import Request
from crossfoot.question.roles import Role
from crossfoot.question.task import Answer, Gather, Join, Manner, Within
from crossfoot.records.model import Field, Type

_COUNTING = frozenset({"number", "count", "many"})

Encode = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class Measure:
    fields: tuple[Field, ...] = ()
    """None at all where rows are counted."""
    operation: str = ""
    """What makes one figure of two in a row."""
    adds: bool = True
    marks: dict[str, float] = field(default_factory=dict, compare=False)
    note: str = ""

    def members(self, filters: Filters, *, adding: bool = False) -> Term:
        each = [column(own, self.filled(filters, adding)) for own in self.fields]
        return node(self.operation, *each) if self.operation else each[0]

    def filled(self, filters: Filters, adding: bool) -> Filters:
        """Without the rows that say that they have no figure."""
        gaps = ((own, gaps_in(own, adding=adding)) for own in self.fields)
        drops = (keeping(own, marks, "drop") for own, marks in gaps if marks)
        return (*(d for d in drops if d not in filters), *(f for f in filters))


def measure_of(request: Request, own: Field, note: str = "", **marks: float) -> Measure:
    nature = nature_of(own)
    adds = nature in (Nature.FLOW, Nature.BALANCE)
    adds = adds or (nature is Nature.PRICE and request.said.has(ADDING))
    return Measure((own,), "", adds, marks, note)


def measures(request: Request, encode: Encode) -> Iterator[tuple[Measure, ...]]:
    """Each choice has one measure, or two that are set against each other."""
    task, said = request.task, request.said
    named = [mention.field for mention in request.measured]
    tested = list(dict.fromkeys(bound.tested.field for bound in request.bounds if bound.tested))
    is_counted = task.manner is Manner.COUNTED or task.gather in (Gather.COUNT, Gather.DISTINCT)
    is_counted = is_counted or (bool(tested) and request.has(_COUNTING))
    if request.has(cues.COMMON) and request.has(cues.HIGH | cues.LOW):
        yield (Measure(),)
        return
    if tested and not named:
        is_of_rows = task.join is Join.SHARE or task.within is Within.COUNT
        if is_of_rows or (is_counted and not request.nouns) or tested[1:]:
            yield (Measure(marks={"counted": 1, "count_said": 1}),)
            return
        named = tested
    own = [measure_of(request, each) for each in named]
    actual = [f for f in request.records.of_type(Type.NUMBER) if name_of(f) & ACTUAL]
    is_compared = task.join in (Join.VERSUS, Join.DIFFERENCE, Join.VARIANCE, Join.SHARE)
    is_judged = said.has(ADVERSE | FAVOURABLE)
    figures = request.records.of_type(Type.NUMBER) if is_judged else named
    plans = [field for field in figures if name_of(field) & PLANS]
    if is_judged and not (len(actual) == len(plans) == 1):
        raise Refusal("The rows have no one column of actuals, and one of a plan.")
    if is_compared and len(actual) == 1 and plans:
        yield measure_of(request, actual[0], budgeted=1), measure_of(request, plans[0])
    elif len(own) == 2 and task.join in (Join.PRODUCT, Join.SUM):
        is_product = task.join is Join.PRODUCT
        adds = is_product or all(each.adds for each in own)
        yield (Measure(tuple(named), "multiply" if is_product else "add", adds),)
    elif len(own) == 2 and task.join:
        is_turned = said.plays(request.measured[0], Role.BASE, Role.BASE_MEMBER)
        yield tuple(own[::-1] if is_turned else own)
    elif len(own) > 1:
        names = " and ".join(f'"{each.name}"' for each in named)
        raise Refusal(f"The question names {names}, and no reading makes use of them all.")
    elif own:
        yield (own[0],)
    else:
        yield from ((each,) for each in _unnamed(request, encode, is_counted))


def _unnamed(request: Request, encode: Encode, is_counted: bool) -> Iterator[Measure]:
    task, said = request.task, request.said
    figures = [f for f in request.records.of_type(Type.NUMBER) if nature_of(f) is not Nature.NAME]
    measuring = (Role.MEASURE, Role.BASE, Role.TESTED)
    unlinked = [n for n in request.unlinked if said.roles[n] in measuring]
    is_said = is_counted or request.has(_COUNTING) or bool(request.row_names and not unlinked)
    may_count = is_said or task.within is Within.COUNT or task.join in (Join.SHARE, Join.VERSUS)
    may_count = may_count or task.answer is Answer.TRUTH
    prices = [field for field in figures if name_of(field) & PRICES]
    quantities = [f for f in figures if name_of(f) & QUANTITIES and nature_of(f) is Nature.FLOW]
    likeness, nearest = 0.0, []
    if unlinked and figures:
        asked, *names = encode([request.phrase(unlinked), *map(spelled, figures)])
        likenesses = [float(asked @ name) for name in names]
        likeness = max(likenesses)
        nearest = [figures[likenesses.index(likeness)]]
    # "How many desks" are not as many as the orders for desks.
    counted = [m for m in request.values if said.words[min(m.words) - 1].stem == "many"]
    if counted and len(quantities) == 1 and not (unlinked or request.row_names):
        yield measure_of(request, quantities[0], f'Added up "{quantities[0].name}".', assumed=1)
        return
    if may_count and (task.answer is Answer.TRUTH or not request.bounds):
        yield Measure(marks={"counted": 1, "counted_likeness": likeness, "count_said": is_said})
    if is_said and not unlinked and not request.bounds:
        return
    flows = [field for field in figures if nature_of(field) is not Nature.RATE] or figures
    is_spending = all(said.words[n].stem in SPENDING for n in unlinked)
    money = [f for f in flows if name_of(f) & ACTUAL] or [f for f in flows if is_money(f)]
    if is_spending and not money and len(prices) == len(quantities) == 1:
        pair = (quantities[0], prices[0])
        note = f"No column has that name; used {pair[0].name} times {pair[1].name}."
        is_discounted = any("discount" in name_of(field) for field in figures)
        marks = {"assumed": 1.0, "spending": 1.0, "among": float(is_discounted)}
        yield Measure(pair, "multiply", True, marks, note)
        return
    likely = money or flows
    plain = [f for f in likely if is_spending and name_of(f) - {"ext"} <= AMOUNTS | PRICES]
    likely = (plain or nearest) if unlinked else likely
    for own in likely[:2]:
        marks = {
            "guessed" if unlinked and not plain else "assumed": 1.0,
            "likeness": 0.0 if plain else likeness,
            "spending": float(bool(unlinked) and is_spending and is_money(own)),
            "among": float(len(figures if unlinked and not plain else likely) > 1),
            "for_a_count": float(may_count),
        }
        yield measure_of(request, own, f'No column was named; used "{own.name}".', **marks)
