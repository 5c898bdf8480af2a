"""Whether the rows that a program adds, averages or ranks may be taken together."""

from collections.abc import Collection

import numpy as np

from crossfoot.executor.rows import Rows
from crossfoot.executor.trace import Trace, TracedStep
from crossfoot.pipeline.records.nature import (
    QUANTITIES,
    RATES,
    Nature,
    currency_column,
    is_money,
    measure_columns,
    name_of,
)
from crossfoot.pipeline.records.timing import Clock
from crossfoot.question.words import stems
from crossfoot.records.model import Field, Type

Gathered = list[tuple[str, Rows]]

_MIXING = frozenset({"sum_by", "average_by", "sum", "average", "median", "max", "min"})
_MIXING |= {"top", "bottom", "largest", "smallest"}


def gathered_in(trace: Trace) -> Gathered:
    """Each operation that made one figure of several rows, or ranked them."""
    steps: list[TracedStep] = list(trace.steps)
    for step in trace.steps:
        if step.operation.endswith("_by"):
            steps += [member.working for member in step.members or () if member.working]
    found = ((step.operation, step.taken or step.operands[0].members) for step in steps)
    return [(name, rows) for name, rows in found if isinstance(rows, Rows) and len(rows) > 1]


def mixture(gathered: Gathered, keys: Collection[Field]) -> str | None:
    """Why the rows are of unlike things. `keys` are the columns by which groups are listed."""
    for operation, rows in gathered:
        own = rows.column
        currency, measures = currency_column(own.records), measure_columns(own.records)
        is_amount = rows.make or is_money(own) or not name_of(own) & (QUANTITIES | RATES)
        fields = [currency, *measures] if currency and is_amount else measures
        for field in fields if operation in _MIXING else ():
            # Groups by that very column are each of one thing.
            if differ(field, rows) and not (operation.endswith("_by") and field in keys):
                return f'The rows differ in "{field.name}". Ask about one at a time.'
    return None


def unaddable(rows: Rows, nature: Nature, clock: Clock, *, adds: bool) -> str | None:
    """`adds` says whether a column that is no balance may be added."""
    name = rows.column.name
    if nature is Nature.BALANCE and any(differ(field, rows) for field in clock.fields):
        if not _is_of_things(rows):
            return f'"{name}" is a level at a date, and its dates do not add up. Name one date.'
    elif nature is not Nature.BALANCE and not adds:
        return f'{len(rows):,} rows fit, and "{name}" does not add up. Ask for its average.'
    return None


def overlap(rows: Rows, clock: Clock) -> str | None:
    """A year that is listed among its quarters would be counted twice."""
    for field in clock.fields:
        whens, codes = clock.whens_of(field), np.unique(field.codes[rows.positions])
        own = (whens[code] for code in codes.tolist() if field.texts[code])
        kinds = {w and (bool(w.month), bool(w.quarter), bool(w.half), w.to_date) for w in own}
        if len(kinds - ({None} if field is clock.dates else set())) > 1:
            return f'The rows are of periods of different lengths in "{field.name}". Name one.'
    return None


def differ(field: Field, rows: Rows) -> bool:
    keys = field.keys[field.codes[rows.positions]]
    return bool(np.any(keys != keys[0]))


def _is_of_things(rows: Rows) -> bool:
    """Whether each row is another thing, as invoices with a balance are, whatever their dates."""
    is_due = not name_of(rows.column).isdisjoint(stems("due outstanding"))
    texts = rows.column.records.of_type(Type.TEXT)
    is_ledger = (
        "balanc" in name_of(rows.column) and len(rows.column.records.of_type(Type.NUMBER)) > 1
    )
    return is_due or (not is_ledger and any(not field.repeats for field in texts))
