"""A draft and its context, put together as a `Table`."""

import re

from crossfoot.document.calendar import Calendar
from crossfoot.document.figures import is_nil
from crossfoot.document.model import Cell, Column, HeaderPath, Place, Row, Table
from crossfoot.facts.sums import SAMPLE, Figures, find_sums
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.draft import Draft
from crossfoot.readers.tables.entries import Entry
from crossfoot.readers.tables.labels import clean, is_total, path_of
from crossfoot.readers.tables.measures import Measurer
from crossfoot.readers.tables.sections import Placed, place_rows
from crossfoot.readers.tables.timing import Timer

_COMPARES = re.compile(r"change|increase|decrease|varian", re.IGNORECASE)


def build_table(
    number: int, draft: Draft, context: Context, calendar: Calendar, place: Place
) -> Table:
    placed = place_rows(draft.layout.rows, _row_vectors(draft))
    rows = tuple(Row(item.row.index, path_of(item.names), item.subtotal) for item in placed)
    measurer, timer = Measurer(draft, placed, context), Timer(draft, placed, context, calendar)
    paths = {
        header: {column: path_of(names) for column, names in by_column.items()}
        for header, by_column in draft.names.items()
    }
    cells = []
    for position, (item, row) in enumerate(zip(placed, rows, strict=True)):
        column_paths, periods = paths[item.row.header], timer.periods(position)
        for entry, column, value, unit, scale in measurer.measure_row(item):
            unreadable = entry.unreadable
            missing = bool(unreadable) or (entry.void and value is None)
            cells.append(
                Cell(
                    number,
                    row.index,
                    column,
                    entry.text,
                    None if unreadable else value,
                    row.path,
                    column_paths[column],
                    unit,
                    scale,
                    periods[column],
                    missing,
                    entry.source.place,
                    unreadable,
                )
            )
    corner = clean(" ".join(dict.fromkeys(draft.layout.header.corner)))
    columns = _columns(draft, placed)
    return Table(
        number,
        context.title,
        rows,
        columns,
        tuple(cells),
        corner,
        context.headings,
        context.lead,
        place,
        measurer.blanket,
    )


def _addend(entry: Entry) -> float | None:
    """The digits as printed, so that 25.6 under 74.1% adds up."""
    figure = entry.figure
    if figure is None:
        return 0.0 if entry.void and is_nil(entry.text) else None
    hundreds = 100 if figure.unit == "percent" else 1
    return figure.value.numerator * hundreds / figure.value.denominator


def _row_vectors(draft: Draft) -> list[Figures]:
    summed = [column for column in draft.columns if column >= draft.layout.stub.edge][:SAMPLE]
    vectors: list[Figures] = []
    for row in draft.layout.rows:
        # A percentage beside amounts is most often their change, which does not add up.
        addends = [e for e in row.data if not (e.figure and e.figure.unit == "percent")]
        if not any(entry.figure for entry in addends):
            addends = row.data
        values = {draft.column_of(entry): _addend(entry) for entry in addends}
        vectors.append([values.get(column) for column in summed])
    return vectors


def _columns(draft: Draft, placed: list[Placed]) -> tuple[Column, ...]:
    names: dict[int, HeaderPath] = {}
    for by_column in reversed(draft.names.values()):
        names.update(by_column)
    paths = [path_of(names[column]) for column in draft.columns]
    named = [any(map(is_total, path[-2:])) for path in paths]
    sample = [
        {draft.column_of(entry): _addend(entry) for entry in item.row.data}
        for item in placed[:SAMPLE]
    ]
    sums = find_sums([[row.get(column) for row in sample] for column in draft.columns], named)
    # One year less another is their change: neither is a subtotal.
    compares = any(_COMPARES.search(name) for path in paths for name in path)
    return tuple(
        Column(column, path, named[index] or (index in sums and not compares))
        for index, (column, path) in enumerate(zip(draft.columns, paths, strict=True))
    )
