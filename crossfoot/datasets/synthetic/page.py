"""What can be asked of one document, and how each line is told from its namesakes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.lines import (
    Fact,
    Group,
    Line,
    chronology,
    duration,
    groups,
    schedule,
    table_lines,
    topic,
)
from crossfoot.datasets.synthetic.prose import (
    Deed,
    Share,
    sentence_deed,
    sentence_line,
    sentence_share,
)
from crossfoot.document.model import Document, Period, Table
from crossfoot.grammar.syntax import Reference
from crossfoot.question.glossary import load_glossary

_STATEMENT_LINE = re.compile(
    r"^(?:total |net )*(?:revenues?|sales|operating (?:income|expenses|profit)|cost of \w+|net "
    r"(?:income|earnings)|gross (?:profit|margin)|current \w+|total (?:assets|liabilities)"
    r"|capital expenditures|.*operating activities|research and development|inventories)\b",
    re.IGNORECASE,
)


class Unfit(Exception):
    """The lines drawn make no clear question of this kind. The message says why."""


@dataclass(frozen=True)
class Source:
    """A document, with what its rewriting knows about it."""

    document: Document
    year_end: int | None = None
    """The month in which the fiscal year ends, for a quarterly report."""
    segments: Mapping[Table, str] = field(default_factory=dict)
    """The tables that are about one segment alone."""


def financial(document: Document) -> bool:
    units = (cell.unit for table in document.tables for cell in table.cells[:12])
    return any(unit and unit.isupper() for unit in units)


def statement_likeness(table: Table) -> int:
    """From 0 to 3: how many of its rows belong in a primary statement."""
    return min(3, sum(statement_line(row.path[-1]) for row in table.rows if row.path))


@lru_cache(maxsize=1 << 16)
def statement_line(label: str) -> bool:
    return _STATEMENT_LINE.match(label) is not None


@lru_cache(maxsize=1 << 16)
def synonyms(label: str) -> tuple[str, ...]:
    return load_glossary().synonyms(label)


@lru_cache(maxsize=256)
def _lines_of(table: Table) -> tuple[Line, ...]:
    return tuple(table_lines(table))


class Page:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.by_table = {table: _lines_of(table) for table in source.document.tables}
        self.prose = [line for s in source.document.sentences if (line := sentence_line(s))]
        self.every_line = [line for lines in self.by_table.values() for line in lines] + self.prose
        self._by_key: dict[frozenset[str], list[Line]] = defaultdict(list)
        for line in self.every_line:
            self._by_key[labels.key(line.head)].append(line)
        self.lines = [line for line in self.every_line if nameable(line)]
        self.series = [line for line in self.lines if len(line.facts) > 1]
        self._appeal = {
            table: (1 + statement_likeness(table)) / max(len(lines), 8) ** 0.5
            for table, lines in self.by_table.items()
        }

    @cached_property
    def line_weights(self) -> list[float]:
        return list(accumulate(map(self.weight, self.lines)))

    @cached_property
    def series_weights(self) -> list[float]:
        return list(accumulate(map(self.weight, self.series)))

    def weight(self, line: Line) -> float:
        appeal = self._appeal[line.table] if line.table else 0.5
        known = 2.5 if synonyms(line.head) else 1
        return appeal * known * (0.4 if line.percent else 1) * (1 if line.facts[0].period else 0.4)

    @cached_property
    def year(self) -> int | None:
        """The year that the report is about."""
        ahead = {table for table in self.by_table if schedule(table)}
        periods = (line.facts[-1].period for line in self.series if line.table not in ahead)
        lasts = Counter(period.year for period in periods if period)
        return lasts.most_common(1)[0][0] if lasts else None

    @cached_property
    def deeds(self) -> list[Deed]:
        return [deed for s in self.source.document.sentences if (deed := sentence_deed(s))]

    @cached_property
    def shares(self) -> list[Share]:
        return [share for s in self.source.document.sentences if (share := sentence_share(s))]

    @cached_property
    def groups(self) -> list[Group]:
        return [group for lines in self.by_table.values() for group in groups(lines)]

    def called(self, name: str) -> Sequence[Line]:
        return self._by_key.get(labels.key(name), ())

    def meaning(self, name: str) -> list[Line]:
        """The lines that go by this name or by a synonym of it."""
        found = (line for other in (name, *synonyms(name)) for line in self.called(other))
        return list(dict.fromkeys(found))

    def segment(self, line: Line) -> str:
        return self.source.segments.get(line.table, "") if line.table else ""

    def periods(self, line: Line) -> list[Period]:
        """Those of the line and its namesakes."""
        found = (fact.period for other in self.called(line.head) for fact in other.facts)
        unique = {chronology(period): period for period in found if period}
        return list(
            (unique | {chronology(f.period): f.period for f in line.facts if f.period}).values()
        )

    def needed(self, line: Line, facts: Sequence[Fact], among: Iterable[Line]) -> list[str]:
        """The fewest qualifiers that tell these facts from those of the other lines."""
        rivals = [other for other in among if other is not line and _clash(line, facts, other)]
        needed = [self.segment(line)] if self.segment(line) else []
        rivals = [other for other in rivals if self.segment(other) == self.segment(line)]
        for qualifier in (*line.qualifiers, topic(line.table) if line.table else ""):
            if labels.key(qualifier) - labels.key(line.head) and labels.readable(qualifier):
                left = [other for other in rivals if _carries(other, qualifier)]
                needed += [qualifier] * (len(left) < len(rivals))
                rivals = left
        if line.percent and not any(map(labels.rate, (line.head, *needed))):
            needed += [q for q in line.qualifiers if labels.rate(q) and labels.readable(q)][:1]
        if len(needed) > 3 or not all(_narrower(other, line) for other in rivals):
            raise Unfit("another figure fits the same words")
        return needed

    def only_fits(self, name: str, line: Line, facts: Sequence[Fact]) -> bool:
        """Whether a reworded name still points at this line alone."""
        said, own = labels.key(name), labels.key(line.head)
        if said == own:
            return True
        if said < own:
            others = [o for k, lines in self._by_key.items() if said <= k != own for o in lines]
        else:
            others = [other for other in self.meaning(name) if labels.key(other.head) != own]
        return not any(_clash(line, facts, other) for other in others)

    def twins(self, line: Line, fact: Fact) -> tuple[Reference, ...]:
        """The other places that print this figure, for this period, under a like label."""
        said = labels.key(line.head)
        return tuple(
            twin.reference
            for other, twin in self._by_value[fact.value.numerator, fact.value.denominator]
            if other.table is not line.table or other.across == line.across
            if twin is not fact and twin.period and same_time(fact.period, twin.period)
            if twin.scale == fact.scale and self.segment(other) == self.segment(line)
            if _alike(said, other, line, fact)
        )

    @cached_property
    def _by_value(self) -> dict[tuple[int, int], list[tuple[Line, Fact]]]:
        found = defaultdict(list)
        for line in self.every_line:
            for fact in line.facts:
                found[fact.value.numerator, fact.value.denominator].append((line, fact))
        return found


def nameable(line: Line) -> bool:
    return not labels.vague(line.head) and labels.readable(line.head)


def _alike(said: frozenset[str], other: Line, line: Line, fact: Fact) -> bool:
    theirs = labels.key(other.head)
    if other.table is line.table and fact.value.numerator % 10 == 0:
        return False
    if abs(fact.value.numerator) < 100:
        return other.table is not line.table and theirs == said and other.across == line.across
    related = not theirs or len(said & theirs) * 2 >= min(len(said), len(theirs))
    return related or other.head.lower() in map(str.lower, synonyms(line.head))


def same_time(one: Period | None, other: Period | None) -> bool:
    if one is None or other is None:
        return one is None
    if one.end and other.end:
        return one.end == other.end and duration(one) == duration(other)
    quarters = not (one.quarter and other.quarter) or one.quarter == other.quarter
    return one.year == other.year and duration(one) == duration(other) and quarters


def _clash(line: Line, facts: Sequence[Fact], other: Line) -> bool:
    """Whether the other line has another answer for one of these periods."""
    for fact in facts:
        rivals = [rival for rival in other.facts if same_time(fact.period, rival.period)]
        beside = other.table is line.table and other.across != line.across
        rounded = line.table is None and all(rival.value != fact.value for rival in rivals)
        if rivals and (beside or rounded or not any(_same_amount(fact, rival) for rival in rivals)):
            return True
    return False


def _same_amount(one: Fact, other: Fact) -> bool:
    """Allowing for sign, and for prose that rounds to a larger scale."""
    if abs(one.value) == abs(other.value):
        return True
    if not (one.scale and other.scale) or one.scale == other.scale:
        return False
    first, second = (abs(float(fact.value) * float(fact.scale or 1)) for fact in (one, other))
    return abs(first - second) <= 0.02 * first


def _carries(line: Line, qualifier: str) -> bool:
    around = (*line.qualifiers, topic(line.table) if line.table else "")
    return any(labels.key(qualifier) <= labels.key(name) for name in around)


def _narrower(other: Line, line: Line) -> bool:
    """Whether only a question that says more would mean the other line."""
    ours, theirs = set(line.qualifiers), set(other.qualifiers)
    if other.table is line.table:
        return ours < theirs
    return bool(theirs - ours - set(other.parents)) and ours <= set(line.parents)
