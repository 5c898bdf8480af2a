"""Near misses: questions like the others, about something that the report does not have."""

import re
from collections.abc import Sequence
from functools import cached_property
from random import Random

from crossfoot.datasets.synthetic.casting import Twist
from crossfoot.datasets.synthetic.marking import book, choose
from crossfoot.datasets.synthetic.page import Page
from crossfoot.datasets.synthetic.topics import Topic, name_for, near_miss, popularity, require
from crossfoot.facts.report import STAND_INS
from crossfoot.question.glossary import load_glossary
from crossfoot.question.words import stems

MISSES = {
    "qualifier": 4.5,
    "measure": 2.5,
    "concept": 1.5,
    "member": 2,
    "member's concept": 1.5,
    "year": 1.6,
    "quarter": 1,
    "company": 0.5,
    "currency": 0.3,
    "count": 0.6,
}
"""How often each is drawn, on the scale of the kinds' shares."""
_OF_COMPANIES = (
    *("NetIncomeLoss", "GrossProfit", "Assets", "OperatingIncomeLoss", "Liabilities"),
    *("NetCashProvidedByUsedInOperatingActivities", "ResearchAndDevelopmentExpense"),
)
_QUALIFYING = re.compile(r"<([^<>]*)>")


def any_twist(rng: Random, words: Sequence[str]) -> Twist:
    """For a make-believe report, where it only has to be read. Any of the words may qualify."""
    roll = rng.random()
    if roll < 0.07:
        return Twist(qualifier=near_miss("qualifiers", rng))
    if roll < 0.1 and words:
        return Twist(qualifier=_qualifier(rng.choice(words), rng))
    return Twist(currency=_currency(rng)) if roll > 0.992 else Twist()


def _qualifier(word: str, rng: Random) -> str:
    other = "[competitor|supplier|customer|peer|parent|subsidiary|rival|partner|industry]"
    return choose(
        f"[<{word}> {{x}}|<{word}> {{x}}|{{x}} [for|from|of|on] <{word}>|<{other}>'s {{x}}]", rng
    )


class Misser:
    def __init__(self, page: Page, rng: Random) -> None:
        self._page, self._rng = page, rng

    def twist(self, miss: str) -> Twist:
        page, rng = self._page, self._rng
        calendar = page.document.facts.calendar
        match miss:
            case "qualifier" if rng.random() < 0.2:
                word = near_miss("measures", rng).split()[0]
                require(not self._has(stems(word)), "the word may mean something here")
                return Twist(qualifier=_qualifier(word, rng))
            case "qualifier":
                return Twist(qualifier=near_miss("qualifiers", rng))
            case "measure":
                return Twist(topic=Topic(near_miss("measures", rng), None))
            case "concept":
                require(page.document.tags, "no tags to tell that a concept is absent")
                tagged = {tag.concept for tags in page.document.tags.values() for tag in tags}
                others = page.document.facts.concepts.alternatives
                absent = [
                    c
                    for c in book("names")["concepts"]
                    if tagged.isdisjoint((c, *others.get(c, ()), STAND_INS.get(c)))
                ]
                concept = rng.choices(absent, list(map(popularity, absent)))[0]
                return Twist(topic=Topic(name_for(concept, rng), concept))
            case "member":
                own = page.groups and rng.random() < 0.7
                label = (
                    rng.choice(page.members().members).scope[0]
                    if own
                    else near_miss("members", rng)
                )
                return Twist(qualifier=choose(f"[<{label}> {{x}}|{{x}} [in|for] <{label}>]", rng))
            case "member's concept":
                require(page.parts, "no members")
                label = rng.choice(page.parts).scope[0]
                concept = rng.choice(_OF_COMPANIES)
                require(not page.member_of(concept, label), "it is there after all")
                qualifier = choose(f"[<{label}> {{x}}|{{x}} [in|for] <{label}>]", rng)
                return Twist(qualifier, Topic(name_for(concept, rng), concept))
            case "year":
                return Twist(years_off=rng.choice((-12, -8, -7, -6, 7, 8)))
            case "quarter":
                require(not calendar.interim and not self._has_quarters, "it has quarters")
                return Twist(quarter=True)
            case "company":
                require(page.document.facts.company.names, "it does not say whose it is")
                return Twist(company=near_miss("companies", rng))
            case "currency":
                require(page.document.tags, "no currency")
                return Twist(currency=_currency(rng))
        # How many there are of what the report gives only in money.
        member = rng.choice(page.members().members)
        require(member.printing and member.printing.item.unit == "USD", "not money")
        return Twist(topic=Topic(member.scope[0], None, (), member.printing))

    def is_absent(self, twist: Twist, topic: Topic) -> bool:
        """Whether no row and no sentence with a figure has all that was asked."""
        if twist.company:
            return stems(twist.company).isdisjoint(
                stems(" ".join(self._page.document.facts.company.names))
            ) and not self._has(stems(twist.company))
        if twist.currency:
            return bool(topic.printing and topic.printing.item.unit == "USD")
        if not (twist.qualifier or twist.topic) or (twist.topic and twist.topic.printing):
            return True
        name = (twist.topic or topic).name
        added = stems(" ".join(_QUALIFYING.findall(twist.qualifier)))
        line = getattr(topic.printing.item, "row_path", ()) if topic.printing else ()
        names = [name, *load_glossary().synonyms(name), *(() if twist.topic else line[-1:])]
        plain = (stems(each) - stems("total net") for each in names)
        return bool(added or twist.topic) and not any(self._has(own | added) for own in plain)

    def _has(self, wanted: frozenset[str]) -> bool:
        return any(wanted <= own for own in self._places)

    @cached_property
    def _places(self) -> set[frozenset[str]]:
        document = self._page.document
        texts = {sentence.text for sentence in document.sentences if sentence.figures}
        places = set(map(stems, texts))
        for line in document.facts.lines:
            around = (line.table.title, line.table.corner, *line.table.headings[-1:])
            places.add(frozenset().union(*map(stems, (*line.row_path, *line.column_path, *around))))
        return places

    @cached_property
    def _has_quarters(self) -> bool:
        tables = self._page.document.tables
        periods = (period for table in tables for period in table.survey.periods)
        return any(period.quarter or period.months in (1, 3) for period in periods)


def _currency(rng: Random) -> str:
    named = book("names")["near_misses"]["currencies"]
    return str(rng.choice(named[rng.choice([code for code in named if code != "USD"])]))
