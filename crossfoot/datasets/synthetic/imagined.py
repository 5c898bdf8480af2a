"""A make-believe report, which has whatever is asked of it. Its questions teach only the frame."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from random import Random

from crossfoot.datasets.synthetic.marking import book, choose
from crossfoot.datasets.synthetic.times import Clock
from crossfoot.datasets.synthetic.topics import (
    PRONOUNS,
    STATEMENTS,
    Members,
    Topic,
    name_for,
    near_miss,
    popularity,
)
from crossfoot.document.calendar import Calendar, period_to
from crossfoot.document.model import Period
from crossfoot.facts.model import TableKind
from crossfoot.question.glossary import load_glossary

_OF_MEMBERS = ("Revenues",) * 6 + ("OperatingIncomeLoss", "Assets", "operating margin")
_RESULTS = (
    "OperatingIncomeLoss",
    "NetIncomeLoss",
    "OperatingExpenses",
    "operating margin",
    "EBITDA",
)
_CHARGES = (
    *("RestructuringCharges", "AssetImpairmentCharges", "ShareBasedCompensation"),
    *("AmortizationOfIntangibleAssets", "InterestExpense", "ResearchAndDevelopmentExpense"),
)


@cache
def _concepts() -> tuple[list[str], list[float]]:
    concepts = list(book("names")["concepts"])
    return concepts, list(accumulate(popularity(concept) + 12 for concept in concepts))


class Imagined:
    def __init__(self, rng: Random, printed: Sequence[Topic], labels: Sequence[str]) -> None:
        """`printed` are lines as real reports name them, and `labels` those of their members."""
        self._rng, self._printed, self._labels = rng, printed, labels

    def topic(self, kind: str) -> Topic:
        rng, roll = self._rng, self._rng.random()
        if (
            kind in ("growth", "change", "value", "moved", "period_average")
            and rng.random() < 0.025
        ):
            return Topic(rng.choice(PRONOUNS))
        if kind == "how_many" and roll < 0.85:
            thing = near_miss("things", rng) if roll < 0.6 else self._member()
            return Topic(thing, None)
        if roll < 0.03:
            return Topic(self._member(), None)
        if roll < 0.12:
            topic = Topic(near_miss("measures", rng), None)
        elif roll < 0.42 and self._printed:
            printed = rng.choice(self._printed)
            topic = Topic(printed.name, printed.sense)
        else:
            concepts, weights = _concepts()
            topic = self._named(rng.choices(concepts, cum_weights=weights)[0])
        return Topic(topic.name, topic.sense, (self._member(),)) if rng.random() < 0.16 else topic

    def beside(self, topic: Topic) -> Topic:
        other = self.topic("") if self._rng.random() < 0.9 else self.formula()
        return Topic(other.name, other.sense, topic.scope)

    def part_and_whole(self) -> tuple[Topic, Topic]:
        rng = self._rng
        whole = self._named(rng.choice(_OF_MEMBERS[:-1])) if rng.random() < 0.6 else self.topic("")
        whole = Topic(whole.name, whole.sense)
        if rng.random() < 0.15:
            return self._named(rng.choice(_CHARGES)), self._named(rng.choice(_RESULTS))
        return Topic(self._member(), None) if rng.random() < 0.35 else self.beside(whole), whole

    def members(self) -> Members:
        rng = self._rng
        measure = self._named(rng.choice(_OF_MEMBERS)) if rng.random() < 0.6 else self.topic("")
        labels = dict.fromkeys(self._member() for _ in range(5))
        members = [Topic(measure.name, measure.sense, (label,)) for label in labels]
        return Members(Topic(measure.name, measure.sense), near_miss("nouns", rng), members)

    def formula(self) -> Topic:
        formulas = list(load_glossary().formulas)
        topic = self._named(self._rng.choice(formulas + formulas[:5] * 3))
        return Topic(topic.name, topic.sense, (self._member(),) * (self._rng.random() < 0.15))

    def term(self, name: str) -> Topic:
        glossary = load_glossary()
        sense = glossary.concept(name) or name
        is_named = sense in book("names")["concepts"] or sense in glossary.formulas
        return self._named(sense) if is_named else Topic(name)

    def clock(self, topic: Topic, terse: bool) -> Clock:
        rng = self._rng
        calendar, year = Calendar(rng.choice((12, 12, 12, 3, 6, 9))), rng.randint(2012, 2031)
        roll, interim = rng.random(), None
        periods = [calendar.year(each) for each in range(year - rng.randint(2, 5), year + 1)]
        if roll < 0.14:
            periods = [Period(period.year, period.end) for period in periods]
        elif roll < 0.3:
            quarter, interim = rng.randint(1, 3), calendar.last_month
            spans = (calendar.quarter, calendar.to_date)
            periods = list({span(y, quarter): 0 for y in (year - 1, year) for span in spans})
        elif roll < 0.38:
            periods = [calendar.quarter(y, q) for y in (year - 1, year) for q in (1, 2, 3, 4)]
        elif roll < 0.44:
            periods = [period_to(12 * year + month, 1) for month in range(1, 13)]
        return Clock(rng, interim, terse, periods, True)

    def company(self) -> str:
        return near_miss(choose("[companies|companies|invented_companies]", self._rng), self._rng)

    def statement(self, topic: Topic) -> TableKind:
        return self._rng.choice([*STATEMENTS.values(), *list(STATEMENTS.values())[:3] * 2])

    def _named(self, sense: str) -> Topic:
        return Topic(name_for(sense, self._rng), sense)

    def _member(self) -> str:
        rng = self._rng
        return (
            rng.choice(self._labels)
            if self._labels and rng.random() < 0.4
            else near_miss("members", rng)
        )
