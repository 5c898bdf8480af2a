"""A real report as a source of topics: each call draws something from its inventory."""

import re
from dataclasses import replace
from random import Random

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.inventory import Inventory
from crossfoot.datasets.synthetic.marking import UNKNOWN_SENSE, book, choose
from crossfoot.datasets.synthetic.times import Clock, Unfit
from crossfoot.datasets.synthetic.topics import Members, Topic, name_for, popularity, require
from crossfoot.document.model import Cell, Document, Period
from crossfoot.facts.model import Quantity, TableKind
from crossfoot.facts.signs import is_spending
from crossfoot.pipeline.lines import printing_of
from crossfoot.question.glossary import load_glossary

_WHOLES = ("Revenues",) * 4 + (
    "Assets",
    "NetIncomeLoss",
    "NetCashProvidedByUsedInOperatingActivities",
)
_COMMON = ("gross margin", "operating margin", "net margin", "effective tax rate", "free cash flow")


class Page(Inventory):
    def __init__(self, document: Document, rng: Random, held_out: bool = False) -> None:
        super().__init__(document, rng)
        self._held_out = held_out

    def topic(self, kind: str) -> Topic:
        rng, roll = self._rng, self._rng.random()
        if kind == "how_many":
            found = [t for t in (*self.in_prose, *self._drawn(6)) if self._counts(t)]
        elif self.parts and roll < 0.2 and kind not in ("spent", "held", "earned"):
            part = rng.choice(self.parts)
            return replace(part, name=self._name(part.sense or ""))
        elif self.concepts and (roll < 0.58 or kind in ("spent", "held", "earned")):
            fits = {"spent": is_spending, "held": self._is_held, "earned": _is_earned}
            concepts = [each for each in self.concepts if kind not in fits or fits[kind](each)]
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
        if not isinstance(item, Cell):
            raise Unfit("a figure in prose")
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
            is_alike = own and own is not item and own.unit == item.unit
            is_alike = is_alike and self._is_per_share(other) == self._is_per_share(topic)
            if is_alike and other.scope == topic.scope:
                return other
        raise Unfit("no like line")

    def part_and_whole(self) -> tuple[Topic, Topic]:
        rng = self._rng
        if (concept := rng.choice(_WHOLES)) in self.concepts and rng.random() < 0.6:
            part = self.topic("")
            is_money = part.printing and (part.printing.item.unit or "").isupper()
            require(not part.scope, "the scope may be the whole's too")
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
        is_alone = len({each.noun for each in self.groups}) == 1
        return Members(measure, choose(group.noun, self._rng), members, is_alone)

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


def _is_earned(concept: str) -> bool:
    return concept.endswith(("Revenues", "IncomeLoss", "Profit", "OperatingActivities"))
