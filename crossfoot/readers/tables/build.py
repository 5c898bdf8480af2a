"""A laid-out grid and its context, put together as a `Table`."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.document.figures import is_nil
from crossfoot.document.fiscal import Calendar
from crossfoot.document.model import Cell, Column, HeaderPath, Period, Place, Row, Table
from crossfoot.document.periods import When
from crossfoot.document.scales import CURRENCIES, read_note
from crossfoot.readers.tables import measures, timing
from crossfoot.readers.tables.columns import anchor_columns, column_names
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.entries import Entry
from crossfoot.readers.tables.labels import clean, is_total
from crossfoot.readers.tables.layout import BodyRow, Header, Layout
from crossfoot.readers.tables.sections import Placed, place_rows
from crossfoot.readers.tables.subtotals import Figures, find_sums

ZERO = Fraction(0)
SUMMED_COLUMNS = 12
"""How many columns are added up to find subtotal rows, and how many rows for subtotal columns."""
_MONEY = frozenset(CURRENCIES.values())
_ABOUT_RATES = re.compile(r"percent|\brates?\b|\bratios?\b|%", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Draft:
    """A table whose shape is known, waiting for what only the whole report can tell."""

    layout: Layout
    anchors: dict[tuple[int, int], int]
    columns: list[int]
    names: dict[int, dict[int, HeaderPath]]
    """By the id of a header and by column, the headers as printed."""

    def column_of(self, entry: Entry) -> int:
        return self.anchors[entry.first, entry.last]


def draft_table(layout: Layout) -> Draft:
    if layout.stub.numbered:
        for row in layout.rows:
            if row.data and row.labels and row.labels[0].amount:
                row.data[:0] = row.labels[:1] * (row.labels[0].source.row == row.index)
    anchors = anchor_columns(entry for row in layout.rows for entry in row.data)
    columns = sorted(set(anchors.values()))
    used: dict[int, set[int]] = defaultdict(set)
    headers: dict[int, Header] = {}
    for row in layout.rows:
        headers[id(row.header)] = row.header
        used[id(row.header)].update(anchors[entry.first, entry.last] for entry in row.data)
    names = {}
    for key, header in headers.items():
        own = [column for column in columns if column >= layout.stub.edge]
        if any(entry.last > entry.first for line in header.lines for entry in line):
            own = [column for column in own if column in used[key]]
        else:
            own = sorted({*own, *_empty_columns(header, own)})
        names[key] = dict.fromkeys(columns, tuple(header.corner[-1:]))
        names[key].update(zip(own, column_names(header.lines, own), strict=True))
    return Draft(layout, anchors, columns, names)


def _empty_columns(header: Header, columns: list[int]) -> list[int]:
    """Columns with a name and no figures, so that their names do not pass to a neighbour."""
    named = [entry.first for entry in header.lines[-1]] if header.lines else []
    return named if len(named) > len(columns) else []


def build_table(
    number: int, draft: Draft, context: Context, calendar: Calendar, place: Place
) -> Table:
    rows = draft.layout.rows
    vectors = _vectors(draft)
    placed = place_rows(rows, vectors)
    paths = [_path(item.names) for item in placed]
    corner = clean(" ".join(dict.fromkeys(draft.layout.header.corner)))
    return Table(
        number,
        context.title,
        tuple(
            Row(item.row.index, path, item.subtotal)
            for item, path in zip(placed, paths, strict=True)
        ),
        _columns(draft),
        _CellMaker(number, draft, context, calendar, placed).cells(paths),
        corner,
        context.headings,
        context.lead,
        place,
    )


def _path(names: HeaderPath) -> HeaderPath:
    return tuple(dict.fromkeys(filter(None, map(clean, names))))


def _addend(entry: Entry) -> float | None:
    if entry.figure:
        return entry.figure.value.numerator / entry.figure.value.denominator
    return 0.0 if entry.void and is_nil(entry.text) else None


def _vectors(draft: Draft) -> list[Figures]:
    edge = draft.layout.stub.edge
    summed = [column for column in draft.columns if column >= edge][:SUMMED_COLUMNS]
    vectors: list[Figures] = []
    for row in draft.layout.rows:
        mixed = any(entry.figure and entry.figure.unit != "percent" for entry in row.data)
        values = {
            draft.column_of(entry): _addend(entry)
            for entry in row.data
            if not (mixed and entry.figure and entry.figure.unit == "percent")
        }
        vectors.append([values.get(column) for column in summed])
    return vectors


def _columns(draft: Draft) -> tuple[Column, ...]:
    names: dict[int, HeaderPath] = {}
    sample: list[dict[int, float | None]] = []
    for row in draft.layout.rows:
        if row.data and len(sample) < SUMMED_COLUMNS:
            sample.append({draft.column_of(entry): _addend(entry) for entry in row.data})
        if len(names) < len(draft.columns):
            for column in map(draft.column_of, row.data):
                names.setdefault(column, draft.names[id(row.header)][column])
    paths = [_path(names[column]) for column in draft.columns]
    named = [any(map(is_total, path[-2:])) for path in paths]
    sums = find_sums([[row.get(column) for row in sample] for column in draft.columns], named)
    return tuple(
        Column(column, path, named[index] or (index in sums and not _is_dated(path, paths)))
        for index, (column, path) in enumerate(zip(draft.columns, paths, strict=True))
    )


def _is_dated(path: HeaderPath, paths: list[HeaderPath]) -> bool:
    """A year that is the next year less the change, or the change itself, is no subtotal."""
    return bool(re.search("change|increase|decrease|varian", " ".join(map(" ".join, paths)), re.I))


class _CellMaker:
    """Gives each entry its paths, measure and period, working each out once for a header."""

    def __init__(
        self, number: int, draft: Draft, context: Context, calendar: Calendar, placed: list[Placed]
    ) -> None:
        self.number, self.draft, self.context = number, draft, context
        self.calendar, self.placed = calendar, placed
        self.whens = timing.row_whens([item.names for item in placed])
        self.dated_columns = any(
            timing.when_of(names).year
            for by_column in draft.names.values()
            for names in by_column.values()
        )
        self.dated = self.dated_columns or any(when.year for when in self.whens)
        self.periods: dict[tuple[When, bool, int, int], Period | None] = {}
        by_column = self._by_column()
        self.currencies = self._currencies(by_column)
        about_rates = bool(_ABOUT_RATES.search(f"{context.title} {context.lead}"))
        self.percentages = {
            key
            for items in by_column.values()
            if any(item[0].figure and item[0].figure.unit == "percent" for item in items)
            for key in measures.unsigned_percentages(items, about_rates)
        }
        self.of_amounts = {
            column
            for column, items in by_column.items()
            if not all(i[0].words or i[0].void for i in items)
            or not any(item[0].words for item in items)
        }

    def _by_column(self) -> dict[int, list[tuple[Entry, int, str, bool]]]:
        by_column = defaultdict(list)
        for item in self.placed:
            whole = all(e.figure is None or e.figure.unit == "percent" for e in item.row.data)
            for entry in item.row.data:
                by_column[self.draft.column_of(entry)].append(
                    (entry, item.section, item.row.text, whole)
                )
        return by_column

    def _currencies(
        self, by_column: dict[int, list[tuple[Entry, int, str, bool]]]
    ) -> dict[int, str]:
        currencies = {}
        for column, items in by_column.items():
            units = Counter(item[0].figure.unit for item in items if item[0].figure)
            if money := [unit for unit, _ in units.most_common() if unit and unit in _MONEY]:
                currencies[column] = money[0]
        return currencies

    def cells(self, paths: list[HeaderPath]) -> tuple[Cell, ...]:
        cells: list[Cell] = []
        header: Header | None = None
        for item, path, when in zip(self.placed, paths, self.whens, strict=True):
            row = item.row
            if row.header is not header:
                header = row.header
                names = self.draft.names[id(header)]
                column_paths = {column: _path(own) for column, own in names.items()}
                hints = {column: measures.hint_of(own) for column, own in names.items()}
                texts = (*header.corner, *self.context.above)
                note = measures.merge_notes(*map(read_note, texts), self.context.default)
            row_hint = measures.hint_of(item.names)
            balance = bool(when.month) and timing.is_balance(row.text)
            for entry in row.data:
                column = self.draft.column_of(entry)
                value = entry.figure.value if entry.figure else None
                if entry.void and column in self.of_amounts and is_nil(entry.text):
                    value = ZERO
                unit = scale = None
                if value is not None:
                    hint = measures.AS_PERCENT if id(entry) in self.percentages else hints[column]
                    currency = self.currencies.get(column)
                    unit, scale = measures.measure(entry, row_hint, hint, note, currency)
                cells.append(
                    Cell(
                        self.number,
                        row.index,
                        column,
                        entry.text,
                        value,
                        path,
                        column_paths[column],
                        unit,
                        scale,
                        self._period(row, when, balance, column),
                        entry.void and value is None,
                        entry.source.place,
                    )
                )
        return tuple(cells)

    def _period(self, row: BodyRow, when: When, balance: bool, column: int) -> Period | None:
        key = (when, balance, id(row.header), column)
        if key not in self.periods:
            names = self.draft.names[id(row.header)][column]
            both = timing.combine(when, timing.when_of(names), balance)
            if not (balance and both.year):
                above = (" ".join(row.header.corner), *self.context.above)
                both = timing.complete(both, names, above, self.dated_columns)
            self.periods[key] = self.calendar.period(both) if both.year else None
        return self.periods[key]
