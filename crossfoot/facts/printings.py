"""The places that print each fact, in the order in which they are cited."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from crossfoot.document.model import Cell, Document, Figure, Sentence, Spot, Table
from crossfoot.facts.analysis import Analysis
from crossfoot.facts.features import figures_in
from crossfoot.facts.links import Roundings, significant, size_of
from crossfoot.facts.model import UNKNOWN, Kind, Line, TableKind
from crossfoot.facts.xbrl import fact_key

Printed = tuple[Cell | Figure, Table | Sentence]


class Printings:
    def __init__(self, document: Document, analysis: Analysis, lines: Sequence[Line]) -> None:
        self._document, self._analysis = document, analysis
        self._tables = {table.number: table for table in document.tables}
        self._figures = {s.spot(figure): (figure, s) for s, figure in figures_in(document)}
        self._groups: dict[Spot, list[Spot]] = {}
        for spot, other in self._same_in_tables():
            self._join(spot, other)
        roundings = Roundings(lines)
        for spot, (figure, sentence) in self._figures.items():
            if spot not in self._groups:
                self._attach(spot, figure, sentence, roundings)

    def of(self, spot: Spot) -> list[Printed]:
        """Empty for a figure that is printed only once."""
        return [self._at(each) for each in sorted(self._groups.get(spot, ()), key=self._order)]

    def _same_in_tables(self) -> Iterator[tuple[Spot, Spot]]:
        tags = self._document.tags
        by_fact: dict[object, list[Spot]] = defaultdict(list)
        for spot, own in tags.items():
            by_fact[fact_key(own[0])].append(spot)
        for first, *others in by_fact.values():
            yield from ((first, other) for other in others)
        for _, _, pairs in self._analysis.all_links:
            yield from ((cell.spot, other.spot) for cell, other in pairs)

    def _join(self, spot: Spot, other: Spot) -> None:
        """An untagged figure that equals two tagged facts does not make them one."""
        one, two = self._groups.get(spot, [spot]), self._groups.get(other, [other])
        if one is two:
            return
        tags = self._document.tags
        if len({fact_key(tags[each][0]) for each in (*one, *two) if each in tags}) > 1:
            return
        one += two
        self._groups[spot] = one
        self._groups.update(dict.fromkeys(two, one))

    def _attach(self, spot: Spot, figure: Figure, sentence: Sentence, roundings: Roundings) -> None:
        """Only if the cells that it may be a rounding of are all one fact."""
        analysis = self._analysis
        meaning = analysis.figure_meanings.get(spot, UNKNOWN)
        cells = roundings.of(
            figure,
            sentence,
            lambda line: analysis.same_concept(meaning, analysis.meanings[line.number]),
        )
        facts = {self._groups.get(cell.spot, [cell.spot])[0] for cell in cells}
        if len(facts) == 1:
            self._join(facts.pop(), spot)

    def _at(self, spot: Spot) -> Printed:
        if not spot[0]:
            return self._figures[spot]
        table = self._tables[spot[0]]
        cell = table.at(*spot[1:])
        assert cell
        return cell, table

    def _order(self, spot: Spot) -> tuple[int, int, Spot]:
        """Among tables of one kind, and in prose, the more exact comes first."""
        rough = -significant(size_of(self._at(spot)[0]))
        if not spot[0]:
            return len(TableKind), rough, spot
        return self._analysis.kinds.get(spot[0], Kind()).kind.order, rough, spot
