"""One question being written: it draws lines, names them and their periods, and fills a frame."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.frames import choose, fill, frame_names, frames
from crossfoot.datasets.synthetic.lines import Fact, Line, duration, topic
from crossfoot.datasets.synthetic.page import Page, Unfit, nameable, synonyms
from crossfoot.datasets.synthetic.times import Clock
from crossfoot.document.model import Period
from crossfoot.executor.terms import Term
from crossfoot.grammar.syntax import CellRef, Reference, TextRef
from crossfoot.question.glossary import load_glossary

Slots = dict[str, str]

_COMPANIES = (
    "[Acme|Northwind|Contoso|Halcyon|Meridian|Brightwater|Kestrel|Altair|Norland|Vantage|Orion"
    "|Redwood|Lumen|Castellan|Pinnacle|Westbrook|Solara|Ironbridge|Tidewell|Granite Peak|Novara"
    "|Harbor Point|Bluefin|Corvus|Everline|Summit Rail|Quanta|ABC|KLM|Delmar][||||| Corp| Inc.]"
)
_ODD_SYNONYM = re.compile(r"\(|loss|deficit|\bused\b|^(?:mean|avg|boys|girls|ads?)$|, ")
_DRAWS = 12
_WHOLE_COMPANY = ("consolidated", "overall", "company-wide")
_OPENINGS = "[quick question: |so |ok, |per the filing, |from the table, |based on the report, ]"
_AMOUNTS = ("lookup", "earned", "held", "spent", "change", "rise", "fall", "sum", "difference")
_SCALE_NAMES: dict[object, str] = {10**3: "thousands", 10**6: "millions"}


@dataclass(frozen=True)
class Draft:
    question: str
    term: Term | None
    """None where the document cannot answer."""


@dataclass(frozen=True)
class Naming:
    """The names of some lines, and what they have in common: "for U.S. plans"."""

    names: list[str]
    shared: str


class Asker:
    def __init__(self, page: Page, rng: Random, held_out: bool) -> None:
        self.page, self.rng, self.held_out = page, rng, held_out
        self.terse = rng.random() < 0.24
        self.impostor = ""
        """A label that the document lacks, said in place of the next line named."""
        self._used: dict[Reference, tuple[Line, Fact]] = {}

    def choose(self, frame: str) -> str:
        return choose(frame, self.rng)

    def line(self, fits: Callable[[Line], object] = bool) -> Line:
        return self._draw(self.page.lines, self.page.line_weights, fits)

    def series(self, fits: Callable[[Line], object] = bool) -> Line:
        """A line with two or more periods."""
        return self._draw(self.page.series, self.page.series_weights, fits)

    def _draw(
        self, lines: list[Line], weights: list[float], fits: Callable[[Line], object]
    ) -> Line:
        for line in self.rng.choices(lines, cum_weights=weights, k=_DRAWS) if lines else ():
            if fits(line):
                return line
        raise Unfit("no line of the right shape")

    def fact(self, line: Line) -> Fact:
        """The latest, more often than not."""
        return line.facts[-1] if self.rng.random() < 0.3 else self.rng.choice(line.facts)

    def run(self, line: Line, least: int = 2) -> list[Fact]:
        """The line's facts for one duration, oldest first."""
        months = duration(self.fact(line).period)
        facts = [fact for fact in line.facts if fact.period and duration(fact.period) == months]
        if len(facts) < least:
            raise Unfit("too few periods")
        return facts

    def pair(self, line: Line) -> tuple[Fact, Fact]:
        """An older fact and a newer one."""
        facts, roll = self.run(line), self.rng.random()
        lag = {"quarter": 4, "month": 12}.get(Clock.unit([f.period for f in facts if f.period]))
        if lag and lag < len(facts) and self.rng.random() < 0.4:
            new = self.rng.randrange(lag, len(facts))
            return facts[new - lag], facts[new]
        if roll < 0.8:
            new = len(facts) - 1 if roll < 0.5 else self.rng.randrange(1, len(facts))
            return facts[new - 1], facts[new]
        old, new = sorted(self.rng.sample(range(len(facts)), 2))
        return facts[old], facts[new]

    def use(self, line: Line, period: Period | None) -> Reference:
        """The place of a figure that the program reads."""
        if (fact := line.at(period)) is None:
            raise Unfit("a figure is missing")
        self._used[fact.reference] = line, fact
        return fact.reference

    def twins(self) -> dict[Reference, tuple[Reference, ...]]:
        found = {place: self.page.twins(*used) for place, used in self._used.items()}
        free = {place: tuple(t for t in twins if t not in found) for place, twins in found.items()}
        return {place: twins for place, twins in free.items() if twins}

    def name(self, line: Line, facts: Sequence[Fact]) -> str:
        head, qualifiers = self._described(line, facts)
        return self._joined(head, qualifiers)

    def naming(self, lines: Sequence[Line], periods: Sequence[Period | None]) -> Naming:
        described = [self._described(line, _facts(line, periods)) for line in lines]
        shared = [
            qualifier
            for qualifier in dict.fromkeys(q for _, qualifiers in described for q in qualifiers)
            if all(qualifier in (*line.qualifiers, self.page.segment(line)) for line in lines)
            or all(qualifier in qualifiers for _, qualifiers in described)
        ]
        names = [self._joined(head, [q for q in qs if q not in shared]) for head, qs in described]
        if len({name.lower() for name in names}) < len(names):
            raise Unfit("two lines have one name")
        return Naming(names, self.tail(shared))

    def tail(self, qualifiers: Sequence[str]) -> str:
        said = (self.spoken(qualifier) for qualifier in reversed(qualifiers))
        return " ".join(f"{self.choose('[for|for|for|in|under]')} {name}" for name in said)

    def spoken(self, label: str) -> str:
        if self.rng.random() < 0.75:
            label = labels.without_asides(label)
        return labels.in_sentence(label) if self.rng.random() < 0.7 else label

    def _described(self, line: Line, facts: Sequence[Fact]) -> tuple[str, list[str]]:
        if not nameable(line):
            raise Unfit("an unreadable label")
        needed = self.page.needed(line, facts, self.page.called(line.head))
        if self.impostor:
            head, self.impostor = self.impostor, ""
            return self.spoken(head), needed[:1]
        return self.spoken(self._reworded(line, facts)), needed + self._extra(line, needed)

    def _extra(self, line: Line, needed: Sequence[str]) -> list[str]:
        """A qualifier that is not needed here, but that a person would add: "Europe sales"."""
        known = bool(synonyms(line.head)) and labels.measure(line.head)
        if known and not (needed or self.page.segment(line)) and self.rng.random() < 0.05:
            return [self.rng.choice(_WHOLE_COMPANY)]
        spare = list(line.qualifiers) or [topic(line.table) if line.table and not known else ""]
        implied = known or (line.outflow and synonyms(line.head))
        spare = [q for q in spare if not labels.filler(q) and not (implied and labels.measure(q))]
        said = labels.key(line.head).union(*map(labels.key, needed))
        spare = [q for q in spare if q and labels.readable(q) and not labels.key(q) & said]
        chance = (
            0.12 if known or len(said) > 2 else 0.8 if labels.measure(" ".join(spare[:1])) else 0.4
        )
        return spare[:1] if spare and len(spare[0]) < 32 and self.rng.random() < chance else []

    def _reworded(self, line: Line, facts: Sequence[Fact]) -> str:
        roll = self.rng.random()
        others: Sequence[str] = ()
        if roll < (0.6 if self.terse else 0.35):
            others = _usual_synonyms(line.head)
            others = others[: self.rng.choice((1, 2, 3, 4, 20))]
        if not others and roll < 0.55:
            others = labels.rewordings(line.head)
        name = self.rng.choice(others) if others else line.head
        if line.percent and not labels.rate(name):
            return line.head
        return name if self.page.only_fits(name, line, facts) else line.head

    def _joined(self, head: str, qualifiers: Sequence[str]) -> str:
        for qualifier in qualifiers:
            short = _usual_synonyms(qualifier)[:2] if self.rng.random() < 0.3 else ()
            said = self.spoken(self.rng.choice(short or (qualifier,)))
            if qualifier in _WHOLE_COMPANY:
                frame = "{q} {h}"
            elif labels.measure(qualifier) and len(head.split()) <= 4:
                said = re.sub(r"^total ", "", said, flags=re.IGNORECASE)
                frame = "[{h} {q}|{h} {q}|{q} [for|from|of|in] {h}]"
            elif len(said.split()) <= 3:
                frame = "[{q} {h}|{q} {h}|{h} [for|for|in|of] {q}]"
            else:
                frame = "[{h} [for|for|in|of|under] {q}|{h} ({q})]"
            head = self.choose(frame).format(h=head, q=said)
        return head

    def clock(self, *lines: Line) -> Clock:
        periods = list(dict.fromkeys(p for line in lines for p in self.page.periods(line)))
        current = max((period.year for period in periods), default=0) == self.page.year
        return Clock(self.rng, self.page.source.year_end, self.terse, periods, current)

    def when(self, line: Line, period: Period | None, shared: str = "") -> Slots:
        preposition, name = self.clock(line).when(period, implicit=True)
        return {"when": f"{shared} {preposition} {name}", "p": f"{shared} {name}"}

    def span(self, line: Line, old: Fact, new: Fact, shared: str = "") -> Slots:
        assert old.period and new.period
        clock = self.clock(line)
        before, after = clock.names([old.period, new.period])
        span = clock.span(old.period, new.period)
        return {"span": f"{shared} {span}", "a": before, "b": f"{after} {shared}"}

    def ask(self, kind: str, term: Term | None, **slots: str) -> Draft:
        if self.terse and f"{kind}_terse" in frame_names():
            kind = f"{kind}_terse"
        frame = self.rng.choice(frames(kind, self.held_out))
        name = self.choose(_COMPANIES)
        company = name if self.rng.random() < 0.3 else self.choose("[the company|the company|they]")
        plural = re.search(r"[^s]s$", slots.get("x", slots.get("y", "")))
        common = {
            "name": name,
            "co": company,
            "the": self.rng.choice(("the", "the", "the", "", "", "", "the company's", f"{name}'s")),
            "was": self.choose("[were|were|were|was|is|are]" if plural else "[was|was|was|is]"),
        }
        return Draft(fill(self._padded(frame, kind), common | slots, self.rng), term)

    def _padded(self, frame: str, kind: str) -> str:
        """With words that change nothing: an opening, or the unit of the figures."""
        if not frame.endswith("?"):
            return frame
        facts = [fact for _, fact in self._used.values()]
        in_money = facts and all(fact.unit == "USD" for fact in facts)
        if in_money and kind in _AMOUNTS and "dollar" not in frame and self.rng.random() < 0.12:
            unit = _SCALE_NAMES.get(facts[0].scale, "dollars")
            frame = f"{frame[:-1]}[, in dollars|, in {unit}| (in {unit})]?"
        return _OPENINGS + frame if self.rng.random() < 0.04 else frame


def _usual_synonyms(label: str) -> list[str]:
    formulas = load_glossary().formulas
    margin = "margin" in label.lower()
    return [
        name
        for name in synonyms(label)
        if not _ODD_SYNONYM.search(name)
        and (margin or "margin" not in name or name not in formulas)
    ]


def _facts(line: Line, periods: Sequence[Period | None]) -> list[Fact]:
    return [figure(line, period) for period in periods]


def figure(line: Line, period: Period | None) -> Fact:
    if (fact := line.at(period)) is None:
        raise Unfit("a figure is missing")
    return fact


def in_reading_order(places: Sequence[Reference]) -> list[Reference]:
    """The one order for operands whose order makes no difference."""

    def position(place: Reference) -> tuple[int, ...]:
        if isinstance(place, CellRef):
            return 0, place.table, place.row, place.column
        assert isinstance(place, TextRef)
        return 1, place.sentence, place.figure

    return sorted(places, key=position)


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Unfit(reason)
