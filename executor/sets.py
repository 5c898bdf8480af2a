"""Steps that take or give a set.

A member is a `Bound` with a label. One that was computed carries its own `working`, so that a
formula or a symbolic form can be written for it as for any step.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from crossfoot.executor.binding import no_figure
from crossfoot.executor.dates import dated, periods_of
from crossfoot.executor.errors import DivisionByZeroError, EmptySetError, RankError, UnmatchedError
from crossfoot.executor.matching import groups, in_the_lines_of, matched, pairs
from crossfoot.executor.members import Members, quantities
from crossfoot.executor.places import folded
from crossfoot.executor.ranges import MAX_MEMBERS, too_many_members
from crossfoot.executor.steps import calculate, require_one_unit
from crossfoot.executor.trace import Bound, TracedStep, list_value, spread
from crossfoot.executor.units import THRESHOLDS
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.syntax import RangeRef, Step, StepRef


def run_on_sets(
    step: Step, operands: tuple[Bound, ...], earlier: Sequence[TracedStep], by_period: bool
) -> TracedStep:
    work, operation = Members(step.operation, earlier, by_period), OPERATIONS[step.operation]
    if sum(len(bound.members or ()) for bound in operands) > MAX_MEMBERS:
        raise too_many_members(work.index)
    operands = tuple(
        replace(bound, members=tuple(work.labelled(bound.members or ())))
        if isinstance(bound.operand, RangeRef) or not isinstance(bound.members, tuple | None)
        else bound
        for bound in operands
    )
    if operation.result(any_set=True) is Kind.SET:
        members = work.in_one_scale(_members(step, operands, work))
        traced = TracedStep(work.index, step, operands, list_value(members), members=members)
    elif operation.name == "only":
        traced = only(step, operands, operands[0].members or (), work)
    else:
        inputs = _inputs(operands, work)
        traced = calculate(step, inputs, earlier, by_period)
        traced = replace(traced, operands=operands, taken=inputs)
    return replace(traced, notes=tuple(dict.fromkeys((*work.notes, *traced.notes))))


def finished(step: TracedStep, earlier: Sequence[TracedStep]) -> TracedStep:
    """A set as an answer. A gap in a list of figures would pass for a whole list."""
    if step.members is None:
        return step
    work = Members(step.operation, earlier, by_period=False)
    if len(step.members) > MAX_MEMBERS:
        raise too_many_members(work.index)
    members = tuple(work.filled(step.members))
    any_figure = bool(quantities(members))
    for member in members:
        if member.quantity is None and (any_figure or member.missing):
            raise no_figure(member, "a list of figures", work.index)
    return replace(
        step, members=members, value=list_value(members), notes=(*step.notes, *work.notes)
    )


def only(
    step: Step, operands: tuple[Bound, ...], members: Sequence[Bound], work: Members
) -> TracedStep:
    """One member never stands for others that differ from it."""
    if not (members := work.filled(members)):
        raise EmptySetError("nothing is left that has a value. Check what was kept.", work.index)
    first = members[0]
    if other := next((m for m in members if folded(m.display) != folded(first.display)), None):
        raise UnmatchedError(
            f"several rows fit, and they differ: {first.name} has {first.display[:40]}, and "
            f"{other.name} has {other.display[:40]}. Say which is meant.",
            work.index,
        )
    if first.missing:
        raise no_figure(first, "only", work.index)
    return TracedStep(work.index, step, operands, first.value, first.quantity, taken=(first,))


def _members(step: Step, operands: tuple[Bound, ...], work: Members) -> Sequence[Bound]:
    operation, first = OPERATIONS[step.operation], operands[0].members or ()
    if operation.memberwise:
        return [member_of(step, pair, work) for pair in pairs(operands, work)]
    match operation.name:
        case "set":
            return _spread(operands, work)
        case "keep" | "drop":
            return matched(first, operands[1:], work)
        case "during" | "since" | "until":
            return dated(first, operands[1], work)
        case "periods":
            return periods_of(first, operands[1], work)
        case "first" | "last":
            return work.filled(first)[:: 1 if operation.name == "first" else -1][:1]
        case "next" | "previous":
            message = f"{operation.name} takes a column of records. Name the cell instead."
            raise UnmatchedError(message, work.index)
        case "where":
            return in_the_lines_of(first, operands[1].members or (), work)
        case "distinct":
            return [group[0] for group in groups(work.filled(first), None, work).values()]
        case "count_by" | "sum_by" | "average_by":
            keys = operands[1].members if len(operands) > 1 else None
            found = groups(first, keys, work).items()
            return [total for name, group in found for total in _grouped(name, group, work)]
    ranked = _compared(first, operands[1], work)
    picked = operation.function([each.value for each in quantities(ranked)]) if ranked[1:] else ()
    assert isinstance(picked, tuple)
    if operation.name not in THRESHOLDS:
        work.note_rank(len(picked), rank_of(operands[1], work))
    # The comparison may have changed their scale, which the result should not show.
    unconverted = [member for member in first if member.quantity]
    return [unconverted[position] for position in picked]


def _inputs(operands: tuple[Bound, ...], work: Members) -> tuple[Bound, ...]:
    """The plain operands that a step which gives a number or a label works on."""
    operation = OPERATIONS[work.operation]
    if operation.takes is Kind.SET:
        inputs = _compared(operands[0].members or (), operands[1], work)
        if rank_of(operands[1], work) >= len(inputs):
            raise RankError(
                f"the set has {len(inputs) - 1:,} figures, so none has the rank "
                f"{operands[1].display}. Use a lower one.",
                work.index,
            )
        return inputs
    members = spread(operands) if operation.gives is Kind.NUMBER else _spread(operands, work)
    if operation.takes is Kind.PLACE:
        return tuple(work.filled(members))
    if not (figures := work.figures(members)):
        raise EmptySetError(
            f"the set has no figure, so it has no {operation.name}. Check what was kept.",
            work.index,
        )
    return _alike(operation.name, figures, work)


def _spread(operands: tuple[Bound, ...], work: Members) -> Sequence[Bound]:
    if len(operands) == 1 and operands[0].members is not None:
        return operands[0].members
    return work.labelled(spread(operands))


def _alike(operation: str, figures: Sequence[Bound], work: Members) -> tuple[Bound, ...]:
    require_one_unit(operation, quantities(figures), work.index, any_unit=True)
    return work.agreeing(operation, figures)


def _compared(members: Sequence[Bound], by: Bound, work: Members) -> tuple[Bound, ...]:
    """The members' figures and then the threshold or the rank, as the table's functions take."""
    if work.operation not in THRESHOLDS:
        rank_of(by, work)
    return _alike(work.operation, [*work.figures(members), by], work)


def rank_of(bound: Bound, work: Members) -> int:
    rank = bound.value
    if not isinstance(rank, Fraction) or rank.denominator != 1 or rank < 1:
        raise RankError(f"{bound.display} is no rank. Write a whole number from 1.", work.index)
    return int(rank)


def member_of(step: Step, pair: tuple[Bound, ...], work: Members) -> Bound:
    """A gap stays a gap, so that a later step can drop it, and otherwise stops at it."""
    named = next(bound for bound in pair if bound.label)
    if gaps := [bound for bound in pair if bound.quantity is None]:
        gap = min(gaps, key=lambda bound: bound.blank)
        return replace(gap, label=named.label, origin=named.origin)
    try:
        working = calculate(step, work.agreeing(step.operation, pair), work.earlier)
    except DivisionByZeroError:
        message = f"division by zero for {named.label[:60]!r}. Drop that member first."
        raise DivisionByZeroError(message, work.index) from None
    work.notes += working.notes
    return replace(_computed(working, named.label), origin=named.origin)


def _grouped(name: str, group: Sequence[Bound], work: Members) -> list[Bound]:
    """A group of nothing but blanks has no sum, and so no member."""
    operation = work.operation.removesuffix("_by")
    inputs = tuple(group) if operation == "count" else _alike(operation, work.figures(group), work)
    step = Step(operation, tuple(bound.operand for bound in inputs))
    return [_computed(calculate(step, inputs, work.earlier), name)] if inputs else []


def _computed(working: TracedStep, label: str) -> Bound:
    return Bound(StepRef(working.index), working.quantity, label=label, working=working)
