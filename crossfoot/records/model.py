"""A table's records, with typed fields. A cell is made only when it is cited."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from crossfoot.document.date_order import DateOrder
from crossfoot.document.figures import is_missing, is_nil, parse_figure
from crossfoot.document.model import Cell, Place, Row, Table
from crossfoot.document.periods import When
from crossfoot.records.amounts import Amounts, amounts_of, figure_of
from crossfoot.records.store import Flags, Positions, Store, Stored
from crossfoot.records.times import when_of, whens_of
from crossfoot.records.totals import total_rows

_SAMPLE = 100
_MOST = 0.7
"""The share of a column's texts that gives it its type. The rest are its misprints."""
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d(?:\.0)?")
_NAMES_A_YEAR = re.compile(r"year|(?<![a-z])(?:yr|fy|date|season|period|time)(?![a-z])", re.I)


class Type(Enum):
    TEXT = auto()
    NUMBER = auto()
    TIME = auto()
    """Dates, or parts of dates such as "March" and "Q1"."""
    YEAR = auto()


class Field:
    def __init__(self, records: "Records", stored: Stored) -> None:
        self.records, self.index, self.name = records, stored.index, stored.name
        self.texts, self.codes = stored.texts, stored.codes

    def __repr__(self) -> str:
        return f"<Field {self.name!r}>"

    @cached_property
    def type(self) -> Type:
        spread = self.texts[:: max(len(self.texts) // _SAMPLE, 1)]
        texts = [text for text in spread if text and not (is_missing(text) or is_nil(text))]
        texts = [text for text in texts if text not in self.records.store.unreadable]

        def mostly(test: Callable[[str], object]) -> bool:
            return sum(map(bool, map(test, texts))) >= _MOST * len(texts) > 0

        if _NAMES_A_YEAR.search(self.name) and mostly(_YEAR.fullmatch):
            return Type.YEAR
        decimal = self.records.store.decimal
        if mostly(lambda text: parse_figure(text, decimal) or parse_figure(text)):
            return Type.NUMBER
        return Type.TIME if mostly(when_of) else Type.TEXT

    @cached_property
    def amounts(self) -> Amounts:
        """Text has none, but for what the table's own cells found."""
        cells, store = self._cells, self.records.store
        is_text = self.type in (Type.TEXT, Type.TIME)
        texts = [text * (text in cells) for text in self.texts] if is_text else self.texts
        return amounts_of(texts, store.decimal, cells, is_long=store.is_long)

    @cached_property
    def _cells(self) -> dict[str, Cell]:
        return {cell.raw: cell for cell in self.records.table.survey.columns.get(self.index, ())}

    @cached_property
    def is_regular(self) -> bool:
        """Whether equal texts are equal figures, which a row in a unit of its own would break."""
        seen: dict[str, object] = {}
        cells = self.records.table.survey.columns.get(self.index, ())
        meant = ((cell.raw, (cell.value, cell.unit, cell.scale)) for cell in cells)
        return all(seen.setdefault(raw, own) == own for raw, own in meant)

    @cached_property
    def blank(self) -> Flags:
        return ~np.fromiter(map(bool, self.texts), bool, len(self.texts))

    @cached_property
    def keys(self) -> NDArray[np.int32]:
        """For each text, the first that is the same but for case and spacing, or as a number."""
        keys: list[object] = [" ".join(text.casefold().split()) for text in self.texts]
        if self.type in (Type.NUMBER, Type.YEAR):
            amounts = self.amounts
            units = [amounts.measures[code][0] for code in amounts.measure_codes.tolist()]
            numbers = amounts.numerators.tolist()
            for code in np.flatnonzero(amounts.present).tolist():
                keys[code] = numbers[code], units[code]
        first: dict[object, int] = {}
        return np.array([first.setdefault(key, n) for n, key in enumerate(keys)], np.int32)

    @cached_property
    def used(self) -> Positions:
        """The texts that some record has."""
        return np.flatnonzero(np.bincount(self.codes[self.records.parts]))

    @property
    def repeats(self) -> bool:
        return len(self.used) < len(self.records.parts)

    def times(self, order: DateOrder) -> tuple[list[When | None], DateOrder]:
        if "_times" not in vars(self):
            self._times = whens_of(self.texts, order)
        return self._times

    def cell(self, position: int) -> Cell:
        """A blank is a cell too, with no text."""
        records, code = self.records, self.codes[position]
        table, row, text = records.table, records.row(position), self.texts[code]
        if row.index in table.survey.rows and (own := table.at(row.index, self.index)):
            return own
        value, unit, scale = None, None, None
        if self.type in (Type.NUMBER, Type.YEAR):
            value, (unit, scale) = figure_of(text, records.store.decimal, self._cells)
        why = records.store.unreadable.get(text, "")
        missing = value is None and bool(not text or why or is_missing(text))
        line = records.store.first_line
        place = Place(table.place.sheet, line=line and line + row.index)
        path = (self.name,)
        return Cell(
            *(table.number, row.index, self.index, text, value, row.path, path, unit, scale),
            missing=missing,
            place=place,
            unreadable=why,
        )


class Records:
    def __init__(self, table: Table, store: Store) -> None:
        self.table, self.store = table, store
        self.fields = tuple(Field(self, stored) for stored in store.columns)
        self._rows = {row.index: row for row in table.rows}

    def field(self, column: int) -> Field | None:
        return next((field for field in self.fields if field.index == column), None)

    def of_type(self, *types: Type) -> list[Field]:
        return [field for field in self.fields if field.type in types]

    @cached_property
    def totals(self) -> Positions:
        """The rows that add up others."""
        figures = self.of_type(Type.NUMBER)
        keys = [field for field in self.fields if field not in figures]
        # "Total" is also written under the numbers of the rows.
        is_numbered = self.fields[0] in figures and len(figures) > 1
        return total_rows(self, [self.fields[0]] * is_numbered + keys, figures)

    @cached_property
    def parts(self) -> Positions:
        """All the other rows."""
        return np.delete(np.arange(len(self.store.rows)), self.totals)

    def position(self, row: int) -> int | None:
        """Of a row of the grid."""
        found = int(np.searchsorted(self.store.rows, row))
        return found if found < len(self.store.rows) and self.store.rows[found] == row else None

    def row(self, position: int) -> Row:
        index, first = int(self.store.rows[position]), self.fields[0]
        if index in self._rows:
            return self._rows[index]
        label = first.texts[first.codes[position]]
        is_label = label and all(column.index > first.index for column in self.table.columns)
        return Row(index, (label,) if is_label else ())

    def at(self, row: int, column: int) -> Cell | None:
        position, field = self.position(row), self.field(column)
        cell = field.cell(position) if field and position is not None else None
        return cell if cell and cell.raw else None

    def words_of(self, position: int) -> str:
        """What a row says in words, to name it by."""
        texts = (field.texts[field.codes[position]] for field in self.of_type(Type.TEXT))
        return " ".join(islice(filter(None, texts), 2))
