"""The places that print each fact, in the order in which they are cited."""

from collections import defaultdict
from collections.abc import Sequence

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
        by_fact: dict[object, list[Spot]] = defaultdict(list)
        for spot, tags in document.tags.items():
            self._groups[spot] = group = by_fact[fact_key(tags[0])]
            group.append(spot)
        for _, _, pairs in analysis.all_links:
            for cell, other in pairs:
                self._join(cell.spot, other.spot)
        roundings = Roundings(lines)
        for spot, (figure, sentence) in self._figures.items():
            if spot not in document.tags:
                self._attach(spot, figure, sentence, roundings)

    def of(self, spot: Spot) -> list[Printed]:
        """May be empty for a figure that is printed only once."""
        return [self._at(each) for each in sorted(self._groups.get(spot, ()), key=self._order)]

    def _join(self, spot: Spot, other: Spot) -> None:
        """An untagged figure that equals two tagged facts does not make them one.

        A group with any tagged spot starts with one.
        """
        one, two = self._groups.get(spot, [spot]), self._groups.get(other, [other])
        tags = self._document.tags
        if one is two or (one[0] in tags and two[0] in tags):
            return
        if two[0] in tags:
            one, two = two, one
        one += two
        self._groups.update(dict.fromkeys((one[0], *two), one))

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
