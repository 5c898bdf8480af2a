"""Finds the lines that a question's words mean, by asking the retriever about each in turn."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Protocol

from crossfoot.document.evidence import Evidence, Ranked
from crossfoot.document.model import Cell, Document, Sentence
from crossfoot.facts.model import Printing
from crossfoot.facts.scope import is_reconciling, is_the_rest
from crossfoot.pipeline.lines import agreement, printing_of
from crossfoot.pipeline.series import Link
from crossfoot.pipeline.wording import fit, words_around
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.task import Gather
from crossfoot.question.words import resembles, stems
from crossfoot.retriever.ranking import Retriever

MOST_LINKS = 3
_LOOKED_AT = 16
_FAINT = 0.02
_CERTAIN = 0.9
MAKES_IT_UP, OF_THE_NOUN = "makes it up", "of the noun"
"""A list's marks: it adds up to the subject; the report calls its members as the question does."""


@dataclass(frozen=True, eq=False)
class Group:
    """The members of one list: segments, regions, stores."""

    labels: tuple[str, ...]
    links: tuple[Link, ...]
    complete: bool = True
    """Whether it has every like row or column of its table."""
    marks: tuple[str, ...] = ()


class Linker(Protocol):
    def links(self, subject: Subject) -> Sequence[Link]:
        """The likeliest first."""

    def groups(self, subject: Subject, noun: str) -> Sequence[Group]:
        """The lists of members that have a figure for the subject, the likeliest first."""


