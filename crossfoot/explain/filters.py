"""Steps that keep some rows of records, in words."""

from crossfoot.executor.trace import TracedStep
from crossfoot.explain.words import counted

_VERBS = {
    "keep": "is",
    "drop": "is not",
    "above": "is above",
    "below": "is below",
    "at_least": "is at least",
    "at_most": "is at most",
    "during": "is in",
    "since": "is in or after",
    "until": "is in or before",
}


def rows_words(step: TracedStep) -> str | None:
    """Such as "94 of 1,500 rows, where name is Kulas Inc". None for any other set."""
    if isinstance(step.members, tuple | None):
        return None
    from crossfoot.executor.rows import Rows

    rows, given = step.members, step.operands[0].members or ()
    assert isinstance(rows, Rows)
    name = rows.column.name or "the first column"
    if step.operation not in _VERBS:
        return counted(len(rows), "row") + ("" if rows.make else f" of {name}")
    is_dated = step.operation in ("during", "since", "until")
    values = [
        str(each.value) if is_dated else each.stated or each.display for each in step.operands[1:]
    ]
    wanted = " or ".join(value or "blank" for value in values)
    share = f"{len(rows):,} of {counted(len(given), 'row')}"
    return f"{share}, where {name} {_VERBS[step.operation]} {wanted}"
