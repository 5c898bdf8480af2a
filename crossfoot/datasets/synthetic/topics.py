"""What a question can be about, and where the writer of questions gets such things from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from crossfoot.datasets.synthetic.marking import HOLD_EVERY, UNKNOWN_SENSE, book, choose, wordings
from crossfoot.datasets.synthetic.times import Clock, Unfit
from crossfoot.facts.model import Printing, TableKind
from crossfoot.question.glossary import load_glossary
from crossfoot.question.words import stems

PRONOUNS = ("that", "it", "this")
"""What a follow-up has in place of a measure."""
STATEMENTS = {
    "income": TableKind.INCOME,
    "balance": TableKind.BALANCE_SHEET,
    "cash_flow": TableKind.CASH_FLOWS,
    "equity": TableKind.EQUITY,
    "segments": TableKind.SEGMENTS,
}


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Unfit(reason)


@dataclass(frozen=True)
class Topic:
    name: str
    sense: str | None = UNKNOWN_SENSE
    scope: tuple[str, ...] = ()
    printing: Printing | None = None
    """A figure of its line. None for a formula, and for what no report has."""


@dataclass(frozen=True)
class Members:
    measure: Topic
    noun: str
    """Singular and plural: "segment/segments"."""
    members: Sequence[Topic]
    """Each has its label for a scope."""
    is_alone: bool = True
    """Whether the report has no other list."""


class Source(Protocol):
    """A report, or a make-believe one. Each call draws anew, or raises `Unfit`."""

    def topic(self, kind: str) -> Topic: ...
    def beside(self, topic: Topic) -> Topic: ...
    def part_and_whole(self) -> tuple[Topic, Topic]: ...
    def members(self) -> Members: ...
    def formula(self) -> Topic: ...
    def term(self, name: str) -> Topic: ...
    def clock(self, topic: Topic, terse: bool) -> Clock: ...
    def company(self) -> str: ...
    def statement(self, topic: Topic) -> TableKind: ...


def senses() -> list[str]:
    """All that the frame's network tells apart."""
    known = [*book("names")["concepts"], *load_glossary().formulas, *STATEMENTS.values()]
    return list(dict.fromkeys(map(str, known)))


def asking_words() -> list[str]:
    """The stems of the wordings that the frame's network is trained on."""
    sections = [*book("wordings"), *book("records")["wordings"]]
    lines = (line for name in sections if name != "prose" for line in wordings(name, False))
    said = (re.sub(r"\{\w+\}|[][|<>]", " ", line) for line in lines if "{q}" not in line)
    return sorted(stem for stem in stems(" ".join(said)) if stem.isalpha())


def naming_words() -> dict[str, str]:
    """The stems of the names that it learns for each sense; and under "", those that fit any."""
    names, formulas = book("names"), load_glossary().formulas
    listed = {"": names["near_misses"]["harmless"], **names["concepts"]}
    listed |= {n: [n, *f.also, *names["formulas"].get(n, ())] for n, f in formulas.items()}
    said = {sense: re.sub(r"{\w+}|[][|]", " ", " ".join(own)) for sense, own in listed.items()}
    return {sense: " ".join(sorted(stems(text))) for sense, text in said.items()}


def name_for(sense: str, rng: Random, held_out: bool = False) -> str:
    """The usual names come up most. The judge is also shown ones that the frame never saw."""
    names = book("names")
    formula = load_glossary().formulas.get(sense)
    listed = names["concepts"].get(sense) or [sense, *names["formulas"].get(sense, ())]
    listed = [name for n, name in enumerate(listed) if held_out or n % HOLD_EVERY != HOLD_EVERY - 2]
    # "Debt/equity" is read as the ratio that it spells.
    listed += [each for each in formula.also if "/" not in each] if formula else ()
    name = choose(listed[int(len(listed) * rng.random() ** 1.6)], rng)
    if (
        formula
        and (short := [each for each in formula.also if each.isupper()])
        and rng.random() < 0.1
    ):
        return f"{sense} ({short[0]})"
    if not formula and rng.random() < 0.08 and len(name.split()) < 3:
        return choose(rng.choice(names["near_misses"]["harmless"]), rng).format(x=name)
    return name


def near_miss(kind: str, rng: Random) -> str:
    return choose(rng.choice(book("names")["near_misses"][kind]), rng)


def popularity(concept: str) -> float:
    """The lines that people ask about most are those that they have most names for."""
    return float(len(book("names")["concepts"].get(concept, ())) ** 1.7)
