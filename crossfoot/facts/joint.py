"""Several reports as one document, in which each figure keeps the facts of its own report.

Tables and sentences are numbered on from one report to the next, so that one program can name
places in any of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crossfoot.document.model import Cell, Document, Figure, Sentence, Table
from crossfoot.facts.analysis import Analysis
from crossfoot.facts.model import Fact, Kind, Line, Meaning, Total
from crossfoot.facts.report import Facts
from crossfoot.facts.sequels import sequels


def joined(reports: Sequence[Document], names: Sequence[str]) -> Document:
    moved, tables, sentences = [], 0, 0
    for report, name in zip(reports, names, strict=True):
        moved.append(_moved(report, name, tables, sentences))
        tables, sentences = tables + len(report.tables), sentences + len(report.sentences)
    whole = Document(
        tuple(table for report in moved for table in report.tables),
        tuple(sentence for report in moved for sentence in report.sentences),
        ", ".join(names),
        {spot: tags for report in moved for spot, tags in report.tags.items()},
        reports=tuple(moved),
    )
    vars(whole)["facts"] = JointFacts(whole, whole)
    return whole


def seen_from(whole: Document, lead: Document, others: Sequence[Document] = ()) -> Document:
    """The whole as one of its reports: that one is searched, and its calendar and company hold.

    Its lines run on into `others`, which are the same company's, the latest first.
    """
    view = replace(whole, name=lead.name, filer=lead.filer, calendar=lead.calendar)
    vars(view)["facts"] = JointFacts(whole, lead, others)
    return view


class JointFacts(Facts):
    """What is asked of a figure goes to its own report, and what is asked of all, to the lead."""

    def __init__(self, whole: Document, lead: Document, others: Sequence[Document] = ()) -> None:
        super().__init__(lead, None if lead is whole else lead.facts.analysis)
        self._whole, self._others = whole, others
        if lead is not whole:
            own = lead.facts
            vars(self).update(calendar=own.calendar, company=own.company, lines=own.lines)

    def kind(self, table: Table | int) -> Kind:
        return self._own(table).kind(table)

    def of(self, item: Cell | Figure, within: Table | Sentence | None = None) -> Fact:
        return self._own(item, within).of(item, within)

    def meaning(
        self, item: Line | Cell | Figure, within: Table | Sentence | None = None
    ) -> Meaning:
        return self._own(item, within).meaning(item, within)

    def line(self, cell: Cell) -> Line | None:
        return self._own(cell).line(cell)

    def twins(self, line: Line) -> list[Line]:
        return self._own(line).twins(line)

    def sequels(self, line: Line) -> Iterator[Line]:
        for other in self._others:
            yield from sequels(line, self._own(line), other.facts)

    def meant(self, concept: str) -> str:
        return concept if self.document.reports else self.document.facts.meant(concept)

    def lines_for(self, concept: str) -> list[tuple[Line, float]]:
        reports = self.document.reports or (self.document,)
        return [found for report in reports for found in report.facts.lines_for(concept)]

    def totals(self, table: Table | int) -> tuple[Total, ...]:
        return self._own(table).totals(table)

    def _table(self, number: int) -> Table:
        return self._whole.tables[number - 1]

    def _own(
        self, item: Line | Cell | Figure | Table | int, within: Table | Sentence | None = None
    ) -> Facts:
        holder = item.table if isinstance(item, Line | Cell) else item
        place = within if isinstance(holder, Figure) else holder
        assert place is not None
        return self._whole.report_of(self._table(place) if isinstance(place, int) else place).facts


def _moved(report: Document, name: str, tables: int, sentences: int) -> Document:
    """With that many tables and sentences before it."""
    moved = replace(
        report,
        name=name,
        tables=tuple(_moved_table(table, table.number + tables) for table in report.tables),
        sentences=tuple(replace(s, number=s.number + sentences) for s in report.sentences),
        tags={
            (table + tables, row, column) if table else (0, row + sentences, column): tags
            for (table, row, column), tags in report.tags.items()
        },
    )
    vars(moved)["facts"] = Facts(moved, _moved_analysis(report, moved, tables))
    return moved


def _moved_table(table: Table, number: int) -> Table:
    cells = tuple(replace(cell, table=number) for cell in table.cells)
    return replace(table, number=number, cells=cells)


def _moved_analysis(report: Document, moved: Document, tables: int) -> Analysis:
    """A report is understood once: what was worked out for it is only given its new places."""
    old, new = report.facts.analysis, Analysis(moved)
    by_number = {table.number - tables: table for table in moved.tables}

    def cell(own: Cell) -> Cell:
        return by_number[own.table].at(own.row, own.column) or replace(
            own, table=own.table + tables
        )

    lines = tuple(
        replace(line, table=by_number[line.table.number], cells=tuple(map(cell, line.cells)))
        for line in old.lines
    )
    vars(new).update(
        lines=lines,
        kinds={number + tables: kind for number, kind in old.kinds.items()},
        own_meanings=old.own_meanings,
        meanings=old.meanings,
        links=[
            (lines[one.number], lines[other.number], [(cell(a), cell(b)) for a, b in pairs])
            for one, other, pairs in old.links
        ],
    )
    return new
