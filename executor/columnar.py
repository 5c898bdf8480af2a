"""Steps on rows of records, a column at a time.

They mean what they mean in `sets`, which takes over wherever these give None: for figures in
several units or scales, and for the steps that need every member anyway.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from crossfoot.document.periods import When
from crossfoot.executor.binding import no_figure
from crossfoot.executor.dates import kept_times, period_name
from crossfoot.executor.errors import EmptySetError, UndatedError
from crossfoot.executor.matching import BLANK, matched
from crossfoot.executor.members import Members
from crossfoot.executor.places import folded
from crossfoot.executor.ranges import MAX_MEMBERS, too_many_members
from crossfoot.executor.rows import Rows
from crossfoot.executor.sets import member_of, only, rank_of
from crossfoot.executor.steps import require_one_unit
from crossfoot.executor.trace import Bound, TracedStep, cited, list_value
from crossfoot.executor.units import Quantity
from crossfoot.grammar.syntax import Step, StepRef, Text
from crossfoot.records.amounts import Amounts, Whole, whole
from crossfoot.records.model import Field, Type
from crossfoot.records.store import Positions, Stored

_TESTS = {"above": operator.gt, "below": operator.lt}
_TESTS |= {"at_least": operator.ge, "at_most": operator.le}
_ARITHMETIC = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
_STATISTICS = ("sum", "average", "median", "min", "max", "largest", "smallest")
_FEW = 200
"""A set this small is worth looking through for what a text that matched nothing was meant for."""


def run_on_rows(
    step: Step, operands: tuple[Bound, ...], earlier: Sequence[TracedStep]
) -> TracedStep | None:
    rows, work = operands[0].members, Members(step.operation, earlier, by_period=False)
    if not isinstance(rows, Rows) or not rows.column.is_regular:
        return None
    name, traced = step.operation, None
    if name in _STATISTICS and len(operands) == 1 + name.endswith("est"):
        traced = _statistic(step, operands, rows, work)
    elif name == "count" and len(operands) == 1:
        rows = _filled(rows, work)
        size = Quantity(Fraction(len(rows)), pure=True)
        traced = TracedStep(work.index, step, operands, size.value, size, taken=rows)
    elif name == "only":
        traced = only(step, operands, _distinct(_filled(rows, work))[:2], work)
    elif (members := _members(step, operands, rows, work)) is not None:
        traced = TracedStep(work.index, step, operands, list_value(cited(members)), members=members)
    return traced and replace(traced, notes=tuple(dict.fromkeys(work.notes)))


def _members(
    step: Step, operands: tuple[Bound, ...], rows: Rows, work: Members
) -> Sequence[Bound] | None:
    name, last = step.operation, operands[-1]
    other = last.members
    if isinstance(other, Rows) and other.column.records is rows.column.records:
        if name == "where":
            return replace(rows, positions=other.positions[_among(other, rows)])
        if name in ("count_by", "sum_by", "average_by") and _among(rows, other).all():
            return _grouped(rows, replace(other, positions=rows.positions), work)
        if name in _ARITHMETIC and len(rows) == len(other) and _among(rows, other).all():
            return _worked_out(step, rows, other, work)
    if name == "distinct":
        return _distinct(_filled(rows, work))
    if name in ("first", "last"):
        return _at_an_end(_filled(rows, work), work)
    if name in ("next", "previous") and not rows.make:
        parts = rows.column.records.parts
        beside = np.searchsorted(parts, rows.positions) + (1 if name == "next" else -1)
        return replace(rows, positions=parts[beside[(beside >= 0) & (beside < len(parts))]])
    if name in ("keep", "drop"):
        return _matched(rows, operands[1:], work)
    if name in ("during", "since", "until", "periods"):
        return _dated(rows, last, work)
    if name in _TESTS and (found := _against(rows, last, _TESTS[name], work)):
        return found[0].taking(found[1])
    if name in ("top", "bottom") and (figures := _figures(rows, work)):
        return _leading(figures[0], figures[1] * (-1 if name == "top" else 1), last, work)
    return None


def _among(rows: Rows, others: Rows) -> Any:
    flags = np.zeros(len(rows.column.codes), bool)
    flags[others.positions] = True
    return flags[rows.positions]


def _filled(rows: Rows, work: Members) -> Rows:
    blank = rows.column.blank[rows.codes]
    if size := int(blank.sum()):
        work.note_blanks([member.name for member in rows.taking(blank)[:5]], size)
    return rows.taking(~blank) if size else rows


def _figures(rows: Rows, work: Members) -> tuple[Rows, Whole] | None:
    """Any member without a figure, but for a blank, might change the result, so there is none."""
    rows, amounts = _filled(rows, work), rows.column.amounts
    if len(lacking := rows.taking(~amounts.present[rows.codes])):
        raise no_figure(lacking[0], work.operation, work.index)
    codes = np.flatnonzero(np.bincount(amounts.measure_codes[rows.codes])).tolist()
    units, scales = ({amounts.measures[n][side] for n in codes} - {None} for side in (0, 1))
    if len(units) > 1 or len(scales) > 1 or (len(codes) > 1 and len(rows) < _FEW):
        return None
    return rows, amounts.numerators[rows.codes]


def _statistic(
    step: Step, operands: tuple[Bound, ...], rows: Rows, work: Members
) -> TracedStep | None:
    if (figures := _figures(rows, work)) is None:
        return None
    (rows, numbers), name = figures, step.operation
    rank = rank_of(operands[1], work) if operands[1:] else 1
    if not len(rows):
        what = "no row matches" if not len(operands[0].members or ()) else "the set has no figure"
        raise EmptySetError(f"{what}, so there is no {name}. Check what was kept.", work.index)
    if rank > len(rows):
        return None
    if name in ("sum", "average"):
        value = Fraction(int(numbers.sum()), len(rows) if name == "average" else 1)
    elif name == "median":
        middle = np.sort(numbers)[[(len(rows) - 1) // 2, len(rows) // 2]]
        value = Fraction(int(middle.sum()), 2)
    else:
        value = Fraction(int(np.sort(numbers)[-rank if name in ("max", "largest") else rank - 1]))
    quantity = _quantity(rows, value, len(rows) if name == "sum" else 1)
    return TracedStep(work.index, step, operands, quantity.value, quantity, taken=rows)


def _quantity(rows: Rows, numerator: Fraction, terms: int) -> Quantity:
    like, value = rows[0].quantity, numerator / rows.column.amounts.denominator
    assert like
    return Quantity(value, like.unit, like.scale, each=like.each, terms=terms)


def _against(
    rows: Rows, bound: Bound, test: Callable[[Any, Any], Any], work: Members
) -> tuple[Rows, Any] | None:
    """The members that have figures, and whether each passes the test."""
    if (figures := _figures(rows, work)) is None or not len(figures[0]) or not bound.quantity:
        return None
    rows, numbers = figures
    like = rows[0]
    assert like.quantity
    require_one_unit("above", [like.quantity, bound.quantity], work.index, any_unit=True)
    own, bound = work.agreeing("above", [like, bound])
    if own is not like or not bound.quantity:
        return None
    # Against whole numbers, any fraction between two of them is as good as their midpoint.
    limit = bound.quantity.value * rows.column.amounts.denominator
    doubled = math.floor(limit) + math.ceil(limit)
    return rows, test(2 * numbers, doubled).astype(bool)


def _leading(rows: Rows, numbers: Whole, rank: Bound, work: Members) -> Rows:
    """Those with the smallest numbers."""
    wanted, order = rank_of(rank, work), np.argsort(numbers, kind="stable")
    if len(rows) > wanted:
        order = order[numbers[order] <= numbers[order[wanted - 1]]]
    work.note_rank(len(order), wanted)
    return rows.taking(order)


def _matched(rows: Rows, matches: Sequence[Bound], work: Members) -> Rows | None:
    column, found = rows.column, np.zeros(len(rows), bool)
    if rows.make or column.records.store.unreadable.keys() & set(column.texts[:10_000]):
        return None
    for match in matches:
        if isinstance(match.operand, Text):
            wanted = folded(match.operand.text)
            codes = [n for n, text in enumerate(column.texts) if folded(text) == wanted]
            own = np.isin(rows.codes, codes)
        elif match.constant and (passing := _against(rows, match, operator.eq, work)):
            own = _among(rows, passing[0].taking(passing[1]))
        else:
            return None
        if not own.any():
            # A figure also answers to the names of its row.
            if len(rows) < _FEW and column.type is Type.NUMBER:
                return None
            matched([m for m in _distinct(rows)[:_FEW] if m.value != match.value], [match], work)
        found |= own
    return rows.taking(found == (work.operation == "keep"))


def _distinct(rows: Rows) -> Rows:
    return rows.taking(np.sort(np.unique(rows.column.keys[rows.codes], return_index=True)[1]))


def _at_an_end(rows: Rows, work: Members) -> Rows:
    """All the rows of the earliest or the latest date, since nothing would choose among them."""
    column, is_first = rows.column, work.operation == "first"
    if column.type in (Type.TIME, Type.YEAR) and len(rows):
        whens, order = column.times(rows.document.facts.calendar.order)
        days = np.array([_day_number(when) for when in whens])[rows.codes]
        if order.doubt:
            raise UndatedError(order.doubt, work.index)
        if days.all():
            return rows.taking(days == (days.min() if is_first else days.max()))
        if days.any():
            raise UndatedError(
                f"{rows[int(days.argmin())].name} is no date. Drop it first.", work.index
            )
    return rows.taking(np.arange(len(rows))[:: 1 if is_first else -1][:1])


def _day_number(when: When | None) -> int:
    """Rises with time. 0 without a year."""
    if when is None or not when.year:
        return 0
    return 10_000 * when.year + 100 * (when.month or 3 * (when.quarter or 0)) + (when.day or 0)


def _dated(rows: Rows, period: Bound, work: Members) -> Rows | None:
    column, calendar = rows.column, rows.document.facts.calendar
    if column.type not in (Type.TIME, Type.YEAR):
        return None
    (whens, order), rows = column.times(calendar.order), _filled(rows, work)
    calendar = replace(calendar, order=order)
    numbers: dict[Any, int] = {}
    by_text = np.array([numbers.setdefault(when, len(numbers)) for when in whens], np.intp)
    used, firsts, own = np.unique(by_text[rows.codes], return_index=True, return_inverse=True)
    every, examples = list(numbers), rows.taking(firsts)
    times = [every[n] for n in used]
    if None in times:
        name = examples[times.index(None)].name
        raise UndatedError(f"{name} is no date. Drop it first.", work.index)
    if not all(time.year for time in times):
        return None
    if work.operation != "periods":
        return rows.taking(np.array(kept_times(times, examples, period, calendar, work), bool)[own])
    names = [period_name(time, period, examples, n, calendar, work) for n, time in enumerate(times)]
    named = _column(rows, names, own, Type.TEXT)

    def make(position: int) -> Bound:
        cell = rows.member(position)
        name = Text(names[named.codes[position]])
        return Bound(name, None, label=cell.label, origin=cell.origin)

    return Rows(named, rows.positions, rows.document, make)


def _column(rows: Rows, texts: Sequence[str], codes: Positions, kind: Type) -> Field:
    """One that is worked out for these rows alone."""
    every = np.zeros(len(rows.column.codes), np.int32)
    every[rows.positions] = codes
    found = Field(rows.column.records, Stored(-1, rows.column.name, texts, every))
    found.type = kind
    return found


def _worked_out(step: Step, rows: Rows, other: Rows, work: Members) -> Rows | None:
    """Member by member. A row in which either is blank is left out."""
    other = replace(other, positions=rows.positions)
    blank = rows.column.blank[rows.codes] | other.column.blank[other.codes]
    sides = [each.taking(~blank) for each in (rows, other)]
    if not len(sides[0]) or not all(s.column.amounts.present[s.codes].all() for s in sides):
        return None
    first, second = (_figures(side, work) for side in sides)
    pair = [side[0] for side in sides]
    if not (first and second) or work.agreeing(step.operation, pair) != tuple(pair):
        return None
    for each in (rows, other):
        _filled(each, work)
    left, right = (side.column.amounts.denominator for side in sides)
    one, two = first[1].astype(object), second[1].astype(object)
    if step.operation != "multiply":
        one, two = one * right, two * left
    numbers = whole(_ARITHMETIC[step.operation](one, two))
    size = len(numbers)
    column = _column(sides[0], ["="] * size, np.arange(size), Type.NUMBER)
    same = np.zeros(size, np.int32)
    column.amounts = Amounts(numbers, left * right, np.ones(size, bool), [(None, None)], same)

    def make(position: int) -> Bound:
        return member_of(step, (rows.member(position), other.member(position)), work)

    return Rows(column, sides[0].positions, rows.document, make)


def _grouped(rows: Rows, keys: Rows, work: Members) -> tuple[Bound, ...] | None:
    """In the order in which the groups first appear. One of nothing but blanks has no sum."""
    name = work.operation.removesuffix("_by")
    if keys.column.records.store.unreadable.keys() & set(keys.column.texts[:10_000]):
        return None
    if name != "count":
        if (figures := _figures(rows, work)) is None:
            return None
        rows, keys = figures[0], replace(keys, positions=figures[0].positions)
    own = keys.column.keys[keys.codes]
    order = np.argsort(own, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(own[order])) + 1) if len(order) else []
    if len(parts) > MAX_MEMBERS:
        raise too_many_members(work.index)
    found, step = [], Step(name, (StepRef(work.index),))
    for part in sorted(parts, key=operator.itemgetter(0)):
        group, label = rows.taking(part), keys.column.texts[keys.codes[part[0]]] or BLANK
        if name == "count":
            quantity = Quantity(Fraction(len(part)), pure=True)
        else:
            total = int(rows.column.amounts.numerators[group.codes].sum())
            mean = name == "average"
            quantity = _quantity(rows, Fraction(total, len(part) if mean else 1), len(part))
        operand = Bound(step.operands[0], None, members=group)
        working = TracedStep(work.index, step, (operand,), quantity.value, quantity, taken=group)
        found.append(Bound(StepRef(work.index), quantity, label=label, working=working))
    return tuple(found)
