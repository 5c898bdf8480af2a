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
from crossfoot.datasets.synthetic.marking import UNKNOWN_SENSE, book, choose
from crossfoot.datasets.synthetic.prose import named_figure
from crossfoot.datasets.synthetic.times import Clock
from crossfoot.datasets.synthetic.topics import Members, Topic, name_for, popularity, require
from crossfoot.document.model import Cell, Document, Period
from crossfoot.facts.model import Line, Meaning, Printing, Quantity, TableKind
from crossfoot.pipeline.lines import printing_of
from crossfoot.pipeline.linking import lists_of
from crossfoot.question.glossary import load_glossary

_NOUNS = {
    "Segment": "[segment/segments|segment/segments|business segment/business segments|division/divisions]",
    "Geograph": "[region/regions|geography/geographies|geographic area/geographic areas]",
    "Product": "[product/products|product line/product lines|product category/product categories]",
}
_NO_MEMBER = re.compile(r"eliminat|corporate|reconcil|unallocated|intersegment", re.IGNORECASE)
_WHOLES = ("Revenues",) * 4 + (
    "Assets",
    "NetIncomeLoss",
    "NetCashProvidedByUsedInOperatingActivities",
)
_SPENT = re.compile(r"^Payments|^Repayments|Expense$|Paid|^CostOf")
_COMMON = ("gross margin", "operating margin", "net margin", "effective tax rate", "free cash flow")