class Retrieved:
    def __init__(
        self, retriever: Retriever, document: Document, frame: Frame, share: float = 1
    ) -> None:
        self._retriever, self._document, self._frame = retriever, document, frame
        self._share = share
        self.seen: list[Ranked] = []
        """All that was retrieved for its links."""
        self._links: dict[Subject, list[Link]] = {}

    def links(self, subject: Subject) -> Sequence[Link]:
        if subject not in self._links:
            evidence = self._retriever.rank(self._document, self._frame.about(subject), self._share)
            self.seen += evidence
            looked_at = _LOOKED_AT * (3 if subject.scope else 1)
            links = self._by_series(subject, evidence[:looked_at])
            links = self._in_scope(links) if subject.scope else self._stated_first(links)
            likely = [link for link in links[1:MOST_LINKS] if link.probability > _FAINT]
            self._links[subject] = links[:1] + likely
        return self._links[subject]

    def groups(self, subject: Subject, noun: str) -> Sequence[Group]:
        evidence = self._retriever.rank(self._document, self._frame.about(subject, by=noun))
        chances = {each.item: each.probability for each in evidence if isinstance(each.item, Cell)}
        found: dict[tuple[Cell, ...], Group] = {}
        facts, wholes = self._document.facts, self._wholes(subject)
        parts = [cell for whole in wholes for _, cell in facts.parts(whole)[:1]]
        for anchor in (*list(chances)[: 2 * _LOOKED_AT], *parts):
            for members in lists_of(self._document, anchor):
                own = {cell: name for cell, name in members.items() if self._is_a_member(name)}
                if len(own) < 2 or tuple(own) in found:
                    continue
                printings = {cell: printing_of(self._document, cell) for cell in own}
                if self._are_alike(subject, printings.values()):
                    links = (Link(subject, p, chances.get(c, 0.0)) for c, p in printings.items())
                    marks = tuple(self._marks(members, wholes, noun))
                    complete = len(own) == len(members)
                    found[tuple(own)] = Group(tuple(own.values()), tuple(links), complete, marks)
        ranked = sorted(found.values(), key=_belief, reverse=True)
        marked = sorted(
            ranked, key=lambda group: (-len(group.marks), OF_THE_NOUN not in group.marks)
        )
        if marked and len(marked[0].marks) > 1:  # Countries are asked for, and the report has some.
            marked, ranked = (
                [g for g in own if OF_THE_NOUN in g.marks] for own in (marked, ranked)
            )
        return list(dict.fromkeys([*marked[:1], *ranked[: MOST_LINKS - 1], *marked[1:2]]))

    def _wholes(self, subject: Subject) -> list[Cell]:
        """Wherever the subject's own line is printed."""
        facts, links = self._document.facts, self.links(subject)[:1] if subject.name else ()
        lines = (facts.line(item) for k in links if isinstance(item := k.printing.item, Cell))
        own = [each for line in lines if line for each in (line, *facts.twins(line))]
        return [cell for line in own[:_LOOKED_AT] for cell in line.cells[:1]]

    def _marks(self, members: dict[Cell, str], wholes: Sequence[Cell], noun: str) -> Iterator[str]:
        facts, first = self._document.facts, next(iter(members))
        totals = (facts.whole(first, across=way) for way in (False, True))
        if {facts.line(total) for total in totals if total} & set(map(facts.line, wholes)):
            yield MAKES_IT_UP
        around = words_around(self._document, printing_of(self._document, first), alone=True)
        around = around.union(*map(stems, members.values()))
        if any(resembles(stem, around) for stem in stems(noun)):
            yield OF_THE_NOUN

    def _is_a_member(self, name: str) -> bool:
        """What only makes up a total is no rival of its parts, unless the question names it."""
        is_chosen = self._frame.task.gather not in (Gather.EACH, Gather.SUM)
        is_named = stems(name) <= self._frame.question.stems
        return is_named or not (is_chosen and (is_reconciling(name) or is_the_rest(name)))

    def _are_alike(self, subject: Subject, printings: Iterable[Printing]) -> bool:
        """Revenue and operating income are no two members of a list of revenues."""
        glossary, cells = self._frame.question.glossary, [each.item for each in printings]
        names = (
            n for c in cells if isinstance(c, Cell) for n in (*c.row_path[-1:], *c.column_path)
        )
        concepts = set(filter(None, map(glossary.concept, names)))
        return subject.sense not in concepts or len(concepts) == 1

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
        return sorted(links, key=lambda link: -link.probability)

    def _in_scope(self, links: list[Link]) -> list[Link]:
        """The likeliest whose place has all the words of the scope goes first."""
        fits = ((k, fit(self._document, self._frame, k.subject, k.printing)) for k in links)
        first = next((link for link, own in fits if not own.strays), None)
        return [first, *(link for link in links if link is not first)] if first else links

    def _stated_first(self, links: list[Link]) -> list[Link]:
        """A concept's line in a statement goes before another that says more than was asked.

        So it does before a line of the notes whose tag says that it is something else.
        """
        document, facts = self._document, self._document.facts
        if not links or not isinstance(cell := links[0].printing.item, Cell):
            return links
        top = links[0]
        for line, chance in facts.lines_for(top.subject.sense or "")[:MOST_LINKS]:
            rivals = [other for other in line.cells if other.period == cell.period]
            if chance > _CERTAIN and facts.kind(line.table).kind.is_statement and rivals:
                own = replace(top, printing=printing_of(document, rivals[0]))
                ours, theirs = (
                    fit(document, self._frame, k.subject, k.printing) for k in (own, top)
                )
                is_other = facts.meaning(cell).tagged and theirs.concept <= SURE
                is_other = is_other and not facts.kind(cell.table).kind.is_statement
                is_worse = is_other or theirs.unasked > ours.unasked == 0
                if is_worse and rivals[0].value != cell.value:
                    return [own, replace(top, probability=1 - chance), *links[1:]]
        return links

    def _figures(self, subject: Subject, item: Cell | Sentence) -> list[Printing]:
        """Of a sentence, the figures of the subject's concept, or all if they are one series."""
        document = self._document
        if isinstance(item, Cell):
            return [printing_of(document, item)] if item.value is not None else []
        each = [printing_of(document, figure, item) for figure in item.figures]
        meant = [own for own in each if agreement(document, subject, own) > SURE]
        meant = meant or _introduced(subject, item, each) or each
        figures = [own.item for own in meant]
        is_series = len({(f.unit, f.period) for f in figures}) == len(figures)
        is_series = is_series and len({figure.unit for figure in figures}) == 1
        return meant if is_series else []


def _introduced(subject: Subject, sentence: Sentence, each: list[Printing]) -> list[Printing]:
    """The one figure, if just one has words of the subject since the figure before it."""
    starts = [0, *(figure.end for figure in sentence.figures)]
    leads = (
        sentence.text[start : f.start] for start, f in zip(starts, sentence.figures, strict=False)
    )
    named = [
        own for own, lead in zip(each, leads, strict=True) if stems(lead) & stems(subject.text)
    ]
    return named if len(named) == 1 else []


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
