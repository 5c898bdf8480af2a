"""Steps on rows of records as SUMIFS and its kin, so that a spreadsheet filters them anew."""

import calendar
from collections.abc import Sequence
from datetime import date, timedelta

from crossfoot.document.model import column_letters
from crossfoot.executor.display import decimal_text
from crossfoot.executor.rows import Rows
from crossfoot.executor.trace import Bound, TracedStep
from crossfoot.grammar.syntax import RangeRef, StepRef, Text
from crossfoot.records.model import Field, Type
from crossfoot.records.times import when_of

_FUNCTIONS = {"sum": "SUM", "average": "AVERAGE", "max": "MAX", "min": "MIN", "count": "COUNT"}
_SIGNS = {"above": ">", "below": "<", "at_least": ">=", "at_most": "<=", "drop": "<>", "keep": ""}

Criteria = list[tuple[Field, list[str]]]
"""Each is a column, and what it may be: any one of these, as formulas."""


class _Unwritable(Exception):
    """No criteria keep just those rows, so the members are written out instead."""


def conditional(step: TracedStep, steps: Sequence[TracedStep], sheet: str) -> str | None:
    """`sheet` goes before each range."""
    rows = step.taken
    if not isinstance(rows, Rows) or rows.make or step.operation not in _FUNCTIONS:
        return None
    try:
        criteria = _criteria(step.operands[0], steps)
        if step.operation == "count" and all(field is not rows.column for field, _ in criteria):
            criteria.append((rows.column, ['"<>"']))
        own = [] if step.operation == "count" else [sheet + _range(rows.column, as_figures=True)]
        pairs = [f"{sheet}{_range(field)},{_any_of(texts)}" for field, texts in criteria]
    except _Unwritable:
        return None
    name, several = _FUNCTIONS[step.operation], sum(len(texts) > 1 for _, texts in criteria)
    text = f"{name}{'IFS' * bool(pairs)}({','.join(own + pairs)})"
    if several > 1 or (several and name not in ("SUM", "COUNT")):
        return None
    return f"SUMPRODUCT({text})" if several else text


def _criteria(bound: Bound, steps: Sequence[TracedStep]) -> Criteria:
    if isinstance(bound.operand, RangeRef) and not bound.operand.rows:
        return []
    if not isinstance(bound.operand, StepRef) or bound.operand.index >= len(steps):
        raise _Unwritable
    step = steps[bound.operand.index]
    first, *others = step.operands
    if not (isinstance(first.members, Rows) and isinstance(step.members, Rows)) or not others:
        raise _Unwritable
    field, operation, earlier = first.members.column, step.operation, _criteria(first, steps)
    if operation == "where":
        return earlier + _criteria(others[0], steps)
    if operation in ("during", "since", "until"):
        start, end = _days(others[0], first.members)
        tests = [(">=", start)] * (operation != "until") + [("<", end)] * (operation != "since")
        return earlier + [(field, [f'"{s}"&DATE({d.year},{d.month},{d.day})']) for s, d in tests]
    if operation not in _SIGNS or (step.notes and "converted" in " ".join(step.notes)):
        raise _Unwritable
    texts = [_criterion(_SIGNS[operation], other, field) for other in others]
    return earlier + (
        [(field, [text]) for text in texts] if operation == "drop" else [(field, texts)]
    )


def _criterion(sign: str, bound: Bound, field: Field) -> str:
    if bound.quantity:
        _range(field, as_figures=True)
        return f'"{sign}{decimal_text(bound.quantity.value)}"'
    if not isinstance(bound.operand, Text):
        raise _Unwritable
    # A spreadsheet takes * and ? for wildcards, and a leading sign for a comparison.
    text = bound.operand.text.replace("~", "~~").replace("*", "~*").replace("?", "~?")
    return '"' + (sign or "=" * (text[:1] in "<>=")) + text.replace('"', '""') + '"'


def _days(period: Bound, rows: Rows) -> tuple[date, date]:
    """The first day, and the one after the last."""
    when, fiscal = when_of(str(period.value)), rows.document.facts.calendar.last_month
    if not (when and when.year) or rows.column.type is not Type.TIME or fiscal not in (None, 12):
        raise _Unwritable
    if rows.column.index in rows.column.records.store.as_text:
        raise _Unwritable  # A spreadsheet takes no text for a date, and would keep no row.
    length = 1 if when.month else 3 if when.quarter else 6 if when.half else 12
    last = when.month or length * (when.quarter or when.half or 1)
    end = date(when.year, last, when.day or calendar.monthrange(when.year, last)[1])
    return date(when.year, last - length + 1, when.day or 1), end + timedelta(1)


def _range(field: Field, *, as_figures: bool = False) -> str:
    records = field.records
    first, last = (int(records.store.rows[records.parts[n]]) for n in (0, -1))
    if field.index < 0 or len(records.parts) != records.parts[-1] - records.parts[0] + 1:
        raise _Unwritable  # A total stands among the rows.
    cells = records.table.survey.columns.get(field.index, ()) if as_figures else ()
    # SUM passes over a number that is stored as text, and knows nothing of a format's scale.
    if records.table.place.sheet and any(c.value and c.place.stored != c.value for c in cells):
        raise _Unwritable
    if as_figures and records.store.is_long and field.index in records.store.as_text:
        raise _Unwritable
    letters = column_letters(field.index)
    return f"{letters}{first + 1}:{letters}{last + 1}"


def _any_of(texts: Sequence[str]) -> str:
    return texts[0] if len(texts) == 1 else f"{{{','.join(texts)}}}"