class Page:
    def __init__(self, document: Document, rng: Random, held_out: bool = False) -> None:
        self.document, self._facts, self._rng = document, document.facts, rng
        self._held_out = held_out
        self._by_label: dict[frozenset[str], list[Line]] = defaultdict(list)
        for line in self._facts.lines:
            self._by_label[labels.key(line.label)].append(line)

    def topic(self, kind: str) -> Topic:
        rng, roll = self._rng, self._rng.random()
        if kind == "how_many":
            found = [t for t in (*self.in_prose, *self._drawn(6)) if self._counts(t)]
        elif self.concepts and (roll < 0.58 or kind in ("spent", "held", "earned")):
            fits = {"spent": _SPENT.search, "held": self._is_held, "earned": self._is_earned}
            concepts = list(filter(fits.get(kind), self.concepts))
            require(concepts, "no such concept")
            return self._of_concept(rng.choices(concepts, list(map(popularity, concepts)))[0])
        elif self.groups and roll < 0.68:
            found = list(self.members().members)
        else:
            require(kind not in ("spent", "held", "earned"), "no such concept")
            found = self.in_prose if self.in_prose and roll > 0.94 else self._drawn(1)
        require(found, "no line can be named")
        return rng.choice(found)

    def beside(self, topic: Topic) -> Topic:
        item = topic.printing.item if topic.printing else None
        assert item
        require(isinstance(item, Cell), "a figure in prose")
        assert isinstance(item, Cell)
        if topic.sense in self.concepts and not topic.scope and self._rng.random() < 0.6:
            found = [self.topic("") for _ in range(4)]
        else:
            column = self.document.tables[item.table - 1].survey.columns[item.column]
            lines = filter(
                None, map(self._facts.line, self._rng.sample(column, min(len(column), 4)))
            )
            found = list(filter(None, map(self.of_line, lines)))
        for other in found:
            own = other.printing.item if other.printing else None
            if own and own is not item and other.scope == topic.scope and own.unit == item.unit:
                if self._is_per_share(other) == self._is_per_share(topic):
                    return other
        require(False, "no like line")
        raise AssertionError

    def part_and_whole(self) -> tuple[Topic, Topic]:
        rng = self._rng
        if (concept := rng.choice(_WHOLES)) in self.concepts and rng.random() < 0.6:
            part = self.topic("")
            is_money = part.printing and (part.printing.item.unit or "").isupper()
            require(is_money and not self._is_per_share(part) and part.sense != concept, "no part")
            return part, self._of_concept(concept)
        totals = [
            (table, total) for table in self.document.tables for total in self._facts.totals(table)
        ]
        require(totals, "no total")
        table, total = rng.choice(totals)
        require(not total.across, "a total across")
        cell = rng.choice(table.survey.rows[total.whole])
        parts = [part for _, part in self._facts.parts(cell) if part.value]
        require(parts and cell.unit != "percent", "no parts")
        part_cell = rng.choice(parts)
        line, name = (
            self._facts.line(cell),
            labels.spoken(part_cell.row_path[-1] if part_cell.row_path else "", rng),
        )
        whole = self.of_line(line) if line else None
        require(whole and labels.readable(name) and not labels.vague(name), "no line can be named")
        assert whole
        return Topic(name, UNKNOWN_SENSE, whole.scope, printing_of(self.document, part_cell)), whole

    def members(self) -> Members:
        require(self.groups, "no members")
        group = self._rng.choice(self.groups)
        measure = group.measure
        if measure.sense in book("names")["concepts"]:
            whole = self.concepts.get(measure.sense or "")
            measure = replace(measure, name=self._name(measure.sense or ""), printing=whole)
        members = [replace(member, name=measure.name) for member in group.members]
        return Members(measure, choose(group.noun, self._rng), members)

    def formula(self) -> Topic:
        require(len(self.concepts) > 2, "no formula applies")
        return self.term(self._rng.choice([*load_glossary().formulas, *_COMMON * 5]))

    def term(self, name: str) -> Topic:
        glossary = load_glossary()
        if name in glossary.formulas:
            return Topic(self._name(name), name)
        require(glossary.concept(name) in self.concepts, "a term is missing")
        return self._of_concept(glossary.concept(name) or "")

    def clock(self, topic: Topic, terse: bool) -> Clock:
        printing = topic.printing or self.concepts.get(self._rng.choice(("Revenues", "Assets")))
        require(printing, "no periods")
        assert printing
        line = self._facts.line(printing.item) if isinstance(printing.item, Cell) else None
        items = line.cells if line else [printing.item]
        periods: list[Period] = list(dict.fromkeys(item.period for item in items if item.period))
        calendar = self._facts.calendar
        last = max((period.year for period in periods), default=0)
        require(not calendar.latest or last <= calendar.latest.year, "years to come")
        is_current = not calendar.latest or last >= calendar.latest.year - calendar.interim
        return Clock(
            self._rng, calendar.last_month if calendar.interim else None, terse, periods, is_current
        )

    def company(self) -> str:
        company = self._facts.company
        names = [
            re.sub(r",? (?:inc|corp|co|ltd|plc|llc|holdings)\b.*", "", n, flags=re.I)
            for n in company.names
        ]
        names = [*names, *(name.title() for name in names), *company.names, *company.tickers[:1]]
        return self._rng.choice(names or book("names")["near_misses"]["invented_companies"])

    def statement(self, topic: Topic) -> TableKind:
        item = topic.printing.item if topic.printing else None
        return self._facts.kind(item.table).kind if isinstance(item, Cell) else TableKind.NONE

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
        for concept in book("names")["concepts"]:
            for line, chance in facts.lines_for(concept)[:1]:
                meaning = facts.meaning(line)
                is_own = self._sense(meaning) == concept or concept not in self._tagged
                if meaning.tagged and chance > 0.9 and is_own and any(c.value for c in line.cells):
                    if (
                        self._sense(meaning) == concept
                        or concept in load_glossary().concepts.values()
                    ):
                        found[concept] = printing_of(self.document, line.cells[0])
        for sentence in self.document.sentences:
            for figure in sentence.figures:
                meaning = facts.meaning(figure, sentence)
                if meaning.tagged and not meaning.dimensions and (sense := self._sense(meaning)):
                    if figure.value and figure.period:
                        found.setdefault(sense, printing_of(self.document, figure, sentence))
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

    def member_of(self, concept: str, label: str) -> Printing | None:
        groups = (group for group in self.groups if group.measure.sense == concept)
        members = (member for group in groups for member in group.members)
        return next(
            (m.printing for m in members if labels.key(m.scope[0]) == labels.key(label)), None
        )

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
        scope = []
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

    def _drawn(self, count: int) -> list[Topic]:
        lines = self._facts.lines
        drawn = filter(
            None, map(self.of_line, self._rng.choices(lines, k=6 * count) if lines else ())
        )
        return [topic for _, topic in zip(range(count), drawn, strict=False)]

    def _of_concept(self, concept: str) -> Topic:
        printing = self.concepts[concept]
        line = self._facts.line(printing.item) if isinstance(printing.item, Cell) else None
        own = self.of_line(line) if line and self._rng.random() < 0.2 else None
        return own if own and not own.scope else Topic(self._name(concept), concept, (), printing)

    def _name(self, sense: str) -> str:
        return name_for(sense, self._rng, self._held_out)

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
        members = {cell: name for cell, name in members.items() if not _NO_MEMBER.search(name)}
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

    def _quantity(self, topic: Topic) -> Quantity | None:
        own = topic.printing
        return self._facts.meaning(own.item, own.within).quantity if own else None

    def _is_per_share(self, topic: Topic) -> bool:
        return self._quantity(topic) is Quantity.PER_SHARE

    def _counts(self, topic: Topic) -> bool:
        is_bare = topic.printing and topic.printing.item.unit in (None, "shares")
        return (
            bool(is_bare)
            and topic.name.endswith("s")
            and self._quantity(topic) is not Quantity.MONEY
        )

    def _is_held(self, concept: str) -> bool:
        return self._facts.concepts.homes.get(concept) == TableKind.BALANCE_SHEET

    @staticmethod
    def _is_earned(concept: str) -> bool:
        return concept.endswith(("Revenues", "IncomeLoss", "Profit", "OperatingActivities"))


def _when(cell: Cell) -> object:
    return cell.period and (
        cell.period.year,
        cell.period.end and cell.period.end.month,
        cell.period.months or 12,
    )
