"""All of a report's figures, by place and by size."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from crossfoot.checking.printed import Printed, in_sentence, in_table
from crossfoot.document.model import Cell, Document, Sentence, Spot, Table
from crossfoot.facts.links import may_coincide
from crossfoot.facts.model import Line


class Figures:
    def __init__(self, document: Document) -> None:
        self.document, self.facts = document, document.facts
        self._cells: dict[Spot, Printed] = {}
        self._prose: dict[int, list[Printed]] = {}
        for table in document.tables:
            self._cells |= in_table(table)

    def __getitem__(self, cell: Cell) -> Printed:
        return self._cells[cell.spot]

    def at(self, table: Table, row: int, column: int) -> Printed | None:
        return self._cells.get((table.number, row, column))

    def in_sentence(self, sentence: Sentence) -> list[Printed]:
        if sentence.number not in self._prose:
            self._prose[sentence.number] = [in_sentence(f, sentence) for f in sentence.figures]
        return self._prose[sentence.number]

    def printing(self, size: float, like: Printed) -> Iterator[Printed]:
        """The other cells that print these digits, for the period of `like`."""
        for other in self._by_size.get(_key(size), ()):
            if other is not like and may_coincide(other.item.period, like.item.period):
                yield other

    @cached_property
    def series(self) -> dict[Line, list[Line]]:
        """Each labelled line, the statements' first, with the later ones that repeat it whole."""
        facts = self.facts
        series: dict[Line, list[Line]] = {}
        first: dict[object, Line] = {}
        for line in sorted(
            facts.lines, key=lambda each: not facts.kind(each.table).kind.is_statement
        ):
            if line.cells[0].row_path:
                cells = [(self[cell].value, self[cell].scale, cell.period) for cell in line.cells]
                original = first.setdefault((line.label, line.column_path, *cells), line)
                series.setdefault(original, []).extend([line] * (line is not original))
        return series

    def has_rounding(self, figure: Printed) -> bool:
        """Whether a figure in prose is that of some cell, and has too many digits for chance."""
        low, high = ((abs(figure.value) + side * figure.half) * figure.scale for side in (-1, 1))
        amounts = self._amounts
        return figure.significant > 2 and bisect(amounts, low) < bisect(amounts, high)

    @cached_property
    def _amounts(self) -> list[float]:
        return sorted(abs(each.value) * each.scale for each in self._cells.values())

    @cached_property
    def _by_size(self) -> dict[float, list[Printed]]:
        sizes = defaultdict(list)
        for printed in self._cells.values():
            if printed.value:
                sizes[_key(printed.value)].append(printed)
        return sizes


def _key(size: float) -> float:
    return round(abs(size), 6)
