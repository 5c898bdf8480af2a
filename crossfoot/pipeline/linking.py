"""Finds the lines that a question's words mean, by asking the retriever about each in turn."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Protocol

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Cell, Document, Sentence
from crossfoot.facts.model import Printing
from crossfoot.pipeline.lines import agreement, printing_of
from crossfoot.pipeline.series import Link
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.retriever.ranking import Retriever

MOST_LINKS = 3
_LOOKED_AT = 16
_FAINT = 0.02


@dataclass(frozen=True)
class Group:
    """The members of one list: segments, regions, stores."""

    labels: tuple[str, ...]
    links: tuple[Link, ...]
    complete: bool = True
    """Whether it has every like row or column of its table."""


class Linker(Protocol):
    def links(self, subject: Subject) -> Sequence[Link]:
        """The likeliest first."""

    def groups(self, subject: Subject, noun: str) -> Sequence[Group]:
        """The lists of members that have a figure for the subject, the likeliest first."""


class Retrieved:
    def __init__(self, retriever: Retriever, document: Document, frame: Frame) -> None:
        self._retriever, self._document, self._frame = retriever, document, frame
        self._links: dict[Subject, list[Link]] = {}

    def links(self, subject: Subject) -> Sequence[Link]:
        if subject not in self._links:
            evidence = self._retriever.rank(self._document, self._frame.about(subject))
            self._links[subject] = self._by_series(subject, evidence[:_LOOKED_AT])
        return self._links[subject]

    def groups(self, subject: Subject, noun: str) -> Sequence[Group]:
        evidence = self._retriever.rank(self._document, self._frame.about(subject, by=noun))
        chances = {each.item: each.probability for each in evidence if isinstance(each.item, Cell)}
        found: dict[tuple[Cell, ...], Group] = {}
        for anchor in list(chances)[:_LOOKED_AT]:
            for members in lists_of(self._document, anchor):
                floor = median(chances.get(cell, 0.0) for cell in members) / 4
                likely = {c: name for c, name in members.items() if chances.get(c, 0.0) >= floor}
                for own in (members, likely):
                    printings = (printing_of(self._document, cell) for cell in own)
                    links = tuple(
                        Link(subject, each, chances.get(cell, 0.0))
                        for cell, each in zip(own, printings, strict=True)
                    )
                    if len(own) > 1:
                        group = Group(tuple(own.values()), links, len(own) == len(members))
                        found.setdefault(tuple(own), group)
        return sorted(found.values(), key=_belief, reverse=True)[:MOST_LINKS]

    def _by_series(self, subject: Subject, evidence: Evidence) -> list[Link]:
        """A fact's printings pool their probabilities, and a series takes its best fact's."""
        facts = self._document.facts
        chances: dict[Hashable, dict[object, float]] = defaultdict(lambda: defaultdict(float))
        anchors: dict[Hashable, Printing] = {}
        for ranked in evidence:
            for printing in self._figures(subject, ranked.item):
                fact = facts.of(printing.item, printing.within)
                key = fact.line or (fact if isinstance(ranked.item, Cell) else ranked.item.number)
                # A sentence stands for the cell that it repeats.
                anchors.setdefault(key, fact.printings[0] if fact.line else printing)
                chances[key][fact] += ranked.probability
        links = [
            Link(subject, anchors[k], min(max(own.values()), 1.0)) for k, own in chances.items()
        ]
        links.sort(key=lambda link: -link.probability)
        return links[:1] + [link for link in links[1:MOST_LINKS] if link.probability > _FAINT]

    def _figures(self, subject: Subject, item: Cell | Sentence) -> list[Printing]:
        """Of a sentence, the figures of the subject's concept, or all if they are one series."""
        document = self._document
        if isinstance(item, Cell):
            return [printing_of(document, item)] if item.value is not None else []
        each = [printing_of(document, figure, item) for figure in item.figures]
        meant = [own for own in each if agreement(document, subject, own) > SURE] or each
        figures = [own.item for own in meant]
        is_series = len({(f.unit, f.period) for f in figures}) == len(figures)
        is_series = is_series and len({figure.unit for figure in figures}) == 1
        return meant if is_series else []


def lists_of(document: Document, cell: Cell) -> Iterator[dict[Cell, str]]:
    """The lists that a cell is a member of, each member with its name."""
    facts, table = document.facts, document.tables[cell.table - 1]
    if cell.value is None:
        return
    down, across = facts.siblings(cell), facts.siblings(cell, across=True)
    # Where each segment is a section, the members are the rows of one name.
    sections = [
        other
        for other in table.survey.columns[cell.column]
        if other.row_path[-1:] == cell.row_path[-1:] and len(other.row_path) == len(cell.row_path)
        if other.period == cell.period and (other.value is not None or other.missing)
    ]
    for cells in (down, across, sections):
        cells = [each for each in cells if each.unreadable or any(map(str.isdigit, each.raw))]
        cells = [each for each in cells if each.value is not None or each.unreadable]
        paths = [(*each.row_path, *each.column_path) for each in cells]
        shared = set.intersection(*map(set, paths)) if paths else set()
        names = [" ".join(name for name in path if name not in shared) for path in paths]
        if cell in cells and len(set(names)) == len(names) > 1:
            yield dict(zip(cells, names, strict=True))


def _belief(group: Group) -> float:
    """The retriever's, in its members; of two that it believes alike, the longer."""
    chances = [link.probability for link in group.links]
    return fmean(chances) * sum(chances)
