"""A report's calendar, found before any of its figures is given a period."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from crossfoot.document.calendar import Calendar, find_calendar
from crossfoot.document.date_order import find_date_order
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.draft import Draft
from crossfoot.readers.tables.timing import column_whens

_MOST_TEXTS = 200_000
"""If so many dates have not settled their order, no more will."""


def calendar_from(
    sentences: Sequence[str], tables: Sequence[tuple[Draft, Context]], continental: Iterable[bool]
) -> Calendar:
    """`continental` says of each table whether it has decimal commas."""
    cells = islice((text for draft, _ in tables for text in _texts(draft)), _MOST_TEXTS)
    order = find_date_order([*cells, *sentences], continental=continental)
    dated = [text for text in sentences if "nded" in text or "iscal" in text or "NDED" in text]
    dated += [" ".join(draft.layout.header.corner) for draft, _ in tables]
    return find_calendar(dated, [column_whens(*table, order) for table in tables], order)


def _texts(draft: Draft) -> Iterator[str]:
    yield from draft.layout.titles
    for header in draft.names:
        yield from header.corner
        yield from (entry.text for line in header.lines for entry in line)
    for row in draft.layout.rows:
        yield from (label.text for label in row.labels)
        yield from (entry.text for entry in row.data if not entry.figure)
