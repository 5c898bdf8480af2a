"""The rows and columns that print a glossary term, found by their labels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

from crossfoot.document.model import Cell, Document, HeaderPath, Table
from crossfoot.document.periods import without_periods
from crossfoot.document.survey import survey
from crossfoot.question.glossary import Key, label_keys, phrase_key
from crossfoot.question.words import stems

_TOTAL = stems("total consolidated")
_WHOLE = _TOTAL | stems("company amount value usd thousands millions billions unaudited")
_WHOLE |= stems("actual fiscal year quarter period ended balance restated adjusted dollars")
_TAIL = re.compile(r",? (?:net of|less)\b.*|,? net$|[-–—,]? notes? \d.*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Line:
    """A row, or a column of a table that has its line items across."""

    table: Table
    path: HeaderPath
    cells: Sequence[Cell]
    is_row: bool

    @property
    def sections(self) -> frozenset[str]:
        """The words of the headers above its own."""
        return frozenset().union(*map(_part, self.path[:-1]))

    def figures(self, qualifiers: frozenset[str]) -> list[Cell]:
        """Its dated figures for the segment that `qualifiers` names, or else for the whole."""
        own = frozenset().union(*map(stems, self.path))
        across = [cell.column_path if self.is_row else cell.row_path for cell in self.cells]
        # A header over the whole line tells none of its cells from another.
        over_all = set(across[0][:-1]).intersection(*across)
        found = []
        for cell, path in zip(self.cells, across, strict=True):
            parts = [_part(name) - qualifiers for name in path if name not in over_all]
            is_total = path and stems(path[-1]) & _TOTAL and self.is_row
            named = qualifiers <= own.union(*map(stems, path))
            if cell.period and cell.value is not None and named and (is_total or not any(parts)):
                found.append(cell)
        return found

    def cost_sign(self) -> int:
        """The sign with which it prints a cost, as opposed to a credit; 0 if nothing shows."""
        balance = sum(1 if cell.value > 0 else -1 for cell in self.cells if cell.value)
        if balance:
            return 1 if balance > 0 else -1
        # As many of each: see whether the line is added to the one above it, or taken from it.
        for cell in self.cells:
            column = survey(self.table).columns[cell.column]
            at = column.index(cell)
            above, below = column[at - 1].value, column[(at + 1) % len(column)].value
            if cell.value and above and below and abs(above - below) == abs(cell.value):
                return 1 if above - cell.value == below else -1
        return 0


def _part(name: str) -> frozenset[str]:
    """The words by which a header names a part of the company."""
    return frozenset(stem for stem in stems(without_periods(name)) - _WHOLE if stem.isalpha())


class Lines:
    def __init__(self, document: Document) -> None:
        self._by_label: dict[Key, list[Line]] = defaultdict(list)
        self._by_section: dict[Key, list[Line]] = defaultdict(list)
        self._by_place: dict[tuple[int, bool, int], Line] = {}
        for table in document.tables:
            layout = survey(table)
            for index, cells in layout.rows.items():
                line = Line(table, cells[0].row_path, cells, True)
                self._add(line, index, index in layout.subtotal_rows)
            for index, cells in layout.columns.items():
                line = Line(table, cells[0].column_path, cells, False)
                self._add(line, index, index in layout.subtotal_columns)

    def named(self, phrases: Iterable[str], qualifiers: frozenset[str]) -> list[Line]:
        """The lines labelled with one of the phrases, and the segment's in a section so named."""
        keys = [phrase_key(phrase) for phrase in phrases]
        found = [line for key in keys for line in self._by_label.get(key, ())]
        if qualifiers:
            under = (line for key in keys for line in self._by_section.get(key, ()))
            found += [line for line in under if stems(line.path[-1]) - _WHOLE == qualifiers]
        return list(dict.fromkeys(found))

    def row_of(self, table: int, row: int) -> Line | None:
        return self._by_place.get((table, True, row))

    def _add(self, line: Line, index: int, is_subtotal: bool) -> None:
        self._by_place[line.table.number, line.is_row, index] = line
        names = [name for name in (without_periods(each).strip() for each in line.path) if name]
        # A bare "Total" is the total of its section.
        if len(names) > 1 and stems(names[-1]) <= _WHOLE and (is_subtotal or stems(names[-1])):
            names.pop()
        for name in names[-1:]:
            for key in dict.fromkeys((*label_keys(name), *label_keys(_TAIL.sub("", name)))):
                self._by_label[key].append(line)
        for name in names[-2:-1]:
            for key in label_keys(name):
                self._by_section[key].append(line)


_known: WeakKeyDictionary[Document, Lines] = WeakKeyDictionary()
_lock = Lock()


def lines(document: Document) -> Lines:
    with _lock:
        if document not in _known:
            _known[document] = Lines(document)
        return _known[document]
