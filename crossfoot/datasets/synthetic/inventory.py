"""What can be asked of one report, with the line that each question means.

Of a filing, its own tags say what a line is. Elsewhere a line is asked about only by its printed
words, with as many of the headers around it as it takes to tell it from every other line.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.marking import UNKNOWN_SENSE, book
from crossfoot.datasets.synthetic.prose import named_figure
from crossfoot.datasets.synthetic.topics import Members, Topic
from crossfoot.document.model import Cell, Document
from crossfoot.facts.concepts import in_words
from crossfoot.facts.model import Line, Meaning, Printing, TableKind
from crossfoot.facts.scope import is_reconciling
from crossfoot.pipeline.lines import printing_of
from crossfoot.pipeline.linking import lists_of
from crossfoot.question.glossary import load_glossary

_NOUNS = {
    "Segment": "[segment/segments|[business segment/business segments|division/divisions]]",
    "Geograph": "[region/regions|geography/geographies|geographic area/geographic areas]",
    "Product": "[product/products|product line/product lines|product category/product categories]",
}
_STAFF = re.compile(r"\b(?:[Ww]e|Company) (?:had|have|employed) [a-z ]*[\d,]+ (?:employees|people)")
"""Filers do not tag their headcount."""


class Inventory:
    def __init__(self, document: Document, rng: Random) -> None:
        self.document, self._facts, self._rng = document, document.facts, rng
        self._by_label: dict[frozenset[str], list[Line]] = defaultdict(list)
        for line in self._facts.lines:
            self._by_label[labels.key(line.label)].append(line)

    @cached_property
    def concepts(self) -> dict[str, Printing]:
        """The company's own figure for each concept that has names."""
        facts, found = self._facts, {}
        if not self.document.tags:
            glossary = load_glossary()
            for key, lines in self._by_label.items():
                concept = glossary.concept(lines[0].label) if key else None
                if concept and len(lines) == 1 and not lines[0].column_path:
                    found[concept] = printing_of(self.document, lines[0].cells[0])
            return {name: own for name, own in found.items() if name in book("names")["concepts"]}
        in_glossary = set(load_glossary().concepts.values())
        for concept in book("names")["concepts"]:
            for line, chance in facts.lines_for(concept)[:1]:
                meaning = facts.meaning(line)
                stands_in = concept not in self._tagged and concept in in_glossary
                is_own = self._sense(meaning) == concept or stands_in
                # A statement's line may be the one meant, whatever a note's is tagged as.
                is_own = is_own and facts.kind(line.table).kind.is_statement >= self._is_stated(
                    concept
                )
                if meaning.tagged and chance > 0.9 and is_own and any(c.value for c in line.cells):
                    found[concept] = printing_of(self.document, line.cells[0])
        for sentence in self.document.sentences:
            for figure in sentence.figures:
                meaning = facts.meaning(figure, sentence)
                is_whole = meaning.tagged and not meaning.dimensions
                sense = self._sense(meaning) if is_whole and figure.value else None
                if sense and figure.period and not self._is_stated(sense):
                    found.setdefault(sense, printing_of(self.document, figure, sentence))
        staff = [
            printing_of(self.document, figure, sentence)
            for sentence in self.document.sentences
            for figure in sentence.figures[:1]
            if _STAFF.search(sentence.text[: figure.end + 30]) and not figure.unit
        ]
        if len({each.item.value for each in staff}) == 1:
            found.setdefault("dei:EntityNumberOfEmployees", staff[0])
        return found

    @cached_property
    def in_prose(self) -> list[Topic]:
        """Figures that a sentence names plainly, where no other sentence or row has that name."""
        named = defaultdict(list)
        for sentence in self.document.sentences:
            if found := named_figure(sentence):
                printing = printing_of(self.document, found[1], sentence)
                named[labels.key(found[0])].append(Topic(found[0], UNKNOWN_SENSE, (), printing))
        return [own[0] for key, own in named.items() if len(own) == 1 and key not in self._by_label]

    @cached_property
    def groups(self) -> list[Members]:
        """Those that no other list could be taken for."""
        found: dict[object, list[Members]] = defaultdict(list)
        for table in self.document.tables:
            seen: set[Cell] = set()
            for cell in table.cells[:300]:
                line = self._facts.line(cell)
                is_first = line and line.cells[0] is cell and cell.unit != "percent"
                if (
                    is_first
                    and cell not in seen
                    and (self._facts.meaning(cell).dimensions or not self.document.tags)
                ):
                    for members in lists_of(self.document, cell):
                        if group := self._group(members):
                            seen |= members.keys()
                            found[group.measure.sense, group.measure.name, group.noun].append(group)
        return [
            own[0]
            for own in found.values()
            if len({frozenset(labels.key(m.scope[0]) for m in g.members) for g in own}) == 1
            and (self.document.tags or len(own) == 1)
        ]

    @cached_property
    def parts(self) -> list[Topic]:
        """The whole of one segment, region or product: a tagged line with a single dimension."""
        found: dict[tuple[str, frozenset[str]], list[tuple[Line, str, str]]] = defaultdict(list)
        for line in self._facts.lines:
            meaning = self._facts.meaning(line)
            own = [(a, m) for a, m in meaning.dimensions if "OperatingSegments" not in m]
            sense = self._sense(meaning) if meaning.tagged and len(own) == 1 else None
            if not sense or not any(word in own[0][0] for word in _NOUNS):
                continue
            member, table = labels.key(in_words(own[0][1])) - {"segment"}, line.table
            for header in (*line.row_path, *line.column_path, table.title, *table.headings[-1:]):
                name = re.sub(r"^total | segment$", "", labels.timeless(header), flags=re.I)
                is_its_name = labels.key(name) == member or (
                    own[0][1].startswith("country:") and header == line.label
                )
                if is_its_name and labels.readable(name) and not is_reconciling(name):
                    found[sense, labels.key(name)].append((line, name, own[0][1]))
                    break
        return [
            Topic("", sense, (own[0][1],), printing_of(self.document, own[0][0].cells[0]))
            for (sense, _), own in found.items()
            if len({member for *_, member in own}) == 1 and own[0][0].cells[0].value
            if not any(self._differ(own[0][0], other) for other, *_ in own)
        ]

    def member_of(self, concept: str, label: str) -> Printing | None:
        groups = (group for group in self.groups if group.measure.sense == concept)
        members = [*(member for group in groups for member in group.members), *self.parts]
        fitting = (m for m in members if labels.key(m.scope[0]) == labels.key(label))
        return next((m.printing for m in fitting if m.sense == concept), None)

    def called(self, name: str) -> Sequence[Line]:
        return self._by_label.get(labels.key(name), ())

    def of_line(self, line: Line) -> Topic | None:
        """By its own label. None if it cannot be told from another."""
        meaning, rng = self._facts.meaning(line), self._rng
        around = [*reversed(line.column_path), *reversed(line.row_path[:-1])]
        around = [name for name in around if name != line.label and not labels.filler(name)]
        name = line.label
        if labels.vague(name) and line.row_path[:-1]:
            name = f"{name} {labels.in_sentence(line.row_path[-2])}"
        if (
            labels.vague(name)
            or not labels.readable(name)
            or any(map(labels.computed, (name, *around)))
        ):
            return None
        rivals = [other for other in self.called(line.label) if self._differ(line, other)]
        if self._is_the_companys(line):
            rivals = [other for other in rivals if self._is_the_companys(other)]
        elif meaning.tagged and not meaning.dimensions and load_glossary().concept(name):
            return None
        scope: list[str] = []
        for header in around:
            left = [
                o
                for o in rivals
                if labels.key(header) <= labels.key(" ".join((*o.row_path, *o.column_path)))
            ]
            is_wanted = len(left) < len(rivals) or (meaning.dimensions and not scope)
            if is_wanted and labels.readable(header) and not labels.key(header) <= labels.key(name):
                scope.append(labels.spoken(header, rng))
                rivals = left
        if (
            rivals
            or len(scope) > 2
            or (meaning.dimensions and not scope and load_glossary().concept(name))
        ):
            return None
        sense = self._sense(meaning) if meaning.tagged and not meaning.dimensions else UNKNOWN_SENSE
        name = labels.spoken(name, rng)
        if rng.random() < 0.25:
            name = rng.choice([n for n in labels.rewordings(name) if not self.called(n)] or [name])
        return Topic(name, sense, tuple(scope), printing_of(self.document, line.cells[0]))

    def _is_stated(self, concept: str) -> bool:
        home = self._facts.concepts.homes.get(concept)
        return any(kind.is_statement and kind == home for kind in TableKind)

    def _sense(self, meaning: Meaning) -> str | None:
        named, concept = book("names")["concepts"], meaning.concept or ""
        others = self._facts.concepts.alternatives.get(concept, ())
        return next((each for each in (concept, *others) if each in named), None)

    @cached_property
    def _tagged(self) -> set[str | None]:
        meanings = map(self._facts.meaning, self._facts.lines)
        return {self._sense(each) for each in meanings if each.tagged and not each.dimensions}

    def _group(self, members: dict[Cell, str]) -> Members | None:
        facts = self._facts
        members = {cell: name for cell, name in members.items() if not is_reconciling(name)}
        if not 1 < len(members) <= 12 or not all(map(labels.readable, members.values())):
            return None
        first, meanings = next(iter(members)), [facts.meaning(cell) for cell in members]
        if self.document.tags:
            sets = [set(meaning.dimensions) for meaning in meanings]
            axes = {axis for own in sets for axis, _ in own - set.intersection(*sets)}
            narrowed = any("Consolidation" not in axis for axis, _ in set.intersection(*sets))
            nouns = [noun for word, noun in _NOUNS.items() if any(word in axis for axis in axes)]
            senses = {self._sense(meaning) for meaning in meanings}
            if len(nouns) != 1 or narrowed or len(senses) != 1 or None in senses or not all(sets):
                return None
            measure, noun = Topic("", senses.pop()), nouns[0]
            if sum(m.startswith("country:") for own in sets for _, m in own) > len(sets) / 2:
                noun = "[country/countries|country/countries|market/markets]"
        else:
            line, table = facts.line(first), self.document.tables[first.table - 1]
            paths = (*line.row_path, *line.column_path) if line else ()
            shared = [n for n in paths if all(n in (*c.row_path, *c.column_path) for c in members)]
            names = [labels.spoken(n, self._rng) for n in shared or [table.corner]]
            if (
                len(names) > 2
                or not all(map(labels.readable, names))
                or any(map(labels.computed, names))
            ):
                return None
            measure = Topic(" ".join(names))
            corner = table.corner.lower().removesuffix("s")
            is_noun = shared and corner.isalpha()
            noun = (
                f"{corner}/{corner}s"
                if is_noun
                else "[category/categories|item/items|group/groups]"
            )
        topics = (
            replace(
                measure,
                scope=(labels.clean(labels.timeless(name)),),
                printing=printing_of(self.document, cell),
            )
            for cell, name in members.items()
        )
        return Members(measure, noun, list(topics))

    def _differ(self, line: Line, other: Line) -> bool:
        """Whether the other has another figure for one of its periods."""
        own = {_when(cell): abs(cell.value or 0) for cell in line.cells}
        return any(own.get(_when(c), abs(c.value or 0)) != abs(c.value or 0) for c in other.cells)

    def _is_the_companys(self, line: Line) -> bool:
        meaning = self._facts.meaning(line)
        is_movement = (meaning.concept or "").startswith("IncreaseDecreaseIn")
        in_statement = self._facts.kind(line.table).kind.is_statement
        return meaning.tagged and in_statement and not meaning.dimensions and not is_movement


def _when(cell: Cell) -> object:
    return cell.period and (
        cell.period.year,
        cell.period.end and cell.period.end.month,
        cell.period.months or 12,
    )
