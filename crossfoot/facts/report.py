"""`document.facts`: all that is known of a report's figures, each part worked out when first used.

A cell is passed by itself, and a figure in prose with its sentence:

    fact = document.facts.of(cell)
    fact.meaning.concept, fact.amount, fact.printings[0].within.title
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from crossfoot.document.calendar import Calendar, calendar_of
from crossfoot.document.model import Cell, Company, Document, Figure, Sentence, Spot, Table
from crossfoot.facts.analysis import Analysis
from crossfoot.facts.company import find_company
from crossfoot.facts.concepts import Concepts
from crossfoot.facts.model import UNKNOWN, Fact, Kind, Line, Meaning, Printing, Total
from crossfoot.facts.printings import Printings
from crossfoot.facts.ranking import rank_lines
from crossfoot.facts.scope import members_of
from crossfoot.facts.tagged import meaning_of
from crossfoot.facts.totals import find_totals

STAND_INS = {
    "NetIncomeLoss": "ProfitLoss",
    "StockholdersEquity": "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
    "OperatingExpenses": "CostsAndExpenses",
}
"""A report that prints both of a pair means two things. One that prints either uses one name."""


class Facts:
    def __init__(self, document: Document, analysis: Analysis | None = None) -> None:
        """`analysis` may be of the same document before its scales and periods were settled."""
        self.document = document
        self.analysis = analysis or Analysis(document)
        self._facts: dict[Spot, Fact] = {}
        self._totals: dict[int, tuple[Total, ...]] = {}
        self._ranked: dict[str, list[tuple[Line, float]]] = {}

    @property
    def concepts(self) -> Concepts:
        return self.analysis.concepts

    @cached_property
    def calendar(self) -> Calendar:
        return calendar_of(self.document)

    @cached_property
    def company(self) -> Company:
        return self.document.filer or find_company(self.document)

    def kind(self, table: Table | int) -> Kind:
        return self.analysis.kinds.get(table if isinstance(table, int) else table.number, Kind())

    def of(self, item: Cell | Figure, within: Table | Sentence | None = None) -> Fact:
        """The same object for every printing of one fact."""
        spot = _spot(item, within)
        if spot not in self._facts:
            places = self._printings.of(spot) or [(item, within or self._table(spot[0]))]
            printings = tuple(Printing(*place, self.meaning(*place).sign) for place in places)
            first = printings[0]
            line = self.line(first.item) if isinstance(first.item, Cell) else None
            meaning = self.meaning(first.item, first.within)
            fact = Fact(printings, meaning, members_of(line, meaning, self.concepts), line)
            for printing in printings:
                self._facts.setdefault(printing.spot, fact)
        return self._facts[spot]

    def meaning(
        self, item: Line | Cell | Figure, within: Table | Sentence | None = None
    ) -> Meaning:
        """As it is printed at this place, with this place's sign."""
        if isinstance(item, Line):
            return self.analysis.meanings[item.number]
        spot = _spot(item, within)
        if item.value and spot in self.document.tags:
            return meaning_of(item, self.document.tags[spot])
        if isinstance(item, Figure):
            return self.analysis.figure_meanings.get(spot, UNKNOWN)
        number = self.analysis.line_numbers.get(spot)
        return UNKNOWN if number is None else self.analysis.meanings[number]

    def chance(self, meaning: Meaning, concept: str) -> float:
        """The probability of a concept, or of one that print does not tell apart from it."""
        return self.concepts.chance(meaning.concepts, self.meant(concept))

    def meant(self, concept: str) -> str:
        """Itself, or its stand-in if the report has a line only for that."""
        if concept not in STAND_INS or any(p > 0.5 for _, p in self._lines_of(concept)[:1]):
            return concept
        other = STAND_INS[concept]
        return other if any(p > 0.5 for _, p in self._lines_of(other)[:1]) else concept

    def members(self, line: Line) -> tuple[str, ...]:
        return members_of(line, self.meaning(line), self.concepts)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return tuple(map(self._rebound, self.analysis.lines))

    def line(self, cell: Cell) -> Line | None:
        """Its series over periods. None for text, and in a table too long to be a statement."""
        number = self.analysis.line_numbers.get(cell.spot)
        return None if number is None else self.lines[number]

    def twins(self, line: Line) -> list[Line]:
        """The lines of other tables that print the same series."""
        return [self.lines[number] for number in self.analysis.twins.get(line.number, ())]

    def sequels(self, line: Line) -> Iterable[Line]:
        """The same series in the company's other filings, where those were read with this one."""
        return ()

    def lines_for(self, concept: str) -> list[tuple[Line, float]]:
        """The best first, each with the probability that it is the concept's, company-wide."""
        return self._lines_of(self.meant(concept))

    def _lines_of(self, concept: str) -> list[tuple[Line, float]]:
        if concept not in self._ranked:
            names = (concept, *self.concepts.alternatives.get(concept, ()))
            numbers = sorted({number for name in names for number in self._by_concept[name]})
            ranked = rank_lines(self.analysis, concept, numbers)
            self._ranked[concept] = [(self.lines[number], chance) for number, chance in ranked]
        return self._ranked[concept]

    def totals(self, table: Table | int) -> tuple[Total, ...]:
        number = table if isinstance(table, int) else table.number
        if number not in self._totals:
            self._totals[number] = find_totals(self._table(number))
        return self._totals[number]

    def parts(self, cell: Cell, *, across: bool = False) -> list[tuple[int, Cell]]:
        """The cells that it sums, with their signs: of its column or, `across`, of its row."""
        own = cell.column if across else cell.row
        for total in self.totals(cell.table):
            if total.across == across and total.whole == own:
                cells = ((sign, self._beside(cell, index, across)) for sign, index in total.parts)
                return [(sign, part) for sign, part in cells if part]
        return []

    def whole(self, cell: Cell, *, across: bool = False) -> Cell | None:
        """The nearest total that it is a part of."""
        own = cell.column if across else cell.row
        for total in self.totals(cell.table):
            if total.across == across and any(index == own for _, index in total.parts):
                return self._beside(cell, total.whole, across)
        return None

    def siblings(self, cell: Cell, *, across: bool = False) -> list[Cell]:
        """Its series over scope: itself and its like under one header, totals aside."""
        survey = self._table(cell.table).survey
        if across:
            cells = (c for c in survey.rows[cell.row] if c.column not in survey.subtotal_columns)
        else:
            cells = (
                c
                for c in survey.columns[cell.column]
                if c.row not in survey.subtotal_rows and c.row_path[:-1] == cell.row_path[:-1]
            )
        percent = cell.unit == "percent"
        return [
            each
            for each in cells
            if each.period == cell.period
            and (each.missing or (each.value is not None and (each.unit == "percent") == percent))
        ]

    @cached_property
    def _printings(self) -> Printings:
        return Printings(self.document, self.analysis, self.lines)

    @cached_property
    def _by_concept(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, meaning in enumerate(self.analysis.meanings):
            for concept in meaning.concepts:
                numbers[concept].append(number)
        return numbers

    @cached_property
    def _tables(self) -> dict[int, Table]:
        return {table.number: table for table in self.document.tables}

    def _table(self, number: int) -> Table:
        return self._tables[number]

    def _beside(self, cell: Cell, index: int, across: bool) -> Cell | None:
        table = self._table(cell.table)
        return table.at(cell.row, index) if across else table.at(index, cell.column)

    def _rebound(self, line: Line) -> Line:
        table = self._table(line.table.number)
        if table is line.table:
            return line
        cells = (table.at(cell.row, cell.column) or cell for cell in line.cells)
        return replace(line, table=table, cells=tuple(cells))


def _spot(item: Cell | Figure, within: Table | Sentence | None) -> Spot:
    if isinstance(item, Cell):
        return item.spot
    if not isinstance(within, Sentence):
        raise TypeError("a figure is passed with its sentence")
    return within.spot(item)
